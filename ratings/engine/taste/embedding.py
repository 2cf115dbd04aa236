"""Places each film by who rated it."""

import numpy as np
from numpy.typing import NDArray

from ratings.engine.taste.kernels import Floats
from ratings.engine.taste.links import Links

ITERATIONS = 3
# Directions that are followed beyond the rank, so that those within it settle sooner.
SPARE_DIRECTIONS = 16
# A direction as strong as this one, counting from 0, keeps half of its weight.
HALF_WEIGHT_AT = 3


def embed(by_person: Links, by_film: Links, known: NDArray[np.bool_], rank: int, rng: np.random.Generator) -> Floats:
    """A shrunk, truncated SVD of who rated what, (films, rank), by subspace iteration. Zero where not `known`.

    Each cell is divided by the fourth roots of its row's and its column's totals, or the busiest people and the most
    famous films would take up every direction.
    """
    person_weight = (by_person.totals(by_person.seen_trust)[:, None] + 5) ** -0.25
    film_weight = known[:, None] * (by_film.totals(by_film.seen_trust)[:, None] + 2) ** -0.25
    people = rng.standard_normal((len(person_weight), rank + SPARE_DIRECTIONS), np.float32) / person_weight
    for _ in range(ITERATIONS):
        basis = np.zeros((len(known), people.shape[1]), np.float32)
        basis[known] = _orthonormal((film_weight * by_film.sums(by_film.seen_trust, person_weight * people))[known])
        people = person_weight * by_person.sums(by_person.seen_trust, film_weight * basis)
    strengths, turn = np.linalg.eigh((people.T @ people).astype(np.float64))
    strengths, turn = np.maximum(strengths[::-1][:rank], 0), turn[:, ::-1][:, :rank]
    half = strengths[min(HALF_WEIGHT_AT, rank - 1)] + 1e-3 * strengths[0] + 1e-9
    return basis @ (turn * np.sqrt(strengths / (strengths + half))).astype(np.float32)


def _orthonormal(vectors: Floats) -> Floats:
    """Orthonormal columns with the same span; those beyond its rank are zero."""
    wide = vectors.astype(np.float64)
    strengths, turn = np.linalg.eigh(wide.T @ wide)
    real = strengths > 1e-10 * strengths[-1] + 1e-20
    return (wide @ (turn * real / np.sqrt(np.where(real, strengths, 1)))).astype(np.float32)
