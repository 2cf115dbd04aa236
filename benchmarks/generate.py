"""Made-up ratings with the skew of MovieLens and tastes that can be learnt."""

import numpy as np
from numpy.typing import NDArray

from ratings.engine.matrix import Ratings
from ratings.engine.scale import HALF_STARS

LEAST_RATINGS = 20
TASTE_RANK = 8
# People fall into this many circles, each of which sees more of the films that suit it.
CIRCLES = 32
# The share of people who give half stars; the rest round to whole ones.
HALF_STAR_USERS = 0.55


def generate(people: int, films: int, ratings: int, seed: int = 0) -> Ratings:
    """Exactly `ratings` ratings. The same arguments give the same matrix.

    Profile sizes are log-normal above a floor of 20, and a few films draw most of the ratings. A rating is
    3.5 + the person's bias + the film's bias + taste · traits + noise, rounded to the scale.
    """
    if not 0 < people <= ratings <= people * films // 4:
        raise ValueError("Ask for at least one rating a person, and for no more than a quarter of people × films.")
    rng = np.random.default_rng(seed)
    sizes = _profile_sizes(people, films, ratings, rng)
    fame = rng.permutation(_fame(films, ratings / people))
    traits = rng.normal(0, TASTE_RANK**-0.5, (films, TASTE_RANK))
    leanings = rng.normal(0, 1, (CIRCLES, TASTE_RANK))
    circles = rng.integers(CIRCLES, size=people)
    odds = fame * np.exp(0.7 * leanings @ traits.T)
    cumulative = np.cumsum(odds / odds.sum(axis=1, keepdims=True), axis=1)
    # Films that many see are rated a little higher, as in the real sets.
    film_biases = rng.normal(0, 0.4, films) + 0.08 * (np.log(fame) - np.average(np.log(fame), weights=fame))

    indptr = np.concatenate([[0], np.cumsum(sizes)])
    columns, levels = np.empty(ratings, np.int32), np.empty(ratings, np.uint8)
    for row, (size, circle) in enumerate(zip(sizes, circles, strict=True)):
        seen = _distinct_draws(cumulative[circle], odds[circle], size, rng)
        taste = 0.3 * (leanings[circle] + rng.normal(0, 1, TASTE_RANK))
        stars = rng.normal(3.5, 0.4) + film_biases[seen] + traits[seen] @ taste + rng.normal(0, 0.72, size)
        if rng.random() > HALF_STAR_USERS:
            stars = np.maximum(np.round(stars), 1)
        span = slice(indptr[row], indptr[row + 1])
        columns[span], levels[span] = seen, HALF_STARS.nearest_levels(stars)
    return Ratings(indptr, columns, levels, films)


def _profile_sizes(people: int, films: int, ratings: int, rng: np.random.Generator) -> NDArray[np.int64]:
    sizes = np.full(people, max(1, min(LEAST_RATINGS, ratings // people // 2)))
    appetite, most = rng.lognormal(0, 1.25, people), max(1, films * 6 // 10)
    while left := ratings - sizes.sum():
        shares = appetite * (sizes < most)
        sizes = np.minimum(sizes + rng.multinomial(left, shares / shares.sum()), most)
    return sizes


def _fame(films: int, mean_size: float) -> NDArray[np.float64]:
    """Zipf-Mandelbrot odds, flat enough at the head that about half of the people see the best-known film."""
    ranks = np.arange(films)
    return (ranks + 10.0) ** -0.25 * (ranks + 4.5 * mean_size) ** -2.0


def _distinct_draws(cumulative: NDArray, odds: NDArray, size: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """`size` different columns, ascending, drawn in turn by their odds."""
    draws = np.searchsorted(cumulative[:-1], rng.random(2 * size + 10))
    distinct, first = np.unique(draws, return_index=True)
    if len(distinct) >= size:
        return distinct[first <= np.partition(first, size - 1)[size - 1]]
    # Someone who has seen much keeps drawing repeats. A race of exponential clocks is the same draw, at a fixed cost.
    return np.sort(np.argpartition(rng.exponential(size=len(odds)) / odds, size - 1)[:size])
