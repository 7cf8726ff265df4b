"""What the numbers of an observation and of an action mean.

They are decided here alone. The compiled engine is handed the same tables, by `Encoding.tables`.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from darkforest.v1.settings_pb2 import MatchSettings
from darkforest.view import Direction, View

Observation = dict[str, NDArray[Any]]
# Gives an action for each row of the observations.
Policy = Callable[[Observation], ArrayLike]
# The lanes, the bags, and a row for each of hp, armor, facing and tick.
Arrays = tuple[NDArray[np.uint8], NDArray[np.int32], NDArray[np.int32]]

# A cell's code is its place here. 0 is a cell out of sight.
LETTERS = " GTW0XEFUKADRSBMVP"
# What a bag can hold, in the order of an observation's counts.
BAG = "FUKADRS"
# An action attacks, walks and then faces, each in one of four directions or not at all.
ACTIONS = 5 * 5 * 5

_CODES = bytes.maketrans(b"\n" + LETTERS[1:].encode(), bytes(range(len(LETTERS))))
_NOT_AN_ACTION = f"an action is a whole number from 0 to {ACTIONS - 1}, or a chain"


def is_one_of(letters: str) -> NDArray[np.bool_]:
    """By code, whether a cell has one of these letters."""
    return np.array([letter in letters for letter in LETTERS])


def action(
    attack: Direction | None = None, walk: Direction | None = None, face: Direction | None = None
) -> int:
    """The action that attacks with the strongest weapon in the bag, then walks, then faces."""
    a, w, f = (direction.value if direction else 0 for direction in (attack, walk, face))
    return a * 25 + w * 5 + f


def as_observation(arrays: Arrays) -> Observation:
    lanes, bags, numbers = arrays
    return {
        "lanes": lanes,
        "bag": bags,
        "hp": numbers[0],
        "armor": numbers[1],
        "facing": numbers[2],
        "tick": numbers[3],
    }


def read_actions(actions: ArrayLike, seats: int) -> tuple[NDArray[np.int64], Sequence[str]]:
    """A number for each seat, and a chain for each if they were given as text."""
    given = np.asarray(actions)
    if given.shape != (seats,):
        raise ValueError(f"give {seats} actions, not shape {given.shape}")
    kind = given.dtype.kind
    if kind in "iu":
        return np.ascontiguousarray(given, np.int64), ()
    if kind != "U":
        raise ValueError(_NOT_AN_ACTION)
    return np.zeros(seats, np.int64), [chain.replace("\n", " ") for chain in given.tolist()]


class Encoding:
    """Turns views into arrays, and the actions that answer them into chains."""

    def __init__(self, settings: MatchSettings, depth: int | None) -> None:
        if depth is not None and depth < 1:
            raise ValueError("depth must be at least 1")
        self.depth = settings.player.sight + 1 if depth is None else depth
        self._max_steps = settings.max_steps
        items = settings.items
        weapons = {"U": items.usp, "K": items.ak47, "A": items.awp, "D": items.droplet}
        self._weakest_first = "".join(
            letter
            for letter in sorted(weapons, key=lambda letter: weapons[letter].damage)
            if weapons[letter].damage >= settings.player.punch_damage
        )
        self._weapon_slots: NDArray[np.int64] = np.empty(0, np.int64)

    def tables(self) -> tuple[object, ...]:
        """The fields of the engine's EncodingTables."""
        punching = [_chain(number - ACTIONS) for number in range(ACTIONS)]
        firing = [_chain(number) for number in range(ACTIONS)]
        return LETTERS, BAG, self._weakest_first, punching, firing

    def walks(self) -> NDArray[np.intp]:
        """By action, the number of the direction that it walks in, or 0. It is -1 if the rules
        allow too few steps for the action."""
        steps = np.array([_chain(number).count(";") + 1 for number in range(ACTIONS)])
        return np.where(steps <= self._max_steps, np.arange(ACTIONS) // 5 % 5, -1)

    def read_lines(self, lines: str, numbers: ArrayLike) -> Arrays:
        """`lines` has four for each seat, as Practice sends them: three lanes and the bag."""
        codes = np.frombuffer(lines.encode().translate(_CODES), np.uint8)
        # A row for each seat, and a column for each of its lines.
        newlines = np.flatnonzero(codes == 0)
        starts = np.concatenate(([0], newlines[:-1] + 1)).reshape(-1, 4)
        ends = newlines.reshape(-1, 4)
        # Past its end, a lane repeats its newline. NumPy is quicker with the long axis last.
        distances = np.arange(self.depth)[:, None]
        cells = np.minimum(starts[:, :3].ravel() + distances, ends[:, :3].ravel())
        return (
            codes.take(cells).T.reshape(-1, 3, self.depth).copy(),
            self._read_bags(codes, starts[:, 3], ends[:, 3]),
            np.array(numbers, np.int32),
        )

    def read_views(self, views: Sequence[View | None], tick: int) -> Arrays:
        """A seat with no view has zeros but for its tick."""
        lines = [f"{v.left}\n{v.center}\n{v.right}\n{v.bag}\n" if v else "\n" * 4 for v in views]
        rows = [(v.hp, v.armor, v.facing.value, tick) if v else (0, 0, 0, tick) for v in views]
        return self.read_lines("".join(lines), list(zip(*rows, strict=True)))

    def chains(self, actions: NDArray[np.int64]) -> list[str]:
        """For the seats that were read last."""
        if actions.min() < 0 or actions.max() >= ACTIONS:
            raise ValueError(_NOT_AN_ACTION)
        return list(map(_chain, (self._weapon_slots * ACTIONS + actions).tolist()))

    def _read_bags(
        self, codes: NDArray[np.uint8], starts: NDArray[np.intp], ends: NDArray[np.intp]
    ) -> NDArray[np.int32]:
        """Counts what each bag holds, and notes the slot of its strongest weapon."""
        seats, sizes = len(starts), ends - starts
        # These three have an entry for each thing in any bag.
        owners = np.repeat(np.arange(seats), sizes)
        slots = np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]
        things = codes[starts[owners] + slots]

        self._weapon_slots = np.full(seats, -1, np.int64)  # Slot -1 is the punch.
        for weapon in self._weakest_first:
            held = things == LETTERS.index(weapon)
            self._weapon_slots[owners[held]] = slots[held]
        kinds = owners * len(BAG) + things - LETTERS.index(BAG[0])
        return np.bincount(kinds, minlength=seats * len(BAG)).reshape(seats, -1).astype(np.int32)


@functools.cache
def _chain(key: int) -> str:
    """`key` is the weapon's slot * ACTIONS + the action."""
    slot, number = divmod(key, ACTIONS)
    parts = ((number // 25, f";s{slot}"), (number // 5 % 5, ";w"), (number % 5, ""))
    return ";".join(Direction(way).turn + then for way, then in parts if way)
