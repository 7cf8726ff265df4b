"""Carrying a bot through its matches, each over as many Play streams as that takes."""

import logging
import time
from dataclasses import dataclass

from darkforest.bot_calls import try_to_ask, try_to_set_up
from darkforest.connection import Stream
from darkforest.errors import DarkforestError, printable
from darkforest.factory import PerMatchBot
from darkforest.inbox import Inbox
from darkforest.v1 import game_pb2
from darkforest.v1.match_service_pb2 import (
    VERDICT_KIND_INVALID,
    Chain,
    Join,
    PlayRequest,
    PlayResponse,
    Ready,
    Seated,
)
from darkforest.v1.registry_service_pb2 import Assignment
from darkforest.view import Bot, Direction, View, death_cause

log = logging.getLogger("darkforest")

# Missed ticks are logged once the bot has caught up, or once this many in a row have gone by.
MOST_MISSES_UNLOGGED = 50


@dataclass
class _Progress:
    """How far the bot has come in one match."""

    # The last tick that it was given, and its answer.
    tick: int = -1
    chain: str = ""
    # A lockstep tick waits for an answer, so doing nothing is a turn to the present facing.
    nothing: str = ""
    misses_unlogged: int = 0


class SeatPlayer:
    """The bot gets each view of a match just once, however often the connection breaks."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._seat = Assignment()
        self._seated = Seated()
        self._progress = _Progress()

    def play(self, seat: Assignment, stream: Stream[PlayRequest, PlayResponse]) -> None:
        """Returns once the player has died or the match is over."""
        # After a restore, a new match can have the number of an old one.
        if (seat.match, seat.seed_hash) != (self._seat.match, self._seat.seed_hash):
            self._progress = _Progress()
        self._seat = seat
        lacks = self._progress.tick + 1
        join = Join(
            season=seat.season, match=seat.match, resend_history=True, history_from_tick=lacks
        )
        join.wait_for_ready = lacks == 0 and isinstance(self._bot, PerMatchBot)
        stream.send(PlayRequest(join=join))
        inbox = Inbox(stream)
        for message, arrived in inbox:
            seconds = message.view.answer_within_ms / 1000 - (time.monotonic() - arrived)
            if seconds < 0 or inbox.has_closed(message.view.tick):
                seconds = 0
            chain = self._handle(message, seconds)
            if join.wait_for_ready and message.HasField("seated"):
                try_to_set_up(self._bot, lambda: self._seated.settings, self._seated.seats)
                stream.send(PlayRequest(ready=Ready()))
            # After a burst of late chains, the server would hold back the one that is in time.
            if chain and not inbox.has_closed(chain.tick):
                stream.send(PlayRequest(chain=chain))

    def _handle(self, message: PlayResponse, seconds: float) -> Chain | None:
        match message.WhichOneof("kind"):
            case "seated":
                self._seated = message.seated
            case "history":
                for view in message.history.views:
                    self._show(view, seconds=0)
            case "view":
                return self._answer(message.view, seconds)
            case "refused":
                verdict = message.refused
                log.warning("tick %d: chain refused: %s", verdict.tick, printable(verdict.reason))
                if verdict.kind == VERDICT_KIND_INVALID and verdict.tick == self._progress.tick:
                    return Chain(tick=verdict.tick, text=self._progress.nothing)
            case "died":
                died = message.died
                self._count_miss(died.tick, died.last_chain, is_last=True)
                cause = printable(died.killer) or death_cause(died.cause)
                log.info("match %d: killed by %s in tick %d", self._seat.match, cause, died.tick)
            case "finished":
                finished = message.finished
                last_tick = self._seated.settings.ticks - 1
                self._count_miss(last_tick, finished.last_chain, is_last=True)
                log.info("match %d: survived and scored %d", self._seat.match, finished.score)
        return None

    def _answer(self, message: game_pb2.View, seconds: float) -> Chain:
        if message.tick < self._progress.tick:
            self._progress = _Progress()
            sentence = f"match {self._seat.match} has gone back to tick {message.tick}"
            sentence += ", so the bot starts it again"
            raise DarkforestError("match_rewound", sentence, transient=True)
        self._show(message, seconds)
        return Chain(tick=message.tick, text=self._progress.chain)

    def _show(self, message: game_pb2.View, seconds: float) -> None:
        progress = self._progress
        if message.tick <= progress.tick:
            return
        self._count_miss(message.tick - 1, message.last_chain)
        view = View(
            tick=message.tick,
            hp=message.hp,
            armor=message.armor,
            facing=Direction(message.facing),
            left=message.left,
            center=message.center,
            right=message.right,
            bag=message.bag,
            last_chain=message.last_chain,
            seconds=seconds,
            seats=self._seated.seats,
            _settings=self._seated.settings,
        )
        progress.tick, progress.nothing = view.tick, view.facing.turn
        progress.chain = try_to_ask(self._bot, view) or progress.nothing

    def _count_miss(self, tick: int, stored_chain: str, is_last: bool = False) -> None:
        """Every view is answered with something, so a tick that stored no chain was missed."""
        progress = self._progress
        missed = tick == progress.tick >= 0 and not stored_chain
        misses = progress.misses_unlogged + missed
        if misses and (is_last or not missed or misses == MOST_MISSES_UNLOGGED):
            count = f"{misses} tick{'s' if misses > 1 else ''}"
            last = progress.tick if missed else progress.tick - 1
            log.warning("match %d: missed %s, up to tick %d", self._seat.match, count, last)
            misses = 0
        progress.misses_unlogged = misses
