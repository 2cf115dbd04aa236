"""rating ≈ taste · (1, film's factors), by variational Bayes.

A film's first factor is its general standing. A person's taste is their bias, how closely they follow that standing
(near 1), and their leanings. Both sides hold Gaussian beliefs, and are updated in turn. Their priors, and each person's
noise, are fitted to the same ratings; the numbers below are only where they start, and what a tiny corpus keeps.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratings.engine.taste.kernels import Floats, packed_cells, second_moments, solve_packed
from ratings.engine.taste.links import Links
from ratings.engine.taste.priors import Regression
from ratings.engine.taste.settings import TasteSettings

Features = Sequence[NDArray[np.floating]]

USUAL_RATING = 0.5
USUAL_NOISE = 0.6
# How many films, people or ratings a starting value is worth.
ANCHOR = 20
PERSON_ANCHOR = 10
# While the factors are still random, a prior that adapted to them would shrink them to nothing.
WARM_SWEEPS = 3


@dataclass(frozen=True)
class Factors:
    films: Floats  # (films, rank)
    film_priors: Floats  # (films, rank): the same, were the film's own ratings unknown
    tastes: Floats  # (people, 1 + rank)
    taste_covariances: Floats  # (people, packed)
    noise: float  # the variance of a rating
    film_noise: float  # what that gains on a film that nobody has rated


def usual_taste(rank: int) -> Floats:
    return np.array([USUAL_RATING, 1] + [0] * (rank - 1), np.float32)


def usual_covariance(rank: int) -> NDArray[np.float64]:
    """Of people's tastes."""
    return np.diag([0.2, 0.1] + [0.25] * (rank - 1))


def fit_factors(
    by_person: Links,
    by_film: Links,
    film_features: Features,
    person_features: Features,
    settings: TasteSettings,
    rng: np.random.Generator,
) -> Factors:
    """Features come in groups, each (films or people, any width)."""
    films = _Films(by_film, film_features, settings.factor_rank)
    people = _People(by_person, person_features, settings.factor_rank, rng)
    for sweep in range(settings.sweeps):
        films.update(people, adapt=sweep >= WARM_SWEEPS)
        people.update(films, adapt=sweep >= WARM_SWEEPS)
    priors = np.hstack(film_features, dtype=np.float32) @ films.prior.weights.astype(np.float32)
    means = priors.copy()
    means[films.rated] = films.means
    film_noise = float(films.variance @ (people.covariance.diagonal() + people.centre**2)[1:])
    return Factors(means, priors, people.means, people.covariances, people.noise, film_noise)


class _Films:
    """Beliefs about the films that anyone has rated. The rest teach nothing, and are most of a large catalogue."""

    def __init__(self, links: Links, features: Features, rank: int) -> None:
        self.rated = np.flatnonzero(links.sizes)
        self.links = links.without_empty_rows()
        self.trusted_values = links.value_trust * links.values
        self.cells = packed_cells(rank)
        self.prior = Regression([group[self.rated] for group in features], rank, penalty=300)
        self.usual_variance = self.variance = np.array([0.12] + [0.04] * (rank - 1), np.float32)
        self.means = self.prior.means
        # By column, the packed second moments of (1, factors). They begin with its mean.
        self.moments = np.ones((len(links.sizes), (rank + 1) * (rank + 2) // 2), np.float32)

    def update(self, people: "_People", adapt: bool) -> None:
        size, diagonal, before = people.means.shape[1], self.cells.diagonal(), self.prior.means
        moments = self.links.sums(self.links.value_trust, people.moments / people.noises)
        pulls = self.links.sums(self.trusted_values, people.means[:, 1:] / people.noises) - moments[:, 1:size]
        precisions = moments[:, size:].copy()
        precisions[:, diagonal] += 1 / self.variance
        means, covariances = solve_packed(precisions, pulls + before / self.variance, self.cells)
        # The share of each factor that the film's own ratings decide. The rest follows the prior as that moves.
        learnt = np.maximum(1 - covariances[:, diagonal] / self.variance, 0)
        self.prior.step((means - before) / self.variance, learnt / self.variance, adapt)
        self.means = means + (1 - learnt) * (self.prior.means - before)
        self.moments[self.rated, 1:size] = self.means
        self.moments[self.rated, size:] = second_moments(self.means, covariances)
        if adapt:
            squares = ((self.means - self.prior.means) ** 2).sum(0)
            self.variance = (squares + ANCHOR * self.usual_variance) / (learnt.sum(0) + ANCHOR)


class _People:
    def __init__(self, links: Links, features: Features, rank: int, rng: np.random.Generator) -> None:
        self.links, self.cells = links, packed_cells(rank + 1)
        self.trusted_values = links.value_trust * links.values
        self.counts, totals = links.totals(links.value_trust), links.totals(self.trusted_values)
        self.squares = links.totals(self.trusted_values * links.values)
        self.prior = Regression(features, rank + 1, penalty=100)
        self.covariance = usual_covariance(rank)
        self.centre = usual_taste(rank)
        self.centre[0] = (totals.sum(dtype=np.float64) + USUAL_RATING) / (self.counts.sum(dtype=np.float64) + 1)
        self.means = self.centre + np.float32(0.3) * rng.standard_normal((len(totals), rank + 1), np.float32)
        self.means[:, 0], self.means[:, 1] = (totals + 5 * self.centre[0]) / (self.counts + 5), 1
        self.covariances = np.zeros((len(totals), self.cells.max() + 1), np.float32)
        self.moments = second_moments(self.means, self.covariances)
        self.noise, self.noises = USUAL_NOISE, np.full((len(totals), 1), USUAL_NOISE, np.float32)

    def update(self, films: _Films, adapt: bool) -> None:
        size = len(self.cells)
        moments = self.links.sums(self.links.value_trust, films.moments)
        pulls = self.links.sums(self.trusted_values, films.moments[:, :size])
        precision, before = np.linalg.inv(self.covariance).astype(np.float32), self.centre + self.prior.means
        self.means, self.covariances = solve_packed(
            moments / self.noises + precision[np.triu_indices(size)],
            pulls / self.noises + before @ precision,
            self.cells,
        )
        self.moments = second_moments(self.means, self.covariances)
        variance = self.covariance.diagonal().astype(np.float32)
        learnt = np.maximum(1 - self.covariances[:, self.cells.diagonal()] / variance, 0)
        self.prior.step((self.means - before) / variance, learnt / variance, adapt)
        self._measure_noise(moments, pulls)
        if adapt:
            moved = self.means - self.centre - self.prior.means
            self.covariance = pooled_covariance(moved, self.covariances)

    def _measure_noise(self, moments: Floats, pulls: Floats) -> None:
        """From each person's expected squared error, so that the erratic count for less."""
        copies = np.bincount(self.cells.ravel()).astype(np.float32)
        errors = self.squares - 2 * (pulls * self.means).sum(1) + (moments * self.moments) @ copies
        self.noise = float((errors.sum() + ANCHOR * USUAL_NOISE) / (self.counts.sum() + ANCHOR))
        self.noises = ((errors + PERSON_ANCHOR * self.noise) / (self.counts + PERSON_ANCHOR))[:, None]


def pooled_covariance(residuals: Floats, covariances: Floats) -> NDArray[np.float64]:
    """Of tastes about their prior means. `residuals` may hold each of the people in `covariances` several times."""
    people, size = len(covariances), residuals.shape[1]
    between = residuals.T @ residuals * (people / max(len(residuals), 1))
    within = covariances.sum(0, dtype=np.float64)[packed_cells(size)]
    return (between + within + PERSON_ANCHOR * usual_covariance(size - 1)) / (people + PERSON_ANCHOR)
