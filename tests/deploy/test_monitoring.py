"""The alert rules and the dashboard."""

import json
import re

import yaml

from manifests import KUBERNETES
from pods import Cluster

ALERTS = KUBERNETES / "monitoring/alerts.yaml"
DASHBOARD = KUBERNETES / "monitoring/dashboard.json"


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
