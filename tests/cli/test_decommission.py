"""Decommission from outside: history, status, the clock and the reviews' checks.

The cluster is a file in which every published child is applied and healthy.
"""

import contextlib
import json
import shutil
import sqlite3
import time
from datetime import UTC, datetime, timedelta

import pytest
import yaml
from harness import git, wait_for
from harness.fleet import API_VERSION, policy, stack
from harness.provider import FAR_FUTURE, live_copy
from harness.review import AGAINST, checkout

ALPHA, CLAIM = "enabled/alpha/stack.yaml", "enabled/alpha/team.yaml"
DELETE = {"lifecycle": {"externalResources": "Delete"}}
KEPT = {"retention": {"class": "audit"}}
STAGES = ["Armed", "DeletionReady", "ClaimsCleared", "Deleting", "Deleted"]
TEAM = {
    "apiVersion": API_VERSION,
    "kind": "GrafanaTeamAccess",
    "metadata": {"name": "oncall", "namespace": "team"},
    "spec": {"stackRef": {"name": "alpha"}, "team": {"name": "On call"}},
}


def rules(warning: str = "48h", **fields) -> dict:
    relay = {"name": "relay", "url": "https://relay.invalid", "authorizationSecretRef": {"name": "a", "key": "b"}}
    return policy(
        retentionProfiles=[{"name": "audit", "contents": "// none", "matchers": ['env="audit"']}],
        expiryPolicies=[{"usage": "development", "warningBefore": warning, "warningFolderUID": "alerts"}],
        incidentProfiles=[relay],
        **fields,
    )


def sandbox(*extensions: dict, expires: str = "2090-01-01T00:00:00Z", **fields) -> dict:
    expiry = {"expiresAt": expires, "extensions": list(extensions)}
    return stack("alpha", "team", expiry=expiry, incidentIntegration={"enabled": True, "profile": "relay"}, **fields)


def extension(year: int) -> dict:
    times = {"extendedTo": f"{year}-01-01T00:00:00Z", "recordedAt": f"{year - 70}-01-01T00:00:00Z"}
    return times | {"reason": "More time", "requestedBy": "Declared Name"}


def push_as(repo, author: str, files: dict) -> str:
    repo.push(files, f"By {author}")
    git(repo.work, "commit", "--quiet", "--amend", "--allow-empty", "--no-edit", f"--author={author} <a@example.org>")
    git(repo.work, "push", "--quiet", "--force", repo.bare, "HEAD:refs/heads/main")
    return repo.head("main")


def settle(stackvend, repo, state=None) -> None:
    """Publishes until nothing more follows from the cluster matching the output branch."""
    view, head = stackvend.scratch / "observed.json", ""
    while head != repo.head():
        head, items = repo.head(), list(map(live_copy, repo.manifests().values()))
        view.write_text(json.dumps({"kind": "List", "items": items}))
        done = stackvend.run(
            "reconcile", "--repo", repo.url, "--state", state or stackvend.state, "--observed", view, expect=None
        )
        assert done.returncode in (0, 1), done.stderr


def show(stackvend, *args, **options):
    return stackvend.run(*args, "--state", stackvend.state, **options)


def history(stackvend, *args) -> list[dict]:
    """Oldest first."""
    return json.loads(show(stackvend, "history", *args, "-o", "json").stdout)["items"][::-1]


def alpha(stackvend) -> dict:
    (request,) = json.loads(show(stackvend, "status", "alpha", "-o", "json").stdout)["requests"]
    return request


def authorizing(stackvend, **fields) -> dict:
    """The policy, with the entry pasted from `status alpha`."""
    pasted = show(stackvend, "status", "alpha").stdout.partition("deletionAuthorizations\n")[2].splitlines()[0]
    return rules(deletionAuthorizations=yaml.safe_load(pasted), **fields)


def arming(stackvend) -> dict:
    return authorizing(stackvend) | stack("alpha", "team", **KEPT, **DELETE)


def in_seconds(seconds: int) -> str:
    return (datetime.now(UTC) + timedelta(seconds=seconds)).strftime("%FT%TZ")


@pytest.fixture
def live(stackvend, repo):
    repo.push(rules() | stack("alpha", "team", **KEPT) | {CLAIM: json.dumps(TEAM)})
    settle(stackvend, repo)
    return repo


@pytest.fixture
def armed(stackvend, live):
    live.push(arming(stackvend))
    settle(stackvend, live)
    assert alpha(stackvend)["decommission"]["stage"] == "DeletionReady"
    return live


def test_three_reviews_leave_a_history_that_the_branch_alone_rebuilds(stackvend, live, tmp_path):
    before = alpha(stackvend)
    assert history(stackvend, "alpha") == []
    first = push_as(live, "First", arming(stackvend))
    settle(stackvend, live)
    second = push_as(live, "Second", {CLAIM: None})
    settle(stackvend, live, state=tmp_path / "another-daemon")
    third = push_as(live, "Third", {ALPHA: None, "enabled/README.md": "No requests.\n"})
    settle(stackvend, live)

    rows = history(stackvend)
    assert [(row["previousStage"], row["stage"]) for row in rows] == list(zip(["None", *STAGES], STAGES, strict=False))
    reviews = [(first, "First")] * 2 + [(second, "Second")] + [(third, "Third")] * 2
    assert [(row["sourceCommit"], row["author"]) for row in rows] == reviews
    for row in rows:
        assert f"{row['previousStage']} -> {row['stage']}" in live.message(row["outputCommit"])
        committed = int(git(live.bare, "log", "-1", "--format=%at", row["outputCommit"]))
        assert (datetime.fromisoformat(row["time"]).timestamp(), row["uid"]) == (committed, before["uid"])
    assert [rows[at]["evidence"][:8] for at in (0, 2, 3)] == ["Review 1", "Review 2", "Review 3"]
    facts = (before["status"]["stack"]["id"], "https://alpha.grafana.invalid", "audit")
    assert (rows[0]["stackId"], rows[0]["stackUrl"], rows[0]["retentionClass"]) == facts
    assert rows[-1]["leftBehind"] == alpha(stackvend)["leftBehind"]
    table = show(stackvend, "history", "decommissions", "team/alpha").stdout
    assert table.splitlines()[1].split()[:5] == [rows[0]["time"], "team/alpha", "Armed", first[:12], "First,"]
    assert "First, merged by Test Author" in table
    assert "retention class audit" in table

    settle(stackvend, live)
    assert history(stackvend) == rows
    shutil.rmtree(stackvend.state)
    daemon = stackvend.serve(live)
    daemon.wait_for(lambda: daemon.http("/readyz")[0] == 200, "a pass")
    assert history(stackvend) == rows
    page = json.loads(daemon.http("/api/v1/decommissions?limit=3")[1])
    rest = json.loads(daemon.http(f"/api/v1/decommissions?limit=3&cursor={page['next']}")[1])
    assert (page["items"] + rest["items"], rest["next"]) == (rows[::-1], None)
    assert json.loads(daemon.http("/api/v1/decommissions?name=beta")[1]) == {"items": [], "next": None}
    assert daemon.http("/api/v1/decommissions?cursor=x")[0] == 400


def test_a_kill_between_the_push_and_the_database_loses_no_stage(stackvend, live):
    daemon = stackvend.serve(live, "--poll", "100ms")
    daemon.wait_for(lambda: daemon.http("/readyz")[0] == 200, "a pass")
    head, hook = live.head(), live.bare / "hooks" / "reference-transaction"
    kill = f'if [ "$1" = prepared ] && grep -q refs/heads/rendered; then rm "$0"; kill -9 {daemon.process.pid}; fi'
    hook.write_text(f"#!/bin/sh\n{kill}\n")
    hook.chmod(0o755)
    live.push(arming(stackvend))
    assert daemon.process.wait(60) == -9
    wait_for(lambda: live.head() != head, "the push to land")
    assert history(stackvend) == []
    stackvend.reconcile(live)
    assert [(row["stage"], row["outputCommit"]) for row in history(stackvend)] == [("Armed", live.head())]


def test_a_squash_of_the_output_branch_neither_repeats_nor_trims(stackvend, armed):
    rows = history(stackvend)
    squashed = git(armed.bare, "commit-tree", "rendered^{tree}", "-m", armed.message())
    git(armed.bare, "update-ref", "refs/heads/rendered", squashed)
    armed.push(rules() | stack("alpha", "team", **KEPT))
    settle(stackvend, armed)
    *kept, last = history(stackvend)
    assert (kept, last["previousStage"], last["stage"]) == (rows, "DeletionReady", "None")


def test_a_database_without_this_history_is_filled_from_the_branch(stackvend, armed):
    rows = history(stackvend)
    with contextlib.closing(sqlite3.connect(stackvend.state / "stackvend.db")) as database:
        database.executescript("DELETE FROM decommission_events; DELETE FROM ledger_position")
    settle(stackvend, armed)
    assert (history(stackvend), len(rows)) == (rows, 2)


def test_an_extension_is_put_down_to_the_commit_that_added_it(stackvend, repo):
    repo.push(rules() | sandbox())
    stackvend.reconcile(repo)
    one, two, three = extension(2091), extension(2092), extension(2093)
    added = [push_as(repo, "First", sandbox(one))]
    push_as(repo, "Breaker", {ALPHA: "spec: [\n"})
    added.append(push_as(repo, "Second", sandbox(one, two)))
    push_as(repo, "Bystander", stack("beta", "team"))
    stackvend.reconcile(repo)
    added.append(push_as(repo, "Third", sandbox(one, two, three, typo=1)))
    stackvend.reconcile(repo, expect=1)
    push_as(repo, "Mender", sandbox(one, two, three))
    stackvend.reconcile(repo)

    rows = history(stackvend, "alpha")
    assert [row["sourceCommit"] for row in rows] == added
    assert [row["author"] for row in rows] == ["First", "Second", "Third"]
    assert [{key: row[key] for key in one} for row in rows] == [one, two, three]
    assert "requested by Declared Name" in show(stackvend, "history", "alpha").stdout
    assert history(stackvend, "beta") == []
    assert history(stackvend, "--since", rows[0]["time"]) == rows
    assert history(stackvend, "--until", rows[0]["time"]) == []
    shutil.rmtree(stackvend.state)
    stackvend.reconcile(repo)
    assert history(stackvend) == rows


def test_status_names_each_next_step_and_keeps_orphans_listed(stackvend, live):
    assert "Next" not in show(stackvend, "status").stdout
    detail = show(stackvend, "status", "team/grafanacloudstackrequest/alpha").stdout
    words = [line.split() for line in detail.splitlines()]
    assert ["administrator", FAR_FUTURE] in words
    assert ["Stack", "alpha", "Published", "Ready"] in [line[:4] for line in words]

    live.push(stack("alpha", "team", **KEPT, **DELETE))
    settle(stackvend, live)
    text = show(stackvend, "status").stdout
    assert "no exact authorization" in text
    assert alpha(stackvend)["decommission"]["authorizationEntry"] in text

    live.push(authorizing(stackvend))
    settle(stackvend, live)
    table, _, below = show(stackvend, "status").stdout.partition("team/alpha is at stage DeletionReady")
    assert "DeletionReady" in table
    assert "Review 2" in below
    assert "Blocked by  GrafanaTeamAccess/oncall" in below

    live.push(rules() | {"enabled/alpha": None} | stack("beta", "team"))
    settle(stackvend, live)
    last = history(stackvend, "alpha")[-1]
    assert (last["stage"], "Stack alpha" in last["leftBehind"]) == ("Orphaned", True)
    listed = show(stackvend, "status").stdout.partition("team/alpha left behind")[2]
    assert "valid until it expires" in listed
    assert [what for what in last["leftBehind"] if what not in listed] == []


@pytest.mark.parametrize("command", ["status", "history"])
def test_a_wrong_name_or_state_is_a_usage_error(stackvend, repo, command):
    assert "does not exist" in show(stackvend, command, expect=2).stderr
    repo.push(rules() | stack("alpha", "team"))
    stackvend.reconcile(repo)
    assert "Did you mean alpha?" in show(stackvend, command, "alpah", expect=2).stderr
    assert "no request is named" in show(stackvend, command, "other/alpha", expect=2).stderr
    assert "NAMESPACE/NAME" in show(stackvend, command, "team//alpha", expect=2).stderr


def test_serve_wakes_for_the_warning_and_the_deadline(stackvend, repo):
    deadline = in_seconds(16)
    repo.push(rules("4s") | sandbox(expires=deadline))
    stackvend.reconcile(repo)
    source = repo.push(authorizing(stackvend, warning="4s") | sandbox(expires=deadline, **DELETE))
    daemon = stackvend.serve(repo, "--poll", "1h")
    daemon.wait_for(lambda: daemon.status()["source"]["commit"] == source, "the first pass")
    assert not daemon.request("alpha")["status"]["expiry"]["warningActive"]
    assert f"It arms by itself at {deadline}" in show(stackvend, "status").stdout
    daemon.wait_for(lambda: daemon.request("alpha")["status"]["expiry"]["warningActive"], "the warning")
    (row,) = daemon.wait_for(lambda: history(stackvend), "the arming")
    assert (row["stage"], row["sourceCommit"], repo.head("main")) == ("Armed", source, source)
    assert row["time"] >= deadline
    assert deadline in row["evidence"]


def test_serve_catches_up_with_a_deadline_that_passed_while_it_was_down(stackvend, repo):
    deadline, earlier = in_seconds(1), ("--now", in_seconds(-3600))
    repo.push(rules() | sandbox(expires=deadline))
    stackvend.reconcile(repo, *earlier)
    repo.push(authorizing(stackvend) | sandbox(expires=deadline, **DELETE))
    stackvend.reconcile(repo, *earlier)
    assert alpha(stackvend)["decommission"]["stage"] == "None"
    time.sleep(1)
    daemon = stackvend.serve(repo, "--poll", "1h")
    assert [row["stage"] for row in daemon.wait_for(lambda: history(stackvend), "the arming")] == ["Armed"]


def refusals(stackvend, tree) -> tuple[set[str], list[str]]:
    """The error codes, which `check` and `plan` must agree on, and the plan's effects."""
    checked = stackvend.json("check", tree, *AGAINST, "--format", "json", expect=1)
    planned = stackvend.json("plan", tree, *AGAINST, "--format", "json", expect=1)
    codes = [{each["code"] for each in r["diagnostics"] if each["severity"] == "error"} for r in (checked, planned)]
    assert codes[0] == codes[1]
    return codes[0], [change["effect"] for change in planned["changes"]]


def test_reviews_1_and_2_cannot_be_combined(stackvend, live):
    codes, effects = refusals(stackvend, checkout(live, arming(stackvend) | {CLAIM: None}))
    assert (codes, "destroy" in effects) == ({"ReviewsCombined"}, False)


@pytest.mark.parametrize("gone", [[ALPHA], [ALPHA, CLAIM]])
def test_a_removal_before_claims_cleared_fails_and_destroys_nothing(stackvend, armed, gone):
    codes, effects = refusals(stackvend, checkout(armed, dict.fromkeys(gone) | stack("beta", "team")))
    assert "RemovedTooEarly" in codes
    assert "destroy" not in effects


@pytest.mark.parametrize("move", [{"secretStoreRef": {"name": "other"}}, {"outputSecretPrefix": "/other"}])
def test_a_store_change_while_armed_is_destructive_and_held(stackvend, armed, move):
    tree = checkout(armed, authorizing(stackvend, **move))
    assert refusals(stackvend, tree) == ({"HeldWhileArmed"}, ["heldWhileArmed"])
    assert "destroy" in stackvend.run("plan", tree, *AGAINST, expect=1).stdout


def test_review_3_passes_check_and_is_listed_under_destroys(stackvend, armed):
    armed.push({CLAIM: None} | stack("beta", "team"))
    settle(stackvend, armed)
    tree = checkout(armed, {ALPHA: None})
    stackvend.run("check", tree, *AGAINST)
    assert "deletes Stack alpha" in stackvend.run("plan", tree, *AGAINST).stdout.partition("Destroys")[2]


@pytest.mark.parametrize(("content", "message"), [('{"format": 2}', "format 2"), ("{", "cannot be read")])
def test_a_newer_or_damaged_ledger_publishes_nothing(stackvend, repo, content, message):
    repo.push(rules() | stack("alpha", "team"))
    stackvend.reconcile(repo)
    message_of_ours, written = repo.message(), git(repo.bare, "rev-parse", "rendered:ledger")
    repo.push({"ledger/ledger.json": content}, branch="rendered")
    # With a message that names this ledger it is no foreign edit, which would be repaired.
    sealed = message_of_ours.replace(written[:16], git(repo.bare, "rev-parse", "rendered:ledger")[:16])
    head = repo.push({}, sealed, branch="rendered")
    repo.push(stack("beta", "team"))
    for _ in ("with the state", "without it"):
        assert message in stackvend.reconcile(repo, expect=3).stderr
        assert repo.head() == head
        shutil.rmtree(stackvend.state)
