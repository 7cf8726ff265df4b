"""The small overlay: a season from its start to its winner."""

from cluster import KUBECTL
from shell import wait_until
from steps import step

SEASON = """
name = "Small"
start = "+24h"
mode = "last_standing"
registration = "open"

[check_in]
interval = "24h"
grace = "24h"
early_cap = "5s"
outcome_unit = "0s"
disqualification_chance = 0
outage_after = "1d"

[matches]
tick = "1s"
ticks = 10
round_break = "1s"
"""


def test_a_season_outlives_the_registrys_pod_and_the_heartbeat_ends_it(cluster):
    cluster.deploy("small")
    cluster.start_season(SEASON, ["alice", "bob"], "wanderer")

    with step("Play until both bots have answered in a match"):
        wait_until(
            lambda: any(max(match["missed_ticks"]) < 10 for match in cluster.matches("SCORED")),
            "a match in which both played",
        )
        cluster.admin("season pause")
        cluster.stop_bots()
        wait_until(lambda: not cluster.matches("RUNNING"), "the last match to end")

    with step("Delete the registry's pod"):
        before = cluster.matches()
        cluster.operator.run(f"{KUBECTL} delete pod -l app=registry")
        cluster.await_rollouts()
        assert cluster.matches() == before

    with step("Wait for the heartbeat to record a lapse"):
        # Bob's bot has checked in, so this is early and leaves him only the cap. No call follows.
        cluster.call("darkforest check-in --early --player bob")
        cluster.operator.run(
            KUBECTL + """ patch cronjob heartbeat -p '{"spec": {"suspend": false}}'"""
        )
        logs = "/var/log/pods/darkforest_heartbeat-*/*/*.log"
        cluster.guest.await_success(f"grep 'recorded 1 lapse and the end' {logs}")

    standings = "curl --fail --silent web.darkforest.svc.cluster.local/api/seasons/1/standings"
    assert "alice" in cluster.call(standings)
    assert cluster.read("season show")["season"]["winner"] == "alice"
    cluster.audit()
