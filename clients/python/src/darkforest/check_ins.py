"""Keeping a player in the season."""

import logging
import threading

from darkforest.errors import DarkforestError
from darkforest.player import Player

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


def _check_in_if_due(player: Player) -> float | None:
    """Returns how long to wait before looking again."""
    no_grace = False
    if not player.check_in_unanswered:
        status = player.status()
        me = status.player
        if not me.active or not me.deadline:
            return None
        no_grace = me.grace_opens_at == me.deadline
        due: float = me.grace_opens_at
        if no_grace:
            rules = player.registry.season(status.season, player.token).settings.check_in
            due -= min(MARGIN_WITHOUT_GRACE_SECONDS, rules.interval_seconds / 2)
        if (wait := due - status.now_ms / 1000) > 0:
            return min(wait, LONGEST_WAIT_SECONDS)
    check_in = player.check_in(early=no_grace)
    result = "out" if check_in.out_cause else f"deadline moved {check_in.shift_seconds:+} s"
    log.info("checked in: outcome %d, verified; %s", check_in.outcome, result)
    return PAUSE_SECONDS
