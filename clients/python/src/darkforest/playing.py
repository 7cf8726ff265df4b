"""Playing a season: waiting for seats, answering views and coming back after a failure."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator

from darkforest.check_ins import keep_checking_in
from darkforest.connection import Stream
from darkforest.errors import DarkforestError, printable
from darkforest.player import Player
from darkforest.registry import RETRY_SECONDS
from darkforest.v1 import game_pb2
from darkforest.v1.match_service_pb2 import (
    VERDICT_KIND_INVALID,
    Chain,
    Join,
    PlayRequest,
    PlayResponse,
)
from darkforest.v1.match_service_pb2_grpc import MatchServiceStub
from darkforest.v1.registry_service_pb2 import Assignment
from darkforest.v1.settings_pb2 import MatchSettings
from darkforest.view import Bot, Direction, View, ask, death_cause

log = logging.getLogger("darkforest")

# The refusals after which there is nothing left to play for.
ENDINGS = ("ended", "not_active", "replaced")
# In a season without matches, how often to see whether it has gained them or ended.
IDLE_SECONDS = 5


def play(bot: Bot, player: Player | None = None) -> str:
    """Plays every match, and checks in, as `player` or else as `Player.find()`.

    Returns why it stopped: the season "ended", the player is "not_active", or a newer bot
    "replaced" this one. It outlasts any failure of the servers or the network.
    """
    player = player or Player.find()
    stop = threading.Event()
    threading.Thread(target=keep_checking_in, args=(player, stop), daemon=True).start()
    try:
        return _Career(bot, player).run()
    finally:
        stop.set()


class _Career:
    def __init__(self, bot: Bot, player: Player) -> None:
        self._bot = bot
        self._player = player
        self._played = 0
        self._seat: _Seat | None = None
        self._news = ""

    def run(self) -> str:
        while True:
            try:
                self._play_next_match()
            except DarkforestError as error:
                if error.reason in ENDINGS:
                    self._tell(str(error))
                    return error.reason
                if not error.transient and error.reason != "no_matches":
                    raise
                self._tell(str(error))
                time.sleep(RETRY_SECONDS if error.transient else IDLE_SECONDS)

    def _play_next_match(self) -> None:
        # A seat that the player still holds comes back at once, so this also reconnects.
        for news in self._player.registry.await_seat(self._played, self._player.token):
            if news.HasField("waiting"):
                self._tell(f"waiting: {printable(news.waiting.reason)}")
            elif news.HasField("seat"):
                self._take(news.seat)

    def _take(self, assignment: Assignment) -> None:
        me = self._player.status().player
        if not self._seat or self._seat.match != assignment.match:
            self._seat = _Seat(self._bot, assignment.match, has_deadline=bool(me.deadline))
        self._tell(f"playing match {assignment.match} as {printable(me.name)}")
        try:
            self._seat.play(assignment, self._player.token)
        except DarkforestError as error:
            if error.reason != "match_voided":
                raise
            self._tell(f"match {assignment.match}: voided, so nobody scores")
        self._played = assignment.match

    def _tell(self, news: str) -> None:
        if news != self._news:
            log.info("%s", news)
        self._news = news


class _Seat:
    """One match, over any number of connections. The bot gets each of its views just once."""

    def __init__(self, bot: Bot, match: int, has_deadline: bool) -> None:
        self.match = match
        self._bot = bot
        self._has_deadline = has_deadline
        self._settings = MatchSettings()
        self._first_lanes = "", "", ""
        self._tick = -1
        self._chain = ""
        # A lockstep tick waits for an answer, so doing nothing is a turn to the present facing.
        self._nothing = ""

    def play(self, assignment: Assignment, token: str) -> None:
        """Returns once the player has died or the match is over."""
        stream: Stream[PlayRequest, PlayResponse] = Stream(
            assignment.address, token, MatchServiceStub, "Play"
        )
        join = Join(season=assignment.season, match=self.match, resend_history=True)
        with contextlib.closing(stream):
            stream.send(PlayRequest(join=join))
            for message in _until_lost(stream):
                if chain := self._handle(message):
                    stream.send(PlayRequest(chain=chain))

    def _handle(self, message: PlayResponse) -> Chain | None:
        match message.WhichOneof("kind"):
            case "seated":
                self._settings = message.seated.settings
            case "history":
                for view in message.history.views:
                    self._answer(view, seconds=0)
            case "view":
                return self._answer(message.view, message.view.answer_within_ms / 1000)
            case "refused":
                verdict = message.refused
                log.warning("tick %d: chain refused: %s", verdict.tick, printable(verdict.reason))
                if verdict.kind == VERDICT_KIND_INVALID and verdict.tick == self._tick:
                    return Chain(tick=self._tick, text=self._nothing)
            case "died":
                died = message.died
                cause = printable(died.killer) or death_cause(died.cause)
                log.info("match %d: killed by %s in tick %d", self.match, cause, died.tick)
            case "finished":
                log.info("match %d: survived and scored %d", self.match, message.finished.score)
        return None

    def _answer(self, message: game_pb2.View, seconds: float) -> Chain:
        # After a database is restored, a new match can have the number of the one we were playing.
        lanes = message.left, message.center, message.right
        if message.tick == 0 and lanes != self._first_lanes:
            self._tick, self._first_lanes = -1, lanes
        if message.tick > self._tick:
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
                _settings=self._settings,
            )
            self._tick, self._nothing = view.tick, view.facing.turn
            self._chain = self._ask(view) or self._nothing
        return Chain(tick=message.tick, text=self._chain)

    def _ask(self, view: View) -> str:
        try:
            return ask(self._bot, view)
        except Exception:
            # A trial should stop at the first bug. A contest should not be lost to one.
            if self._settings.lockstep and not self._has_deadline:
                raise
            log.exception("tick %d: the bot failed, so it does nothing", view.tick)
            return ""


def _until_lost(stream: Stream[PlayRequest, PlayResponse]) -> Iterator[PlayResponse]:
    """However a Play stream fails, only the registry knows whether the seat is still there."""
    try:
        yield from stream
    except DarkforestError as error:
        raise DarkforestError(error.reason, error.sentence, transient=True) from None
