"""Regressions that set their own strength."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ratings.engine.taste.kernels import Floats


class Regression:
    """The prior means of many rows' factors, as a ridge regression on groups of features.

    Each group has a penalty for each factor, which MacKay's rule moves toward the one that the data make likeliest.
    So a group that says nothing about a factor drops out of it.
    """

    def __init__(self, groups: Sequence[NDArray[np.floating]], factors: int, penalty: float) -> None:
        self.features: Floats = np.hstack(groups, dtype=np.float32)
        self.membership = np.repeat(np.eye(len(groups)), [group.shape[1] for group in groups], axis=0)
        self.weights = np.zeros((self.features.shape[1], factors))
        self.penalties = np.full_like(self.weights, penalty)
        self.penalty = penalty

    def means(self) -> Floats:
        return self.features @ self.weights.astype(np.float32)

    def step(self, pulls: Floats, curvatures: Floats, adapt: bool) -> None:
        """One Newton step, given each row's slope and curvature of log likelihood at its prior mean: (rows, factors).

        The factors share one Gram matrix, scaled for each, as their curvatures differ mostly in size.
        """
        sizes = curvatures.sum(0, dtype=np.float64) + 1e-9
        grams = [
            (self.features * profile[:, None]).T @ self.features
            for profile in (
                curvatures[:, 0] / np.float32(sizes[0]),
                curvatures[:, -1] * 0 + (curvatures[:, 1:] / sizes[1:].astype(np.float32)).mean(1),
            )
        ]
        hessians = np.stack([size * grams[min(factor, 1)] for factor, size in enumerate(sizes)])
        diagonal = np.arange(len(self.weights))
        hessians[:, diagonal, diagonal] += self.penalties.T
        covariances = np.linalg.inv(hessians)
        slopes = self.features.T @ pulls - self.penalties * self.weights
        self.weights += np.einsum("kab,bk->ak", covariances, slopes)
        if adapt:
            used = self.membership.T @ (1 - self.penalties * covariances[:, diagonal, diagonal].T)
            self.penalties = self.membership @ ((used + 1) / (self.membership.T @ self.weights**2 + 1 / self.penalty))
