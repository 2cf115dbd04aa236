"""Places each film by who rated it."""

import numpy as np
from numpy.typing import NDArray

from ratings.engine.taste.kernels import Floats
from ratings.engine.taste.links import Links

K = dict(a=0.25, b=0.25, shrink=3, power=3)


def embed(by_person: Links, by_film: Links, known: NDArray[np.bool_], rank: int, rng: np.random.Generator) -> Floats:
    """A shrunk, truncated SVD of who rated what, (films, rank), by subspace iteration. Zero where not `known`."""
    person_weight = (by_person.totals(by_person.seen_trust)[:, None] + 5) ** (-2 * K["a"])
    film_weight = known[:, None] * (by_film.totals(by_film.seen_trust)[:, None] + 2) ** -K["b"]
    sketch = rng.standard_normal((len(person_weight), rank + 16), np.float32)
    for _ in range(K["power"]):
        basis = _orthonormal(film_weight * by_film.sums(by_film.seen_trust, sketch))
        people = by_person.sums(by_person.seen_trust, film_weight * basis)
        sketch = person_weight * people
    strengths, turn = np.linalg.eigh((people.T @ sketch).astype(np.float64))
    strengths, turn = np.maximum(strengths[::-1][:rank], 0), turn[:, ::-1][:, :rank]
    shrunk = np.sqrt(strengths / (strengths + strengths[min(K["shrink"], rank - 1)] + 1e-3 * strengths[0] + 1e-9))
    return basis @ (turn * shrunk).astype(np.float32)


def _orthonormal(vectors: Floats) -> Floats:
    """Orthonormal columns with the same span; those beyond its rank are zero."""
    wide = vectors.astype(np.float64)
    strengths, turn = np.linalg.eigh(wide.T @ wide)
    real = strengths > 1e-10 * strengths[-1] + 1e-20
    return (wide @ (turn * real / np.sqrt(np.where(real, strengths, 1)))).astype(np.float32)
