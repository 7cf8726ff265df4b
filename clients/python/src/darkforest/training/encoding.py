"""Views as arrays and actions as numbers, for thousands of seats at once."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from darkforest.v1.practice_pb2 import PracticeResponse
from darkforest.v1.settings_pb2 import MatchSettings
from darkforest.view import Direction

if TYPE_CHECKING:
    import gymnasium

Observation = dict[str, NDArray[Any]]

# A cell's code is its place here. 0 is a cell out of sight.
LETTERS = " GTW0XEFUKADRSBMVP"
# What a bag can hold, in the order of an observation's counts.
BAG = "FUKADRS"
# An action attacks, walks and then faces, each in one of four directions or not at all.
ACTIONS = 5 * 5 * 5

_CODES = bytes.maketrans(b"\n" + LETTERS[1:].encode(), bytes(range(len(LETTERS))))
_INT32_MAX = np.iinfo(np.int32).max


def action(
    attack: Direction | None = None, walk: Direction | None = None, face: Direction | None = None
) -> int:
    """The action that attacks with the strongest weapon in the bag, then walks, then faces."""
    a, w, f = (direction.value if direction else 0 for direction in (attack, walk, face))
    return a * 25 + w * 5 + f


class Encoding:
    """Observes each response, and turns the actions that answer it into chains."""

    def __init__(self, settings: MatchSettings, depth: int | None) -> None:
        self._depth = settings.player.sight + 1 if depth is None else depth
        self._ticks = settings.ticks
        items = settings.items
        weapons = {"U": items.usp, "K": items.ak47, "A": items.awp, "D": items.droplet}
        self._weakest_first = [
            LETTERS.index(letter)
            for letter in sorted(weapons, key=lambda letter: weapons[letter].damage)
            if weapons[letter].damage >= settings.player.punch_damage
        ]
        self._weapon_slots: NDArray[np.int64] = np.empty(0, np.int64)

    def observe(self, reply: PracticeResponse) -> Observation:
        """A row for each seat. One with no view has zeros but for its tick."""
        seats = len(reply.hp)
        text = reply.lanes.encode()
        codes = np.frombuffer(text.translate(_CODES), np.uint8)
        # A row for each seat, and a column for each of its lines: three lanes and the bag.
        newlines = np.flatnonzero(codes == 0)
        starts = np.concatenate(([0], newlines[:-1] + 1)).reshape(seats, 4)
        ends = newlines.reshape(seats, 4)
        # Past its end, a lane repeats its newline. NumPy is quicker with the long axis last.
        distances = np.arange(self._depth)[:, None]
        cells = np.minimum(starts[:, :3].ravel() + distances, ends[:, :3].ravel())
        return {
            "lanes": codes.take(cells).T.reshape(seats, 3, self._depth).copy(),
            "bag": self._read_bags(codes, starts[:, 3], ends[:, 3]),
            "hp": np.array(reply.hp, np.int32),
            "armor": np.array(reply.armor, np.int32),
            "facing": np.array(reply.facing, np.int32),
            "tick": np.repeat(np.array(reply.ticks, np.int32), seats // len(reply.ticks)),
        }

    def chains(self, actions: ArrayLike) -> str:
        """A line for each seat, from an action or a chain's text for each."""
        given = np.asarray(actions)
        if given.shape != self._weapon_slots.shape:
            raise ValueError(f"give {len(self._weapon_slots)} actions, not shape {given.shape}")
        if given.dtype.kind == "U":
            return "\n".join(chain.replace("\n", " ") for chain in given.tolist())
        if given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= ACTIONS:
            raise ValueError(f"an action is a whole number from 0 to {ACTIONS - 1}, or a chain")
        keys = self._weapon_slots * ACTIONS + given.astype(np.int64)
        return "\n".join(map(_chain, keys.tolist()))

    def observation_space(self) -> gymnasium.spaces.Dict:
        """Of one seat."""
        from gymnasium.spaces import Box, Dict

        return Dict(
            lanes=Box(0, len(LETTERS) - 1, (3, self._depth), np.uint8),
            bag=Box(0, _INT32_MAX, (len(BAG),), np.int32),
            hp=Box(0, _INT32_MAX, (), np.int32),
            armor=Box(0, _INT32_MAX, (), np.int32),
            facing=Box(0, len(Direction), (), np.int32),
            tick=Box(0, self._ticks, (), np.int32),
        )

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
            held = things == weapon
            self._weapon_slots[owners[held]] = slots[held]
        kinds = owners * len(BAG) + things - LETTERS.index(BAG[0])
        return np.bincount(kinds, minlength=seats * len(BAG)).reshape(seats, -1).astype(np.int32)


@functools.cache
def _chain(key: int) -> str:
    slot, number = divmod(key, ACTIONS)
    parts = ((number // 25, f";s{slot}"), (number // 5 % 5, ";w"), (number % 5, ""))
    return ";".join(Direction(way).turn + then for way, then in parts if way)
