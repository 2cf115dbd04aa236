"""What is known of films before anyone rates them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class FilmFacts:
    """By column: `years` (films,), 0 where unknown, and `genres` (films, genres)."""

    years: NDArray[np.int16]
    genres: NDArray[np.bool_]

    @classmethod
    def of(cls, years: Sequence[int | None], genres: Sequence[Collection[str]]) -> Self:
        position = {name: index for index, name in enumerate(sorted(set().union(*genres)))}
        flags = np.zeros((len(years), len(position)), np.bool_)
        for column, names in enumerate(genres):
            flags[column, [position[name] for name in names]] = True
        return cls(np.array([year or 0 for year in years], np.int16), flags)

    @classmethod
    def unknown(cls, n_films: int) -> Self:
        return cls(np.zeros(n_films, np.int16), np.zeros((n_films, 0), np.bool_))
