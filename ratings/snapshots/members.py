"""Which of a snapshot's people are members. They follow the corpus's people, in the order of their accounts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ratings.snapshots.arrays import Arrays


@dataclass(frozen=True, eq=False)
class Members:
    """By position: the member's account, and the digest of their profile as the snapshot holds it."""

    account_ids: NDArray[np.int64]
    digests: NDArray[np.bytes_]
    first_row: int

    def arrays(self) -> Arrays:
        return {"account_ids": self.account_ids, "digests": self.digests, "first_row": np.array(self.first_row)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["account_ids"], arrays["digests"], int(arrays["first_row"]))

    def __len__(self) -> int:
        return len(self.account_ids)

    def position(self, account_id: int) -> int | None:
        position = int(self.account_ids.searchsorted(account_id))
        return position if position < len(self) and self.account_ids[position] == account_id else None
