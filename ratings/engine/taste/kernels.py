"""The two loops that training spends its time in."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def weighted_sums(indptr: NDArray[np.int64], indices: NDArray[np.int32], weights: Floats, table: Floats) -> Floats:
    """Compressed rows times a dense table: sums[row] = Σ weights[at] · table[indices[at]], over the row's entries."""
    width = table.shape[1]
    sums = np.zeros((len(indptr) - 1, width), np.float32)
    for row in range(len(sums)):
        total = sums[row]
        for at in range(indptr[row], indptr[row + 1]):
            weight, entry = weights[at], table[indices[at]]
            for position in range(width):
                total[position] += weight * entry[position]
    return sums


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def invert_packed(packed: Floats, size: int) -> Floats:
    """Inverts many small positive definite matrices, each a row holding its lower triangle.

    This is the sweep operator, run on a block of matrices at once so that the innermost loop is a vector operation.
    LAPACK, called once a matrix, takes ten times as long.
    """
    count, width = packed.shape
    lanes = 64
    inverses = np.empty_like(packed)
    block = np.empty((width, lanes), np.float32)
    pivots = np.empty((size, lanes), np.float32)
    scaled = np.empty((size, lanes), np.float32)
    for start in range(0, count, lanes):
        for lane in range(lanes):
            for cell in range(width):
                block[cell, lane] = packed[min(start + lane, count - 1), cell]
        for pivot in range(size):
            corner = pivot * (pivot + 3) // 2
            for row in range(size):
                cell = max(row, pivot) * (max(row, pivot) + 1) // 2 + min(row, pivot)
                for lane in range(lanes):
                    pivots[row, lane] = block[cell, lane] if row != pivot else -1
                    scaled[row, lane] = pivots[row, lane] / block[corner, lane]
            for row in range(size):
                for column in range(row + 1):
                    cell = row * (row + 1) // 2 + column
                    kept = np.float32(row != pivot and column != pivot)
                    for lane in range(lanes):
                        block[cell, lane] = kept * block[cell, lane] - pivots[row, lane] * scaled[column, lane]
        for lane in range(min(lanes, count - start)):
            for cell in range(width):
                inverses[start + lane, cell] = -block[cell, lane]
    return inverses
