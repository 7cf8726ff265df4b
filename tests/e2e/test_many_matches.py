"""Commands that read or delete more replays than they take on at once."""

import re

import pytest

from harness.services import ADMIN_TOKEN
from harness.waiting import wait_until

PLAYERS = 100
MATCHES = 1100


def play_rounds(season):
    """Stands in for a match service. Each match's replay is its number, in brackets."""
    for number in range(PLAYERS):
        wait = season.register(f"player {number}").AwaitSeat()
        next(wait)
    host = season.registry.host
    season.registry.admin.HoldRounds(season=season.id, paused=False)
    played = 0
    while played < MATCHES:
        claimed = host.ClaimMatches(host_id="h", address="127.0.0.1:1", wait_ms=1000).matches
        end = {"tick": {}, "result": {"seats": [{}]}}
        leases = [match.lease for match in claimed]
        host.StoreTicks(writes=[end | {"lease": it, "replay": b"[%d]" % it.match} for it in leases])
        played += len(leases)


@pytest.mark.one_database
def test_an_export_keeps_replays_in_order_and_pruning_goes_in_steps(registry, cli, tmp_path):
    season = registry.create_season(
        mode="MODE_ARENA_ONLY",
        rounds=MATCHES // PLAYERS,
        matches={"max_seats": 1, "min_players": 1},
    )
    registry.admin.HoldRounds(season=season.id, paused=True)
    play_rounds(season)
    organiser = cli.using(season.env, DARKFOREST_TOKEN=ADMIN_TOKEN)

    organiser("export", "season", "-o", "season.export")
    replays = iter(re.findall(rb"\[(\d+)\]", (tmp_path / "season.export").read_bytes()))
    # Random bytes may look like one more.
    assert all(b"%d" % scored.match in replays for scored in season.events("match_scored"))

    wait_until(lambda: (shown := season.show()).now > shown.ended_at + 1)
    assert organiser.json("replay", "prune", "--older-than", "1s")["pruned"] == MATCHES
    first, _ = season.events("replays_pruned")
    assert first.before == season.matches(match=1000)[0].ended_at
