"""A season's page and the big screen in a real browser. The tests share their servers."""

import signal
import time

from selenium.webdriver import Keys

from harness.browser import PHONE, PROJECTOR
from harness.seasons import MEADOW, play_a_round
from harness.waiting import wait_until
from harness.web import issue_spectator_token

ARENA = {"mode": "MODE_ARENA_ONLY", "matches": MEADOW | {"ticks": 4}}


def names(browser):
    return browser.texts(".standings .name")


def test_the_table_and_the_chart_follow_the_referee(site, browser):
    season = site.registry.create_season(**ARENA)
    admin = site.registry.admin
    points = play_a_round(season, *map(season.register, ["was", "bob"]))
    browser.open(site.web.port, f"/season/{season.id}")

    admin.AdjustPoints(season=season.id, player="bob", points=500, reason="a bounty")
    browser.find(".chart li", f"bob{points['bob'] + 500}")
    admin.VoidMatch(season=season.id, match=1, reason="a bad map")
    admin.BanPlayer(season=season.id, player="was", reason="two accounts")
    admin.EndSeason(season=season.id)
    browser.find(".winner", "★ bob winsThe results are provisional")
    browser.find(".rulings", "was was banned: two accounts")
    assert browser.texts(".chart li") == ["1bob500"]
    assert browser.texts("td.ranked") == ["500"]
    assert browser.texts(".rulings .player") == ["was", "bob"]
    for place in (".winner", ".standings", ".chart", ".rulings li:last-child"):
        link = browser.find(f"{place} a.player").get_attribute("href")
        assert link.endswith(f"#/season/{season.id}/players/2")

    browser.open(site.web.port, f"/season/{season.id}/screen")
    browser.find(".news", "match 1 was voided, and its score taken back: a bad map")
    admin.FinaliseSeason(season=season.id)
    browser.find(".winner", "The results are final")


def test_paging_misses_nobody_and_back_keeps_the_search(site, browser):
    season = site.registry.create_season(**ARENA)
    everyone = [season.register(f"player {number}").name for number in range(1, 32)]
    everyone.append(season.register("École").name)
    browser.open(site.web.port, f"/season/{season.id}")
    browser.find(".pager", "32 players")
    seen = names(browser)

    browser.find("button", "Next").send_keys(Keys.ENTER)
    browser.find(".pager", "Page 2")
    seen += names(browser)
    site.registry.admin.AdjustPoints(season=season.id, player="École", points=9)
    browser.find(".event-feed", "adjusted")
    browser.press(Keys.ENTER)
    browser.find(".pager", "Page 3")
    assert seen + names(browser) == everyone
    browser.driver.refresh()
    browser.find(".pager", "Page 3")

    browser.find("[type=search]").send_keys("ecole")
    wait_until(lambda: names(browser) == ["École"])
    browser.find("#nav a", "Write a bot").click()
    browser.driver.back()
    wait_until(lambda: names(browser) == ["École"])

    browser.resize(PHONE)
    is_cut = """const cell = document.querySelector("td.rank");
        cell.textContent = "12,345";
        return cell.scrollWidth > cell.clientWidth;"""
    assert not browser.run(is_cut)


def test_an_older_match_is_live_for_just_as_long_as_it_runs(site, browser):
    rules = MEADOW | {"ticks": 1, "max_seats": 2, "min_players": 14}
    season = site.registry.create_season(matches=rules)
    seats = season.seat(*(season.register(f"player {number}") for number in range(14)))
    oldest = [seat for seat in seats if seat.assignment.match == 1]
    for seat in set(seats) - set(oldest):
        seat.answer()
    browser.open(site.web.port, f"/season/{season.id}")

    browser.find(".hero a", "Watch match 1")
    browser.find("button", "Older").click()
    browser.find(".matches [data-key='1']", "Live")
    for seat in oldest:
        seat.answer()
    browser.find(".matches [data-key='1']", "no points")


def test_the_screen_ranks_as_the_season_does_and_keeps_the_leaders_in_sight(site, browser):
    season = site.registry.create_season(
        name="Wide words " * 5 + "and more", mode="MODE_LAST_STANDING", start=int(time.time()) + 999
    )
    players = [season.register(f"{number} " + "W" * 60) for number in range(12)]
    season.start_now()
    admin = site.registry.admin
    admin.AdjustPoints(season=season.id, player=players[-1].name, points=9)
    admin.Announce(season=season.id, text="Lunch is here. " * 30)
    admin.HoldRounds(season=season.id, paused=True)
    admin.BanPlayer(season=season.id, player=players[1].name)
    browser.resize(PROJECTOR)
    browser.open(site.web.port, f"/season/{season.id}/screen")

    browser.find(".standings th:last-child", "Survived")
    table = site.registry.anyone.ListStandings(season=season.id, page_size=10).standings
    assert names(browser) == [line.player.name for line in table]
    last, room = browser.find("tbody tr:last-child").rect, browser.find("aside").rect
    assert last["y"] + last["height"] <= room["y"] + room["height"] <= PROJECTOR[1]


def test_a_full_screen_tells_of_a_silence_a_pause_a_voiding_and_a_revoked_token(site, browser):
    season = site.registry.create_season()
    admin = site.registry.admin
    players = [season.register("alice"), season.register("bob")]
    seats = season.seat(*players)
    browser.open(site.web.port, f"/season/{season.id}/screen")
    browser.find("footer summary").click()
    browser.submit("footer", token=issue_spectator_token(season))
    live = browser.find(".badge.live")
    browser.find("button", "Full screen").click()
    wait_until(lambda: browser.run("return document.fullscreenElement"))

    # Its connections stay open, and nothing comes through them.
    site.web.process.signal(signal.SIGSTOP)
    try:
        banner = browser.find("#connection", "Reconnecting")
        assert browser.run("return document.fullscreenElement.contains(arguments[0])", banner)
        assert not live.is_displayed()
    finally:
        site.web.process.signal(signal.SIGCONT)
    for seat in seats:
        seat.answer()
    browser.find("[data-tick='1']")
    browser.find(".badge.live")

    admin.HoldRounds(season=season.id, paused=True)
    admin.VoidMatch(season=season.id, match=1, reason="the lights went out")
    browser.find(".news", "match 1 was voided: the lights went out")
    browser.find(".show .notice")
    browser.find("aside", "Rounds paused")
    admin.RevokeToken(season=season.id, label="screen", request_id="revoke")
    browser.find(".news", "token has been revoked")


def test_a_rolls_formula_fits_a_phone(site, browser):
    season = site.registry.create_season()
    alice = season.register("alice")
    alice.check_in()
    browser.resize(PHONE)
    browser.open(site.web.port, f"/season/{season.id}/player")
    browser.submit(".paste", token=alice.token)
    browser.find("summary", "How to check a roll").click()

    formula = browser.find("pre", "keccak256")
    assert formula.get_property("scrollWidth") <= formula.get_property("clientWidth")
