"""A rebuild's state, which lives in the database alone.

A message from the broker says only "there may be work". So one that is lost costs a tick, and one that comes twice
finds nothing to claim. Times are the database's, so machines need not agree on the hour.
"""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from ratings.models import Rebuild, RebuildStep, Silence
from ratings.snapshots.storage import Manifest

logger = logging.getLogger(__name__)
BEATS_PER_LEASE = 6


class Abandoned(Exception):
    """The rebuild was given up while this step ran, so its result is not wanted."""


def running() -> QuerySet[Rebuild]:
    return Rebuild.objects.filter(state=Rebuild.State.RUNNING)


def open_steps() -> QuerySet[RebuildStep]:
    return RebuildStep.objects.filter(rebuild__state=Rebuild.State.RUNNING, finished_at=None)


def unclaimed_steps() -> QuerySet[RebuildStep]:
    return open_steps().filter(started_at=None)


def begin() -> Rebuild | None:
    """A new rebuild, or None if one is running."""
    try:
        with transaction.atomic():
            # The random part keeps a browser's cache right when a site is wiped or restored.
            rebuild = Rebuild.objects.create(version=f"{timezone.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}")
            rebuild.steps.create(kind=RebuildStep.Kind.GATHER)
    except IntegrityError:
        return None
    return rebuild


def claim() -> RebuildStep | None:
    """The next step that nobody has taken. Of those who try at once, one update finds it still free."""
    worker = f"{os.getpid()}@{socket.gethostname()}"
    while step := unclaimed_steps().select_related("rebuild").first():
        if RebuildStep.objects.filter(pk=step.pk, started_at=None).update(
            worker=worker, started_at=Now(), heartbeat_at=Now()
        ):
            return step
    return None


@contextmanager
def heartbeats(step: RebuildStep) -> Iterator[None]:
    """Renews the step's lease from a thread while the work goes on."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(settings.REBUILD_LEASE_SECONDS / BEATS_PER_LEASE):
            try:
                RebuildStep.objects.filter(pk=step.pk).update(heartbeat_at=Now())
                Silence.objects.interrupt()
            except DatabaseError as error:
                logger.warning("A heartbeat of %s was missed: %s", step.rebuild, error)
            finally:
                connection.close()

    threading.Thread(target=beat, name="rebuild-heartbeat", daemon=True).start()
    try:
        yield
    finally:
        done.set()


@contextmanager
def finishing(step: RebuildStep, files: Manifest) -> Iterator[None]:
    """A transaction that marks the step done, entered by one step at a time and never for a rebuild given up."""
    _reconnect()
    with transaction.atomic():
        if not running().select_for_update().filter(pk=step.rebuild_id).exists():
            raise Abandoned
        RebuildStep.objects.filter(pk=step.pk).update(finished_at=Now(), files=files)
        yield


def fail(step: RebuildStep, cause: str) -> None:
    _reconnect()
    error = f"{step}: {cause}"
    if running().filter(pk=step.rebuild_id).update(state=Rebuild.State.FAILED, finished_at=Now(), error=error):
        logger.error("%s failed. %s", step.rebuild, error)


def expire_leases() -> None:
    """Gives up a rebuild whose worker has gone silent, which makes way for the next."""
    lease = settings.REBUILD_LEASE_SECONDS
    for step in open_steps().filter(heartbeat_at__lt=Now() - timedelta(seconds=lease)):
        fail(
            step, f"process {step.worker} was silent for {lease:g} s. It was killed, ran out of memory or was cut off."
        )


def _reconnect() -> None:
    """A step can outlast a restart of the database, or its limit on idle connections."""
    if not connection.in_atomic_block:
        connection.close()
