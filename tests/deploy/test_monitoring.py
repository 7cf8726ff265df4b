"""The alert rules and the dashboard."""

import json
import re

import pytest
import yaml

from manifests import KUBERNETES, Manifests
from pods import Cluster

ALERTS = KUBERNETES / "monitoring/alerts.yaml"
DASHBOARD = KUBERNETES / "monitoring/dashboard.json"

# A registry and a match service with nothing wrong, scraped every minute for half an hour.
HEALTHY = {
    "database_up": "1x30",
    "matches": "3x30",
    "commit_failures_total": "0x30",
    "log_faults_total": "0x30",
    "last_heartbeat_timestamp_seconds": "0+60x30",
    'commit_seconds_bucket{le="0.1"}': "0+100x30",
    'commit_seconds_bucket{le="1"}': "0+100x30",
    'commit_seconds_bucket{le="+Inf"}': "0+100x30",
    'tick_lateness_seconds_bucket{le="0.01"}': "0+100x30",
    'tick_lateness_seconds_bucket{le="1"}': "0+100x30",
    'tick_lateness_seconds_bucket{le="+Inf"}': "0+100x30",
    "lease_takeovers_total": "0x30",
    'seats{state="absent"}': "10x30",
    'seats{state="connected"}': "20x30",
    'matches_awaiting_runner{runner="none"}': "2x30",
    "runner_streams": "1x30",
}
FAULTS = [
    ("NoRegistry", "database_up", "1x10"),
    ("NoMatchService", "matches", "3x10"),
    ("DatabaseDown", "database_up", "1x20 0x10"),
    ("CommitsFailing", "commit_failures_total", "0x20 1+5x10"),
    ("LogFault", "log_faults_total", "0x20 1x10"),
    ("LogFault", "log_faults_total", "_x20 1x10"),
    ("HeartbeatMissing", "last_heartbeat_timestamp_seconds", "0+60x10 600x20"),
    ("CommitsSlow", 'commit_seconds_bucket{le="0.1"}', "0+50x30"),
    ("TicksLate", 'tick_lateness_seconds_bucket{le="0.01"}', "0+50x30"),
    ("HostsFailing", "lease_takeovers_total", "0x20 1x10"),
    ("HostsFailing", "lease_takeovers_total", "_x20 1x10"),
    ("BotsCannotConnect", 'seats{state="connected"}', "20x20 0x10"),
    ("NoRunner", "runner_streams", "1x20 0x10"),
    (None, "lease_takeovers_total", "0x5 1x25"),
]


@pytest.mark.parametrize(("alert", "metric", "values"), FAULTS)
def test_a_fault_fires_its_alert_and_no_other(programs, tmp_path, alert, metric, values):
    series = HEALTHY | {metric: values}
    firing = [{"labels": f'{{alertname="Darkforest{alert}"}}', "value": 1}] if alert else []
    test = {
        "interval": "1m",
        "input_series": [{"series": f"darkforest_{n}", "values": v} for n, v in series.items()],
        "promql_expr_test": [
            {
                "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                "eval_time": "30m",
                "exp_samples": firing,
            }
        ],
    }
    (tmp_path / "test.yaml").write_text(yaml.dump({"rule_files": [str(ALERTS)], "tests": [test]}))
    assert "SUCCESS" in programs.run("promtool", "test", "rules", "test.yaml")


def test_every_alert_has_a_fault():
    tested = {f"Darkforest{alert}" for alert, _, _ in FAULTS if alert}
    assert tested == set(re.findall(r"alert: (\w+)", ALERTS.read_text()))


def test_promtool_accepts_the_rules_and_the_dashboards_queries(programs, tmp_path):
    queries = [
        target["expr"].replace("$__rate_interval", "1m")
        for panel in json.loads(DASHBOARD.read_text())["panels"]
        for target in panel["targets"]
    ]
    rules = [{"record": f"query{n}", "expr": query} for n, query in enumerate(queries)]
    (tmp_path / "queries.yaml").write_text(yaml.dump({"groups": [{"name": "a", "rules": rules}]}))
    assert programs.run("promtool", "check", "rules", ALERTS, "queries.yaml").count("SUCCESS") == 2


def test_every_metric_that_they_name_exists(programs):
    cluster = Cluster(programs, "small")
    cluster.run_heartbeat()
    scraped = "".join(pod.metrics() for pod in cluster.pods.values())
    for file in (ALERTS, DASHBOARD):
        named = set(re.findall(r"darkforest_\w+(?:\{.*?\})?", file.read_text()))
        assert named
        assert [
            name for name in named if not re.search(rf"^{re.escape(name)}[{{ ]", scraped, re.M)
        ] == []


def test_the_prometheus_operator_gets_the_same_rules_and_every_pod_with_metrics(programs):
    printed = programs.run(KUBERNETES / "monitoring/for-prometheus-operator")
    monitor, rule = (item["spec"] for item in yaml.safe_load_all(printed))
    assert rule == yaml.safe_load(ALERTS.read_text())

    (selector,), (endpoint,) = (
        monitor["selector"]["matchExpressions"],
        monitor["podMetricsEndpoints"],
    )
    pods = Manifests("production").pods + Manifests("runner").pods
    assert set(selector["values"]) == {pod.labels[selector["key"]] for pod in pods}
    assert {pod.port(endpoint["port"]) for pod in pods} == {9090}
