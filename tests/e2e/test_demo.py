"""`stackvend demo`, used as its own greeting says."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml
from harness import fleet, git
from harness.review import write


@pytest.fixture
def demo(stackvend):
    return stackvend.start("demo")


@pytest.fixture
def clone(demo, tmp_path) -> Path:
    repository = demo.wait_for(lambda: re.search(r"Repository: +(.+)\n", demo.stdout()), "the greeting")[1]
    git(tmp_path, "clone", "--no-local", repository, "clone")
    return tmp_path / "clone"


def push(clone: Path, files: dict[str, str | None], message: str) -> None:
    write(clone, files)
    git(clone, "add", "--all")
    git(clone, "commit", "--message", message)
    git(clone, "push")


def unready(demo) -> dict[str, str]:
    return {request["name"]: request["phase"] for request in demo.status()["requests"] if request["phase"] != "Ready"}


def test_requests_become_ready_and_a_push_shows(stackvend, demo, clone):
    assert demo.url in demo.stdout()
    demo.wait_for(lambda: "Progressing" in unready(demo).values(), "Progressing")
    demo.wait_for(
        lambda: unready(demo) == {"supportdev": "Refused", "mapsdev": "Degraded"}, "the rest to be Ready", 120
    )
    assert b"simulated" in demo.http("/")[1].lower()
    kinds = {request["kind"] for request in demo.status()["requests"]}
    known = set(stackvend.json("schema")["properties"]["kind"]["enum"])
    assert {kind for kind in known - kinds if not kind.endswith("Config")} == {
        "GrafanaStackConsumer",
        "GrafanaProjectContent",
        "List",
    }

    deadline = yaml.safe_load((clone / "enabled/trial/stack.yaml").read_text())["spec"]["expiry"]["expiresAt"]
    assert timedelta(0) < datetime.fromisoformat(deadline) - datetime.now(UTC) <= timedelta(minutes=15)
    demo.wait_for(lambda: fleet.child(demo.request("trialsandbox"), "expiry-warning").get("health") == "Ready", "it")

    request = re.sub(r"(?m)^(  (?:name|slug):) .*", r"\1 pushed", (clone / "enabled/search/stack.yaml").read_text())
    support, maps = "enabled/support/stack.yaml", "enabled/maps/stack.yaml"
    mended = {
        support: (clone / support).read_text().replace("americas", "europe"),
        maps: (clone / maps).read_text().replace("no-such-panel", "grafana-clock-panel"),
    }
    push(clone, mended | {"enabled/pushed/stack.yaml": request}, "Request one more stack, and mend two")
    demo.wait_for(lambda: demo.request("pushed") and not unready(demo), "every request to be Ready", 120)
    assert demo.status()["source"]["commit"] == git(clone, "rev-parse", "HEAD")
    assert b"pushed" in demo.http("/")[1]

    assert demo.stop() == 0
    assert not Path(git(clone, "remote", "get-url", "origin")).exists()


def test_three_reviews_delete_a_stack(demo, clone):
    def wait_for_stage(stage: str) -> None:
        demo.wait_for(lambda: demo.request("warehouseprod")["decommission"]["stage"] == stage, stage)

    demo.wait_for(lambda: demo.request("warehouse-analysts").get("phase") == "Ready", "the dependant", 120)
    path = "enabled/warehouse/stack.yaml"
    armed = (clone / path).read_text() + "  lifecycle:\n    externalResources: Delete\n"
    push(clone, fleet.authorization(demo.request("warehouseprod")) | {path: armed}, "Review 1")
    wait_for_stage("DeletionReady")
    push(clone, {"enabled/warehouse/analysts.yaml": None}, "Review 2")
    wait_for_stage("ClaimsCleared")
    push(clone, {path: None}, "Review 3")
    wait_for_stage("Deleted")
    git(clone, "fetch")
    units = git(clone, "ls-tree", "--name-only", "origin/rendered:manifests/grafana-vending").split()
    assert "searchdev" in units
    assert "warehouseprod" not in units


def test_the_ladder_follows_its_content_repository(demo, tmp_path):
    def wait_for_drift(*wanted: str) -> None:
        def drift() -> tuple[str, ...]:
            return tuple(rung["drift"] for rung in demo.request("storefront").get("status", {}).get("rungs", []))

        demo.wait_for(lambda: drift() == wanted, f"the drift {wanted}")

    wait_for_drift("Source", "InSync", "Drifted")
    git(tmp_path, "clone", re.search(r"Content: +(.+)\n", demo.stdout())[1], "content")
    git(tmp_path / "content", *re.search(r"git (push origin .+)\n", demo.stdout())[1].split())
    wait_for_drift("Source", "InSync", "InSync")
    push(tmp_path / "content", {"dashboards/errors.json": "{}"}, "Add a dashboard")
    wait_for_drift("Source", "Drifted", "InSync")
