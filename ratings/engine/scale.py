"""Rating scales, and the six questions that can be asked of a distribution over one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

Query = Literal["excellent", "very_good", "good", "bad", "terrible", "extreme"]
QUERIES: tuple[Query, ...] = get_args(Query)


@dataclass(frozen=True)
class Scale:
    """Evenly spaced values. A *level* is a position among them; each query's bound is a value, inclusive."""

    steps: tuple[float, ...]
    excellent: float
    very_good: float
    good: float
    bad: float
    terrible: float

    @property
    def size(self) -> int:
        return len(self.steps)

    @property
    def middle(self) -> float:
        return (self.steps[0] + self.steps[-1]) / 2

    @cached_property
    def values(self) -> NDArray[np.float64]:
        return np.array(self.steps, dtype=np.float64)

    def nearest_levels(self, values: ArrayLike) -> NDArray[np.uint8]:
        """The level nearest to each value; half way rounds up."""
        position = (np.asarray(values) - self.steps[0]) / (self.steps[1] - self.steps[0])
        return np.clip(np.floor(position + 0.5), 0, self.size - 1).astype(np.uint8)

    def mask(self, query: Query) -> NDArray[np.bool_]:
        """The levels that answer the query: its probability is `distribution @ mask`."""
        if query == "extreme":
            return self.mask("excellent") | self.mask("terrible")
        bound: float = getattr(self, query)
        return self.values <= bound if query in ("bad", "terrible") else self.values >= bound


HALF_STARS = Scale(tuple(n / 2 for n in range(1, 11)), excellent=4.5, very_good=4, good=3, bad=2, terrible=1)
ZERO_TO_FIVE = Scale((0, 1, 2, 3, 4, 5), excellent=5, very_good=4, good=3, bad=1, terrible=0)
ONE_TO_FIVE = Scale((1, 2, 3, 4, 5), excellent=5, very_good=4, good=3, bad=2, terrible=1)
# Continuous ratings from -10 to 10 fall into ten bands, each named by its middle.
TEN_BANDS = Scale(tuple(range(-9, 10, 2)), excellent=7, very_good=5, good=1, bad=-3, terrible=-7)
