"""`darkforest sim` with programs that speak gRPC among the bots."""

import json
import shlex
import sys
from pathlib import Path

from harness import BIN, ROOT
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


def python_bot(cli, tmp_path, body):
    """The CLI and the bot for a Python program with this `body`."""
    (tmp_path / "bot.py").write_text(f"import darkforest, time\n{body}\n")
    return cli.using(PYTHONPATH=ROOT / "clients/python/src"), f"exec:{sys.executable} bot.py"


def slow_season(tmp_path):
    """A long tick, so that a busy machine cannot make a chain late."""
    (tmp_path / "slow.toml").write_text(
        f'name = "Slow"\nstart = "+0s"\nmode = "forever"\n[matches]\ntick = "{PATIENCE}s"\n'
    )
    return ["--season", "slow.toml", "--bot-timeout", "90s"]


def results(report):
    """Without the think times, which differ from run to run."""
    return [bot | {"program": None} for bot in report["bots"]]


def test_programs_play_among_house_bots_and_one_seed_gives_one_result(cli, tmp_path):
    command = [*sim("gatherer:4", f"2:{IDLE}"), *slow_season(tmp_path)]
    # The programs must not be sent to the contest that the author's shell points at.
    report = cli.using(DARKFOREST_TOKEN_FILE="contest.token").json(*command, "--replays", "kept")
    points = {bot["name"]: bot["mean_points"] for bot in report["bots"]}
    assert points["gatherer"] > 0
    assert points[IDLE] == 0
    assert results(cli.json(*command, "--threads", 2)) == results(report)
    assert results(cli.json(*command, "--seed", 2)) != results(report)

    assert len(list((tmp_path / "kept").iterdir())) == 3
    assert len(json.loads(cli("replay", "export", "kept/match-3.replay"))["ticks"]) == 30


def test_a_program_that_plays_well_leaves_no_process(cli, tmp_path):
    cli(*sim(f"exec:{SPAWN}{DARKFOREST} bot idle"), "--bot-timeout", "90s")
    assert left_behind(tmp_path) == []


def test_a_crash_is_reported_with_its_stderr(cli, tmp_path):
    (tmp_path / "bot.sh").write_text(f"{SPAWN}echo 'no such lane' >&2; exit 3")
    report = cli.fails(*sim("exec:sh bot.sh", "wanderer"), "--bot-timeout", "90s")
    assert "match 1 of seed 1, at tick 0, `exec:sh bot.sh` in seat 0 exited with status 3" in report
    assert "no such lane" in report
    assert left_behind(tmp_path) == []


def test_a_program_that_never_asks_for_a_seat_is_reported(cli):
    assert "did not ask for a seat" in cli.fails(*sim("exec:sleep 600"), "--bot-timeout", "1s")


def test_a_hang_is_blamed_on_the_tick_where_it_began(cli, tmp_path):
    cli, bot = python_bot(
        cli,
        tmp_path,
        "darkforest.run(lambda v: 'tr' if v.tick < 2 else print('hm') or time.sleep(600))",
    )
    # The match is shorter than the timeout, which must be long enough for the program to start.
    for timeout in ("4s", "20s", "45s"):
        report = cli.fails("sim", "--bot", bot, "--ticks", 3, "--bot-timeout", timeout)
        if "\nhm\n" in report:
            break
    assert "match 1 of seed 1, at tick 2" in report
    assert f"did not send a chain for {timeout}" in report
    assert report.endswith("--seed 1 --only 1\n")


def test_refusals_are_counted_and_a_program_gets_to_close_its_files(cli, tmp_path):
    cli, bot = python_bot(
        cli,
        tmp_path,
        "with open('ticks', 'w') as file:\n"
        "    darkforest.run(lambda view: print(view.tick, file=file) or 'jump')",
    )
    piped = "pipe:while read k t r; do [ $k = view ] && echo $t w w; done"
    report = cli.json(*sim(bot, piped), *slow_season(tmp_path), "--logs", "logs")
    for row, chain in zip(report["bots"], ("jump", "w w"), strict=True):
        program = row["program"]
        assert (program["refused"], program["slow_ticks"]) == (90, 0)
        assert f'tick 0: "{chain}": step 1' in program["first_refusal"]
        assert program["worst_think_ms"] >= program["median_think_ms"] > 0
    assert len((tmp_path / "ticks").read_text().split()) == 90
    assert any("chain refused" in log.read_text() for log in (tmp_path / "logs").iterdir())


def test_killing_sim_ends_the_programs_too(cli, tmp_path):
    process = cli.start(*sim(f"pipe:{SPAWN}cat > /dev/null"), "--bot-timeout=90s", "--threads=1")
    wait_until((tmp_path / "ready").exists)
    process.kill()
    wait_until(lambda: not left_behind(tmp_path))
