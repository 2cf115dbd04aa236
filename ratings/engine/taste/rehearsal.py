"""Sets the two heads their lessons, on people whom the model never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ratings.engine.matrix import Ratings
from ratings.engine.taste.episodes import reveal
from ratings.engine.taste.model import Array, TasteModel
from ratings.engine.taste.person import Person, fold_in_everyone
from ratings.engine.taste.signals import Signals, level_signals, rating_signals, seen_signals

# Where people are few, each visits several times, showing other ratings.
WANTED_VISITS = 700
MOST_VISITS_EACH = 6


@dataclass(frozen=True)
class Lesson:
    """Pairs of a person and a film, along the last axis of every array."""

    signals: Signals
    by_level: Signals
    answers: NDArray[np.uint8]
    weights: Array

    @classmethod
    def joined(cls, lessons: Sequence[Self]) -> Self:
        def join(parts: list[Signals]) -> Signals:
            whole = [np.broadcast_arrays(*part.values()) for part in parts]
            return dict(zip(parts[0], (np.concatenate(each, -1) for each in zip(*whole, strict=True)), strict=True))

        return cls(
            join([lesson.signals for lesson in lessons]),
            join([lesson.by_level for lesson in lessons]),
            np.concatenate([lesson.answers for lesson in lessons]),
            np.concatenate([lesson.weights for lesson in lessons]),
        )


def rehearse(model: TasteModel, held: Ratings, pairs: int, rng: np.random.Generator) -> tuple[Lesson, Lesson]:
    """About that many hidden ratings to foretell, and twice as many films of which to say whether they were seen."""
    visits = int(np.clip(WANTED_VISITS // max(held.n_people, 1), 1, MOST_VISITS_EACH))
    shown, hidden = reveal(held.people(np.tile(np.arange(held.n_people), visits)), rng)
    people = fold_in_everyone(model, shown)
    asked = hidden.where(rng.random(len(hidden)) * len(hidden) < pairs)
    # In a blurred profile both the answer and the shown ratings may be false, so its trust counts twice.
    weights = np.ones(len(asked), np.float32) if asked.value_trust is None else asked.value_trust**2
    # A rating that is asked for on several visits is still one rating.
    weights /= max(len(asked) / max(len(held), 1), 1)
    at = model, people, asked.rows, asked.columns
    rating = Lesson(rating_signals(*at), level_signals(*at), asked.levels, weights)
    return rating, _seen_lesson(model, people, shown, hidden, 2 * pairs, rng)


def _seen_lesson(
    model: TasteModel, people: Person, shown: Ratings, hidden: Ratings, pairs: int, rng: np.random.Generator
) -> Lesson:
    """Films are drawn by popularity, to meet enough that were seen. The draw is blind to the answer, so it is fair."""
    each = max(pairs // max(shown.n_people, 1), 1) if model.n_films else 0
    rows = np.repeat(np.arange(shown.n_people), each)
    reach = np.cumsum(np.exp(model.popularity), dtype=np.float64)
    columns = np.searchsorted(reach, rng.random(len(rows)) * reach.max(initial=0))
    fresh = ~_holds(shown, rows, columns)
    rows, columns = rows[fresh], columns[fresh]
    trust = np.ones(shown.n_people)
    if hidden.seen_trust is not None:
        trust = (np.bincount(hidden.rows, hidden.seen_trust, hidden.n_people) + 1) / (hidden.sizes + 1)
    seen = _holds(hidden, rows, columns).astype(np.uint8)
    return Lesson(seen_signals(model, people, rows, columns), {}, seen, trust[rows] ** 2)


def _holds(ratings: Ratings, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.bool_]:
    cells, wanted = ratings.rows * np.int64(ratings.n_films) + ratings.columns, rows * ratings.n_films + columns
    return np.append(cells, -1)[np.searchsorted(cells, wanted)] == wanted
