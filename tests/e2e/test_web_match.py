"""A match's page and replay files in a real browser. The tests share their servers."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from harness.browser import PHONE
from harness.seasons import MEADOW, merged, walk_in_circles
from harness.waiting import wait_until

DROP = """
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(document.querySelector("#source").files[0]);
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""
# How many pixels of the board have seat 0's colour.
PIXELS_OF_SEAT_0 = """
    const canvas = document.querySelector("canvas[role=img]");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff54b4ff).length;"""
NO_ITEMS = {item: {"count": 0} for item in MEADOW["items"] if item != "foil"}


def tick(browser):
    return int(browser.find("[data-tick]").text)


def open_replay(cli, *sim):
    """Simulates one match and serves its replay. Returns the port."""
    cli("sim", *sim, "--matches", 1, "--replays", "replays", "--bot-timeout", "90s")
    opened = cli.start("replay", "open", "replays/match-1.replay", "--no-browser")
    return opened.wait_for(r":(\d+)/")[1]


@pytest.fixture(scope="module")
def crowd(site):
    """The port of a replay with 24 seats."""
    return open_replay(site.cli, "gunner:12", "gatherer:12", "--ticks", 150)


def test_a_result_gives_the_points_that_were_awarded(site, browser):
    rules = MEADOW | {"min_players": 1, "fill_to": 3, "ticks": 8, "player": {"hp": 1000}}
    season = site.registry.create_season(matches=rules)
    alice = season.register("alice")
    [seat] = season.seat(alice)
    for _ in range(8):
        seat.answer()
    season.await_scored()
    seats = season.seat(alice, after_match=1)
    walk_in_circles(seats)
    [award] = season.await_scored(2).awards
    late = site.registry.create_season(matches=MEADOW | {"min_players": 1})
    seats = late.seat(late.register("bob"))
    site.registry.admin.EndSeason(season=late.id)
    walk_in_circles(seats)
    late.await_scored()

    browser.open(site.web.port, f"/season/{season.id}/match/1?tick=8")
    assert "but is a house bot" in browser.find(".outcome", "Nobody gains points").text
    assert browser.texts(".roster .badge") == ["house bot"] * 2
    browser.open(site.web.port, f"/season/{season.id}/match/2?tick=8")
    browser.find(".outcome", f"alice gains {award.points} point")
    browser.open(site.web.port, f"/season/{late.id}/match/1?tick=10")
    browser.find(".outcome", "Nobody gains pointsThe season ended before the match did.")


def test_a_live_address_is_heeded_and_a_death_leads_to_its_story(site, browser):
    rules = {"map": "GG", "max_seats": 2, "ticks": 4, "items": NO_ITEMS, "player": {"hp": 10}}
    rules["live_board"] = "LIVE_BOARD_PUBLIC"
    season = site.registry.create_season(matches=merged(MEADOW, rules))
    seats = season.seat(season.register("alice"), season.register("bob"))
    punches = ["tr;s-1" if "E" in seat.answer("tr").center else "tl;s-1" for seat in seats]
    views = [seat.expect("view") for seat in seats]
    browser.open(site.web.port, f"/season/{season.id}/match/1?tick=2")
    browser.find(".problem", "Tick 2 is still to come")

    # Each would kill the other, so the chain that comes second never runs.
    for seat, view, punch in zip(seats, views, punches, strict=True):
        seat.send(view.tick, punch)
    news = [next(seat.stream) for seat in seats]
    victim = [message.HasField("died") for message in news].index(True)
    seats[1 - victim].send(2, "tu")
    browser.find("[aria-label='Back to live']")
    seats[1 - victim].answer()
    browser.find(".badge", "Replay")
    assert tick(browser) == 2

    for death in (".kill-feed button", ".roster .dead"):
        browser.press(Keys.ESCAPE + Keys.END)
        browser.find(".outcome")
        browser.find(death).click()
        story = browser.find(".seat-view", "Was dead before the chain's turn came.").text
        assert tick(browser) == 1
        assert f"was killed by {['bob', 'alice'][victim]}, with a punch" in story
        assert "center X" in story
        assert "accepted" not in story
    assert browser.find(".seat-view a").get_attribute("href").endswith(f"/players/{victim + 1}")


def test_a_click_on_a_player_counts_however_the_list_changes(crowd, browser):
    browser.open(crowd)
    ActionChains(browser.driver).move_to_element(browser.find("[data-seat]:nth-child(5)")).perform()
    seat = browser.find(".roster button:hover").get_attribute("data-seat")
    ActionChains(browser.driver).click_and_hold().perform()
    pressed_at = tick(browser)
    wait_until(lambda: tick(browser) >= min(pressed_at + 5, 150))
    ActionChains(browser.driver).release().perform()

    assert browser.find(".seat-view .disc").text == seat


def test_the_keys_outlast_a_click_and_the_tick_a_reload(crowd, browser):
    browser.open(crowd, "/?tick=40")
    browser.find("[data-tick='40']")
    browser.find("[aria-label='Step forward']").click()
    Select(browser.find("select")).select_by_value("1")
    browser.press(Keys.RIGHT)
    browser.find("[data-tick='42']")
    browser.find("[aria-label='Step back']").click()
    browser.press(Keys.SPACE)
    wait_until(lambda: re.search(r"tick=\d+&speed=1$", browser.driver.current_url))

    browser.driver.refresh()
    assert tick(browser) >= 41
    browser.find("[aria-label=Pause]")


def test_one_of_200_can_be_found_and_seen_on_a_phone(cli, browser):
    cli("map", "generate", "--size", "90x90", "-o", "map.txt")
    port = open_replay(cli, "idle:199", "hunter", "--map", "map.txt", "--ticks", 1)
    browser.resize(PHONE)
    browser.open(port, "/?tick=0")
    browser.find("[data-tick='0']")
    browser.find("[type=search]").send_keys("HUNT")
    assert browser.texts(".roster button:not([hidden]) .disc") == ["199"]

    browser.find("[type=search]").send_keys(Keys.BACKSPACE * 4)
    browser.find("[data-seat='0']").click()
    browser.find(".seat-view")
    wait_until(lambda: browser.run(PIXELS_OF_SEAT_0) > 100)


def test_notes_marks_and_a_full_bag_are_shown(cli, browser, tmp_path):
    (tmp_path / "map.txt").write_text("T" + "G" * 71 + "T")
    counts = {item: 70 if item == "flag" else 0 for item in NO_ITEMS}
    items = "".join(f"{item}.count = {count}\n" for item, count in counts.items())
    (tmp_path / "season.toml").write_text(f"[matches.items]\nfoil.percent = 0\n{items}")
    (tmp_path / "bot.sh").write_text("""while read -r kind tick rest; do
        [ "$kind" = view ] || continue
        [ "$tick" = 141 ] && note=" # <b>to</b> @1,4" || note=
        [ "$tick" -lt 70 ] && echo "$tick tr;w" || echo "$tick tl;w$note"
        done""")
    rules = ["--map", "map.txt", "--season", "season.toml", "--ticks", 142]
    browser.open(open_replay(cli, "pipe:sh bot.sh", *rules), "/?tick=140&seat=0")

    browser.find(".slots", "s0–69")
    unmarked = browser.run(PIXELS_OF_SEAT_0)
    browser.press(Keys.RIGHT)
    browser.find(".note", "<b>to</b> @1,4")
    wait_until(lambda: browser.run(PIXELS_OF_SEAT_0) > unmarked)


def test_a_dropped_file_is_read_once_and_never_taken_for_another(crowd, cli, browser, tmp_path):
    cli("sim", "wanderer:2", "--matches", 1, "--ticks", 200, "--replays", ".")
    file = tmp_path / "match-1.replay"
    browser.open(crowd, "/?tick=0")
    browser.run(
        "document.body.append(Object.assign(document.createElement('input'), arguments[0]))",
        {"type": "file", "id": "source"},
    )
    browser.find("#source").send_keys(str(file))
    browser.run(DROP)
    browser.find(".eyebrow", file.name)

    file.write_text("overwritten")
    browser.press(Keys.END)
    browser.find("[data-tick='200']")
    # The browser can no more read this than it can a folder.
    browser.run(DROP)
    browser.find(".problem", "cannot be read")
    browser.driver.back()
    browser.find(".eyebrow", file.name)
    browser.driver.refresh()
    browser.find(".problem", "Drop it again")
