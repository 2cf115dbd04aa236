"""Hoyer's measure of sparseness, and the projection that imposes it."""

import numpy as np
from numpy.typing import NDArray


def sparseness_of(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """(√d − ‖x‖₁ / ‖x‖₂) / (√d − 1) for each row x of d entries: 0 if all are equal, 1 if one alone is not zero."""
    root = np.sqrt(rows.shape[-1])
    return (root - np.abs(rows).sum(axis=-1) / np.linalg.norm(rows, axis=-1)) / (root - 1)


def project(rows: NDArray[np.float64], sparseness: float) -> NDArray[np.float64]:
    """For each row, the nearest non-negative vector of unit length with that sparseness. `rows` is (m, d).

    The answer keeps the k largest entries, moved to the mean L1 / k and stretched about it to length 1, where L1 is
    the sum that the sparseness demands. Hoyer finds k by dropping negative entries in turn; with the entries sorted,
    it is the largest k whose smallest entry stays non-negative.
    """
    width = rows.shape[1]
    total = np.sqrt(width) - sparseness * (np.sqrt(width) - 1)
    order = np.argsort(-rows, axis=1, kind="stable")
    ranked = np.take_along_axis(rows, order, axis=1)
    ranked = ranked - ranked[:, :1]
    kept = np.arange(1, width + 1)
    # Tied entries give no direction to stretch in, so a slight slope favours the earlier ones.
    ranked = ranked / np.where(ranked[:, -1:] < 0, -ranked[:, -1:], 1) - 1e-12 * (kept - 1)

    means = np.cumsum(ranked, axis=1) / kept
    spreads = np.cumsum(ranked**2, axis=1) - kept * means**2
    room = 1 - total**2 / kept
    stretch = np.sqrt(np.maximum(room, 0) / np.where(spreads > 0, spreads, np.inf))
    fits = (room > -1e-12) & (total / kept + stretch * (ranked - means) >= -1e-12)
    last = np.where(fits, kept - 1, 0).max(axis=1, keepdims=True)

    stretch, mean = np.take_along_axis(stretch, last, axis=1), np.take_along_axis(means, last, axis=1)
    values = np.where(kept <= last + 1, np.maximum(total / (last + 1) + stretch * (ranked - mean), 0), 0)
    return np.take_along_axis(values, order.argsort(axis=1), axis=1)
