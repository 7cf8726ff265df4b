"""Bots and watchers come and go for DARKFOREST_SOAK_MINUTES, and the servers must not grow.

It is too long for CTest: `./dev soak` runs it.
"""

import collections
import contextlib
import functools
import itertools
import os
import random
import statistics
import time

import grpc

from harness.load import Usage, repeating, usage_of
from harness.seasons import MEADOW, Player, Seat
from harness.time_limit import restart_clock

MINUTES = float(os.environ.get("DARKFOREST_SOAK_MINUTES", "30"))
BOTS = 6
SAMPLES = 120
# From the second quarter of the run to the last. The first is for pools and caches to fill.
MOST_GROWTH = Usage(megabytes=4, threads=2, descriptors=BOTS)


def play_a_while(season, regular, tally):
    """Checks in and plays on new connections, and hangs up in mid-match as often as not."""
    player = Player(season, regular.name, regular.token)
    player.check_in()
    assignment = list(player.AwaitSeat())[-1].seat
    seat = Seat(player.token, assignment, resend_history=random.random() < 0.5)
    with contextlib.closing(seat.stream):
        for message in itertools.islice(seat.stream, random.randrange(40)):
            if message.HasField("view"):
                seat.send(message.view.tick, random.choice(["tu;w", "tr;w", "td;w", "tl;w", "?"]))
                tally["views"] += 1


def look_around(season, match_service, regular):
    """Follows the log and a match for a moment, and practises."""
    events = season.registry.caller(None).WatchEvents(after_event=season.show().head.event - 1)
    next(events)
    caller = match_service.caller(regular.token)
    for match in season.matches(state="MATCH_STATE_RUNNING"):
        list(itertools.islice(caller.Watch(season=season.id, match=match.number), 5))
    with contextlib.closing(caller.Practice()) as practice:
        practice.send(setup={"house_bots": ["wanderer"]})
        next(practice)


def visits(visit, tally):
    def step():
        time.sleep(random.uniform(0, 2))
        try:
            visit()
            tally["visits"] += 1
        except grpc.RpcError as error:
            # A match may end while someone is on the way to it.
            tally[error.details().partition(":")[0]] += 1

    return step


def typical(samples):
    return Usage(*(statistics.median(column) for column in zip(*samples, strict=True)))


def test_memory_threads_and_descriptors_stay_flat(registry, match_service):
    timed = {"lockstep": False, "tick_ms": 200, "ticks": 30, "round_break_ms": 500, "fill_to": 3}
    season = registry.create_season(matches=MEADOW | timed | {"live_board": "LIVE_BOARD_PUBLIC"})
    players = [season.register(f"bot {n}") for n in range(BOTS)]
    tally = collections.Counter()
    guests = [functools.partial(play_a_while, season, player, tally) for player in players]
    guests.append(functools.partial(look_around, season, match_service, players[0]))

    services = {"registry": registry, "match service": match_service}
    samples = {name: [] for name in services}
    with repeating(*(visits(guest, tally) for guest in guests)) as check:
        for _ in range(SAMPLES):
            restart_clock(MINUTES * 60 / SAMPLES)
            time.sleep(MINUTES * 60 / SAMPLES)
            check()
            for name, service in services.items():
                samples[name].append(usage_of(service))

    restart_clock(MINUTES)
    scored = len(season.events("match_scored"))
    print(f"\n{MINUTES:g} minutes, {scored} matches scored, {dict(tally)}")
    growths = []
    for name, series in samples.items():
        quarters = [typical(series[n * SAMPLES // 4 :][: SAMPLES // 4]) for n in range(4)]
        for what, most in MOST_GROWTH._asdict().items():
            values = [getattr(quarter, what) for quarter in quarters]
            print(f"{name:14}{what:12}", *(f"{value:7.1f}" for value in values))
            growths.append((name, what, values[3] - values[1], most))
    assert scored >= MINUTES
    assert not [(name, what, growth) for name, what, growth, most in growths if growth > most]
