"""Which ratings a substitution policy may replace, and with what. Both blurring and trust rest on these."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ratings.engine.labels import Scope
from ratings.engine.scale import Scale

Shares = NDArray[np.float64]


def in_scope(scope: Scope, scale: Scale) -> NDArray[np.bool_]:
    """(levels,), true where a rating may be replaced."""
    if isinstance(scope, str):
        return scale.mask("extreme") if scope == "extreme" else np.ones(scale.size, np.bool_)
    return np.isin(scale.values, scope)


def distribution(histogram: Shares) -> Shares:
    """Drawn from the whole data set's ratings.

    Hides any one opinion, since no value is out of place. Does not hide which films were seen, or whose profile it is.
    """
    return histogram


def random(histogram: Shares) -> Shares:
    """Any level, each as likely.

    Hides any one opinion, and a rare low rating best. Does not hide which films were seen, or whose profile it is.
    """
    return np.ones(len(histogram))


def neutral(histogram: Shares) -> Shares:
    """The middle of the scale, or either of the two levels beside it.

    Hides the opinions that it replaces. Does not hide which films were seen, and leaves every other value plainly real.
    """
    return (np.abs(2 * np.arange(len(histogram)) - (len(histogram) - 1)) <= 1).astype(np.float64)


def positive(histogram: Shares) -> Shares:
    """The top of the scale.

    Hides which films were loved. Does not hide which were seen, and leaves every lower value plainly real.
    """
    return np.eye(len(histogram))[-1]


def negative(histogram: Shares) -> Shares:
    """The bottom of the scale.

    Hides which films were hated. Does not hide which were seen, and leaves every higher value plainly real.
    """
    return np.eye(len(histogram))[0]


# From the data set's histogram (levels,) to the weight of each level as a replacement.
SUBSTITUTES: dict[str, Callable[[Shares], Shares]] = {
    "distribution": distribution,
    "random": random,
    "neutral": neutral,
    "positive": positive,
    "negative": negative,
}
