"""Whether there is anything to rebuild for, and whether it is time."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now

from ratings.models import Profile, Rebuild, Snapshot
from ratings.rebuild.digests import profiles_digest, setup_digest
from ratings.snapshots.damage import report_damage
from ratings.snapshots.storage import Damaged, require_sizes

logger = logging.getLogger(__name__)
RETRY_SECONDS = 60


def is_stale() -> bool:
    """Whether a rebuild would give anything but the current snapshot."""
    current = _sound_snapshot()
    return current is None or current.setup_digest != setup_digest() or _profiles_changed(current)


def is_due() -> bool:
    """Profiles wait `REBUILD_SECONDS` and go in together. A change by staff, or a fault, is seen to sooner."""
    current, last = _sound_snapshot(), Rebuild.objects.first()
    failed = last is not None and last.state == Rebuild.State.FAILED
    if failed and _rebuilt_within(min(settings.REBUILD_SECONDS, RETRY_SECONDS)):
        return False
    if failed or current is None or current.setup_digest != setup_digest():
        return True
    return not _rebuilt_within(settings.REBUILD_SECONDS) and _profiles_changed(current)


def _rebuilt_within(seconds: float) -> bool:
    return Rebuild.objects.filter(finished_at__gt=Now() - timedelta(seconds=seconds)).exists()


def _profiles_changed(current: Snapshot) -> bool:
    included = Profile.objects.included().order_by("pk").values_list("pk", "digest")
    return current.profiles_digest != profiles_digest(included)


def _sound_snapshot() -> Snapshot | None:
    current = Snapshot.objects.first()
    if current is None or current.damaged:
        return None
    try:
        require_sizes(current.version, current.files)
    except Damaged as damage:
        report_damage(current, damage)
        return None
    except Exception as error:
        # A storage that is out of reach has lost nothing. A rebuild that needs it will record the fault.
        logger.warning("%s could not be checked: %s", current, error)
    return current
