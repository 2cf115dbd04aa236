"""The benchmark's site, kept in a folder so that it is built once and measured many times."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.db import connections

from scripts.services import Cluster
from tests.support.processes import Process, free_port
from tests.support.services import Postgres, Redis
from tests.support.site import Site

SETTINGS = {"WEB_PROCESSES": 2, "WEB_THREADS": 4, "TICK_SECONDS": 10, "OMP_NUM_THREADS": 1, "OPENBLAS_NUM_THREADS": 1}


class KeptPostgres(Postgres):
    """Unlike a test's, it keeps its files and writes them to the disk."""

    def __init__(self, folder: Path) -> None:
        cluster = Cluster(folder, free_port(), password="benchmark")
        cluster.create()
        self.url = cluster.url
        Process.__init__(self, cluster.command, folder / "postgres.log", **cluster.run_as)

    def __exit__(self, *_: object) -> None:
        self.popen.terminate()
        self.popen.wait()


@contextmanager
def stack(folder: Path) -> Iterator[Site]:
    """Starts PostgreSQL and Redis, and sets this process's Django up as the site's. The site is not started."""
    folder.mkdir(parents=True, exist_ok=True)
    with KeptPostgres(folder / "postgres") as postgres, Redis(folder) as redis:
        site = Site(folder / "site", DATABASE_URL=postgres.url("postgres"), REDIS_URL=redis.url, **SETTINGS)
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="recsite.settings")
        django.setup()
        try:
            yield site
        finally:
            connections.close_all()


def celery(site: Site, name: str, *arguments: str) -> Process:
    (site.folder / f"{name}.log").unlink(missing_ok=True)
    argv = [sys.executable, "-m", "celery", "-A", "recsite", *arguments]
    return Process(argv, site.folder / f"{name}.log", env=site.env)


def worker(site: Site, name: str) -> Process:
    return celery(site, name, "worker", "--concurrency=1", f"--hostname={name}")
