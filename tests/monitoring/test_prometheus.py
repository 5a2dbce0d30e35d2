"""The metrics, the alert rules and the dashboard, against promtool and a real Prometheus."""

import json
import re
from datetime import datetime
from pathlib import Path

import pytest
import yaml
from harness import ROOT, fleet
from harness.prometheus import DASHBOARD, RULES, promtool, scraping

RULE_TESTS = Path(__file__).with_name("alerts_test.yaml")
ALERTS = [rule for group in yaml.safe_load(RULES.read_text())["groups"] for rule in group["rules"]]
PANELS = json.loads(DASHBOARD.read_text())["panels"]


@pytest.fixture(scope="module")
def prometheus(eventful, tmp_path_factory):
    with scraping(eventful, tmp_path_factory.mktemp("prometheus")) as server:
        server.wait_for(lambda: server.query("count_over_time(stackvend_build_info[1m]) >= 2"), "two scrapes")
        yield server


def names_in(text: str) -> set[str]:
    return set(re.findall(r"\bstackvend_\w+", text))


def declared(daemon) -> set[str]:
    return set(re.findall(r"(?m)^# TYPE (\S+)", daemon.http("/metrics")[1].decode()))


def test_promtool_accepts_the_metrics(eventful):
    code, body = eventful.http("/metrics")
    assert code == 200
    promtool("check", "metrics", given=body)
    # promtool lets a repeated series pass.
    series = [line.rpartition(b" ")[0] for line in body.splitlines() if not line.startswith(b"#")]
    assert len(series) == len(set(series))
    assert all(line.startswith(b"stackvend_") for line in series)


def test_promtool_passes_a_unit_test_of_every_alert():
    promtool("check", "rules", RULES)
    promtool("test", "rules", RULE_TESTS)
    assert set(re.findall(r"alertname\W+(\w+)", RULE_TESTS.read_text())) == {rule["alert"] for rule in ALERTS}
    assert all(rule["annotations"]["runbook"] for rule in ALERTS)


def test_the_manual_has_every_metric_and_alert(eventful):
    manual = (ROOT / "docs/monitoring.md").read_text()
    assert names_in(manual) == declared(eventful)
    assert set(re.findall(r"`(Stackvend\w+)`", manual)) == {rule["alert"] for rule in ALERTS}


def test_rules_and_dashboard_name_only_metrics_that_exist(prometheus):
    scraped = {each["metric"]["__name__"] for each in prometheus.query('{job="stackvend"}')}
    assert names_in(RULES.read_text()) <= scraped
    assert names_in(DASHBOARD.read_text()) <= scraped


@pytest.mark.parametrize("rule", ALERTS, ids=lambda rule: rule["alert"])
def test_an_alert_uses_only_labels_that_its_metrics_have(prometheus, rule):
    used = {*re.findall(r"\$labels\.(\w+)", str(rule["annotations"])), *re.findall(r"\{(\w+)[=!]", rule["expr"])}
    for name in names_in(rule["expr"]):
        assert used <= prometheus.query(name)[0]["metric"].keys()


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: panel["title"])
def test_a_panel_has_data_with_the_labels_that_it_shows(prometheus, panel):
    columns = {name for step in panel.get("transformations", []) for name in step["options"]["renameByName"]}
    assert panel["targets"]
    for target in panel["targets"]:
        result = prometheus.query(target["expr"].replace("$job", "stackvend").replace("$__rate_interval", "1m"))
        assert result, target["expr"]
        shown = {*re.findall(r"\{\{(\w+)}}", target.get("legendFormat", "")), *columns} - {"Value"}
        assert shown <= result[0]["metric"].keys()


def test_prometheus_sees_what_the_status_says(prometheus, eventful):
    def labels(query: str, label: str) -> list[str]:
        return [each["metric"][label] for each in prometheus.query(query)]

    assert "mistaken" in labels('stackvend_request_phase_age_seconds{phase="Refused"}', "name")
    assert labels('stackvend_decommission_stage_age_seconds{name="warehouseprod"}', "stage") == ["DeletionReady"]
    assert labels('stackvend_ladder_drift_age_seconds{name="storefront"}', "rung") == ["production"]
    expiries = eventful.request("warehouseprod")["status"]["tokenExpiries"].values()
    scraped = prometheus.query('stackvend_token_expiry_timestamp_seconds{name="warehouseprod"}')
    assert len(scraped) == 3
    assert sorted(float(each["value"][1]) for each in scraped) == sorted(
        datetime.fromisoformat(time).timestamp() for time in expiries
    )


def test_an_outage_of_git_counts_as_failed_passes(stackvend, repo, git_server):
    def figure(name: str) -> float:
        return float(re.search(rf"(?m)^stackvend_{name} (.+)$", daemon.http("/metrics")[1].decode())[1])

    repo.push(fleet.policy())
    daemon = stackvend.serve(repo, "--poll", "1s")
    daemon.wait_for(lambda: figure("pass_duration_seconds_count"), "a pass")
    assert figure("pass_failures_total") == 0
    git_server.stop()
    daemon.wait_for(lambda: figure("pass_failures_total") and figure("last_good_pass_age_seconds") >= 2, "failures")
    promtool("check", "metrics", given=daemon.http("/metrics")[1])
