"""A forward model: one match that can be set up, copied and stepped."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from darkforest.errors import DarkforestError, read_file
from darkforest.match_setup import Settings, as_settings
from darkforest.training import whole_state
from darkforest.training.encoding import Encoding, Observation, as_observation
from darkforest.training.engine import engine
from darkforest.training.observer import Observer
from darkforest.v1 import game_pb2
from darkforest.v1.practice_pb2 import PracticeSetup
from darkforest.v1.settings_pb2 import MatchSettings
from darkforest.view import Direction, View

# The settings, the frame and the seed, as bytes, and how far the order of chains has been drawn.
Snapshot = tuple[bytes, bytes, bytes, int]


class Position:
    """A match between two ticks, with nothing hidden. The caller plays every seat."""

    __slots__ = ("_compiled", "settings")
    _compiled: Any
    settings: MatchSettings

    def __init__(self, seats: int = 2, *, settings: Settings = None, seed: int = 0) -> None:
        """The start of a match, whose chains run in an order that is drawn from the seed."""
        self.__setstate__(_first_snapshot(as_settings(settings), seats, seed))

    @staticmethod
    def from_board(
        board: str,
        *,
        players: Sequence[Mapping[str, Any]] = (),
        packs: Sequence[str] = (),
        tick: int = 0,
        settings: Settings = None,
        seed: int = 0,
    ) -> Position:
        """From a view's letters, a row a line, with ^ > v or < for each player.

        Seats are numbered in reading order. `players` gives the first of them an `hp`, `armor` or
        `bag` of their own, and `packs` gives each P its contents.
        """
        rows = board.split()
        things = [
            (row, column, letter)
            for row, letters in enumerate(rows)
            for column, letter in enumerate(letters)
            if letter not in "GTW0"
        ]
        seats = sum(letter in whole_state.ARROWS for _, _, letter in things)
        if not seats or len(players) > seats or len(packs) != board.count("P"):
            raise DarkforestError(
                "invalid_position",
                "draw at least one player, and one for each of `players`, as ^ > v or <; "
                "and give `packs` the contents of each P",
            )
        wire, _, order_seed, _ = _first_snapshot(_bare(settings, rows), seats, seed)
        complete = MatchSettings.FromString(wire)
        # The map gets a ring of void, unless it has one.
        ring = (len(complete.map.split()) - len(rows)) // 2
        frame, contents, own = game_pb2.Frame(tick=tick), iter(packs), iter(players)
        for row, column, letter in things:
            cell = game_pb2.Position(row=row + ring, col=column + ring)
            if letter in whole_state.ARROWS:
                fields: dict[str, Any] = {"hp": complete.player.hp, "armor": complete.player.armor}
                fields |= {"facing": whole_state.ARROWS.index(letter), **next(own, {})}
                frame.seats.add(position=cell, view=game_pb2.View(**fields))
            else:
                held = next(contents) if letter == "P" else ""
                frame.items.add(position=cell, letter=letter, contents=held)
        return Position.from_snapshot((wire, frame.SerializeToString(), order_seed, 0))

    @staticmethod
    def from_replay(path: str | os.PathLike[str], tick: int = 0) -> Position:
        """A replay file's match, as it stood before that tick was played."""
        return Position.from_snapshot(engine().replay_snapshot(read_file(path), tick))

    @staticmethod
    def from_snapshot(snapshot: Snapshot) -> Position:
        position = object.__new__(Position)
        position.__setstate__(snapshot)
        return position

    def copy(self) -> Position:
        """It draws the same orders of chains as the original."""
        position = object.__new__(Position)
        position._compiled, position.settings = self._compiled.copy(), self.settings
        return position

    def step(self, actions: Sequence[int | str | None]) -> None:
        """Plays a tick, given an action, a chain or None for each seat, living or dead."""
        self._compiled.step(actions)

    @property
    def tick(self) -> int:
        return int(self._compiled.tick())

    @property
    def over(self) -> bool:
        return bool(self._compiled.over())

    @property
    def alive(self) -> list[bool]:
        return list(self._compiled.alive())

    @property
    def scores(self) -> list[int]:
        """What each seat would score if the match ended now."""
        return list(self._compiled.scores())

    def view(self, seat: int) -> View | None:
        """What a bot in that seat would be given, if it is alive."""
        if not (fields := self._compiled.view(seat)):
            return None
        tick, hp, armor, facing, left, center, right, bag, last_chain = fields
        return View(
            *(tick, hp, armor, Direction(facing), left, center, right, bag, last_chain),
            seats=len(self.alive),
            _settings=self.settings,
        )

    def observe(self, *, depth: int | None = None, action_mask: bool = False) -> Observation:
        """As in an ArrayEnv, with a row for each seat."""
        views = [self.view(seat) for seat in range(len(self.alive))]
        observer = Observer(self.settings, len(views), depth, action_mask, 0)
        return observer.extend(as_observation(observer.encoding.read_views(views, self.tick)))

    def state(self) -> Observation:
        bounds = whole_state.state_bounds(self.settings, len(self.alive))
        return whole_state.read_state(self._compiled, bounds)

    def __str__(self) -> str:
        return whole_state.draw_text(self.state())

    def __copy__(self) -> Position:
        return self.copy()

    def __deepcopy__(self, _: object) -> Position:
        return self.copy()

    def __getstate__(self) -> Snapshot:
        return tuple(self._compiled.snapshot())

    def __setstate__(self, snapshot: Snapshot) -> None:
        self.settings = MatchSettings.FromString(snapshot[0])
        self._compiled = engine().Position(snapshot, Encoding(self.settings, None).tables())


def _first_snapshot(settings: MatchSettings, seats: int, seed: int) -> Snapshot:
    if seats < 1:
        raise ValueError("seats must be at least 1")
    setup = PracticeSetup(settings=settings, own_seats=seats, seed=seed)
    return tuple(engine().first_snapshot(setup.SerializeToString()))


def _bare(settings: Settings, rows: Sequence[str]) -> MatchSettings:
    """The settings on the terrain of these rows, with no item to be placed at random."""
    bare = MatchSettings()
    bare.CopyFrom(as_settings(settings))
    bare.map = "\n".join("".join(a if a in "TW0" else "G" for a in row) for row in rows)
    for kind in bare.items.DESCRIPTOR.fields_by_name:
        setattr(getattr(bare.items, kind), "percent" if kind == "foil" else "count", 0)
    return bare
