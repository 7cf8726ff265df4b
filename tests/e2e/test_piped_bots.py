"""Programs that read and print lines, under `darkforest sim` and `darkforest bot`."""

import json
import shlex
import signal

import pytest

from harness import ROOT
from harness.seasons import MEADOW
from harness.waiting import wait_until

CIRCLES = """while read -r kind tick rest; do
  [ "$kind" = view ] && echo "$tick t$(echo urdl | cut -c $((tick % 4 + 1)));w # going round"
done
"""
WHOLE_BOT = """while read -r kind tick rest; do
  [ "$kind" = view ] && echo "$tick tr;w"
done
"""
PATIENT = ["--bot-timeout", "90s"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my bot").mkdir()
    (tmp_path / "my bot/source.sh").write_text(f"echo hello\n{CIRCLES}echo goodbye >&2\n")
    (tmp_path / "my bot/bot.toml").write_text('build = "cp source.sh bot.sh"\nrun = "sh bot.sh"\n')
    return "./my bot"


def test_a_folder_is_built_and_gives_the_same_lines_on_any_number_of_threads(cli, folder):
    def matches(*more):
        command = ["sim", "--bot", f"{folder}:2", "--bot", "gunner:3", "--ticks", 8, *PATIENT]
        lines = cli(*command, "--matches", 5, "--per-match", "--json", *more).splitlines()
        found = [json.loads(line) for line in lines]
        for match in found:
            assert [seat.pop("program")["refused"] for seat in match["seats"][:2]] == [0, 0]
        return found

    alone = matches("--threads", 1)
    assert [match["match"] for match in alone] == [1, 2, 3, 4, 5]
    assert matches("--threads", 3) == alone
    assert matches("--only", 4) == [alone[3]]


def test_output_and_notes_are_kept(cli, folder, tmp_path):
    options = ["--logs", "logs", "--verbose", "--replays", "kept", *PATIENT]
    sim = cli.start("sim", "--bot", folder, "--matches", 1, "--ticks", 1, *options)
    assert sim.wait() == 0
    assert sim.stderr == "match 1, seat 0: hello\nmatch 1, seat 0: goodbye\n"
    assert (tmp_path / "logs/my-bot.1.log").read_text() == "== match 1, seat 0 ==\nhello\ngoodbye\n"
    assert "going round" in cli("replay", "show", "kept/match-1.replay", "--seat", 0)


def test_a_python_file_plays_and_its_crash_can_be_repeated(cli, tmp_path):
    (tmp_path / "bot.py").write_text(
        "import darkforest\n"
        "darkforest.run(lambda view: 'w' if view.tick < 2 or 'T' not in view.center else 1 / 0)\n"
    )
    cli = cli.using(PYTHONPATH=ROOT / "clients/python/src")
    report = cli.fails("sim", "--bot", "2:bot.py", "--seed", 5, "--ticks", 9, *PATIENT)
    assert "of seed 5, at tick" in report
    assert "ZeroDivisionError" in report
    again = cli.fails(*shlex.split(report.splitlines()[-1])[1:])
    assert again.splitlines()[0] == report.splitlines()[0]


def test_a_shell_script_plays_a_contest_through_a_restart_of_both_services(
    user_cli, registry, match_service, tmp_path
):
    (tmp_path / "bot.sh").write_text(WHOLE_BOT)
    season = registry.create_season(matches=MEADOW)
    alice, bob = season.register("alice"), season.register("bob")
    bot = user_cli.using(alice.env).start("bot", "pipe:sh bot.sh", *PATIENT)
    bob.play_until(4)
    match_service.kill()
    registry.kill()
    registry.start()
    match_service.start()
    bot.wait_for("back in the seat")
    bob.play_until(9).send(9, "tu")
    season.await_scored()

    user_cli.using(alice.env)("replay", "get", 1, "-o", "1.replay")
    match = json.loads(user_cli("replay", "export", "1.replay", "--full"))
    seat = [seat["name"] for seat in match["seats"]].index("alice")
    chains = [a["chain"] for tick in match["ticks"] for a in tick["actions"] if a["player"] == seat]
    assert chains == ["tr;w"] * 10
    bot.signal(signal.SIGINT)
    assert bot.wait() == 0


@pytest.mark.one_database
def test_a_live_folder_is_restarted_and_its_notes_stay_out_of_the_replay(
    user_cli, registry, match_service, folder, tmp_path
):
    crash_once = '[ "$tick" = 3 ] && [ ! -e crashed ] && touch crashed && exit 9\n  [ "$kind"'
    (tmp_path / "my bot/source.sh").write_text(CIRCLES.replace('[ "$kind"', crash_once))
    season = registry.create_season(matches=MEADOW | {"min_players": 1})
    alice = season.register("alice")
    user_cli = user_cli.using(alice.env)
    bot = user_cli.start("bot", folder, *PATIENT)
    bot.wait_for("at tick 3, `sh bot.sh` exited with status 9")
    wait_until(lambda: alice.show().points > 0)

    user_cli("replay", "get", 1, "-o", "1.replay")
    shown = user_cli.json("replay", "show", "1.replay", "--seat", "alice", "--tick", 3)
    assert (shown["chain"], shown["note"]) == ("tl;w", "")
    assert (tmp_path / "1.replay").read_bytes()[8] == 1


@pytest.mark.one_database
def test_a_live_command_that_cannot_run_is_an_error(user_cli, registry, match_service):
    season = registry.create_season(matches=MEADOW | {"min_players": 1})
    report = user_cli.using(season.register("alice").env).fails("bot", "pipe:./missing")
    assert "never answered a view, and exited with status 127" in report
