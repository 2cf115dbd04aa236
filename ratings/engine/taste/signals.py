"""The few numbers about a person and a film that the two heads weigh."""

import numpy as np

from ratings.engine.taste.model import TasteModel
from ratings.engine.taste.person import Array, Person


def _dot(left: Array, right: Array) -> Array:
    return np.einsum("...k,...k->...", left, right, dtype=np.float32, casting="same_kind")


def _stacked(signals) -> Array:
    return np.array(np.broadcast_arrays(*signals), np.float32)


def rating_signals(model: TasteModel, people: Person, rows, columns) -> Array:
    factors, embedding, genres = model.factors[columns], model.embedding[columns], model.genres[columns]
    guess, typical = _dot(people.taste[rows], factors), model.typical[columns]
    spread, known = people.spread[rows], people.count[rows] / (people.count[rows] + 10)
    lean = guess - people.mean[rows]
    return _stacked(
        [
            guess,
            guess / spread,
            1 / spread,
            guess * guess,
            lean * np.log(spread),
            guess * known,
            known,
            _dot(people.prior_taste[rows], factors),
            typical,
            people.mean[rows],
            np.log(people.variance[rows]),
            model.doubt[columns],
            model.popularity[columns],
            people.mainstream[rows],
            np.arcsinh(20 * _dot(people.place[rows], embedding)),
            np.arcsinh(100 * _dot(people.leaning[rows], embedding)),
            _dot(people.genre_place[rows], genres),
            _dot(people.genre_leaning[rows], genres),
            people.era_lifts[rows, model.eras[columns]],
        ]
    )


def level_signals(model: TasteModel, people: Person, rows, columns) -> Array:
    film = model.level_lifts[columns]
    own = people.level_lifts[rows]
    known = (people.count / (people.count + 10))[rows, None]
    return np.array(
        [np.broadcast_to(each, film.shape).T for each in (own, own * known, people.parity_lifts[rows], film)],
        np.float32,
    )


def seen_signals(model: TasteModel, people: Person, rows, columns) -> Array:
    eras, popularity = model.eras[columns], model.popularity[columns]
    score = _dot(people.place[rows], model.embedding[columns])
    known = people.count[rows] / (people.count[rows] + 10)
    bent = np.arcsinh(100 * score)
    return _stacked(
        [
            1,
            popularity,
            popularity**2,
            model.doubt[columns],
            score,
            bent,
            bent * known,
            known,
            popularity * known,
            people.mainstream[rows],
            people.mainstream[rows] * popularity,
            people.era_lifts[rows, eras],
            people.era_later[rows, eras],
            _dot(people.genre_place[rows], model.genres[columns]),
        ]
    )
