"""Bots for darkforest. A bot is one function from a view to a chain:

    import darkforest

    def bot(view: darkforest.View) -> str:
        return "w" if view.ahead in "GF" else view.facing.clockwise.turn

    darkforest.run(bot)

The environments for reinforcement learning are in `darkforest.training`.
"""

import importlib
from typing import TYPE_CHECKING

from darkforest.entry import run
from darkforest.errors import DarkforestError
from darkforest.factory import per_match
from darkforest.memory import MapMemory
from darkforest.view import Bot, Cell, Direction, View

if TYPE_CHECKING:
    from darkforest.player import Player
    from darkforest.playing import play
    from darkforest.practice import practise
    from darkforest.replay import replay_views
else:
    # These need gRPC, which a piped bot does without, so each is imported when it is first used.
    _LATE = {
        "Player": "player",
        "play": "playing",
        "practise": "practice",
        "replay_views": "replay",
    }

    def __getattr__(name):
        if name not in _LATE:
            raise AttributeError(f"module 'darkforest' has no attribute {name!r}")
        return getattr(importlib.import_module(f"darkforest.{_LATE[name]}"), name)


__all__ = [
    "Bot",
    "Cell",
    "DarkforestError",
    "Direction",
    "MapMemory",
    "Player",
    "View",
    "per_match",
    "play",
    "practise",
    "replay_views",
    "run",
]
