"""The whole path: a push, the daemon, Argo CD and the API server. Only the provider's status is played."""

import contextlib
import time

from harness import fleet, git, wait_for
from harness.application import Application
from harness.lab import Argo, Lab
from harness.provider import CANARY, play


def test_a_pushed_request_becomes_ready_and_then_everything_rests(stackvend, repo, lab, argo, tmp_path):
    follow_a_request(stackvend, repo, lab, argo, tmp_path)


def test_the_same_holds_with_the_generated_crds(stackvend, repo, tmp_path):
    """A clone without the real CRDs runs every test on these."""
    (tmp_path / "lab").mkdir()
    with contextlib.ExitStack() as cleanup:
        lab = Lab(tmp_path / "lab", cleanup, real_crds=False)
        follow_a_request(stackvend, repo, lab, Argo(lab, cleanup), tmp_path)


def follow_a_request(stackvend, repo, lab, argo, tmp_path):
    namespace = lab.new_namespace()
    repo.push(fleet.policy())
    daemon = stackvend.serve(repo, "--kubeconfig", lab.kubeconfig(tmp_path / "kubeconfig"), "--poll", "1s")
    repo.push(fleet.stack("orders", namespace))
    daemon.wait_for(repo.manifests, "the first children")
    assert len(repo.manifests()) == 6
    assert daemon.wait_for(lambda: daemon.request("orders"), "its status")["phase"] == "Progressing"
    git(repo.bare, "tag", "rendered", "main")  # which Argo CD must not follow
    argo.install(repo, namespace)

    def status() -> Application:
        return argo.application(f"{namespace}.orders")

    def settled() -> bool:
        play(lab.kube, repo.manifests().values())
        return daemon.request("orders")["phase"] == "Ready" and status().rests_at(repo.head())

    wait_for(settled, "Ready and Synced", 300, lambda: (daemon.request("orders"), status(), lab.logs()), every=1)
    manifests = list(repo.manifests().values())
    assert len(manifests) == 19
    assert not any(each["differsAt"] for each in daemon.request("orders")["children"])

    # The provider rewrites some external names. That must start no fight.
    folder = next(each for each in manifests if each["kind"] == "Folder")
    lab.kube.patch(folder, {"metadata": {"annotations": {"crossplane.io/external-name": "1:rewritten"}}})
    # The ledger notes the new name in a commit of its own.
    wait_for(
        lambda: "1:rewritten" in git(repo.bare, "log", "-p", "refs/heads/rendered", "--", "ledger"),
        "the ledger to note it",
    )
    wait_for(settled, "Synced again", 120, status, every=1)

    def activity() -> tuple:
        versions = [lab.kube.get(each)["metadata"]["resourceVersion"] for each in manifests]
        return repo.head(), status().operation_started_at, versions

    before, compared_at = activity(), set()
    wait_for(lambda: compared_at.add(status().compared_at) or len(compared_at) > 3, "3 more comparisons", 120)
    time.sleep(2)
    assert activity() == before
    assert status().rests_at(repo.head())
    assert daemon.request("orders")["phase"] == "Ready"

    stored = b"".join(path.read_bytes() for path in stackvend.state.glob("*") if path.is_file())
    assert stored
    for place in (daemon.log(), str(daemon.status()), git(repo.bare, "log", "-p", "refs/heads/rendered"), str(stored)):
        assert CANARY not in place

    # An accident on the output branch takes the Application away, and no object with it.
    daemon.stop()
    git(repo.bare, "tag", "--delete", "rendered")
    repo.push({f"manifests/{namespace}/orders": None}, branch="rendered")
    wait_for(lambda: not status().exists, "the Application to go", 120, lab.logs, every=1)
    assert not any("deletionTimestamp" in lab.kube.get(each)["metadata"] for each in manifests)
