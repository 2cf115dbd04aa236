"""What can be chosen about the neighbour method."""

from dataclasses import dataclass
from typing import Literal, get_args

Similarity = Literal["pearson", "cosine"]
Prior = Literal["film", "uniform", "member"]
Variant = Literal["plain", "support", "significance", "coverage", "equal_p", "mean_shift"]
SIMILARITIES: tuple[Similarity, ...] = get_args(Similarity)
PRIORS: tuple[Prior, ...] = get_args(Prior)
VARIANTS: tuple[Variant, ...] = get_args(Variant)


@dataclass(frozen=True)
class NeighbourSettings:
    """The first four decide who the neighbours are, and so shape the index. The rest decide how they vote."""

    k: int = 200
    min_common: int = 2
    min_similarity: float = 0.1
    similarity: Similarity = "pearson"
    prior: Prior = "film"
    variant: Variant = "plain"
    sigma: float = 0.5

    def __post_init__(self) -> None:
        for name, choices in (("similarity", SIMILARITIES), ("prior", PRIORS), ("variant", VARIANTS)):
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        for name in ("k", "min_common", "sigma"):
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be above 0, not {getattr(self, name)}.")
        if not 0 <= self.min_similarity <= 1:
            raise ValueError(f"min_similarity runs from 0 to 1, not {self.min_similarity}.")
