"""Logging what the organiser announces."""

import logging
import threading

from darkforest.errors import DarkforestError, printable
from darkforest.player import Player

log = logging.getLogger("darkforest")

SHORTEST_WAIT_SECONDS = 5
LONGEST_WAIT_SECONDS = 30
# The wait grows with the season, so that its bots together look no more often than this.
LOOKS_PER_SECOND = 100


def keep_logging_announcements(player: Player, stop: threading.Event) -> None:
    """Logs the season's latest announcements, and then each new one, until `stop` is set."""
    number = told = 0
    wait = 0.0
    while not stop.wait(wait):
        wait = max(wait, SHORTEST_WAIT_SECONDS)
        try:
            number = number or player.status().season
            season = player.registry.season(number, player.token)
        except DarkforestError:
            # Playing meets the same trouble, and reports it.
            continue
        for event in season.announcements:
            if event.number > told:
                log.warning("the organiser announces: %s", printable(event.announced.text))
        # After a restore this goes back, since the numbers do.
        told = season.announcements[-1].number if season.announcements else 0
        wait = season.players / LOOKS_PER_SECOND
        wait = min(max(wait, SHORTEST_WAIT_SECONDS), LONGEST_WAIT_SECONDS)
