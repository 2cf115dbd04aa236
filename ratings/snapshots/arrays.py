"""Named arrays in one file that can be mapped into memory, which NumPy's own archives cannot.

The file is a line of JSON that gives each array's type, shape and offset, then the arrays' bytes.
"""

import json
import math
import mmap
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
ALIGNMENT = 64


def write_arrays(file: IO[bytes], arrays: Mapping[str, NDArray[Any]]) -> None:
    contents, offset = {}, 0
    for name, array in arrays.items():
        contents[name] = (array.dtype.str, array.shape, offset)
        offset += _aligned(array.nbytes)
    _write_padded(file, json.dumps(contents).encode() + b"\n")
    for array in arrays.values():
        _write_padded(file, np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)


def map_file(file: IO[bytes]) -> mmap.mmap:
    """A read-only view that outlives the file's name, and that every process shares through the page cache."""
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def read_arrays(memory: mmap.mmap) -> Arrays:
    """Views of `memory`. Nothing is copied."""
    header = memory[: memory.find(b"\n", 0) + 1]
    start = _aligned(len(header))
    return {
        name: np.frombuffer(memory, dtype, math.prod(shape), start + offset).reshape(shape)
        for name, (dtype, shape, offset) in json.loads(header).items()
    }


def grouped(**groups: Mapping[str, NDArray[Any]]) -> Arrays:
    """Several sets of arrays as one, each name under its set's."""
    return {f"{group}.{name}": array for group, arrays in groups.items() for name, array in arrays.items()}


def group(arrays: Arrays, name: str) -> Arrays:
    """One of the sets that `grouped` joined."""
    return {key.removeprefix(f"{name}."): array for key, array in arrays.items() if key.startswith(f"{name}.")}


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


def _write_padded(file: IO[bytes], data: bytes | memoryview) -> None:
    file.write(data)
    file.write(bytes(_aligned(len(data)) - len(data)))
