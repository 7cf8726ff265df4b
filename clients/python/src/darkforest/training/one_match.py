"""What the environments of a single match have in common."""

from __future__ import annotations

import copy
import os
from typing import Any

from darkforest.training.array_env import ArrayEnv, Info, row_of
from darkforest.training.encoding import Observation
from darkforest.training.position import Position
from darkforest.view import death_cause


class OneMatch:
    """Each method is that of ArrayEnv, for its only match."""

    def __init__(self, env: ArrayEnv) -> None:
        self._env = env
        self.render_mode, self.settings = env.render_mode, env.settings

    def state(self) -> Observation:
        return row_of(self._env.state(), 0)

    @property
    def state_space(self) -> Any:
        return self._env.single_state_space

    def render(self) -> Any:
        frames = self._env.render()
        return frames[0] if frames else None

    def position(self) -> Position:
        return self._env.position()

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        self._env.save_replay(path)

    def close(self) -> None:
        self._env.close()

    def __copy__(self) -> OneMatch:
        return copy.deepcopy(self)


def info_of(info: Info, row: int) -> Info:
    """One seat's part of a step's info, with the cause of death as a word."""
    own: Info = {}
    if info["_score"][row]:
        own = {key: int(info[key][row]) for key in ("score", "kills")}
        own["cause"] = death_cause(int(info["cause"][row]))
    if row in info["refusals"]:
        own["refusal"] = info["refusals"][row]
    return own
