"""What each neighbour brings to the vote, under each variant and prior."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ratings.engine.neighbours.index import Neighbours
from ratings.engine.neighbours.population import Population, frozen, smoothed
from ratings.engine.neighbours.settings import NeighbourSettings, Prior

# `equal_p` restates every correlation as one over this many films.
STANDARD_OVERLAP = 8


class Ballot(NamedTuple):
    """For each neighbour: `weights` is w in f = w·b + (1 − w)·u, and `voices` is how much that f counts.

    `bells[neighbour, level]` is b for a rating at that level; its first axis has length 1 where all share their bells.
    """

    rows: NDArray[np.int32]
    weights: NDArray[np.float32]
    voices: NDArray[np.float32]
    bells: NDArray[np.float32]

    @classmethod
    def of(
        cls, population: Population, neighbours: Neighbours, levels: NDArray[np.uint8], settings: NeighbourSettings
    ) -> Self:
        """`levels` are the asker's own ratings."""
        rows, weights, common = neighbours
        values = population.scale.values
        voices, shifts = np.ones_like(weights), np.zeros(1)
        match settings.variant:
            case "support":
                voices = np.sqrt(common)
            case "significance":
                weights = weights * np.sqrt(common)
            case "coverage":
                weights = weights * np.sqrt(common / max(len(levels), 1))
            case "equal_p":
                weights = equally_significant(weights, common)
            case "mean_shift" if len(rows):
                shifts = values[levels].mean() - population.means[rows]
        shapes = bells(values + shifts[:, None], values, settings.sigma)
        return cls(frozen(rows, np.int32), *(frozen(each, np.float32) for each in (weights, voices, shapes)))


def bells(centres: NDArray, values: NDArray, sigma: float) -> NDArray:
    """b(v) ∝ exp(−(v − centre)² / 2σ²) along a new last axis, summing to 1."""
    exponents = (values - centres[..., None]) ** 2 / (2 * sigma**2)
    # Measured from the nearest level, a narrow bell between levels or off the scale cannot underflow to nothing.
    heights = np.exp(exponents.min(axis=-1, keepdims=True) - exponents)
    return heights / heights.sum(axis=-1, keepdims=True)


def equally_significant(similarities: NDArray, common: NDArray) -> NDArray:
    """The correlation over 8 films with the p-value that each similarity has over its own films; 0 for two or fewer.

    By Student's t, a correlation w over c films has the two-sided p = I(1 − w²; (c − 2)/2, 1/2), with I the
    regularised incomplete beta function.
    """
    from scipy.special import betainc, betaincinv

    freedom = np.maximum(common.astype(np.float64) - 2, 0)
    p = np.where(freedom > 0, betainc(freedom / 2, 0.5, 1 - similarities.astype(np.float64) ** 2), 1)
    return np.sqrt(1 - betaincinv((STANDARD_OVERLAP - 2) / 2, 0.5, p))


def priors(population: Population, levels: NDArray[np.uint8], prior: Prior) -> NDArray[np.float32]:
    """u: (films, levels) for `film`, and (1, levels) for the two that all films share."""
    size = population.scale.size
    if prior == "film":
        return population.histograms
    if prior == "member":
        return frozen([smoothed(np.bincount(levels, minlength=size), population.overall)], np.float32)
    return frozen(np.full((1, size), 1 / size), np.float32)
