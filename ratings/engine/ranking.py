"""Which films come first. By probability alone, they would be films that three people have seen."""

import numpy as np
from numpy.typing import NDArray

# One film in this many is looked at first, to find a score that the best must reach.
STRIDE = 16


def popularity(raters: NDArray, people: float = 0) -> NDArray[np.float32]:
    """Familiarity to someone of whom nothing is known: (raters + 1) / (people + 1), so never 0."""
    return ((raters + 1.0) / (raters.max(initial=people) + 1.0)).astype(np.float32)


def top_columns(
    chances: NDArray, familiarity: NDArray, alpha: float, allowed: NDArray[np.bool_] | None, limit: int
) -> NDArray[np.int32]:
    """The `limit` allowed columns with the highest chance · familiarity^α, best first. Ties go to the lower column.

    α = 1 is "familiar", α = 0 "adventurous". The three arrays are (films,), and `None` allows every film.
    """
    if limit <= 0:
        return np.empty(0, np.int32)
    scores = chances * (familiarity if alpha == 1 else familiarity**alpha)
    if allowed is not None:
        scores[~allowed] = -1
    # The sample's `limit`th best is no better than that of all, so few films are left to sort and none is lost.
    sample = scores[::STRIDE]
    floor = max(0, np.partition(sample, -limit)[-limit]) if len(sample) > limit else 0
    shortlist = np.flatnonzero(scores >= floor)
    return shortlist[np.argsort(-scores[shortlist], kind="stable")[:limit]].astype(np.int32)
