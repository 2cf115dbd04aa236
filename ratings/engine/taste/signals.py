"""The few numbers about a person and a film that the two heads weigh.

`rows` picks people and `columns` films, pair for pair; one row stands for the same person throughout. The order of the
signals is part of the model's format, and static/src/scoring/heads.ts follows it.
"""

import numpy as np

from ratings.engine.taste.model import Array, Index, TasteModel
from ratings.engine.taste.person import Person

Signals = dict[str, Array]


def rating_signals(model: TasteModel, people: Person, rows: Index, columns: Index) -> Signals:
    """What shifts, widens or skews the distribution."""
    factors, embedding, genres = model.factors[columns], model.embedding[columns], model.genres[columns]
    guess, spread, known = _dot(people.taste[rows], factors), people.spread[rows], _known(people)[rows]
    return {
        "guess": guess,
        "guess over spread": guess / spread,
        "steadiness": 1 / spread,
        "guess squared": guess * guess,
        "lean by spread": (guess - people.mean[rows]) * np.log(spread),
        "guess by known": guess * known,
        "known": known,
        "prior guess": _dot(people.prior_taste[rows], factors),
        "typical": model.typical[columns],
        "mean": people.mean[rows],
        "variance": np.log(people.variance[rows]),
        "doubt": model.doubt[columns],
        "popularity": model.popularity[columns],
        "mainstream": people.mainstream[rows],
        "place": np.arcsinh(20 * _dot(people.place[rows], embedding)),
        "leaning": np.arcsinh(100 * _dot(people.leaning[rows], embedding)),
        "genre place": _dot(people.genre_place[rows], genres),
        "genre leaning": _dot(people.genre_leaning[rows], genres),
        "era": people.era_lifts[rows, model.eras[columns]],
    }


def level_signals(model: TasteModel, people: Person, rows: Index, columns: Index) -> Signals:
    """What speaks for single levels. Each is (levels, pairs), or (levels, 1)."""
    own = np.atleast_2d(people.level_lifts[rows]).T
    return {
        "own": own,
        "own by known": own * _known(people)[rows],
        "parity": np.atleast_2d(people.parity_lifts[rows]).T,
        "film": model.level_lifts[columns].T,
    }


def seen_signals(model: TasteModel, people: Person, rows: Index, columns: Index) -> Signals:
    eras, popularity, known = model.eras[columns], model.popularity[columns], _known(people)[rows]
    place = _dot(people.place[rows], model.embedding[columns])
    bent = np.arcsinh(100 * place)
    return {
        "one": np.ones(1),
        "popularity": popularity,
        "popularity squared": popularity**2,
        "doubt": model.doubt[columns],
        "place": place,
        "bent place": bent,
        "bent place by known": bent * known,
        "known": known,
        "popularity by known": popularity * known,
        "mainstream": people.mainstream[rows],
        "popularity by mainstream": popularity * people.mainstream[rows],
        "era": people.era_lifts[rows, eras],
        "later eras": people.era_later[rows, eras],
        "genre place": _dot(people.genre_place[rows], model.genres[columns]),
    }


def stacked(signals: Signals) -> Array:
    """One array, with the signals along its first axis."""
    return np.array(np.broadcast_arrays(*signals.values()), np.float32)


def _known(people: Person) -> Array:
    """How well each person is known, from 0 toward 1."""
    return people.count / (people.count + 10)


def _dot(people: Array, films: Array) -> Array:
    people = people.astype(np.float32)
    return films @ people if people.ndim == 1 else np.einsum("nk,nk->n", people, films)
