"""A ledger and a database that a released version wrote open whole, and an upgrade makes nothing anew."""

import re
import shutil

import pytest
from harness import ROOT, git
from harness.release import RELEASES, Release, answers_of

STAGES = {"None", "Armed", "DeletionReady", "ClaimsCleared", "Deleting", "Deleted", "Orphaning", "Orphaned"}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, stackvend, repo) -> Release:
    return Release(request.param, stackvend, repo)


def test_the_first_release_has_every_kind_and_stage():
    requests = answers_of(RELEASES[0])["status"]["requests"]
    assert {request["decommission"]["stage"] for request in requests} == STAGES
    assert len({request["kind"] for request in requests}) == 12
    assert all((ROOT / f"docs/reference/{request['kind']}.md").exists() for request in requests)


def standing(status: dict) -> dict:
    for each in status["requests"]:
        each["decommission"].pop("next", None)  # advice, whose words may change
    return {
        (each["kind"], each["name"]): (each["uid"], each["phase"], each["reason"], each["decommission"])
        for each in status["requests"]
    }


def as_far_as(now: object, released: object) -> object:
    """Without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(released, dict):
        return {key: as_far_as(value, released[key]) for key, value in now.items() if key in released}
    if isinstance(now, list | tuple) and isinstance(released, type(now)) and len(now) == len(released):
        return type(now)(map(as_far_as, now, released))
    return now


def assert_same_history(release: Release, topic: str) -> None:
    assert as_far_as(release.history(topic), release.answers[topic]) == release.answers[topic]


def edits_in_the_upgrade_note() -> set[tuple[str, str]]:
    rows = re.findall(r"^\| `(\w+)` \| (`.+?`) \|", (ROOT / "docs/upgrading.md").read_text(), re.MULTILINE)
    return {(kind, field) for kind, fields in rows for field in re.findall(r"\w+", fields)}


def test_an_upgrade_edits_in_place_what_its_note_lists_and_nothing_else(release):
    before, head = release.repo.manifests(), release.repo.head()

    release.upgrade()

    after = release.repo.manifests()
    assert git(release.repo.bare, "log", "--format=", "--name-only", "--diff-filter=ADR", f"{head}..rendered") == ""
    edits = set()
    for path, old in before.items():
        new = after[path]
        assert old | {"spec": None} == new | {"spec": None}
        fields = old["spec"].keys() | new["spec"].keys()
        edits |= {(old["kind"], name) for name in fields if old["spec"].get(name) != new["spec"].get(name)}
    assert edits <= edits_in_the_upgrade_note()
    if release.folder == RELEASES[0]:
        # No stack of that fleet enforces its home dashboard.
        listed = {kind for kind, _ in edits_in_the_upgrade_note()}
        assert listed - {kind for kind, _ in edits} == {"OrganizationPreferences"}


def test_after_an_upgrade_every_request_stands_where_it_stood(release):
    release.upgrade()

    now, released = standing(release.stackvend.status()), standing(release.answers["status"])
    assert now.keys() == released.keys()
    assert as_far_as(now, released) == released
    for topic in ("decommissions", "drift", "ladders", "commits"):
        assert_same_history(release, topic)


def test_the_commits_of_a_stack_include_those_of_its_dependants_from_before_the_upgrade(release):
    release.upgrade()

    def commits(request: dict) -> set[str]:
        name = "/".join(request[key] for key in ("namespace", "kind", "name"))
        return {
            row["commit"]
            for row in release.stackvend.json(
                "history", "commits", name, "--state", release.stackvend.state, "-o", "json"
            )["items"]
        }

    requests = release.stackvend.status()["requests"]
    stacks = {each["unit"]: each for each in requests if each["kind"] == "GrafanaCloudStackRequest"}
    dependants = [each for each in requests if each["kind"] == "GrafanaTeamAccess"]
    assert dependants
    for dependant in dependants:
        assert set() < commits(dependant) <= commits(stacks[dependant["unit"]])


def test_the_branch_alone_gives_the_same(release):
    release.upgrade()
    head = release.repo.head()
    shutil.rmtree(release.stackvend.state)

    release.one_pass()

    assert release.repo.head() == head
    assert_same_history(release, "decommissions")


def test_a_commit_that_reuses_its_message_is_not_ours(release):
    repo, path = release.repo, "manifests/grafana-vending/refused/stack-refused.yaml"
    manifest = repo.files()[path]
    git(repo.work, "fetch", "--quiet", repo.bare, "rendered")
    git(repo.work, "checkout", "--quiet", "FETCH_HEAD")
    git(repo.work, "rm", "--quiet", path)
    git(repo.work, "commit", "--quiet", "-C", "HEAD")
    git(repo.work, "push", "--quiet", repo.bare, "HEAD:rendered")

    release.one_pass()

    assert repo.files()[path] == manifest
