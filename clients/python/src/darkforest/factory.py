"""Bots that are made afresh for each match, before its first tick."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from darkforest.view import Bot, View

if TYPE_CHECKING:
    from darkforest.v1.settings_pb2 import MatchSettings

# Makes a match's bot from its settings and its number of seats.
Factory = Callable[["MatchSettings", int], Bot]


class PerMatchBot:
    """A bot like any other. Unless `set_up` is called first, it sets up on the view of tick 0."""

    def __init__(self, factory: Factory) -> None:
        self._factory = factory
        self._bot: Bot | None = None
        # What `_bot` was made for, until it is given a view.
        self._unused_for: tuple[MatchSettings, int] | None = None

    def set_up(self, settings: MatchSettings, seats: int) -> Bot:
        if self._bot is None or self._unused_for != (settings, seats):
            # If the factory fails, the last match's bot must not play this one.
            self._bot = None
            self._bot = self._factory(settings, seats)
            self._unused_for = settings, seats
        return self._bot

    def __call__(self, view: View) -> str | None:
        bot = self._bot
        if bot is None or view.tick == 0:
            bot = self.set_up(view.settings, view.seats)
        self._unused_for = None
        return bot(view)


def per_match(factory: Factory) -> Bot:
    """A bot that calls `factory(settings, seats)` for each match, and plays by what it returns.

    A live match waits up to 5 seconds for the factory before it opens tick 0.
    """
    return PerMatchBot(factory)
