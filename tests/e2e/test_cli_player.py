"""register, status, check-in and bot."""

import json
import secrets
import signal
import stat

import pytest

from harness.seasons import MEADOW
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database


def saved(tmp_path, pattern):
    return sorted((tmp_path / "config/darkforest").rglob(pattern))


def test_register_saves_a_private_token_and_a_receipt(user_cli, registry, tmp_path):
    season = registry.create_season(treasury=5)
    printed = user_cli("register", "爱丽丝/..")
    (token,) = saved(tmp_path, "*.token")
    assert stat.S_IMODE(token.stat().st_mode) == 0o600
    assert token.read_text().strip() not in printed
    player = user_cli.json("status")["player"]
    assert (player["name"], player["reward"]) == ("爱丽丝/..", "1")
    (receipts,) = saved(tmp_path, "receipts.jsonl")
    assert json.loads(receipts.read_text())["event"] == str(season.show().head.event)


def test_registering_again_finds_the_same_player(user_cli, registry):
    season = registry.create_season()
    first, second = user_cli.json("register", "alice"), user_cli.json("register", "alice")
    assert (first["repeat"], second["repeat"]) == (False, True)
    assert first["token"] == second["token"]
    assert season.show().players == 1


def test_several_players_on_one_machine_must_be_told_apart(user_cli, registry):
    registry.create_season()
    user_cli("register", "alice")
    user_cli("register", "bob")
    assert "are alice, bob; choose one with --player" in user_cli.fails("status")
    assert user_cli.json("status", "--player", "Bob")["player"]["name"] == "bob"
    assert user_cli.using(DARKFOREST_PLAYER="alice").json("status")["player"]["name"] == "alice"
    registry.admin.ResetToken(player="bob", token="0" * 64)
    assert "no token that is saved here works for bob" in user_cli.fails(
        "status", "--player", "bob"
    )


def test_an_organiser_who_also_plays_is_their_saved_player(admin_cli, registry):
    registry.create_season()
    admin_cli("register", "alice")
    assert admin_cli.json("status")["player"]["name"] == "alice"


def test_a_saved_token_that_no_longer_works_is_kept_but_passed_over(user_cli, registry, tmp_path):
    registry.create_season()
    user_cli("register", "alice")
    registry.admin.ResetToken(player="alice", token=secrets.token_hex(32))
    user_cli("register", "bob")
    assert user_cli.json("status")["player"]["name"] == "bob"
    assert len(saved(tmp_path, "*.token")) == 2


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", "invalid_name"),
        ("x" * 65, "invalid_name"),
        ("eve\x1b[2J", "invalid_name"),
        ("\udcff", "invalid_name"),
        ("TAKEN", "name_taken"),
    ],
)
def test_a_refused_name_leaves_nothing_behind(user_cli, registry, tmp_path, name, reason):
    season = registry.create_season()
    season.register("taken")
    assert reason in user_cli.fails("register", name)
    assert saved(tmp_path, "*.token") == []
    assert season.show().players == 1


def test_an_invite_can_fix_the_name(user_cli, registry):
    registry.create_season(registration="REGISTRATION_INVITE")
    code = "7KQM-X2WD-9HFC-T4RB"
    registry.admin.CreateInvites(invites=[{"code": code, "name": "Team One"}])
    assert "invalid_invite" in user_cli.fails("register", "alice")
    register = user_cli.start("register", "alice", "--invite", code)
    assert register.wait() == 0
    assert "Welcome, Team One" in register.stdout
    assert "the one that you gave is not used" in register.stderr


def test_an_invite_and_then_its_saved_token_settle_the_season(
    user_cli, admin_cli, registry, tmp_path
):
    code = "7KQM-X2WD-9HFC-T4RB"
    for _ in range(3):
        registry.create_season(matches={"enabled": False})
    registry.admin.CreateInvites(season=2, invites=[{"code": code}])
    assert "ambiguous_season" in user_cli.fails("register", "Heron")
    assert "invalid_invite" in user_cli.fails("register", "Heron", "--invite", code[::-1])
    assert "Welcome, Heron" in user_cli("register", "Heron", "--invite", code)
    assert user_cli.json("register", "Heron", "--invite", code)["repeat"]
    assert [token.parent.name for token in saved(tmp_path, "*.token")] == ["season-2"]

    assert user_cli.json("status")["season"] == admin_cli.json("status")["season"] == 2
    assert user_cli.json("status", "heron")["season"] == 2
    assert "Heron" in user_cli("standings")
    assert "checked in" in user_cli("check-in", "--early")

    user_cli("register", "Ibis", "--season", 1)
    assert "ambiguous_season" in user_cli.fails("status")
    assert user_cli.json("status", "--player", "heron")["season"] == 2


def test_a_bot_plays_the_season_of_its_saved_token(user_cli, registry):
    registry.create_season()
    user_cli("register", "alice")
    registry.create_season()
    user_cli.start("bot", "idle").wait_for("a round needs")


def test_a_missing_cut_or_unknown_token_is_named(user_cli, registry):
    registry.create_season()
    assert "run `darkforest register NAME`" in user_cli.fails("status")
    cut = user_cli.using(DARKFOREST_TOKEN="abc123").fails("status")
    assert "DARKFOREST_TOKEN: a token is 64 hex digits" in cut
    assert "unknown_token" in user_cli.using(DARKFOREST_TOKEN="0" * 64).fails("bot", "idle")


def test_an_early_check_in_needs_consent(user_cli, registry):
    alice = registry.create_season().register("alice")
    user_cli = user_cli.using(alice.env)
    assert "add --early" in user_cli.fails("check-in", stdin="y\n")
    assert alice.show().nonce == 0
    printed = user_cli("check-in", "--early")
    assert "checked in early" in printed
    assert "verified" in printed
    assert alice.show().nonce == 1


def test_a_check_in_within_grace_asks_nothing(user_cli, registry):
    season = registry.create_season(check_in={"interval_seconds": 3600, "grace_seconds": 3600})
    roll = user_cli.using(season.register("alice").env).json("check-in")["check_in"]
    assert (roll["nonce"], roll["early_streak"]) == ("0", 0)


def test_a_bot_checks_in_only_within_grace_and_ends_on_ctrl_c(user_cli, registry):
    season = registry.create_season(
        check_in={"interval_seconds": 3600, "grace_seconds": 3597}, matches={"enabled": False}
    )
    bot = user_cli.using(season.register("alice").env).start("bot", "idle")
    bot.wait_for("checked in")
    bot.signal(signal.SIGINT)
    assert bot.wait() == 0
    assert [roll.early_streak for roll in season.events("checked_in")] == [0]


def test_a_bot_goes_on_from_a_voided_match(user_cli, registry, match_service):
    season = registry.create_season(matches=MEADOW)
    alice, bob = season.register("alice"), season.register("bob")
    bot = user_cli.using(alice.env).start("bot", "wanderer")
    bob.play_until(1)
    registry.admin.VoidMatch(season=season.id, match=1, reason="spoilt")
    bot.wait_for("match 1: voided")
    bob.play_until(1)
    bot.wait_for("match 2: seated")


def test_a_bot_keeps_its_seat_through_a_crash_and_yields_it_to_a_newer_one(
    user_cli, registry, match_service
):
    season = registry.create_season(matches=MEADOW)
    alice, bob = season.register("alice"), season.register("bob")
    older = user_cli.using(alice.env).start("bot", "wanderer")
    bob.play_until(3)
    match_service.kill()
    match_service.start()
    older.wait_for("back in the seat")
    assert "TLS" not in older.stderr

    newer = user_cli.using(alice.env).start("bot", "gatherer")
    assert older.wait() == 0
    assert "replaced" in older.stderr
    user_cli.using(bob.env).start("bot", "idle")
    newer.wait_for(r"match 1: survived with \d+ point")
    wait_until(lambda: alice.show().points > 0)
    registry.admin.BanPlayer(player="alice")
    assert newer.wait() == 0
    assert "You are out" in newer.stderr
