"""`darkforest runner`, through faults and shortages."""

import contextlib
import os
import signal
import sqlite3
from pathlib import Path

import grpc
import pytest

from harness import BIN
from harness.runners import COUNTING_BOT, SUBMITTED, Runner, enter_bots
from harness.seasons import MEADOW, Seat, merged
from harness.services import RUNNER_TOKEN
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database


def open_paused(registry, **settings):
    season = registry.create_season(**merged(SUBMITTED | {"matches": MEADOW}, settings))
    registry.admin.HoldRounds(season=season.id, paused=True)
    return season


def test_a_match_outlasts_its_runners_and_no_bot_loses_a_tick(registry, match_service, programs):
    season = open_paused(registry, bots="BOTS_EITHER", rounds=2)
    runner = Runner(programs, registry)
    away, present, _ = enter_bots(season, 3)
    waiting = present.AwaitSeat()
    next(waiting)
    registry.admin.HoldRounds(paused=False)
    seat = Seat(present.token, list(waiting)[-1].seat)
    versions = {each.name: each.version for each in season.matches()[0].seats}
    assert (versions[away.name], versions[present.name]) == (1, 0)

    # The connected player holds the match still at each step.
    for _ in range(3):
        seat.answer()
    runner.kill()
    runner.start()
    for _ in range(3):
        seat.answer()
    assert runner.process.stop() == 0
    wait_until(lambda: "runner" in season.show().waiting_for)
    runner.start()
    season.update(bots="BOTS_SUBMITTED")
    for _ in range(4):
        seat.answer()
    assert list(season.await_scored(1).missed_ticks) == [0, 0, 0]

    second = season.await_scored(2)
    assert [each.version for each in second.seats] == [1, 1, 1]
    assert list(second.missed_ticks) == [0, 0, 0]
    assert runner.metric("bot_starts_total") == 3, "two of them were still warm"


def test_more_bots_than_fit_wait_for_a_runner_and_then_all_play(registry, match_service, programs):
    season = open_paused(registry, rounds=2)
    runner = Runner(programs, registry)
    players = enter_bots(season, 9)
    assert runner.process.stop() == 0
    wait_until(lambda: registry.anyone.ListLanguages().runners == 0)
    registry.admin.HoldRounds(paused=False)
    wait_until(lambda: "runner" in season.show().waiting_for)
    assert not season.matches()

    runner = Runner(programs, registry, "--memory", "32MiB")
    wait_until(lambda: all(player.show().matches == 2 for player in players))
    assert [sum(match.missed_ticks) for match in season.matches()] == [0] * 6
    assert "one at a time" in runner.process.stderr
    assert runner.metric("bot_starts_total") > len(players), "idle ones made room"


def test_a_damaged_build_costs_only_its_own_seat(database, registry, match_service, programs):
    season = open_paused(registry, rounds=1)
    runner = Runner(programs, registry)
    unlucky, other = enter_bots(season, 2)
    with sqlite3.connect(database) as stored:
        stored.execute("UPDATE version_parts SET body = x'00' WHERE player = 1 AND part = 1")
    registry.admin.HoldRounds(paused=False)

    match = season.await_scored(1)
    missed = {seat.name: ticks for seat, ticks in zip(match.seats, match.missed_ticks, strict=True)}
    assert missed[other.name] == 0 < missed[unlucky.name]
    runner.process.wait_for("the stored build of player 1 is damaged")

    def lost_ticks():
        with contextlib.suppress(grpc.RpcError):
            return unlucky.GetBotLog().log.lost

    (lost,) = wait_until(lost_ticks)
    assert "build is damaged" in lost.reason


def test_bots_that_outgrow_the_runner_make_a_match_wait(registry, match_service, programs):
    grows = 'if kind == "match" and line.split()[2] == "77": held = b"x" * (100 << 20)\n    '
    source = COUNTING_BOT.replace('if kind == "match"', grows + 'if kind == "match"')
    season = open_paused(registry, matches={"max_seats": 2})
    runner = Runner(programs, registry, "--memory", "380MiB")
    players = enter_bots(season, 4, source)
    registry.admin.HoldRounds(paused=False)
    wait_until(lambda: all(player.show().matches for player in players))

    # These matches stand at their first tick for as long as the test lasts.
    season.update(matches={"ticks": 77, "lockstep": False})
    runner.process.wait_for(r"handed back match \d+ of season 1: the bots here hold more than")
    wait_until(lambda: (runner.metric("matches"), runner.metric("matches_waiting")) == (1, 1))
    assert runner.metric("lost_ticks_total") == 0


def test_the_first_process_of_a_container_reaps_what_sandboxes_leave(registry, programs):
    contain = ["bwrap", "--unshare-pid", "--as-pid-1", "--dev-bind", "/", "/", "--proc", "/proc"]
    command = [BIN / "darkforest", "runner", "--registry", registry.address]
    container = programs.start(*contain, *command, env={"DARKFOREST_RUNNER_TOKEN": RUNNER_TOKEN})
    enter_bots(open_paused(registry), 3)

    def children(pid):
        return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()

    (first,) = children(container.pid)
    wait_until(lambda: len(children(first)) == 1)
    os.kill(int(first), signal.SIGTERM)
    assert container.wait() == 0


def test_a_runner_needs_the_runners_token(admin_cli):
    assert "--runner-token-file" in admin_cli.fails("runner")
    assert "invalid_size: --memory" in admin_cli.fails("runner", "--memory", "8")
    assert "token" in admin_cli.using(DARKFOREST_RUNNER_TOKEN="c" * 64).fails("runner")
