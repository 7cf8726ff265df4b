"""The bots on bare stubs, each in a real match, and our two clients wherever all must be alike."""

import functools
import shutil
import signal
import subprocess
import sys

import pytest

from harness import BIN, BUILD, ROOT
from harness.certificates import Authority
from harness.examples import EXAMPLES, start_example_bot
from harness.meddler import Meddler
from harness.seasons import MEADOW
from harness.services import MatchService, Registry
from harness.stand_ins import Obstacle
from harness.time_limit import restart_clock
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database

BUILT = BUILD / "examples"
SOLO_SEASON = """
name = "Solo"
start = "+0s"
mode = "forever"
registration = "open"
matches = { ticks = 3, lockstep = true, min_players = 1, round_break = "1s" }
"""
LANGUAGES = ["cpp", "go", "node", "python"]
PACKAGE_BOT = "import darkforest; darkforest.run(lambda view: None)"


@functools.cache
def build_go():
    subprocess.run([EXAMPLES / "go/build", BUILT / "go"], check=True)
    return [BUILT / "go/bot"]


@functools.cache
def build_node():
    shutil.copytree(EXAMPLES / "node", BUILT / "node", dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=BUILT / "node", check=True)
    return ["node", BUILT / "node/bot.js", ROOT / "proto"]


@pytest.fixture(scope="module", params=LANGUAGES)
def start_bot(request):
    if request.param == "python":
        return start_example_bot
    restart_clock(600)
    command = {
        "cpp": lambda: [BUILT / "example_bot"],
        "go": build_go,
        "node": build_node,
        "command": lambda: [BIN / "darkforest", "bot", "idle"],
        "package": lambda: [sys.executable, "-c", PACKAGE_BOT],
    }[request.param]()
    package = {"PYTHONPATH": ROOT / "clients/python/src"}
    return lambda programs, env: programs.start(*command, env=env | package)


every_bot = pytest.mark.parametrize("start_bot", [*LANGUAGES, "command", "package"], indirect=True)


@every_bot
def test_it_waits_for_a_seat_through_a_restart_of_the_registry(
    start_bot, registry, match_service, programs
):
    season = registry.create_season(matches=MEADOW | {"round_break_ms": 600_000})
    alice, pacer = season.register("alice"), season.register("pacer")
    start_bot(programs, alice.env)
    # The break begins only once both are waiting.
    wait_until(lambda: "opens in" in next(pacer.AwaitSeat()).waiting.reason)
    registry.stop()
    registry.start()
    season.update(matches={"round_break_ms": 0})
    # In lockstep, the match gets on only while the bot answers.
    pacer.play_until(2)


@pytest.mark.parametrize("start_bot", [*LANGUAGES, "package"], indirect=True)
def test_it_asks_again_after_a_shutdown_that_fell_between_two_calls(start_bot, registry, programs):
    """The next call finds its connection closed and nothing listening, so gRPC's retry hangs."""
    season = registry.create_season()
    with Meddler(registry, f"127.0.0.1:{programs.reserve_port()}") as old:
        bot = start_bot(
            programs, season.register("alice").env | {"DARKFOREST_REGISTRY": old.address}
        )
        bot.wait_for("shutting_down")
        bot.signal(signal.SIGSTOP)
    bot.signal(signal.SIGCONT)
    bot.wait_for("(?i)connect")
    with Meddler(registry, old.address) as new:
        wait_until(lambda: new.asked_for_a_seat)


@every_bot
@pytest.mark.parametrize("lost_matches", [1, 3])
def test_it_answers_every_tick_after_a_restore(start_bot, programs, cli, tmp_path, lost_matches):
    database = tmp_path / "registry.db"
    registry = Registry(programs, database)
    match_service = MatchService(programs, registry)
    season = registry.create_season(matches=MEADOW)
    alice, pacer = season.register("alice"), season.register("pacer")
    cli("backup", "--database", database, "-o", "before.backup")
    start_bot(programs, alice.env)
    for match in range(1, lost_matches):
        pacer.play_until(9).send(9, "tu")
        season.await_scored(match)
    pacer.play_until(6)

    registry.stop()
    match_service.kill()
    for file in tmp_path.glob("registry.db*"):
        file.unlink()
    cli("restore", "before.backup", "--database", database, "--replaces", "lost")
    registry.start()
    match_service.start()

    assert pacer.play_until(3).assignment.match == 1
    match_service.stop()
    match_service.start()
    pacer.play_until(9).send(9, "tu")
    season.await_scored()


def test_it_plays_reconnects_checks_in_and_leaves(start_bot, registry, match_service, programs):
    season = registry.create_season(
        check_in={"interval_seconds": 3600, "grace_seconds": 3600}, matches=MEADOW | {"ticks": 40}
    )
    alice, pacer = season.register("alice"), season.register("pacer")
    bot = start_bot(programs, alice.env)

    pacer.play_until(10)
    match_service.stop()
    match_service.start()
    registry.admin.HoldRounds(season=season.id, paused=True)
    pacer.play_until(39).send(39, "tu")
    assert season.await_scored().result.seats[0].score > 0

    (check_in,) = wait_until(lambda: season.events("checked_in"))
    assert (check_in.name, check_in.early_streak) == ("alice", 0)
    assert any(check_in.entropy)

    registry.admin.EndSeason(season=season.id)
    assert bot.wait() == 0


def test_it_exits_when_replaced_or_given_a_wrong_token(
    start_bot, registry, match_service, programs
):
    season = registry.create_season(matches=MEADOW)
    alice, pacer = season.register("alice"), season.register("pacer")
    bot = start_bot(programs, alice.env)
    pacer.play_until(1)
    alice.play_until(1)
    assert bot.wait() == 0
    assert "replaced" in bot.stderr

    stranger = start_bot(programs, season.env | {"DARKFOREST_TOKEN": "0" * 64})
    assert stranger.wait() == 1
    assert "unknown_token" in stranger.stderr


def test_it_reaches_loopback_without_the_proxy(start_bot, registry, match_service, programs):
    season = registry.create_season(matches=MEADOW | {"min_players": 1})
    with Obstacle() as proxy:
        start_bot(programs, season.register("alice").env | proxy.as_proxy)
        season.await_scored()
    assert proxy.asked == []


def test_it_plays_over_tls(start_bot, programs, cli, tmp_path):
    authority, port = Authority(tmp_path), programs.reserve_port(3)
    env = {"DARKFOREST_CA_FILE": authority.file, "DARKFOREST_REGISTRY": f"127.0.0.1:{port}"}
    (tmp_path / "season.toml").write_text(SOLO_SEASON)
    cli.start("up", "--port", port, "--season", "season.toml", *authority.flags).wait_for("is up")
    cli.using(env)("register", "alice")
    token = next((tmp_path / "config").rglob("*.token")).read_text().strip()
    start_bot(programs, env | {"DARKFOREST_TOKEN": token}).wait_for("match 1: (died|finished)")


def test_the_python_bot_joins_as_a_guest_without_a_token(registry, match_service, programs):
    season = registry.create_season(matches=MEADOW | {"min_players": 1, "round_break_ms": 100})
    name = start_example_bot(programs, season.env).wait_for(r"registered as (\S+)")[1]
    assert [seat.name for seat in season.await_scored().seats] == [name]
