"""A ledger and a database that a released version wrote open whole."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, git

RELEASES = sorted(path for path in Path(__file__).parent.glob("[0-9]*"))
STAGES = {"None", "Armed", "DeletionReady", "ClaimsCleared", "Deleting", "Deleted", "Orphaning", "Orphaned"}


class Release:
    def __init__(self, folder: Path, stackvend, repo) -> None:
        self.stackvend, self.repo = stackvend, repo
        git(repo.bare, "fetch", "--quiet", folder / "requests.bundle", "refs/heads/*:refs/heads/*")
        stackvend.state.mkdir()
        for name in ("stackvend.db", "observed.json", "answers.json"):
            target = stackvend.state if name.endswith(".db") else stackvend.scratch
            (target / name).write_bytes(gzip.decompress((folder / f"{name}.gz").read_bytes()))
        self.answers = json.loads((stackvend.scratch / "answers.json").read_text())

    def one_pass(self) -> None:
        view = self.stackvend.scratch / "observed.json"
        self.stackvend.reconcile(self.repo, "--now", self.answers["now"], "--observed", view, expect=1)

    def history(self, topic: str) -> dict:
        return self.stackvend.json("history", topic, "--state", self.stackvend.state, "-o", "json")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, stackvend, repo) -> Release:
    return Release(request.param, stackvend, repo)


def test_the_first_release_has_every_kind_and_stage():
    requests = json.loads(gzip.decompress((RELEASES[0] / "answers.json.gz").read_bytes()))["status"]["requests"]
    assert {request["decommission"]["stage"] for request in requests} == STAGES
    assert len({request["kind"] for request in requests}) == 12
    assert all((ROOT / f"docs/reference/{request['kind']}.md").exists() for request in requests)


def timeless(status: dict) -> list[dict]:
    """A rung says when its repository was last looked at, which is now."""
    return json.loads(re.sub(r'"observedAt": "[^"]+"', '"observedAt": ""', json.dumps(status["requests"])))


def test_the_first_pass_changes_nothing(release):
    head = release.repo.head()

    release.one_pass()

    assert release.repo.head() == head
    assert timeless(release.stackvend.status()) == timeless(release.answers["status"])
    for topic in ("commits", "decommissions", "drift", "ladders"):
        assert release.history(topic) == release.answers[topic]


def test_the_branch_alone_gives_the_same(release):
    head = release.repo.head()
    shutil.rmtree(release.stackvend.state)

    release.one_pass()

    assert release.repo.head() == head
    assert release.history("decommissions") == release.answers["decommissions"]


def test_a_commit_that_reuses_its_message_is_not_ours(release):
    repo, files = release.repo, release.repo.files()
    git(repo.work, "fetch", "--quiet", repo.bare, "rendered")
    git(repo.work, "checkout", "--quiet", "FETCH_HEAD")
    git(repo.work, "rm", "--quiet", "manifests/grafana-vending/refused/stack-refused.yaml")
    git(repo.work, "commit", "--quiet", "-C", "HEAD")
    git(repo.work, "push", "--quiet", repo.bare, "HEAD:rendered")

    release.one_pass()

    assert repo.files() == files
