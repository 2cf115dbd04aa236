"""The machine's own Chromium, for tests, benchmarks and pictures."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


@contextmanager
def chromium(*, shell: bool = False) -> Iterator[Browser]:
    """The headless `shell`, where there is one, takes a third less time, but sets type worse and installs no apps."""
    names = ["chromium-headless-shell"] * shell + ["chromium", "chromium-browser"]
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program:
        raise RuntimeError("Chromium is missing. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()
