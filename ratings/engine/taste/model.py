"""What training publishes: numbers about films, and none about people."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ratings.engine.scale import Scale

FORMAT = 1
FACTOR_STEP = 1 / 64
POPULARITY_STEP = 1 / 16
SCALES_TO_HALVE = 8
# Ratings' worth of the overall histogram that is added to a film's.
FILM_SMOOTHING = 20

Array = NDArray[np.floating]
Index = int | slice | NDArray[np.integer]


class ModelFormatError(ValueError):
    """Bytes or arrays that are not a taste model which this version can read."""


def check_format(stored: NDArray[Any]) -> None:
    if (found := int(stored[0])) != FORMAT:
        raise ModelFormatError(f"This taste model has format {found}, and this version reads {FORMAT}. Upgrade.")


def level_positions(levels: int) -> NDArray[np.float64]:
    """Every scale is laid from -2 to 2, so that the same priors suit them all."""
    return np.linspace(-2, 2, levels)


@dataclass(frozen=True, eq=False)
class TasteModel:
    """Arrays by film are held as the small integers that the browser downloads, so both sides compute alike."""

    scale: Scale
    raters: NDArray[np.uint32]  # (films,)
    popularity_codes: NDArray[np.uint8]  # (films,) log(1 + trusted raters), in POPULARITY_STEP
    eras: NDArray[np.uint8]  # (films,) band of release years, from 1; 0 where unknown
    genre_bits: NDArray[np.uint8]  # (films, bytes)
    histograms: NDArray[np.uint8]  # (films, levels) ratings at each level, scaled down where there are many
    embedding_codes: NDArray[np.int8]  # (films, embedding rank)
    embedding_scales: NDArray[np.uint8]  # (films,) a code is worth 2^(-scale / SCALES_TO_HALVE)
    factor_codes: NDArray[np.int8]  # (films, factor rank) in FACTOR_STEP
    overall: NDArray[np.float32]  # (levels,) share of all ratings
    era_shares: NDArray[np.float32]  # (eras,) share of all ratings
    genre_means: NDArray[np.float32]  # (8 · bytes,) mean of `genres` over all ratings
    noise: NDArray[np.float32]  # (2,) variance of a rating, and what it gains on a film that nobody has rated
    typical_taste: NDArray[np.float32]  # (1 + factor rank,)
    prior_weights: NDArray[np.float32]  # (habits, 1 + factor rank)
    prior_precision: NDArray[np.float32]  # (1 + factor rank, 1 + factor rank)
    rating_head: NDArray[np.float32]  # the weights of `level_chances`
    seen_head: NDArray[np.float32]  # the weights of `seen_chances`

    def arrays(self) -> dict[str, NDArray[Any]]:
        scale = self.scale
        bounds = [scale.excellent, scale.very_good, scale.good, scale.bad, scale.terrible]
        return {
            "format": np.array([FORMAT], np.uint32),
            "scale": np.array([*bounds, *scale.steps], np.float64),
            **{name: getattr(self, name) for name in _array_names()},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        check_format(arrays["format"])
        numbers = arrays["scale"].tolist()
        return cls(Scale(tuple(numbers[5:]), *numbers[:5]), **{name: arrays[name] for name in _array_names()})

    @property
    def n_films(self) -> int:
        return len(self.raters)

    @cached_property
    def has_ratings(self) -> bool:
        return bool(self.raters.any())

    @cached_property
    def popularity(self) -> NDArray[np.float32]:
        return self.popularity_codes * np.float32(POPULARITY_STEP)

    @cached_property
    def doubt(self) -> Array:
        """From 1 for a film that nobody has rated, toward 0."""
        return 1 / (1 + np.expm1(self.popularity) / 8)

    @cached_property
    def embedding(self) -> NDArray[np.float32]:
        steps = np.exp2(self.embedding_scales / np.float32(-SCALES_TO_HALVE))
        return np.multiply(self.embedding_codes, steps[:, None], dtype=np.float32)

    @cached_property
    def factors(self) -> NDArray[np.float32]:
        """Led by a 1, which meets the person's bias."""
        return np.hstack([np.ones((self.n_films, 1), np.float32), self.factor_codes * np.float32(FACTOR_STEP)])

    @cached_property
    def typical(self) -> NDArray[np.float32]:
        """What a typical person makes of each film."""
        return self.factors @ self.typical_taste

    @cached_property
    def genres(self) -> NDArray[np.float32]:
        return unit_genres(self.genre_bits)

    @cached_property
    def level_lifts(self) -> NDArray[np.float32]:
        """(films, levels): the log of how much more often than overall each film gets each level."""
        counts = self.histograms + np.float32(FILM_SMOOTHING) * self.overall
        return np.log(counts / counts.sum(1, keepdims=True) / self.overall)


def unit_genres(bits: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Each film's genre flags as a vector of length 1, or 0 if it has none."""
    flags = np.unpackbits(bits, axis=1, bitorder="little")
    return flags / np.sqrt(np.maximum(flags.sum(1, keepdims=True, dtype=np.float32), 1))


def _array_names() -> list[str]:
    return [field.name for field in fields(TasteModel) if field.name != "scale"]
