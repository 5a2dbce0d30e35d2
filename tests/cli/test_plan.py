"""`plan` against real output branches. The cluster is a file in which every published child is healthy."""

import re

import pytest
from harness import git
from harness.fleet import CHECK_BUDGET, K6_LIMITS, check_set, http_check, k6_project, policy, stack
from harness.review import AGAINST, checkout, outside_code_blocks

ALPHA = "enabled/alpha/stack.yaml"
DELETE = {"lifecycle": {"externalResources": "Delete"}}


def plan(stackvend, tree, *args, expect=0) -> dict:
    return stackvend.json("plan", tree, *AGAINST, "--format", "json", *args, expect=expect)


def effects(planned: dict) -> list[str]:
    return [change["effect"] for change in planned["changes"]]


@pytest.fixture
def published(stackvend, repo):
    repo.push(policy() | stack("alpha", "team") | stack("beta", "team"))
    stackvend.settle(repo)
    return repo


def authorizing(stackvend) -> dict:
    return policy(deletionAuthorizations=[stackvend.status()["requests"][0]["decommission"]["authorization"]])


@pytest.fixture
def cleared(stackvend, published):
    published.push(authorizing(stackvend) | stack("alpha", "team", **DELETE))
    stackvend.settle(published)
    assert stackvend.status()["requests"][0]["decommission"]["stage"] == "ClaimsCleared"
    return published


def test_no_change_is_an_empty_plan(stackvend, published):
    planned = plan(stackvend, checkout(published))
    assert (planned["changes"], planned["policyEdits"], planned["against"]["commit"]) == ([], [], published.head())
    assert "changes nothing" in stackvend.run("plan", published.work, *AGAINST).stdout


def test_effects_come_worst_first(stackvend, published):
    edits = {ALPHA: None} | stack("beta", "team", displayName="Renamed") | stack("gamma", "team")
    planned = plan(stackvend, checkout(published, edits | stack("delta", "team", regoin="x")), expect=1)
    assert effects(planned) == ["orphan", "update", "create", "gated"]
    orphan, update, create, gated = planned["changes"]
    assert "leaves Stack alpha" in orphan["details"]
    rename = {"object": "Stack beta", "field": "spec.forProvider.name", "before": "beta", "after": "Renamed"}
    assert rename in update["differences"]
    assert "creates Stack gamma" in create["details"]
    assert all("waiting for" in detail for detail in gated["details"])
    assert [each["field"] for each in planned["diagnostics"]] == ["spec.regoin"]
    text = stackvend.run("plan", published.work, *AGAINST, expect=1).stdout
    titles = re.findall(r"^(\w[\w ]+) \(1 ", text, re.MULTILINE)
    assert titles == ["Orphans", "Updates", "Creates", "Behind gates", "Refusals and holds"]


def test_use_of_budget_and_caps_is_shown_before_and_after(stackvend, repo):
    def uses(planned: dict) -> set[str]:
        return {detail for change in planned["changes"] if change["effect"] == "use" for detail in change["details"]}

    def project(vus: int) -> dict:
        test = {"name": "a", "workload": {"httpGet": {"url": "https://a.invalid"}}, "loadZones": []}
        return k6_project("alpha", "team", test | {"vus": vus, "durationSeconds": 60})

    def platform(**budget) -> dict:
        return policy(k6LimitProfiles=[K6_LIMITS], syntheticMonitoringBudgets=[CHECK_BUDGET | budget])

    repo.push(platform() | stack("alpha", "team") | project(2) | check_set("alpha", "team", http_check("a")))
    stackvend.settle(repo)
    assert plan(stackvend, checkout(repo))["changes"] == []

    tighter = plan(stackvend, checkout(repo, platform(maxWeightedExecutionsPerHour=80)))
    assert "weighted executions an hour: 12 of 100 before, 12 of 80 after" in uses(tighter)

    more = check_set("alpha", "team", http_check("a"), http_check("b", frequencySeconds=70))
    tree = checkout(repo, platform() | project(10) | more)
    wanted = {
        "HTTP checks: 1 of 5 before, 2 of 5 after",
        "weighted executions an hour: 12 of 100 before, 64 of 100 after",
        "virtual users in the largest test: 2 of 10 before, 10 of 10 after",
    }
    assert wanted <= uses(plan(stackvend, tree))
    for form in ("text", "markdown"):
        shown = stackvend.run("plan", tree, *AGAINST, "--format", form).stdout
        assert all(line in shown for line in ["Caps and budgets", *wanted])


def test_arming_is_called_out_with_its_policy_edit(stackvend, published):
    tree = checkout(published, stack("alpha", "team", **DELETE))
    assert [each["code"] for each in plan(stackvend, tree, expect=1)["diagnostics"]] == ["DeletionNotAuthorized"]
    planned = plan(stackvend, checkout(published, authorizing(stackvend)))
    assert effects(planned) == ["arm", "update"]
    assert planned["policyEdits"] == [{"path": "platform/policy.yaml", "edit": "changed"}]


def test_review_3_destroys_with_or_without_a_cluster(stackvend, cleared):
    tree = checkout(cleared, {ALPHA: None})
    planned = plan(stackvend, tree)
    assert effects(planned) == ["destroy"]
    assert "deletes Stack alpha" in planned["changes"][0]["details"]
    assert plan(stackvend, tree, "--observed", stackvend.scratch / "observed.json") == planned


def test_without_its_authorization_the_same_removal_orphans(stackvend, cleared):
    planned = plan(stackvend, checkout(cleared, {ALPHA: None} | policy()), expect=1)
    assert effects(planned) == ["disarm", "orphan"]
    assert [each["code"] for each in planned["diagnostics"]] == ["RemovedTooEarly"]


def test_a_destructive_edit_of_an_armed_stack_is_held(stackvend, cleared):
    tree = checkout(cleared, stack("alpha", "team", telemetryAccess={"enabled": False}, **DELETE))
    assert effects(plan(stackvend, tree, expect=1)) == ["heldWhileArmed"]


def test_dropped_children_are_orphans(stackvend, published):
    planned = plan(stackvend, checkout(published, stack("alpha", "team", telemetryAccess={"enabled": False})))
    assert effects(planned) == ["orphan", "update"]
    assert "leaves AccessPolicy alpha-telemetry-publisher" in planned["changes"][0]["details"]


def test_an_orphaned_sandbox_loses_its_expiry_warning(stackvend, repo):
    rules = policy(expiryPolicies=[{"usage": "development", "warningBefore": "48h", "warningFolderUID": "alerts"}])
    incident = {"name": "relay", "url": "https://relay.invalid", "authorizationSecretRef": {"name": "a", "key": "b"}}
    rules["platform/incident.yaml"] = policy(incidentProfiles=[incident])["platform/policy.yaml"]
    fields = {
        "expiry": {"expiresAt": "2090-01-02T00:00:00Z"},
        "incidentIntegration": {"enabled": True, "profile": "relay"},
    }
    repo.push(rules | stack("alpha", "team", **fields))
    now = ("--now", "2090-01-01T00:00:00Z")
    stackvend.settle(repo, *now)
    planned = plan(stackvend, checkout(repo, {ALPHA: None}), *now)
    assert effects(planned) == ["destroy", "orphan"]
    assert planned["changes"][0]["details"] == ["deletes RuleGroup alpha-expiry-warning"]


def test_a_held_removal_orphans_nothing(stackvend, published):
    planned = plan(stackvend, checkout(published, {ALPHA: None, "enabled/beta/stack.yaml": "a: 'b"}), expect=1)
    assert planned["changes"] == []
    assert "alpha" in planned["holds"][0]


def test_a_policy_change_is_grouped_also_behind_gates(stackvend, repo):
    repo.push(policy() | stack("alpha", "team") | stack("beta", "other"))
    stackvend.reconcile(repo)
    (gated,) = plan(stackvend, checkout(repo, policy(maximumTokenLifetime="480h")))["changes"]
    assert (gated["effect"], len(gated["requests"])) == ("gated", 2)
    lifetime = {"field": "spec.forProvider.secondsToLive", "before": 720 * 3600, "after": 480 * 3600}
    assert any(lifetime.items() <= each.items() and "<slug>" in each["object"] for each in gated["differences"])


def test_a_clone_without_the_published_source_says_so(stackvend, published, tmp_path):
    published.push({"README.md": "Later."})
    git(tmp_path, "clone", "--quiet", "--depth=1", "--no-single-branch", "--branch=main", published.url, "shallow")
    assert plan(stackvend, tmp_path / "shallow")["policyEdits"] is None
    assert "not in this clone" in stackvend.run("plan", tmp_path / "shallow", *AGAINST).stdout


def test_before_the_first_publication_everything_is_new(stackvend, repo):
    repo.push(policy() | stack("alpha", "team"))
    assert effects(plan(stackvend, repo.work, "--allow-unpublished")) == ["create", "gated"]


def test_request_text_stays_text_in_markdown(stackvend, published):
    markup = "``` @everyone <img src=x> [a](b)"
    edits = stack("alpha", "team", displayName=markup) | {
        "enabled/x\n```\n@everyone\r```\r/a.yaml": "kind: '@everyone'"
    }
    markdown = stackvend.run("plan", checkout(published, edits), *AGAINST, "--format", "markdown", expect=1).stdout
    assert markup in markdown
    assert not re.search(r"[@<\[`]", outside_code_blocks(markdown))


def test_a_change_to_2000_stacks_fits_one_comment(stackvend, repo):
    def fleet(name) -> dict:
        return {p: t for i in range(2000) for p, t in stack(f"stack{i}", "team", displayName=name(i)).items()}

    repo.push(policy() | stack("alpha", "team") | fleet(lambda _: "Old"))
    stackvend.reconcile(repo)
    edits = fleet(lambda i: f"Néw {i}" if i < 500 else "Old") | {ALPHA: None} | stack("delta", "team", regoin="x")
    tree = checkout(repo, policy(outputSecretPrefix="/moved") | edits)
    markdown = stackvend.run("plan", tree, *AGAINST, "--format", "markdown", expect=1).stdout
    assert 60_000 < len(markdown.encode()) <= 65_536
    assert markdown.index("leaves Stack alpha") < markdown.index("### Updates") < markdown.index("spec.regoin")
    assert re.search(r"Cut to fit one comment: \d+ of 2000 requests named", outside_code_blocks(markdown))
    assert "1500 x GrafanaCloudStackRequest: changed" in markdown
    assert '-> "/moved/acme/development/<slug>"' in markdown
