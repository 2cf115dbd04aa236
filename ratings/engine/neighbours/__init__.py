"""The distribution-based neighbour method, and the `knn` baseline that it is measured against."""

from ratings.engine.neighbours.index import NeighbourIndex, Neighbours, build_index, find_neighbours
from ratings.engine.neighbours.knn import knn_leave_one_out, knn_order, knn_predictions
from ratings.engine.neighbours.left_out import witnesses
from ratings.engine.neighbours.population import Population
from ratings.engine.neighbours.scorer import Answer, distributions, recommend
from ratings.engine.neighbours.settings import PRIORS, SIMILARITIES, VARIANTS, NeighbourSettings

__all__ = [
    "PRIORS",
    "SIMILARITIES",
    "VARIANTS",
    "Answer",
    "NeighbourIndex",
    "NeighbourSettings",
    "Neighbours",
    "Population",
    "build_index",
    "distributions",
    "find_neighbours",
    "knn_leave_one_out",
    "knn_order",
    "knn_predictions",
    "recommend",
    "witnesses",
]
