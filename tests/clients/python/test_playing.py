"""A bot's file, run as its author runs it, in a real season."""

import json
import sys

import pytest

from darkforest import replay_views
from harness import ROOT
from harness.seasons import MEADOW
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database

# Walks in a square, and prints each view that it is given.
BOT = """
import json
import darkforest

def bot(view):
    print(json.dumps([view.tick, view.center, view.last_chain, view.seconds == 0]), flush=True)
    {extra}
    return view.facing.clockwise.turn + ";w"

darkforest.run(bot)
"""


@pytest.fixture
def start_bot(programs, tmp_path):
    def start(env, *arguments, extra=""):
        (tmp_path / "bot.py").write_text(BOT.format(extra=extra))
        env = env | {"PYTHONPATH": ROOT / "clients/python/src"}
        return programs.start(sys.executable, "bot.py", *arguments, env=env)

    return start


def views_given(bot):
    return [json.loads(line) for line in bot.stdout.splitlines()]


def finish(season, pacer):
    season.registry.admin.HoldRounds(season=season.id, paused=True)
    pacer.play_until(19).send(19, "tu")
    return season.await_scored()


@pytest.fixture
def season(registry, match_service):
    check_in = {"interval_seconds": 3600, "grace_seconds": 3600}
    return registry.create_season(check_in=check_in, matches=MEADOW | {"ticks": 20})


def test_it_registers_plays_checks_in_and_leaves_at_the_end(season, start_bot):
    bot = start_bot(season.env, "--name", "alice")
    bot.wait_for(r"registered as alice; the token is in \S+\.token")
    pacer = season.register("pacer")
    pacer.play_until(1)
    assert [award.name for award in finish(season, pacer).awards] == ["alice"]
    bot.wait_for("checked in: outcome -?[0-9]+, verified")
    assert [roll.early_streak for roll in season.events("checked_in")] == [0]

    season.registry.admin.EndSeason(season=season.id)
    assert bot.wait() == 0


def test_it_goes_on_from_a_voided_match(season, start_bot):
    alice, pacer = season.register("alice"), season.register("pacer")
    bot = start_bot(alice.env)
    pacer.play_until(1)
    season.registry.admin.VoidMatch(season=season.id, match=1, reason="spoilt")
    bot.wait_for("match 1: voided")
    pacer.play_until(1)
    bot.wait_for("playing match 2")


def test_each_tick_comes_once_whatever_is_killed(season, registry, match_service, start_bot):
    alice, pacer = season.register("alice"), season.register("pacer")
    bot = start_bot(alice.env)
    for tick, service in ((5, match_service), (10, registry)):
        pacer.play_until(tick)
        wait_until(lambda tick=tick: len(views_given(bot)) > tick)
        service.kill()
        service.start()
    finish(season, pacer)
    assert [tick for tick, *_ in views_given(bot)] == list(range(20))
    assert all(last_chain for _, _, last_chain, _ in views_given(bot)[1:])


def test_a_restarted_bot_is_given_the_views_it_missed(season, start_bot, cli, tmp_path):
    alice, pacer = season.register("alice"), season.register("pacer")
    first = start_bot(alice.env)
    pacer.play_until(8)
    second = start_bot(alice.env)
    assert first.wait() == 0
    finish(season, pacer)
    assert [closed for *_, closed in views_given(second)] == [True] * 8 + [False] * 12

    cli.using(season.env)("replay", "get", "1", "-o", "match.replay")
    (tmp_path / "match.json").write_text(cli("replay", "export", "match.replay", "--full"))
    replayed = replay_views(tmp_path / "match.json", "alice")
    assert (replayed[0].settings.ticks, replayed[0].seats) == (20, 2)
    assert [[view.tick, view.center, view.last_chain] for view in replayed] == [
        given[:3] for given in views_given(second)
    ]


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [("1 / 0", "ZeroDivisionError"), ("return 'jump'", "chain refused"), ("return 7", "not 7")],
)
def test_a_mistake_costs_one_tick_of_a_contest(season, start_bot, mistake, complaint):
    alice, pacer = season.register("alice"), season.register("pacer")
    bot = start_bot(alice.env, extra=f"if view.tick == 3: {mistake}")
    pacer.play_until(1)
    finish(season, pacer)
    assert len(views_given(bot)) == 20
    assert complaint in bot.stderr


def test_a_mistake_costs_one_tick_of_a_lockstep_arena(registry, match_service, start_bot):
    season = registry.create_season(mode="MODE_ARENA_ONLY", matches=MEADOW | {"min_players": 1})
    bot = start_bot(season.register("alice").env, extra="1 / (view.tick - 3)")
    bot.wait_for("match 1: survived")
    assert "ZeroDivisionError" in bot.stderr


def test_tick_0_waits_for_a_bot_to_set_up(registry, match_service, programs, tmp_path):
    matches = MEADOW | {"min_players": 1, "lockstep": False, "tick_ms": 60_000}
    season = registry.create_season(mode="MODE_ARENA_ONLY", matches=matches)
    (tmp_path / "bot.py").write_text("""
import time
import darkforest

@darkforest.per_match
def bot(settings, seats):
    time.sleep(2.5)
    return lambda view: print(f"{seats} {view.seats} {view.seconds:.3f} left", flush=True)

darkforest.run(bot)
""")
    env = season.register("alice").env | {"PYTHONPATH": ROOT / "clients/python/src"}
    bot = programs.start(sys.executable, "bot.py", env=env)
    bot.wait_for("left")
    seats, seats_in_view, seconds, *_ = bot.stdout.split()
    assert seats == seats_in_view == "1"
    assert float(seconds) > 57.6, "the set-up came out of tick 0"
    assert "refused" not in bot.stderr


def test_a_mistake_stops_a_trial(cli, tmp_path):
    (tmp_path / "bot.py").write_text(BOT.format(extra="1 / 0"))
    cli = cli.using(PYTHONPATH=ROOT / "clients/python/src")
    report = cli.fails("sim", "--bot", f"exec:{sys.executable} bot.py", "--bot-timeout", "90s")
    assert "exited with status 1" in report
    assert "ZeroDivisionError" in report


def test_a_bot_that_falls_behind_is_told_so_and_catches_up(season, start_bot, tmp_path):
    season.update(matches={"lockstep": False, "tick_ms": 200, "ticks": 1000})
    alice, pacer = season.register("alice"), season.register("pacer")
    think = """import os, time
    while not os.path.exists("go"): time.sleep(0.01)
    time.sleep(view.seconds / 2)"""
    bot = start_bot(alice.env, extra=think)
    pacer.play_until(12)
    (tmp_path / "go").touch()
    wait_until(lambda: any(last_chain for _, _, last_chain, _ in views_given(bot)))
    assert [closed for *_, closed in views_given(bot)[1:6]] == [True] * 5
    count, last = bot.wait_for(r"match 1: missed (\d+) ticks, up to tick (\d+)").groups()
    assert int(count) == int(last) + 1 >= 12


def test_a_name_finds_its_saved_player_in_any_case_and_an_invite_its_season(
    season, registry, start_bot
):
    env, code = {"DARKFOREST_REGISTRY": registry.address}, "7KQM-X2WD-9HFC-T4RB"

    def start_and_stop(*arguments):
        bot = start_bot(env, *arguments)
        bot.wait_for("waiting: ")
        bot.stop()

    start_and_stop("--name", "Heron")
    second = registry.create_season()
    start_and_stop("--name", "heron")
    assert (season.show().players, second.show().players) == (1, 0)

    registry.admin.CreateInvites(season=second.id, invites=[{"code": code}])
    start_and_stop("--name", "Heron", "--invite", code)
    assert (season.show().players, second.show().players) == (1, 1)


def test_it_checks_in_where_there_are_no_matches(season, start_bot):
    season.update(matches={"enabled": False})
    bot = start_bot(season.register("alice").env)
    bot.wait_for("no_matches")
    bot.wait_for("checked in")
    assert bot.running


def test_it_practises_on_a_contest_server_with_no_command_installed(
    season, match_service, start_bot
):
    practice = ["practice", "--server", match_service.address, "--matches", "2", "--ticks", "5"]
    unregistered = start_bot(season.env, *practice)
    assert unregistered.wait() == 1
    assert "register with --name" in unregistered.stderr
    for naming in (["--name", "alice"], []):
        bot = start_bot(season.env, *naming, *practice)
        assert bot.wait() == 0
        assert "mean points" in bot.stdout
