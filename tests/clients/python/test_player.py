"""Registering, finding a saved player, and checking in."""

import json
from unittest.mock import Mock

import pytest

from darkforest import DarkforestError, Player, roll
from darkforest.check_ins import PAUSE_SECONDS, keep_checking_in
from darkforest.player import token_in_environment
from darkforest.v1.registry_service_pb2 import CheckInResponse, GetPlayerResponse
from darkforest.v1.settings_pb2 import CheckInSettings, SeasonSettings
from harness import ROOT

pytestmark = pytest.mark.one_database

ALWAYS_IN_GRACE = {"grace_seconds": 10 * 86400, "outcome_unit_seconds": 60}


def refused(reason):
    return pytest.raises(DarkforestError, match=f"^{reason}: ")


@pytest.fixture
def season(registry, environment):
    season = registry.create_season(check_in=ALWAYS_IN_GRACE)
    environment(season.env)
    return season


def test_rolls_agree_with_the_contract():
    rolls = json.loads((ROOT / "tests/vectors/rolls.json").read_text())["rolls"]
    assert rolls
    for case in rolls:
        keys = ("outcome_range", "disqualification_chance", "precision")
        settings = CheckInSettings(**{key: case[key] for key in keys})
        random = bytes.fromhex(case["random"][2:])
        assert roll.roll(random, int(case["nonce"]), case["address"], settings) == case["outcome"]


def test_the_package_and_the_command_share_tokens_and_receipts(season, cli, tmp_path):
    cli = cli.using(season.env)
    alice = Player.register("Alice 爱丽丝")
    assert "Alice 爱丽丝" in cli("status")
    cli("register", "bob")
    assert Player.register("bob").token == Player.find("bob").token
    assert Player.register("Alice 爱丽丝").token == alice.token
    with refused("which_player"):
        Player.find()

    alice.check_in()
    assert [path.stat().st_mode & 0o777 for path in tmp_path.rglob("*.token")] == [0o600] * 2
    (receipts,) = tmp_path.rglob("receipts.jsonl")
    assert int(json.loads(receipts.read_text().splitlines()[-1])["event"]) == len(season.events())
    cli("export", "season", "-o", "season.export")
    cli("audit", "season.export", "--receipts", receipts.parent)


def test_a_refused_registration_leaves_no_token(season, tmp_path):
    season.register("alice")
    with refused("name_taken"):
        Player.register("alice")
    assert not list(tmp_path.rglob("*.token"))
    with refused("no_token"):
        Player.find()


def test_a_season_is_chosen_by_name(season, registry):
    other = registry.create_season(name="Second")
    assert Player.register("alice", season="second").status().season == other.id
    with refused("unknown_season"):
        Player.register("alice", season="Third")


def test_a_saved_token_or_an_invite_settles_the_season(registry, environment, tmp_path):
    environment({"DARKFOREST_REGISTRY": registry.address})
    code = "7KQM-X2WD-9HFC-T4RB"
    for _ in range(3):
        registry.create_season()
    registry.admin.CreateInvites(season=2, invites=[{"code": code}])
    with refused("ambiguous_season"):
        Player.find()
    with refused("invalid_invite"):
        Player.register("Heron", invite=code[::-1])

    heron = Player.register("Heron", invite=code)
    assert Player.register("Heron", invite=code).token == Player.find().token == heron.token
    assert [path.parent.name for path in tmp_path.rglob("*.token")] == ["season-2"]

    Player.register("Ibis", season=1)
    assert Player.find("heron").token == heron.token
    with refused("ambiguous_season"):
        Player.find()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_token_file_loads_as_editors_save_it(season, environment, tmp_path, encoding):
    (tmp_path / "token").write_text(season.register("alice").token + "\r\n", encoding)
    environment({"DARKFOREST_TOKEN_FILE": tmp_path / "token"})
    assert Player.find().status().player.name == "alice"


def test_an_empty_token_file_is_not_passed_over(environment, tmp_path):
    (tmp_path / "token").write_text("\n")
    environment({"DARKFOREST_TOKEN_FILE": tmp_path / "token"})
    with refused("invalid_token"):
        token_in_environment()


def test_an_early_check_in_must_be_asked_for(season):
    season.update(check_in={"grace_seconds": 60})
    alice = Player.register("alice")
    with refused("too_early"):
        alice.check_in()
    assert alice.check_in(early=True).early_streak == 1


def meddle(player, with_reply):
    """Passes the reply to the player's next check-in through a function on its way back."""
    call = player.registry.call

    def meddling_call(request, answer, token=""):
        reply = call(request, answer, token)
        if answer is CheckInResponse:
            player.registry.call = call
            with_reply(reply)
        return reply

    player.registry.call = meddling_call


def test_a_lost_reply_never_rolls_twice(season):
    def lose(_reply):
        raise DarkforestError("unavailable", "the reply was lost", transient=True)

    alice = Player.register("alice")
    meddle(alice, lose)
    with refused("unavailable"):
        alice.check_in()
    assert [alice.check_in()] == season.events("checked_in")


@pytest.mark.parametrize(
    "forgery",
    [
        {"outcome": 999},
        {"secret": bytes(32)},
        {"entropy": bytes(32)},
        {"nonce": 7},
        {"sequencer_value": b"1" * 32},
    ],
    ids=lambda forgery: next(iter(forgery)),
)
def test_a_forged_roll_is_caught(season, forgery):
    alice = Player.register("alice")
    meddle(alice, lambda reply: reply.MergeFrom(CheckInResponse(check_in=forgery)))
    with refused("bad_roll"):
        alice.check_in()


@pytest.mark.parametrize(
    ("grace", "seconds_left", "waited", "early"),
    [(60, 70, 10, []), (60, 60, None, [False]), (0, 17, 2, []), (0, 15, None, [True])],
)
def test_check_ins_wait_for_grace_or_else_the_last_moment(grace, seconds_left, waited, early):
    standing = {"active": True, "deadline": 1000, "grace_opens_at": 1000 - grace}
    player, stop = Mock(check_in_unanswered=False), Mock()
    player.status.return_value = GetPlayerResponse(
        player=standing, now_ms=(1000 - seconds_left) * 1000
    )
    player.registry.season.return_value.settings = SeasonSettings(
        check_in={"interval_seconds": 100, "grace_seconds": grace}
    )
    stop.wait.side_effect = [False, True]
    keep_checking_in(player, stop)
    assert [call.kwargs["early"] for call in player.check_in.call_args_list] == early
    stop.wait.assert_called_with(waited or PAUSE_SECONDS)
