"""How to run the system's Redis and PostgreSQL as private, local servers."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


def postgres_program(name: str) -> str | None:
    """Debian keeps the server's programs off the PATH, in a folder for each version."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    return str(debian[-1]) if debian else shutil.which(name)


def redis_command(port: int) -> list[str]:
    """Nothing is saved: the database knows what work is due, so Redis may lose everything."""
    return ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--loglevel", "warning"]


@dataclass(frozen=True)
class Cluster:
    """A PostgreSQL server on loopback, with its files under `folder`."""

    folder: Path
    port: int
    password: str

    @property
    def run_as(self) -> dict[str, Any]:
        """Options for `subprocess`. PostgreSQL refuses to run as root."""
        account = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}
        return {"cwd": self.folder, **account}

    @property
    def command(self) -> list[str]:
        listen = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [str(postgres_program("postgres")), "-D", str(self.folder / "cluster"), *listen]

    def url(self, database: str) -> str:
        return f"postgres://softfocus:{self.password}@127.0.0.1:{self.port}/{database}"

    def create(self) -> None:
        """Does nothing where the cluster exists."""
        if (self.folder / "cluster").exists():
            return
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        password_file = self.folder / "password"
        password_file.write_text(self.password)
        if "user" in self.run_as:
            for path in (self.folder, password_file):
                shutil.chown(path, "postgres", "postgres")
        options = [
            "-U",
            "softfocus",
            "-A",
            "scram-sha-256",
            f"--pwfile={password_file}",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
        ]
        initdb = [str(postgres_program("initdb")), "-D", str(self.folder / "cluster"), *options]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self.run_as)
        password_file.unlink()
