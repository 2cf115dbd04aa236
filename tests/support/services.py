"""Redis and PostgreSQL from the system's packages, on ports and folders of their own."""

import shutil
import signal
import tempfile
from pathlib import Path

import psycopg
import redis

from scripts import services
from tests.support.processes import Process, free_port


class Redis(Process):
    """`with Redis(folder) as server:` gives `server.url`."""

    def __init__(self, folder):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        super().__init__(services.redis_command(port), Path(folder) / "redis.log")

    def ready(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class Postgres(Process):
    """`with Postgres() as server:` gives `server.new_database(name)`, which returns a DATABASE_URL."""

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="softfocus-postgres-")), free_port()
        cluster = services.Cluster(self.folder, self.port, password="test")
        cluster.create()
        self.url = cluster.url
        super().__init__([*cluster.command, "-c", "fsync=off"], self.folder / "postgres.log", **cluster.run_as)

    def ready(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, name):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return self.url(name)

    def stop(self):
        """PostgreSQL's immediate shutdown: as a crash, it recovers from its log at the next start."""
        self.popen.send_signal(signal.SIGQUIT)
        self.popen.wait()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
