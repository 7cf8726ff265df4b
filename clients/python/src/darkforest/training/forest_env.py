"""`darkforest/Forest-v0`: one seat among opponents, as a Gymnasium Env."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np

from darkforest.training.array_env import METADATA, ArrayEnv, Info, row_of
from darkforest.training.encoding import Observation
from darkforest.training.one_match import OneMatch, info_of
from darkforest.training.spaces import AutoresetMode


class ForestVectorEnv(ArrayEnv):
    """What `gymnasium.make_vec` makes."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    # Stable-Baselines3 cannot take an observation that has no axis.
    _NUMBER_SHAPE = (1,)

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        options.setdefault("autoreset_mode", AutoresetMode.NEXT_STEP)
        super().__init__(num_envs, seats=1, **options)


class ForestEnv(OneMatch, gymnasium.Env[Observation, Any]):
    """It takes the options of ArrayEnv, and plays in process."""

    metadata = METADATA

    def __init__(self, **options: Any) -> None:
        super().__init__(ForestVectorEnv(1, **options))
        self.observation_space = self._env.single_observation_space
        self.action_space = self._env.single_action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        return row_of(self._env.reset(seed)[0], 0), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        seen, rewards, ended, _, info = self._env.step(np.reshape(action, -1))
        return row_of(seen, 0), float(rewards[0]), bool(ended[0]), False, info_of(info, 0)
