"""Environments for reinforcement learning, with NumPy observations. Both play over Practice."""

from darkforest.training.array_env import ArrayEnv
from darkforest.training.encoding import ACTIONS, LETTERS, action
from darkforest.training.parallel_env import ParallelEnv

__all__ = ["ACTIONS", "LETTERS", "ArrayEnv", "ParallelEnv", "action"]
