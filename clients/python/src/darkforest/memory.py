"""A map pieced together from views, which carry no coordinates."""

from collections import deque
from collections.abc import Iterator

from darkforest.view import OFFSETS, Cell, Direction, View

TURNS = {direction.turn: direction for direction in Direction}
# Trees block; water, void and mines kill; the foil starts the collapse.
UNSAFE = "TW0MV"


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
        if self._contradictions(view, self.position):
            # A player out of sight blocked some earlier walk. No map is safer than a wrong one.
            self.cells = {}
        seen = dict(_cells_in(view, self.position))
        self.enemies = {cell for cell, letter in seen.items() if letter == "E"}
        for cell, letter in seen.items():
            if letter in "XE":
                self.cells[cell] = "G"
            elif letter != "G" or self.cells.get(cell) != "M":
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
        seen_if_blocked = dict(_cells_in(view, self.position)).get(target)
        blocked = seen_if_blocked == "T" or (seen_if_blocked == "E" and target in self.enemies)
        likeliest_first = [self.position, target] if blocked else [target, self.position]
        return min(
            likeliest_first,
            key=lambda cell: (self._contradictions(view, cell), self._surprises(view, cell)),
        )

    def _changes(self, view: View, position: Cell) -> Iterator[tuple[str, str]]:
        """What was remembered and what is seen, wherever they would differ at `position`."""
        for cell, letter in _cells_in(view, position):
            if (remembered := self.cells.get(cell, letter)) != letter:
                yield remembered, letter

    def _contradictions(self, view: View, position: Cell) -> int:
        """Counts what cannot happen. Items vanish, packs and void appear, and nothing else."""
        return sum(
            new != "0" and (old in "TW0" or new not in "GXEPM")
            for old, new in self._changes(view, position)
        )

    def _surprises(self, view: View, position: Cell) -> int:
        """Counts what can happen in a tick but seldom does."""
        return sum(new not in "XE" for _, new in self._changes(view, position))


def _walk_in(chain: str, facing: Direction) -> Direction | None:
    for step in chain.lower().split(";"):
        facing = TURNS.get(step.strip(), facing)
        if step.strip() == "w":
            return facing
    return None


def _cells_in(view: View, position: Cell) -> Iterator[tuple[Cell, str]]:
    for side, lane in ((-1, view.left), (0, view.center), (1, view.right)):
        start = view.facing.clockwise.beyond(position, side)
        for distance, letter in enumerate(lane):
            yield view.facing.beyond(start, distance), letter
