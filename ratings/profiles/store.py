"""Publishing and withdrawing a profile."""

import hashlib
from collections.abc import Callable

import numpy as np
from django.contrib.auth import get_user_model
from django.db import transaction

from ratings.engine.labels import PolicyLabel
from ratings.models import Film, Profile
from ratings.profiles.rows import ProfileRows, RowError

# Given the stored profile's digest, or None if there is none, says whether a write may go ahead.
Condition = Callable[[str | None], bool]
# Past this many rows, reading a range of ids is quicker than naming each.
MOST_IDS_NAMED = 900


class ProfileChanged(Exception):
    """The stored profile is not the one that the writer expected."""


def always(digest: str | None) -> bool:
    return True


def require_known_films(rows: ProfileRows) -> None:
    """Hidden and merged films count as known: a ledger may have published them before staff stepped in."""
    if len(rows) <= MOST_IDS_NAMED:
        films = Film.objects.filter(pk__in=rows.film_ids.tolist())
    else:
        films = Film.objects.filter(pk__range=rows.film_ids[[0, -1]].tolist())
    unknown = np.setdiff1d(rows.film_ids, np.array(films.values_list("pk", flat=True), np.int64))
    if len(unknown):
        others = f", and so are {len(unknown) - 1:,} more" if len(unknown) > 1 else ""
        raise RowError(f"Film {unknown[0]} is unknown{others}.")


def new_profile(account_id: int, label: PolicyLabel, rows: ProfileRows) -> Profile:
    """An unsaved profile."""
    packed = rows.pack()
    digest = hashlib.blake2b(f"{label.name} {label.amount:.17g} {label.scope}".encode() + packed, digest_size=16)
    return Profile(
        account_id=account_id,
        policy=label.name,
        amount=label.amount,
        scope=label.scope,
        size=len(rows),
        digest=digest.hexdigest(),
        packed=packed,
    )


def publish(account_id: int, label: PolicyLabel, rows: ProfileRows, condition: Condition = always) -> Profile:
    """Replaces the member's profile whole."""
    profile = new_profile(account_id, label, rows)
    with transaction.atomic():
        _lock_and_check(account_id, condition)
        profile.save()
    return profile


def withdraw(account_id: int, condition: Condition = always) -> None:
    with transaction.atomic():
        _lock_and_check(account_id, condition)
        Profile.objects.filter(pk=account_id).delete()


def _lock_and_check(account_id: int, condition: Condition) -> None:
    # The account's row is locked, since a first profile has no row of its own yet.
    get_user_model().objects.select_for_update().filter(pk=account_id).exists()
    if not condition(Profile.objects.filter(pk=account_id).values_list("digest", flat=True).first()):
        raise ProfileChanged
