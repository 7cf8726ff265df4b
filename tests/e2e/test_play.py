"""Play and Watch, as players, spectators and strangers meet them."""

import json
import secrets
import time
import urllib.request

import grpc
import pytest

from darkforest.v1 import match_service_pb2 as pb
from darkforest.v1.game_pb2 import DEATH_CAUSE_REMOVED, Direction
from harness.calls import Caller, refused
from harness.seasons import MEADOW, Seat
from harness.services import ADMIN_TOKEN, MatchService, Registry
from harness.web import metric


@pytest.fixture
def season(registry, match_service):
    return registry.create_season(matches=MEADOW | {"ticks": 4})


@pytest.fixture
def players(season):
    return [season.register(name) for name in ("alice", "bob")]


def answer_ticks(seats, count, text="tu"):
    """Returns the views of each tick."""
    return [[seat.answer(text) for seat in seats] for _ in range(count)]


def watch(match_service, season, token):
    return match_service.caller(token).Watch(season=season.id, match=1)


def kinds(messages):
    return {message.WhichOneof("kind") for message in messages} - {None}


def test_a_late_an_invalid_and_a_second_chain_each_get_their_verdict(season, players):
    alice, bob = season.seat(*players)
    answer_ticks([alice, bob], 1)
    assert alice.expect("view").tick == 1

    alice.send(0, "tl")
    late = alice.expect("refused")
    assert (late.tick, late.kind) == (0, pb.VERDICT_KIND_LATE)
    assert late.late_by_ms > 0

    alice.send(1, "w;w")
    invalid = alice.expect("refused")
    assert invalid.kind == pb.VERDICT_KIND_INVALID
    assert "walk" in invalid.reason

    alice.stream.send(chain={"tick": 1, "steps": [{"turn": "DIRECTION_DOWN"}]})
    alice.send(1, "tl")
    assert alice.expect("refused").kind == pb.VERDICT_KIND_NOT_FIRST

    bob.answer()
    assert alice.expect("view").last_chain == "td"


def test_only_spectators_and_the_admin_see_a_running_board(
    registry, match_service, season, players
):
    seats = season.seat(*players)
    spectator = secrets.token_hex(32)
    registry.admin.IssueToken(season=season.id, label="tv", role="ROLE_SPECTATOR", token=spectator)
    outsiders = [None, players[0].token, secrets.token_hex(32)]
    tokens = [spectator, ADMIN_TOKEN, *outsiders]
    streams = {token: watch(match_service, season, token) for token in tokens}
    for token, stream in streams.items():
        assert next(stream).opened.board_visible == (token not in outsiders)

    for token in (spectator, ADMIN_TOKEN, secrets.token_hex(32)):
        with refused("not_seated", grpc.StatusCode.PERMISSION_DENIED):
            Seat(token, seats[0].assignment)

    answer_ticks(seats, 4)
    for token, stream in streams.items():
        assert kinds(stream) == {"progress" if token in outsiders else "frame", "result"}


def test_a_revoked_spectator_is_cut_off(registry, match_service, season, players):
    season.seat(*players)
    token = secrets.token_hex(32)
    registry.admin.IssueToken(season=season.id, label="tv", role="ROLE_SPECTATOR", token=token)
    stream = watch(match_service, season, token)
    assert next(stream).opened.board_visible
    registry.admin.RevokeToken(season=season.id, label="tv", request_id="once")
    with refused("unknown_token"):
        list(stream)


def test_a_replay_has_the_views_that_were_sent_live(registry, match_service, cli, tmp_path):
    season = registry.create_season(matches={"ticks": 12, "fill_to": 4, "fill_with": ["idle"]})
    seats = season.seat(season.register("alice"), season.register("bob"))
    sent = [answer_ticks(seats, 1, text)[0] for text in ["tu", "tl", "td", "tr"] * 3]
    season.await_scored()

    (tmp_path / "match").write_bytes(registry.anyone.GetReplay(season=season.id, match=1).data)
    exported = json.loads(cli("replay", "export", "match"))["ticks"]
    for live_views, tick in zip(sent, exported, strict=True):
        for seat, live in enumerate(live_views):
            stored = tick["views"][seat]
            assert Direction.Name(live.facing) == f"DIRECTION_{stored['facing'].upper()}"
            for field in ("hp", "armor", "bag", "left", "center", "right"):
                assert getattr(live, field) == stored[field]


def test_a_restarted_bot_replaces_its_old_stream_and_gets_its_history(season, players):
    alice, bob = season.seat(*players)
    earlier = [views[0] for views in answer_ticks([alice, bob], 3, "td;w")]
    current = alice.expect("view")

    again = Seat(players[0].token, alice.assignment, resend_history=True)
    for view in earlier:
        view.ClearField("answer_within_ms")
    assert list(again.expect("history").views) == earlier
    resent = again.expect("view")
    assert (resent.tick, resent.center, resent.last_chain) == (3, current.center, "td;w")
    with refused("replaced", grpc.StatusCode.ABORTED):
        next(alice.stream)


def test_a_token_reset_takes_the_seat_from_the_old_token_at_once(registry, season, players):
    thief, bob = season.seat(*players)
    thief.expect("view")
    token = secrets.token_hex(32)
    registry.admin.ResetToken(season=season.id, player="alice", token=token)

    with refused("not_seated"):
        Seat(players[0].token, thief.assignment)
    with refused("unknown_token"):
        next(thief.stream)
    alice = Seat(token, thief.assignment)
    answer_ticks([alice, bob], 4)
    alice.expect("finished")


def test_a_banned_player_is_removed_and_holds_up_nobody(registry, season, players):
    _, bob = season.seat(*players)
    registry.admin.BanPlayer(season=season.id, player="alice", reason="cheating")
    answer_ticks([bob], 4)
    bob.expect("finished")
    assert season.await_scored().result.seats[0].death.cause == DEATH_CAUSE_REMOVED


def test_a_voided_match_sends_its_bots_back(registry, season, players):
    alice, _ = season.seat(*players)
    registry.admin.VoidMatch(season=season.id, match=1, reason="wrong map")
    with refused("match_voided"):
        list(alice.stream)


def test_metrics_count_ticks_and_verdicts(programs, registry):
    operations = f"127.0.0.1:{programs.reserve_port()}"
    MatchService(programs, registry, "--ops-listen", operations)
    season = registry.create_season(matches={"ticks": 2, "min_players": 1})
    (alice,) = season.seat(season.register("alice"))
    alice.answer("nonsense")
    alice.expect("refused")
    alice.send(0, "tu")
    alice.answer()
    alice.expect("finished")

    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    lines = opener.open(f"http://{operations}/metrics").read().decode().splitlines()
    assert "darkforest_ticks_total 2" in lines
    assert 'darkforest_verdicts_total{verdict="accepted"} 2' in lines
    assert 'darkforest_verdicts_total{verdict="invalid"} 1' in lines


@pytest.mark.one_database
def test_callers_tokens_do_not_drive_commits(programs, database):
    operations = programs.reserve_port()
    registry = Registry(programs, database, "--ops-listen", f"127.0.0.1:{operations}")
    host = MatchService(programs, registry)
    season = registry.create_season(matches={"min_players": 1})
    alice = season.register("alice")
    alice.play_until(0)

    def commits():
        return metric(operations, "darkforest_commit_seconds_count", "ticks")

    began, before = time.monotonic(), commits()
    for token in [secrets.token_hex(32) for _ in range(3)] + [alice.token] * 50:
        watch = Caller(host.address, token).Watch(season=season.id, match=1)
        assert not next(watch).opened.board_visible
        watch.cancel()
    # Each second has one claim and at most one renewal.
    assert commits() - before <= 2 * (time.monotonic() - began + 2)
