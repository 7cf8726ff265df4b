"""Keeping a player in the season."""

import logging
import threading

from darkforest.errors import DarkforestError
from darkforest.player import Player
from darkforest.v1.registry_service_pb2 import GetPlayerResponse
from darkforest.v1.settings_pb2 import SeasonSettings

log = logging.getLogger("darkforest")

# With no grace every check-in is early. This covers the sequencer's longest wait, and a retry.
MARGIN_WITHOUT_GRACE_SECONDS = 15
# Settings change, outages move deadlines and laptops sleep, so a long wait is taken in parts.
LONGEST_WAIT_SECONDS = 30
PAUSE_SECONDS = 0.5


def keep_checking_in(player: Player, stop: threading.Event) -> None:
    """Checks in each time that grace opens, until `stop` is set or there is no deadline."""
    wait: float | None = 0
    while wait is not None and not stop.wait(wait):
        try:
            wait = _check_in_if_due(player)
        except (DarkforestError, OSError) as error:
            # Even after a bad roll: to stop checking in would only put the player out.
            log.warning("check-in: %s", error)
            wait = PAUSE_SECONDS


def until_check_in(status: GetPlayerResponse, settings: SeasonSettings) -> float:
    """The seconds until grace opens or, where there is none, until just before the deadline."""
    due: float = status.player.grace_opens_at
    if not settings.check_in.grace_seconds:
        due -= min(MARGIN_WITHOUT_GRACE_SECONDS, settings.check_in.interval_seconds / 2)
    return max(due, settings.start) - status.now_ms / 1000


def _check_in_if_due(player: Player) -> float | None:
    """Returns how long to wait before looking again."""
    no_grace = False
    if not player.check_in_unanswered:
        status = player.status()
        if not status.player.active or not status.player.deadline:
            return None
        settings = player.registry.season(status.season, player.token).settings
        if (wait := until_check_in(status, settings)) > 0:
            return min(wait, LONGEST_WAIT_SECONDS)
        no_grace = not settings.check_in.grace_seconds
    player.check_in(early=no_grace)
    return PAUSE_SECONDS
