"""A snapshot, mapped into memory."""

import json
import mmap
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from ratings.engine.neighbours import NeighbourIndex, NeighbourSettings, Population, find_neighbours, recommend
from ratings.engine.taste import TasteModel
from ratings.models import Snapshot
from ratings.snapshots.arrays import Arrays, group, grouped, read_arrays
from ratings.snapshots.films import SnapshotFilms
from ratings.snapshots.layout import FILES, FORMAT, INDEX, POPULATION, TASTE
from ratings.snapshots.members import Members


class OtherFormat(Exception):
    """A snapshot that another release built. The next rebuild by this one replaces it."""


@dataclass(frozen=True, eq=False)
class Gathered:
    """What the first step of a rebuild stores, and every later one starts from."""

    films: SnapshotFilms
    population: Population
    members: Members
    # Kept with the index, so that neighbours found on the spot follow the same rules on every machine.
    settings: NeighbourSettings
    setup_digest: str

    def arrays(self) -> Arrays:
        about = {"settings": np.array(json.dumps(asdict(self.settings))), "setup_digest": np.array(self.setup_digest)}
        return grouped(
            films=self.films.arrays(), population=self.population.arrays(), members=self.members.arrays(), about=about
        )

    @classmethod
    def read(cls, memory: mmap.mmap) -> Self:
        arrays = read_arrays(memory)
        return cls(
            SnapshotFilms.from_arrays(group(arrays, "films")),
            Population.from_arrays(group(arrays, "population")),
            Members.from_arrays(group(arrays, "members")),
            NeighbourSettings(**json.loads(arrays["about.settings"].item())),
            arrays["about.setup_digest"].item(),
        )


@dataclass(frozen=True, eq=False)
class LoadedSnapshot(Gathered):
    record: Snapshot
    files: dict[str, mmap.mmap]
    index: NeighbourIndex
    taste: TasteModel

    @classmethod
    def open(cls, record: Snapshot, mapped: Callable[[Snapshot, str], mmap.mmap]) -> Self:
        if record.format != FORMAT:
            raise OtherFormat(f"{record} has format {record.format}, and this release of Soft Focus reads {FORMAT}.")
        files = {name: mapped(record, name) for name in FILES}
        return cls(
            **vars(Gathered.read(files[POPULATION])),
            record=record,
            files=files,
            index=NeighbourIndex.from_arrays(read_arrays(files[INDEX])),
            taste=TasteModel.from_arrays(read_arrays(files[TASTE])),
        )

    @property
    def version(self) -> str:
        return self.record.version

    def is_whole(self) -> bool:
        """False if a file was cut short after it was mapped. Reading past its new end would crash the process."""
        return all(memory.size() >= len(memory) for memory in self.files.values())

    def warm_up(self) -> None:
        """Scores one person, so that no request waits for Numba to compile or load the kernels."""
        if self.population.n_people:
            person = self.population.person(0)
            recommend(self.population, find_neighbours(self.population, *person, self.settings), *person, self.settings)
