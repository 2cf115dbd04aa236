"""`python -m benchmarks [NAME ...]` prints one table of what was measured, and exits with 1 if a target was missed."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from benchmarks.measure import Row, table
from ratings.progress import on_terminal

# Each is a module here with `rows(progress)`.
BENCHMARKS = {
    "neighbours": "the index and one member's answer, beside Surprise and LensKit",
    "taste": "training and error, beside Surprise's SVD++",
    "browser": "from a click to the new ranking, and the size of the downloads",
    "loading": "load_dataset on 32M ratings",
    "trust": "what blurred members do to everyone's bars",
}


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        epilog="\n".join(f"{name:12}{words}" for name, words in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="of those below (default: all)")
    names = parser.parse_args(arguments).names or list(BENCHMARKS)
    for name in names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark {name!r}. Choose from {', '.join(BENCHMARKS)}.")
    progress = on_terminal()
    rows: list[Row] = []
    try:
        for name in dict.fromkeys(names):
            for row in import_module(f"benchmarks.{name}").rows(progress):
                rows.append(row)
    finally:
        # A late failure must not cost the rows that took minutes to measure.
        print(table(rows))
    return int(any(row.met is False for row in rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
