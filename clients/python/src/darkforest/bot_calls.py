"""Calling a bot in a match, where a bug should cost a tick and not the contest."""

import logging
import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from darkforest.factory import PerMatchBot
from darkforest.view import Bot, View, ask

if TYPE_CHECKING:
    from darkforest.v1.settings_pb2 import MatchSettings

log = logging.getLogger("darkforest")


def try_to_ask(bot: Bot, view: View) -> str:
    try:
        return ask(bot, view)
    except Exception:
        if _is_trial():
            raise
        log.exception("tick %d: the bot failed, so it does nothing", view.tick)
        return ""


def try_to_set_up(bot: Bot, settings: Callable[[], "MatchSettings"], seats: int) -> None:
    if not isinstance(bot, PerMatchBot):
        return
    try:
        bot.set_up(settings(), seats)
    except Exception:
        if _is_trial():
            raise
        log.exception("the bot failed to set up, so it tries again on its first view")


def _is_trial() -> bool:
    """`darkforest sim` should stop at the first bug."""
    return os.environ.get("DARKFOREST_TRIAL") == "1"
