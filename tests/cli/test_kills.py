"""A kill at random moments, and at each write in turn."""

import itertools
import random
import re
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from harness.fleet import policy, stack
from harness.git import git
from harness.support import THOROUGH, built, free_port

RANDOM_KILLS = 200 if THOROUGH else 20
# A prime, so that it does not fall into step with the writes that make one object.
WRITES_BETWEEN_KILLS = 1 if THOROUGH else 13

# All that a state directory holds after a pass. Anything else is left from a kill.
KEPT = re.compile(
    r"lock|stackvend\.db(-wal|-shm)?|damaged-.*|clone\.git/(HEAD|config|description|info/exclude|hooks/.*"
    r"|refs/\w+/[0-9a-f]{40}|objects/(../[0-9a-f]{38}|pack/pack-[0-9a-f]{40}\.(pack|idx)))"
)


def assert_whole(stackvend, repo, sources: list[str]) -> None:
    """The history has each source commit, and the same output commits as the branch."""
    assert stackvend.source_commits() == sources
    with closing(sqlite3.connect(stackvend.state / "stackvend.db")) as database:
        assert {row[0] for row in database.execute("SELECT id FROM output_commits")} == set(repo.commits())
    files = [str(file.relative_to(stackvend.state)) for file in stackvend.state.rglob("*") if not file.is_dir()]
    assert [file for file in files if not KEPT.fullmatch(file)] == []
    packs = stackvend.state / "clone.git/objects/pack"
    assert {file.stem for file in packs.glob("*.pack")} == {file.stem for file in packs.glob("*.idx")}


def first_start(stackvend, repo) -> list[str]:
    stackvend.state.mkdir()
    return [repo.push(policy() | stack("alpha", "team"))]


def later_pass(stackvend, repo) -> list[str]:
    first = repo.push(policy() | stack("alpha", "team"))
    stackvend.reconcile(repo)
    return [first, repo.push(stack("alpha", "team", displayName="Renamed"))]


def recovery(stackvend, repo) -> list[str]:
    sources = later_pass(stackvend, repo)
    (stackvend.state / "stackvend.db").write_bytes(b"junk" * 4096)
    (stackvend.state / "clone.git/HEAD").unlink()
    return sources


def saved(folder: Path) -> Path:
    return shutil.copytree(folder, folder.with_name(folder.name + ".saved"))


@pytest.mark.parametrize("prepare", [first_start, later_pass, recovery])
def test_the_next_run_completes_a_pass_that_was_killed_at_any_write(stackvend, repo, prepare):
    switch = built("kill_at_write.so")
    sources = prepare(stackvend, repo)
    copies = {folder: saved(folder) for folder in (stackvend.state, repo.bare)}
    commits_before, published_at_kill = len(repo.commits()), set()
    stackvend.reconcile(repo)
    manifests = git(repo.bare, "rev-parse", "rendered:manifests")

    for write in itertools.count(1, WRITES_BETWEEN_KILLS):
        for folder, copy in copies.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
        killed = stackvend.reconcile(repo, expect=None, env={"LD_PRELOAD": str(switch), "KILL_AT_WRITE": str(write)})
        if killed.returncode == 0:
            break
        print("killed at write", write)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
        published_at_kill.add(len(repo.commits()) - commits_before)
        log = stackvend.reconcile(repo).stderr
        assert prepare is recovery or "damaged" not in log
        assert len(repo.commits()) == commits_before + 1
        assert git(repo.bare, "rev-parse", "rendered:manifests") == manifests
        assert_whole(stackvend, repo, sources)
    assert published_at_kill == {0, 1}


def test_random_kills_lose_no_row_and_leave_no_partial_or_repeated_commit(stackvend, repo):
    chance, titles = random.Random(8), {"alpha": "First"}
    wanted = {repo.push(policy(removalLimit=50) | stack("alpha", "team", displayName="First")): dict(titles)}
    started = time.monotonic()
    stackvend.reconcile(repo)
    cycle = time.monotonic() - started
    serve = [stackvend.binary, "serve", "--repo", repo.url, "--state", stackvend.state, "--poll", "100ms"]
    for kill in range(RANDOM_KILLS):
        slug = chance.choice(["alpha", "beta", "gamma", "delta"])
        titles[slug] = f"Title {kill}"
        wanted[repo.push(stack(slug, "team", displayName=titles[slug]))] = dict(titles)
        command = [*serve, "--listen", f"127.0.0.1:{free_port()}"]
        with subprocess.Popen(command, env=stackvend.env, stderr=subprocess.PIPE, text=True) as daemon:
            time.sleep(chance.uniform(0, 1.5 * cycle))
            daemon.kill()
            assert "damaged" not in daemon.stderr.read()
            assert daemon.wait() == -9
    stackvend.reconcile(repo)

    assert_whole(stackvend, repo, list(wanted))
    commits = repo.commits()
    sources = [next(word for word in repo.message(commit).split() if word in wanted) for commit in commits]
    assert len(set(sources)) == len(sources) > RANDOM_KILLS / 20
    assert list(wanted)[-1] in sources
    for commit, source in zip(commits, sources, strict=True):
        names = git(repo.bare, "ls-tree", "-r", "--name-only", commit).split()
        assert len(names) == 1 + 8 * len(wanted[source])  # a record, a README and six children each
        shown = git(repo.bare, "grep", "-hoE", "First|Title [0-9]+", commit, "--", "manifests/*/*/stack-*").splitlines()
        assert set(shown) == set(wanted[source].values())
    git(repo.bare, "fsck", "--strict")
