"""The rules of the output branch, through `reconcile` over a real `git daemon`."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import Repo, git
from harness.fleet import policy, stack
from harness.kube import write_kubeconfig
from harness.mock_api import MockApi
from harness.provider import expiring_at, live_copy
from harness.review import AGAINST, checkout


@pytest.fixture
def published(stackvend, repo) -> Repo:
    """A repository whose one stack is on the output branch."""
    repo.push(policy() | stack("alpha", "team"))
    stackvend.reconcile(repo)
    assert repo.manifests()
    return repo


@pytest.fixture
def cluster(tmp_path):
    api = MockApi()
    api.kubeconfig = write_kubeconfig(tmp_path / "kubeconfig", {"server": api.url}, {"token": "test"})
    yield api
    api.close()


def a_manifest(repo: Repo) -> str:
    return min(repo.manifests())


def set_hook(repo: Repo, name: str, script: str) -> None:
    hook = repo.bare / "hooks" / name
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)


def dump(stackvend) -> str:
    with closing(sqlite3.connect(stackvend.state / "stackvend.db")) as database:
        return "\n".join(database.iterdump())


def all_ready(repo: Repo) -> dict:
    """A view in which every published child is ready."""
    conditions = [{"type": name, "status": "True", "reason": "Available"} for name in ("Ready", "Synced")]
    status = {"conditions": conditions, "atProvider": {"id": "12345", "policyId": "p1", "url": "https://a.invalid"}}
    items = [manifest | {"status": status} for manifest in repo.manifests().values()]
    return {"apiVersion": "v1", "kind": "List", "items": items}


def test_a_commit_says_what_changed_and_where_it_came_from(stackvend, published):
    source = published.push(stack("beta", "team"))
    done = stackvend.reconcile(published)
    version = stackvend.run("--version").stdout.split()[1]
    assert done.stdout == f"published rendered at {published.head()}\n"
    assert published.message().startswith("Add GrafanaCloudStackRequest team/beta\n")
    assert "\n- Added GrafanaCloudStackRequest team/beta: accepted" in published.message()
    assert published.message().endswith(f"\n\nStackvend-Source: {source}\nStackvend-Version: {version}")
    assert len(published.commits()) == 2
    assert published.head("main") == source
    status = stackvend.status()
    assert (status["source"]["commit"], status["output"]["commit"]) == (source, published.head())
    git(published.bare, "fsck", "--strict")


def test_a_pass_without_a_change_writes_nothing(stackvend, published):
    head, stored = published.head(), dump(stackvend)
    with closing(sqlite3.connect(stackvend.state / "stackvend.db")) as watcher:
        version = watcher.execute("PRAGMA data_version").fetchall()
        assert stackvend.reconcile(published).stdout.startswith("unchanged")
        assert watcher.execute("PRAGMA data_version").fetchall() == version
    assert (published.head(), dump(stackvend)) == (head, stored)


def test_a_source_commit_that_changes_no_child_makes_no_commit(stackvend, published):
    head, source = published.head(), published.push({"README.md": "Hello"})
    stackvend.reconcile(published)
    assert published.head() == head
    assert stackvend.status()["source"]["commit"] == source


@pytest.mark.parametrize("view", ["none", "empty file", "empty cluster", "failing cluster"])
def test_losing_the_state_and_the_view_withdraws_nothing(stackvend, published, tmp_path, cluster, view):
    first_wave = len(published.manifests())
    observed = tmp_path / "observed.json"
    observed.write_text(json.dumps(all_ready(published)))
    stackvend.reconcile(published, "--observed", observed)
    head, manifests = published.head(), published.manifests()
    assert len(manifests) > first_wave

    shutil.rmtree(stackvend.state)
    observed.write_text('{"apiVersion": "v1", "kind": "List", "items": []}')
    cluster.accepts = lambda _: view != "failing cluster"
    flags = {"none": [], "empty file": ["--observed", observed]}.get(view, ["--kubeconfig", cluster.kubeconfig])
    done = stackvend.reconcile(published, *flags, expect=None)
    assert published.manifests() == manifests
    if view != "empty cluster":  # which binds the ledger, and serves only some of the kinds
        assert (done.returncode, published.head()) == (3 if view == "failing cluster" else 0, head)


def test_files_outside_our_folders_are_left_alone(stackvend, published):
    foreign = published.push({"CODEOWNERS": "* @platform\n"}, branch="rendered")
    stackvend.reconcile(published)
    assert published.head() == foreign
    published.push(stack("beta", "team"))
    stackvend.reconcile(published)
    assert published.files()["CODEOWNERS"] == "* @platform\n"
    assert published.commits()[-2] == foreign


@pytest.mark.parametrize("keep_state", [True, False])
@pytest.mark.parametrize("edit", ["change", "add", "remove manifests", "remove ledger"])
def test_a_foreign_edit_is_repaired_on_top(stackvend, published, edit, keep_state):
    files = published.files()
    edits = {
        "change": {a_manifest(published): "kind: Other\n"},
        "add": {"manifests/team/alpha/extra.yaml": "kind: Extra\n"},
        "remove manifests": {"manifests": None},
        "remove ledger": {"ledger": None},
    }
    foreign = published.push(edits[edit] | {"NOTES": "mine"}, branch="rendered")
    if not keep_state:
        shutil.rmtree(stackvend.state)
    stackvend.reconcile(published)
    assert published.files() == files | {"NOTES": "mine"}
    assert published.commits()[-2] == foreign
    assert foreign[:12] in published.message()
    assert foreign in dump(stackvend)


@pytest.mark.parametrize("keep_state", [True, False])
@pytest.mark.parametrize("reuse", [["-C", "HEAD"], ["-C", "HEAD", "--reset-author"], ["--amend", "--no-edit"]])
def test_a_commit_that_reuses_our_message_is_not_ours(stackvend, published, reuse, keep_state):
    published.push(stack("beta", "team"))
    stackvend.reconcile(published)
    manifests, path = published.manifests(), "manifests/team/alpha/stack-alpha.yaml"
    git(published.work, "fetch", "--quiet", published.bare, "rendered")
    git(published.work, "checkout", "--quiet", "FETCH_HEAD")
    (published.work / path).write_text(published.files()[path].replace("- Create", "- Delete"))
    git(published.work, "commit", "--quiet", "--all", *reuse)
    git(published.work, "push", "--quiet", "--force", published.bare, "HEAD:rendered")
    foreign = published.head()
    published.push({"enabled/alpha/stack.yaml": "a: [\n"})  # so that no rendering puts it right
    if not keep_state:
        shutil.rmtree(stackvend.state)

    stackvend.reconcile(published, expect=1)

    assert published.manifests() == manifests
    assert foreign in str(stackvend.json("history", "drift", "--state", stackvend.state, "-o", "json"))


def test_a_damaged_record_holds_its_request_until_a_sound_one_is_committed(stackvend, published):
    files = published.files()
    (record,) = [path for path in files if path.endswith(".alpha.json")]
    # Only folders that were taken over can hold one.
    published.push({record: "{"}, branch="rendered")
    git(
        published.bare,
        "update-ref",
        "refs/heads/rendered",
        git(published.bare, "commit-tree", "-mA", "rendered^{tree}"),
    )
    shutil.rmtree(stackvend.state)
    published.push(stack("beta", "team"))
    assert "DamagedRecord" in stackvend.reconcile(published, "--rebind", expect=1).stderr
    assert "manifests/team/beta/README.md" in published.files()

    published.push({record: files[record]}, branch="rendered")
    stackvend.reconcile(published)

    assert files.items() <= published.files().items()


@pytest.mark.parametrize("accident", ["deleted", "rewound"])
def test_a_lost_branch_is_restored(stackvend, published, accident):
    published.push(stack("beta", "team"))
    stackvend.reconcile(published)
    commits = published.commits()
    target = ["-d", "refs/heads/rendered"] if accident == "deleted" else ["refs/heads/rendered", commits[0]]
    git(published.bare, "update-ref", *target)
    stackvend.reconcile(published)
    assert published.commits() == commits
    assert f"The output branch was {accident}" in dump(stackvend)


def test_a_rewritten_branch_gets_our_last_ledger_back(stackvend, published):
    published.push(stack("beta", "team"))
    stackvend.reconcile(published)
    files = published.files()
    git(published.bare, "update-ref", "refs/heads/rendered", published.commits()[0])
    foreign = published.push({"NOTES": "mine"}, branch="rendered")
    stackvend.reconcile(published)
    assert published.files() == files | {"NOTES": "mine"}
    assert published.commits()[-2] == foreign
    assert stackvend.reconcile(published).stdout.startswith("unchanged")


def test_folders_that_we_never_wrote_are_taken_over_only_on_request(stackvend, published):
    files = published.files()
    squashed = git(published.bare, "commit-tree", "-m", "Squash", "rendered^{tree}")
    git(published.bare, "update-ref", "refs/heads/rendered", squashed)
    shutil.rmtree(stackvend.state)
    assert "--rebind" in stackvend.reconcile(published, expect=2).stderr
    assert published.head() == squashed
    stackvend.reconcile(published, "--rebind")
    shutil.rmtree(stackvend.state)
    assert stackvend.reconcile(published).stdout.startswith("unchanged")
    assert published.files() == files


def test_a_lost_race_is_decided_again(stackvend, published):
    head = published.head()
    foreign = published.push({a_manifest(published): "kind: Other\n"}, branch="rendered")
    git(published.bare, "update-ref", "refs/heads/rendered", head)
    published.push(stack("beta", "team"))
    set_hook(published, "update", f'rm "$0"; git update-ref refs/heads/rendered {foreign}')
    stackvend.reconcile(published)
    assert published.commits()[:-1] == [head, foreign]
    assert published.manifests()[a_manifest(published)]["kind"] != "Other"
    assert "manifests/team/beta/README.md" in published.files()


def test_a_refused_push_fails_with_the_hosts_reason(stackvend, published):
    head = published.head()
    published.push(stack("beta", "team"))
    set_hook(published, "pre-receive", "echo 'the branch is protected' >&2; exit 1")
    assert "the branch is protected" in stackvend.reconcile(published, expect=3).stderr
    status = stackvend.status()
    assert status["output"]["commit"] == published.head() == head
    assert "the branch is protected" in status["health"]["git"]["message"]
    assert [each["name"] for each in status["requests"] if each["reason"] == "NotPublished"] == ["beta"]


def test_a_newer_version_is_never_overwritten(stackvend, published):
    source = published.push(stack("beta", "team"))
    newer = published.push({}, f"Next\n\nStackvend-Source: {source}\nStackvend-Version: 10.0.0", branch="rendered")
    assert "newer stackvend" in stackvend.reconcile(published, expect=3).stderr
    assert published.head() == newer


def test_check_and_plan_say_so_too_and_a_rollback_is_asked_for_once(stackvend, published):
    trailers = f"Stackvend-Source: {published.head('main')}\nStackvend-Version: 10.0.0"
    published.push({}, f"Next\n\n{trailers}", branch="rendered")
    files = published.files()
    published.push({})
    for command in ("check", "plan"):
        assert "--rollback" in stackvend.run(command, checkout(published), *AGAINST, expect=3).stderr
        stackvend.run(command, published.work, *AGAINST, "--rollback")
    stackvend.reconcile(published, "--rollback")
    assert published.message().startswith("Roll back to stackvend")
    assert published.files() == files
    assert stackvend.reconcile(published).stdout.startswith("unchanged")

    newer = published.push({"ledger/ledger.json": '{"format": 2}'}, f"Next\n\n{trailers}", branch="rendered")
    assert "format 2" in stackvend.reconcile(published, "--rollback", expect=3).stderr
    assert published.head() == newer


def test_two_daemons_take_turns_without_undoing_each_other(stackvend, published, tmp_path):
    other = ["reconcile", "--repo", published.url, "--state", tmp_path / "other"]
    published.push(stack("beta", "team"))
    stackvend.run(*other, "--now", "2090-01-01T00:00:00Z")
    assert stackvend.reconcile(published).stdout.startswith("unchanged")
    published.push(stack("gamma", "team"))
    stackvend.reconcile(published)
    assert stackvend.run(*other).stdout.startswith("unchanged")
    assert len(published.commits()) == 3
    assert git(published.bare, "log", "-1", "--format=%as", "rendered") < "2090"


def test_one_pass_with_a_clock_that_is_ahead_does_not_set_the_time_of_the_next(stackvend, repo, tmp_path):
    repo.push(policy(tokenRotation={"mode": "Managed"}) | stack("alpha", "team"))
    expiry = "2030-01-31T00:00:00Z"

    def one_pass(now: str) -> set[str]:
        items = [live_copy(manifest) for manifest in repo.manifests().values()]
        (tmp_path / "view.json").write_text(expiring_at(expiry, json.dumps({"kind": "List", "items": items})))
        stackvend.reconcile(repo, "--now", now, "--observed", tmp_path / "view.json")
        return {
            each["metadata"]["name"]
            for each in repo.manifests().values()
            if each["kind"].endswith("AccountRotatingToken")
        }

    for now in ["2030-01-01T00:00:00Z"] * 4 + ["2030-01-26T00:00:00Z"]:
        one_pass(now)
    seen = [one_pass(f"2030-01-01T{hour:02}:00:00Z") for hour in range(1, 9)]

    assert set().union(*seen) == {"alpha-admin", "alpha-admin-g2"}
    assert git(repo.bare, "log", "-1", "--format=%as", "rendered") == "2030-01-01"


def test_other_settings_need_rebind(stackvend, published):
    head = published.head()
    assert "--rebind" in stackvend.reconcile(published, "--default-namespace", "other", expect=2).stderr
    assert published.head() == head
    stackvend.reconcile(published, "--default-namespace", "other", "--rebind")
    stackvend.reconcile(published, "--default-namespace", "other")


def test_a_bound_branch_refuses_another_cluster_and_any_pretence(stackvend, published, cluster, tmp_path):
    stackvend.reconcile(published, "--kubeconfig", cluster.kubeconfig, expect=None)
    assert cluster.queries, "the types in use were listed"
    head = published.head()
    observed = tmp_path / "observed.json"
    observed.write_text(json.dumps(all_ready(published)))
    for flags in (["--now", "2030-01-01T00:00:00Z"], ["--observed", observed], ["--observed", observed, "--rebind"]):
        assert "bound to a cluster" in stackvend.reconcile(published, *flags, expect=2).stderr
    cluster.cluster_uid = "another-cluster"
    assert "--rebind" in stackvend.reconcile(published, "--kubeconfig", cluster.kubeconfig, expect=2).stderr
    assert published.head() == head


def test_a_broken_request_keeps_its_children_and_the_rest_ships(stackvend, published):
    before = published.manifests()
    published.push({"enabled/alpha/stack.yaml": "a: [\n"} | stack("beta", "team"))
    assert "enabled/alpha/stack.yaml:" in stackvend.reconcile(published, expect=1).stderr
    assert before.items() < published.manifests().items()


def test_an_outage_or_a_missing_source_withdraws_nothing(stackvend, published, git_server):
    head = published.head()
    assert "has no branch other" in stackvend.reconcile(published, "--branch", "other", expect=3).stderr
    published.push({"enabled": None})
    stackvend.reconcile(published, expect=1)
    git_server.stop()
    stackvend.reconcile(published, expect=3)
    assert published.head() == head
    assert stackvend.status()["health"]["git"]["message"].startswith("cannot fetch")


def test_the_output_can_live_in_another_repository(stackvend, repo, git_server):
    output = git_server.create("output")
    repo.push(policy() | stack("alpha", "team"))
    stackvend.reconcile(repo, "--output-repo", output.url, "--output-branch", "main")
    assert output.manifests("main")
    assert repo.head() is None


def test_the_source_branch_is_never_written(stackvend, published):
    source = published.head("main")
    for flags in ([], ["--output-repo", published.bare]):
        stackvend.reconcile(published, "--output-branch", "main", *flags, expect=2)
    assert published.head("main") == source


def test_a_local_path_works_as_a_repository(stackvend, repo):
    for slug in ("alpha", "beta"):
        repo.push(policy() | stack(slug, "team"))
        stackvend.run("reconcile", "--repo", repo.bare, "--state", stackvend.state)
    assert len(repo.commits()) == 2
