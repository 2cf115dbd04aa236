"""The published measures of privacy: a guesser's mistakes on a profile, and how far a distorted table has moved.

The guesser calls a rating real when it lies within a threshold of the prediction made without it. Here `errors`
are those ratings minus those predictions, and `real` marks the ratings that their owner truly gave.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

THRESHOLDS = tuple(step / 4 for step in range(13))
BAND_WIDTH = 0.5


@dataclass(frozen=True)
class Guesses:
    """At each threshold, how many false ratings were called real (FP) and how many real ones false (FN)."""

    false_positives: NDArray[np.int64]
    false_negatives: NDArray[np.int64]
    total: int

    @classmethod
    def of(cls, errors: ArrayLike, real: ArrayLike = True, thresholds: ArrayLike = THRESHOLDS) -> Self:
        distances = np.abs(np.asarray(errors, np.float64))
        real = np.broadcast_to(np.asarray(real, np.bool_), distances.shape)
        false_within, real_within = (
            np.searchsorted(np.sort(distances[side]), np.asarray(thresholds), side="right") for side in (~real, real)
        )
        return cls(false_within, real.sum() - real_within, len(distances))

    @property
    def wrong(self) -> NDArray[np.float64]:
        """Wrong guesses: (FP + FN) / all ratings."""
        return _ratio(self.false_positives + self.false_negatives, self.total)

    def cost(self, weight: float) -> NDArray[np.float64]:
        return weight * self.false_positives + (1.0 - weight) * self.false_negatives


def obscurity(blurred: Guesses, original: Guesses, weight: float = 0.5) -> NDArray[np.float64]:
    """D = (λ FP + (1 − λ) FN) after blurring over the same before, with λ = `weight`. NaN where undefined."""
    return _ratio(blurred.cost(weight), original.cost(weight))


@dataclass(frozen=True)
class Bands:
    """Real and false ratings by distance from the prediction. Band i starts at `starts[i]`; none is empty."""

    starts: NDArray[np.float64]
    real: NDArray[np.int64]
    false: NDArray[np.int64]

    @classmethod
    def of(cls, errors: ArrayLike, real: ArrayLike, width: float = BAND_WIDTH) -> Self:
        occupied, band = np.unique(np.floor(np.abs(np.asarray(errors, np.float64)) / width), return_inverse=True)
        real = np.asarray(real, np.bool_)
        counts = (np.bincount(band[side], minlength=len(occupied)) for side in (real, ~real))
        return cls(occupied * width, *counts)

    @property
    def evenly_adding(self) -> float:
        """1 / the population standard deviation of the bands' false shares. NaN where they do not vary."""
        shares = self.false / (self.real + self.false)
        return 1 / float(shares.std()) if len(set(shares)) > 1 else np.nan


@dataclass(frozen=True)
class TableChange:
    """How far a table has moved. More private is higher for VD, RP and CP, and lower for RK and CK.

    vd: ‖V − V′‖ / ‖V‖, in the Frobenius norm.
    rp, rk: the mean change of an entry's rank within its column, and the share of entries that keep it.
    cp, ck: the same for a column's rank among the column means.
    """

    vd: float
    rp: float
    rk: float
    cp: float
    ck: float

    @classmethod
    def between(cls, original: ArrayLike, distorted: ArrayLike) -> Self:
        """Both are (rows, columns). Tied values rank by position."""
        before, after = np.asarray(original, np.float64), np.asarray(distorted, np.float64)
        entry_moves = np.abs(_ranks(before) - _ranks(after))
        column_moves = np.abs(_ranks(before.mean(axis=0)) - _ranks(after.mean(axis=0)))
        return cls(
            vd=float(_ratio(np.linalg.norm(before - after), np.linalg.norm(before))),
            rp=float(entry_moves.mean()),
            rk=float((entry_moves == 0).mean()),
            cp=float(column_moves.mean()),
            ck=float((column_moves == 0).mean()),
        )


def _ranks(values: NDArray[np.float64]) -> NDArray[np.intp]:
    return values.argsort(axis=0, kind="stable").argsort(axis=0)


def _ratio(above: ArrayLike, below: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(above) / np.where(np.asarray(below) > 0, below, np.nan)
