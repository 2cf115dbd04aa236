"""Folds people in from their own ratings. static/src/scoring/person.ts does the same in the browser.

A constant that is added to a count is so many ratings' worth of the usual, which keeps a few from saying too much.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from ratings.engine.matrix import Ratings
from ratings.engine.taste.model import Array, TasteModel, level_positions
from ratings.engine.taste.tally import Tally


@dataclass(frozen=True)
class Person:
    """What the heads need to know of a person. Every array has a first axis of people, of length 1 after `fold_in`.

    A *lift* is the log of how much more often the person does something than people do in general.
    """

    count: Array  # of their ratings
    taste: Array  # times a film's factors, the expected rating
    prior_taste: Array  # the same, from their choice of films alone
    spread: Array  # their noise over the usual noise
    mean: Array  # of their ratings
    variance: Array
    mainstream: Array  # the mean popularity of their films
    place: Array  # the direction of their films in the embedding
    leaning: Array  # the direction in it of the films that they like more than others do
    genre_place: Array  # the same two, among the genres
    genre_leaning: Array
    era_lifts: Array  # by era, of rating films from about then
    era_later: Array  # by era, of rating films from then or later: people stop at the year in which they rated
    level_lifts: Array  # by level, of giving it
    parity_lifts: Array  # by level, of giving its kind: whole stars or halves


def fold_in(model: TasteModel, columns: ArrayLike, levels: ArrayLike) -> Person:
    each = Tally.of_each(model, columns, levels)
    return _infer(model, each.map(lambda rows: rows.sum(0, keepdims=True, dtype=np.float64)))


def fold_in_everyone(model: TasteModel, ratings: Ratings) -> Person:
    count = len(ratings)
    owners = sp.csr_array((np.ones(count, np.float32), np.arange(count), ratings.indptr), (ratings.n_people, count))
    return _infer(model, Tally.of_each(model, ratings.columns, ratings.levels).map(lambda rows: owners @ rows))


def fold_in_without_each(model: TasteModel, columns: ArrayLike, levels: ArrayLike) -> Person:
    """For each rating, the person who gave all the others."""
    each = Tally.of_each(model, columns, levels)
    return _infer(model, each.map(lambda rows: rows.sum(0, dtype=np.float64) - rows))


def habits(model: TasteModel, count: Array, traits: Array, eras: Array) -> list[Array]:
    """What people's choice of films says, in groups: 1, their number, places, genres, eras, fame and standing."""
    rank, count = model.embedding_codes.shape[1], count[:, None]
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


def _infer(model: TasteModel, tally: Tally) -> Person:
    rank, positions = model.embedding_codes.shape[1], level_positions(model.scale.size)
    count = tally.levels.sum(1)
    counts = count[:, None]
    prior = np.hstack(habits(model, count, tally.traits, tally.eras)) @ model.prior_weights
    taste, surprise = _posterior(model, tally, prior)
    shares = (tally.levels + 4 * model.overall) / (counts + 4)
    mean = shares @ positions
    generosity = (tally.levels @ positions - tally.traits[:, -1]) / (count + 1)
    leanings = tally.leanings - generosity[:, None] * tally.traits
    place = tally.traits[:, :rank]
    return Person(
        count=count,
        taste=taste,
        prior_taste=prior,
        spread=(surprise + 6) / (count + 6),
        mean=mean,
        variance=shares @ positions**2 - mean**2,
        mainstream=tally.traits[:, -2] / (count + 1),
        place=place / (np.linalg.norm(place, axis=1, keepdims=True) + 1e-3),
        leaning=leanings[:, :rank] / np.sqrt(counts + 10),
        genre_place=tally.traits[:, rank:-2] / (counts + 10),
        genre_leaning=leanings[:, rank:-2] / (counts + 30),
        era_lifts=np.log((_near(tally.eras) / _near(model.era_shares) + 4) / (counts + 4)),
        era_later=np.log((_later(tally.eras) + 0.3) / (counts * _later(model.era_shares) + 0.3)),
        level_lifts=np.log(shares / model.overall),
        parity_lifts=_parity_lifts(model, tally),
    )


def _posterior(model: TasteModel, tally: Tally, prior: Array) -> tuple[Array, Array]:
    """Bayesian linear regression: each taste, and the squared error that is left, in units of the usual noise."""
    size = len(model.typical_taste) + 1
    gram = tally.gram.reshape(-1, size, size).astype(np.float64)
    moments, pull, squares = gram[:, :-1, :-1], gram[:, -1, :-1], gram[:, -1, -1]
    unexplained = pull - np.einsum("nab,nb->na", moments, prior)
    moved = np.linalg.solve(moments + model.prior_precision, unexplained[:, :, None])[:, :, 0]
    return prior + moved, squares - ((pull + unexplained) * prior).sum(1) - (moved * unexplained).sum(1)


def _parity_lifts(model: TasteModel, tally: Tally) -> Array:
    odd = np.arange(model.scale.size) % 2
    usual = model.overall @ odd
    share = ((tally.levels @ odd + 0.5 * usual) / (tally.levels.sum(1) + 0.5))[:, None]
    return np.log(np.where(odd, share / usual, (1 - share) / (1 - usual)))


def _near(eras: Array) -> Array:
    """Each era with half of the one before and after. The unknown era, 0, lies beside none."""
    near = eras.copy()
    near[..., 2:] += eras[..., 1:-1] / 2
    near[..., 1:-1] += eras[..., 2:] / 2
    return near


def _later(eras: Array) -> Array:
    return np.cumsum(eras[..., ::-1], -1)[..., ::-1]
