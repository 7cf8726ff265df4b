"""A match moves from one match service to another."""

import signal

import pytest

from harness.calls import refused
from harness.seasons import MEADOW, Seat
from harness.services import MatchService
from harness.waiting import wait_until


@pytest.fixture
def season(registry, match_service):
    return registry.create_season(matches=MEADOW | {"ticks": 4, "min_players": 1, "fill_to": 2})


def seat_at(service, player):
    """Takes the player's seat once the registry says that it is at this service."""

    def assignment():
        seat = list(player.AwaitSeat())[-1].seat
        return seat.address == service.address and seat

    return Seat(player.token, wait_until(assignment))


def test_sigterm_hands_a_match_to_another_service(programs, registry, match_service, season):
    alice = season.register("alice")
    before = alice.play_until(2)
    successor = MatchService(programs, registry)

    match_service.stop()
    with refused("match_moved"):
        next(before.stream)
    after = seat_at(successor, alice)
    assert [after.answer().tick for _ in range(2)] == [2, 3]
    after.expect("finished")
    assert season.await_scored().result.ticks == 4


def test_a_host_woken_from_a_freeze_stores_nothing(programs, registry, match_service, season):
    alice = season.register("alice")
    stale = alice.play_until(2)
    match_service.process.signal(signal.SIGSTOP)
    successor = MatchService(programs, registry)
    stale.send(2, "tl")

    current = seat_at(successor, alice)
    assert current.expect("view").tick == 2
    match_service.process.signal(signal.SIGCONT)
    with refused("match_moved"):
        next(stale.stream)

    current.send(2, "td")
    assert current.expect("view").last_chain == "td"

    # A third host knows only what was stored.
    match_service.stop()
    successor.stop()
    successor.start()
    last = seat_at(successor, alice)
    assert last.answer().last_chain == "td"
    last.expect("finished")
