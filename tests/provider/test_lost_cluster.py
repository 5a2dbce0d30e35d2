"""A fleet comes back on an empty cluster, through the real Terraform provider against the stand-in for Grafana."""

import json
import re
from datetime import timedelta

from harness import fleet as files
from harness import git_sync
from harness.bridge.shop import (
    NAMESPACE,
    PLAIN,
    ROLE,
    SLUG,
    STACK,
    accounts,
    datasource,
    dependants,
    network,
    policy,
    stack,
    start,
)
from harness.review import AGAINST, checkout

PIPELINES = [{"name": "standard", "matchers": ["a=b"], "labels": {"team": "a", "cost-centre": "b", "environment": "c"}}]
MADE_ANEW = r"create (\w+/\w+Token/|\w+/Installation/|sm/Check/.*verifier)"


def request(kind: str, name: str, **spec: object) -> dict[str, str]:
    document = {"apiVersion": files.API_VERSION, "kind": kind, "metadata": {"name": name, "namespace": NAMESPACE}}
    return {f"enabled/{name}/request.yaml": json.dumps(document | {"spec": spec})}


def every_kind() -> list[dict]:
    """That the stand-in serves. The conformance suite takes all kinds through a simulated loss."""
    rungs = [
        {"name": name, "slug": name, "displayName": name, "usage": "development", "branch": name}
        | {"connectionRef": {"name": "app"}}
        for name in ("central", "project")
    ]
    ladder = {"organization": "acme", "region": files.REGION, "promotionDirection": "forward", "rungs": rungs}
    folder = {"kind": "Folder", "ref": {"name": f"{SLUG}-billing"}}
    binding = {"team": {"name": "Auditors", "groups": ["audit"]}, "role": ROLE | {"name": "Audit", "uid": "audit"}}
    rules = git_sync.project_policy("reports", NAMESPACE)
    document = json.loads(rules["platform/project.yaml"])
    document["spec"]["stackConsumerProfiles"].append(git_sync.consumer_profile("costs", NAMESPACE))
    document["spec"] |= {"ladderPolicy": {"maxStacks": 2}, "fleetPipelineProfiles": PIPELINES}
    return [
        policy() | {"platform/project.yaml": json.dumps(document)},
        stack(sso={"mode": "enforced", "profile": "company"}),
        dependants(),
        accounts("deploy"),
        network(),
        files.claim("GrafanaCustomRoleBinding", "audit", SLUG, NAMESPACE, **binding),
        files.claim(
            "GrafanaContentAccessPolicy",
            "acl",
            SLUG,
            NAMESPACE,
            target=folder,
            permissions=[{"teamRef": {"name": "ops-team"}, "permission": "Edit"}],
        ),
        files.claim("GrafanaFleetPipelines", "collectors", SLUG, NAMESPACE, profile="standard"),
        git_sync.connection("app", SLUG, NAMESPACE),
        git_sync.repository("boards", SLUG, NAMESPACE, "github", git_sync.PLACE),
        request("GrafanaStackLadder", "steps", repository={"url": git_sync.PLACE["url"], "path": "grafana"}, **ladder),
        request("GrafanaStackConsumer", "costs", profile="costs", stack={"slug": "central", "region": files.REGION}),
        request("GrafanaProjectContent", "reports", profile="reports"),
    ]


def holdings(grafana) -> set[str]:
    """All but tokens, and the check that proves one."""
    inside = {
        f"{each.record['slug']} {name} {key}"
        for each in grafana.stacks.values()
        for name, table in each.tables.items()
        for key, thing in table.items()
        if not name.startswith("tokens of") and "verifier" not in str(thing)
    }
    return inside | set(grafana.stacks) | set(grafana.policies)


def test_a_fleet_of_every_kind_is_found_again_and_only_its_tokens_are_new(fleet, grafana):
    fleet.cluster.store["/git/dashboards"] = {"pem": "a key"}
    start(fleet, *every_kind())
    ((number, team),) = [
        (key, each) for key, each in grafana.stack(SLUG).tables["teams"].items() if each["name"] == "Auditors"
    ]
    start(fleet, datasource({"uid": team["uid"], "id": number, "rules": ["{}"]}))
    assert len({each["kind"] for each in fleet.requests().values()}) == 15
    before, documents, done = holdings(grafana), dict(fleet.cluster.store), len(fleet.actions)
    tokens = {live.manifest["metadata"]["name"] for key, live in fleet.cluster.ours().items() if "Token/" in key}

    fleet.cluster.lose()
    fleet.failures.clear()
    fleet.step("--rebind")
    fleet.settle()
    fleet.assert_ready()
    assert holdings(grafana) == before
    assert [each for each in fleet.actions[done:] if "create" in each and not re.match(MADE_ANEW, each)] == []
    assert [each for each in fleet.failures if re.search("taken|409", each)] == []
    assert len([each for each in grafana.stack(SLUG).tables["checks"].values() if "verifier" in each["job"]]) == 1
    left = {text.split()[1].rstrip(",") for each in fleet.requests().values() for text in each["leftBehind"]}
    assert left == tokens
    assert [key for key, document in documents.items() if fleet.cluster.store[key] == document] == ["/git/dashboards"]


def test_without_the_recorded_names_the_same_loss_trips_over_what_exists(fleet, grafana):
    start(fleet, policy(), stack(**PLAIN))
    fleet.cluster.lose()
    fleet.settle()
    assert "409" in fleet.errors()[f"cloud/StackServiceAccount/{SLUG}-admin"]


def test_an_armed_stack_is_disarmed_first_and_the_plan_says_so(fleet, grafana, stackvend, repo):
    start(fleet, policy(), stack(**PLAIN))
    armed = stack(lifecycle={"externalResources": "Delete"}, **PLAIN)
    fleet.settle(files.authorization(fleet.requests()[STACK]) | armed)
    assert fleet.requests()[STACK]["decommission"]["stage"] == "ClaimsCleared"

    changes = stackvend.json("plan", checkout(repo), *AGAINST, "--rebind", "--format", "json")["changes"]
    by_effect = {change["effect"]: change for change in changes}
    assert set(by_effect) == {"disarm", "orphan", "update", "create"}
    assert f"creates StackServiceAccountRotatingToken {SLUG}-admin-g2" in by_effect["create"]["details"]
    named = {each["object"] for each in by_effect["update"]["differences"] if "external-name" in each["field"]}
    assert f"StackServiceAccount {SLUG}-admin" in named

    fleet.cluster.lose()
    fleet.step("--rebind")
    assert not [key for key, live in fleet.cluster.ours().items() if "*" in live.spec.get("managementPolicies", [])]
    fleet.settle()
    fleet.assert_ready()
    assert fleet.requests()[STACK]["decommission"]["stage"] == "None"
    assert grafana.stack(SLUG).record["deleteProtection"] is True

    # The new tokens are handed over like any others.
    fleet.settle(policy(rotateNow=[{"namespace": NAMESPACE, "name": f"{SLUG}-admin-g2"}]) | stack(**PLAIN))
    fleet.settle(after=timedelta(hours=1))
    fleet.assert_ready()
    assert [key for key in fleet.cluster.ours() if "AccountRotatingToken" in key] == [
        f"cloud/StackServiceAccountRotatingToken/{SLUG}-admin-g3"
    ]
