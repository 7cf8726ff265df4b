"""The organiser as a referee, through the real commands, the bots and the page."""

import json
import os
import subprocess
import sys
import time

import pytest

from harness import BIN, ROOT
from harness.seasons import MEADOW, walk_in_circles
from harness.waiting import PATIENCE, wait_until

ARENA = {"mode": "MODE_ARENA_ONLY"}
# Two players next to each other, of whom the first to punch kills.
DUEL = MEADOW | {
    "map": "GG",
    "max_seats": 2,
    "player": {"hp": 1},
    "items": MEADOW["items"] | {"flag": {"count": 0}},
}
MARKUP = "<img src=x onerror=alert(1)> lunch"


def play_round(season, *names):
    seats = season.seat(*map(season.register, names))
    walk_in_circles(seats)
    season.await_scored()


@pytest.fixture
def at_terminal(admin_cli, programs):
    """Runs a command on a pseudo-terminal where `typed` waits. Gives its status and its stderr."""

    def run(typed, *arguments):
        keyboard, terminal = os.openpty()
        with open(keyboard, "r+b", buffering=0) as user, open(terminal, "rb") as line:
            user.write(typed.encode())
            status = subprocess.run(
                [BIN / "darkforest", *arguments],
                env=programs.environment | {k: str(v) for k, v in admin_cli.env.items()},
                stdin=line,
                stdout=subprocess.DEVNULL,
                stderr=line,
                timeout=PATIENCE,
                check=False,
            ).returncode
            os.write(terminal, b"\0")
            shown = b""
            while not shown.endswith(b"\0"):
                shown += user.read(4096)
        return status, shown[:-1].decode()

    return run


@pytest.mark.usefixtures("match_service")
def test_results_follow_the_referee_until_they_are_final(registry, admin_cli, user_cli):
    season = registry.create_season(**ARENA, rounds=1, matches=MEADOW)
    play_round(season, "alice", "bob")
    admin_cli("adjust", "alice", "--points=100", "--reason", "a bonus")
    for command in (["status", "alice"], ["season", "show"], ["standings"]):
        assert "provisional" in user_cli(*command)
    assert season.show().winner == "alice"

    registry.stop()
    registry.start()
    assert "won by bob (provisional)" in admin_cli("ban", "alice", "--reason", "two accounts")
    assert "won by alice" in admin_cli("unban", "alice", "--reason", "on appeal")
    admin_cli("match", "void", 1, "--reason", "a bad map")
    assert "has 60 points" in admin_cli("adjust", "alice", "--points=-40", "--reason", "late")
    user_cli("export", "season", "-o", "early.export")
    assert "won by alice (provisional)" in user_cli("audit", "early.export")

    admin_cli("season", "finalise")
    assert "finalised" in admin_cli.fails("ban", "alice")
    assert "provisional" not in user_cli("standings") + user_cli("season", "show")
    user_cli("export", "season", "-o", "season.export")
    audit = user_cli("audit", "season.export")
    assert "as the registry shows them" in audit
    decisions = audit.partition("The organiser's decisions:")[2]
    for reason in ("a bonus", "two accounts", "on appeal", "a bad map", "-40: late", "final"):
        assert reason in decisions


@pytest.mark.one_database
@pytest.mark.usefixtures("match_service")
def test_a_new_name_is_shown_in_old_matches_too(registry, admin_cli, user_cli, web):
    season = registry.create_season(**ARENA, rounds=1, matches=MEADOW)
    play_round(season, "mallory", "bob")
    page = web.follow("/api/seasons/1/live")
    page.next("overview")
    admin_cli("rename", "mallory", "Team 7")

    overview = page.next("overview", lambda shown: shown["feed"][0]["kind"] == "renamed")
    page.close()
    user_cli("replay", "get", 1, "-o", "1.replay")
    for shown in (
        json.dumps(overview),
        json.dumps(web.ask("/api/seasons/1/matches/1/replay/header").json()),
        user_cli("standings"),
        user_cli("matches", "--json"),
        user_cli("events", "--json"),
        user_cli("report", "--json"),
        user_cli("replay", "verify", "1.replay"),
        user_cli("replay", "show", "1.replay", "--seat", "Team 7"),
    ):
        assert "Team 7" in shown
        assert "mallory" not in shown
    user_cli("export", "season", "-o", "season.export")
    assert "mallory was renamed Team 7" in user_cli("audit", "season.export")


@pytest.mark.one_database
def test_a_new_name_reaches_a_running_match(registry, match_service, admin_cli):
    season = registry.create_season(**ARENA, matches=DUEL)
    killer, victim = season.seat(season.register("mallory"), season.register("bob"))
    watch = match_service.caller(None).Watch(season=season.id, match=1)
    assert next(watch).opened.seats[0].name == "mallory"
    admin_cli("rename", "mallory", "Team 7")
    killer.answer()
    victim.answer()
    assert next(m for m in watch if m.HasField("opened")).opened.seats[0].name == "Team 7"
    watch.cancel()

    killer.send(1, "tr;s-1" if "E" in killer.expect("view").right else "tl;s-1")
    victim.answer()
    assert victim.expect("died").killer == "Team 7"


@pytest.mark.one_database
def test_a_renamed_player_keeps_the_token_saved_under_the_old_name(
    registry, admin_cli, user_cli, programs
):
    registry.create_season()
    for name in ("mallory", "bob"):
        user_cli("register", name)
    admin_cli("rename", "mallory", "Team 7")
    for name in ("mallory", "Team 7"):
        assert user_cli.json("status", "--player", name)["player"]["name"] == "Team 7"
    assert user_cli.json("register", "mallory")["repeat"]
    code = "import darkforest; print(darkforest.Player.find().status().player.name)"
    env = {"PYTHONPATH": ROOT / "clients/python/src", "DARKFOREST_PLAYER": "mallory"}
    assert programs.run(sys.executable, "-c", code, env=user_cli.env | env) == "Team 7\n"


@pytest.mark.one_database
def test_a_rename_is_not_held_back_by_a_freeze(registry, admin_cli, user_cli):
    end = int(time.time()) + 3600
    season = registry.create_season(**ARENA, end=end)
    season.register("mallory")
    season.update(freeze_seconds=3600)
    wait_until(lambda: season.show().frozen_at)
    admin_cli("rename", "mallory", "Team 7")
    for shown in (user_cli("standings"), user_cli("events")):
        assert "Team 7" in shown
        assert "mallory" not in shown
    user_cli("export", "season", "-o", "season.export")
    assert "keeps every rule" in user_cli("audit", "season.export")


@pytest.mark.one_database
@pytest.mark.usefixtures("match_service")
def test_an_announcement_reaches_bots_in_mid_match(registry, admin_cli, user_cli, programs):
    season = registry.create_season(**ARENA, matches={"min_players": 3})
    package = season.register("py").env | {"PYTHONPATH": ROOT / "clients/python/src"}
    code = "import darkforest; darkforest.run(lambda view: None)"
    bots = [
        user_cli.using(season.register("cpp").env).start("bot", "idle"),
        programs.start(sys.executable, "-c", code, env=package),
    ]
    season.register("slow").play_until(0)
    admin_cli("announce", "lunch is served")
    for bot in bots:
        bot.wait_for("the organiser announces: lunch is served")
    assert season.matches(state="MATCH_STATE_RUNNING")
    assert "lunch is served" in user_cli("status", "py")
    assert "lunch is served" in user_cli("events")


@pytest.mark.one_database
def test_the_page_shows_an_announcement_as_text(registry, admin_cli, web, browser):
    registry.create_season(**ARENA)
    browser.open(web.port, "/season/1")
    browser.find(".hero")
    admin_cli("announce", MARKUP)
    browser.find(".announcement", MARKUP)
    browser.open(web.port, "/season/1/screen")
    browser.find(".screen .announcement", MARKUP)
    admin_cli("season", "end")
    browser.find(".winner", "provisional")


@pytest.mark.one_database
@pytest.mark.usefixtures("match_service")
def test_a_player_unbanned_in_mid_match_is_seated_in_the_next(registry, admin_cli):
    season = registry.create_season(**ARENA, matches=MEADOW | {"ticks": 1})
    alice, bob = season.register("alice"), season.register("bob")
    seats = season.seat(alice, bob)
    admin_cli("ban", "alice")
    admin_cli("unban", "alice")
    wait = alice.AwaitSeat()
    assert next(wait).HasField("waiting")
    for seat in seats:
        seat.send(0, "tu")
    season.seat(bob, after_match=1)
    assert list(wait)[-1].seat.match == 2


@pytest.mark.one_database
def test_at_a_terminal_what_shortens_a_season_asks_first(
    registry, admin_cli, at_terminal, tmp_path
):
    end = int(time.time()) + 48 * 3600
    season = registry.create_season(**ARENA, end=end)
    file = tmp_path / "season.toml"
    file.write_text(time.strftime("end = %Y-%m-%dT%H:%M:%SZ", time.gmtime(end)))
    assert "Moved the end later by 2h" in admin_cli("season", "extend", "2h")
    for change, warning in [
        (["--set", "end=+2h"], "sooner"),
        ([file], "2h sooner"),
        (["--set", "rounds=3"], "after round 3"),
    ]:
        status, shown = at_terminal("\n", "season", "update", *change)
        assert (status, warning in shown, "[y/N]" in shown) == (1, True, True), shown
    assert "2h sooner" in admin_cli.fails("season", "update", file)
    assert season.show().settings.end == end + 7200
    assert at_terminal("", "season", "update", "--set", "end=+72h") == (0, "")
    assert at_terminal("", "season", "update", file, "--yes") == (0, "")
    admin_cli("season", "update", "--set", "end=+2h")
    assert season.show().settings.end < end

    for command, field in [("end", "ended_at"), ("finalise", "finalised_at")]:
        assert at_terminal("n\n", "season", command)[0] == 1
        assert not getattr(season.show(), field)
        assert at_terminal("y\n", "season", command)[0] == 0
        assert getattr(season.show(), field)
