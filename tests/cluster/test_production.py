"""The production overlay: bots play on while it is scaled, restarted and evicted."""

import json
import re
from collections import Counter

from cluster import KUBECTL
from shell import wait_until
from steps import step

PLAYERS = ["alice", "bob", "carol", "dave"]
TICKS = 20
# A match for each bot, so that every match pod can have one. Nobody can die.
SEASON = f"""
name = "Production"
start = "+24h"
mode = "arena_only"
registration = "open"

[check_in]
outage_after = "1d"

[matches]
tick = "1s"
ticks = {TICKS}
min_players = 1
max_seats = 1
round_break = "3s"
items.mine.count = 0
items.foil.percent = 0
"""
CONNECTED = 'darkforest_seats{state="connected"}'
ACCEPTED = 'darkforest_verdicts_total{verdict="accepted"}'
TAKEOVERS = "darkforest_takeovers_total"


def metrics(cluster, *series):
    """For each series, a Counter of its value in each match pod that answers, by (name, uid)."""
    counters = [Counter() for _ in series]
    for pod in cluster.pods("match"):
        if address := pod["status"].get("podIP"):
            page = cluster.guest.attempt(f"curl --silent --max-time 30 {address}:9090/metrics")
            for name, counter in zip(series, counters, strict=True):
                if found := re.search(rf"^{re.escape(name)} (\S+)$", page.stdout, re.M):
                    counter[pod["metadata"]["name"], pod["metadata"]["uid"]] = float(found[1])
    return counters


def await_play(cluster):
    """Waits until every bot is in its seat, and each pod that has one accepts more chains."""
    (before,) = metrics(cluster, ACCEPTED)

    def all_play():
        seats, accepted = metrics(cluster, CONNECTED, ACCEPTED)
        return seats.total() == len(PLAYERS) and (+seats).keys() <= (accepted - before).keys()

    wait_until(all_play, "every bot to play")


def watch_through_the_web_page(cluster):
    """The web pod calls the match's public name, as a bot does."""
    number = wait_until(lambda: cluster.matches("RUNNING"), "a match")[0]["number"]
    url = f"https://contest.example.org/api/seasons/1/matches/{number}/live"
    return "progress" in cluster.call(f"curl --silent --no-buffer --max-time 10 {url} || true")


def move_a_match(cluster):
    """Deletes a pod that has a bot. False if its match ended before it could be taken over."""
    seats, before = metrics(cluster, CONNECTED, TAKEOVERS)
    victim, _ = max(seats, key=seats.get)
    cluster.operator.run(f"{KUBECTL} delete pod {victim}")
    await_play(cluster)
    (after,) = metrics(cluster, TAKEOVERS)
    return bool(after - before)


def evict(cluster, pod):
    name = pod["metadata"]["name"]
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    path = f"/api/v1/namespaces/darkforest/pods/{name}/eviction"
    return cluster.operator.attempt(f"kubectl create --raw {path} -f -", json.dumps(eviction))


def test_bots_play_on_through_everything_and_the_audit_is_clean(cluster):
    cluster.deploy("production")
    cluster.start_season(SEASON, PLAYERS, "gatherer")
    with step("Play, and watch"):
        await_play(cluster)
        wait_until(lambda: watch_through_the_web_page(cluster), "the page to show a match")

    cluster.follow_guide("Scaling")
    with step("Wait for a bot to play on the new pod"):
        cluster.await_rollouts()
        wait_until(
            lambda: any(name == "match-3" for name, _ in +metrics(cluster, ACCEPTED)[0]),
            "a chain to reach match-3",
        )

    with step("Delete a pod in mid-match"):
        wait_until(lambda: move_a_match(cluster), "a takeover")
        cluster.await_rollouts()

    with step("Restart everything"):
        cluster.operator.run(f"{KUBECTL} rollout restart deployment,statefulset")
        cluster.await_rollouts()
        await_play(cluster)

    with step("Evict as many pods as the disruption budgets allow"):
        # No pod can be replaced meanwhile, so each budget stays used up.
        cluster.operator.run("kubectl cordon node")
        evicted = []
        for app in ("registry", "match", "router", "web"):
            first, second, *_ = cluster.pods(app)
            wait_until(lambda first=first: evict(cluster, first).returncode == 0, "an eviction")
            assert "disruption budget" in evict(cluster, second).stderr
            evicted.append(first["metadata"]["uid"])
        listing = f"{KUBECTL} get pods -o jsonpath={{..uid}}"
        wait_until(
            lambda: set(evicted).isdisjoint(cluster.operator.run(listing).split()), "them to go"
        )
        await_play(cluster)
        cluster.operator.run("kubectl uncordon node")

    with step("Finish the round"):
        cluster.admin("season pause")
        wait_until(lambda: not cluster.matches("RUNNING"), "the round to end")
    # The bots are the very processes that were started.
    cluster.guest.run(f"for bot in {' '.join(cluster.bots)}; do kill -0 $bot; done")
    matches = cluster.matches()
    assert {(match["state"], match["result"]["ticks"]) for match in matches} == {
        ("MATCH_STATE_SCORED", TICKS)
    }
    assert all(match["missed_ticks"][0] < TICKS for match in matches)
    cluster.audit()
