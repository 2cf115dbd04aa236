"""What a member does to publish, and two views of the result: the wire and the database."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from ratings.profiles.rows import ProfileRows
from tests.browser.account_steps import new_name, press, sign_up

STARS = [5, 4, 1, 3.5, 2, 4.5, 3, 5, 0.5, 4, 2.5, 4, 3, 1.5, 5]


def record_requests(page):
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    return requests


def profile_writes(requests):
    return [request for request in requests if request.url.endswith("/profile/") and request.method != "GET"]


def give(slider, stars):
    slider.press(str(int(stars + 0.5)))
    if stars % 1:
        slider.press("ArrowLeft")
    expect(slider).to_have_attribute("aria-valuenow", f"{stars:g}")


def rate_starters(page, stars=STARS):
    """Rates the first films that a newcomer is offered and has not rated, and gives {film id: stars}."""
    page.goto("/#/start")
    expect(page.get_by_role("heading", level=1)).to_contain_text("love it")
    tiles = page.locator("[data-film]")
    ratings = {}
    for position, value in enumerate(stars):
        tile = tiles.nth(position)
        give(tile.get_by_role("slider"), value)
        ratings[int(tile.get_attribute("data-film"))] = value
    return ratings


def new_member(page, stars=STARS):
    name = new_name()
    sign_up(page, name)
    return name, rate_starters(page, stars)


def choose(page, policy):
    page.goto("/#/privacy")
    option = page.locator(f"input[name=policy][value={policy}]")
    option.wait_for(state="attached")
    if not option.is_visible():
        page.get_by_text("All policies").click()
    option.check()


def previewed(page):
    """What the open dialog says that the server gets."""
    expect(page.locator(".comparison")).to_be_visible()
    rows = page.locator(".comparison tr[data-sent]")
    return dict(rows.evaluate_all("rows => rows.map(({dataset}) => [Number(dataset.film), Number(dataset.sent)])"))


def fate_of(page, film):
    return page.locator(f".comparison tr[data-film='{film}'] .fate")


def agree(page):
    rows = previewed(page)
    press(page, "Agree and publish")
    expect(page.get_by_role("dialog")).to_have_count(0)
    return rows


def publish(page, policy):
    choose(page, policy)
    press(page, "Preview what will be sent")
    return agree(page)


def in_database(site, name):
    """(policy, {film id: stars}) in stored order, or None."""
    query = (
        "SELECT policy, packed FROM ratings_profile p JOIN accounts_account a ON p.account_id = a.id WHERE username = ?"
    )
    with closing(sqlite3.connect(site.folder / "site.sqlite3", timeout=60)) as database:
        found = database.execute(query, [name]).fetchone()
    return found and (found[0], {row["film"]: row["rating"] for row in ProfileRows.unpack(found[1]).to_json()})
