"""A freeze and a rollout, from outside. The cluster is a file in which all that is published is healthy."""

import json
import re
import shutil

from harness.fleet import policy, stack
from harness.openapi import Contract
from harness.review import AGAINST, checkout

BARE = {"baselineDashboards": {"enabled": False}, "telemetryAccess": {"enabled": False}}
DEVELOPMENT, PRODUCTION = [f"dev{i:02}" for i in range(12)], [f"big{i:02}" for i in range(18)]
ROLLOUT = {"order": ["development", "production"], "batch": 5, "soak": "1h"}


def at(hour: int) -> list[str]:
    return ["--now", f"2030-01-01T{hour:02}:00:00Z"]


def moved(repo) -> list[str]:
    return sorted(
        {path.split("/")[2] for path, text in repo.files().items() if "manifests" in path and "/moved/" in text}
    )


def plan(stackvend, repo, files, *args) -> dict:
    return stackvend.json("plan", checkout(repo, files), *AGAINST, "--format", "json", *args)


def test_a_change_of_30_stacks_goes_in_batches_halts_resumes_and_is_undone(stackvend, repo):
    fleet = [stack(slug, "team", **BARE) for slug in DEVELOPMENT]
    fleet += [stack(slug, "team", usage="production", **BARE) for slug in PRODUCTION]
    repo.push(policy(rollout=ROLLOUT) | {path: text for each in fleet for path, text in each.items()})
    stackvend.settle(repo, *at(0))
    original, change = repo.manifests(), policy(rollout=ROLLOUT, outputSecretPrefix="/moved")
    planned = plan(stackvend, repo, change)
    assert (planned["counts"]["update"], planned["counts"]["wait"], planned["rollout"]["waiting"]) == (30, 25, 25)

    repo.push(change)
    for hour, count in [(0, 5), (1, 10), (2, 12), (3, 17)]:
        stackvend.settle(repo, *at(hour))
        assert moved(repo) == sorted((DEVELOPMENT + PRODUCTION)[:count])
    assert plan(stackvend, repo, {}, *at(3))["changes"] == []

    flag, view = stackvend.observing(repo)
    cluster = json.loads(view.read_text())
    (sick,) = (each for each in cluster["items"] if (each["kind"], each["metadata"]["name"]) == ("Stack", "big02"))
    sick["status"]["conditions"] = [{"type": "Synced", "status": "False"}]
    view.write_text(json.dumps(cluster))
    for hour in (4, 9):
        stackvend.reconcile(repo, flag, view, *at(hour))
    status = stackvend.status()
    assert status["rollout"] == {"waiting": 13, "done": 16, "batch": ["team/big02"], "haltedBy": ["team/big02"]}
    assert {each["reason"] for each in status["requests"] if each["name"] == "big17"} == {"RolloutPending"}
    assert "Rollout halted" in stackvend.run("status", "--state", stackvend.state).stdout

    shutil.rmtree(stackvend.state)
    for hour, count in [(10, 17), (11, 22)]:
        stackvend.settle(repo, *at(hour))
        assert len(moved(repo)) == count

    repo.push(policy(rollout=ROLLOUT))
    stackvend.reconcile(repo, *stackvend.observing(repo), *at(11))
    assert (repo.manifests(), "rollout" in stackvend.status()) == (original, False)


def test_a_freeze_shows_in_the_plan_the_status_the_page_and_the_metrics(stackvend, repo):
    repo.push(policy() | stack("alpha", "team") | stack("beta", "team", usage="production"))
    stackvend.reconcile(repo)
    freeze = {"reason": "<b>Launch</b>", "usages": ["production"]}
    repo.push(policy(freeze=freeze, rollout={"batch": 1}))
    stackvend.reconcile(repo)
    removal = {"enabled/beta/stack.yaml": None}
    assert [each["effect"] for each in plan(stackvend, repo, removal)["changes"]] == ["orphan", "wait"]

    limited = [{"name": "standard", "allowedSubnets": ["192.0.2.0/24"]}]
    repo.push(policy(freeze=freeze, rollout={"batch": 1}, tokenUseNetworkProfiles=limited))
    daemon = stackvend.serve(repo)
    daemon.wait_for(lambda: daemon.request("beta")["reason"] == "Frozen", "the pass")
    status = Contract().call(daemon, "/api/v1/status").json
    assert (status["freeze"], status["rollout"]["batch"]) == (freeze | {"until": None, "waiting": 1}, ["team/alpha"])
    assert "AccessPolicy beta-fleet-management" in daemon.request("beta")["message"]
    page, metrics = (daemon.http(path)[1].decode() for path in ("/", "/metrics"))
    assert ("&lt;b&gt;Launch" in page, "<b>Launch" in page, "In the batch: 1 (team/alpha)" in page) == (
        True,
        False,
        True,
    )
    assert set(re.findall(r"(?m)^stackvend_((?:freeze|frozen|rollout).*) 1$", metrics)) == {
        *("freeze", "frozen_requests", 'rollout_stacks{state="waiting"}', 'rollout_stacks{state="soaking"}')
    }


def test_a_freeze_hides_no_mistake_from_check(stackvend, repo):
    repo.push(policy() | stack("shop", "teams", **BARE))
    stackvend.reconcile(repo)
    half_a_review = stack("shop", "teams", lifecycle={"externalResources": "Delete"}, **BARE)

    def codes(files):
        done = stackvend.run("check", checkout(repo, files | half_a_review), *AGAINST, "--format", "json", expect=None)
        return {each["code"] for each in json.loads(done.stdout)["diagnostics"]}

    usual = codes({})
    assert usual
    assert codes(policy(freeze={"reason": "Launch"})) == usual | {"Frozen"}
