"""Rehearsals of a newcomer's visit: some of a person's ratings are shown, and the rest are to be foretold."""

import numpy as np

from ratings.engine.matrix import Ratings

SHOWN = (0, 1, 3, 5, 8, 10, 12, 15, 20, 30, 50, 100, 300)
MOST_SHOWN = 0.75


def reveal(ratings: Ratings, rng: np.random.Generator) -> tuple[Ratings, Ratings]:
    """The shown ratings and the hidden ones, row for row. Each person shows about one of the counts in `SHOWN`."""
    share = np.minimum(rng.choice(SHOWN, ratings.n_people) / np.maximum(ratings.sizes, 1), MOST_SHOWN)
    shown = rng.random(len(ratings)) < share[ratings.rows]
    return ratings.where(shown), ratings.where(~shown)
