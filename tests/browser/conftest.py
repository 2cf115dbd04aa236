import os

import pytest
from playwright.sync_api import expect

from scripts.chromium import chromium
from tests.support.site import Site

PATIENCE = int(os.environ.get("PATIENCE", 60)) * 1000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One demo site for every browser test of this process. Each test makes accounts of its own.

    Tests that start a site of their own sign in through the real password hash.
    """
    with Site.demo(tmp_path_factory.mktemp("site"), DJANGO_SETTINGS_MODULE="tests.support.quick_hash") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: while Playwright's event loop runs, Django refuses to use the database."""
    with chromium(shell=True) as running:
        yield running


@pytest.fixture
def device(browser, site):
    """`device(**context_options)` gives a page with storage of its own. `page.context.new_page()` is a second tab.

    An uncaught error or a breach of the Content-Security-Policy on any page fails the test.
    """
    contexts, faults = [], []

    def open_device(**options):
        defaults = {"base_url": site.url, "viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}
        context = browser.new_context(**{**defaults, **options})
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: faults.append(error.error.stack or error.error.message))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        contexts.append(context)
        return context.new_page()

    yield open_device
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(device):
    return device()
