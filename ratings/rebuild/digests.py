"""Digests of what a snapshot is built from. While they stay the same, a rebuild would add nothing."""

import hashlib
from collections.abc import Iterable

from django.conf import settings

from ratings.catalogue import fingerprint
from ratings.engine.taste import TasteSettings
from ratings.engine.taste.model import FORMAT as TASTE_FORMAT
from ratings.snapshots.layout import FORMAT


def setup_digest() -> str:
    """Of the catalogue, the corpus, the scorers' settings and the formats."""
    setup = (fingerprint(), sorted(settings.NEIGHBOURS.items()), TasteSettings(), FORMAT, TASTE_FORMAT)
    return hashlib.sha256(repr(setup).encode()).hexdigest()


def profiles_digest(profiles: Iterable[tuple[int, str]]) -> str:
    """Of each account's id and its profile's digest, by ascending id."""
    return hashlib.sha256(" ".join(f"{account_id}:{digest}" for account_id, digest in profiles).encode()).hexdigest()
