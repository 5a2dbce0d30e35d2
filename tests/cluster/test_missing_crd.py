"""A kind that the API server does not serve."""

import contextlib

import pytest
from harness import fleet
from harness.kube import write_kubeconfig
from harness.mock_api import STACK_API, MockApi


def groups(*served: str) -> dict:
    entries = [{"name": each.split("/")[0], "versions": [{"groupVersion": each}]} for each in served]
    return {"/apis": {"kind": "APIGroupList", "groups": entries}}


def resources(version: str, *names: str) -> dict:
    return {f"/apis/{version}": {"kind": "APIResourceList", "resources": [{"name": name} for name in names]}}


ONLY_STACKS = groups(STACK_API) | resources(STACK_API, "stacks")
ANOTHER_VERSION = (
    ONLY_STACKS | groups(STACK_API, "external-secrets.io/v9") | resources("external-secrets.io/v9", "externalsecrets")
)


@pytest.mark.parametrize(
    ("discovery", "stage"),
    [(ONLY_STACKS, "Orphaned"), (ANOTHER_VERSION, "Orphaning"), ({}, "Orphaning")],
    ids=["not installed", "in another version", "no discovery"],
)
def test_a_removal_ends_only_if_discovery_shows_that_the_kind_can_have_no_objects(
    stackvend, repo, tmp_path, discovery, stage
):
    with contextlib.closing(MockApi()) as api:
        api.documents = discovery
        flags = ["--kubeconfig", write_kubeconfig(tmp_path / "kubeconfig", {"server": api.url}, {})]
        repo.push(fleet.policy() | fleet.stack("orders", "team") | {"enabled/README.md": ""})
        stackvend.reconcile(repo, *flags, expect=3)
        named = "the CRD accesspolicies.cloud.grafana.m.crossplane.io is not installed"
        assert (named in stackvend.status()["requests"][0]["message"]) == bool(discovery)

        repo.push({"enabled/orders": None})
        stackvend.reconcile(repo, *flags, expect=0 if stage == "Orphaned" else 3)

    assert stackvend.status()["requests"][0]["decommission"]["stage"] == stage
