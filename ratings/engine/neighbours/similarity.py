"""The kernels that compare one person with everyone who rated any of the same films."""

import heapq
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ratings.engine.neighbours.population import Lists

# Similarities are rounded to one part in this many, so that rounding error does not decide ties.
PRECISION = 100_000
# A sum of squares below this is rounding error around zero.
NO_VARIANCE = 1e-9
# Three figures are packed into one integer that sorts best first: similarity, films in common, row.
ROW_BITS, COMMON_BITS = 31, 14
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
    by_film: Lists,
    values: NDArray[np.float32],
    centres: NDArray[np.float32],
    columns: NDArray[np.int32],
    offsets: NDArray[np.float32],
) -> NDArray[np.float32]:
    """(people, 4): Σ t·x·y, Σ t·y², Σ t·x² and Σ t over the films in common.

    x is the asker's offset for a film, y = `values[level] - centres[row]` the other's, and t that rating's trust.
    """
    one = np.float32(1)
    sums = np.zeros((len(centres), 4), np.float32)
    indptr, rows, levels, trust = by_film
    for position in range(len(columns)):
        x = offsets[position]
        # Unsigned positions spare the check for negative indices in the hottest loop of the rebuild.
        start, stop = np.uint64(indptr[columns[position]]), np.uint64(indptr[columns[position] + 1])
        if len(trust):
            for entry in range(start, stop):
                row, t = np.uint32(rows[entry]), trust[entry]
                y = values[levels[entry]] - centres[row]
                _add_products(sums, row, (t * y, t * y, t, t), (x, y, x * x, one))
        else:
            for entry in range(start, stop):
                row = np.uint32(rows[entry])
                y = values[levels[entry]] - centres[row]
                _add_products(sums, row, (y, y, one, one), (x, y, x * x, one))
    return sums


@njit(cache=True, nogil=True, error_model="numpy")
def most_similar(
    sums: NDArray[np.float32], k: int, min_common: float, min_similarity: float
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    """The rows, similarities and films in common of the best `k`, best first.

    similarity = Σ t·x·y / √(Σ t·x² · Σ t·y²). Ties go to whoever has more in common, then to the lower row.
    """
    least = max(1, round(min_similarity * PRECISION))
    floor = ((least - 1) / PRECISION) ** 2
    heap = [0 for _ in range(0)]
    for other in range(len(sums)):
        product, theirs, mine, common = sums[other, 0], sums[other, 1], sums[other, 2], sums[other, 3]
        # Nearly everyone fails this test, which needs neither a root nor a division.
        if not (product * abs(product) > floor * theirs * mine) & (common >= min_common):
            continue
        steps = min(PRECISION, int(product / np.sqrt(np.float64(theirs) * mine) * PRECISION + 0.5))
        if steps < least or min(theirs, mine) < NO_VARIANCE:
            continue
        key = (steps << COMMON_BITS | min(int(common), MOST_COMMON)) << ROW_BITS | (LAST_ROW - other)
        if len(heap) < k:
            heapq.heappush(heap, key)
        else:
            heapq.heappushpop(heap, key)
            floor = (((heap[0] >> COMMON_BITS + ROW_BITS) - 1) / PRECISION) ** 2

    count = len(heap)
    rows, similarities, shared = np.empty(count, np.int32), np.empty(count, np.float32), np.empty(count, np.float32)
    for place in range(count - 1, -1, -1):
        key = heapq.heappop(heap)
        rows[place] = LAST_ROW - (key & LAST_ROW)
        similarities[place] = (key >> COMMON_BITS + ROW_BITS) / PRECISION
        shared[place] = sums[rows[place], 3]
    return rows, similarities, shared
