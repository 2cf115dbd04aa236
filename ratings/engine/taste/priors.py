"""Regressions that set their own strength."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from ratings.engine.taste.kernels import Floats


class Regression:
    """The prior means of many rows' factors, as a ridge regression on groups of features.

    Each group has a penalty for each factor, which MacKay's rule moves from `penalty` toward the one that the data
    make likeliest. So a group that says nothing about a factor drops out of it.
    """

    def __init__(self, groups: Sequence[NDArray[np.floating]], factors: int, penalty: float) -> None:
        self.features: Floats = np.hstack(groups, dtype=np.float32)
        self.membership = np.repeat(np.eye(len(groups)), [group.shape[1] for group in groups], axis=0)
        self.weights = np.zeros((self.features.shape[1], factors))
        self.penalties = np.full_like(self.weights, penalty)
        self.penalty = penalty
        self.means: Floats = np.zeros((len(self.features), factors), np.float32)

    def step(self, pulls: NDArray[np.floating], curvatures: NDArray[np.floating], adapt: bool) -> None:
        """One Newton step, given each row's slope and curvature of log likelihood at its prior mean: (rows, factors).

        All factors but the first share one Gram matrix, scaled for each, as their curvatures differ mostly in size.
        """
        sizes = curvatures.sum(0, dtype=np.float64) + 1e-9
        shares = curvatures / sizes
        grams = [self._gram(shares[:, 0]), self._gram(shares[:, 1:].sum(1) / max(len(sizes) - 1, 1))]
        slopes = self.features.T @ pulls.astype(np.float32) - self.penalties * self.weights
        variances = np.empty_like(self.weights)
        for factor, size in enumerate(sizes):
            root = _inverse_root(size * grams[min(factor, 1)] + np.diag(self.penalties[:, factor]))
            self.weights[:, factor] += root.T @ (root @ slopes[:, factor])
            variances[:, factor] = (root**2).sum(0)
        self.means = self.features @ self.weights.astype(np.float32)
        if adapt:
            used = self.membership.T @ (1 - self.penalties * variances)
            self.penalties = self.membership @ ((used + 1) / (self.membership.T @ self.weights**2 + 1 / self.penalty))

    def _gram(self, shares: NDArray[np.floating]) -> NDArray[np.float64]:
        weighted = self.features * np.sqrt(shares, dtype=np.float32)[:, None]
        gram = (weighted.T @ weighted).astype(np.float64)
        # Features repeat one another, and rounding must not leave the matrix short of positive definite.
        return gram + 1e-4 * np.diag(gram.diagonal())


def _inverse_root(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """R with RᵀR the inverse of a positive definite matrix, at a quarter of the cost of the inverse itself."""
    return lapack.dtrtri(np.linalg.cholesky(matrix), lower=True)[0]
