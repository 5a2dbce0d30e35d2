"""One repository, published to several branches."""

import pytest
from harness.fleet import policy, stack


@pytest.fixture
def shard(stackvend, repo):
    def run(name, *namespaces, flags=(), expect=0):
        served = [word for each in namespaces or [name] for word in ("--namespace", each)]
        where = ["--repo", repo.url, "--state", stackvend.scratch / name, "--output-branch", f"shards/{name}"]
        return stackvend.run("reconcile", *where, *served, *flags, expect=expect).stderr

    repo.push(policy() | stack("alpha", "east") | stack("beta", "west"))
    assert "The requests in west wait for a shard" in run("east", expect=None)
    run("west")
    return run


def manifests(repo, branch):
    return {path for path in repo.files(branch) if path.startswith("manifests/")}


def namesake(slug, namespace):
    (text,) = stack(slug, namespace).values()
    return {"enabled/namesake/stack.yaml": text}


def test_the_shards_add_up_to_the_whole(stackvend, repo, shard):
    stackvend.reconcile(repo)
    east, west = manifests(repo, "shards/east"), manifests(repo, "shards/west")
    assert ({path.split("/")[1] for path in east}, east | west) == ({"east"}, manifests(repo, "rendered"))
    assert shard("east") == ""


@pytest.mark.parametrize("incumbent", [{}, {"enabled/alpha/stack.yaml": "kind: ["}, {"enabled/alpha": None}])
def test_a_slug_that_another_shard_holds_is_refused(repo, shard, incumbent):
    before = repo.head("shards/east"), repo.head("shards/west")
    repo.push(incumbent | namesake("alpha", "west"))
    assert "slug alpha belongs to" in shard("west", expect=1)
    shard("east", expect=None)
    assert (repo.head("shards/east"), repo.head("shards/west")) == before


def test_a_namespace_has_one_shard_and_keeps_it(repo, shard):
    assert "shards/east serves the namespace east already" in shard("third", "east", expect=2)
    assert "--rebind" in shard("east", "east", "north", expect=2)
    assert "must keep that namespace" in shard("east", "north", flags=["--rebind"], expect=2)
    repo.push(stack("gamma", "north"))
    shard("east", "east", "north", flags=["--rebind"])
    assert "manifests/north/gamma/README.md" in repo.files("shards/east")


def test_a_shard_needs_a_folder_of_branches(stackvend, repo):
    assert "shards/payments" in stackvend.reconcile(repo, "--namespace", "east", expect=2).stderr
