"""What Linux says of the memory that a server's processes give to a snapshot."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Mappings:
    """One process's mapped snapshot files, by inode, and the bytes of those and of all its memory, by Linux's names.

    `Rss` counts a shared page in full, `Pss` divides it among those who share it, and `Anonymous` is never a file's.
    """

    paths: dict[int, str] = field(default_factory=dict)
    snapshot: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)


def children(pid: int) -> list[int]:
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def mappings(pid: int) -> Mappings:
    found, in_snapshot = Mappings(), False
    for line in Path(f"/proc/{pid}/smaps").read_text().splitlines():
        words = line.split(maxsplit=5)
        if not words[0].endswith(":"):
            in_snapshot = Path(words[-1]).parent.name == "snapshots"
            if in_snapshot:
                found.paths[int(words[4])] = words[-1]
        elif words[-1] == "kB":
            name, count = words[0].removesuffix(":"), int(words[1]) * 1024
            found.total[name] += count
            found.snapshot[name] += count * in_snapshot
    return found
