"""Plans and commit statuses, the same on each Git host."""

import contextlib
import re

import pytest
from harness.controllers import Controllers
from harness.fleet import apply_branch, policy, stack
from harness.forges import GitHubStandIn, GitLabStandIn, RealGitea
from harness.gitea import ssh_key
from harness.openapi import Contract
from harness.review import outside_code_blocks

PLAN, PAGE = "stackvend/plan", "https://vending.example.org/fleet"
MARKUP = "@platform fixes #1 ``` <img src=x> [a](https://b.invalid)"


@pytest.fixture(params=["gitea", "github", "gitlab"])
def forge(request, tmp_path):
    if request.param == "gitea":
        yield RealGitea(request.getfixturevalue("gitea"), request.getfixturevalue("repo"), tmp_path)
        return
    repo = request.getfixturevalue("git_server").create("requests")
    repo.push(policy() | stack("alpha", "team"))
    with {"github": GitHubStandIn, "gitlab": GitLabStandIn}[request.param](repo, tmp_path) as host:
        yield host


def settle(stackvend, forge, **options) -> None:
    stackvend.settle(forge.repo, *forge.flags, "--public-url", PAGE + "/", **options)
    assert stackvend.status()["health"]["forge"]["state"] == "Ok"


def test_a_pull_request_is_answered_from_its_first_push_until_it_is_ready(stackvend, forge):
    repo = forge.repo
    stackvend.settle(repo, *forge.flags[2:] if isinstance(forge, RealGitea) else [])
    bad = repo.branch("beta", stack("beta", "team", regoin="x"))
    number = forge.open("beta")
    impostor = forge.comment(number, f"<!-- {PLAN} -->\nAll is well.")["id"]
    for chat in ("One", "Two"):
        forge.comment(number, chat)
    settle(stackvend, forge)
    *others, ours = forge.comments(number)
    assert len(others) == 3
    assert "enabled/beta/stack.yaml:1:" in forge.comments(number)[ours]
    assert forge.status(bad, PLAN)["state"] == "failure"

    good = repo.push(stack("beta", "team"), branch="beta")
    settle(stackvend, forge)
    comments = forge.comments(number)
    assert list(comments) == [*others, ours]
    assert ("### Creates (1 request)" in comments[ours], good[:12] in comments[ours]) == (True, True)
    assert comments[impostor].endswith("All is well.")
    status = forge.status(good, PLAN)
    assert (status["state"], status["description"]) == ("success", "Creates: 1")
    assert status["target_url"] == f"{PAGE}/pulls/{number}"
    assert not [path for path in repo.files() if "beta" in path]

    merged = forge.merge(number)
    stackvend.reconcile(repo, *forge.flags, *stackvend.observing(repo), "--public-url", PAGE)
    status = forge.status(merged)
    assert (status["state"], status["target_url"]) == ("pending", f"{PAGE}/commits/{merged}")
    assert "team/beta" in status["description"]
    settle(stackvend, forge)
    assert forge.status(merged)["state"] == "success"


@pytest.mark.parametrize("forge", ["gitea"], indirect=True)
def test_an_authors_text_takes_no_effect_in_the_comment(stackvend, gitea, forge):
    settle(stackvend, forge)
    assert gitea.post(f"{forge.root}/issues", title="Stays open")["number"] == 1
    forge.repo.branch(
        "x", stack("alpha", "team", displayName=MARKUP) | {f"enabled/x\n```\n{MARKUP[:18]}/a.yaml": "a: ["}
    )
    number = forge.open("x")
    settle(stackvend, forge)
    (comment,) = forge.comments(number).values()
    assert MARKUP in comment
    assert not re.search("@|#1|<img|b.invalid", outside_code_blocks(comment))

    def references() -> list:
        return gitea.post(f"{forge.root}/issues/1/timeline", "GET") or []

    def as_shown(text: str) -> str:
        return gitea.post("markdown", Text=text, Mode="comment", Context=f"/platform/{forge.repo.name}")

    assert (references(), re.findall("<a |<img", as_shown(comment))) == ([], [])
    forge.comment(number, MARKUP)
    assert references()
    assert "<a " in as_shown(MARKUP)


@pytest.mark.parametrize("forge", ["gitea"], indirect=True)
def test_the_plan_is_of_the_merge_result_and_follows_the_base(stackvend, forge):
    settle(stackvend, forge)
    head = forge.repo.branch("rename", stack("alpha", "team", displayName="Renamed"))
    number = forge.open("rename")
    forge.repo.push(stack("gamma", "team"))
    settle(stackvend, forge)
    assert forge.status(head, PLAN)["description"] == "Updates: 1"
    forge.repo.push(stack("alpha", "team", displayName="Another"))
    settle(stackvend, forge)
    (comment,) = forge.comments(number).values()
    assert re.search("conflicts with its base.*enabled/alpha/stack.yaml", comment, re.DOTALL)
    assert forge.status(head, PLAN)["state"] == "failure"


@pytest.mark.parametrize("forge", ["gitea"], indirect=True)
def test_the_daemon_answers_and_its_page_lists_the_plans(stackvend, gitea, forge):
    daemon = stackvend.serve(forge.repo, *forge.flags, "--poll", "1s")
    forge.repo.branch("beta", stack("beta", "team"))
    number = forge.open("beta", "<b>Add beta</b>")
    daemon.wait_for(lambda: forge.comments(number), "the comment")
    (listed,) = Contract().call(daemon, "/api/v1/pulls").json["items"]
    assert Contract().call(daemon, "/api/v1/status").json["health"]["forge"]["state"] == "Ok"
    assert (listed["number"], listed["title"], listed["author"]) == (number, "<b>Add beta</b>", "platform")
    assert "&lt;b&gt;Add beta" in daemon.http("/pulls")[1].decode()
    assert "Creates (1 request)" in daemon.http(f"/pulls/{number}")[1].decode()
    merged = forge.merge(number)
    daemon.wait_for(lambda: forge.status(merged), "the status")
    daemon.wait_for(lambda: daemon.http(f"/pulls/{number}")[0] == 404, "the page to forget it")
    assert "beta" in daemon.http(f"/commits/{merged}")[1].decode()


@pytest.mark.parametrize("forge", ["gitea"], indirect=True)
def test_the_status_follows_a_real_cluster(stackvend, forge, lab, namespace, tmp_path):
    commit = forge.repo.push(stack("beta", namespace) | {"enabled/alpha": None})
    daemon = stackvend.serve(forge.repo, *forge.flags, "--kubeconfig", lab.kubeconfig(tmp_path / "kubeconfig"))
    assert daemon.wait_for(lambda: forge.status(commit), "a status")["state"] == "pending"
    children = stackvend.json("render", forge.repo.work, "--assume-ready", "-o", "json")

    def is_green() -> bool:
        apply_branch(lab.kube, forge.repo)
        return forge.status(commit)["state"] == "success"

    with contextlib.closing(Controllers(lab.kube, namespace, {(c["apiVersion"], c["kind"]) for c in children})):
        daemon.wait_for(is_green, "success")
    assert daemon.request("beta")["phase"] == "Ready"


def test_a_token_without_the_scope_for_comments_says_which(stackvend, gitea, repo, https, tmp_path):
    forge = RealGitea(gitea, repo, tmp_path)
    head = repo.branch("beta", stack("beta", "team"))
    forge.open("beta")
    stackvend.reconcile(repo, *https, "--forge", "gitea")
    health = stackvend.status()["health"]["forge"]
    assert (health["state"], "write:issue" in health["message"]) == ("Failing", True)
    assert forge.status(head, PLAN)["state"] == "success"


def test_over_ssh_the_api_needs_a_token_of_its_own(stackvend, gitea, repo, tmp_path):
    access = ["--repo", repo.ssh_url, "--ssh-key-file", ssh_key(tmp_path / "key"), "--state", stackvend.state]
    assert "--forge-token-file" in stackvend.run("reconcile", *access, "--forge", "gitea", expect=2).stderr
