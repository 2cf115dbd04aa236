"""Signing up, in and out, as a person does it."""

import pytest
from playwright.sync_api import expect

from tests.browser.account_steps import (
    PASSWORD,
    choose_password,
    expect_save_state,
    keep_recovery_key,
    new_name,
    press,
    save_now,
    sign_in,
    sign_out,
    sign_up,
    try_sign_in,
)
from tests.browser.vault_steps import GUMP, MATRIX, PULP, blobs, databases, expect_ratings, member_with, rate
from tests.support.pages import PHONE, accessibility_violations, scrolls_sideways
from tests.support.site import Site

NEW_PASSWORD = "walnut ferry cinder plateau"


def test_a_visitors_ratings_are_kept_at_sign_up_and_merged_on_request_at_sign_in(page):
    rate(page, {GUMP: 4})
    sign_up(page, name := new_name())
    expect_ratings(page, {GUMP: 4})
    sign_out(page)
    expect_ratings(page, {})

    rate(page, {PULP: 2})
    try_sign_in(page, name)
    press(page, "Leave them out")
    expect_ratings(page, {GUMP: 4})
    sign_out(page)
    expect_ratings(page, {PULP: 2})

    try_sign_in(page, name.upper())
    press(page, "Add to my account")
    expect(page.get_by_text("1 film added")).to_be_visible()
    expect_ratings(page, {GUMP: 4, PULP: 2})


def test_a_changed_or_recovered_password_keeps_the_vault_and_neither_is_ever_sent(device):
    laptop, phone, sent = device(), device(), []
    for page in (laptop, phone):
        page.context.on("request", lambda request: sent.append(f"{request.url} {request.post_data}"))
    old_key = sign_up(laptop, name := new_name())
    rate(laptop, {GUMP: 4})
    save_now(laptop)

    laptop.goto("/#/account")
    press(laptop, "Change password")
    laptop.get_by_label("Current password").fill(PASSWORD)
    choose_password(laptop, NEW_PASSWORD, "New password")
    press(laptop, "Set password")
    expect(laptop.get_by_text("Password changed.")).to_be_visible()
    press(laptop, "Replace recovery key")
    laptop.get_by_label("Password", exact=True).fill(NEW_PASSWORD)
    press(laptop, "Make a new key")
    new_key = keep_recovery_key(laptop)

    try_sign_in(phone, name)
    expect(phone.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    phone.get_by_role("link", name="Use your recovery key").click()
    choose_password(phone, PASSWORD, "New password")
    phone.get_by_label("Name", exact=True).fill(name)
    phone.get_by_label("Recovery key").fill(old_key)
    press(phone, "Set password")
    expect(phone.get_by_role("alert")).to_have_text("The name or the recovery key is wrong.")
    phone.get_by_label("Recovery key").fill(new_key.lower().replace("-", " "))
    press(phone, "Set password")
    expect(phone.get_by_text("Your new password is set.")).to_be_visible()
    expect_ratings(phone, {GUMP: 4})

    laptop.reload()
    expect_save_state(laptop, "expired")
    sign_in(laptop, name)
    expect_save_state(laptop, "saved")
    secrets = [*PASSWORD.split(), *NEW_PASSWORD.split(), old_key[:9], new_key[:9], new_key.replace("-", "")]
    assert len(sent) > 20
    assert [line for line in sent if any(secret in line for secret in secrets)] == []


def test_signing_out_warns_of_unsaved_edits_and_clears_every_tab(page):
    name = member_with(page, {GUMP: 3})
    other_tab = page.context.new_page()
    expect_ratings(other_tab, {GUMP: 3})
    page.context.set_offline(True)
    rate(page, {PULP: 5})
    page.goto("/#/account")
    press(page, "Sign out")
    press(page, "Stay signed in")
    expect_ratings(other_tab, {GUMP: 3, PULP: 5})

    press(page, "Sign out")
    press(page, "Sign out anyway")
    expect(page.get_by_text("Signed out.")).to_be_visible()
    expect_ratings(other_tab, {})
    assert [kept for kept in databases(page) if "library" in kept] == ["softfocus-library-visitor"]
    with page.context.expect_event("response", lambda answer: answer.request.method == "DELETE"):
        page.context.set_offline(False)
    assert page.request.get("/api/v1/session/").json()["account"] is None
    sign_in(page, name)
    expect_ratings(page, {GUMP: 3})


def test_two_accounts_in_one_browser_never_mix(device, site):
    page, elsewhere = device(), device()
    bob = member_with(elsewhere, {MATRIX: 1})
    ada = member_with(page, {GUMP: 3})
    bobs_vault = blobs(site, bob)

    # The cookie becomes Bob's behind the page's back, as after a sign-in at /admin/.
    page.context.add_cookies(elsewhere.context.cookies())
    rate(page, {PULP: 5})
    expect_save_state(page, "expired")
    sign_in(page, bob)
    expect_ratings(page, {MATRIX: 1})
    sign_out(page)
    sign_in(page, ada)
    expect_ratings(page, {GUMP: 3, PULP: 5})
    assert blobs(site, bob) == bobs_vault


def test_tokens_consent_and_deletion(page, site):
    name = member_with(page, {GUMP: 3})
    page.goto("/#/account")
    press(page, "Create a token")
    script = site.api(token := page.locator("code.secret").inner_text())
    with page.expect_response("**/account/consent/"):
        page.get_by_label("Staff may include my published profile").check()
    assert script.get("session/").json()["account"]["research_consent"] is True
    press(page, f"Revoke {token[:8]}")
    expect(page.get_by_text("Token revoked.")).to_be_visible()
    assert script.get("session/").status_code == 401

    press(page, "Delete account")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    press(page, "Delete for good")
    expect(page.get_by_text("Your account is deleted.")).to_be_visible()
    expect_ratings(page, {})
    try_sign_in(page, name)
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")


def test_staff_are_visitors_in_the_app_and_invite_a_member(device, tmp_path):
    with Site.demo(tmp_path, SIGN_UP="invitation", DJANGO_SUPERUSER_PASSWORD=PASSWORD) as site:
        site.manage("createsuperuser", "--noinput", "--username", "editor", "--email", "")
        page = device(base_url=site.url)
        page.goto("/admin/accounts/invitation/add/")
        page.get_by_label("Username").fill("editor")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Log in")
        press(page, "Save")
        link = page.locator("td.field-link").inner_text()
        rate(page, {GUMP: 4})
        page.goto("/#/sign-in")
        expect(page.get_by_text("That account has no vault")).to_be_visible()

        guest = device(base_url=site.url)
        guest.goto(link)
        guest.get_by_label("Name", exact=True).fill("guest")
        choose_password(guest, PASSWORD)
        press(guest, "Create account")
        keep_recovery_key(guest)
        rate(guest, {PULP: 5})
        save_now(guest)


def test_without_webcrypto_the_page_says_why_and_a_visitor_still_rates(page):
    page.add_init_script("delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID")
    rate(page, {GUMP: 4})
    for path in ("sign-up", "sign-in", "recover"):
        page.goto(f"/#/{path}")
        expect(page.get_by_text("Accounts need a secure connection")).to_be_visible()
        expect(page.locator("input[type=password]")).to_have_count(0)
    expect_ratings(page, {GUMP: 4})


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_account_pages_work_by_keyboard_on_a_phone(device, scheme):
    page = device(viewport=PHONE, color_scheme=scheme)

    def check(text):
        expect(page.get_by_text(text).first).to_be_visible()
        assert (accessibility_violations(page), scrolls_sideways(page)) == ([], False)

    def fill_in(*texts):
        page.get_by_label("Name", exact=True).focus()
        for text in texts:
            page.keyboard.press("Control+A")
            page.keyboard.insert_text(text)
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")

    for path, text in [("sign-in", "Forgot your"), ("recover", "Lost the key"), ("sign-up", "Already a member")]:
        page.goto(f"/#/{path}")
        check(text)
    fill_in(name := new_name() * 3, "password1234", "password1234")
    expect(page.get_by_role("alert")).to_contain_text("too easy to guess")
    fill_in(name, PASSWORD, NEW_PASSWORD)
    check("not the same")
    fill_in(name, PASSWORD, PASSWORD)
    check("Keep your recovery key")
    for key in ("Tab", "Tab", "Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("code.secret")).to_have_count(0)

    page.goto("/#/account")
    page.get_by_role("button", name="Create a token").press("Enter")
    check("Here is your new token")
    page.get_by_role("button", name="Change password").press("Enter")
    check("Current password")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Change password")).to_be_focused()
