"""A folded-in person's answers."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ratings.engine.ranking import top_columns
from ratings.engine.scale import Query
from ratings.engine.taste.heads import level_chances, seen_chances
from ratings.engine.taste.model import Index, TasteModel
from ratings.engine.taste.person import Person, fold_in, fold_in_without_each
from ratings.engine.taste.settings import LEAST_RATERS
from ratings.engine.taste.signals import level_signals, rating_signals, seen_signals, stacked

Basis = Literal["taste", "everyone", "facts", "nothing"]


def distributions(model: TasteModel, person: Person, columns: ArrayLike | None = None) -> NDArray[np.float64]:
    """(films, levels): the chance of each level, for the given columns or for all."""
    return _distributions(model, person, 0, slice(None) if columns is None else np.asarray(columns, np.intp))


def expected(model: TasteModel, person: Person, columns: ArrayLike | None = None) -> NDArray[np.float64]:
    return distributions(model, person, columns) @ model.scale.values


def familiarity(model: TasteModel, person: Person) -> NDArray[np.float64]:
    """(films,): the chance that the person has seen each film, were it not among their ratings."""
    return seen_chances(model.seen_head, stacked(seen_signals(model, person, 0, slice(None)))).astype(np.float64)


def recommend(
    model: TasteModel,
    columns: NDArray[np.int32],
    levels: NDArray[np.uint8],
    *,
    query: Query = "excellent",
    alpha: float = 1.0,
    allowed: NDArray[np.bool_] | None = None,
    limit: int = 20,
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """The best allowed films that the person has not rated, by P(query) · familiarity^α, and their distributions."""
    person, mask = fold_in(model, columns, levels), model.scale.mask(query)
    open_ = np.ones(model.n_films, np.bool_) if allowed is None else allowed.copy()
    open_[columns] = False
    weights = familiarity(model, person) ** alpha
    # No probability passes 1, so a film whose weight is below the scores of the most familiar cannot beat them.
    familiar = top_columns(weights, weights, 0, open_, 5 * limit)
    scores = np.sort((distributions(model, person, familiar) @ mask) * weights[familiar])
    hopeful = np.flatnonzero(open_ & (weights >= scores[-limit:].min(initial=1)))
    found = distributions(model, person, hopeful)
    best = top_columns(found @ mask, weights[hopeful], 1, None, limit)
    return hopeful[best].astype(np.int32), found[best]


def leave_one_out(model: TasteModel, columns: NDArray[np.int32], levels: NDArray[np.uint8]) -> NDArray[np.float64]:
    """The expected rating of each rated film, from the person's other ratings."""
    others = fold_in_without_each(model, columns, levels)
    return _distributions(model, others, np.arange(len(columns)), np.asarray(columns, np.intp)) @ model.scale.values


def basis(model: TasteModel, person: Person, column: int) -> Basis:
    """What an answer rests on.

    `taste`: the person's ratings and others' ratings of the film. `everyone`: others' ratings alone, as the person
    has none. `facts`: too few have rated the film, so its genres and year stand in. `nothing`: no ratings at all.
    """
    if model.raters[column] >= LEAST_RATERS:
        return "taste" if person.count[0] else "everyone"
    return "facts" if person.count[0] or model.has_ratings else "nothing"


def _distributions(model: TasteModel, people: Person, rows: Index, columns: Index) -> NDArray[np.float64]:
    signals, by_level = (stacked(each(model, people, rows, columns)) for each in (rating_signals, level_signals))
    chances = level_chances(model.rating_head, signals, by_level).T.astype(np.float64, order="C")
    return chances / chances.sum(1, keepdims=True)
