"""What a seat can work out from its own views: safe actions, and a remembered map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from darkforest.memory import UNSAFE, walk_in
from darkforest.training.encoding import ACTIONS, LETTERS, Encoding, Observation, is_one_of
from darkforest.training.remembered_map import MOST_REACH, RememberedMaps
from darkforest.v1.settings_pb2 import MatchSettings
from darkforest.view import Direction

# The least that is possible is always 0. This is the most, as an array of the right shape and type.
Bounds = dict[str, NDArray[Any]]

_IS_SAFE = (~is_one_of(f"{UNSAFE} E")).astype(np.uint8)


class Observer:
    """Adds to the observations of a fixed set of seats. It must be shown each tick's, in order."""

    def __init__(
        self, settings: MatchSettings, seats: int, depth: int | None, action_mask: bool, memory: int
    ) -> None:
        if not 0 <= memory <= MOST_REACH:
            raise ValueError(f"memory is a radius in cells, from 0 to {MOST_REACH}")
        self._settings, self._radius = settings, int(memory)
        self.encoding = Encoding(settings, depth)
        walks = self.encoding.walks()
        self._masks = _masks(walks) if action_mask else None
        self._maps = (
            RememberedMaps(settings, seats, self.encoding.depth, self._radius) if memory else None
        )
        self._walk_of = np.maximum(walks, 0)
        self._walks = np.zeros(seats, np.intp)
        self._facing = np.zeros(seats, np.intp)

    def note_actions(self, actions: NDArray[np.int64]) -> None:
        """Tells it what the seats did since their last observation."""
        if self._maps:
            self._walks = self._walk_of.take(actions)

    def note_chains(self, chains: Sequence[str]) -> None:
        """The same for the first seats, from the chains that counted."""
        for seat, chain in enumerate(chains if self._maps else ()):
            way = self._facing[seat] and walk_in(chain, Direction(self._facing[seat]))
            self._walks[seat] = way.value if way else 0

    def extend(self, seen: Observation) -> Observation:
        lanes, facing = seen["lanes"], seen["facing"]
        if self._masks is not None:
            ahead = _IS_SAFE.take(lanes[:, 1, 1]) if self.encoding.depth > 1 else 0
            safe = _IS_SAFE.take(lanes[:, 0, 0]) + 2 * ahead + 4 * _IS_SAFE.take(lanes[:, 2, 0])
            seen["action_mask"] = self._masks.take(8 * facing + safe, axis=0)
        if self._maps:
            seen["memory"] = self._maps.update(lanes, facing, seen["tick"], self._walks)
            self._walks[:] = 0
            self._facing[:] = facing
        return seen

    def bounds(self) -> Bounds:
        """Of one seat."""
        last_code = len(LETTERS) - 1
        bounds: Bounds = {"lanes": np.full((3, self.encoding.depth), last_code, np.uint8)}
        bounds |= player_bounds(self._settings)
        bounds["tick"] = np.array(self._settings.ticks, np.int32)
        if self._masks is not None:
            bounds["action_mask"] = np.ones(ACTIONS, np.int8)
        if self._maps:
            bounds["memory"] = np.full((2 * self._radius + 1,) * 2, last_code, np.uint8)
        return bounds

    def blank(self) -> Observation:
        """What one seat with no view observes, at tick 0."""
        seen = {key: np.zeros_like(most) for key, most in self.bounds().items()}
        if self._masks is not None:
            seen["action_mask"] = self._masks[0].copy()
        return seen


def player_bounds(settings: MatchSettings) -> Bounds:
    player, items = settings.player, settings.items
    kinds = ["flag", "usp", "ak47", "awp", "droplet", "armor", "sophon"]
    most = {
        "bag": [getattr(items, kind).count for kind in kinds],
        "hp": player.hp + items.medkit.count * items.medkit.amount,
        "armor": player.armor + items.armor.count * items.armor.amount,
        "facing": len(Direction),
    }
    return {key: np.array(value, np.int32) for key, value in most.items()}


def _masks(walks: NDArray[np.intp]) -> NDArray[np.int8]:
    """By facing * 8, plus 1, 2 and 4 if the cells to the left, ahead and right are safe."""
    masks = np.tile(walks == 0, (5, 8, 1))
    for facing in Direction:
        for bit, way in enumerate((facing.anticlockwise, facing, facing.clockwise)):
            masks[facing.value, np.arange(8) >> bit & 1 == 1] |= walks == way.value
    return masks.reshape(-1, ACTIONS).astype(np.int8)
