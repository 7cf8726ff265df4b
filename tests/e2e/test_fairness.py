"""A player gets every tick in full, whatever befalls the host and whoever else calls it."""

import contextlib
import functools
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from harness.calls import SMALL_WINDOW, Caller, refused
from harness.load import MEGABYTE, repeating, usage_of
from harness.seasons import MEADOW
from harness.services import Registry
from harness.waiting import wait_until

MATCHES_IN_16_MIB = 240
A_STEP = {"chains": "\n".join(["tu;w"] * MATCHES_IN_16_MIB)}


@pytest.fixture(autouse=True)
def small_quarantine(monkeypatch):
    """ASan holds on to freed memory, which would look like growth."""
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=1")


@pytest.fixture
def registry(programs):
    """Nothing here depends on the database."""
    return Registry(programs, "registry.db")


def test_after_a_freeze_of_three_seconds_every_view_has_its_full_window(registry, match_service):
    timed = {"lockstep": False, "tick_ms": 1000, "ticks": 1000, "min_players": 1}
    season = registry.create_season(matches=MEADOW | timed)
    alice = season.register("alice")

    def answer_after_a_freeze():
        """Fails if this test is held up itself, but also always if the window is not renewed."""
        (seat,) = season.seat(alice)
        tick = seat.expect("view").tick
        match_service.process.signal(signal.SIGSTOP)
        time.sleep(3)
        thawed = time.monotonic()
        match_service.process.signal(signal.SIGCONT)
        time.sleep(0.2)
        seat.send(tick, "td")
        with contextlib.suppress(grpc.RpcError):
            return next(seat.stream).view.last_chain == "td" and (seat, thawed)

    seat, thawed = wait_until(answer_after_a_freeze)
    assert [seat.expect("view").answer_within_ms for _ in range(2)] == [1000, 1000]
    # A host that caught up on lost time would have been quicker.
    assert time.monotonic() - thawed >= 2


def join(caller, season):
    stream = caller.Play()
    stream.send(join={"season": season.id, "match": 1})
    return stream


def practise(caller, matches):
    stream = caller.Practice()
    stream.send(setup={"matches": matches, "house_bots": ["hunter"], "auto_reset": True})
    next(stream)
    return stream


def fill_practice_quota(caller):
    """Opens a player's four streams, which take all but a sliver of their 64 MiB."""

    def once_the_refused_one_is_put_away():
        with contextlib.suppress(grpc.RpcError):
            return practise(caller, MATCHES_IN_16_MIB)

    streams = [practise(caller, MATCHES_IN_16_MIB) for _ in range(3)]
    with refused("practice_quota") as caught:
        practise(caller, MATCHES_IN_16_MIB + 20)
    assert "64 MiB" in caught.value.details()
    streams.append(wait_until(once_the_refused_one_is_put_away))
    with refused("practice_quota"):
        practise(caller, 1)
    return streams


def answer(stream, views):
    if (message := next(stream)).HasField("view"):
        views.append((message.view.tick, time.monotonic()))
        stream.send(chain={"tick": message.view.tick, "text": "tu"})


def step_practice(stream):
    stream.send(step=A_STEP)
    next(stream)


def status_of(call):
    """Reads on to the end, which must come from the server."""
    with contextlib.suppress(grpc.RpcError):
        for _ in call:
            pass
    return call.code()


def test_slow_and_noisy_peers_cost_bounded_memory_and_nobody_a_view(registry, match_service):
    timed = {"lockstep": False, "tick_ms": 20, "ticks": 10000, "min_players": 3}
    open_board = {"live_board": "LIVE_BOARD_PUBLIC", "items": {"foil": {"percent": 0}}}
    season = registry.create_season(matches=timed | open_board, check_in={"sequencer": True})
    players = [season.register(name) for name in ("honest", "deaf", "noisy")]
    season.seat(*players)
    honest, noisy = (match_service.caller(players[n].token) for n in (0, 2))
    deaf = Caller(match_service.address, players[1].token, channel_options=SMALL_WINDOW)
    crowd = Caller(match_service.address, channel_options=SMALL_WINDOW)

    practice = fill_practice_quota(noisy)
    watchers = [crowd.Watch(season=season.id, match=1) for _ in range(100)]
    unread, flood = join(deaf, season), join(noisy, season)
    for _ in range(20_000):
        flood.send(chain={"text": "tu"})
    playing, views = join(honest, season), []
    steps = [functools.partial(step_practice, stream) for stream in practice]

    with repeating(lambda: answer(playing, views), lambda: next(flood), *steps) as check:

        def megabytes_after(ticks):
            wanted = len(views) + ticks
            wait_until(lambda: check() or len(views) >= wanted)
            return usage_of(match_service).megabytes

        def level_stretch():
            before, after = megabytes_after(50), megabytes_after(150)
            return after - before < 4 and (before, after)

        # An allocator takes a while to warm up, and ASan's longer.
        before, after = wait_until(level_stretch)
        huge = match_service.caller(players[2].token).Play()
        huge.send(chain={"text": "w" * 100 * MEGABYTE})
        assert status_of(huge.call) == grpc.StatusCode.RESOURCE_EXHAUSTED
        megabytes_after(10)

    ticks, times = zip(*views, strict=True)
    assert list(ticks) == list(range(ticks[0], ticks[-1] + 1))
    waiting = ThreadPoolExecutor(1).submit(players[0].check_in)
    wait_until(lambda: season.events("check_in_queued"))
    for stream in practice:
        stream.send(step=A_STEP)
    stopping = time.monotonic()
    for service in (match_service, registry):
        service.stop()
    print(f"{before:.1f} MB, then {after:.1f}; stopped in {time.monotonic() - stopping:.1f} s")
    print(f"a tick of 20 ms took {(times[-1] - times[0]) / (len(times) - 1) * 1000:.0f} ms")
    calls = [*watchers, *(stream.call for stream in (playing, flood, *practice))]
    assert {status_of(call) for call in calls} == {grpc.StatusCode.UNAVAILABLE}
    # One who reads is told why, too.
    assert playing.call.details().startswith("match_moved: ")
    assert all(stream.call.details().startswith("shutting_down: ") for stream in practice)
    # By how long it has gone unread: still seated, dropped, or cut off for not taking that status.
    assert status_of(unread.call).name in ("UNAVAILABLE", "RESOURCE_EXHAUSTED", "CANCELLED")
    with refused("shutting_down", grpc.StatusCode.UNAVAILABLE):
        waiting.result()
