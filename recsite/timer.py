"""Beat's schedule for a site with no broker."""

import multiprocessing
import os
import signal
import sys
import time
import traceback
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.utils.module_loading import import_string


def start_timer() -> int:
    """Forks it, so that it shares the libraries already loaded, and gives its process id.

    Not a `multiprocessing` child: the web workers, forked later, would each wait for it as they exit.
    """
    parent = os.getpid()
    if child := os.fork():
        return child
    try:
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: sys.exit())
        os.nice(5)
        _run_schedule(parent)
    except Exception:
        traceback.print_exc()
    finally:
        for job in multiprocessing.active_children():
            job.terminate()
        os._exit(0)


def _run_schedule(parent: int) -> None:
    """Until `parent` is gone. Each run has a process of its own: its memory comes back, and a crash ends it alone."""
    tasks = [import_string(name) for name in settings.CELERY_BEAT_SCHEDULE]
    running: dict[str, BaseProcess] = {}
    while os.getppid() == parent:
        for task in tasks:
            if task.name not in running or not running[task.name].is_alive():
                running[task.name] = multiprocessing.get_context("fork").Process(target=task.run, daemon=True)
                running[task.name].start()
        time.sleep(settings.TICK_SECONDS)
