"""Damaged state, a full disk and a failing server."""

import random
import re
import select
import socket
import socketserver
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness.damage import CLONE_DAMAGE, overwrite
from harness.fleet import policy, stack
from harness.support import program


@pytest.mark.parametrize("damage", CLONE_DAMAGE)
def test_a_damaged_clone_is_made_again(stackvend, repo, damage):
    first = repo.push(policy() | stack("alpha", "team"))
    stackvend.reconcile(repo)
    CLONE_DAMAGE[damage](stackvend.state / "clone.git")
    second = repo.push(stack("beta", "team"))
    stackvend.reconcile(repo)
    assert (len(repo.commits()), stackvend.source_commits()) == (2, [first, second])


def test_a_clone_that_breaks_under_the_daemon_is_made_again(stackvend, repo):
    repo.push(policy() | stack("alpha", "team"))
    daemon = stackvend.serve(repo, "--poll", "200ms")
    daemon.wait_for(lambda: daemon.request("alpha"), "the first pass")
    overwrite([stackvend.state / "clone.git/config"], b"[[[")
    pushed = repo.push(stack("beta", "team"))
    daemon.wait_for(lambda: pushed in repo.message() and "cloning again" in daemon.log(), "the next commit")
    assert len(repo.commits()) == 2


@pytest.mark.parametrize("spoil", [lambda old: b"junk" * 4096, lambda old: old[:4096] + b"\xff" * (len(old) - 4096)])
def test_a_damaged_database_is_set_aside_and_rebuilt(stackvend, repo, spoil):
    commits = [repo.push(policy() | stack("alpha", "team")), repo.push(stack("beta", "team"))]
    stackvend.reconcile(repo)
    head, file = repo.head(), stackvend.state / "stackvend.db"
    damaged = spoil(file.read_bytes())
    file.write_bytes(damaged)
    assert "rebuilding the database" in stackvend.reconcile(repo).stderr
    assert [copy.read_bytes() for copy in stackvend.state.glob("damaged-*/stackvend.db")] == [damaged]
    assert (repo.head(), stackvend.source_commits()) == (head, commits)


def test_a_full_disk_publishes_all_or_nothing_and_room_cures_it(stackvend, git_server):
    script = """mount -t tmpfs -o size=$0k none disk || exit
        "$@"; echo "exit $? head=$(git -C $BARE rev-parse -q --verify rendered)."
        mount -o remount,size=32m none disk && "$@" && ls disk"""
    (stackvend.scratch / "disk").mkdir()
    outcomes = set()
    for size in range(40, 1500, 60):
        repo = git_server.create(f"disk{size}")
        repo.push(policy() | stack("alpha", "team"))
        command = [program("unshare"), "--mount", "--map-root-user", "sh", "-c", script, str(size), stackvend.binary]
        command += ["reconcile", "--repo", repo.url, "--state", "disk"]
        env = stackvend.env | {"BARE": str(repo.bare)}
        done = subprocess.run(command, env=env, cwd=stackvend.scratch, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        status, head = re.search(r"exit (\d+) head=(\w*)", done.stdout).groups()
        assert (len(repo.commits()), len(repo.files())) == (1, 9)
        assert head in ("", repo.head())
        assert "damaged" not in done.stdout, done.stderr
        outcomes.add((status, bool(head)))
    assert {("3", False), ("0", True)} <= outcomes <= {("3", False), ("3", True), ("0", True)}


@pytest.mark.parametrize("harm", [Path.unlink, lambda file: file.write_bytes(b"junk" * 4096)], ids=["deleted", "junk"])
def test_a_database_that_is_harmed_under_an_idle_daemon_is_made_again(stackvend, repo, harm):
    first = repo.push(policy() | stack("alpha", "team"))
    daemon = stackvend.serve(repo, "--poll", "100ms")
    daemon.wait_for(lambda: daemon.request("alpha"), "the first pass")

    for file in sorted(stackvend.state.glob("stackvend.db*")):
        if not file.name.endswith("-shm"):
            harm(file)

    def names() -> str:
        return stackvend.run("history", "commits", "--state", stackvend.state, "-o", "json", expect=None).stdout

    daemon.wait_for(lambda: daemon.log().count("listening") > 1 and first in names(), "a new database", timeout=20)
    assert len(repo.commits()) == 1


def test_the_status_says_when_the_disk_is_full(stackvend, repo):
    repo.push(policy() | stack("alpha", "team"))
    disk = stackvend.scratch / "disk"
    disk.mkdir()
    own_disk = [program("unshare"), "--mount", "--map-root-user", "sh", "-c"]
    own_disk += ['mount -t tmpfs -o size=4m none "$0" && exec "$@"', str(disk)]
    stackvend.under = own_disk
    daemon = stackvend.start("serve", "--repo", repo.url, "--state", disk, "--poll", "100ms")
    stackvend.under = ()
    daemon.wait_for(lambda: daemon.request("alpha"), "the first pass")
    filler = Path(f"/proc/{daemon.process.pid}/root{disk}/filler")
    with pytest.raises(OSError, match="No space"):
        filler.write_bytes(bytes(4 << 20))

    repo.push(stack("beta", "team"))

    daemon.wait_for(lambda: daemon.status()["holds"], "the hold", timeout=20)
    assert daemon.status()["health"]["git"]["state"] == "Failing"
    assert b"cannot be written" in daemon.http("/")[1]
    filler.unlink()
    daemon.wait_for(
        lambda: '"beta"' in (text := str(daemon.http("/api/v1/status"))) and "Failing" not in text, "recovery"
    )


def test_retries_spread_out(stackvend, git_server, repo):
    git_server.stop()
    daemon = stackvend.serve(repo, "--poll", "200ms")
    daemon.wait_for(lambda: daemon.log().count("retry_in") > 8, "several retries")
    pauses = {int(each) for each in re.findall(r"retry_in=(\d+)ms", daemon.log())}
    assert len(pauses) > 2 and min(pauses) >= 100 and max(pauses) <= 200


def test_a_server_that_stops_mid_fetch_withdraws_nothing(stackvend, repo, tmp_path):
    repo.push(policy() | stack("alpha", "team"))
    stackvend.reconcile(repo)
    head, direct = repo.head(), urlsplit(repo.url)
    repo.push({"enabled/alpha": None, "enabled/README.md": "", "large": random.Random(1).randbytes(1 << 20)})

    class Cut(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", direct.port)) as server:
                received = 0
                while received < 300_000:
                    for ready in select.select([server, self.request], [], [])[0]:
                        if not (data := ready.recv(65536)):
                            return
                        (self.request if ready is server else server).sendall(data)
                        received += len(data)

    with socketserver.TCPServer(("127.0.0.1", 0), Cut) as relay:
        threading.Thread(target=relay.handle_request, daemon=True).start()
        cut = f"git://127.0.0.1:{relay.server_address[1]}{direct.path}"
        error = stackvend.run("reconcile", "--repo", cut, "--state", stackvend.state, expect=3).stderr
    assert "cannot fetch" in error and "damaged" not in error
    assert (repo.head(), [request["name"] for request in stackvend.status()["requests"]]) == (head, ["alpha"])
    stackvend.reconcile(repo)
    assert repo.head() != head


def test_two_running_daemons_publish_each_change_once(stackvend, repo, tmp_path):
    repo.push(policy() | stack("alpha", "team"))
    flags = ["serve", "--repo", repo.url, "--poll", "100ms", "--state"]
    daemons = [stackvend.start(*flags, tmp_path / name) for name in ("one", "two")]
    for number in range(10):
        pushed = repo.push(stack("alpha", "team", displayName=f"Title {number}"))
        for daemon in daemons:
            daemon.wait_for(lambda daemon=daemon, pushed=pushed: pushed in str(daemon.status()), "the commit")
    head = repo.head()
    time.sleep(2)
    assert repo.head() == head
    assert len(repo.commits()) in (10, 11)  # the first two pushes may come as one
