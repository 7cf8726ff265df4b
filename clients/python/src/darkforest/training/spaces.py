"""Gymnasium's types. Only the spaces need it installed."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Any

import numpy as np

from darkforest.training.encoding import ACTIONS
from darkforest.training.observer import Bounds

if TYPE_CHECKING:
    import gymnasium
    from gymnasium.vector import AutoresetMode

    VectorEnv = gymnasium.vector.VectorEnv[Any, Any, Any]
else:
    try:
        from gymnasium.vector import AutoresetMode, VectorEnv
    except ImportError:

        class AutoresetMode(enum.Enum):
            NEXT_STEP = "NextStep"
            SAME_STEP = "SameStep"
            DISABLED = "Disabled"

        class VectorEnv:
            def reset(self, *, seed):
                pass


__all__ = ["AutoresetMode", "VectorEnv", "action_space", "batched", "dict_space"]


def dict_space(bounds: Bounds) -> gymnasium.spaces.Dict:
    from gymnasium.spaces import Box, Dict

    return Dict([(key, Box(0, most, most.shape, most.dtype.type)) for key, most in bounds.items()])


def action_space() -> gymnasium.spaces.Discrete[np.int64]:
    from gymnasium.spaces import Discrete

    return Discrete(ACTIONS)


def batched(space: gymnasium.Space[Any], rows: int) -> gymnasium.Space[Any]:
    from gymnasium.vector.utils import batch_space

    return batch_space(space, rows)
