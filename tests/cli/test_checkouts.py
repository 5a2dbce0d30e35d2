"""However a repository is checked out, `check` and `plan` say what the daemon will."""

import re

import pytest
import yaml
from harness import ROOT, git
from harness.fleet import policy, stack
from harness.review import AGAINST


@pytest.fixture(autouse=True)
def published(stackvend, repo):
    files = policy() | stack("alpha", "team") | stack("beta", "team")
    repo.push({path: yaml.safe_dump(yaml.safe_load(text)) for path, text in files.items()})
    stackvend.reconcile(repo)


@pytest.fixture
def clone(repo, tmp_path):
    def with_options(*options):
        git(tmp_path, "clone", "--quiet", *options, repo.url, "clone")
        return tmp_path / "clone"

    return with_options


def assert_plans_nothing(stackvend, folder):
    plan = stackvend.json("plan", folder, *AGAINST, "--format", "json")
    assert (plan["changes"], plan["policyEdits"]) == ([], [])


def follow_remedy(folder, error):
    git(folder, *re.search(r"run `git (.+?)`", error)[1].split())


@pytest.mark.parametrize(
    ("add", "options"),
    [("160000", []), ("120000", ["--config", "core.symlinks=false"])],
    ids=["an empty submodule", "a symlink as a file"],
)
def test_what_the_daemon_refuses_is_refused_though_the_checkout_hides_it(stackvend, repo, clone, add, options):
    (repo.work.parent / "target").write_text("../alpha/stack.yaml")
    target = repo.head("main") if add == "160000" else git(repo.work, "hash-object", "-w", "../target")
    git(repo.work, "update-index", "--add", "--cacheinfo", f"{add},{target},enabled/beta/linked")
    git(repo.work, "commit", "--quiet", "--message", "Link")
    git(repo.work, "push", "--quiet", repo.bare, "main")

    refusal = stackvend.run("check", clone(*options), expect=1).stderr.splitlines()[0]
    assert "enabled/beta/linked" in refusal
    assert refusal in stackvend.reconcile(repo, expect=1).stderr


def test_line_ends_of_windows_are_no_change(stackvend, clone):
    folder = clone("--config", "core.autocrlf=true")
    assert b"\r\n" in (folder / "platform/policy.yaml").read_bytes()
    assert_plans_nothing(stackvend, folder)


@pytest.mark.parametrize("kept", ["blob:none", "tree:0"])
def test_a_partial_clone_is_told_how_to_fetch(stackvend, repo, clone, kept):
    git(repo.bare, "config", "uploadpack.allowFilter", "true")
    folder = clone(f"--filter={kept}")
    stackvend.run("check", folder)
    follow_remedy(folder, stackvend.run("plan", folder, *AGAINST, expect=3).stderr)
    assert_plans_nothing(stackvend, folder)


def test_a_sparse_checkout_is_no_removal(stackvend, clone):
    folder = clone("--sparse")
    git(folder, "sparse-checkout", "set", "platform", "enabled/alpha")
    follow_remedy(folder, stackvend.run("plan", folder, *AGAINST, expect=2).stderr)
    assert_plans_nothing(stackvend, folder)


def test_a_linked_work_tree(stackvend, clone, tmp_path):
    git(clone(), "worktree", "add", "--quiet", tmp_path / "linked")
    assert_plans_nothing(stackvend, tmp_path / "linked")


def test_a_tag_never_stands_for_the_output_branch(stackvend, repo, clone):
    for name in ("rendered", "origin/rendered"):
        git(repo.bare, "tag", name, "refs/heads/main")
    assert_plans_nothing(stackvend, clone())
    assert stackvend.reconcile(repo).stdout.startswith("unchanged")
    followed = re.findall(r"[rR]evision: (.+)", (ROOT / "deploy/argocd/applicationset.yaml").read_text())
    assert followed == ["refs/heads/rendered"] * 2
