"""Linkage: can someone who knows a few of a member's true ratings pick out that member's profile?"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from ratings.engine.matrix import Ratings

KNOWN_RATINGS = 8
MEMBERS_AT_ONCE = 500
# Every pair is one way to score a match, and the searcher is credited with the best. The first number is the
# worth of a stored rating that differs from the known one; the second, how many known films a profile is expected
# to hold, which sets how much a large profile's chance matches are discounted.
SEARCHES = [(differing, expected) for differing in (0.0, 0.3, 0.8) for expected in (0.2, 0.5, 0.9)]


@dataclass(frozen=True)
class Linkage:
    """For each member who published anything: their row, and the chance that their profile ranks first."""

    rows: NDArray[np.intp]
    found: NDArray[np.float64]

    @property
    def rate(self) -> float:
        """NaN where nobody published."""
        return float(self.found.mean()) if len(self.found) else np.nan


def linkage(
    reference: Ratings, members: Ratings, published: Ratings, seed: int, known: int = KNOWN_RATINGS, draws: int = 4
) -> Linkage:
    """Search the stored profiles (`published`, then `reference`) for each member, from `known` of their ratings.

    Row i of `published` belongs to row i of `members`. The known ratings are drawn `draws` times. A profile scores
    the log likelihood ratio that it is the owner's: a film that it holds counts log(expected / chance), where chance
    is how often a stranger's profile of that size holds that film, and a film that it lacks counts a little against.
    """
    rows = np.flatnonzero(published.sizes)
    if not len(rows):
        return Linkage(rows, np.zeros(0))
    stored = Ratings.stack([published.people(rows), reference])
    holders = np.bincount(stored.columns, minlength=stored.n_films)
    chance = -np.expm1(-holders[stored.columns] * stored.sizes[stored.rows].astype(np.float64) / len(stored))
    rng = np.random.default_rng(seed)
    leaks = Ratings.stack([_some_of_each(members.people(rows), known, rng) for _ in range(draws)])
    owners = np.tile(np.arange(len(rows)), draws)

    results = []
    for differing, expected in SEARCHES:
        chances = chance * (1 - expected) + 1e-12
        same = np.log1p(expected / (chances * 0.25))
        other = np.log1p(expected * differing / chances)
        # What a profile of this size would gather from a stranger's films by luck alone.
        luck = np.bincount(stored.rows, same * holders[stored.columns], stored.n_people) / len(stored)
        evidence = sp.hstack([stored.sparse(other), _by_level(stored, same - other)]).T.tocsr()
        results.append(_ranked_first(leaks, evidence, known * luck * expected, owners))
    return Linkage(rows, max(results, key=np.sum).reshape(draws, -1).mean(axis=0))


def _some_of_each(people: Ratings, count: int, rng: np.random.Generator) -> Ratings:
    shuffled = np.lexsort((rng.random(len(people)), people.rows))
    return people.where(shuffled.argsort() - people.indptr[people.rows] < count)


def _by_level(people: Ratings, weights: NDArray[np.float64]) -> sp.csr_array:
    """(people, films × levels): a column for each rating of each film."""
    cells = people.columns.astype(np.int64) * people.scale.size + people.levels
    return sp.csr_array((weights, cells, people.indptr), shape=(people.n_people, people.n_films * people.scale.size))


def _ranked_first(
    leaks: Ratings, evidence: sp.csr_array, handicap: NDArray[np.float64], owners: NDArray[np.intp]
) -> NDArray[np.float64]:
    """1 where the owner alone scores best, and an equal share of 1 in a tie."""
    clues = sp.hstack([leaks.sparse(), _by_level(leaks, np.ones(len(leaks)))]).tocsr()
    credit = np.empty(leaks.n_people)
    for start in range(0, leaks.n_people, MEMBERS_AT_ONCE):
        span = slice(start, start + MEMBERS_AT_ONCE)
        scores = (clues[span] @ evidence).toarray() - handicap
        best = scores >= scores.max(axis=1, keepdims=True) - 1e-9
        credit[span] = best[np.arange(len(best)), owners[span]] / best.sum(axis=1)
    return credit
