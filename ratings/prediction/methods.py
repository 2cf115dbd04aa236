"""The two scorers behind one face. A person is the `columns` and `levels` of their ratings."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ratings.engine import neighbours, taste
from ratings.engine.scale import Query
from ratings.prediction.inputs import Reference
from ratings.progress import Progress

Columns = NDArray[np.int32]
Rated = tuple[Columns, NDArray[np.uint8]]
Distributions = NDArray[np.floating]


class Method(Protocol):
    def distributions(self, rated: Rated, wanted: Columns) -> Distributions: ...

    def best(
        self, rated: Rated, query: Query, alpha: float, allowed: NDArray[np.bool_], limit: int
    ) -> tuple[Columns, Distributions]: ...


class ByTaste:
    def __init__(self, reference: Reference, progress: Progress) -> None:
        self.model = taste.train(reference.ratings, reference.facts, progress=progress)

    def distributions(self, rated: Rated, wanted: Columns) -> Distributions:
        return taste.distributions(self.model, taste.fold_in(self.model, *rated), wanted)

    def best(
        self, rated: Rated, query: Query, alpha: float, allowed: NDArray[np.bool_], limit: int
    ) -> tuple[Columns, Distributions]:
        return taste.recommend(self.model, *rated, query=query, alpha=alpha, allowed=allowed, limit=limit)


class ByNeighbours:
    settings = neighbours.NeighbourSettings()

    def __init__(self, reference: Reference, progress: Progress) -> None:
        progress("Gathering the neighbours")
        self.population = neighbours.Population.of(reference.ratings)

    def distributions(self, rated: Rated, wanted: Columns) -> Distributions:
        found = neighbours.find_neighbours(self.population, *rated, self.settings)
        return neighbours.distributions(self.population, found, *rated, self.settings, wanted).distributions

    def best(
        self, rated: Rated, query: Query, alpha: float, allowed: NDArray[np.bool_], limit: int
    ) -> tuple[Columns, Distributions]:
        found = neighbours.find_neighbours(self.population, *rated, self.settings)
        columns, answer = neighbours.recommend(
            self.population, found, *rated, self.settings, query=query, alpha=alpha, allowed=allowed, limit=limit
        )
        return columns, answer.distributions


METHODS: dict[str, Callable[[Reference, Progress], Method]] = {"taste": ByTaste, "neighbours": ByNeighbours}
