import os
import signal
import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections

from ratings.models import Film
from recsite.server import WebServer
from recsite.timer import start_timer


class Command(BaseCommand):
    help = "Migrate the database and serve the site on PORT. With no REDIS_URL, also rebuild and audit on a timer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load the demo ratings if the site has no films")

    def handle(self, *args: Any, demo: bool, **options: Any) -> None:
        require_free_port()
        call_command("migrate", verbosity=0)
        if demo and not Film.objects.exists():
            call_command("load_dataset", "demo")
            call_command("rebuild")
        self.empty = not Film.objects.exists()
        connections.close_all()
        self.timer = None if settings.CELERY_BROKER_URL else start_timer()
        WebServer(self.started, self.stopped).run()

    def started(self) -> None:
        program = Path(sys.argv[0]).name
        if program == "manage.py":
            program = ".venv/bin/python manage.py"
        lines = [
            f"\nSoft Focus is at {settings.SITE_URL}/ and keeps its state in {settings.DATA_DIR}",
            f"To become staff, run `{program} createsuperuser` and sign in at {settings.SITE_URL}/admin/",
        ]
        if self.empty:
            lines.append(f"It has no films yet. Load some with `{program} load_dataset ml-latest-small`")
        print(*lines, sep="\n", flush=True)

    def stopped(self) -> None:
        if self.timer:
            with suppress(ProcessLookupError):
                os.kill(self.timer, signal.SIGTERM)


def require_free_port() -> None:
    try:
        socket.create_server((settings.HOST, settings.PORT)).close()
    except OSError as error:
        raise CommandError(f"Cannot listen on port {settings.PORT}: {error.strerror}. Set PORT to another.") from error
