"""`darkforest sim --sandbox`. The guards themselves are tried in tests/tools/sandbox."""

import json
import os
from pathlib import Path

import pytest

from harness import BIN
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database
SIM = ["sim", "--sandbox", "--bot", "idle", "--matches", 2, "--ticks", 5, "--threads", 1]

SLOW_AT_TICK_2 = """
import darkforest, time

def bot(view):
    end = time.process_time() + 0.3 * (view.tick == 2)
    while time.process_time() < end:
        pass
    return "tl"

darkforest.run(bot)
"""


def processes_marked(mark):
    def command(process):
        try:
            return (process / "cmdline").read_bytes()
        except OSError:
            return b""

    return [each for each in Path("/proc").glob("[0-9]*") if mark.encode() in command(each)]


def test_a_bot_is_judged_by_its_seasons_limits(cli, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_AT_TICK_2)
    (tmp_path / "hoard.py").write_text("held = b'x' * (60 << 20)" + SLOW_AT_TICK_2)
    (tmp_path / "season.toml").write_text('[submissions]\ntick_cpu = "1s"\nmemory = "48MiB"\n')

    def slow_ticks(*options):
        return int(cli.json(*SIM, "slow.py", *options)["bots"][1]["program"]["slow_ticks"])

    assert slow_ticks() == 2
    assert slow_ticks("--season", "season.toml") == 0
    failure = cli.fails(*SIM, "hoard.py", "--season", "season.toml")
    assert "`hoard.py` in seat 1 used more than 48MiB of memory" in failure
    assert " --sandbox " in failure


def test_nothing_runs_without_a_sandbox(cli, tmp_path):
    (tmp_path / "bot.py").write_text("open('ran', 'w')")
    assert "apt install bubblewrap" in cli.using(PATH=tmp_path).fails(*SIM, "bot.py")
    assert "not a command" in cli.fails(*SIM, "pipe:touch ran")
    assert not (tmp_path / "ran").exists()


def test_nothing_outlives_sigkill(cli, tmp_path):
    mark = f"outlive-{os.getpid()}-mark"
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/bot.toml").write_text(
        f"build = '''trap '' TERM HUP; setsid sh -c 'sleep 100; : {mark}' & sleep 100'''\n"
        "run = 'true'\n"
    )
    (tmp_path / "tmp").mkdir()
    sim = cli.using(TMPDIR=tmp_path / "tmp").start(*SIM, "bot")
    # Two are bubblewrap's, and two are shells.
    wait_until(lambda: len(processes_marked(mark)) >= 4)
    sim.kill()
    wait_until(lambda: not processes_marked(mark), patience=30)
    assert not list((tmp_path / "tmp").iterdir())


def test_an_ordinary_user_can_sandbox_where_part_of_proc_is_hidden_as_in_a_pod(programs, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_AT_TICK_2)
    pod = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", "/dev/null", "/proc/uptime"]
    pod += ["--tmpfs", "/mnt", "--chdir", "/mnt"]
    for file in (BIN / "darkforest", tmp_path / "slow.py"):
        pod += ["--ro-bind", file, f"/mnt/{file.name}"]
    if os.getuid() == 0:
        pod += ["setpriv", "--reuid=65532", "--regid=65532", "--clear-groups"]
    report = programs.run("/usr/bin/env", *pod, "./darkforest", *SIM, "slow.py", "--json")
    assert int(json.loads(report)["bots"][1]["program"]["slow_ticks"]) == 2
