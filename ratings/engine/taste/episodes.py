"""Rehearsals of a newcomer's visit: some of a person's ratings are shown, and the rest are to be foretold."""

import numpy as np
from numpy.typing import NDArray

from ratings.engine.matrix import Ratings

SHOWN = (0, 1, 3, 5, 8, 10, 12, 15, 20, 30, 50, 100, 300)
MOST_SHOWN = 0.75
FEWEST_STAND_INS = 100


def stand_ins(ratings: Ratings, rng: np.random.Generator) -> NDArray[np.int64]:
    """Those who play the newcomer, in random order: all who are about as believable as the hundredth most believable.

    A browser scores true ratings. Rehearsed on blurred profiles, the model would learn to doubt what it is shown.
    """
    order = rng.permutation(ratings.n_people)
    if ratings.value_trust is None or not len(order):
        return order
    trust = np.bincount(ratings.rows, ratings.value_trust, len(order)) / np.maximum(ratings.sizes, 1)
    return order[trust[order] >= 0.9 * np.sort(trust)[-FEWEST_STAND_INS:][0]]


def reveal(ratings: Ratings, rng: np.random.Generator) -> tuple[Ratings, Ratings]:
    """The shown ratings and the hidden ones, row for row. Each person shows about one of the counts in `SHOWN`."""
    share = np.minimum(rng.choice(SHOWN, ratings.n_people) / np.maximum(ratings.sizes, 1), MOST_SHOWN)
    shown = rng.random(len(ratings)) < share[ratings.rows]
    return ratings.where(shown), ratings.where(~shown)
