"""`compare` and `adopt` with a list of objects. tests/e2e/test_takeover.py runs the script."""

import json
import subprocess

import pytest
import yaml
from harness.fleet import API_VERSION, policy, stack
from harness.provider import CANARY, live_copy
from harness.review import write


@pytest.fixture
def tree(tmp_path):
    return write(tmp_path / "tree", policy() | stack("shop", "team"))


@pytest.fixture
def composed(stackvend, tree):
    owner = {"apiVersion": API_VERSION, "kind": "GrafanaCloudStackRequest", "name": "shop", "uid": "1"}
    objects = list(map(live_copy, stackvend.json("render", tree, "-o", "json")))
    for each in objects:
        each["metadata"] |= {"labels": {}, "ownerReferences": [owner]}
    return objects


def observed(stackvend, objects: list[dict]) -> list:
    (stackvend.scratch / "list.yaml").write_text(yaml.safe_dump({"kind": "List", "items": objects}), "utf-16")
    return ["--observed", stackvend.scratch / "list.yaml"]


def test_what_is_missing_is_new_and_a_field_that_cannot_change_is_pointed_out(stackvend, tree, composed):
    composed[0]["spec"]["forProvider"]["regionSlug"] = CANARY
    done = stackvend.run("compare", tree, *observed(stackvend, composed), expect=1)
    assert "the provider cannot change spec.forProvider.regionSlug in place" in done.stdout
    assert ["New", "PushSecret", "team", "shop-credentials"] in [line.split()[:4] for line in done.stdout.splitlines()]
    assert CANARY not in done.stdout


def test_a_name_from_the_cluster_stays_a_word_of_the_script(stackvend, tree, composed, tmp_path):
    name = "x'; touch run\n$(touch run) `touch run`"
    stray = json.loads(json.dumps(composed[0]))
    stray["metadata"]["name"] = name
    script = stackvend.run("adopt", tree, *observed(stackvend, [stray])).stdout
    stub = 'kubectl() { printf "%s|" "$@" >>calls; }\n'
    subprocess.run(["/bin/sh", "-c", stub + script], cwd=tmp_path, check=True, capture_output=True)
    assert f"/{name}|" in (tmp_path / "calls").read_text()
    assert not (tmp_path / "run").exists()


def test_a_refused_request_gets_no_script(stackvend, tree, composed):
    write(tree, stack("shop", "team", regoin="x"))
    assert stackvend.run("adopt", tree, *observed(stackvend, composed), expect=1).stdout == ""


def test_without_a_cluster_it_says_which_flags_give_one(stackvend, tree):
    assert "--kubeconfig or --observed" in stackvend.run("compare", tree, expect=2).stderr
