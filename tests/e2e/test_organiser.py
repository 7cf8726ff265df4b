"""An organiser's commands, each of which leaves an event."""

import csv
import io
import re

import pytest

from harness.calls import refused
from harness.seasons import Season


@pytest.fixture
def season_file(tmp_path):
    return tmp_path / "season.toml"


def kinds(season):
    return [event.WhichOneof("kind") for event in season.events()]


@pytest.mark.parametrize(("kind", "mode"), [("adrift", "LAST_STANDING"), ("ctf", "ARENA_ONLY")])
def test_a_template_opens_a_season(admin_cli, season_file, kind, mode):
    season_file.write_text(admin_cli("season", "init", kind))
    welcome = admin_cli("season", "create", season_file)
    assert ("5000 punctual players" in welcome) == (kind == "adrift")
    assert admin_cli.json("season", "show")["season"]["settings"]["mode"] == f"MODE_{mode}"


def test_a_points_contest_speaks_of_no_treasury_or_survival(admin_cli, registry):
    registry.create_season(mode="MODE_ARENA_ONLY").register("alice")
    standings = ("standings", "standings --format excel")
    for command in ("season init ctf", "season show", "status alice", *standings):
        text = admin_cli(*command.split()).lower()
        assert not [word for word in ("treasury", "reward", "surviv") if word in text], command


@pytest.mark.one_database
def test_a_fitted_season_says_how_many_rolls_put_a_player_out(cli):
    init = cli.start("season", "init", "adrift", "--length", "7d", "--players", 200)
    assert init.wait() == 0
    assert "31.5% of rolls put a player out" in init.stderr


def test_a_dry_treasury_is_not_said_to_pay(admin_cli, registry):
    registry.create_season(treasury=1, reward=2)
    assert "1 coin, too few to pay 2" in admin_cli("season", "show")
    admin_cli("season", "fund", 1)
    assert "2 coins, paying 2" in admin_cli("season", "show")


def test_a_template_can_be_fitted_to_a_length(cli, season_file):
    season_file.write_text(cli("season", "init", "adrift", "--length", "7d", "--players", 200))
    forecast = cli.json("season", "forecast", season_file, "--players", 200)
    assert int(forecast["likely_seconds"]) == pytest.approx(7 * 86400, rel=0.15)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("[check_in]\nintervall = '1h'", "line 5: check_in.intervall"),
        ("[matches]\nticks = 0", "matches.ticks must be from 1"),
        ("[matches]\nmap = 'ragged.txt'", "ragged.txt: line 2, column 3"),
    ],
)
def test_a_bad_season_file_changes_nothing(admin_cli, season_file, mistake, message):
    season_file.with_name("ragged.txt").write_text("GGG\nGG\n")
    season_file.write_text(f"name = 'Cup'\nstart = '+1h'\nmode = 'forever'\n{mistake}\n")
    assert message in admin_cli.fails("season", "create", season_file)
    assert admin_cli.json("season", "list")["seasons"] == []


def test_the_edited_file_updates_its_season_and_leaves_the_start(admin_cli, registry, season_file):
    season_file.write_text(admin_cli("season", "init", "ctf"))
    season = Season(registry, admin_cli.json("season", "create", season_file)["season"]["id"])
    start = season.show().settings.start

    edited = season_file.read_text().replace("ticks = 300", "ticks = 200")
    season_file.write_text(edited.replace('"+10m"', '"+20m"'))
    assert admin_cli("season", "update", season_file) == "matches.ticks = 200, was 300\n"
    assert season.show().settings.start == start
    admin_cli("season", "update", "--set", "start=+1h", "--set", "matches.items.awp.count=3")
    assert season.show().settings.start > start
    assert season.events("settings_changed")[-1].changes.matches.items.awp.count == 3
    assert "mode" in admin_cli.fails("season", "update", "--set", "mode=forever")


def test_running_a_season_is_logged(admin_cli, registry):
    season = registry.create_season()
    ash = season.register("ash")
    deadline = ash.show().deadline

    assert "holds 5 coins" in admin_cli("season", "fund", 5)
    admin_cli("season", "pause")
    assert season.show().paused
    admin_cli("season", "resume")
    assert "Moved 1 deadline later by 2h" in admin_cli(
        "season", "extend", "2h", "--reason", "uplink"
    )
    assert ash.show().deadline == deadline + 7200
    assert "active" in admin_cli.fails("disqualify", "ash")
    admin_cli("ban", "ASH", "--reason", "two accounts")
    assert "banned" in admin_cli("disqualify", "ash")
    admin_cli("season", "end")

    assert kinds(season)[2:] == [
        "treasury_funded",
        "rounds_held",
        "rounds_held",
        "outage",
        "banned",
        "disqualified",
        "season_ended",
    ]


@pytest.mark.parametrize(
    ("settings", "span", "refusal"),
    [
        ({"mode": "MODE_ARENA_ONLY"}, "1h", "no_end: .* neither deadlines nor an end"),
        ({"start": 4_000_000_000}, "1h", "not_started: .* move the start"),
        ({"check_in": {"outage_credit": False}}, "1h", "no_outage_credit: .* turn it on"),
        ({}, "500ms", "invalid_outage: .* from 1s to 365d"),
    ],
)
def test_a_season_that_cannot_be_extended_says_what_to_do(
    admin_cli, registry, settings, span, refusal
):
    season = registry.create_season(**settings)
    assert re.search(refusal, admin_cli.fails("season", "extend", span))
    assert not season.events("outage")


def test_a_voided_match_scores_nothing_and_the_next_has_the_new_map(
    admin_cli, registry, match_service, tmp_path
):
    season = registry.create_season()
    players = season.register("ash"), season.register("elm")
    first, _ = season.seat(*players)
    (tmp_path / "plain.txt").write_text(("G" * 12 + "\n") * 12)
    admin_cli("season", "update", "--set", "matches.map=plain.txt")
    admin_cli("match", "void", 1, "--reason", "wrong map")

    second, _ = season.seat(*players, after_match=1)
    assert "T" in first.seated.settings.map
    assert "T" not in second.seated.settings.map
    assert "wrong map" in season.matches(match=1)[0].void_reason
    assert not season.events("match_scored")


def test_tokens_are_issued_revoked_and_reset(admin_cli, registry):
    season = registry.create_season()
    spectator = registry.caller(admin_cli("token", "issue", "spectator", "screen").strip())
    assert spectator.GetSeason().caller_role
    assert "screen" in admin_cli("token", "list")
    admin_cli("token", "revoke", "screen")
    assert admin_cli.json("token", "list")["tokens"] == []

    ash = season.register("ash")
    address = ash.show().address
    renewed = registry.caller(admin_cli("token", "reset", "ash").strip())
    assert renewed.GetPlayer().player.address == address
    with refused("unknown_token"):
        ash.CheckIn(nonce=0)
    assert kinds(season)[1:] == ["token_issued", "token_revoked", "registered", "token_reset"]


def test_a_player_is_told_that_their_saved_token_was_reset(admin_cli, registry):
    registry.create_season()
    player = admin_cli.using(DARKFOREST_TOKEN="")
    player("register", "ash")
    admin_cli("token", "reset", "ash")
    assert "if yours was reset" in player.fails("status")


def test_an_invite_works_once_and_can_fix_a_name(admin_cli, registry, tmp_path):
    season = registry.create_season(registration="REGISTRATION_INVITE")
    (tmp_path / "teams.csv").write_text("\ufeffSpring Cup;\r\n\r\nTEAM;Email\r\n=1+1;a@x\r\n")
    invite = admin_cli.start("invite", "create", "--from", "teams.csv")
    assert invite.wait() == 0
    assert 'from the column "TEAM"' in invite.stderr
    assert invite.stdout.startswith("\ufeffname;code;Email")
    [fixed] = csv.DictReader(io.StringIO(invite.stdout[1:]), delimiter=";")
    [free] = csv.DictReader(io.StringIO(admin_cli("invite", "create", "--count", 1)))

    assert (fixed["name"], fixed["Email"]) == ("'=1+1", "a@x")
    assert season.register("other", invite=fixed["code"].lower()).name == "=1+1"
    assert season.register("elm", invite=free["code"]).name == "elm"
    with refused("invalid_invite"):
        season.register("oak", invite="A" * 16)
    with refused("already_registered"):
        season.register("oak", invite=free["code"])
