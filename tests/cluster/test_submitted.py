"""The runner beside the production overlay: submitted bots play, and its sandbox holds."""

import pytest

from images import ROOT
from shell import wait_until
from steps import step

# The emulator is slow, so bots get the most CPU time that a season may give.
SEASON = """
name = "Submitted"
start = "+24h"
mode = "arena_only"
registration = "open"
bots = "submitted"

[check_in]
outage_after = "1d"

[submissions]
tick_cpu = "10s"
setup_cpu = "2m"
memory = "64MiB"

[matches]
tick = "10m"
lockstep = true
ticks = 10
min_players = 2
items.mine.count = 0
items.foil.percent = 0
"""
LANGUAGES = {"c", "cpp", "go", "java", "javascript", "python", "rust"}


def restarts(cluster):
    (runner,) = cluster.pods("runner", "darkforest-runner")
    return runner["status"]["containerStatuses"][0]["restartCount"]


@pytest.mark.runner
def test_submitted_bots_play_in_a_sandbox_that_holds(cluster):
    cluster.deploy("production")
    cluster.follow_guide("The runner")
    with step("Wait for the runner"):
        cluster.await_rollouts()
        cluster.await_rollouts("darkforest-runner")
    secrets = cluster.operator.run("kubectl -n darkforest-runner get secrets -o name")
    assert secrets == "secret/runner"
    # Three quarters of the pod's limit, rather than of the node's memory.
    cluster.guest.run("grep 'running bots .* in 3 *GiB' /var/log/pods/darkforest-runner_*/*/*.log")
    # It exits if it first reaches a registry that has yet to learn its token.
    restarts_before = restarts(cluster)
    cluster.start_season(SEASON, ["alice", "bob"])

    with step("Submit a bot that tries the guards"):
        cluster.call("darkforest submit /mnt/node/bots/prisoner.py --player alice")
    with step("Submit a bot that hoards memory"):
        said = cluster.call("darkforest submit /mnt/node/bots/hoarder.py --player bob 2>&1 || true")
        assert "it used more than 64MiB of memory" in said
    with step("Submit a bot that needs a compiler"):
        for file in (ROOT / "clients/starters/c").iterdir():
            cluster.guest.write(f"c/{file.name}", file.read_text())
        cluster.call("darkforest submit c --player bob")
    languages = cluster.read("submissions --player bob")["runners"]["languages"]
    assert {language["name"] for language in languages} == LANGUAGES

    with step("Play"):
        wait_until(lambda: cluster.matches("SCORED"), "a match")
        cluster.admin("season pause")
        wait_until(lambda: not cluster.matches("RUNNING"), "the round to end")
    assert all(match["missed_ticks"] == [0, 0] for match in cluster.matches("SCORED"))
    assert restarts(cluster) == restarts_before
    cluster.audit()
