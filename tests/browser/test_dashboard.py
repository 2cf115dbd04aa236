"""The staff dashboard on a real site, whose own timer runs the audit."""

import csv

import pytest
from playwright.sync_api import expect

from tests.support.pages import PHONE, accessibility_violations, scrolls_sideways
from tests.support.processes import wait_for
from tests.support.site import Site

PASSWORD = "a staff password"
SET_UP = f"""
from tests.audit.members import add_members
Account.objects.create_user("editor", password={PASSWORD!r}, is_staff=True)
add_members(6, "camouflage")
add_members(2, "negative")
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    ticking = Site.demo(tmp_path_factory.mktemp("dashboard"), TICK_SECONDS=1, REBUILD_SECONDS=86_400)
    ticking.manage("shell", "-c", SET_UP)
    with ticking:
        yield ticking


def test_staff_ask_for_an_audit_and_read_it(site, page):
    page.goto("/admin/")
    page.get_by_label("Username").fill("editor")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="Privacy dashboard").first.click()
    expect(page.get_by_role("heading", name="Not measured")).to_be_visible()

    page.get_by_role("button", name="Audit now").click()
    with site.api() as api:
        wait_for(lambda: api.get("policies/").json()["measured_at"], "the audit")
    page.reload()
    expect(page.get_by_role("img", name="Members by policy")).to_contain_text("camouflage")
    expect(page.locator("#live")).not_to_contain_text("negative")

    page.get_by_label("λ, from 0 to 1").fill("0.25")
    page.get_by_role("button", name="Redraw").click()
    expect(page.get_by_role("img", name="Degree of obscurity, at λ = 0.25")).to_be_visible()
    # A line has a colour only if the stylesheet was let through.
    expect(page.locator(".chart-line").first).not_to_have_css("stroke", "none")
    with page.expect_download() as download:
        page.get_by_role("link", name="curves.csv").click()
    assert {row["lambda"] for row in csv.DictReader(download.value.path().read_text().splitlines())} == {"0.25"}

    assert accessibility_violations(page) == []
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    assert accessibility_violations(page) == []
    assert not scrolls_sideways(page)
