"""Playing a season: waiting for seats, and coming back after a failure."""

import contextlib
import logging
import threading
import time

from darkforest.announcements import keep_logging_announcements
from darkforest.check_ins import keep_checking_in
from darkforest.connection import Stream
from darkforest.errors import DarkforestError, printable
from darkforest.player import Player
from darkforest.registry import RETRY_SECONDS
from darkforest.seat import SeatPlayer
from darkforest.v1.match_service_pb2 import PlayRequest, PlayResponse
from darkforest.v1.match_service_pb2_grpc import MatchServiceStub
from darkforest.v1.registry_service_pb2 import Assignment
from darkforest.view import Bot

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
    for chore in (keep_checking_in, keep_logging_announcements):
        threading.Thread(target=chore, args=(player, stop), daemon=True).start()
    try:
        return _Career(bot, player).run()
    finally:
        stop.set()


class _Career:
    def __init__(self, bot: Bot, player: Player) -> None:
        self._player = player
        self._played = 0
        self._seat_player = SeatPlayer(bot)
        self._news = ""

    def run(self) -> str:
        while True:
            try:
                self._play_next_match()
            except DarkforestError as error:
                # Any failure may hide a restore, after which that number means another match.
                self._played = 0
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
        self._tell(f"playing match {assignment.match} as {printable(me.name)}")
        stream: Stream[PlayRequest, PlayResponse] = Stream(
            assignment.address, self._player.token, MatchServiceStub, "Play"
        )
        try:
            with contextlib.closing(stream):
                self._seat_player.play(assignment, stream)
        except DarkforestError as error:
            if error.reason != "match_voided":
                raise
            self._tell(f"match {assignment.match}: voided, so nobody scores")
        self._played = assignment.match

    def _tell(self, news: str) -> None:
        if news != self._news:
            log.info("%s", news)
        self._news = news
