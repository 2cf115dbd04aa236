"""Whoever asks, as a snapshot sees them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ratings.engine.neighbours import Neighbours, find_neighbours
from ratings.models import Profile
from ratings.profiles.rows import ProfileRows
from ratings.snapshots import LoadedSnapshot


@dataclass(frozen=True)
class Asker:
    """A visitor, or a member who has published nothing, has no columns and no digest."""

    columns: NDArray[np.int32]
    levels: NDArray[np.uint8]
    digest: str = ""
    # Among the snapshot's members, whether or not their profile has changed since.
    position: int | None = None

    @classmethod
    def of(cls, snapshot: LoadedSnapshot, account_id: int | None) -> Self:
        if account_id and (stored := Profile.objects.filter(pk=account_id).values_list("digest", "packed")[:1]):
            digest, packed = stored[0]
            return cls(*snapshot.films.place(ProfileRows.unpack(packed)), digest, snapshot.members.position(account_id))
        return cls(np.empty(0, np.int32), np.empty(0, np.uint8))

    def neighbours(self, snapshot: LoadedSnapshot) -> Neighbours:
        """From the index if it knows this very profile, else found now. Their older self is never among them."""
        if self.position is not None and snapshot.members.digests[self.position] == self.digest.encode():
            return snapshot.index.neighbours(self.position)
        own_row = None if self.position is None else snapshot.members.first_row + self.position
        return find_neighbours(snapshot.population, self.columns, self.levels, snapshot.settings, own_row)
