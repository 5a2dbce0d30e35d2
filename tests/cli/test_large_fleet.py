"""More stacks than are decided, kept in memory, written or listed at once."""

import json

import pytest
from harness import git
from harness.fleet import policy, stack

SLUGS = [f"stack{number:03}" for number in range(620)]


@pytest.fixture(autouse=True)
def fleet(repo):
    repo.push(policy() | {path: text for slug in SLUGS for path, text in stack(slug, "team").items()})


def test_every_stack_gets_its_own_files_and_status(stackvend, repo):
    stackvend.reconcile(repo)
    assert len(repo.commits()) == 1
    assert not (stackvend.state / "spool").exists()
    named = git(repo.bare, "grep", "-E", "^ +slug: ", "rendered", "--", "manifests/team/*/stack*.yaml").splitlines()
    assert [(line.split("/")[2], line.split()[-1]) for line in named] == [(slug, slug) for slug in SLUGS]
    sizes = {int(line.split()[3]) for line in git(repo.bare, "ls-tree", "-rl", "rendered", "manifests").splitlines()}
    files = git(repo.bare, "ls-tree", "-r", "--name-only", "rendered", "manifests").splitlines()
    assert len(files) == 7 * len(SLUGS)
    assert len(sizes) <= 7, "stacks that differ only in their slugs have files of the same sizes"

    daemon = stackvend.serve(repo, "--log-level", "debug")
    daemon.wait_for(lambda: "cycle done" in daemon.log(), "the first cycle", 300)
    assert len(repo.commits()) == 1
    body = daemon.http("/api/v1/status")[1]
    assert len(body) > 1 << 20, "large enough to be sent in pieces"
    requests = json.loads(body)["requests"]
    assert [(each["name"], each["path"]) for each in requests] == [
        (slug, f"enabled/{slug}/stack.yaml") for slug in SLUGS
    ]
    assert daemon.http("/metrics")[1].count(b"\nstackvend_request_phase_age_seconds{") == len(SLUGS)


def test_progress_is_shown_on_a_terminal_and_erased(stackvend, repo):
    progress, summary = stackvend.on_terminal("check", repo.work).rsplit("\r\033[K", 1)
    assert "\rDeciding: 300 of " in progress
    assert f"{len(SLUGS)} requests checked" in summary
    assert "Deciding" not in summary
