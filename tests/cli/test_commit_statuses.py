"""What a commit's status says, and how it reaches a host that pages, limits or fails. The host is a stand-in."""

import itertools
import json
import re
import subprocess
import threading

import pytest
from harness import git
from harness.fleet import policy, stack
from harness.forges import TOKEN, GitHubStandIn, GitLabStandIn
from harness.git import GIT_ENVIRONMENT

PLAN = "stackvend/plan"


@pytest.fixture
def forge(request, repo, tmp_path):
    repo.push(policy() | stack("alpha", "team"))
    with getattr(request, "param", GitLabStandIn)(repo, tmp_path) as host:
        yield host


both = pytest.mark.parametrize("forge", [GitHubStandIn, GitLabStandIn], indirect=True)


def said(forge, commit: str, context: str = "stackvend") -> tuple[str, str]:
    status = forge.status(commit, context)
    return status.get("state"), status.get("description")


def health(daemon) -> dict:
    return daemon.status()["health"]["forge"]


def metric(daemon, name: str) -> float:
    return float(
        re.search(rf'^stackvend_{name}{{connection="forge"}} (.*)', daemon.http("/metrics")[1].decode(), re.M)[1]
    )


def test_a_refusal_fails_its_own_commit_and_no_other_teams(stackvend, repo, forge):
    stackvend.settle(repo, *forge.flags)
    broken = repo.push(stack("beta", "others", region="nowhere"))
    stackvend.settle(repo, *forge.flags, expect=1)
    assert said(forge, broken)[0] == "failure"
    assert "beta" in said(forge, broken)[1]
    for files, description in [
        (stack("gamma", "team"), "Done: team/gamma (GrafanaCloudStackRequest)"),
        ({"README.md": "Requests"}, "No request changed"),
        ({"enabled/gamma": None}, "Done: team/gamma (GrafanaCloudStackRequest)"),
    ]:
        commit = repo.push(files)
        stackvend.settle(repo, *forge.flags, expect=1)
        assert said(forge, commit) == ("success", description)


def test_a_commit_that_is_no_longer_the_head_still_gets_its_end(stackvend, repo, forge):
    first = repo.head("main")
    stackvend.reconcile(repo, *forge.flags)
    repo.push({"README.md": "Requests"})
    stackvend.reconcile(repo, *forge.flags)
    assert said(forge, first)[0] == "pending"
    stackvend.settle(repo, *forge.flags)
    assert said(forge, first)[0] == "success"


def test_a_degraded_request_fails_the_commit_until_it_recovers(stackvend, repo, forge):
    stackvend.reconcile(repo, *forge.flags)
    flag, view = stackvend.observing(repo)
    cluster = json.loads(view.read_text())
    failing = {"type": "Synced", "status": "False", "reason": "ReconcileError", "message": "No"}
    next(each for each in cluster["items"] if each["kind"] == "Stack")["status"]["conditions"] = [failing]
    view.write_text(json.dumps(cluster))
    stackvend.reconcile(repo, *forge.flags, flag, view, expect=None)
    assert said(forge, repo.head("main"))[0] == "failure"
    assert "team/alpha (GrafanaCloudStackRequest) is degraded" in said(forge, repo.head("main"))[1]
    stackvend.settle(repo, *forge.flags)
    assert said(forge, repo.head("main"))[0] == "success"


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"enabled/alpha/" + "é" * 120 + ".yaml": "a: ["}, "enabled/alpha/"),
        (policy(maximumTokenLifetime="soon"), "platform/policy.yaml"),
        (stack("alpha", "team", lifecycle={"externalResources": "Delete"}), "alpha"),
    ],
)
@both
def test_a_fault_that_names_no_request_or_refuses_none_fails_too(stackvend, repo, forge, files, named):
    stackvend.settle(repo)
    commit = repo.push(files)
    stackvend.reconcile(repo, *forge.flags, expect=1)
    assert said(forge, commit)[0] == "failure"
    assert named in said(forge, commit)[1]


def test_every_page_of_pull_requests_is_read_and_forks_wait_for_their_flag(stackvend, repo, forge):
    heads = [repo.branch(f"b{i}", stack(f"new{i}", "team")) for i in range(5)]
    for i in range(3):
        forge.open(f"b{i}")
    forge.open("b3", fork=True)
    forge.open("b4", base="b0")
    stackvend.reconcile(repo, *forge.flags)
    assert [bool(forge.status(head, PLAN)) for head in heads] == [True, True, True, False, False]
    stackvend.reconcile(repo, *forge.flags, "--plan-forks")
    assert [len(forge.comments(number)) for number in range(1, 6)] == [1, 1, 1, 1, 0]


def test_a_long_plan_is_cut_at_a_request_and_the_page_has_the_rest(stackvend, repo, forge):
    def fleet(name: str) -> dict:
        return {p: t for i in range(500) for p, t in stack(f"s{i}x", "team", displayName=f"{name} {i}").items()}

    repo.push(fleet("Old"))
    repo.branch("all", fleet("A new name that takes up room"))
    number = forge.open("all")
    daemon = stackvend.serve(repo, *forge.flags, "--public-url", "https://vending.example.org")
    (comment,) = daemon.wait_for(lambda: forge.comments(number), "the comment").values()
    assert 60_000 < len(comment.encode()) <= GitHubStandIn.longest_comment
    named = int(re.search(r"(\d+) of 500 requests named. \[.*\]\(https://vending.example.org/pulls/1\)", comment)[1])
    shown = re.findall(r"team/s(\d+)x \(.*\n(?:    .*\n)+", comment.split("###")[1])
    assert len(shown) == named
    assert all(f'takes up room {i}"' in comment for i in shown)
    assert len(set(re.findall(r"team/s\d+x", daemon.http("/pulls/1")[1].decode()))) == 500


def test_a_tree_that_repeats_itself_without_end_gets_no_plan(stackvend, repo, forge):
    def tree(lines: str) -> str:
        command = ["git", "-C", repo.bare, "mktree"]
        return subprocess.check_output(command, input=lines, text=True, env=GIT_ENVIRONMENT).strip()

    top = git(repo.bare, "rev-parse", "main:enabled")
    for _ in range(30):
        top = tree("".join(f"040000 tree {top}\t{name}\n" for name in "abcd"))
    head = git(repo.bare, "commit-tree", "-p", "main", "-m", "Large", tree(f"040000 tree {top}\tenabled\n"))
    git(repo.bare, "branch", "large", head)
    forge.open("large")
    stackvend.reconcile(repo, *forge.flags)
    assert said(forge, head, PLAN) == ("failure", "There is no plan, as it is too large")


@pytest.mark.parametrize(
    ("answer", "words"), [((503, "<html>"), "HTTP 503"), ((401, {"message": "No"}), "--forge-token-file")]
)
def test_a_failing_host_changes_no_output_and_gets_what_it_missed_once(stackvend, repo, forge, answer, words):
    forge.fault = lambda _: answer
    first, proposed = repo.head("main"), repo.branch("gamma", stack("gamma", "team"))
    forge.open("gamma")
    daemon = stackvend.serve(repo, *forge.flags, "--poll", "1s")
    daemon.wait_for(lambda: words in health(daemon).get("message", "") and metric(daemon, "outbox_messages"), "a fault")
    second = repo.push(stack("beta", "team"))
    daemon.wait_for(lambda: second in repo.message() and metric(daemon, "outbox_messages") == 2, "the next pass")
    assert (health(daemon)["state"], metric(daemon, "connection_failing")) == ("Failing", 1)
    assert (daemon.http("/readyz")[0], words in daemon.http("/")[1].decode()) == (200, True)
    assert TOKEN not in daemon.log() + str(daemon.status())
    daemon.stop()

    forge.fault = lambda _: None
    daemon = stackvend.serve(repo, *forge.flags, "--poll", "1s")
    daemon.wait_for(lambda: forge.comments(1) and not metric(daemon, "outbox_messages"), "what it missed")
    daemon.wait_for(lambda: health(daemon)["state"] == "Ok", "its health")
    assert [each["on"][0] for each in forge.statuses] == [first, second, proposed]
    daemon.stop()
    stackvend.reconcile(repo, *forge.flags)
    assert len(forge.writes()) == 4


def test_a_host_that_does_not_answer_delays_no_pass_and_no_stop(stackvend, repo, forge):
    asked, released = threading.Event(), threading.Event()
    forge.fault = lambda _: (asked.set(), released.wait(), (503, ""))[-1]
    daemon = stackvend.serve(repo, *forge.flags, "--poll", "1s")
    daemon.wait_for(asked.is_set, "a call")
    pushed = repo.push(stack("beta", "team"))
    daemon.wait_for(lambda: pushed in repo.message(), "the next pass")
    assert (daemon.stop(), forge.refused) == (0, [])
    released.set()


@pytest.mark.parametrize(
    ("forge", "code", "headers"),
    [
        (GitHubStandIn, 403, lambda _: {"Retry-After": 4}),
        (GitHubStandIn, 403, lambda end: {"x-ratelimit-remaining": 0, "x-ratelimit-reset": end}),
        (GitLabStandIn, 429, lambda end: {"RateLimit-Remaining": 0, "RateLimit-Reset": end}),
    ],
    indirect=["forge"],
)
def test_a_host_is_left_alone_for_as_long_as_it_asks(stackvend, repo, forge, code, headers):
    forge.fault = lambda call: None if forge.refused else (code, {"message": "Slow"}, headers(int(call.at) + 5))
    daemon = stackvend.serve(repo, *forge.flags, "--poll", "1s")
    daemon.wait_for(lambda: "rate limit" in health(daemon).get("message", ""), "the limit to show")
    daemon.wait_for(lambda: forge.statuses, "the status")
    assert forge.calls[0].at - forge.refused[0].at > 3.9


@pytest.mark.parametrize("forge", [GitHubStandIn], indirect=True)
def test_github_gets_a_second_between_writes(stackvend, repo, forge):
    repo.branch("beta", stack("beta", "team"))
    forge.open("beta")
    stackvend.reconcile(repo, *forge.flags)
    times = [call.at for call in forge.writes()]
    assert len(times) == 3
    assert all(later - earlier > 0.99 for earlier, later in itertools.pairwise(times))


def test_a_lost_database_repeats_no_comment_and_trips_no_rule_of_gitlab(stackvend, repo, forge, tmp_path):
    repo.branch("beta", stack("beta", "team"))
    forge.open("beta")
    stackvend.reconcile(repo, *forge.flags)
    stackvend.state = tmp_path / "another"
    stackvend.reconcile(repo, *forge.flags)
    assert (len(forge.comments(1)), stackvend.status()["health"]["forge"]["state"]) == (1, "Ok")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--forge-repo", "a/b"], "needs --forge"),
        (["--forge", "github"], "--forge-token-file"),
        (["--public-url", "https://a.example.org/x)y"], "must look like"),
    ],
)
def test_flags_that_cannot_work_are_refused(stackvend, repo, flags, words):
    assert words in stackvend.reconcile(repo, *flags, expect=2).stderr
