"""Drift, `history`, retention and `backup`. The cluster is a file."""

import csv
import io
import json
import shutil
import time

import pytest
from harness.fleet import policy, stack
from harness.provider import CANARY, live_copy

START = "2030-01-01T00:{:02}:00Z"


@pytest.fixture
def see(stackvend, repo):
    """One pass at a minute of the clock, on the published children after `change`, or on no view at all."""
    repo.push(policy() | stack("alpha", "team"))

    def one_pass(minute: int, change=lambda items: items, *flags: str) -> None:
        view = stackvend.scratch / "observed.json"
        if change:
            view.write_text(json.dumps({"kind": "List", "items": change([*map(live_copy, repo.manifests().values())])}))
        stackvend.reconcile(repo, "--now", START.format(minute), *(["--observed", view] if change else []), *flags)

    for _ in range(5):
        one_pass(0)
    assert stackvend.status()["requests"][0]["phase"] == "Ready"
    return one_pass


def history(stackvend, *args) -> list[dict]:
    return stackvend.json("history", *args, "--state", stackvend.state, "-o", "json")["items"]


def periods(stackvend, kind: str) -> list[tuple]:
    return [(each["openedAt"], each["closedAt"]) for each in history(stackvend, "drift", "--drift-kind", kind)]


def the_stack(items: list[dict]) -> dict:
    return next(item for item in items if item["kind"] == "Stack")


def without_stack(items):
    return [item for item in items if item["kind"] != "Stack"]


def renamed_stack(items):
    the_stack(items)["spec"]["forProvider"]["name"] = "by hand"
    return items


def unsynced_stack(items):
    the_stack(items)["status"]["conditions"][1] |= {"status": "False", "reason": "ReconcileError"}
    return items


def with_stray(items):
    stray = json.loads(json.dumps(the_stack(items)))
    stray["metadata"]["name"] = "nobodys"
    return [*items, stray]


@pytest.mark.parametrize("fault", [without_stack, renamed_stack])
def test_an_unapplied_child_is_drift_after_the_grace(stackvend, see, fault):
    see(1, fault)
    see(10, fault)
    assert periods(stackvend, "unapplied") == []
    see(11, fault)
    see(12, None)
    assert periods(stackvend, "unapplied") == [(START.format(11), None)]
    see(13)
    assert periods(stackvend, "unapplied") == [(START.format(11), START.format(13))]


def test_an_external_name_is_no_drift(stackvend, see):
    def named_by_the_provider(items):
        the_stack(items)["metadata"]["annotations"]["crossplane.io/external-name"] = "123"
        return items

    see(1, named_by_the_provider, "--drift-grace", "1s")
    see(5, named_by_the_provider, "--drift-grace", "1s")
    assert history(stackvend, "drift") == []


@pytest.mark.parametrize(("kind", "fault"), [("provider", unsynced_stack), ("stray", with_stray)])
def test_drift_opens_outlasts_an_unknown_view_and_closes(stackvend, see, kind, fault):
    see(1, fault)
    see(2, None)
    (entry,) = history(stackvend, "drift", "--open")
    assert (entry["kind"], entry["openedAt"]) == (kind, START.format(1))
    assert CANARY not in str(entry)
    see(3)
    assert history(stackvend, "drift", "--open") == []
    assert periods(stackvend, kind) == [(START.format(1), START.format(3))]


def test_filters_narrow_the_commits(stackvend, repo):
    commits = [repo.push(policy() | stack(name, space)) for name, space in (("aaa", "x"), ("bbb", "y"), ("ccc", "x"))]
    stackvend.reconcile(repo)

    def found(*args):
        return [commits.index(each["commit"]) for each in history(stackvend, "commits", *args)]

    assert (found(), found("bbb"), found("--namespace", "x"), found("--limit", "1")) == ([2, 1, 0], [1], [2, 0], [2])
    assert (found("--since", "1h"), found("--until", "1h"), found("--since", "2099-01-01")) == ([2, 1, 0], [], [])


@pytest.mark.parametrize("subject", ["=1+1", "+1", "-1", "@SUM(A1)", "007", "1e3", '=A1,"x"'])
def test_a_csv_cell_stays_text(stackvend, repo, subject):
    repo.push(policy() | stack("alpha", "team"), subject)
    stackvend.reconcile(repo)
    text = stackvend.run("history", "commits", "--state", stackvend.state, "-o", "csv").stdout
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["subject"], row["added"]) == ("'" + subject, "team/GrafanaCloudStackRequest/alpha")


def test_retention_drops_old_commits_and_no_decommission(stackvend, repo):
    repo.push(policy() | stack("alpha", "team") | stack("beta", "team"))
    stackvend.reconcile(repo)
    repo.push({"enabled/beta": None})
    stackvend.reconcile(repo)
    decommissions = history(stackvend, "decommissions")
    time.sleep(2.1)
    last = repo.push(stack("gamma", "team"))
    for _ in range(2):
        stackvend.reconcile(repo, "--keep-history", "1s")
        assert [each["commit"] for each in history(stackvend, "commits")] == [last]
    assert decommissions
    assert history(stackvend, "decommissions") == decommissions


def test_a_backup_beside_the_daemon_restores_and_catches_up(stackvend, repo, tmp_path):
    repo.push(policy() | stack("alpha", "team"))
    daemon = stackvend.serve(repo, "--poll", "100ms")
    daemon.wait_for(lambda: daemon.request("alpha"), "the first pass")
    repo.push({"manifests/by-hand.yaml": "{}"}, branch="rendered")
    daemon.wait_for(lambda: history(stackvend, "drift", "--closed"), "the repair")
    copy = tmp_path / "copy.db"
    stackvend.run("backup", copy, "--state", stackvend.state)
    assert "never overwrites" in stackvend.run("backup", copy, "--state", stackvend.state, expect=2).stderr
    daemon.stop()

    shutil.rmtree(stackvend.state)
    stackvend.state.mkdir()
    copy.rename(stackvend.state / "stackvend.db")
    repo.push(stack("beta", "team"))
    stackvend.reconcile(repo)
    assert [each["kind"] for each in history(stackvend, "drift")] == ["branch"]
    assert [each["commit"] for each in history(stackvend, "commits")] == repo.commits("main")[::-1]
