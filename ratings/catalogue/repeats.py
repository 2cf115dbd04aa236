"""Tells whether two data sets hold the same people."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ratings.catalogue.parts import PartArrays

Marks = NDArray[np.uint64]

SHARE_REPEATED = 0.5
SAMPLE = 100_000
# Shorter histories are often alike by chance.
TELLING_HISTORY = 10


def marks_of(values: NDArray[np.generic]) -> Marks:
    """64-bit hashes that are the same in every process."""
    return pd.util.hash_array(values)


def same_source(one: PartArrays, other: PartArrays) -> bool:
    """Whether they mostly give the same ratings under the same ids, and so number their films alike."""
    return _mostly_shared(_by_person(one, one.film_marks), _by_person(other, other.film_marks))


def same_people(one: PartArrays, other: PartArrays) -> bool:
    """Whether at least half of the smaller one is found in the larger, film for film.

    Releases of MovieLens renumber their people, so ratings are also recognised by their times, and whole histories
    by their content.
    """
    ways: list[Callable[[PartArrays, Marks], Marks]] = [_by_person, _by_time, _by_history]
    return any(_mostly_shared(*(way(part, marks_of(part.film_ids)) for part in (one, other))) for way in ways)


def _opinions(part: PartArrays, film_marks: Marks) -> Marks:
    return marks_of(film_marks[part.columns] + part.levels)


def _by_person(part: PartArrays, film_marks: Marks) -> Marks:
    return _opinions(part, film_marks) + np.repeat(part.person_marks, np.diff(part.indptr))


def _by_time(part: PartArrays, film_marks: Marks) -> Marks:
    # Dates, or one time for every row, would be equal by chance.
    exact = part.times % 900 != 0
    if not exact.any() or part.times.min() == part.times.max():
        return np.zeros(0, np.uint64)
    return _opinions(part, film_marks) + np.where(exact, part.times, np.repeat(part.person_marks, np.diff(part.indptr)))


def _by_history(part: PartArrays, film_marks: Marks) -> Marks:
    sums = np.add.reduceat(_opinions(part, film_marks), part.indptr[:-1])
    return sums[np.diff(part.indptr) >= TELLING_HISTORY]


def _mostly_shared(one: Marks, other: Marks) -> bool:
    fewer, more = sorted((one, other), key=len)
    if not len(fewer):
        return False
    sample = fewer[:: len(fewer) // SAMPLE + 1]
    found = more[pd.Index(more, copy=False).isin(sample)]
    return bool(np.isin(sample, found).mean() >= SHARE_REPEATED)
