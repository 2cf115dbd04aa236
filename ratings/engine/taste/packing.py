"""The model as the browser downloads it. docs/taste.md describes the layout."""

import json
import math

import numpy as np

from ratings.engine.taste.model import ModelFormatError, TasteModel, check_format

MAGIC = b"SFTM"
ALIGNMENT = 8


def pack(model: TasteModel) -> bytes:
    arrays = model.arrays()
    header = json.dumps([[name, array.dtype.name, array.shape] for name, array in arrays.items()]).encode()
    parts = [MAGIC + len(header).to_bytes(4, "little") + header]
    parts += [array.astype(array.dtype.newbyteorder("<")).tobytes() for array in arrays.values()]
    return b"".join(part + bytes(-len(part) % ALIGNMENT) for part in parts)


def unpack(data: bytes) -> TasteModel:
    if data[:4] != MAGIC:
        raise ModelFormatError("This is not a taste model.")
    offset = 8 + int.from_bytes(data[4:8], "little")
    arrays = {}
    try:
        for name, kind, shape in json.loads(data[8:offset]):
            offset += -offset % ALIGNMENT
            flat = np.frombuffer(data, np.dtype(kind).newbyteorder("<"), math.prod(shape), offset)
            arrays[name], offset = flat.reshape(shape), offset + flat.nbytes
            # The format comes first, and what follows it may be laid out otherwise in a newer one.
            check_format(arrays["format"])
        return TasteModel.from_arrays(arrays)
    except ModelFormatError:
        raise
    except (ValueError, TypeError, LookupError) as error:
        raise ModelFormatError("This taste model is damaged or cut short.") from error
