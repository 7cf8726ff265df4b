"""Times the organiser's commands and the web pages, on a usual contest and on a large one.

Usage: wide.py, with tests/e2e on PYTHONPATH
"""

import contextlib
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from selenium.webdriver import Keys

from harness import BIN
from harness.browser import Browser
from harness.cli import Cli
from harness.processes import Programs
from harness.services import ADMIN_TOKEN, MatchService, Registry
from harness.waiting import wait_until
from harness.web import Web


class Size(NamedTuple):
    players: int
    matches: int
    invites: int
    map: str
    seats: int


USUAL = Size(players=5_000, matches=1_000, invites=1_000, map="25x25", seats=30)
LARGE = Size(players=50_000, matches=10_000, invites=10_000, map="250x250", seats=200)
TRUSTED = ("--trusted-proxy", "127.0.0.1")


def fill(programs, registry, cli, size):
    """Makes a season with that many players, and that many matches of one seat and one tick."""
    matches = {"lockstep": False, "tick_ms": 10, "ticks": 1, "min_players": 1, "max_seats": 1}
    season = registry.create_season(matches=matches)
    host = MatchService(programs, registry, *TRUSTED)
    bots = cli.start("load", "play", "--bots", 500, "--for", "10m")
    while not season.matches(match=size.matches):
        time.sleep(0.2)
    cli("season", "pause")
    wait_until(lambda: not season.matches(state="MATCH_STATE_RUNNING"))
    bots.stop()
    host.stop()
    cli("load", "check-ins", "--players", size.players)


def commands(size, player):
    return {
        "`season show`": ["season", "show"],
        "`season update`": ["season", "update", "--set", "matches.tick=2s"],
        "`season fund`": ["season", "fund", 5],
        "`season extend`": ["season", "extend", "1h", "--reason", "an outage"],
        "`season resume`": ["season", "resume"],
        "`invite create`": ["invite", "create", "--count", size.invites],
        "`token issue`": ["token", "issue", "spectator", "screen"],
        "`token revoke`": ["token", "revoke", "screen"],
        "`token reset`": ["token", "reset", player],
        "`ban`": ["ban", player, "--reason", "a test"],
        "`standings`, all of them": ["standings", "--format", "csv"],
        "`events`, all of them": ["events"],
        "`matches`": ["matches"],
        "`report`": ["report"],
        "`export season`": ["export", "season", "-o", "season.export"],
        "`audit`": ["audit", "season.export"],
        "`backup`": ["backup", "--database", "registry.db", "-o", "backup"],
        "`restore`": ["restore", "backup", "--database", "restored.db", "--replaces", "lost"],
        "`replay prune`, all of them": ["replay", "prune", "--older-than", "1s"],
        "`season end`": ["season", "end"],
    }


def record_match(programs, cli, size):
    """Returns the replay of a match in which nobody dies."""
    (programs.folder / "map.txt").write_text(cli("map", "generate", "--size", size.map))
    (programs.folder / "season.toml").write_text(
        f'name = "Wide"\nstart = "+1m"\n[matches]\nmap = "map.txt"\nmax_seats = {size.seats}\n'
        "items = { mine = { count = 0 }, foil = { percent = 0 } }\n"
    )
    bots = f"wanderer:{size.seats}"
    cli("sim", "--season", "season.toml", "--bot", bots, "--matches", 1, "--replays", ".")
    return "match-1.replay"


def measure(programs, browser, size):
    seconds = {}

    @contextlib.contextmanager
    def timing(name):
        began = time.perf_counter()
        yield
        seconds[name] = time.perf_counter() - began

    registry = Registry(programs, "registry.db", *TRUSTED)
    cli = Cli(programs).using(DARKFOREST_REGISTRY=registry.address, DARKFOREST_TOKEN=ADMIN_TOKEN)
    fill(programs, registry, cli, size)

    web = Web(Cli(programs), programs, registry)
    for name, route, content in [
        ("the season's page, for its first viewer", "", ".standings tbody tr"),
        ("the big screen", "/screen", "canvas"),
        ("a match's page", f"/match/{size.matches}", "[data-tick]"),
        ("the player's page", "/player", ".join"),
        ("the bot author's page", "/bot", ".files"),
    ]:
        with timing(name):
            browser.open(web.port, f"/season/1{route}")
            browser.find(content)
    with timing("the CTFtime feed"):
        assert web.ask("/api/seasons/1/ctftime").status == 200

    viewer = cli.start("replay", "open", record_match(programs, cli, size), "--no-browser")
    port = viewer.wait_for(r":(\d+)/")[1]
    with timing("opening a replay of 1,000 ticks"):
        browser.open(port, "/?tick=0")
        browser.find("[data-tick='0']")
    with timing("scrubbing to its last tick"):
        browser.press(Keys.END)
        browser.find("[data-tick='1000']")
    browser.reset()

    player = registry.anyone.ListStandings().standings[0].player.name
    for name, words in commands(size, player).items():
        with timing(name):
            cli(*words)
    return seconds


def main():
    browser = Browser()
    try:
        columns = []
        for size in (USUAL, LARGE):
            # The harness prints what each program wrote.
            with contextlib.redirect_stdout(None), contextlib.ExitStack() as cleanup:
                folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=BIN.parent)))
                columns.append(measure(Programs(folder, folder, cleanup), browser, size))
    finally:
        browser.driver.quit()
    print("| Seconds for | Usual | Large |\n|---|---|---|")
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]:.2f} | {columns[1][name]:.2f} |")


if __name__ == "__main__":
    main()
