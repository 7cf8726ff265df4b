"""What each of many seats has seen around it, by counting its walks."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from darkforest.training.encoding import LETTERS
from darkforest.v1.settings_pb2 import MatchSettings
from darkforest.view import OFFSETS

# These keep a seat's map small on a huge board. One who strays further forgets and starts again.
MOST_REACH = 64
MOST_DEPTH = 32

_GROUND, _PLAYER = LETTERS.index("G"), LETTERS.index("E")


def _cannot_become(before: str, now: str) -> bool:
    """The collapse can turn anything to void, and only players, packs and mines can appear."""
    return now != "0" and (before in "TW0" or now not in "GXEPM")


_CLASHES = np.array([[_cannot_become(before, now) for now in LETTERS] for before in LETTERS])


class RememberedMaps:
    """Each seat has a square grid, and all the grids lie end to end in one array.

    Nobody is told when their walk is blocked. So a view that does not fit the map after the walk is
    tried without it, and if it fits neither way the map is forgotten.
    """

    def __init__(self, settings: MatchSettings, seats: int, depth: int, radius: int) -> None:
        terrain = settings.map.split()
        self._reach = min(max(len(terrain), len(terrain[0])) - 2, MOST_REACH)
        self._depth = min(depth, self._reach + 2, MOST_DEPTH)
        self._radius = radius
        middle = self._reach + 1 + max(radius, self._depth)
        side = self._side = 2 * middle + 1
        self._cells = np.zeros(seats * side * side, np.uint8)
        self._starts = np.arange(seats) * side * side
        # Where each seat is in `_cells`.
        self._places = self._starts + side * side // 2

        # These two are by a direction's number, where 0 is none.
        self._steps = np.array([0, *(rows * side + columns for rows, columns in OFFSETS.values())])
        ahead, right = self._steps[:, None, None], self._steps[[0, 2, 3, 4, 1], None, None]
        lanes = right * np.array([[-1], [0], [1]]) + ahead * np.arange(self._depth)
        self._lanes = lanes.reshape(len(lanes), -1)
        within = abs(np.arange(side) - middle) <= self._reach
        self._within_reach = np.outer(within, within).ravel()

    def update(
        self, lanes: NDArray[Any], facing: NDArray[Any], ticks: NDArray[Any], walks: NDArray[Any]
    ) -> NDArray[np.uint8]:
        """Draws in a view for each seat, after its walk. Gives the square around each seat."""
        seen = lanes[:, :, : self._depth].reshape(len(lanes), -1)
        steps = self._steps.take(walks) * (ticks != 0)
        self._places += steps
        strayed = ~self._within_reach.take(self._places - self._starts)
        self._forget(np.flatnonzero(strayed | (ticks == 0)))

        cells = self._lanes.take(facing, axis=0)
        cells += self._places[:, None]
        known = self._cells.take(cells)
        clashing = _clashing(known, seen)
        # Whoever blocked a walk is still there, one step on from where the walk was to end.
        players = np.flatnonzero(seen == _PLAYER)
        watchers = players // seen.shape[1]
        doubtful = clashing.copy()
        doubtful[watchers[cells.take(players) == (self._places + steps).take(watchers)]] = True
        if len(rows := np.flatnonzero(doubtful)):
            fits = ~_clashing(self._cells.take(cells[rows] - steps[rows, None]), seen[rows])
            self._places[rows] -= steps[rows] * fits
            self._forget(rows[clashing[rows] & ~fits])
            cells[rows] = self._lanes[facing[rows]] + self._places[rows, None]
            known[rows] = self._cells.take(cells[rows])

        news = np.flatnonzero((seen != known) & (seen != 0))
        self._cells[cells.take(news)] = seen.take(news)
        around = self._squares()[self._places - self._radius * (self._side + 1)]
        # Players move, so only the ground under them is remembered.
        self._cells[cells.take(players)] = self._cells[self._places] = _GROUND
        result: NDArray[np.uint8] = around.view(np.uint8).reshape(len(lanes), around.shape[1], -1)
        result[np.flatnonzero(facing == 0)] = 0
        return result

    def _forget(self, seats: NDArray[Any]) -> None:
        if len(seats):
            self._cells.reshape(len(self._places), -1)[seats] = 0
            self._places[seats] = self._starts[seats] + self._side**2 // 2

    def _squares(self) -> NDArray[Any]:
        """For each cell, the square whose top left it is. A row is one value, to copy quickly."""
        width = 2 * self._radius + 1
        shape = len(self._cells) - (width - 1) * (self._side + 1), width
        return np.ndarray(shape, f"V{width}", self._cells, strides=(1, self._side))


def _clashing(known: NDArray[Any], seen: NDArray[Any]) -> NDArray[np.bool_]:
    """For each row, whether what is seen cannot have come from what is known."""
    changed = np.flatnonzero((seen != known) & (seen != 0) & (known != 0))
    clashes = _CLASHES[known.take(changed), seen.take(changed)]
    rows = np.zeros(len(seen), np.bool_)
    rows[changed[clashes] // seen.shape[1]] = True
    return rows
