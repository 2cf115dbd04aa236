"""Recording that a snapshot can no longer be read, which tells staff and makes a rebuild due."""

import logging

from django.db import transaction

from ratings.models import Rebuild, Snapshot

logger = logging.getLogger(__name__)


def report_damage(record: Snapshot, cause: Exception) -> None:
    with transaction.atomic():
        # A snapshot that was pruned a moment ago has no row, and its missing files are no fault.
        if Snapshot.objects.filter(pk=record.pk, damaged=False).update(damaged=True):
            Rebuild.objects.filter(version=record.version).update(state=Rebuild.State.DAMAGED, error=str(cause))
            logger.error("%s is damaged: %s", record, cause)
