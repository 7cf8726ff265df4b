"""The line protocol, for a bot that `darkforest sim` or `darkforest bot` started on pipes."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from darkforest.bot_calls import try_to_ask, try_to_set_up
from darkforest.view import Bot, Direction, View

if TYPE_CHECKING:
    from darkforest.v1.settings_pb2 import MatchSettings

FACINGS = {direction.name[0].lower(): direction for direction in Direction}


def play_on_pipes(bot: Bot) -> None:
    """Answers views until the input ends. Whatever else the program prints goes to stderr."""
    views, answers = os.dup(0), os.dup(1)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    try:
        # What the program printed before now may have left a line open.
        os.write(answers, b"\n")
        with open(views, encoding="utf-8") as lines:
            _answer(bot, lines, answers)
    except BrokenPipeError:
        sys.exit(1)


def _answer(bot: Bot, lines: Iterable[str], answers: int) -> None:
    seats = 0
    settings = functools.partial(_parse_settings, "{}")
    for line in lines:
        fields = line.split()
        kind = fields[0] if fields else ""
        if kind == "view":
            _, tick, ms, hp, armor, facing, bag, left, center, right, last_chain = fields[:11]
            # A frozen dataclass's own __init__ would take as long as all the rest of a tick.
            view = object.__new__(View)
            state = {
                "tick": int(tick),
                "hp": int(hp),
                "armor": int(armor),
                "facing": FACINGS[facing],
                "left": "" if left == "-" else left,
                "center": center,
                "right": "" if right == "-" else right,
                "bag": "" if bag == "-" else bag,
                "last_chain": "" if last_chain == "-" else last_chain,
                "seconds": None if ms == "-" else int(ms) / 1000,
                "seats": seats,
                "_settings": settings,
            }
            object.__setattr__(view, "__dict__", state)
            chain = try_to_ask(bot, view)
            answer = f"{tick} {chain}" if chain else tick
            if "_note" in state:
                answer = f"{answer} #{state['_note']}"
            os.write(answers, f"{answer}\n".encode("utf-8", "replace"))
        elif kind == "match":
            seats = int(fields[1])
        elif kind == "settings":
            settings = functools.partial(_parse_settings, line.partition(" ")[2])
            try_to_set_up(bot, settings, seats)


@functools.lru_cache(maxsize=1)
def _parse_settings(json: str) -> MatchSettings:
    """Importing Protobuf takes longer than a whole match, so only a bot that asks pays for it."""
    from google.protobuf import json_format

    from darkforest.v1.settings_pb2 import MatchSettings

    return json_format.Parse(json, MatchSettings(), ignore_unknown_fields=True)
