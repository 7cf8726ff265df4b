"""`darkforest up`: everything in one process."""

import json
import signal
import socket
import stat
import time
import urllib.request

import pytest

from harness.waiting import wait_until

SEASON = """
name = "Cup"
start = "+0s"
mode = "arena_only"
registration = "open"

[matches]
lockstep = true
ticks = 5
min_players = 1
round_break = "0s"
"""


@pytest.fixture
def port(programs):
    return programs.reserve_port(3)


@pytest.fixture
def cli(cli, port):
    return cli.using(DARKFOREST_REGISTRY=f"127.0.0.1:{port}")


def start_up(cli, port, *flags):
    up = cli.start("up", "--data", "data", "--port", port, *flags)
    up.wait_for("Ctrl-C stops it")
    return up


def active_names(cli):
    lines = cli.json("standings")["standings"]
    return {line["player"]["name"] for line in lines if line["player"]["active"]}


def test_the_demo_plays_carries_on_with_the_same_bots_and_replaces_one_that_goes_out(
    cli, port, tmp_path
):
    up = start_up(cli, port)
    assert f"export DARKFOREST_REGISTRY=127.0.0.1:{port}" in up.stdout
    with urllib.request.urlopen(up.wait_for(r"http://\S+")[0]) as page:
        assert page.url == f"http://127.0.0.1:{port + 2}/"
    assert stat.S_IMODE((tmp_path / "data/admin.token").stat().st_mode) == 0o600
    admin = cli.using(DARKFOREST_TOKEN_FILE="data/admin.token")
    admin("season", "update", "--set", "check_in.disqualification_chance=0")
    up.wait_for("match 1 opened with 7 seats")
    bots = active_names(cli)
    admin("ban", "moth")
    up.wait_for(r"match 1, tick \d+: moth ")
    up.wait_for("moth-2 joined")
    up.kill()
    told = up.stdout

    up = start_up(cli, port)
    assert "carries on" in up.stdout
    assert up.wait_for(r"match \d+, tick \d+: \S+ ")[0] not in told
    assert active_names(cli) == bots - {"moth"} | {"moth-2"}
    assert cli.json("season", "show")["season"]["players"] == len(bots) + 1
    up.signal(signal.SIGINT)
    assert up.wait() == 0


def test_a_season_file_is_played_reported_and_carried_on(cli, port, tmp_path):
    (tmp_path / "cup.toml").write_text(SEASON)
    up = start_up(cli, port, "--season", "cup.toml")
    cli("register", "alice")
    bot = cli.start("bot", "idle")
    up.wait_for(r"match 1 finished.*\n\nStandings by points:\n.*\n +1  alice")
    assert bot.stop() == 0
    assert up.stop() == 0

    for flags in ([], ["--season", "cup.toml"]):
        printed = cli("up", "--data", "data", "--port", port, "--for", "0s", "--json", *flags)
        serving = json.loads(printed.splitlines()[0])["serving"]
        assert (serving["resumed"], serving["demo"]) == (True, False)
        assert (serving["season"]["id"], serving["season"]["players"]) == (1, 1)

    (tmp_path / "other.toml").write_text(SEASON.replace("Cup", "Other"))
    refusal = cli.fails("up", "--data", "data", "--port", port, "--season", "other.toml")
    assert 'data holds the season "Cup", and not "Other"' in refusal


def test_a_freeze_holds_on_the_terminal_too(cli, port, tmp_path):
    (tmp_path / "cup.toml").write_text(f'end = "+1h"\nfreeze = "1h"\nrounds = 1\n{SEASON}')
    up = start_up(cli, port, "--season", "cup.toml")
    admin = cli.using(DARKFOREST_TOKEN_FILE="data/admin.token")
    cli("register", "alice")
    cli("bot", "idle")
    admin("adjust", "alice", "--points=1", "--reason", "a prize")
    assert up.stop() == 0
    assert "match 1" not in up.stdout

    up = start_up(cli, port)
    assert "won by" not in up.stdout
    admin("season", "finalise")
    up.wait_for("match 1 finished")


@pytest.mark.parametrize(("host", "told"), [("127.0.0.1", False), ("contest.invalid", True)])
def test_players_elsewhere_are_told_that_there_is_no_tls(cli, port, tmp_path, host, told):
    (tmp_path / "cup.toml").write_text(SEASON)
    up = start_up(cli, port, "--season", "cup.toml", "--advertise", host)
    assert ("export DARKFOREST_PLAINTEXT=1" in up.stdout) == told


def test_up_calls_the_heartbeat_itself(cli, port, tmp_path):
    (tmp_path / "brief.toml").write_text(
        SEASON.replace("registration", 'end = "+3s"\nregistration')
    )
    start_up(cli, port, "--season", "brief.toml").wait_for("season ended|ended with no winner")


@pytest.mark.parametrize("offset", [0, 1, 2])
def test_a_taken_port_is_named_and_nothing_is_made(cli, port, offset, tmp_path):
    with socket.create_server(("127.0.0.1", port + offset)):
        assert f"127.0.0.1:{port + offset}" in cli.fails("up", "--data", "data", "--port", port)
    assert not (tmp_path / "data").exists()


def test_a_second_up_on_one_folder_is_refused_and_the_first_goes_on(cli, port, programs):
    start_up(cli, port)
    assert "data/registry.db" in cli.fails(
        "up", "--data", "data", "--port", programs.reserve_port(3)
    )
    wait_until(lambda: active_names(cli))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--season", "typo.toml"], "tikcs"),
        (["--season", "absent.toml"], "absent.toml"),
        (["--port", "65534"], "no room"),
        (["--port", "70000"], "not a port"),
        (["--tls-cert", "alone.pem"], "--tls-key"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_made(cli, tmp_path, flags, message):
    (tmp_path / "typo.toml").write_text(SEASON.replace("ticks", "tikcs"))
    assert message in cli.fails("up", "--data", "data", *flags)
    assert not (tmp_path / "data").exists()


def test_the_receipts_of_an_earlier_season_on_the_port_do_not_fail_an_audit(cli, port):
    for earlier, data in enumerate(["demo", "contest"]):
        up = cli.start("up", "--data", data, "--port", port)
        up.wait_for("Ctrl-C stops it")
        cli("register", f"alice of the {data}")
        cli("export", "season", "-o", "season.export")
        report = cli.json("audit", "season.export", "--receipts", "config/darkforest")
        assert (report["receipts_matched"], report["receipts_of_other_logs"]) == ("1", str(earlier))
        assert up.stop() == 0
        time.sleep(1)  # Seasons are told apart by the second of their creation.
