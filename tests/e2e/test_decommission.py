"""Removals and access lists on a real API server and Argo CD. The provider and External Secrets are played.

The tests share one daemon and one Argo CD, and each has a stack of its own. The last one empties the repository.
"""

import contextlib
import itertools

import pytest
from harness import Cli, GitServer, fleet, wait_for
from harness.application import Application
from harness.controllers import EXTERNAL_NAME, MANAGED_FINALIZER, RESOLVER, Controllers, permits_delete
from harness.provider import number_of

KINDS = {
    "cloud.grafana.m.crossplane.io/v1alpha1": "Stack StackServiceAccount StackServiceAccountRotatingToken "
    "AccessPolicy AccessPolicyRotatingToken",
    "oss.grafana.m.crossplane.io/v1alpha1": "Folder Dashboard OrganizationPreferences Team FolderPermission",
    "grafana.m.crossplane.io/v1beta1": "ProviderConfig",
    "external-secrets.io/v1": "ExternalSecret",
    "external-secrets.io/v1alpha1": "PushSecret",
}
WAVES = [
    {"Team"},
    {"Dashboard", "Folder", "OrganizationPreferences"},
    {"AccessPolicyRotatingToken", "ExternalSecret", "ProviderConfig", "PushSecret", "StackServiceAccountRotatingToken"},
    {"AccessPolicy", "StackServiceAccount"},
    {"Stack"},
]
BARE = {"baselineDashboards": {"enabled": False}, "telemetryAccess": {"enabled": False}}
STACKS = {"reviewed": {}, "hasty": BARE, "accident": BARE, "guarded": {}}
ARMED = {"reviewed": "DeletionReady", "hasty": "ClaimsCleared", "accident": "ClaimsCleared"}


class Site:
    def __init__(self, lab, argo, folder, cleanup: contextlib.ExitStack) -> None:
        self.lab, self.namespace = lab, lab.new_namespace()
        self.cli = cleanup.enter_context(contextlib.closing(Cli(folder)))
        server = GitServer(folder / "git")
        server.start()
        cleanup.callback(server.stop)
        self.repo, self.argo = server.create("requests"), argo
        cleanup.callback(argo.uninstall)
        types = [(version, kind) for version, kinds in KINDS.items() for kind in kinds.split()]
        self.controllers = cleanup.enter_context(contextlib.closing(Controllers(lab.kube, self.namespace, types)))

    def serve(self) -> None:
        kubeconfig = self.lab.kubeconfig(self.cli.scratch / "kubeconfig")
        self.daemon = self.cli.serve(self.repo, "--kubeconfig", kubeconfig, "--poll", "1s")

    def stack(self, slug: str, external_resources: str = "Retain") -> dict[str, str]:
        return fleet.stack(slug, self.namespace, lifecycle={"externalResources": external_resources}, **STACKS[slug])

    def claim(self, kind: str, slug: str, name: str, **fields: object) -> dict[str, str]:
        return fleet.claim(kind, f"{slug}-{name}", slug, self.namespace, **fields)

    def stage(self, slug: str) -> str | None:
        return self.daemon.request(slug).get("decommission", {}).get("stage")

    def manifests(self, slug: str) -> dict[str, dict]:
        """By path."""
        return {path: each for path, each in self.repo.manifests().items() if path.split("/")[2] == slug}

    def manifest(self, slug: str, kind: str) -> tuple[str, dict]:
        return next((path, each) for path, each in self.manifests(slug).items() if each["kind"] == kind)

    def application(self, slug: str) -> Application:
        return self.argo.application(f"{self.namespace}.{slug}")

    def wait_for(self, probe, what: str, timeout: float = 180):
        def while_played():
            assert not self.controllers.failures
            return probe()

        def explain() -> str:
            requests = self.cli.status()["requests"]
            return "\n".join([self.lab.logs(), *(f"{each['name']}: {each['message']}" for each in requests)])

        return wait_for(while_played, what, timeout, explain, every=0.5)

    def wait_for_stage(self, slug: str, stage: str) -> None:
        self.wait_for(lambda: self.stage(slug) == stage, f"{slug} to reach {stage}")

    def wait_for_comparisons(self, slug: str, count: int) -> None:
        """Until Argo CD has compared the present head with the cluster so many times."""
        times = set()

        def enough() -> bool:
            if (now := self.application(slug)).revision == self.repo.head():
                times.add(now.compared_at)
            return len(times) >= count

        self.wait_for(enough, f"{count} comparisons of {slug}")


@pytest.fixture(scope="module")
def site(lab, running_argo, tmp_path_factory):
    """Every stack is Ready, and those of ARMED have passed Review 1."""
    with contextlib.ExitStack() as cleanup:
        site = Site(lab, running_argo, tmp_path_factory.mktemp("site"), cleanup)
        files = fleet.policy() | {"enabled/README.md": "Requests\n"}
        for slug in STACKS:
            files |= site.stack(slug)
        for slug in ("reviewed", "guarded"):
            files |= site.claim("GrafanaTeamAccess", slug, "editors", team={"name": "Editors"})
        folder = {"kind": "Folder", "ref": {"name": "guarded-billing"}}
        grants = [{"teamRef": {"name": "guarded-editors-team"}, "permission": "Edit"}]
        site.repo.push(
            files | site.claim("GrafanaContentAccessPolicy", "guarded", "acl", target=folder, permissions=grants)
        )
        site.serve()
        site.wait_for(site.repo.head, "the output branch")
        site.argo.install(site.repo, site.namespace)
        site.wait_for(
            lambda: [each["phase"] for each in site.daemon.status()["requests"]] == ["Ready"] * 7, "Ready", 300
        )

        review = {}
        for slug in ARMED:
            review |= fleet.authorization(site.daemon.request(slug)) | site.stack(slug, "Delete")
        site.repo.push(review, "Review 1")
        for slug, stage in ARMED.items():
            site.wait_for_stage(slug, stage)
        yield site


def test_three_reviews_delete_a_stack_in_waves_with_the_stack_last(site):
    assert not site.controllers.deletions("reviewed")
    site.repo.push({"enabled/reviewed/reviewed-editors.yaml": None}, "Review 2")
    site.wait_for_stage("reviewed", "ClaimsCleared")
    children = site.manifests("reviewed").values()
    site.repo.push({"enabled/reviewed": None}, "Review 3")
    site.wait_for_stage("reviewed", "Deleted")
    assert not any(map(site.lab.kube.get, children))

    site.wait_for(lambda: sum(bool(each.gone) for each in site.controllers.deletions("reviewed")) == 20, "the watch")
    deletions = site.controllers.deletions("reviewed")
    waves = [[each for each in deletions if each.live["kind"] in kinds] for kinds in WAVES]
    assert sum(map(len, waves)) == len(deletions) == 20
    for earlier, later in itertools.pairwise(waves):
        assert max(each.gone for each in earlier) < min(each.asked for each in later)
    assert sum(permits_delete(each.live) for each in deletions) == 10
    assert permits_delete(waves[-1][0].live)
    assert site.daemon.request("reviewed")["leftBehind"] == []


def test_a_stack_disarmed_and_removed_while_argo_cd_lags_is_orphaned(site):
    published, (_, stack) = site.manifests("hasty"), site.manifest("hasty", "Stack")
    with site.argo.paused(f"{site.namespace}.hasty"):
        site.repo.push(site.stack("hasty"), "Disarm")
        site.wait_for_stage("hasty", "None")
        site.repo.push({"enabled/hasty": None}, "Remove")
        site.wait_for_stage("hasty", "Orphaning")
        site.wait_for_comparisons("hasty", 2)
        assert permits_delete(site.lab.kube.get(stack)), "Argo CD was meant to miss the disarming"
        assert site.manifests("hasty").keys() == published.keys()
    site.wait_for_stage("hasty", "Orphaned")

    site.wait_for(lambda: len(site.controllers.deletions("hasty")) == len(published), "the watch")
    assert not [each.live for each in site.controllers.deletions("hasty") if permits_delete(each.live)]
    assert "Stack hasty" in site.daemon.request("hasty")["leftBehind"]


def test_an_armed_stack_survives_the_loss_of_its_manifest(site):
    path, stack = site.manifest("accident", "Stack")
    site.daemon.stop()  # or it would repair the branch before Argo CD looks
    try:
        accident = site.repo.push({path: None}, "Slip", branch="rendered")

        def outcome() -> list[str]:
            now = site.application("accident")
            resources = now.operation_results if now.operation_revision == accident else []
            return [each["status"] for each in resources if each["kind"] == "Stack"]

        assert site.wait_for(outcome, "Argo CD to sync the accident") == ["PruneSkipped"]
    finally:
        site.serve()
    site.wait_for(lambda: site.manifests("accident").get(path) == stack, "the repair")
    assert permits_delete(site.lab.kube.get(stack))
    assert not site.controllers.deletions("accident")


def test_an_access_list_stays_synced_beside_the_providers_writes(site):
    manifests, (_, acl) = site.manifests("guarded").values(), site.manifest("guarded", "FolderPermission")
    live = site.lab.kube.get(acl)
    fields = live["spec"]["forProvider"]
    assert {RESOLVER, "provider", "argocd-controller"} <= {
        each["manager"] for each in live["metadata"]["managedFields"]
    }
    assert fields["permissions"][0]["teamId"] == str(number_of("Team", "guarded-editors-team"))
    assert fields["orgId"] == "1" and "orgId" not in acl["spec"]["forProvider"]
    assert live["metadata"]["annotations"][EXTERNAL_NAME].startswith("1:")

    def activity() -> tuple:
        versions = [site.lab.kube.get(each)["metadata"] for each in manifests]
        started = site.application("guarded").operation_started_at
        return started, [(each["generation"], each["resourceVersion"]) for each in versions]

    site.wait_for(lambda: site.application("guarded").rests_at(site.repo.head()), "the last sync to end")
    before = activity()
    site.wait_for_comparisons("guarded", 4)
    assert activity() == before
    assert site.application("guarded").sync == "Synced"
    assert site.daemon.request("guarded-acl")["phase"] == "Ready"


def test_the_last_request_is_pruned_and_is_not_called_removed_before_it_is_gone(site):
    children, (_, stack) = site.repo.manifests().values(), site.manifest("guarded", "Stack")
    source = site.repo.files("main")
    with site.controllers.holding(stack):
        site.repo.push({path: None for path in source if path not in ("platform/policy.yaml", "enabled/README.md")})
        site.wait_for(lambda: [each for each in children if site.lab.kube.get(each)] == [stack], "all else to go")
        site.wait_for(lambda: MANAGED_FINALIZER in site.daemon.request("guarded")["message"], "the finalizer's name")
        assert site.daemon.request("guarded")["phase"] == "Removing"
        assert f"manifests/{site.namespace}/guarded/README.md" in site.repo.files()
    site.wait_for(lambda: {each["phase"] for each in site.daemon.status()["requests"]} == {"Removed"}, "Removed")
    assert site.lab.kube.get(stack) is None
    assert site.stage("guarded") == "Orphaned"
    assert not [path for path in site.repo.files() if path.startswith("manifests/")]
