"""Beat's schedule for a site with no broker. `serve` runs this as `python -m recsite.timer`."""

import multiprocessing
import os
import signal
import sys
import time
from multiprocessing.process import BaseProcess

import django
from django.conf import settings
from django.utils.module_loading import import_string


def run_schedule() -> None:
    """Until `serve` is gone. Each run has a process of its own: its memory comes back, and a crash ends it alone."""
    parent = os.getppid()
    tasks = [import_string(name) for name in settings.CELERY_BEAT_SCHEDULE]
    running: dict[str, BaseProcess] = {}
    while os.getppid() == parent:
        for task in tasks:
            if task.name not in running or not running[task.name].is_alive():
                running[task.name] = multiprocessing.get_context("fork").Process(target=task.run, daemon=True)
                running[task.name].start()
        time.sleep(settings.TICK_SECONDS)


if __name__ == "__main__":
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit())
    os.nice(5)
    django.setup()
    run_schedule()
