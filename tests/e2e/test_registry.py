"""The registry as a process: its streams, its waits, its restarts and its replicas."""

import concurrent.futures
import hashlib
import itertools
import secrets
import socket
import threading
import time

import grpc
import pytest

from darkforest.v1.events_pb2 import OUTAGE_CAUSE_REGISTRY, Event
from harness import BIN
from harness.calls import refused
from harness.services import ADMIN_TOKEN, HOST_TOKEN, Registry
from harness.waiting import wait_until

NO_MATCHES = {"enabled": False}


def take(stream, count):
    """The next `count` events of a WatchEvents stream."""
    return list(itertools.islice((event for reply in stream for event in reply.events), count))


def sequencer_of(season, registry):
    token = secrets.token_hex(32)
    registry.admin.IssueToken(season=season.id, label="beacon", role="ROLE_SEQUENCER", token=token)
    return registry.caller(token)


def publish(sequencer):
    value = secrets.token_bytes(32)
    random = {"value": value, "round": 1, "published_at_ms": int(time.time() * 1000)}
    assert sequencer.SetRandom(random=random).released == 1
    return value


@pytest.fixture
def pool():
    with concurrent.futures.ThreadPoolExecutor(8) as executor:
        yield executor


@pytest.fixture
def second_replica(database_kind, database, programs, registry):
    """Another registry on PostgreSQL. SQLite has one at a time, so there it is the same."""
    return Registry(programs, database) if database_kind == "postgresql" else registry


def test_a_watcher_who_keeps_resuming_sees_every_event_once(registry, pool):
    season = registry.create_season(matches=NO_MATCHES)
    joined = pool.map(season.register, [f"player {n}" for n in range(100)])
    seen = []
    while len(seen) < 101:
        stream = registry.anyone.WatchEvents(after_event=len(seen), follow=True)
        seen += take(stream, min(7, 101 - len(seen)))
        stream.cancel()
    assert len(list(joined)) == 100
    assert [event.number for event in seen] == list(range(1, 102))


def test_a_watcher_who_reads_nothing_holds_up_nobody_and_later_misses_nothing(registry):
    season = registry.create_season(matches=NO_MATCHES)
    asleep = registry.caller(None).WatchEvents(follow=True)
    awake = registry.anyone.WatchEvents(follow=True)
    take(awake, 1)
    # Together these are more than a stream's queue and flow control may hold.
    for number in range(2, 50):
        side = 450 + number % 2
        season.update(matches={"map": ("G" * side + "\n") * side})
        assert take(awake, 1)[0].number == number
    assert [event.number for event in take(asleep, 49)] == list(range(1, 50))


def test_the_stored_bytes_hash_to_the_receipt(registry):
    season = registry.create_season(matches=NO_MATCHES)
    rolled = season.register("alice").check_in()
    head = bytes(32)
    for reply in registry.anyone.WatchEvents(as_stored=True):
        for stored in reply.stored:
            head = hashlib.sha256(head + stored).digest()
        assert reply.receipt.head == head
    assert head == rolled.receipt.head
    assert Event.FromString(stored).checked_in == rolled.check_in


def test_a_watcher_from_beyond_the_log_is_told_so(registry):
    registry.create_season()
    with refused("unknown_event", grpc.StatusCode.OUT_OF_RANGE):
        list(registry.anyone.WatchEvents(after_event=2, follow=True))


def test_a_stream_sees_what_another_replica_writes(registry, second_replica):
    season = registry.create_season(matches=NO_MATCHES)
    stream = second_replica.anyone.WatchEvents(follow=True)
    assert take(stream, 1)[0].HasField("season_created")
    season.register("alice")
    assert take(stream, 1)[0].registered.name == "alice"


def test_the_same_check_in_sent_to_both_replicas_rolls_once(registry, second_replica, pool):
    season = registry.create_season(matches=NO_MATCHES)
    token = season.register("alice").token
    callers = [registry.caller(token), second_replica.caller(token)] * 4
    for nonce in range(3):
        calls = [pool.submit(caller.CheckIn, nonce=nonce) for caller in callers]
        replies = [call.result() for call in calls]
        assert sum(not reply.repeat for reply in replies) == 1
        assert len({reply.check_in.secret for reply in replies}) == 1
    assert len(season.events("checked_in")) == 3


def test_a_check_in_waits_for_a_value_that_any_replica_stores(registry, second_replica, pool):
    season = registry.create_season(matches=NO_MATCHES, check_in={"sequencer": True})
    sequencer = sequencer_of(season, second_replica)
    waiting = pool.submit(season.register("alice").check_in)
    wait_until(lambda: season.events("check_in_queued"))
    value = publish(sequencer)
    assert waiting.result().check_in.sequencer_value == value


def test_players_who_wait_at_different_replicas_share_a_match(registry, second_replica):
    season = registry.create_season()
    alice, bob = season.register("alice"), season.register("bob")
    waits = [alice.AwaitSeat(), second_replica.caller(bob.token).AwaitSeat()]
    wait_until(season.matches)
    claimed = second_replica.host.ClaimMatches(host_id="h", address="localhost:1", wait_ms=1000)
    assert [seat.name for seat in claimed.matches[0].seats] == ["alice", "bob"]
    assert [list(wait)[-1].seat.address for wait in waits] == ["localhost:1"] * 2


def test_no_acknowledged_check_in_is_lost_or_doubled_by_a_kill(registry, pool):
    season = registry.create_season(matches=NO_MATCHES)
    players = [season.register(f"player {n}") for n in range(8)]
    acknowledged = []
    stop = threading.Event()

    def keep_checking_in(player):
        nonce = 0
        while not stop.is_set():
            try:
                nonce = player.show().nonce if nonce is None else nonce
                acknowledged.append(player.CheckIn(nonce=nonce).check_in)
                nonce += 1
            except grpc.RpcError as error:
                if error.details().startswith("wrong_nonce"):
                    nonce = None
                elif error.code() != grpc.StatusCode.UNAVAILABLE:
                    raise

    loads = [pool.submit(keep_checking_in, player) for player in players]
    try:
        for _ in range(3):
            wanted = len(acknowledged) + 40
            wait_until(lambda wanted=wanted: len(acknowledged) >= wanted)
            registry.kill()
            registry.start()
    finally:
        stop.set()
    for load in loads:
        load.result()
    logged = season.events("checked_in")
    by_roll = {(event.player, event.nonce): event for event in logged}
    assert len(by_roll) == len(logged)
    assert all(by_roll[event.player, event.nonce] == event for event in acknowledged)


def test_time_for_which_no_registry_ran_is_given_back(registry):
    season = registry.create_season(matches=NO_MATCHES, check_in={"outage_after_seconds": 5})
    alice = season.register("alice")
    deadline = alice.show().deadline
    registry.kill()
    time.sleep(7)
    registry.start()
    moved = alice.show().deadline - deadline
    outages = season.events("outage")
    assert {outage.cause for outage in outages} == {OUTAGE_CAUSE_REGISTRY}
    assert 7 <= moved <= sum(outage.length_seconds for outage in outages)


def test_a_registry_that_cannot_listen_does_not_count_as_running(registry, database, programs):
    season = registry.create_season(matches=NO_MATCHES, check_in={"outage_after_seconds": 5})
    registry.stop()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = ["--database", database, "--listen", f"127.0.0.1:{taken.getsockname()[1]}"]
        tokens = {"DARKFOREST_ADMIN_TOKEN": ADMIN_TOKEN, "DARKFOREST_HOST_TOKEN": HOST_TOKEN}
        for _ in range(7):
            failed = programs.start(BIN / "darkforest-registry", *flags, env=tokens)
            assert failed.wait() != 0
            assert "cannot_listen" in failed.stderr
            time.sleep(1)
    registry.start()
    assert season.events("outage")[-1].length_seconds >= 7


def test_sigterm_gives_every_open_call_a_status(registry, pool):
    season = registry.create_season(check_in={"sequencer": True})
    alice = season.register("alice")
    streams = [alice.AwaitSeat(), registry.anyone.WatchEvents(follow=True)]
    for stream in streams:
        next(stream)
    waiting = pool.submit(alice.check_in)
    wait_until(lambda: season.events("check_in_queued"))
    registry.stop()
    for stream in streams:
        with refused("shutting_down", grpc.StatusCode.UNAVAILABLE):
            list(stream)
    with refused("shutting_down", grpc.StatusCode.UNAVAILABLE):
        waiting.result()
