"""A check-in from the page rolls only when the player means it. The tests share their servers."""

import json
import time

from selenium.webdriver import ActionChains, Keys

from harness.waiting import wait_until

IN_GRACE = {"interval_seconds": 3600, "grace_seconds": 3600}
NETWORK_DOWN = "() => Promise.reject(new TypeError('the network is down'))"
# Each of these takes the end of an address. The network stays down until RECONNECT.
LOSE_REQUEST = f"""
    const [fetch, path] = [(window.realFetch = window.fetch), arguments[0]];
    window.fetch = (url, options) =>
        String(url).endsWith(path) ? (window.fetch = {NETWORK_DOWN})() : fetch(url, options);"""
LOSE_REPLY = f"""
    const [fetch, path] = [(window.realFetch = window.fetch), arguments[0]];
    window.fetch = async (url, options) => {{
        const response = await fetch(url, options);
        return String(url).endsWith(path) ? (window.fetch = {NETWORK_DOWN})() : response;
    }};"""
RECONNECT = "window.fetch = window.realFetch"
# Calls wait from here until `release()`.
HOLD_CALLS = """
    const [fetch, held] = [window.fetch, new Promise((resolve) => (window.release = resolve))];
    window.fetch = (url, options) => held.then(() => fetch(url, options));"""


def open_play(site, browser, season):
    browser.open(site.web.port, f"/season/{season.id}/player")


def sign_in(site, browser, **check_in):
    season = site.registry.create_season(check_in=check_in)
    alice = season.register("alice")
    open_play(site, browser, season)
    browser.submit(".paste", token=f" {alice.token} ")
    browser.find("h1", "alice")
    return season, alice


def press(browser):
    browser.find(".check-in:enabled").click()


def store_token(browser, season, token, then=""):
    """As another tab would, except that this one is not told."""
    key = f"darkforest/season-{season.id}/token"
    browser.run(f"localStorage.setItem('{key}', '\"{token}\"'); {then}")


def test_a_person_joins_and_checks_in_once_however_they_click(site, browser, tmp_path):
    season = site.registry.create_season(name="Cup; one, two", check_in=IN_GRACE)
    open_play(site, browser, season)
    assert not browser.run("return isSecureContext")
    browser.submit(".join", name="alice")

    ActionChains(browser.driver).double_click(browser.find(".check-in.primary")).perform()
    browser.find(".rolled", "1h later")
    assert not browser.texts(".check-in")
    browser.find(".roll summary", "verified").click()

    [roll] = season.events("checked_in")
    assert roll.secret.hex() in browser.find(".proof").text
    token = browser.save("Save token", tmp_path / "token").decode().strip()
    assert site.registry.caller(token).GetPlayer().player.nonce == 1
    receipts = browser.save("Save receipts", tmp_path / "receipts").splitlines()
    assert {json.loads(line)["event"] for line in receipts} == {"2", "3"}
    calendar = browser.save("Add to calendar", tmp_path / "calendar").decode().replace("\r\n ", "")
    assert time.strftime("DTEND:%Y%m%dT%H%M%SZ\r\n", time.gmtime(roll.deadline)) in calendar
    assert r"Cup\; one\, two" in calendar
    urls = browser.run("return performance.getEntries().map((entry) => entry.name)")
    assert token not in "".join(urls) + site.web.process.stderr


def test_a_reply_that_another_tab_recovered_is_not_asked_for_again(site, browser):
    season, _ = sign_in(site, browser, **IN_GRACE)
    browser.run(LOSE_REPLY, "check-in")
    press(browser)
    browser.find(".problem", "cannot roll twice")

    with browser.other_tab():
        open_play(site, browser, season)
        browser.find(".rolled", "verified")
    browser.run(f"{RECONNECT}; document.querySelector('.check-in')?.click()")

    browser.find(".rolled", "verified")
    assert not browser.texts(".check-in, .problem:not(:empty)")
    assert len(season.events("checked_in")) == 1


def test_an_early_check_in_asks_first_and_a_card_gives_way_to_the_next_grace(site, browser):
    season, alice = sign_in(site, browser, interval_seconds=7200, early_cap_seconds=7200)
    browser.find(".check-in", "Check in early").send_keys(Keys.ENTER)
    assert "you are out" in browser.answer(yes=False)
    browser.find(".check-in:enabled")
    assert alice.show().nonce == 0

    press(browser)
    browser.answer()
    done = browser.find(".rolled button")
    tap_twice = "arguments[0].click(); return !!document.querySelector('.check-in:enabled')"
    assert not browser.run(tap_twice, done)
    press(browser)
    assert "2 early check-ins in a row" in browser.answer()
    browser.find(".rolled", "streak is 2")

    season.update(check_in={"grace_seconds": 7200})
    browser.find(".check-in.primary")
    assert not browser.texts(".rolled")
    assert alice.show().nonce == 2


def test_a_press_asks_first_if_it_has_become_early_unseen(site, browser):
    season, alice = sign_in(site, browser, **IN_GRACE)
    browser.run(HOLD_CALLS)
    press(browser)
    season.update(check_in={"grace_seconds": 60})
    browser.run("release()")

    assert "This is early" in browser.answer(yes=False)
    assert alice.show().nonce == 0


def test_a_check_in_from_elsewhere_is_not_made_again(site, browser):
    _, alice = sign_in(site, browser, **IN_GRACE)
    browser.run(HOLD_CALLS)
    press(browser)
    alice.check_in()
    browser.run("release()")

    browser.find(".rolled", "You have already checked in.")
    assert not browser.texts(".check-in, .problem:not(:empty)")
    assert alice.show().nonce == 1


def test_a_roll_is_proved_under_its_own_settings(site, browser):
    season, _ = sign_in(site, browser, **IN_GRACE)
    browser.run(LOSE_REPLY, "check-in")
    press(browser)
    browser.find(".problem", "cannot roll twice")
    season.update(check_in={"disqualification_chance": 999_999})

    browser.driver.refresh()
    assert browser.find(".rolled .badge").text == "✓ verified"


def test_a_press_is_made_as_the_player_who_was_shown(site, browser):
    season, alice = sign_in(site, browser, **IN_GRACE)
    bob = season.register("bob")
    store_token(browser, season, bob.token, then="document.querySelector('.check-in').click()")
    browser.find("h1", "bob")
    assert (alice.show().nonce, bob.show().nonce) == (1, 0)

    store_token(browser, season, alice.token, then="location.reload()")
    assert browser.find(".roll .badge").text == "✓ verified"


def test_a_stale_form_destroys_no_token(site, browser):
    season = site.registry.create_season()
    open_play(site, browser, season)
    browser.find(".join [name=name]").send_keys("bob")
    with browser.other_tab():
        open_play(site, browser, season)
        browser.submit(".join", name="alice")
        browser.find("h1", "alice")
    browser.find("h1", "alice")

    browser.find("button", "Sign out").click()
    browser.answer()
    browser.find(".join [name=name]").send_keys("bob")
    cat = season.register("cat")
    store_token(browser, season, cat.token, then="document.querySelector('.join button').click()")
    browser.find("h1", "cat")
    assert [event.name for event in season.events("registered")] == ["alice", "cat"]


def test_a_lost_reply_loses_no_player(site, browser):
    season = site.registry.create_season(registration="REGISTRATION_INVITE")
    invite = {"code": "K7QM-2XRT-9FHD-W4CB", "name": "alice"}
    site.registry.admin.CreateInvites(season=season.id, invites=[invite])
    open_play(site, browser, season)
    browser.find(".join")
    browser.run(LOSE_REPLY, "register")
    browser.submit(".join", invite=invite["code"])
    browser.find(".problem", "cannot be reached")

    browser.driver.refresh()
    browser.find("h1", "alice")
    assert len(season.events("registered")) == 1


def test_a_press_that_was_lost_before_a_restart_does_not_roll_by_itself(site, browser):
    season, _ = sign_in(site, browser, **IN_GRACE)
    browser.run(LOSE_REQUEST, "check-in")
    press(browser)
    browser.find(".problem", "cannot roll twice")
    site.registry.stop()
    site.registry.start()
    wait_until(lambda: site.web.ask(f"/api/seasons/{season.id}").status == 200)

    browser.driver.refresh()
    browser.find(".problem", "rolled nothing")
    assert not season.events("checked_in")
    season.update(check_in={"grace_seconds": 60})
    press(browser)
    browser.answer()
    browser.find(".rolled", "verified")
