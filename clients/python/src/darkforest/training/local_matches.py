"""Matches on the compiled engine, in this process."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from darkforest.training.encoding import BAG, Arrays, Encoding
from darkforest.training.engine import engine
from darkforest.v1.practice_pb2 import PracticeSetup
from darkforest.v1.settings_pb2 import MatchSettings

# The observations; the rewards; which seats ended, and how many; a row for each of their scores,
# kills, causes of death and last ticks; and why chains were refused, by seat.
Stepped = tuple[
    Arrays, NDArray[np.float32], NDArray[np.bool_], int, NDArray[np.int32], dict[int, str]
]


@dataclasses.dataclass(frozen=True)
class Rewards:
    """What each thing adds to a seat's reward, in the step where it happens."""

    score: float = 1
    """Each point that it ends with."""
    flag: float = 0
    """Each flag that it takes, loose or in a pack."""
    item: float = 0
    """Each weapon, armor, medkit, sophon or pack that it takes."""
    hit: float = 0
    """Each player whom its attack reaches."""
    kill: float = 0
    death: float = 0
    tick: float = 0
    """Each tick that it lives through."""


class LocalMatches:
    """The first `seats` own seats of each match are the caller's, and take the first rows. Each
    further one then has a row for each match."""

    def __init__(
        self, setup: PracticeSetup, seats: int, depth: int | None, rewards: Rewards
    ) -> None:
        self._arguments = setup, seats, depth, rewards
        wire = setup.SerializeToString()
        self.settings = MatchSettings.FromString(engine().complete_settings(wire))
        encoding = Encoding(self.settings, depth)
        self.compiled = engine().Matches(
            wire, encoding.tables(), seats, encoding.depth, dataclasses.astuple(rewards)
        )
        rows = setup.matches * setup.own_seats
        self._learners = setup.matches * seats
        self._shapes = (rows, 3, encoding.depth), (rows, len(BAG)), (4, rows)
        self._may_refuse_actions = bool(min(encoding.walks()) < 0)

    def reset(self, seed: int) -> Arrays:
        arrays = self._new_arrays()
        self.compiled.reset(seed, *arrays)
        return arrays

    def observe(self) -> Arrays:
        arrays = self._new_arrays()
        self.compiled.observe(*arrays)
        return arrays

    def step(self, actions: NDArray[np.int64], chains: Sequence[str]) -> Stepped:
        arrays, learners = self._new_arrays(), self._learners
        rewards, ended = np.zeros(learners, np.float32), np.zeros(learners, np.bool_)
        endings = np.zeros((4, learners), np.int32)
        count = self.compiled.step(actions, chains, *arrays, rewards, ended, endings)
        refusals = self.compiled.refusals() if chains or self._may_refuse_actions else {}
        return arrays, rewards, ended, count, endings, refusals

    def restart_ended(self, arrays: Arrays) -> None:
        """Replaces the matches that ended in the last step, and their rows of `arrays`."""
        self.compiled.restart(None, *arrays)

    def close(self) -> None:
        pass

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments, self.compiled.save()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        arguments, saved = state
        LocalMatches.__init__(self, *arguments)
        self.compiled.restore(*saved)

    def _new_arrays(self) -> Arrays:
        """Each step has its own, so that the caller may keep them."""
        lanes, bags, numbers = self._shapes
        return np.empty(lanes, np.uint8), np.empty(bags, np.int32), np.empty(numbers, np.int32)
