import hashlib
from collections.abc import Callable

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import QuerySet

from privacy.models.vault import VaultVersion

MOST_BYTES = 16 * 2**20
KEPT_VERSIONS = 10


class VaultChanged(Exception):
    """The current version is not the one that the writer last read."""


def versions_of(account_id: int) -> QuerySet[VaultVersion]:
    """Newest first."""
    return VaultVersion.objects.filter(account_id=account_id)


def write_vault(account_id: int, blob: bytes, expects: Callable[[str | None], bool]) -> VaultVersion:
    """Adds a version if `expects` accepts the current one's tag, which is None before the first."""
    digest = hashlib.sha256(blob).hexdigest()[:32]
    with transaction.atomic():
        # Writers queue on the account's row, which exists even before the first version.
        exists = get_user_model().objects.select_for_update().filter(pk=account_id).values_list("pk").first()
        current = versions_of(account_id).defer("blob").first()
        if not exists or not expects(current.tag if current else None):
            raise VaultChanged
        number = current.number + 1 if current else 1
        versions_of(account_id).filter(number__lte=number - KEPT_VERSIONS).only("pk").delete()
        return VaultVersion.objects.create(
            account_id=account_id, number=number, size=len(blob), digest=digest, blob=blob
        )
