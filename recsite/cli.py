"""The `softfocus` command."""

import os
import sys

from django.core.management import execute_from_command_line, load_command_class

# These read and write files alone. They run without settings, so they leave no data folder behind.
STANDALONE = {"predict": "ratings", "blur": "privacy", "distort": "privacy", "experiment": "privacy", "push": "privacy"}


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name in STANDALONE:
        load_command_class(STANDALONE[name], name).run_from_argv(sys.argv)
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recsite.settings")
        execute_from_command_line(sys.argv)
