"""Finding a player's place on the terrain, which every bot is sent in `settings.map`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from darkforest.view import OFFSETS, Cell, Direction

if TYPE_CHECKING:
    from darkforest.v1.settings_pb2 import MatchSettings

TERRAIN = "GTW0"


class Locator:
    """Keeps every cell where the player can be, and strikes out those that a view contradicts.

    A set of cells is an integer with a bit for each, row after row. So one shift moves them all.
    """

    def __init__(self, settings: MatchSettings) -> None:
        rows = settings.map.split()
        self.terrain = {
            (r, c): letter for r, row in enumerate(rows) for c, letter in enumerate(row)
        }
        self._width = len(rows[0])
        self._first_collapse = settings.items.foil.period
        backwards = "".join(rows)[::-1]
        self._cells_of = {
            letter: int(backwards.translate({ord(t): str(int(t == letter)) for t in TERRAIN}), 2)
            for letter in TERRAIN
        }
        self._possible = 0
        self.forget()

    def forget(self) -> None:
        self._possible = self._cells_of["G"]

    def walk(self, direction: Direction) -> None:
        """Another player may have been in the way, so each old place stays possible too."""
        self._possible |= self._reaching(self._possible, OFFSETS[direction.opposite])

    def see(self, seen: dict[Cell, str], tick: int) -> None:
        """`seen` is counted from the player."""
        for offset, letter in seen.items():
            # The collapse turns any terrain to void.
            if letter != "0" or tick < self._first_collapse:
                under = self._cells_of.get(letter, self._cells_of["G"])
                self._possible &= self._reaching(under, offset)

    def count(self) -> int:
        return self._possible.bit_count()

    def nearest(self, guess: Cell) -> Cell:
        """The possible place that is closest to `guess`. There must be one."""
        if guess in self.terrain and self._possible >> (guess[0] * self._width + guess[1]) & 1:
            return guess
        return min(self._places(), key=lambda place: math.dist(place, guess))

    def is_surely_ground(self, direction: Direction) -> bool:
        """Whether the next cell that way is ground, at every place where the player can be."""
        return not self._possible & ~self._reaching(self._cells_of["G"], OFFSETS[direction])

    def _places(self) -> Iterator[Cell]:
        left = self._possible
        while left:
            index = left.bit_length() - 1
            yield divmod(index, self._width)
            left ^= 1 << index

    def _reaching(self, cells: int, offset: Cell) -> int:
        """The places from which `offset` leads to one of `cells`."""
        bits = offset[0] * self._width + offset[1]
        return cells >> bits if bits >= 0 else cells << -bits
