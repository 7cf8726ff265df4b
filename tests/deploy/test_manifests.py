"""The overlays' containers, run as local processes."""

import time

import pytest

from harness.seasons import MEADOW
from harness.waiting import wait_until
from manifests import OVERLAYS, Manifests
from pods import Cluster, fetch, secrets_with

HOUR = 3600


def flags_of(manifests, pod):
    words = manifests.command(pod, secrets_with(""))
    return {name: value for name, _, value in (word.partition("=") for word in words)}


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_each_advertised_address_leads_to_its_own_pod_alone(overlay):
    manifests = Manifests(overlay)
    pods = [pod for pod in manifests.pods if pod.labels["app"] == "match"]
    assert pods
    for pod in pods:
        flags = flags_of(manifests, pod)
        port = int(flags["--listen"].split(":")[1])
        assert manifests.routes()[flags["--advertise"]] == [(pod.name, port)]


@pytest.mark.parametrize(
    ("overlay", "flag"), [("small", "--plaintext"), ("production", "--tls-cert")]
)
def test_every_server_has_the_flags_that_loopback_would_excuse(overlay, flag):
    manifests = Manifests(overlay)
    for pod in manifests.pods:
        flags = flags_of(manifests, pod)
        assert flag in flags
        assert "--advertise" in flags or pod.labels["app"] == "web"


def test_of_the_callers_who_would_have_no_limits_only_ours_and_the_balancers_get_in():
    manifests = Manifests("production")
    (trusted,) = {flags_of(manifests, pod)["--trusted-proxy"] for pod in manifests.pods}
    pods, balancers = trusted.split(",")
    (rule,) = (
        rule
        for policy in manifests.of_kind("NetworkPolicy")
        for rule in policy["spec"]["ingress"]
        if {"port": 7410} in rule["ports"]
    )
    assert rule["from"] == [
        {"podSelector": {}},
        {"ipBlock": {"cidr": "0.0.0.0/0", "except": [pods]}},
        {"ipBlock": {"cidr": balancers}},
        {"namespaceSelector": {"matchLabels": {"darkforest-trusted": "true"}}},
    ]


@pytest.mark.parametrize(
    ("overlay", "web"),
    [("small", "web.darkforest.svc:80"), ("production", "contest.example.org:443")],
)
def test_a_season_is_played_to_its_winner(programs, postgres, overlay, web):
    cluster = Cluster(programs, overlay, f"{postgres.url}/postgres")
    season = cluster.create_season(
        mode="MODE_LAST_STANDING",
        start=int(time.time()) + HOUR,
        check_in={"interval_seconds": HOUR, "grace_seconds": HOUR, "early_cap_seconds": 1},
        matches=MEADOW,
    )
    clis = [cluster.cli.using(DARKFOREST_PLAYER=name) for name in ("alice", "bob")]
    for cli in clis:
        cli("register", cli.env["DARKFOREST_PLAYER"])
    alices_bot, bobs_bot = (cli.start("bot", "wanderer") for cli in clis)
    season.start_now()
    assert season.await_scored().result.ticks == 10
    wait_until(lambda: len(season.events("checked_in")) == 2)

    # Under a cap of 1 s, an early check-in leaves bob a second.
    bobs_bot.stop()
    clis[1]("check-in", "--early")
    wait_until(lambda: "alice" in cluster.run_heartbeat())
    assert season.show().winner == "alice"
    assert alices_bot.wait() == 0

    standings = fetch(f"{cluster.addresses[web]}/api/seasons/1/standings", cluster.authority)
    assert b"alice" in standings.read()
