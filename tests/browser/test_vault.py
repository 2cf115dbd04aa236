"""No member loses a rating."""

from playwright.sync_api import expect

from tests.browser.account_steps import expect_save_state, new_name, press, save_now, sign_in, sign_up
from tests.browser.vault_steps import (
    GUMP,
    MATRIX,
    PARK,
    PULP,
    blobs,
    expect_ratings,
    member_with,
    rate,
    signed_in,
    vault_sql,
)


def test_edits_are_saved_together_after_a_pause_and_outlive_cleared_storage(page, site):
    page.clock.install()
    sign_up(page, name := new_name())
    rate(page, {GUMP: 2})
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    before = len(blobs(site, name))
    rate(page, {GUMP: 4, PULP: 5, MATRIX: 1})
    expect_save_state(page, "waiting")
    page.clock.resume()
    expect_save_state(page, "saved")
    assert [len(blob) for blob in blobs(site, name)[before:]] == [16_384]

    everything_but_cookies = "indexeddb,local_storage,cache_storage,service_workers"
    clearing = {"origin": site.url, "storageTypes": everything_but_cookies}
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", clearing)
    page.reload()
    expect_ratings(page, {})
    page.goto("/#/sign-in")
    expect(page.get_by_label("Name", exact=True)).to_have_value(name)
    sign_in(page, name)
    expect_ratings(page, {GUMP: 4, PULP: 5, MATRIX: 1})


def test_two_devices_edit_at_once_and_a_deletion_meets_an_edit(device):
    laptop, phone = device(), device()
    name = member_with(laptop, {GUMP: 3, PULP: 3})
    phone.clock.set_system_time("2001-01-01")
    rate(signed_in(phone, name), {})

    # The phone's write is held back until the laptop has written, so it is made against a stale version.
    held, statuses = [], []
    phone.route(
        "**/api/v1/vault/", lambda route: held.append(route) if route.request.method == "PUT" else route.fallback()
    )
    phone.on("response", lambda answer: answer.request.method == "PUT" and statuses.append(answer.status))
    with phone.expect_request(lambda request: request.method == "PUT"):
        rate(phone, {GUMP: 5, PARK: 2})
    rate(laptop, {GUMP: 0, PULP: 0, MATRIX: 4})
    save_now(laptop)
    phone.unroute("**/api/v1/vault/")
    expect_save_state(phone, "saved")
    assert statuses == [412, 200]

    save_now(laptop)
    for page in (laptop, phone):
        expect_ratings(page, {GUMP: 5, MATRIX: 4, PARK: 2})


def test_two_tabs_edit_at_once_offline_and_the_edits_are_sent_later(device):
    first = device()
    name = member_with(first, {GUMP: 3})
    first.evaluate("navigator.serviceWorker.ready")
    second = first.context.new_page()
    rate(second, {GUMP: 3})

    first.context.set_offline(True)
    rate(first, {PULP: 5})
    rate(second, {MATRIX: 2, GUMP: 0})
    for tab in (first, second):
        expect_ratings(tab, {PULP: 5, MATRIX: 2})
    first.close()
    second.reload()
    expect_ratings(second, {PULP: 5, MATRIX: 2})
    expect(second.locator(".save-status")).to_have_text("Not saved yet")

    second.context.set_offline(False)
    expect_save_state(second, "saved")
    expect_ratings(signed_in(device(), name), {PULP: 5, MATRIX: 2})


def test_a_tampered_vault_is_kept_and_an_earlier_version_is_offered(device, site):
    laptop, phone = device(), device()
    name = member_with(laptop, {GUMP: 3})
    rate(laptop, {PULP: 5})
    save_now(laptop)
    altered = "CAST(substr(blob, 1, 100) || zeroblob(8) || substr(blob, 109) AS BLOB)"
    newest = "SELECT max(id) FROM privacy_vaultversion WHERE {mine}"
    vault_sql(site, name, f"UPDATE privacy_vaultversion SET blob = {altered} WHERE id = ({newest})")
    tampered = blobs(site, name)

    rate(signed_in(phone, name), {MATRIX: 2})
    phone.get_by_role("link", name="Vault needs you").click()
    expect(phone.get_by_role("alert")).to_contain_text("damaged or was altered")
    expect(phone.get_by_text("The newest version that opens")).to_contain_text("with 1 film.")
    assert blobs(site, name) == tampered

    press(phone, "Go on from that version")
    expect_save_state(phone, "saved")
    expect_ratings(phone, {GUMP: 3, MATRIX: 2})
    assert blobs(site, name)[:-1] == tampered
    save_now(laptop)
    save_now(phone)
    expect_ratings(phone, {GUMP: 3, PULP: 5, MATRIX: 2})


def test_an_expired_session_keeps_edits_until_the_next_sign_in(page, site):
    name = member_with(page, {GUMP: 3})
    saved = len(blobs(site, name))
    page.context.clear_cookies()
    rate(page, {PULP: 5})
    expect_save_state(page, "expired")
    page.reload()
    expect_ratings(page, {GUMP: 3, PULP: 5})

    page.get_by_role("link", name="Sign in to save").click()
    expect(page.get_by_text("Your session has ended")).to_be_visible()
    sign_in(page, name)
    expect_save_state(page, "saved")
    assert len(blobs(site, name)) == saved + 1
    expect_ratings(page, {GUMP: 3, PULP: 5})


def test_an_earlier_version_is_restored(page, site):
    name = member_with(page, {GUMP: 3, PULP: 5})
    good = len(blobs(site, name))
    rate(page, {GUMP: 0, PULP: 1, MATRIX: 2})
    save_now(page)
    page.goto("/#/account")
    page.get_by_text("Earlier versions").click()
    press(page, f"Review version {good}")
    expect(page.get_by_role("dialog")).to_contain_text("brings back 1 film")
    press(page, "Restore")
    expect(page.get_by_text("Version restored.")).to_be_visible()
    expect_ratings(page, {GUMP: 3, PULP: 5, MATRIX: 2})
