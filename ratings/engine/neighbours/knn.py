"""The textbook baseline: one predicted rating for each film."""

import numpy as np
from numpy.typing import NDArray

from ratings.engine.neighbours.index import Neighbours
from ratings.engine.neighbours.left_out import witnesses
from ratings.engine.neighbours.population import Population, frozen
from ratings.engine.neighbours.settings import NeighbourSettings
from ratings.engine.neighbours.votes import weighted_offsets
from ratings.engine.scale import Query, Scale


def knn_predictions(
    population: Population, neighbours: Neighbours, levels: NDArray[np.uint8], wanted: NDArray[np.int32] | None = None
) -> NDArray[np.float64]:
    """mean + Σ w·(rating − the neighbour's mean) / Σ |w|, for the `wanted` columns or all.

    `levels` are the asker's ratings. A film that no neighbour rated gets the asker's mean, and someone with no
    ratings has everyone's. Predictions may leave the scale: clipping them here would tie the top of a ranking.
    """
    values = population.scale.values
    mean = values[levels].mean() if len(levels) else population.overall @ values
    rows, weights = frozen(neighbours.rows), frozen(neighbours.similarities)
    sums = weighted_offsets(population.by_person, rows, weights, values, population.means, population.n_films)
    offsets, total = sums if wanted is None else sums[:, wanted]
    return mean + offsets / np.where(total > 0, total, 1)


def knn_leave_one_out(
    population: Population, columns: NDArray[np.int32], levels: NDArray[np.uint8], settings: NeighbourSettings
) -> NDArray[np.float64]:
    """The prediction for each rated film from the person's other ratings, by all neighbours whatever `settings.k`."""
    own, ratings = population.scale.values[levels], population.by_film
    if len(own) < 2:
        return np.full(len(own), population.overall @ population.scale.values)
    asked, entries, weights, _ = witnesses(population, columns, levels, np.arange(len(own)), settings)
    if len(ratings.trust):
        weights = weights * ratings.trust[entries]
    offsets, total = (np.bincount(asked, each, len(own)) for each in (weights * ratings.offsets[entries], weights))
    return (own.sum() - own) / (len(own) - 1) + offsets / np.where(total > 0, total, 1)


def knn_order(predictions: NDArray[np.float64], query: Query, scale: Scale) -> NDArray[np.float64]:
    """A score that is highest for the films that the baseline puts first under this query."""
    if query == "extreme":
        return np.abs(predictions - scale.middle)
    return -predictions if query in ("bad", "terrible") else predictions
