"""Who rated what, readable from either side."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from ratings.engine.matrix import Ratings
from ratings.engine.taste.kernels import Floats, weighted_sums
from ratings.engine.taste.model import level_positions


@dataclass(frozen=True)
class Links:
    """Compressed rows of one side (people or films), with each rating's position on the scale and its trust."""

    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    values: Floats
    value_trust: Floats
    seen_trust: Floats

    @classmethod
    def by_person(cls, ratings: Ratings) -> Self:
        ones = np.ones(len(ratings), np.float32)
        values = level_positions(ratings.scale.size).astype(np.float32)[ratings.levels]
        trusts = [ones if trust is None else trust for trust in (ratings.value_trust, ratings.seen_trust)]
        return cls(np.array(ratings.indptr, np.int64), np.array(ratings.columns, np.int32), values, *trusts)

    def turned(self, others: int) -> Self:
        """The same links from the other side, which has that many rows."""
        positions = np.arange(len(self.indices), dtype=np.int32)
        turned = sp.csr_array((positions, self.indices, self.indptr), (len(self.sizes), others)).tocsc()
        entries = [each[turned.data] for each in (self.values, self.value_trust, self.seen_trust)]
        return type(self)(turned.indptr.astype(np.int64), turned.indices.astype(np.int32), *entries)

    def without_empty_rows(self) -> Self:
        return replace(self, indptr=np.unique(self.indptr))

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.indptr)

    def sums(self, weights: Floats, table: NDArray[np.floating]) -> Floats:
        """For each row, the weighted sum of the other side's rows of `table`."""
        weights, table = (np.require(each, np.float32, ["C", "W"]) for each in (weights, table))
        return weighted_sums(self.indptr, self.indices, weights, table)

    def totals(self, weights: Floats) -> Floats:
        """For each row, the sum of its weights."""
        totals = np.zeros(len(self.indptr) - 1, np.float32)
        filled = self.sizes > 0
        totals[filled] = np.add.reduceat(weights, self.indptr[:-1][filled])
        return totals
