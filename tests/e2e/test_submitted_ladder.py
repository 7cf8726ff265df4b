"""The shipped ladder under `darkforest up`, with bots in four languages and some that misbehave."""

import re

import pytest

from harness.runners import COUNTING_BOT
from harness.time_limit import restart_clock
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database

# Each stands still, and misbehaves within a bound in the first ticks of a real match.
MISBEHAVING = """
import os, sys, time
def misbehave():
    {}
for line in sys.stdin:
    kind, number, *_ = line.split()
    if kind == "match":
        real = number == "10"
    if kind == "view":
        if real and number == "1":
            misbehave()
        print(number, flush=True)
"""
MISCHIEF = {
    "forker": """for _ in range(100):
        try:
            os.posix_spawn("/usr/bin/sleep", ["sleep", "60"], {})
        except OSError:
            return print("no more processes", file=sys.stderr)""",
    "hoarder": """held = b"x" * (320 << 20); time.sleep(2)""",
    "spinner": """end = time.process_time() + 0.1
    while time.process_time() < end: pass""",
}
EVIDENCE = {"forker": "no more processes", "hoarder": "of memory", "spinner": "of CPU time\\.\n"}
LANGUAGES = ["python", "cpp", "java", "javascript"]


@pytest.fixture
def up(programs, cli):
    """Starts the contest, and points `cli` at it."""
    port = programs.reserve_port(3)
    cli.env["DARKFOREST_REGISTRY"] = f"127.0.0.1:{port}"

    def start(*flags, **env):
        process = cli.using(env).start("up", "--data", "data", "--port", port, *flags)
        process.wait_for("Ctrl-C stops it")
        return process

    return start


def test_the_ladder_ranks_four_languages_above_mischief_through_a_kill(up, cli, tmp_path):
    preset = re.sub(r"(?m)^start = .*", 'start = "+0s"', cli("season", "init", "ladder"))
    preset = preset.replace("ticks = 300", "ticks = 60")
    (tmp_path / "ladder.toml").write_text(preset.replace('= "invite"', '= "open"'))
    contest = up("--season", "ladder.toml")
    assert "darkforest submit mybot" in contest.stdout
    admin = cli.using(DARKFOREST_TOKEN_FILE="data/admin.token")
    admin("season", "pause")
    bots = {language: language for language in LANGUAGES}
    for language in LANGUAGES:
        cli("new", language, language)
    for name, mischief in MISCHIEF.items():
        bots[name] = f"{name}.py"
        (tmp_path / bots[name]).write_text(MISBEHAVING.format(mischief))
    for name in bots:
        cli("register", name)
    for submit in [cli.start("submit", bot, "--player", name) for name, bot in bots.items()]:
        assert submit.wait() == 0, submit.stdout + submit.stderr
    admin("season", "resume")

    def standings():
        return [line["player"] for line in cli.json("standings")["standings"]]

    restart_clock()
    contest.wait_for("match 3 opened")
    contest.kill()
    restart_clock()
    up("--season", "ladder.toml")
    wait_until(lambda: standings()[0]["matches"] >= 5)
    restart_clock()
    wait_until(lambda: {player["name"] for player in standings()[:4]} == set(LANGUAGES))
    admin("season", "end")

    for match in cli.json("matches")["matches"]:
        missed = zip(match["seats"], match["missed_ticks"], strict=False)
        assert not [seat for seat, ticks in missed if ticks and seat["name"] in LANGUAGES]
    for name, evidence in EVIDENCE.items():
        logs = (cli("logs", match, "--player", name) for match in (4, 5))
        assert any(re.search(evidence, log) for log in logs)
    cli("export", "season", "-o", "season.export")
    cli("audit", "season.export")


def test_up_becomes_a_runner_for_a_later_season_or_says_what_to_install(up, cli, tmp_path):
    (tmp_path / "cup.toml").write_text('name = "Cup"\nstart = "+0s"\nmode = "arena_only"\n')
    (tmp_path / "ladder.toml").write_text(cli("season", "init", "ladder"))
    contest = up("--season", "cup.toml", PATH=tmp_path)
    cli("season", "create", "ladder.toml", "--token-file", "data/admin.token")
    contest.wait_for("submitted bots wait.*Install bubblewrap")


def test_up_becomes_a_runner_for_a_match_that_outlasts_its_season(up, cli, tmp_path):
    (tmp_path / "cup.toml").write_text(
        'name = "Cup"\nstart = "+0s"\nmode = "arena_only"\nregistration = "open"\n'
        'bots = "submitted"\n[matches]\ntick = "600s"\nround_break = "250ms"\n'
    )
    (tmp_path / "bot.py").write_text(COUNTING_BOT)
    contest = up("--season", "cup.toml")
    for name in ("ann", "bob"):
        cli("register", name)
        cli("submit", "bot.py", "--player", name)
    contest.wait_for("match 1 opened")
    cli("season", "end", "--token-file", "data/admin.token")
    contest.kill()
    # With no sandbox to be had, the warning shows that it tried.
    up(PATH=tmp_path).wait_for("submitted bots wait")
