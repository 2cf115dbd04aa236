"""Track records: what the *other* films that share a name, or a term of their summaries, say of a film.

With c[i,n] the credit that film i gives to name n, w[j] how much film j counts, and y any number by film:

    s(y)[i]      = Σₙ c[i,n] · (Σⱼ c[j,n] w[j] y[j], over j ≠ i) / (Σⱼ c[j,n] w[j] + name prior)
    record(y)[i] = s(y)[i] / (s(1)[i] + record prior)

So each name has at most one vote in a film's record, however many films it has. A film is no part of its own record,
which is why records can be features in a regression on the very same films.
"""

from typing import Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from ratings.engine.facts import MOST_CAST, TERM_KEYS, FilmFacts
from ratings.engine.taste.model import Array, Floats

# How much each place in the billing counts in the cast's track record.
BILLING = (1 + np.arange(MOST_CAST) / 3) ** -1
# The name prior, in films of no effect, and the record prior, in votes. A term says far less than a name does.
NAME_PRIORS = 1, 0.5
TERM_PRIORS = 15, 10


class TrackRecords:
    def __init__(self, credits: sp.csr_array, weights: Array, priors: tuple[float, float]) -> None:
        self.credits, self.weights = credits, weights.astype(np.float32)[:, None]
        name_prior, self.record_prior = np.array(priors, np.float32)
        self.votes = 1 / (credits.T @ self.weights + name_prior)
        self.own = sp.csr_array((credits.data**2, credits.indices, credits.indptr), credits.shape) @ self.votes
        self.support = np.maximum(self._sums(np.ones_like(self.weights)), 0)

    @classmethod
    def of_names(cls, keys: NDArray[np.uint32], shares: Array, weights: Array) -> Self:
        """`keys` is (films, places), with 0 for nobody, and `shares` is the credit for each place."""
        rows, places = np.nonzero(keys)
        names, which = np.unique(keys[rows, places], return_inverse=True)
        credits = sp.csr_array((shares[places].astype(np.float32), (rows, which)), (len(keys), len(names)))
        return cls(credits, weights, NAME_PRIORS)

    @classmethod
    def of_makers(cls, facts: FilmFacts, weights: Array) -> list[Self]:
        """One for each kind of name that any film has."""
        kinds = [
            (facts.directors, np.ones(facts.directors.shape[1])),
            (facts.cast, BILLING),
            (facts.series[:, None], np.ones(1)),
            (facts.languages[:, None], np.ones(1)),
        ]
        return [cls.of_names(keys, shares, weights) for keys, shares in kinds if keys.any()]

    @classmethod
    def of_terms(cls, facts: FilmFacts, weights: Array) -> Self:
        present = facts.terms > 0
        keys, indptr = facts.terms[present].astype(np.int32), np.r_[0, present.sum(1).cumsum()].astype(np.int32)
        credits = sp.csr_array((np.ones(len(keys), np.float32), keys, indptr), (len(facts), TERM_KEYS))
        return cls(credits, weights, TERM_PRIORS)

    def means(self, values: Array) -> Floats:
        """record(y), for y of (films, any)."""
        return np.divide(self._sums(values.astype(np.float32)), self.support + self.record_prior)

    def _sums(self, values: Array) -> Floats:
        weighted = self.weights * values
        return self.credits @ (self.votes * (self.credits.T @ weighted)) - self.own * weighted
