"""The kernels that compare one person with everyone who rated any of the same films."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ratings.engine.neighbours.population import ByFilm

# Similarities are rounded to one part in this many, so that rounding error does not decide ties.
PRECISION = 100_000
# A sum of squares below this is rounding error around zero.
NO_VARIANCE = 1e-9
# Three figures are packed into one integer that sorts best first: similarity, films in common, row.
ROW_BITS, COMMON_BITS = 31, 14
SIMILARITY_SHIFT = ROW_BITS + COMMON_BITS
LAST_ROW, MOST_COMMON = 2**ROW_BITS - 1, 2**COMMON_BITS - 1


@intrinsic
def _add_products(typing: Any, sums: Any, row: Any, left: Any, right: Any) -> tuple[Any, Callable[..., None]]:
    """`sums[row] += left * right` over four float32 lanes, as vector instructions. Numba would take them one by one."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = ir.VectorType(ir.FloatType(), 4)

        def vector(values: Any) -> Any:
            result = ir.Constant(lanes, None)
            for lane in range(4):
                result = builder.insert_element(result, builder.extract_value(values, lane), ir.IntType(32)(lane))
            return result

        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        cell = builder.gep(builder.bitcast(data, lanes.as_pointer()), [arguments[1]])
        products = builder.fmul(vector(arguments[2]), vector(arguments[3]))
        builder.store(builder.fadd(builder.load(cell, align=4), products), cell, align=4)

    four = types.UniTuple(types.float32, 4)
    return types.void(sums, types.intp, four, four), generate


@njit(cache=True, nogil=True)
def overlaps(
    by_film: ByFilm, means: NDArray[np.float32], columns: NDArray[np.int32], own: NDArray[np.float64], centred: bool
) -> NDArray[np.float32]:
    """(people, 4): Σ t·x·y, Σ t·y², Σ t·x² and Σ t over the films in common.

    x is the asker's rating from `own`, y the other's and t the trust in y. If `centred`, x and y are measured from
    their givers' means.
    """
    one = np.float32(1)
    sums = np.zeros((len(means), 4), np.float32)
    indptr, rows, offsets, trust = by_film
    centre = own.mean() if centred else 0
    for position in range(len(columns)):
        x, column = np.float32(own[position] - centre), columns[position]
        if not 0 <= column < len(indptr) - 1:
            raise IndexError("A rating names a column outside the catalogue.")
        # Unsigned positions spare the check for negative indices in the hottest loop of the rebuild.
        for entry in range(np.uint64(indptr[column]), np.uint64(indptr[column + 1])):
            row, t = np.uint32(rows[entry]), trust[entry] if len(trust) else one
            y = offsets[entry] if centred else offsets[entry] + means[row]
            _add_products(sums, row, (t * y, t * y, t, t), (x, y, x * x, one))  # type: ignore[call-arg]
    return sums


def most_similar(
    sums: NDArray[np.float32], k: int, min_common: float, min_similarity: float
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    """The rows, similarities and films in common of the best `k`, best first.

    similarity = Σ t·x·y / √(Σ t·x² · Σ t·y²). Ties go to whoever has more in common, then to the lower row.
    """
    keys = _candidates(sums.reshape(-1), float(min_common), max(1, round(min_similarity * PRECISION)))
    if len(keys) > k:
        keys.partition(-k)
        keys = keys[-k:]
    keys.sort()
    return _unpacked(keys, sums)


@njit(cache=True, nogil=True, error_model="numpy")
def _candidates(sums: NDArray[np.float32], min_common: float, least: int) -> NDArray[np.int64]:
    """A key for everyone who passes both thresholds. Who passes is unpredictable, so neither loop branches."""
    keys = np.empty(len(sums) // 4, np.int64)
    for row in range(len(keys)):
        product, theirs, mine, common = sums[4 * row], sums[4 * row + 1], sums[4 * row + 2], sums[4 * row + 3]
        usable = (theirs > NO_VARIANCE) & (mine > NO_VARIANCE) & (common >= min_common)
        similarity = product / np.sqrt(theirs * mine) if usable else np.float32(0)
        steps = np.int32(similarity * np.float32(PRECISION) + np.float32(0.5))
        shared = np.minimum(np.int32(common), MOST_COMMON)
        keys[row] = np.minimum(steps, PRECISION) << SIMILARITY_SHIFT | shared << ROW_BITS | (LAST_ROW - row)
    count = np.uint64(0)
    for key in keys:
        keys[count] = key
        count += np.uint64(key >= least << SIMILARITY_SHIFT)
    return keys[:count]


@njit(cache=True, nogil=True)
def _unpacked(
    keys: NDArray[np.int64], sums: NDArray[np.float32]
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    count = len(keys)
    rows, similarities, common = np.empty(count, np.int32), np.empty(count, np.float32), np.empty(count, np.float32)
    for place in range(count):
        key = keys[count - 1 - place]
        rows[place] = LAST_ROW - (key & LAST_ROW)
        similarities[place] = (key >> SIMILARITY_SHIFT) / PRECISION
        common[place] = sums[rows[place], 3]
    return rows, similarities, common
