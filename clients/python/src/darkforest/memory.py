"""A map pieced together from views, which carry no coordinates."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from darkforest.view import OFFSETS, Cell, Direction, View

TURNS = {direction.turn: direction for direction in Direction}
# Trees block; water, void and mines kill; the foil starts the collapse.
UNSAFE = "TW0MV"


class _Misfit(NamedTuple):
    """In how many cells a view differs from the map."""

    impossible: int
    unusual: int


class MapMemory:
    """Call `update` with every view. It starts afresh at tick 0, so one serves every match.

    Cells are counted from where the player started, which is (0, 0).
    """

    def __init__(self) -> None:
        self.position: Cell = (0, 0)
        self.cells: dict[Cell, str] = {}
        """The terrain or item last seen in each cell."""
        self.enemies: set[Cell] = set()
        """Where the latest view shows other players."""
        self._facing = Direction.RIGHT

    def update(self, view: View) -> None:
        if view.tick == 0:
            self.position, self.cells = (0, 0), {}
        elif direction := _walk_in(view.last_chain, self._facing):
            self.position = self._after_walking(direction, view)
        seen = _cells_in(view, self.position)
        if self._misfit(seen).impossible:
            # An unseen player blocked some earlier walk. No map is safer than a wrong one.
            self.cells = {}
        self.enemies = {cell for cell, letter in seen.items() if letter == "E"}
        for cell, letter in seen.items():
            if letter in "XE":
                self.cells[cell] = "G"
            elif letter != "G" or self.cells.get(cell) != "M":  # A mine looks like ground.
                self.cells[cell] = letter
        self._facing = view.facing

    def is_safe(self, cell: Cell) -> bool:
        """Whether the cell is known, free and harmless to walk onto."""
        return self.cells.get(cell, "0") not in UNSAFE and cell not in self.enemies

    def go_to(self, letters: str) -> str | None:
        """A chain that heads for the nearest cell with one of these letters, if there is a way."""
        for cell, first in self._neighbours():
            if self.is_safe(cell) and self.cells[cell] in letters:
                return f"{first.turn};w"
        return None

    def explore(self) -> str | None:
        """A chain that heads for the nearest cell never seen, if there is a way."""
        for cell, first in self._neighbours():
            if cell not in self.cells:
                return first.turn if cell == first.beyond(self.position) else f"{first.turn};w"
        return None

    def __str__(self) -> str:
        """The map in letters, with "." for what was never seen."""
        shown = self.cells | dict.fromkeys(self.enemies, "E") | {self.position: "X"}
        rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*shown, strict=True))
        return "\n".join("".join(shown.get((r, c), ".") for c in columns) for r in rows)

    def _neighbours(self) -> Iterator[tuple[Cell, Direction]]:
        """Each cell on or beside a safe path, nearest first, with the first direction to it."""
        visited = {self.position}
        queue: deque[tuple[Cell, Direction | None]] = deque([(self.position, None)])
        while queue:
            (row, column), first = queue.popleft()
            for direction, (down, across) in OFFSETS.items():
                cell = row + down, column + across
                if cell not in visited:
                    visited.add(cell)
                    yield cell, first or direction
                    if self.is_safe(cell):
                        queue.append((cell, first or direction))

    def _after_walking(self, direction: Direction, view: View) -> Cell:
        """Nobody is told whether a walk was blocked, so take the place that fits the view best."""
        target = direction.beyond(self.position)
        if self.cells.get(target) == "T":
            return self.position
        if_blocked = _cells_in(view, self.position)
        stayed, moved = self._misfit(if_blocked), self._misfit(_cells_in(view, target))
        if stayed != moved:
            return self.position if stayed < moved else target
        there = if_blocked.get(target, "E")
        return (
            self.position if there == "T" or (there == "E" and target in self.enemies) else target
        )

    def _misfit(self, seen: dict[Cell, str]) -> _Misfit:
        impossible = unusual = 0
        for cell, new in seen.items():
            if (old := self.cells.get(cell, new)) != new:
                # Items vanish, packs and void appear, a sophon shows mines, and players move.
                impossible += new != "0" and (old in "TW0" or new not in "GPMXE")
                unusual += new not in "XE"
        return _Misfit(impossible, unusual)


def _walk_in(chain: str, facing: Direction) -> Direction | None:
    for step in chain.lower().split(";"):
        facing = TURNS.get(step.strip(), facing)
        if step.strip() == "w":
            return facing
    return None


def _cells_in(view: View, position: Cell) -> dict[Cell, str]:
    """What the view shows, if it was seen from `position`."""
    (row, column), (down, across) = position, OFFSETS[view.facing]
    return {
        (row + down * distance + across * side, column + across * distance - down * side): letter
        for side, lane in ((-1, view.left), (0, view.center), (1, view.right))
        for distance, letter in enumerate(lane)
    }
