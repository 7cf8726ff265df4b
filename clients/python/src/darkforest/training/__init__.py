"""Reinforcement learning and search on the real engine, with NumPy observations.

The environments play in process if the `darkforest-engine` wheel is installed, and otherwise over
Practice. `as_bot` needs neither.
"""

import contextlib

from darkforest.training.array_env import ArrayEnv
from darkforest.training.bot import as_bot
from darkforest.training.encoding import ACTIONS, BAG, LETTERS, Observation, Policy, action
from darkforest.training.local_matches import Rewards
from darkforest.training.parallel_env import ParallelEnv
from darkforest.training.position import Position

with contextlib.suppress(ImportError):
    import gymnasium

    gymnasium.register(
        "darkforest/Forest-v0",
        entry_point="darkforest.training.forest_env:ForestEnv",
        vector_entry_point="darkforest.training.forest_env:ForestVectorEnv",
    )

__all__ = [
    "ACTIONS",
    "BAG",
    "LETTERS",
    "ArrayEnv",
    "Observation",
    "ParallelEnv",
    "Policy",
    "Position",
    "Rewards",
    "action",
    "as_bot",
]
