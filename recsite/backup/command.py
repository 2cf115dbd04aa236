from collections.abc import Callable
from pathlib import Path

from django.core.management import CommandError

from ratings.progress import Progress, on_terminal
from recsite.backup.tables import CopyError


def run_copy(copy: Callable[[Path, Progress], None], path: Path) -> None:
    """Runs a copy for a management command: with progress, and a refusal as a plain message."""
    try:
        copy(path, on_terminal())
    except (CopyError, OSError) as error:
        raise CommandError(error) from error
