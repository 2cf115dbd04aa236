"""The task takes no arguments and reads the database, so repeating it is harmless."""

from celery import shared_task

from privacy.audit import schedule
from privacy.release.making import release_if_asked


@shared_task
def audit_if_due() -> None:
    """A release goes first, since someone is waiting for it."""
    release_if_asked()
    schedule.audit_if_due()
