"""The web page in a real browser: people who watch."""

import time

import pytest
from selenium.webdriver import ActionChains, Keys

from harness.browser import PHONE
from harness.waiting import wait_until
from harness.web import issue_spectator_token

NAMES = ["<img src=x onerror=alert(1)>", "黑暗森林", "🦊🌲"]
# Any two players are next to each other, one turn from a punch.
TWO_CELLS = {
    "map": "GG",
    "max_seats": 2,
    "items": {"foil": {"percent": 0}}
    | {
        item: {"count": 0}
        for item in ("flag", "usp", "ak47", "awp", "droplet", "armor", "medkit", "sophon", "mine")
    },
}
# Every step lands on a flag.
ALL_FLAGS = TWO_CELLS | {
    "map": "GGG\nGGG\nGGG",
    "max_seats": 1,
    "min_players": 1,
    "items": TWO_CELLS["items"] | {"flag": {"count": 8}},
}


def play_out(season, players, ticks):
    seats = season.seat(*players)
    for seat in seats * ticks:
        seat.answer()
    season.await_scored()


def finished_match(registry, ticks, names=("alice", "bob")):
    season = registry.create_season(matches={"ticks": ticks, "min_players": len(names)})
    play_out(season, map(season.register, names), ticks)
    return season


def await_tick(browser, tick):
    browser.find(f"[data-tick='{tick}']")


def pixels(browser):
    return browser.run("return document.querySelector('canvas[role=img]').toDataURL()")


def test_a_live_match_is_drawn_and_becomes_its_replay(registry, match_service, web, browser):
    rules = TWO_CELLS | {"ticks": 3, "live_board": "LIVE_BOARD_PUBLIC", "player": {"hp": 20}}
    season = registry.create_season(matches=rules)
    alice, bob = season.seat(season.register("alice"), season.register("bob"))
    browser.open(web.port, "/season/1/match/1")
    browser.find(".badge", "Live")
    await_tick(browser, 0)
    before = pixels(browser)

    punch = "tr;s-1" if "E" in alice.expect("view").center else "tl;s-1"
    alice.send(0, punch)
    bob.answer()
    browser.find("[data-seat='1']", "10 HP")
    assert pixels(browser) != before
    alice.answer(punch)
    bob.answer()
    browser.find(".kill-feed", "bob was killed by alice")
    alice.answer()

    browser.find(".badge", "Replay")
    await_tick(browser, 3)


def test_a_hidden_board_takes_a_spectators_token(registry, match_service, web, browser):
    season = registry.create_season()
    season.seat(season.register("alice"), season.register("bob"))
    browser.open(web.port, "/season/1/match/1")
    browser.find(".notice", "in the dark")
    assert browser.texts("canvas") == []

    browser.submit(".notice", token=issue_spectator_token(season))

    await_tick(browser, 0)


def test_a_replay_is_scrubbed_and_its_address_leads_back(registry, match_service, web, browser):
    finished_match(registry, ticks=60)
    browser.open(web.port, "/season/1/match/1?tick=0")
    await_tick(browser, 0)

    scrubber = browser.find("[type=range]")
    ActionChains(browser.driver).click(scrubber).perform()
    await_tick(browser, 30)
    browser.press(Keys.END)
    await_tick(browser, 60)
    browser.press(Keys.LEFT * 2)
    browser.find("[aria-label='Step back']").click()
    await_tick(browser, 57)
    whole_board = pixels(browser)
    browser.find("[data-seat='1']").click()
    wait_until(lambda: browser.driver.current_url.endswith("#/season/1/match/1?tick=57&seat=1"))

    browser.driver.refresh()
    await_tick(browser, 57)
    assert browser.find(".seat-view h2").text.endswith("bob")
    browser.find(".chains dd", "tu")
    browser.find(".lanes", "center X")
    assert pixels(browser) != whole_board
    browser.press(Keys.ESCAPE + Keys.SPACE)
    await_tick(browser, 60)


def test_a_match_with_no_replay_says_what_came_of_it(registry, match_service, web, browser):
    season = registry.create_season(matches=ALL_FLAGS | {"ticks": 1})
    alice = season.register("alice")
    [seat] = season.seat(alice)
    seat.send(0, "w" if seat.expect("view").center[1] == "F" else "tl;w")
    season.await_scored()
    registry.admin.PruneReplays(season=1, before=int(time.time()) + 3600)
    season.seat(alice, after_match=1)
    registry.admin.VoidMatch(season=1, match=2, reason="the network fell over")

    browser.open(web.port, "/season/1/match/1")
    browser.find(".notice .chips", "alice +1")
    browser.open(web.port, "/season/1/match/2")
    browser.find(".notice", "was voidedThe network fell over.")


def test_a_missing_season_has_no_tabs_and_the_first_one_appears(registry, web, browser):
    browser.open(web.port, "/season/1")
    browser.find(".notice", "There is no season 1.")
    browser.find("a", "Back to the start").click()
    browser.find(".notice", "no season yet")
    assert browser.texts("#nav a") == ["Seasons", "Replay"]

    registry.create_season(name="Cup")
    browser.find("h1", "Cup")
    browser.find("#nav", "Big screen")


def test_names_stay_text_on_every_page(registry, match_service, web, browser):
    season = finished_match(registry, ticks=1, names=NAMES)
    season.update(name=NAMES[0])
    lists = {
        "/season/1": ".standings .name",
        "/season/1/match/1": ".roster .name",
        "/season/1/screen": ".standings .name",
    }

    for route, selector in lists.items():
        browser.open(web.port, route)
        browser.find(selector, NAMES[-1])
        assert browser.texts(selector) == NAMES
        assert browser.texts("main img") == []
    browser.open(web.port, "/")
    browser.find("h1", NAMES[0])
    browser.find(".event-feed", f"{NAMES[0]} joined")
    assert browser.texts("main img") == []


def test_the_season_page_pages_searches_and_keeps_up(registry, match_service, web, browser):
    season = registry.create_season(matches=ALL_FLAGS | {"ticks": 1})
    browser.open(web.port, "/")
    browser.find(".empty", "Nobody has joined yet")
    players = [season.register(f"player {number}") for number in range(1, 21)]

    browser.find(".pager", "20 players")
    browser.find("button", "Next").click()
    browser.find(".standings", "player 20")
    assert browser.texts("td.rank") == ["16", "17", "18", "19", "20"]
    browser.find("[type=search]").send_keys("ER 7")
    wait_until(lambda: browser.texts(".standings .name") == ["player 7"])
    [seat] = season.seat(players[6])
    seat.send(0, "w" if seat.expect("view").center[1] == "F" else "tl;w")
    browser.find(".matches", "player 7+1")
    browser.find(".chart li", "player 7")
    browser.find("td.ranked", "1")


def test_the_page_says_when_it_is_cut_off_and_comes_back(registry, web, browser):
    season = registry.create_season(mode="MODE_LAST_STANDING", start=int(time.time()) + 3600)
    browser.open(web.port, "/season/1")
    browser.find(".stat", "Starts in")
    browser.find(".empty", "Nobody has joined yet")

    assert web.process.stop() == 0
    browser.find("#connection", "Reconnecting")
    season.register("alice")
    season.start_now()
    web.start()

    browser.find(".winner", "alice wins")
    assert browser.texts("#connection") == [""]


def test_the_big_screen_loops_replays_until_it_may_go_live(registry, match_service, web, browser):
    season = registry.create_season(matches={"ticks": 2})
    players = [season.register("alice"), season.register("bob")]
    browser.open(web.port, "/season/1/screen")
    browser.find(".notice", "The forest is quiet")
    play_out(season, players, ticks=2)
    season.seat(*players, after_match=1)

    browser.find(".caption h2", "Match 1Replay")
    browser.find("footer summary").click()
    browser.submit("footer", token=issue_spectator_token(season))

    browser.find(".caption h2", "Match 2Live")


def test_replay_files_are_opened_and_dropped(cli, browser, tmp_path):
    cli("sim", "--bot", "gunner:4", "--matches", 1, "--replays", "replays")
    [file] = (tmp_path / "replays").iterdir()
    port = cli.start("replay", "open", file, "--no-browser").wait_for(r":(\d+)/")[1]
    drop = """
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(arguments[0])], "dropped.replay"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""

    browser.open(port, "/?tick=1")
    await_tick(browser, 1)
    browser.run(drop, list(file.read_bytes()[:-1]))
    browser.find(".problem", "cut short")
    browser.run(drop, list(file.read_bytes()))

    browser.find(".eyebrow", "dropped.replay")
    browser.find("[data-seat='3']", "HP")


@pytest.mark.parametrize(
    ("route", "content"),
    [
        ("", ".standings"),
        ("/match/1", ".score"),
        ("/screen", "canvas"),
        ("/bot", ".files"),
        ("/players/1", ".played"),
    ],
)
def test_pages_fit_a_phone(registry, match_service, web, browser, route, content):
    finished_match(registry, ticks=1, names=["W" * 64, "森" * 64])
    browser.resize(PHONE)
    browser.open(web.port, f"/season/1{route}")
    browser.find(content)

    assert browser.run("return document.documentElement.scrollWidth") <= PHONE[0]
