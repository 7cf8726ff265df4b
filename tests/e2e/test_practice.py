"""Practice, on its own and on a contest server."""

import contextlib
import secrets

import grpc

from darkforest.v1.game_pb2 import DIRECTION_UP
from harness.calls import refused
from harness.services import ADMIN_TOKEN
from harness.waiting import wait_until


def start(caller, **setup):
    stream = caller.Practice()
    stream.send(setup=setup)
    return stream, next(stream)


def test_a_practice_only_server_plays_the_most_seats_for_anyone(practice_service):
    stream, first = start(
        practice_service.anyone, matches=512, own_seats=8, auto_reset=True, settings={"ticks": 2}
    )
    assert first.settings.ticks == 2
    assert first.lanes.count("\n") == 4 * 4096

    step = {"chains": "\n".join(["tu"] * 4096)}
    stream.send(step=step)
    assert set(next(stream).facing) == {DIRECTION_UP}
    stream.send(step=step)
    last = next(stream)
    assert [ending.seat for ending in last.endings] == list(range(4096))
    assert set(last.ticks) == {0}

    stream.send(step={"chains": "tu"})
    with refused("invalid_step", grpc.StatusCode.INVALID_ARGUMENT):
        next(stream)


def test_a_practice_only_server_has_no_live_matches(practice_service):
    with refused("practice_only"):
        next(practice_service.anyone.Watch(season=1, match=1))


def test_a_contest_server_takes_a_players_token_and_has_a_quota(registry, match_service):
    alice = match_service.caller(registry.create_season().register("alice").token)
    assert list(start(alice, house_bots=["hunter"])[1].hp) == [100]

    for token, reason in [
        (None, "missing_token"),
        (secrets.token_hex(32), "unknown_token"),
        (ADMIN_TOKEN, "wrong_role"),
    ]:
        with refused(reason):
            start(match_service.caller(token))
    with refused("practice_quota", grpc.StatusCode.RESOURCE_EXHAUSTED):
        start(alice, matches=4096, house_bots=["hunter"])


def test_a_reset_or_a_ban_ends_every_open_stream_and_frees_the_quota(registry, match_service):
    season = registry.create_season(matches={"min_players": 4})
    alice, bob, carol = players = [season.register(name) for name in ("alice", "bob", "carol")]
    practice = {p: [start(match_service.caller(p.token))[0] for _ in range(4)] for p in players}
    waits = {player: player.AwaitSeat() for player in players}
    for wait in waits.values():
        next(wait)

    new_token = secrets.token_hex(32)
    registry.admin.ResetToken(player="alice", token=new_token)
    registry.admin.BanPlayer(player="bob")
    for reason, stream in [
        *(("unknown_token", stream) for stream in [*practice[alice], waits[alice]]),
        *(("banned", stream) for stream in practice[bob]),
        ("not_active", waits[bob]),
    ]:
        with refused(reason):
            list(stream)
    with refused("banned"):
        start(match_service.caller(bob.token))

    def start_anew():
        with contextlib.suppress(grpc.RpcError):
            return start(match_service.caller(new_token))

    wait_until(start_anew)
    practice[carol][0].send(step={})
    assert list(next(practice[carol][0]).ticks) == [1]
