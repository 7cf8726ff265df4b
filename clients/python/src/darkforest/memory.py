"""A map pieced together from views, which carry no coordinates, and from the match's terrain."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from darkforest.locator import Locator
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

    Cells are counted from where the player started, which is (0, 0). Once the views fit only one
    place on `settings.map`, it knows all the trees, water and void, and keeps its place by them.
    """

    def __init__(self) -> None:
        self.position: Cell = (0, 0)
        self.cells: dict[Cell, str] = {}
        """The terrain or item last seen in each cell. With `origin` comes all but unseen ground."""
        self.enemies: set[Cell] = set()
        """Where the latest view shows other players."""
        self.origin: Cell | None = None
        """The row and column of `settings.map` at which (0, 0) lies, once that is known."""
        self._facing = Direction.RIGHT
        self._locator: Locator | None = None

    @property
    def location(self) -> Cell | None:
        """The player's row and column on `settings.map`, once that is known."""
        return self.origin and _plus(self.origin, self.position)

    def terrain(self, cell: Cell) -> str | None:
        """What `settings.map` has at this cell, seen or not, once `origin` is known."""
        if not (self._locator and self.origin):
            return None
        return self._locator.terrain.get(_plus(self.origin, cell), "0")

    def update(self, view: View) -> None:
        if view.tick == 0:
            self.position, self.cells, self.origin = (0, 0), {}, None
            # A replay that was exported without --full has no settings.
            self._locator = Locator(view.settings) if view._settings and view.settings.map else None
        elif direction := walk_in(view.last_chain, self._facing):
            self.position = self._after_walking(direction, view)
            if self._locator:
                self._locator.walk(direction)
        if self._locator:
            self._locate(self._locator, view)
        seen = _cells_in(view, self.position)
        if not self.origin and self._misfit(seen).impossible:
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
                return self._step(first)
        return None

    def explore(self) -> str | None:
        """A chain that heads for the nearest cell never seen, if there is a way."""
        for cell, first in self._neighbours():
            if cell not in self.cells:
                return first.turn if cell == first.beyond(self.position) else self._step(first)
        return None

    def __str__(self) -> str:
        """The map in letters, with "." for what was never seen."""
        shown = self.cells | dict.fromkeys(self.enemies, "E") | {self.position: "X"}
        rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*shown, strict=True))
        return "\n".join("".join(shown.get((r, c), ".") for c in columns) for r in rows)

    def _step(self, direction: Direction) -> str:
        """The cell behind is never shown, so a player who may be a cell out looks at it first."""
        blind = self.origin and direction == self._facing.opposite
        if blind and self._locator and not self._locator.is_surely_ground(direction):
            return direction.turn
        return f"{direction.turn};w"

    def _locate(self, locator: Locator, view: View) -> None:
        """Corrects the position that counting walks gave, or finds the origin."""
        seen = _cells_in(view, (0, 0))
        locator.see(seen, view.tick)
        if locator.count() == 0:
            # Some views were not passed to `update`.
            self.cells, self.origin = {}, None
            locator.forget()
            locator.see(seen, view.tick)
        if self.origin:
            place = locator.nearest(_plus(self.origin, self.position))
            self.position = _minus(place, self.origin)
        elif locator.count() == 1:
            self.origin = origin = _minus(locator.nearest((0, 0)), self.position)
            # What was drawn after a miscounted walk may not fit.
            self.cells = {
                cell: letter
                for cell, letter in self.cells.items()
                if letter not in "TW" and self.terrain(cell) == "G"
            }
            for cell, letter in locator.terrain.items():
                if letter != "G":
                    self.cells[_minus(cell, origin)] = letter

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


def _plus(a: Cell, b: Cell) -> Cell:
    return a[0] + b[0], a[1] + b[1]


def _minus(a: Cell, b: Cell) -> Cell:
    return a[0] - b[0], a[1] - b[1]


def walk_in(chain: str, facing: Direction) -> Direction | None:
    """The way that the chain walks, for a player who begins it with this facing."""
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
