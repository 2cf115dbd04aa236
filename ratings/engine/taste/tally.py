"""Sums over a person's ratings. static/src/scoring/tally.ts keeps the same in the browser."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ratings.engine.taste.model import Array, Index, TasteModel, level_positions


@dataclass(frozen=True)
class Tally:
    """A row for each person. Nothing else is known of them, so a rating is left out by subtracting it."""

    levels: Array  # how many ratings lie at each level
    eras: Array  # and in each era
    traits: Array  # of `film_traits`
    leanings: Array  # the same, each times how far the rating lay above the typical one
    gram: Array  # of the outer product of (1, factors, rating) with itself, over the rating's variance; flattened

    @classmethod
    def of_each(cls, model: TasteModel, columns: ArrayLike, levels: ArrayLike) -> Self:
        """One row for each rating."""
        columns, levels = np.asarray(columns, np.intp), np.asarray(levels, np.intp)
        values = level_positions(model.scale.size).astype(np.float32)[levels]
        traits = film_traits(model, columns)
        extended = np.column_stack([model.factors[columns], values])
        weighted = extended / (model.noise[0] + model.noise[1] * model.doubt[columns])[:, None]
        return cls(
            np.eye(model.scale.size, dtype=np.float32)[levels],
            np.eye(len(model.era_shares), dtype=np.float32)[model.eras[columns]],
            traits,
            traits * (values - model.typical[columns])[:, None],
            (extended[:, :, None] * weighted[:, None, :]).reshape(len(columns), extended.shape[1] ** 2),
        )

    def map(self, change: Callable[[Array], Array]) -> Self:
        return type(self)(*(change(getattr(self, field.name)) for field in fields(self)))


def film_traits(model: TasteModel, columns: Index) -> Array:
    """Each film's embedding, its genres less the usual ones, its popularity and its typical rating, in one row."""
    genres = model.genres[columns] - model.genre_means
    return np.column_stack([model.embedding[columns], genres, model.popularity[columns], model.typical[columns]])
