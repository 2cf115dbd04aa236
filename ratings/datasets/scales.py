"""The scales that data sets come on, and how to tell which one a file uses."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratings.engine.scale import HALF_STARS, ONE_TO_FIVE, TEN_BANDS, ZERO_TO_FIVE, Scale

Values = NDArray[np.floating]


@dataclass(frozen=True)
class SourceScale:
    """Ratings from `least` to `most` in steps (0 for any value). Times `factor`, they lie on the engine's `scale`."""

    words: str
    least: float
    most: float
    step: float
    scale: Scale
    factor: float = 1

    def misfits(self, values: Values) -> NDArray[np.bool_]:
        outside = (values < self.least) | (values > self.most)
        return outside | (np.rint(values / self.step) * self.step != values) if self.step else outside

    def levels(self, values: Values) -> NDArray[np.uint8]:
        return self.scale.nearest_levels(values * self.factor)

    def half_star_levels(self, values: Values) -> NDArray[np.uint8]:
        """Stars stay stars, at least half of one. Ten bands become the ten half stars."""
        return self.levels(values) if self.scale == TEN_BANDS else HALF_STARS.nearest_levels(values * self.factor)


SCALES = {
    "half-stars": SourceScale("half stars from 0.5 to 5", 0.5, 5, 0.5, HALF_STARS),
    "1-5": SourceScale("whole numbers from 1 to 5", 1, 5, 1, ONE_TO_FIVE),
    "0-5": SourceScale("whole numbers from 0 to 5", 0, 5, 1, ZERO_TO_FIVE),
    "0-10": SourceScale("0 to 10", 0, 10, 0, HALF_STARS, factor=0.5),
    "continuous": SourceScale("-10 to 10", -10, 10, 0, TEN_BANDS),
}


def likeliest_scale(values: Values) -> SourceScale:
    """Goes by the bulk of the ratings, so that one stray 7 among stars is an error and does not halve the rest."""
    if not len(values):
        return SCALES["half-stars"]
    whole = bool((np.rint(values) == values).all())
    if np.mean(values < 0) >= 0.1 and np.abs(values).max() > 5:
        return SCALES["continuous"]
    if np.mean((values > 5) & (values <= 10)) >= (0.25 if whole else 0.51):
        return SCALES["0-10"]
    if not whole:
        return SCALES["half-stars"]
    return SCALES["0-5" if (values == 0).any() else "1-5"]
