"""Confidence intervals and significance."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

SIGNIFICANT = 0.05


class Estimate(NamedTuple):
    """A mean with its 95% confidence interval, by Student's t. One sample has no interval, and none no mean."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: ArrayLike) -> Self:
        values = np.asarray(samples, np.float64)
        values = values[np.isfinite(values)]
        if len(values) < 2:
            return cls(float(values[0]) if len(values) else np.nan, np.nan, np.nan)
        mean = float(values.mean())
        margin = float(stats.t.isf(SIGNIFICANT / 2, len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values)))
        return cls(mean, mean - margin, mean + margin)


def wilcoxon(differences: ArrayLike) -> float:
    """The two-sided p of Wilcoxon's signed-rank test on paired differences; 1 where no pair differs."""
    # Rounding lets differences that are equal but for floating point tie, as the test expects.
    values = np.round(np.asarray(differences, np.float64), 9)
    values = values[np.isfinite(values) & (values != 0)]
    if not len(values):
        return 1.0
    # Left to choose, SciPy meets ties in a small sample with a permutation test that takes a thousand times as long.
    exact = len(values) <= 50 and len(np.unique(np.abs(values))) == len(values)
    return float(stats.wilcoxon(values, method="exact" if exact else "asymptotic").pvalue)
