"""What a bot sees, and the geometry of it."""

from __future__ import annotations

import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from darkforest.errors import DarkforestError

if TYPE_CHECKING:
    from darkforest.v1.settings_pb2 import MatchSettings

# A row and a column. Rows grow downwards and columns to the right.
Cell = tuple[int, int]


class Direction(enum.Enum):
    """An absolute direction, numbered as in the API."""

    UP = 1
    RIGHT = 2
    DOWN = 3
    LEFT = 4

    @cached_property
    def turn(self) -> str:
        """The step that faces this way, such as "tu"."""
        return "t" + self.name[0].lower()

    @cached_property
    def clockwise(self) -> Direction:
        return Direction(self.value % 4 + 1)

    @cached_property
    def opposite(self) -> Direction:
        return self.clockwise.clockwise

    @cached_property
    def anticlockwise(self) -> Direction:
        return self.opposite.clockwise

    def beyond(self, cell: Cell, distance: int = 1) -> Cell:
        """The cell that lies `distance` this way from `cell`."""
        rows, columns = OFFSETS[self]
        return cell[0] + rows * distance, cell[1] + columns * distance


OFFSETS = {
    Direction.UP: (-1, 0),
    Direction.RIGHT: (0, 1),
    Direction.DOWN: (1, 0),
    Direction.LEFT: (0, -1),
}


@dataclass(frozen=True)
class View:
    """All that a living player knows at the start of a tick.

    `left`, `center` and `right` are the lanes that run forward from beside and under the player,
    nearest cell first, a letter each:

    - terrain: G ground, T tree, W water, 0 void
    - players: X you, E another
    - items: F flag, U USP, K AK-47, A AWP, D droplet, R armor, B medkit, S sophon, M mine,
      V foil, P pack
    """

    tick: int
    hp: int
    armor: int
    facing: Direction
    left: str
    center: str
    right: str
    bag: str = ""
    last_chain: str = ""
    """The chain that counted in the tick before; empty if none did."""
    seconds: float | None = None
    """The time left to answer, as the bot is called. None is no limit, and 0 a closed tick."""
    seats: int = field(default=0, compare=False)
    """How many seats the match has, this one included. It does not fall as players die."""
    _settings: MatchSettings | Callable[[], MatchSettings] | None = field(
        default=None, repr=False, compare=False
    )

    @property
    def settings(self) -> MatchSettings:
        """The rules of this match, with its terrain in `map`."""
        if self._settings is None:
            raise DarkforestError("no_settings", "export the replay with --full to keep its rules")
        return self._settings() if callable(self._settings) else self._settings

    @property
    def ahead(self) -> str:
        """The letter of the cell in front. One that is out of sight counts as void."""
        return self.center[1:2] or "0"

    def note(self, *words: object) -> None:
        """Adds to this tick's note in a replay of `darkforest sim`. Elsewhere it has no effect."""
        text = " ".join(map(str, words)).replace("\n", " ")
        vars(self)["_note"] = f"{vars(self).get('_note', '')} {text}"


# Returns a chain such as "s0;tu;w", or None to do nothing. It gets each view of a match once, in
# order from tick 0, whatever happened to the connection or the process.
Bot = Callable[[View], str | None]


def ask(bot: Bot, view: View) -> str:
    """The bot's chain on one line; empty if it does nothing."""
    chain = bot(view)
    if chain is not None and not isinstance(chain, str):
        raise TypeError(f'a bot returns a chain such as "tu;w", or None, not {chain!r}')
    return (chain or "").replace("\n", " ")


def death_cause(cause: int) -> str:
    """The API's DeathCause as a word, such as "water"; empty for a survivor."""
    from darkforest.v1.game_pb2 import DeathCause  # A piped bot does without Protobuf.

    return DeathCause.Name(cause).removeprefix("DEATH_CAUSE_").lower() if cause else ""
