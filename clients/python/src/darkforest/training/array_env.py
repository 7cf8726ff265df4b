"""Many matches at once, as arrays."""

from __future__ import annotations

import functools
import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from darkforest.player import Player
from darkforest.practice import NINE_WANDERERS, Session, Settings, as_settings
from darkforest.training.encoding import ACTIONS, Encoding, Observation
from darkforest.v1.practice_pb2 import PracticeSetup

if TYPE_CHECKING:
    import gymnasium

Info = dict[str, Any]
Flags = NDArray[np.bool_]


class ArrayEnv:
    """`matches` side by side, in each of which `seats` are yours. Every array has a row a seat.

    A seat's only reward is its score, in the step where it terminates. Once all your seats in a
    match have, that same step observes the start of a new match. Until then a seat that is done
    has 0 hp, and its actions are ignored. Nothing is ever truncated.

    Lanes are cut or padded to `depth` cells: by default all that is seen without a sophon.
    `server` and `player` are as for `darkforest.practise`.
    """

    def __init__(
        self,
        matches: int = 1024,
        *,
        seats: int = 1,
        against: Sequence[str] = NINE_WANDERERS,
        settings: Settings = None,
        depth: int | None = None,
        auto_reset: bool = True,
        server: str = "",
        player: Player | None = None,
    ) -> None:
        if matches < 1 or seats < 1:
            raise ValueError("matches and seats must be at least 1")
        self.num_envs = matches * seats
        self._setup = PracticeSetup(
            settings=as_settings(settings),
            matches=matches,
            own_seats=seats,
            house_bots=against,
            auto_reset=auto_reset,
        )
        self._seeds = random.Random()
        self._session = Session(server, player)
        try:
            # The server completes the settings, and the shape of an observation depends on them.
            first = self._session.start(self._setup, None)
        except BaseException:
            self.close()
            raise
        self.settings = first.settings
        self._encoding = Encoding(self.settings, depth)
        self._encoding.observe(first)

    def reset(self, seed: int | None = None, options: object = None) -> tuple[Observation, Info]:
        """A seed fixes these matches and those of every later reset that gives none."""
        if seed is not None:
            self._seeds.seed(int(seed))
        reply = self._session.start(self._setup, self._seeds.getrandbits(64))
        return self._encoding.observe(reply), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, Info]:
        """Plays a tick, given a number from `action` for each seat, or a chain's text for each.

        Returns observations, rewards, terminations, truncations and info. The info has `kills`
        and the DeathCause `cause` for seats that terminated, and `refusals` by seat.
        """
        reply = self._session.step(self._encoding.chains(actions))
        endings = np.zeros((self.num_envs, 4), np.int64)
        for ending in reply.endings:
            endings[ending.seat] = True, ending.score, ending.kills, ending.cause
        ended, scores, kills, causes = endings.T
        refusals = {refusal.seat: refusal.reason for refusal in reply.refusals}
        return (
            self._encoding.observe(reply),
            scores.astype(np.float32),
            ended.astype(bool),
            np.zeros(self.num_envs, bool),
            {"kills": kills, "cause": causes, "refusals": refusals},
        )

    @functools.cached_property
    def single_observation_space(self) -> gymnasium.spaces.Dict:
        """Of one seat. Only the spaces need Gymnasium installed."""
        return self._encoding.observation_space()

    @functools.cached_property
    def single_action_space(self) -> gymnasium.spaces.Discrete[np.int64]:
        from gymnasium.spaces import Discrete

        return Discrete(ACTIONS)

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> ArrayEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
