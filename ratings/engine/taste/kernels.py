"""The loops that training spends its time in. A *packed* symmetric matrix is its upper triangle, row after row."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
LANES = 64
SLAB_FLOATS = 2**17

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


def packed_cells(size: int) -> NDArray[np.int64]:
    """(size, size): where each cell of a symmetric matrix lies once it is packed."""
    cells = np.zeros((size, size), np.int64)
    cells[np.triu_indices(size)] = np.arange(size * (size + 1) // 2)
    return np.maximum(cells, cells.T)


@kernel
def weighted_sums(indptr: NDArray[np.int64], indices: NDArray[np.int32], weights: Floats, table: Floats) -> Floats:
    """Compressed rows times a dense table: sums[row] = Σ weights[at] · table[indices[at]], over the row's entries.

    The table is taken in slabs that fit the processor's cache, so an entry costs the same however large it grows.
    Entries are added four at a time, which spares three in four of the loads and stores of the total.
    """
    width = table.shape[1]
    sums = np.zeros((len(indptr) - 1, width), np.float32)
    reached, slab = indptr[:-1].copy(), SLAB_FLOATS // max(width, 1) + 1
    for limit in range(slab, len(table) + slab, slab):
        for row in range(len(sums)):
            total, at, end = sums[row], reached[row], indptr[row + 1]
            while at + 3 < end and indices[at + 3] < limit:
                a, b, c, d = table[indices[at]], table[indices[at + 1]], table[indices[at + 2]], table[indices[at + 3]]
                p, q, r, s = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
                for position in range(width):
                    total[position] += p * a[position] + q * b[position] + r * c[position] + s * d[position]
                at += 4
            reached[row] = at
    for row in range(len(sums)):
        total = sums[row]
        for at in range(reached[row], indptr[row + 1]):
            weight, entry = weights[at], table[indices[at]]
            for position in range(width):
                total[position] += weight * entry[position]
    return sums


@kernel
def solve_packed(packed: Floats, targets: Floats, cells: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """For many small positive definite matrices A and vectors b: each A⁻¹b, and each A⁻¹, packed.

    This is the sweep operator, run on a block of matrices at once so that the innermost loop is a vector operation.
    """
    count, width = packed.shape
    size = len(cells)
    solutions, inverses = np.empty_like(targets), np.empty_like(packed)
    block = np.empty((width, LANES), np.float32)
    pivots = np.empty((size, LANES), np.float32)
    scaled = np.empty((size, LANES), np.float32)
    for start in range(0, count, LANES):
        for lane in range(LANES):
            for cell in range(width):
                block[cell, lane] = packed[min(start + lane, count - 1), cell]
        for pivot in range(size):
            corner = cells[pivot, pivot]
            for row in range(size):
                cell = cells[row, pivot]
                for lane in range(LANES):
                    pivots[row, lane] = block[cell, lane] if row != pivot else np.float32(-1)
                    scaled[row, lane] = pivots[row, lane] / block[corner, lane]
            for row in range(size):
                for column in range(row, size):
                    cell, kept = cells[row, column], np.float32(row != pivot and column != pivot)
                    for lane in range(LANES):
                        block[cell, lane] = kept * block[cell, lane] - pivots[row, lane] * scaled[column, lane]
        for at in range(start, min(start + LANES, count)):
            for cell in range(width):
                inverses[at, cell] = -block[cell, at - start]
            for row in range(size):
                total = np.float32(0)
                for column in range(size):
                    total += inverses[at, cells[row, column]] * targets[at, column]
                solutions[at, row] = total
    return solutions, inverses


@kernel
def second_moments(means: Floats, covariances: Floats) -> Floats:
    """Each row's covariance plus the outer product of its mean with itself. Both matrices are packed."""
    moments = covariances.copy()
    for at in range(len(means)):
        cell = 0
        for row in range(means.shape[1]):
            for column in range(row, means.shape[1]):
                moments[at, cell] += means[at, row] * means[at, column]
                cell += 1
    return moments
