"""Moving a SQLite site into PostgreSQL. Stored files stay where they are."""

from pathlib import Path

from django.db import DatabaseError, connection, connections

from ratings.progress import Progress
from recsite.backup import tables
from recsite.backup.tables import CopyError


def move_from_sqlite(path: Path, progress: Progress) -> None:
    if connection.vendor != "postgresql":
        raise CopyError("Set DATABASE_URL to the new PostgreSQL database first.")
    if not path.is_file():
        raise CopyError(f"There is no SQLite database at {path}.")
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections.settings["source"] = connections.configure_settings({"default": source})["default"]
    try:
        migrations = tables.applied_migrations("source")
    except DatabaseError:
        migrations = []
    if not migrations:
        raise CopyError(f"{path} is not the database of a Soft Focus site.")
    with tables.at_one_moment("source"):
        tables.fill_site(migrations, lambda model: tables.read_rows(model, "source"), progress)
