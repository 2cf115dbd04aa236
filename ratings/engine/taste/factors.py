"""Fits equations (1) to (3) of `model` by variational Bayes.

Films and people both hold Gaussian beliefs, and are updated in turn. With t a rating's trust, ⟨·⟩ an expectation under
those beliefs, and x' and q' the vectors without their first element:

    (9)   Cov q'[i] = (diag(1/v) + Σ t ⟨x' x'ᵀ⟩/σ²[u])⁻¹    ⟨q'[i]⟩ = Cov q'[i] (f[i] W / v + Σ t ⟨x' (r − x[0])⟩/σ²[u])
    (10)  Cov x[u]  = (Λ + Σ t ⟨q qᵀ⟩/σ²[u])⁻¹              ⟨x[u]⟩  = Cov x[u] (Λ h[u] B + Σ t r ⟨q⟩/σ²[u])
    (11)  σ²[u]     = (Σ t ⟨(r − x · q)²⟩ + n₀ σ²) / (Σ t + n₀)

W, v, B, Λ and the usual σ² are fitted to the same ratings. The numbers below are only where they start, and what a tiny
corpus keeps. A film's first factor is its general quality, and x[u,1], near 1, is how closely the person follows that.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from ratings.engine.taste.kernels import Draws, SparseRatings, packed_cells, second_moments, solve_packed
from ratings.engine.taste.model import Array, Floats
from ratings.engine.taste.priors import gram

Features = Sequence[Array]

USUAL_RATING = 0.5
USUAL_NOISE = 0.6
# Variances: of a film's quality and its other factors; of a person's bias, their weight on quality, and the rest.
USUAL_FILM_VARIANCES = 0.12, 0.04
USUAL_TASTE_VARIANCES = 0.2, 0.1, 0.25
# How many films, people or ratings a starting value is worth.
FILM_PRIOR_COUNT = 20
PERSON_PRIOR_COUNT = 10  # n₀
BIAS_PRIOR_COUNT = 5
FILM_PENALTY = 1000
PERSON_PENALTY = 100
# While the factors are still random, a prior that adapted to them would shrink them to nothing.
WARM_SWEEPS = 3


@dataclass(frozen=True)
class Factors:
    films: Floats  # ⟨q'⟩, (films, rank)
    film_priors: Floats  # f W: the same, were the film's own ratings unknown
    tastes: Floats  # ⟨x⟩, (people, 1 + rank)
    taste_covariances: Floats  # Cov x, (people, packed)
    noise: float  # the usual σ²
    film_noise: float  # what that gains on a film that nobody has rated


def fit_factors(
    by_person: SparseRatings, by_film: SparseRatings, f: Features, h: Features, rank: int, sweeps: int, draws: Draws
) -> Factors:
    """Features come in groups, each (films or people, any width)."""
    films, people = _Films(by_film, f, rank), _People(by_person, h, rank, draws)
    for sweep in range(sweeps):
        films.update(people, adapt=sweep >= WARM_SWEEPS)
        people.update(films, adapt=sweep >= WARM_SWEEPS)
    priors = np.hstack(f, dtype=np.float32) @ films.prior.weights.astype(np.float32)
    means = priors.copy()
    means[films.rated] = films.q
    film_noise = float(films.v @ (people.covariance.diagonal() + people.centre**2)[1:])
    return Factors(means, priors, people.x, people.covariances, people.noise, film_noise)


def usual_taste(rank: int) -> Floats:
    return np.array([USUAL_RATING, 1] + [0] * (rank - 1), np.float32)


def pooled_covariance(residuals: Floats, covariances: Floats, weights: Floats) -> NDArray[np.float64]:
    """Λ⁻¹: of tastes about their prior means. `residuals` may hold all the people several times over."""
    repeats, size = len(residuals) // max(len(weights), 1), residuals.shape[1]
    between = (residuals.T * np.tile(weights, repeats)) @ residuals / max(repeats, 1)
    within, people = (weights @ covariances).astype(np.float64)[packed_cells(size)], weights.sum()
    return (between + within + PERSON_PRIOR_COUNT * _usual_covariance(size - 1)) / (people + PERSON_PRIOR_COUNT)


class _Films:
    """Beliefs about the films that anyone has rated. The rest teach nothing, and are most of a large catalogue."""

    def __init__(self, ratings: SparseRatings, f: Features, rank: int) -> None:
        self.rated = np.flatnonzero(ratings.sizes)
        self.ratings = ratings.without_empty_rows()
        self.tr = ratings.value_trust * ratings.values
        self.cells = packed_cells(rank)
        self.prior = Regression([group[self.rated] for group in f], rank, FILM_PENALTY)
        self.usual_v = self.v = np.repeat(np.array(USUAL_FILM_VARIANCES, np.float32), [1, rank - 1])
        self.q = self.prior.means
        # By column, ⟨q qᵀ⟩, packed. As q starts with 1, it begins with ⟨q⟩.
        self.qq = np.ones((len(ratings.sizes), (rank + 1) * (rank + 2) // 2), np.float32)

    def update(self, people: "_People", adapt: bool) -> None:
        """(9), and then W and v."""
        size, diagonal, before = people.x.shape[1], self.cells.diagonal(), self.prior.means
        xx = self.ratings.sums(self.ratings.value_trust, people.xx / people.noises)
        right_hand_side = self.ratings.sums(self.tr, people.x[:, 1:] / people.noises) - xx[:, 1:size]
        precisions = xx[:, size:].copy()
        precisions[:, diagonal] += 1 / self.v
        q, covariances = solve_packed(precisions, right_hand_side + before / self.v, self.cells)
        # The share of each factor that the film's own ratings decide. The rest follows the prior as that moves.
        learnt = np.maximum(1 - covariances[:, diagonal] / self.v, 0)
        self.prior.step((q - before) / self.v, learnt / self.v, adapt)
        self.q = q + (1 - learnt) * (self.prior.means - before)
        self.qq[self.rated, 1:size] = self.q
        self.qq[self.rated, size:] = second_moments(self.q, covariances)
        if adapt:
            squares = ((self.q - self.prior.means) ** 2).sum(0)
            self.v = (squares + FILM_PRIOR_COUNT * self.usual_v) / (learnt.sum(0) + FILM_PRIOR_COUNT)


class _People:
    def __init__(self, ratings: SparseRatings, h: Features, rank: int, draws: Draws) -> None:
        self.ratings, self.cells = ratings, packed_cells(rank + 1)
        self.tr = ratings.value_trust * ratings.values
        self.counts, totals = ratings.totals(ratings.value_trust), ratings.totals(self.tr)
        self.rr = ratings.totals(self.tr * ratings.values)
        self.prior = Regression(h, rank + 1, PERSON_PENALTY)
        self.covariance = _usual_covariance(rank)
        self.centre = usual_taste(rank)
        self.centre[0] = (totals.sum(dtype=np.float64) + USUAL_RATING) / (self.counts.sum(dtype=np.float64) + 1)
        self.x = draws.by_person("taste", rank + 1) - np.float32(0.5)
        self.x[:, 0] = (totals + BIAS_PRIOR_COUNT * self.centre[0]) / (self.counts + BIAS_PRIOR_COUNT)
        self.x[:, 1] = 1
        self.covariances = np.zeros((len(totals), self.cells.max() + 1), np.float32)
        self.xx = second_moments(self.x, self.covariances)
        self.noise, self.noises = USUAL_NOISE, np.full((len(totals), 1), USUAL_NOISE, np.float32)

    def update(self, films: _Films, adapt: bool) -> None:
        """(10) and (11), and then B and Λ."""
        size = len(self.cells)
        qq = self.ratings.sums(self.ratings.value_trust, films.qq)
        qr = self.ratings.sums(self.tr, films.qq[:, :size])
        precision, before = np.linalg.inv(self.covariance).astype(np.float32), self.centre + self.prior.means
        self.x, self.covariances = solve_packed(
            qq / self.noises + precision[np.triu_indices(size)], qr / self.noises + before @ precision, self.cells
        )
        self.xx = second_moments(self.x, self.covariances)
        variance = self.covariance.diagonal().astype(np.float32)
        learnt = np.maximum(1 - self.covariances[:, self.cells.diagonal()] / variance, 0)
        self.prior.step((self.x - before) / variance, learnt / variance, adapt)
        copies = np.bincount(self.cells.ravel()).astype(np.float32)
        errors = self.rr - 2 * (qr * self.x).sum(1) + (qq * self.xx) @ copies
        self.noise = float((errors.sum() + FILM_PRIOR_COUNT * USUAL_NOISE) / (self.counts.sum() + FILM_PRIOR_COUNT))
        self.noises = ((errors + PERSON_PRIOR_COUNT * self.noise) / (self.counts + PERSON_PRIOR_COUNT))[:, None]
        if adapt:
            residuals = self.x - self.centre - self.prior.means
            self.covariance = pooled_covariance(residuals, self.covariances, np.ones_like(self.counts))


def _usual_covariance(rank: int) -> NDArray[np.float64]:
    return np.diag(np.repeat(USUAL_TASTE_VARIANCES, [1, 1, rank - 1]))


class Regression:
    """The prior means of many rows' factors, as a ridge regression on groups of features.

    Each group has a penalty for each factor, which MacKay's rule moves from `penalty` toward the one that the data
    make likeliest. So a group that says nothing about a factor drops out of it.
    """

    def __init__(self, groups: Sequence[Array], factors: int, penalty: float) -> None:
        self.features: Floats = np.hstack(groups, dtype=np.float32)
        self.membership = np.repeat(np.eye(len(groups)), [group.shape[1] for group in groups], axis=0)
        self.weights = np.zeros((self.features.shape[1], factors))
        self.penalties = np.full_like(self.weights, penalty)
        self.penalty = penalty
        self.means: Floats = np.zeros((len(self.features), factors), np.float32)

    def step(self, slopes: Array, curvatures: Array, adapt: bool) -> None:
        """One Newton step, given each row's slope and curvature of log likelihood at its prior mean: (rows, factors).

        All factors but the first share one Gram matrix, scaled for each, as their curvatures differ mostly in size.
        """
        sizes = curvatures.sum(0, dtype=np.float64) + 1e-9
        shares = curvatures / sizes
        grams = [gram(self.features, each) for each in (shares[:, 0], shares[:, 1:].sum(1) / max(len(sizes) - 1, 1))]
        gradient = self.features.T @ slopes.astype(np.float32) - self.penalties * self.weights
        variances = np.empty_like(self.weights)
        for factor, size in enumerate(sizes):
            root = _inverse_root(size * grams[min(factor, 1)] + np.diag(self.penalties[:, factor]))
            self.weights[:, factor] += root.T @ (root @ gradient[:, factor])
            variances[:, factor] = (root**2).sum(0)
        self.means = self.features @ self.weights.astype(np.float32)
        if adapt:
            used = self.membership.T @ (1 - self.penalties * variances)
            self.penalties = self.membership @ ((used + 1) / (self.membership.T @ self.weights**2 + 1 / self.penalty))


def _inverse_root(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """R with RᵀR the inverse of a positive definite matrix, at a quarter of the cost of the inverse itself."""
    return lapack.dtrtri(np.linalg.cholesky(matrix), lower=True)[0]
