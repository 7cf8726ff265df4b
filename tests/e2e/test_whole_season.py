"""Whole seasons, with the registry and the match service as separate processes."""

import time

import grpc
import pytest

from darkforest.v1.events_pb2 import OUT_CAUSE_MISSED
from darkforest.v1.game_pb2 import DEATH_CAUSE_REMOVED
from harness.examples import start_example_bot
from harness.seasons import MEADOW
from harness.waiting import wait_until

HOUR = 3600


def lapse(player):
    """Under a cap of 1 s, this early check-in leaves the player a second. Then they stop."""
    assert player.check_in().check_in.early_streak == 1
    wait_until(lambda: not player.show().active)


def test_bots_play_and_check_in_until_one_is_left(registry, match_service, programs):
    season = registry.create_season(
        mode="MODE_LAST_STANDING",
        start=int(time.time()) + HOUR,
        check_in={"interval_seconds": HOUR, "grace_seconds": HOUR, "early_cap_seconds": 1},
        matches=MEADOW | {"ticks": 40, "min_players": 3},
    )
    alice, bob, carol = (season.register(name) for name in ("alice", "bob", "carol"))
    alices_bot, bobs_bot = (start_example_bot(programs, player.env) for player in (alice, bob))
    season.start_now()
    carol.check_in()
    wait_until(lambda: alice.show().nonce == bob.show().nonce == 1)

    carol.play_until(39).send(39, "tu")
    awards = season.await_scored(1).awards
    assert {award.name for award in awards} == {"alice", "bob"}
    assert [player.show().points for player in (alice, bob)] == [a.points for a in awards]

    seat = carol.play_until(1)
    lapse(carol)
    seat.send(1, "tu")
    for message in seat.stream:
        if message.HasField("died"):
            break
        seat.send(message.view.tick, "tu")
    assert message.died.cause == DEATH_CAUSE_REMOVED
    assert season.await_scored(2).result.seats[2].death.cause == DEATH_CAUSE_REMOVED

    bobs_bot.stop()
    lapse(bob)
    assert season.show().winner == "alice"
    assert [(out.name, out.cause) for out in season.events("disqualified")] == [
        ("carol", OUT_CAUSE_MISSED),
        ("bob", OUT_CAUSE_MISSED),
    ]
    assert alices_bot.wait() == 0


def test_the_heartbeat_alone_publishes_the_lapses_and_the_end(registry, cli):
    season = registry.create_season(
        mode="MODE_LAST_STANDING",
        start=int(time.time()) + HOUR,
        check_in={"interval_seconds": 1, "grace_seconds": 1},
    )
    for name in ("alice", "bob"):
        season.register(name)
    watch = registry.anyone.WatchEvents(season=season.id, follow=True)
    published = (event for reply in watch for event in reply.events)
    next(published)
    deadline = season.start_soon() + 1
    wait_until(lambda: time.time() > deadline + 1)

    (beat,) = cli.using(season.env).json("heartbeat")["seasons"]
    assert (beat["lapses"], beat["ended"]) == (2, True)
    lapses = []
    while not (event := next(published)).HasField("season_ended"):
        if event.HasField("disqualified"):
            lapses.append((event.disqualified.name, event.time))
    assert lapses == [("alice", deadline), ("bob", deadline)]
    assert (event.time, event.season_ended.winner) == (deadline, 0)


def test_a_match_outlives_the_killing_of_each_service(registry, match_service, programs, cli):
    season = registry.create_season(matches=MEADOW | {"ticks": 40})
    alice, pacer = season.register("alice"), season.register("pacer")
    start_example_bot(programs, alice.env)

    for tick, service in ((10, match_service), (20, registry)):
        seat = pacer.play_until(tick)
        service.kill()
        seat.send(tick, "tu")
        # A host that cannot reach the registry soon lets its players go too.
        with pytest.raises(grpc.RpcError):
            next(seat.stream)
        service.start()
    registry.admin.HoldRounds(season=season.id, paused=True)
    pacer.play_until(39).send(39, "tu")

    match = season.await_scored(1)
    assert alice.show().points == match.result.seats[0].score > 0
    assert [scored.match for scored in season.events("match_scored")] == [1]
    cli.using(season.env)("replay", "get", "1", "-o", "match.replay")
    ticks = cli.json("replay", "export", "match.replay")["ticks"]
    answered = [{action["player"] for action in tick["actions"]} for tick in ticks]
    assert answered == [{0, 1}] * 40
