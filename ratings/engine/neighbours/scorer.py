"""The neighbour method's answers for one person, whose own ratings are `columns` and `levels`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ratings.engine.neighbours.ballot import Ballot, priors
from ratings.engine.neighbours.index import Neighbours
from ratings.engine.neighbours.population import Population, frozen
from ratings.engine.neighbours.settings import NeighbourSettings
from ratings.engine.neighbours.votes import vote_on_levels, vote_on_query
from ratings.engine.ranking import top_columns
from ratings.engine.scale import Query

# In familiarity, a film's popularity counts for as much as this many neighbours.
STRANGERS = 100


class Answer(NamedTuple):
    """`distributions` (films, levels), and `support` (films,): how many neighbours' ratings each rests on.

    Where support is 0, the distribution is the prior.
    """

    distributions: NDArray[np.float32]
    support: NDArray[np.int32]


def distributions(
    population: Population,
    neighbours: Neighbours,
    columns: NDArray[np.int32],
    levels: NDArray[np.uint8],
    settings: NeighbourSettings,
    wanted: ArrayLike | None = None,
) -> Answer:
    """For the `wanted` columns in their order, or for the whole catalogue. `votes` gives the formula."""
    ballot, prior = Ballot.of(population, neighbours, levels, settings), priors(population, levels, settings.prior)
    if wanted is not None:
        return _answer_for(population, ballot, prior, np.array(wanted, np.int32))
    every = np.arange(population.n_films, dtype=np.int32)
    return Answer(*vote_on_levels(population.by_person, ballot, prior, every, every))


def recommend(
    population: Population,
    neighbours: Neighbours,
    columns: NDArray[np.int32],
    levels: NDArray[np.uint8],
    settings: NeighbourSettings,
    *,
    query: Query = "excellent",
    alpha: float = 1.0,
    allowed: NDArray[np.bool_] | None = None,
    limit: int = 20,
) -> tuple[NDArray[np.int32], Answer]:
    """The best allowed films that the person has not rated, by P(query) · familiarity^α, and the answer for each.

    Familiarity is the share of the neighbours who saw the film, each weighed by closeness, and smoothed with its
    share of everyone. Only the best films' distributions are worked out.
    """
    ballot, prior = Ballot.of(population, neighbours, levels, settings), priors(population, levels, settings.prior)
    mask = population.scale.mask(query)
    if settings.prior == "film":
        before = population.chances(query)
    else:
        before = frozen(np.full(population.n_films, prior[0, mask].sum()))
    closeness = _closeness(population, neighbours)
    chances, seen = vote_on_query(population.by_person, ballot, prior, mask, before, closeness)
    familiarity = (seen + STRANGERS * population.popularity) / (closeness.sum() + STRANGERS)
    unrated = np.ones(population.n_films, np.bool_) if allowed is None else allowed.copy()
    unrated[columns] = False
    best = top_columns(chances, familiarity, alpha, unrated, limit)
    return best, _answer_for(population, ballot, prior, best)


def _closeness(population: Population, neighbours: Neighbours) -> NDArray[np.float32]:
    """How well what each neighbour saw tells what the asker saw: (c − 1) · overlap / the mean overlap.

    With c films in common, overlap is c² / the neighbour's ratings: someone who saw everything tells little.
    """
    rows, _, common = neighbours
    if not len(rows):
        return np.empty(0, np.float32)
    indptr = population.by_person.indptr
    overlap = common**2 / (indptr[rows + 1] - indptr[rows])
    return ((common - 1) * overlap * (len(rows) / overlap.sum())).astype(np.float32)


def _answer_for(
    population: Population, ballot: Ballot, prior: NDArray[np.float32], wanted: NDArray[np.int32]
) -> Answer:
    slots = np.full(population.n_films, -1, np.int32)
    slots[wanted] = np.arange(len(wanted))
    found, support = vote_on_levels(population.by_person, ballot, prior, slots, wanted)
    # A film that is wanted twice was counted in one of its places only.
    return Answer(found[slots[wanted]], support[slots[wanted]])
