"""Losing the state, the cluster or its objects withdraws nothing."""

import contextlib
import shutil

from harness import fleet
from harness.lab import API_PORT
from harness.provider import play


def make_ready(stackvend, repo, lab, namespace, kubeconfig) -> list[dict]:
    repo.push(fleet.policy() | fleet.stack("orders", namespace))
    counts = []
    for _ in range(3):
        stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
        live = fleet.apply_branch(lab.kube, repo)
        counts.append(len(live))
        play(lab.kube, live)
    stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
    assert (counts[0], counts[-1]) == (6, 19)
    assert stackvend.status()["requests"][0]["phase"] == "Ready"
    return live


def test_a_pass_without_state_cluster_or_objects_changes_no_manifest(stackvend, repo, lab, namespace, tmp_path):
    kubeconfig = lab.kubeconfig(tmp_path / "kubeconfig")
    live = make_ready(stackvend, repo, lab, namespace, kubeconfig)
    head, manifests = repo.head(), repo.manifests()

    shutil.rmtree(stackvend.state)
    stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
    assert repo.head() == head

    with contextlib.closing(lab.network.expose(API_PORT)) as relay:
        unreachable = lab.kubeconfig(tmp_path / "unreachable", port=relay.port)
    shutil.rmtree(stackvend.state)
    stackvend.reconcile(repo, "--kubeconfig", unreachable, expect=3)
    assert repo.head() == head
    assert fleet.healths(stackvend.status()["requests"][0]) == {"Unknown"}

    for each in live:
        lab.kube.delete(each)
    shutil.rmtree(stackvend.state)
    stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
    assert repo.manifests() == manifests
    assert fleet.healths(stackvend.status()["requests"][0]) == {"NotApplied"}


def test_the_daemon_rides_out_an_outage(stackvend, repo, lab, namespace, tmp_path):
    with contextlib.closing(lab.network.expose(API_PORT)) as relay:
        kubeconfig = lab.kubeconfig(tmp_path / "kubeconfig", port=relay.port)
        live = make_ready(stackvend, repo, lab, namespace, kubeconfig)
        head = repo.head()
        daemon = stackvend.serve(repo, "--kubeconfig", kubeconfig)
        daemon.wait_for(lambda: fleet.healths(daemon.request("orders")) == {"Ready"}, "the first pass")
    daemon.wait_for(lambda: fleet.healths(daemon.request("orders")) == {"Unknown"}, "the outage to show")
    stale = daemon.request("orders")
    assert (stale["phase"], stale["milestones"]["ready"]["reached"], "staleSince" in stale) == ("Ready", None, True)

    lab.kube.delete(next(each for each in live if each["kind"] == "OrganizationPreferences"))
    with contextlib.closing(lab.network.expose(API_PORT, relay.port)):
        daemon.wait_for(lambda: fleet.healths(daemon.request("orders")) == {"Ready", "NotApplied"}, "the recovery")
        assert daemon.stop() == 0
    assert repo.head() == head
