"""`darkforest sim` with programs of one's own among the bots."""

import json
import shlex
from pathlib import Path

from harness import BIN
from harness.waiting import PATIENCE, wait_until

DARKFOREST = shlex.quote(str(BIN / "darkforest"))
IDLE = f"exec:{DARKFOREST} bot idle"

# Notes the ids of a child, and of a grandchild that leaves both its parent and its session.
SPAWN = (
    "sleep 600 & echo $! > pids; "
    "(setsid sh -c 'echo $$ >> pids; touch ready; exec sleep 600' &); "
    "until [ -e ready ]; do sleep 0.05; done; "
)


def left_behind(tmp_path):
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) == 2
    return [pid for pid in pids if Path("/proc", pid).exists()]


def sim(*bots):
    lineup = [word for bot in bots for word in ("--bot", bot)]
    return ["sim", *lineup, "--matches", 3, "--ticks", 30]


def test_programs_play_among_house_bots_and_one_seed_gives_one_result(cli, tmp_path):
    # A long tick, so that a busy machine cannot make a chain late.
    (tmp_path / "slow.toml").write_text(
        f'name = "Slow"\nstart = "+0s"\nmode = "forever"\n[matches]\ntick = "{PATIENCE}s"\n'
    )
    command = [*sim("gatherer:4", IDLE, IDLE), "--season", "slow.toml", "--bot-timeout", "90s"]
    # The programs must not be sent to the contest that the author's shell points at.
    report = cli.using(DARKFOREST_TOKEN_FILE="contest.token").json(*command, "--replays", "kept")
    points = {bot["name"]: bot["mean_points"] for bot in report["bots"]}
    assert points["gatherer"] > 0
    assert points[IDLE] == 0
    assert cli.json(*command) == report
    assert cli.json(*command, "--seed", 2)["bots"] != report["bots"]

    assert len(list((tmp_path / "kept").iterdir())) == 3
    assert len(json.loads(cli("replay", "export", "kept/match-3.replay"))["ticks"]) == 30


def test_a_program_that_plays_well_leaves_no_process(cli, tmp_path):
    cli(*sim(f"exec:{SPAWN}{DARKFOREST} bot idle"), "--bot-timeout", "90s")
    assert left_behind(tmp_path) == []


def test_a_crash_is_reported_with_its_stderr(cli, tmp_path):
    (tmp_path / "bot.sh").write_text(f"{SPAWN}echo 'no such lane' >&2; exit 3")
    report = cli.fails(*sim("exec:sh bot.sh", "wanderer"), "--bot-timeout", "90s")
    assert "`sh bot.sh` exited with status 3" in report
    assert "no such lane" in report
    assert left_behind(tmp_path) == []


def test_a_program_that_never_asks_for_a_seat_is_reported(cli):
    assert "did not ask for a seat" in cli.fails(*sim("exec:sleep 600"), "--bot-timeout", "1s")


def test_a_program_that_hangs_in_a_match_is_reported(cli):
    # Takes its seat, and then waits for keys that never come.
    hung = f"exec:sleep 600 | {DARKFOREST} play --live --json > /dev/null"
    # Each match is shorter than the timeout, which must be long enough for the program to start.
    for timeout in ("4s", "30s", "90s"):
        report = cli.fails("sim", "--bot", hung, "--ticks", 2, "--bot-timeout", timeout)
        if "match 1: seated" in report:
            break
    assert f"sent no valid chain for {timeout}" in report


def test_killing_sim_ends_the_programs_too(cli, tmp_path):
    process = cli.start(*sim(f"exec:{SPAWN}wait"), "--bot-timeout", "90s")
    wait_until((tmp_path / "ready").exists)
    process.kill()
    wait_until(lambda: not left_behind(tmp_path))
