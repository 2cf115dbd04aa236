"""Folds people in from their own ratings. static/src/scoring/person.ts does the same in the browser."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ratings.engine.matrix import Ratings
from ratings.engine.taste.model import TasteModel, level_positions

Array = NDArray[np.floating]


@dataclass(frozen=True)
class Tally:
    """Sums over each person's ratings. Nothing else is known of them, so a rating is left out by subtracting it."""

    levels: Array
    eras: Array
    traits: Array  # embedding, genres, popularity, typical
    leanings: Array  # the same, times offset
    gram: Array

    @classmethod
    def of_each(cls, model: TasteModel, columns: NDArray[np.int32], levels: NDArray[np.uint8]) -> Self:
        """One row for each rating."""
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


@dataclass(frozen=True)
class Person:
    """What the heads need to know of a person. Every array has a first axis of people, of length 1 after `fold_in`."""

    count: Array
    taste: Array
    prior_taste: Array
    spread: Array
    mean: Array
    variance: Array
    offset: Array
    mainstream: Array
    pickiness: Array
    place: Array
    leaning: Array
    genre_place: Array
    genre_leaning: Array
    era_lifts: Array
    era_later: Array
    level_lifts: Array
    parity_lifts: Array


def film_traits(model: TasteModel, columns) -> Array:
    return np.column_stack(
        [
            model.embedding[columns],
            model.genres[columns] - model.genre_means,
            model.popularity[columns],
            model.typical[columns],
        ]
    )


def habits(model, count: Array, traits: Array, eras: Array) -> list[Array]:
    """What a person's choice of films says, before any of their ratings is read."""
    rank = model.embedding_codes.shape[1]
    count = count[:, None]
    means = traits / (count + 5)
    return [
        np.ones_like(count),
        count / (count + 5),
        means[:, :rank],
        means[:, rank:-2],
        (eras - count * model.era_shares) / (count + 5),
        means[:, -2:-1] / 4,
        means[:, -1:],
    ]


def infer(model: TasteModel, tally: Tally) -> Person:
    rank, size = model.embedding_codes.shape[1], len(model.typical_taste)
    positions = level_positions(model.scale.size)
    count = tally.levels.sum(1)
    counts = count[:, None]
    prior = np.hstack(habits(model, count, tally.traits, tally.eras)) @ model.prior_weights
    gram = tally.gram.reshape(-1, size + 1, size + 1).astype(np.float64)
    moments, pull, squares = gram[:, :-1, :-1], gram[:, -1, :-1], gram[:, -1, -1]
    unexplained = pull - np.einsum("nab,nb->na", moments, prior)
    moved = np.linalg.solve(moments + model.prior_precision, unexplained[:, :, None])[:, :, 0]
    surprise = squares - ((pull + unexplained) * prior).sum(1) - (moved * unexplained).sum(1)
    shares = (tally.levels + 4 * model.overall) / (counts + 4)
    mean = shares @ positions
    offset = (tally.levels @ positions - tally.traits[:, -1]) / (count + 1)
    leanings = tally.leanings - offset[:, None] * tally.traits
    place = tally.traits[:, :rank]
    odd = np.arange(model.scale.size) % 2
    odd_overall = model.overall @ odd
    odd_share = ((tally.levels @ odd + 0.5 * odd_overall) / (count + 0.5))[:, None]
    eras = tally.eras
    near = eras.copy()
    near[:, 2:] += eras[:, 1:-1] / 2
    near[:, 1:-1] += eras[:, 2:] / 2
    usual = model.era_shares.copy()
    usual[2:] += model.era_shares[1:-1] / 2
    usual[1:-1] += model.era_shares[2:] / 2
    later = np.cumsum(eras[:, ::-1], 1)[:, ::-1]
    usual_later = np.cumsum(model.era_shares[::-1])[::-1]
    return Person(
        count=count,
        taste=prior + moved,
        prior_taste=prior,
        spread=(surprise + 6) / (count + 6),
        mean=mean,
        variance=shares @ positions**2 - mean**2,
        offset=offset,
        mainstream=tally.traits[:, -2] / (count + 1),
        pickiness=tally.traits[:, -1] / (count + 1),
        place=place / (np.linalg.norm(place, axis=1, keepdims=True) + 1e-3),
        leaning=leanings[:, :rank] / np.sqrt(counts + 10),
        genre_place=tally.traits[:, rank:-2] / (counts + 10),
        genre_leaning=leanings[:, rank:-2] / (counts + 30),
        era_lifts=np.log((near + 4 * usual) / ((counts + 4) * usual)),
        era_later=np.log((later + 0.3) / (counts * usual_later + 0.3)),
        level_lifts=np.log(shares / model.overall),
        parity_lifts=np.log(np.where(odd, odd_share / odd_overall, (1 - odd_share) / (1 - odd_overall))),
    )


def fold_in(model: TasteModel, columns: NDArray[np.int32], levels: NDArray[np.uint8]) -> Person:
    each = Tally.of_each(model, np.asarray(columns, np.int32), np.asarray(levels, np.uint8))
    return infer(model, each.map(lambda rows: rows.sum(0, keepdims=True, dtype=np.float64)))


def fold_in_everyone(model: TasteModel, ratings: Ratings) -> Person:
    import scipy.sparse as sp

    owners = sp.csr_array(
        (np.ones(len(ratings), np.float32), np.arange(len(ratings)), ratings.indptr), (ratings.n_people, len(ratings))
    )
    return infer(model, Tally.of_each(model, ratings.columns, ratings.levels).map(lambda rows: owners @ rows))


def fold_in_without_each(model: TasteModel, columns: NDArray[np.int32], levels: NDArray[np.uint8]) -> Person:
    each = Tally.of_each(model, np.asarray(columns, np.int32), np.asarray(levels, np.uint8))
    return infer(model, each.map(lambda rows: rows.sum(0, dtype=np.float64) - rows))
