"""Git hosts that refuse, send broken packs, or hold a history that is short or odd."""

import random
import shutil

import pytest
from harness import git
from harness.fleet import policy, stack
from harness.https import HttpsGitServer, self_signed


@pytest.fixture
def host(repo, tmp_path):
    certificate = self_signed(tmp_path)
    with HttpsGitServer(repo.bare.parent, certificate) as server:
        server.trust = ["--git-ca-file", certificate]
        repo.url = f"https://{server.name}/{repo.bare.name}"
        yield server


@pytest.mark.parametrize(
    ("service", "code", "content_type", "says"),
    [
        ("receive", 403, "text/plain", 'HTTP 403, "This repository was archived."; check that the token may write'),
        ("receive", 403, "text/html", "HTTP 403; check that the token may write to this repository, and that it is"),
        ("receive", 413, "text/html", "raise the limit on a request's size"),
        ("upload", 403, "text/html", "check that the token may read"),
        ("upload", 404, "text/html", "check the address, and that the token may see"),
        ("upload", 502, "text/html", "busy or failing"),
        ("upload", 200, "text/html", "no sign-in page"),
    ],
)
def test_a_refusal_gives_the_hosts_reason_or_the_usual_causes(stackvend, repo, host, service, code, content_type, says):
    repo.push(policy() | stack("alpha", "team"))
    refusal = (code, f"Content-Type: {content_type}".encode(), b"This repository was archived.\n")
    host.spoil = lambda path, answer: refusal if f"git-{service}-pack" in path else answer
    assert says in stackvend.reconcile(repo, *host.trust, expect=3).stderr


def test_a_lasting_refusal_keeps_its_cause(stackvend, repo, host):
    repo.push(policy() | stack("alpha", "team"))
    host.spoil = lambda path, answer: (403, *answer[1:]) if "git-receive-pack" in path else answer
    daemon = stackvend.serve(repo, *host.trust, "--poll", "10ms")
    daemon.wait_for(lambda: daemon.log().count("HTTP 403") > 40, "many cycles")
    assert "did not settle" not in daemon.log()


def halved(content: bytes) -> bytes:
    """Whole lines of the protocol, and its proper end."""
    kept = 0
    while kept < len(content) // 2:
        kept += int(content[kept : kept + 4], 16)
    return content[:kept] + b"0000"


BROKEN_PACKS = {
    "half": halved,
    "cut in a line": lambda content: content[: len(content) // 2],
    "garbled": lambda content: content[:-200] + bytes(100) + content[-100:],
    "no header": lambda content: content.replace(b"PACK", b"JUNK"),
}


def publish_twice(stackvend, repo, host, backup):
    repo.push(policy() | stack("alpha", "team"))
    stackvend.reconcile(repo, *host.trust)
    repo.push(stack("beta", "team"))
    shutil.copytree(repo.bare, backup)
    stackvend.reconcile(repo, *host.trust)
    return repo.head()


def restore(repo, backup):
    shutil.rmtree(repo.bare)
    shutil.copytree(backup, repo.bare)


@pytest.mark.parametrize("pack", BROKEN_PACKS)
def test_a_broken_pack_leaves_the_clone_which_then_restores_the_branch(stackvend, repo, host, tmp_path, pack):
    newest = publish_twice(stackvend, repo, host, tmp_path / "backup")
    repo.push({"large": random.Random(1).randbytes(1 << 19)})
    host.spoil = lambda path, answer: (*answer[:2], BROKEN_PACKS[pack](answer[2])) if b"PACK" in answer[2] else answer

    error = stackvend.reconcile(repo, *host.trust, expect=3).stderr
    assert "cannot fetch" in error and not (stackvend.state / "damaged-clone.git").exists()

    del host.spoil
    restore(repo, tmp_path / "backup")
    stackvend.reconcile(repo, *host.trust)
    assert repo.head() == newest


def test_a_clone_that_is_replaced_hands_on_the_newest_ledger(stackvend, repo, host, tmp_path):
    newest = publish_twice(stackvend, repo, host, tmp_path / "backup")
    (stackvend.state / "replace-clone").touch()
    restore(repo, tmp_path / "backup")

    assert "cloning again" in stackvend.reconcile(repo, *host.trust).stderr
    assert repo.head() == newest


@pytest.mark.parametrize("transport", ["git", "https"])
def test_a_shallow_remote_is_named_and_the_remedy_works(stackvend, repo, request, tmp_path, transport):
    trust = request.getfixturevalue("host").trust if transport == "https" else []
    repo.push(policy())
    repo.push(stack("alpha", "team"))
    shutil.move(repo.bare, tmp_path / "whole")
    git(tmp_path, "clone", "--quiet", "--bare", "--depth=1", f"file://{tmp_path / 'whole'}", repo.bare)

    assert "shallow repository; run `git fetch --unshallow`" in stackvend.reconcile(repo, *trust, expect=3).stderr
    git(repo.bare, "fetch", "--quiet", "--unshallow")
    stackvend.reconcile(repo, *trust)


COMMITTER = b"committer A <a@example.org> 1700000000 +0000\n"
ODD_HEADERS = {
    "a line break in the address": b"author A <a@example.org\n> 1700000000 +0000\n" + COMMITTER,
    "no address": b"author A 1700000000 +0000\n" + COMMITTER,
    "no author": COMMITTER,
    "no time": b"author A <a@example.org> yesterday\ncommitter A <a@example.org> yesterday\n",
    "Latin-1": b"author J\xf6rg <j@example.org> 1700000000 +0000\n" + COMMITTER,
}


def make_head_odd(repo, headers: bytes, branch: str = "main") -> str:
    file = repo.work.parent / "commit"
    start = git(repo.bare, "cat-file", "commit", branch).partition("author ")[0]
    file.write_bytes(start.encode() + headers + b"\nImported\n")
    commit = git(repo.bare, "hash-object", "--literally", "-w", "-t", "commit", file)
    git(repo.bare, "update-ref", f"refs/heads/{branch}", commit)
    return commit


@pytest.mark.parametrize("oddity", ODD_HEADERS)
def test_an_odd_commit_stops_no_pass(stackvend, repo, oddity):
    repo.push(policy() | stack("alpha", "team"))
    commits = [make_head_odd(repo, ODD_HEADERS[oddity]), repo.push(stack("beta", "team"))]
    stackvend.reconcile(repo)
    repo.push(stack("gamma", "team"))
    commits.append(make_head_odd(repo, ODD_HEADERS[oddity]))
    stackvend.reconcile(repo)

    assert [request["name"] for request in stackvend.status()["requests"]] == ["alpha", "beta", "gamma"]
    assert stackvend.source_commits() == commits
    assert not (stackvend.state / "damaged-clone.git").exists()
    git(repo.work, "fetch", "--quiet", repo.bare, "+refs/heads/*:refs/remotes/origin/*")
    assert stackvend.json("plan", repo.work, "--against", "origin/rendered", "--format", "json")["policyEdits"] == []


def test_an_odd_commit_survives_the_merging_of_packs(stackvend, repo):
    repo.push(policy() | stack("alpha", "team"))
    odd = make_head_odd(repo, ODD_HEADERS["no address"])
    daemon = stackvend.serve(repo, "--poll", "20ms")
    daemon.wait_for(repo.head, "the first push")
    clone = stackvend.state / "clone.git"
    [first] = clone.glob("objects/pack/*.pack")
    for number in range(200):
        pushed = repo.push(stack("alpha", "team", displayName=f"Take {number}"))
        daemon.wait_for(lambda pushed=pushed: pushed in repo.message(), "the next push")
        if not first.exists():
            break
    assert not first.exists()
    assert git(clone, "cat-file", "commit", odd) == git(repo.bare, "cat-file", "commit", odd)
