"""Claiming and finishing an audit or a release. The lease lies in the database, so a repeated task does nothing."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

from django.db import IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from privacy.models import Audit, Release
from ratings.progress import Progress, silent

logger = logging.getLogger(__name__)
# Each step renews the lease, and the longest takes well under a minute.
LEASE = timedelta(minutes=5)
AnyJob = TypeVar("AnyJob", Audit, Release)


class Refused(Exception):
    """The job cannot be done, for a reason that staff should read."""


class _Abandoned(Exception):
    """The lease ran out and the job was given up, so its result is not wanted."""


def request(kind: type[AnyJob], **fields: Any) -> bool:
    """False if one is already waiting or running."""
    _give_up_silent(kind)
    with suppress(IntegrityError), transaction.atomic():
        kind.objects.create(**fields)
        return True
    return False


def run_waiting(
    kind: type[AnyJob], work: Callable[[AnyJob, Progress], dict[str, Any]], progress: Progress = silent
) -> AnyJob | None:
    """Claims the waiting job and stores the fields that `work` returns, or why it failed. None if there was none."""
    _give_up_silent(kind)
    job = kind.objects.filter(state=kind.State.WAITING).first()
    if job is None or not kind.objects.filter(pk=job.pk, state=kind.State.WAITING).update(
        state=kind.State.RUNNING, started_at=Now(), heartbeat_at=Now()
    ):
        return None
    held = kind.objects.filter(pk=job.pk, state=kind.State.RUNNING)

    def report(step: str) -> None:
        progress(step)
        if not held.update(step=step, heartbeat_at=Now()):
            raise _Abandoned

    try:
        _close(held, state=kind.State.SUCCEEDED, step="", **work(job, report))
    except _Abandoned:
        logger.warning("%s outran its lease.", job)
    except Refused as refusal:
        _close(held, state=kind.State.FAILED, step="", error=str(refusal))
    except (KeyboardInterrupt, SystemExit):
        _close(held, state=kind.State.FAILED, error="It was stopped before it finished.")
        raise
    except Exception as error:
        logger.exception("%s failed.", job)
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
        _close(held, state=kind.State.FAILED, error=f"{type(error).__name__}: {error}")
    return kind.objects.get(pk=job.pk)


def _give_up_silent(kind: type[AnyJob]) -> None:
    expired = kind.objects.filter(state=kind.State.RUNNING, heartbeat_at__lt=Now() - LEASE)
    # Reading first spares an idle tick SQLite's write lock.
    if expired.exists():
        _close(expired, state=kind.State.FAILED, error="Its process fell silent: it was stopped or ran out of memory.")


def _close(jobs: QuerySet[AnyJob], **fields: Any) -> None:
    jobs.update(is_open=False, finished_at=Now(), **fields)
