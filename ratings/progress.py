"""How long work reports on itself."""

import sys
import time
from collections.abc import Callable

# Called with a few words as each step begins.
Progress = Callable[[str], None]


def silent(step: str) -> None:
    """For callers that do not watch."""


def on_terminal() -> Progress:
    """Prints each step to standard error, with the seconds since the start."""
    started = time.monotonic()
    return lambda step: print(f"{time.monotonic() - started:6.1f} s  {step}", file=sys.stderr, flush=True)
