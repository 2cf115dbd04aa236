"""rating ≈ taste · (1, film's factors), by variational Bayes.

A person's taste is their bias, how closely they follow a film's general standing (near 1), and their leanings.
Both sides have Gaussian beliefs. Their priors, and each person's noise, are fitted to the same ratings.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ratings.engine.taste.kernels import Floats, invert_packed
from ratings.engine.taste.links import Links
from ratings.engine.taste.priors import Regression

K = dict(nu=10, fq=0.12, ff=0.04, ps=0.1, pf=0.25, warm=3, adapt=1, pen=300.0, ppen=100.0, anchor=20)


@dataclass(frozen=True)
class Beliefs:
    means: Floats  # (rows, size)
    covariances: Floats  # (rows, size (size + 1) / 2), lower triangles

    @classmethod
    def solved(cls, precisions: Floats, pulls: Floats) -> "Beliefs":
        size = pulls.shape[1]
        covariances = invert_packed(np.ascontiguousarray(precisions), size)
        return cls(np.einsum("nab,nb->na", covariances[:, _cells(size)], pulls), covariances)

    def second_moments(self) -> Floats:
        rows, columns = np.tril_indices(self.means.shape[1])
        return self.covariances + self.means[:, rows] * self.means[:, columns]

    def variances(self) -> Floats:
        return self.covariances[:, _cells(self.means.shape[1]).diagonal()]


@dataclass(frozen=True)
class Factors:
    films: Floats  # (films, rank)
    film_priors: Floats  # (films, rank)
    people: Beliefs
    noise: float
    film_noise: float


def fit_factors(
    by_person: Links, by_film: Links, film_features, person_features, rank: int, sweeps: int, rng
) -> Factors:
    size = rank + 1
    n_people, n_films = len(by_person.sizes), len(by_film.sizes)
    cells, lower = _cells(size), np.tril_indices(size)
    inner = cells[1:, 1:][np.tril_indices(rank)]
    twice = np.where(lower[0] == lower[1], 1, 2).astype(np.float32)
    film_prior, person_prior = Regression(film_features, rank, K["pen"]), Regression(person_features, size, K["ppen"])
    film_start = np.array([K["fq"]] + [K["ff"]] * (rank - 1), np.float32)
    person_start = np.diag([0.2, K["ps"]] + [K["pf"]] * (rank - 1))
    film_variance, person_covariance = film_start, person_start
    centre = np.eye(size, dtype=np.float32)[1]
    person_trust, film_trust = by_person.totals(by_person.value_trust), by_film.totals(by_film.value_trust)
    trusted_values = by_person.value_trust * by_person.values, by_film.value_trust * by_film.values
    squares = by_person.totals(trusted_values[0] * by_person.values)
    centre[0] = (trusted_values[0].sum(dtype=np.float64) + 0.5) / (person_trust.sum() + 1)
    start = centre + rng.standard_normal((n_people, size), np.float32) * np.r_[0, 0, [0.3] * (rank - 1)].astype(
        np.float32
    )
    start[:, 0] = (by_person.totals(trusted_values[0]) + 5 * centre[0]) / (person_trust + 5)
    people = Beliefs(start, np.zeros((n_people, len(twice)), np.float32))
    noise = 0.6
    noises = np.full((n_people, 1), noise, np.float32)
    for sweep in range(sweeps):
        settled = sweep >= K["warm"]
        moments = by_film.sums(by_film.value_trust, people.second_moments() / noises)
        pulls = by_film.sums(trusted_values[1], people.means[:, 1:] / noises) - moments[:, cells[0, 1:]]
        prior = film_prior.means()
        films = Beliefs.solved(
            moments[:, inner] + np.diag(1 / film_variance)[np.tril_indices(rank)], pulls + prior / film_variance
        )
        moved, learnt = films.means - prior, np.maximum(1 - films.variances() / film_variance, 0)
        film_prior.step(moved / film_variance, learnt / film_variance, settled and K["adapt"])
        films = replace(films, means=films.means + (1 - learnt) * (film_prior.means() - prior))
        if settled:
            moved = films.means - film_prior.means()
            film_variance = ((moved**2).sum(0) + K["anchor"] * film_start) / (learnt.sum(0) + K["anchor"])

        table = np.ones((n_films, len(twice)), np.float32)
        table[:, cells[0, 1:]], table[:, inner] = films.means, films.second_moments()
        moments = by_person.sums(by_person.value_trust, table)
        pulls = by_person.sums(trusted_values[0], table[:, cells[0]])
        precision, prior = np.linalg.inv(person_covariance).astype(np.float32), centre + person_prior.means()
        people = Beliefs.solved(moments / noises + precision[lower], pulls / noises + prior @ precision)
        moved, spread = people.means - prior, person_covariance.diagonal().astype(np.float32)
        person_prior.step(
            moved / spread, np.maximum(1 - people.variances() / spread, 0) / spread, settled and K["adapt"]
        )
        errors = squares - 2 * (pulls * people.means).sum(1) + (moments * people.second_moments()) @ twice
        noise = (errors.sum() + 20 * 0.6) / (person_trust.sum() + 20)
        noises = ((errors + K["nu"] * noise) / (person_trust + K["nu"]))[:, None].astype(np.float32)
        if settled:
            moved = people.means - centre - person_prior.means()
            person_covariance = (moved.T @ moved + people.covariances.sum(0)[cells] + 10 * person_start) / (
                n_people + 10
            )
    K["last"] = film_variance, person_covariance.diagonal(), noise, film_prior.penalties, person_prior.penalties
    film_noise = float(film_variance @ (person_covariance.diagonal() + centre**2)[1:])
    return Factors(films.means, film_prior.means(), people, float(noise), film_noise)


def _cells(size: int) -> NDArray[np.intp]:
    """Where each cell of a symmetric matrix lies in its packed lower triangle."""
    row, column = np.indices((size, size))
    return np.maximum(row, column) * (np.maximum(row, column) + 1) // 2 + np.minimum(row, column)
