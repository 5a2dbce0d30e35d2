"""The loop of `serve`, and the history that it keeps."""

import json
import shutil
import socket
import subprocess

import pytest
from harness import Daemon, git, program, wait_for
from harness.fleet import policy, stack
from harness.kube import write_kubeconfig


@pytest.fixture(autouse=True)
def first_commit(repo) -> str:
    return repo.push(policy() | stack("alpha", "team"), "Add alpha")


def wait_for_source(daemon: Daemon, commit: str) -> None:
    daemon.wait_for(lambda: daemon.status()["source"]["commit"] == commit, f"source commit {commit}")


def history(daemon: Daemon) -> list[dict]:
    """Oldest first."""
    return json.loads(daemon.http("/api/v1/commits")[1])["items"][::-1]


def names(requests: list[dict]) -> list[str]:
    return [request["name"] for request in requests]


def test_a_poll_finds_a_push_and_sigterm_ends_cleanly(stackvend, repo):
    daemon = stackvend.serve(repo, "--poll", "100ms", "--log-format", "json")
    wait_for_source(daemon, repo.push(stack("beta", "team")))
    assert "manifests/team/beta/README.md" in repo.files()
    assert stackvend.status()["requests"] == daemon.status()["requests"]
    assert daemon.stop() == 0
    lines = [json.loads(line) for line in daemon.log().splitlines()]
    assert all({"time", "level", "message"} <= line.keys() for line in lines)
    assert repo.head() in [line.get("commit") for line in lines]
    assert (lines[-1]["message"], daemon.stdout()) == ("stopped", "")


def test_webhooks_during_a_cycle_become_one_more_cycle(stackvend, repo, tmp_path):
    entered, release = tmp_path / "entered", tmp_path / "release"
    hook = repo.bare / "hooks" / "update"
    hook.write_text(f'#!/bin/sh\nrm "$0"; touch {entered}; until [ -e {release} ]; do sleep 0.05; done\n')
    hook.chmod(0o755)
    daemon = stackvend.serve(repo, "--poll", "1h", "--log-level", "debug", env={"STACKVEND_WEBHOOK_SECRET": "s3cret"})
    daemon.wait_for(entered.exists, "the first push")
    for _ in range(20):
        code, _ = daemon.http("/webhook", "POST", b"{}", {"X-Gitlab-Token": "s3cret", "X-Gitlab-Event": "Push Hook"})
        assert code // 100 == 2
    release.touch()
    daemon.wait_for(lambda: daemon.log().count("cycle done") >= 2, "the second cycle")
    daemon.stop()
    assert daemon.log().count("cycle done") == 2


def test_an_outage_is_reported_and_retried(stackvend, repo, git_server):
    git_server.stop()
    daemon = stackvend.serve(repo, "--poll", "1h")
    daemon.wait_for(lambda: daemon.status()["health"]["git"]["message"], "the failure in the status")
    git_server.start()
    daemon.wait_for(lambda: daemon.request("alpha") and not daemon.status()["health"]["git"]["message"], "recovery")


def test_a_silent_remote_blocks_neither_the_page_nor_shutdown(stackvend, repo):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(30)
        flags = ["--repo", f"git://127.0.0.1:{silent.getsockname()[1]}/r.git", "--state", stackvend.state]
        daemon = stackvend.start("serve", *flags, "--git-timeout", "1h")
        with silent.accept()[0]:
            assert daemon.http("/healthz")[0] == 200
            assert daemon.stop() == 0
        assert "deadline" in stackvend.run("reconcile", *flags, "--git-deadline", "1s", expect=3).stderr
    stackvend.reconcile(repo)


def test_deleting_the_state_under_the_daemon_changes_no_output(stackvend, repo, first_commit):
    daemon = stackvend.serve(repo, "--poll", "100ms")
    wait_for_source(daemon, first_commit)
    head = repo.head()
    shutil.rmtree(stackvend.state.rename(stackvend.scratch / "doomed"), ignore_errors=True)
    daemon.wait_for(lambda: daemon.log().count("listening") == 2, "a fresh start")
    wait_for_source(daemon, first_commit)
    assert repo.head() == head


def test_the_state_directory_and_the_port_have_one_owner(stackvend, repo, tmp_path):
    daemon = stackvend.serve(repo)
    assert "another stackvend" in stackvend.reconcile(repo, expect=2).stderr
    address = f"127.0.0.1:{daemon.port}"
    stackvend.run("serve", "--repo", repo.url, "--state", tmp_path / "other", "--listen", address, expect=2)


def test_other_settings_end_the_daemon(stackvend, repo):
    stackvend.reconcile(repo)
    flags = ["--repo", repo.url, "--state", stackvend.state, "--listen", "127.0.0.1:0"]
    assert "--rebind" in stackvend.run("serve", *flags, "--default-namespace", "other", expect=2).stderr


def test_every_commit_is_recorded_also_those_made_while_down(stackvend, repo, first_commit):
    stackvend.reconcile(repo)
    added = repo.push(stack("beta", "team"), "Add beta")
    changed = repo.push(stack("beta", "team", displayName="Beta"), "Rename beta")
    daemon = stackvend.serve(repo)
    wait_for_source(daemon, changed)
    commits = history(daemon)
    assert [commit["commit"] for commit in commits] == [first_commit, added, changed]
    assert [(names(c["added"]), names(c["changed"])) for c in commits] == [
        (["alpha"], []),
        (["beta"], []),
        ([], ["beta"]),
    ]
    assert [commit["outputCommit"] for commit in commits] == [repo.commits()[0], repo.head(), repo.head()]


def test_a_long_history_delays_neither_readiness_nor_the_next_push(stackvend, repo):
    def fleet(title: int) -> bytes:
        texts = (next(iter(stack(f"shop{n}", "team", displayName=f"T{title}").values())) for n in range(100))
        return "\n---\n".join(texts).encode()

    commit = b"commit refs/heads/main\ncommitter A <a@example.org> 1700000000 +0000\ndata 0\n%s"
    commit += b"M 644 inline enabled/all/stacks.yaml\ndata %d\n%s\n"
    versions = [fleet(0), fleet(1)]
    stream = (
        commit % (b"" if n else b"from refs/heads/main^0\n", len(versions[n % 2]), versions[n % 2]) for n in range(5000)
    )
    subprocess.run([program("git"), "-C", repo.bare, "fast-import", "--quiet"], input=b"".join(stream), check=True)
    daemon = stackvend.serve(repo, "--poll", "100ms")

    daemon.wait_for(lambda: daemon.http("/readyz")[0] == 200, "readiness")
    pushed = repo.push(stack("beta", "team"))
    wait_for_source(daemon, pushed)

    assert pushed not in [each["commit"] for each in history(daemon)], "the history is still being read"
    assert daemon.stop() == 0


def test_sigterm_ends_a_long_pass(stackvend, repo):
    stacks = [next(iter(stack(f"shop{number}", "team").values())) for number in range(4000)]
    repo.push({"enabled/all/stacks.yaml": "\n---\n".join(stacks)})
    daemon = stackvend.serve(repo)
    daemon.wait_for(lambda: list(stackvend.state.glob("clone.git/refs/fetched/*")), "the fetch")

    assert daemon.stop() == 0

    assert "stopping" in daemon.log()
    assert not list(stackvend.state.glob("clone.git/objects/??/*")), "the pass ended before it wrote a tree"
    assert len(list(stackvend.state.glob("clone.git/objects/pack/*.pack"))) == 1


def test_sigterm_ends_the_wait_for_a_silent_cluster(stackvend, repo, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        cluster = {"server": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        flags = [
            "--repo",
            repo.url,
            "--state",
            stackvend.state,
            "--kubeconfig",
            write_kubeconfig(tmp_path / "k", cluster, {}),
        ]
        with subprocess.Popen(
            [stackvend.binary, "reconcile", *flags], env=stackvend.env, stderr=subprocess.PIPE
        ) as run:
            wait_for(lambda: list(stackvend.state.glob("clone.git/refs/fetched/*")), "the fetch")
            run.terminate()
            assert b"stopped before the work was done" in run.stderr.read()


def test_a_force_push_is_recorded(stackvend, repo, first_commit):
    dropped = repo.push({"README.md": "one"})
    stackvend.reconcile(repo)
    git(repo.bare, "update-ref", "refs/heads/main", first_commit)
    forced = repo.push({"README.md": "two"})
    daemon = stackvend.serve(repo)
    wait_for_source(daemon, forced)
    assert [(c["commit"], c["forced"]) for c in history(daemon)] == [
        (first_commit, False),
        (dropped, False),
        (forced, True),
    ]


def test_a_kill_between_the_push_and_the_database_loses_nothing(stackvend, repo, first_commit):
    daemon = stackvend.serve(repo, "--poll", "100ms")
    wait_for_source(daemon, first_commit)
    hook = repo.bare / "hooks" / "reference-transaction"
    kill = f'if [ "$1" = prepared ] && grep -q refs/heads/rendered; then rm "$0"; kill -9 {daemon.process.pid}; fi'
    hook.write_text(f"#!/bin/sh\n{kill}\n")
    hook.chmod(0o755)
    source = repo.push(stack("beta", "team"))
    assert daemon.process.wait(60) == -9
    wait_for(lambda: len(repo.commits()) == 2, "the push to land")
    assert stackvend.status()["source"]["commit"] == first_commit

    daemon = stackvend.serve(repo)
    wait_for_source(daemon, source)
    assert [commit["outputCommit"] for commit in history(daemon)] == repo.commits()
    assert len(repo.commits()) == 2


def test_a_status_of_several_mebibytes_is_served_whole(stackvend, repo):
    source = repo.push({path: text for number in range(400) for path, text in stack(f"s{number}", "team").items()})
    daemon = stackvend.serve(repo)
    wait_for_source(daemon, source)
    code, body = daemon.http("/api/v1/status")
    assert code == 200
    assert len(body) > 2 << 20
    assert json.loads(body)["requests"] == stackvend.status()["requests"]
    assert len(json.loads(body)["requests"]) == 401
