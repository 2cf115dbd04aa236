from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from recsite.backup.archive import write_backup
from recsite.backup.command import run_copy


class Command(BaseCommand):
    help = "Write the database and the stored files to one zip. The site may stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        run_copy(write_backup, file)
        self.stdout.write(f"Saved {file}")
