"""A season, its players and their seats, as a test scripts them."""

import contextlib
import secrets
import time

import grpc

from darkforest.v1.registry_service_pb2 import MATCH_STATE_SCORED
from harness.calls import Caller
from harness.waiting import PATIENCE, wait_until

# Nobody goes out by luck or by the clock, and a tick waits for every answer.
QUICK_SEASON = {
    "name": "Test",
    "mode": "MODE_FOREVER",
    "registration": "REGISTRATION_OPEN",
    "check_in": {"disqualification_chance": 0, "outcome_unit_seconds": 0},
    "matches": {"lockstep": True, "tick_ms": PATIENCE * 1000, "ticks": 10, "round_break_ms": 0},
}

# Match settings for three seats: a walled field so full of flags that a step scores, and in which
# only an attack can kill.
MEADOW = {
    "map": "\n".join(["TTTTTTT", *["TGGGGGT"] * 5, "TTTTTTT"]),
    "max_seats": 3,
    "items": {"flag": {"count": 22}, "foil": {"percent": 0}}
    | {
        item: {"count": 0}
        for item in ("usp", "ak47", "awp", "droplet", "armor", "medkit", "sophon", "mine")
    },
}


def merged(base, changes):
    """Nested dicts, with `changes` laid over `base`."""
    return base | {
        key: merged(base.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }


class Season:
    """`env` tells a client where this season is."""

    def __init__(self, registry, number):
        self.registry = registry
        self.id = number
        self.env = {"DARKFOREST_REGISTRY": registry.address, "DARKFOREST_SEASON": number}

    def register(self, name, **fields):
        reply = self.registry.anyone.Register(season=self.id, name=name, **fields)
        return Player(self, reply.player.name, reply.token)

    def show(self):
        return self.registry.anyone.GetSeason(season=self.id).season

    def update(self, **changes):
        request_id = secrets.token_hex(8)
        self.registry.admin.UpdateSeason(season=self.id, changes=changes, request_id=request_id)

    def start_soon(self):
        """Moves a late start, which let players register, to a moment from now. Returns that."""

        def attempt():
            # Refused if the machine stalls until that moment has passed.
            with contextlib.suppress(grpc.RpcError):
                start = int(time.time()) + 2
                self.update(start=start)
                return start

        return wait_until(attempt)

    def start_now(self):
        start = self.start_soon()
        wait_until(lambda: self.show().now >= start)

    def events(self, kind=None):
        """The events so far; given a kind such as "checked_in", the payloads of that kind."""
        replies = self.registry.anyone.WatchEvents(season=self.id)
        events = [event for reply in replies for event in reply.events]
        return [getattr(e, kind) for e in events if e.HasField(kind)] if kind else events

    def matches(self, **fields):
        return self.registry.anyone.ListMatches(season=self.id, **fields).matches

    def await_scored(self, match=1):
        return wait_until(lambda: self.matches(match=match, state=MATCH_STATE_SCORED))[0]

    def seat(self, *players, after_match=0):
        """Has the players wait for a round together, and returns their Seats."""
        waits = {player.token: player.AwaitSeat(after_match=after_match) for player in players}
        return [Seat(token, list(wait)[-1].seat) for token, wait in waits.items()]


class Player(Caller):
    """Calls the registry as this player. `env` tells a client to be them."""

    def __init__(self, season, name, token):
        super().__init__(season.registry.address, token)
        self.name = name
        self.env = season.env | {"DARKFOREST_TOKEN": token}

    def show(self):
        return self.GetPlayer().player

    def check_in(self):
        return self.CheckIn(nonce=self.show().nonce, entropy=secrets.token_bytes(32))

    def play_until(self, tick):
        """Takes the seat held or given next, and answers every view before this tick's.

        It takes the seat again whenever the stream breaks. In lockstep the match then stands still.
        """

        def attempt():
            with contextlib.suppress(grpc.RpcError):
                # A stream that nothing refers to is cancelled.
                self._seat = seat = Seat(self.token, list(self.AwaitSeat())[-1].seat)
                while (view := seat.expect("view")).tick < tick:
                    seat.send(view.tick, "tu")
                return seat

        return wait_until(attempt)


class Seat:
    """A Play stream that has joined its match and been sent `seated`."""

    def __init__(self, token, assignment, **join):
        self.assignment = assignment
        self.stream = Caller(assignment.address, token).Play()
        self.stream.send(join={"season": assignment.season, "match": assignment.match, **join})
        self.seated = self.expect("seated")

    def expect(self, kind):
        """The next message, which must be of this kind: "view", "refused", "died" and so on."""
        message = next(self.stream)
        assert message.WhichOneof("kind") == kind, message
        return getattr(message, kind)

    def send(self, tick, text):
        self.stream.send(chain={"tick": tick, "text": text})

    def answer(self, text="tu"):
        """Answers the next view, and returns it."""
        view = self.expect("view")
        self.send(view.tick, text)
        return view


def walk_in_circles(seats):
    """Plays a whole round on a walled field, in which each seat tries every way in turn."""
    for tick in range(seats[0].seated.settings.ticks):
        for seat in seats:
            seat.answer(["tu;w", "tr;w", "td;w", "tl;w"][tick % 4])


def play_a_round(season, *players):
    """Returns their points so far."""
    played = season.show().matches
    season.registry.admin.HoldRounds(season=season.id, paused=False)
    seats = season.seat(*players, after_match=played)
    season.registry.admin.HoldRounds(season=season.id, paused=True)
    walk_in_circles(seats)
    season.await_scored(seats[0].assignment.match)
    return {player.name: player.show().points for player in players}
