"""The reference's later examples through the daemon, Argo CD and the API server. The provider is played."""

import contextlib
import time

from harness import git, wait_for
from harness.controllers import Controllers
from harness.lab import Argo, Lab
from harness.more_kinds import NAMESPACE, reference_repository
from harness.provider import ask


def organization(namespace: str) -> dict:
    metadata = {"name": "grafana-cloud-org-example-primary", "namespace": namespace}
    spec = {"credentials": {"source": "Secret", "secretRef": metadata | {"key": "credentials"}}}
    return {
        "apiVersion": "grafana.m.crossplane.io/v1beta1",
        "kind": "ProviderConfig",
        "metadata": metadata,
        "spec": spec,
    }


def test_the_examples_become_ready_and_rest(stackvend, repo, shared, tmp_path):
    """In a lab of its own, as the examples name their namespace."""
    (tmp_path / "lab").mkdir()
    with contextlib.ExitStack() as cleanup:
        lab = Lab(tmp_path / "lab", cleanup)
        argo = Argo(lab, cleanup)
        lab.kube.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}})
        lab.kube.apply(organization(NAMESPACE))
        repo.push(reference_repository(shared))
        daemon = stackvend.serve(repo, "--kubeconfig", lab.kubeconfig(tmp_path / "kubeconfig"), "--poll", "1s")
        daemon.wait_for(repo.manifests, "the first children")
        argo.install(repo, NAMESPACE)
        types = [(f"{group}/{version}", kind) for group, version, kind, _ in ask("types") if kind != "ProviderConfig"]
        played = cleanup.enter_context(contextlib.closing(Controllers(lab.kube, NAMESPACE, types)))

        def applications() -> list:
            return [
                argo.application(name) for name in sorted({".".join(path.split("/")[1:3]) for path in repo.manifests()})
            ]

        def unready() -> list[str]:
            assert not played.failures
            return [
                f"{each['name']}: {each['message']}" for each in daemon.status()["requests"] if each["phase"] != "Ready"
            ]

        def rests() -> bool:
            head = repo.head()
            return not unready() and all(
                (each.sync, each.revision) == ("Synced", head) and each.operation_phase == "Succeeded"
                for each in applications()
            )

        wait_for(rests, "Ready and Synced", 500, lambda: (unready(), [each.sync for each in applications()]), every=2)
        manifests = list(repo.manifests().values())

        def activity() -> tuple:
            versions = [lab.kube.get(each)["metadata"]["resourceVersion"] for each in manifests]
            return repo.head(), [each.operation_started_at for each in applications()], versions

        before, compared_at = activity(), set()
        wait_for(
            lambda: compared_at.add(applications()[-1].compared_at) or len(compared_at) > 3,
            "3 more comparisons",
            120,
            every=1,
        )
        time.sleep(2)
        assert activity() == before

        # What the provider wrote beside the reference has outlived every sync.
        pager = next(each for each in manifests if each["metadata"]["name"].endswith("-contact-point-irm"))
        assert "url" in lab.kube.get(pager)["spec"]["forProvider"]["oncall"][0]
        template = next(each for each in manifests if each["kind"] == "MessageTemplate")
        assert (
            lab.kube.get(template)["spec"]["initProvider"]["template"]
            == '{{ define "bundle.title" }}Example alert{{ end }}'
        )
        for place in (daemon.log(), str(daemon.status()), git(repo.bare, "log", "-p", "refs/heads/rendered")):
            assert "simulated-pager-key" not in place
            assert "simulated-app-key" not in place
