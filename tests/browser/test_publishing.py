"""The rules of publishing, as a member meets them."""

import time

from playwright.sync_api import expect

from tests.browser.account_steps import expect_save_state, press, sign_in
from tests.browser.publishing_steps import (
    agree,
    choose,
    give,
    in_database,
    new_member,
    previewed,
    profile_writes,
    publish,
    rate_starters,
    record_requests,
)
from tests.support.pages import PHONE, accessibility_violations, scrolls_sideways


def holds(page, rows):
    expect(page.get_by_role("heading", name=f"The server holds {rows} rows")).to_be_visible()


def own_stars(page, film):
    page.goto(f"/#/film/{film}")
    expect(page.get_by_label("Never publish")).to_be_visible()
    return page.get_by_role("slider").first


def test_a_preview_sends_nothing_and_asking_again_gives_the_same_draw(page, site):
    requests = record_requests(page)
    name, _ = new_member(page, [5, 4, 1, 3, 2, 4, 5])
    choose(page, "camouflage")
    press(page, "Preview what will be sent")
    first = previewed(page)
    press(page, "Not now")
    page.reload()
    assert profile_writes(requests) == [] and in_database(site, name) is None

    assert publish(page, "camouflage") == first
    press(page, "Withdraw my profile")
    expect(page.get_by_role("heading", name="The server holds no profile of yours")).to_be_visible()
    assert in_database(site, name) is None
    assert publish(page, "camouflage") == first


def test_later_ratings_wait_for_ten_rows_and_a_later_visit(page, site):
    name, true = new_member(page, [5, 4, 1, 3])
    rows = publish(page, "rsd")
    give(own_stars(page, next(iter(true))), 2)
    later = rate_starters(page, [4, 2, 5, 3, 1, 4, 3, 5])
    page.goto("/#/privacy")
    page.reload()
    expect(page.get_by_text("8 ratings wait")).to_be_visible()
    assert in_database(site, name) == ("rsd", rows)

    page.clock.set_system_time(time.time() + 2 * 3600)
    page.reload()
    holds(page, len(rows) + 12)
    assert rows.items() | later.items() <= in_database(site, name)[1].items()


def test_publish_now_warns_and_a_deleted_rating_leaves_with_its_group(page, site):
    name, true = new_member(page)
    rows = publish(page, "rr")
    rate_starters(page, [4])
    page.goto("/#/privacy")
    press(page, "Publish now")
    expect(page.get_by_text("A small batch hides less")).to_be_visible()
    grown = agree(page)
    assert rows.items() < grown.items()

    film = next(iter(true))
    own_stars(page, film).press("Delete")
    press(page, "Leave it there")
    assert in_database(site, name) == ("rr", grown)
    page.goto("/#/privacy")
    press(page, "Take it off…")
    press(page, "Take its group off")
    expect(page.get_by_text("Taken off the server.")).to_be_visible()
    left = in_database(site, name)[1]
    assert film not in left and left.items() < grown.items() and 7 <= len(grown) - len(left) <= 15


def test_under_none_changes_go_out_at_once_and_a_new_policy_warns(page, site):
    name, true = new_member(page, [5, 4, 1])
    publish(page, "none")
    edited, hidden, kept = true
    with page.expect_response(lambda response: response.request.method == "PUT" and "profile" in response.url):
        give(own_stars(page, edited), 2)
    assert in_database(site, name)[1][edited] == 2
    own_stars(page, hidden)
    page.get_by_label("Never publish").check()
    page.goto("/#/privacy")
    holds(page, 2)
    assert in_database(site, name) == ("none", {edited: 2, kept: 1})

    choose(page, "mix")
    press(page, "Preview what will be sent")
    expect(page.get_by_text("can compare the two")).to_be_visible()
    assert hidden not in agree(page)


def test_a_profile_from_elsewhere_is_replaced_only_when_asked(page, site):
    name, true = new_member(page, [5, 4, 1])
    publish(page, "none")
    with site.api(site.manage("issue_token", name)) as api:
        foreign = {"policy": {"name": "none"}, "ratings": [{"film": 1, "rating": 2}, {"film": 2, "rating": 3}]}
        api.put("profile/", json=foreign).raise_for_status()
    true |= rate_starters(page, [3])
    page.goto("/#/privacy")
    expect(page.get_by_text("published from somewhere else")).to_be_visible()
    press(page, "See what the server holds")
    assert previewed(page) == in_database(site, name)[1] == {1: 2, 2: 3}
    page.keyboard.press("Escape")

    press(page, "Preview what will be sent")
    expect(page.get_by_text("This replaces it.")).to_be_visible()
    assert agree(page) == true == in_database(site, name)[1]


def test_a_batch_that_was_recorded_but_not_sent_goes_out_unchanged_from_another_device(device, site):
    laptop = device()
    name, _ = new_member(laptop, [5, 4, 1, 3, 2, 4])
    laptop.route("**/profile/", lambda route: route.abort() if route.request.method == "PUT" else route.continue_())
    choose(laptop, "rrsd")
    press(laptop, "Preview what will be sent")
    rows = previewed(laptop)
    press(laptop, "Agree and publish")
    expect(laptop.get_by_role("alert")).to_contain_text("cannot be reached")
    laptop.close()
    assert in_database(site, name) is None

    phone = device()
    sign_in(phone, name)
    phone.goto("/#/privacy")
    holds(phone, len(rows))
    assert in_database(site, name) == ("rrsd", rows)


def test_the_page_and_its_preview_are_accessible_on_a_phone(device):
    page = device(viewport=PHONE)
    new_member(page, [5, 4, 1, 3, 2, 4])
    publish(page, "rrsd")
    expect(page.get_by_role("heading", name="Degree of obscurity")).to_be_visible()
    choose(page, "neutral")
    page.get_by_label("Only these ratings").check()
    expect_save_state(page, "saved")
    for step in ("page", "preview"):
        if step == "preview":
            page.get_by_role("button", name="Preview what will be sent").press("Enter")
            previewed(page)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert accessibility_violations(page) == []
        assert not scrolls_sideways(page)
