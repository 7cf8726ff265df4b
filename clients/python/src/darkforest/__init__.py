"""Bots for darkforest. A bot is one function from a view to a chain:

    import darkforest

    def bot(view: darkforest.View) -> str:
        return "w" if view.ahead in "GF" else view.facing.clockwise.turn

    darkforest.run(bot)

The environments for reinforcement learning are in `darkforest.training`.
"""

from darkforest.command import run
from darkforest.errors import DarkforestError
from darkforest.memory import MapMemory
from darkforest.player import Player
from darkforest.playing import play
from darkforest.practice import practise
from darkforest.replay import replay_views
from darkforest.view import Bot, Cell, Direction, View

__all__ = [
    "Bot",
    "Cell",
    "DarkforestError",
    "Direction",
    "MapMemory",
    "Player",
    "View",
    "play",
    "practise",
    "replay_views",
    "run",
]
