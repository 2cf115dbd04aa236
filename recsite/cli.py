"""The `softfocus` command."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

# These read and write files alone. They run without settings, so they leave no data folder behind.
STANDALONE = {"predict": "ratings", "blur": "privacy", "distort": "privacy", "experiment": "privacy", "push": "privacy"}


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name in STANDALONE:
        load_command_class(STANDALONE[name], name).run_from_argv(sys.argv)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recsite.settings")
    try:
        # Left to itself, Django hides a bad setting behind "unknown command".
        settings.INSTALLED_APPS  # noqa: B018
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(sys.argv)
