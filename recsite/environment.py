"""Reading settings from the environment, so that a bad one is named at start."""

import secrets
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()
Number = TypeVar("Number", int, float)


def number(name: str, default: Number, least: float, most: float = float("inf")) -> Number:
    text = env.str(name, str(default))
    with suppress(ValueError):
        value = type(default)(text)
        if least <= value <= most:
            return value
    kind = "a whole number" if isinstance(default, int) else "a number"
    span = f"of at least {least}" if most == float("inf") else f"from {least} to {most}"
    raise ImproperlyConfigured(f"{name} must be {kind} {span}, not {text!r}.")


def choice(name: str, choices: Sequence[str]) -> str:
    """One of `choices`, the first by default."""
    value: str = env.str(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def kept_secret(path: Path) -> str:
    """The secret in `path`, made on first use. A hard link lets processes that start together agree on one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()
