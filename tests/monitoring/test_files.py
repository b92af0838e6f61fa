"""The dashboards' and the alerts' files."""

import re
import subprocess
import sys

import pytest
import yaml

from support.prometheus import DEPLOY, panels, program, rules

DASHBOARDS = sorted((DEPLOY / "grafana/dashboards").iterdir())
QUERIES = [
    target["expr"]
    for path in DASHBOARDS
    for panel in panels(path.stem)
    for target in panel["targets"]
]


def test_the_dashboards_are_what_the_script_writes(tmp_path):
    subprocess.run([sys.executable, DEPLOY / "grafana/build.py", tmp_path], check=True)
    written = {one.name: one.read_text() for one in tmp_path.iterdir()}
    assert written == {one.name: one.read_text() for one in DASHBOARDS}


@pytest.mark.parametrize("path", DASHBOARDS, ids=lambda path: path.stem)
def test_panels_fit_the_grid_and_name_a_provisioned_source(path):
    provisioned = (DEPLOY / "grafana/provisioning/datasources/corrag.yml").read_bytes()
    sources = [
        {"type": one["type"], "uid": one["uid"]}
        for one in yaml.safe_load(provisioned)["datasources"]
    ]
    cells = []
    for panel in panels(path.stem):
        assert panel["datasource"] in sources
        x, y, width, height = (panel["gridPos"][key] for key in "xywh")
        assert x + width <= 24
        cells += [(x + across, y + down) for across in range(width) for down in range(height)]
    assert len(cells) == len(set(cells))


def test_no_figure_of_the_whole_cluster_is_summed():
    gauges = "corrag_(?:queue_depth|queue_consumers|parked_jobs|running_jobs)"
    written = "\n".join([*QUERIES, *(rule["expr"] for rule in rules())])
    applied = re.findall(rf"(\w+)(?: by \(\w+\) )?\({gauges}", written)
    assert set(applied) == {"max", "min", "absent"}


def test_the_alerts_fire_when_they_should_and_only_then():
    cases = DEPLOY / "prometheus/alerts_test.yml"
    subprocess.run([program("promtool"), "test", "rules", cases], check=True)
    for rule in (one for one in rules() if "alert" in one):
        assert f'alertname="{rule["alert"]}"' in cases.read_text()
        assert len(rule["annotations"]["description"].splitlines()) >= 2


def test_what_the_alerts_say_to_look_at_exists():
    advice = " ".join(one["annotations"]["description"] for one in rules() if "alert" in one)
    shown = "".join(path.read_text() for path in DASHBOARDS)
    for title in re.findall(r'"([^"]+)"', " ".join(advice.split())):
        assert title.endswith(" failed") or f'"title": "{title}"' in shown
