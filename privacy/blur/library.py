"""A member's true ratings, as the publishing rules see them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass


@dataclass(frozen=True)
class Library:
    """Stars by film id. `held` marks ratings that are not to go out yet: an import, or those of this visit.

    A film in `never_publish`, rated or not, is never published, never a decoy, and shapes no decoy.
    """

    ratings: Mapping[int, float]
    never_publish: Set[int] = frozenset()
    held: Set[int] = frozenset()
