"""A check set through the daemon, Argo CD and the API server. The provider and External Secrets are played."""

import contextlib
import html
import re
from urllib.parse import urljoin

from harness import fleet, read_files, wait_for
from harness.controllers import Controllers
from harness.git import git_bytes
from harness.provider import SM_TOKEN

KINDS = {
    "cloud.grafana.m.crossplane.io/v1alpha1": "Stack StackServiceAccount StackServiceAccountRotatingToken "
    "AccessPolicy AccessPolicyRotatingToken",
    "sm.grafana.m.crossplane.io/v1alpha1": "Installation Check CheckAlerts",
    "external-secrets.io/v1": "ExternalSecret",
    "external-secrets.io/v1alpha1": "PushSecret",
}
ALERTS = [{"name": "ProbeFailedExecutionsTooHigh", "threshold": 1.5, "period": "15m"}]
KIND = "GrafanaSyntheticMonitoring"


def replies(daemon, namespace: str) -> dict[str, bytes]:
    """The API's routes, and every page that links lead to from the first."""
    lists = ("status", "commits", "ladders", "drift", "decommissions", f"requests/{namespace}/{KIND}/shop")
    waiting, found = {"/", "/healthz", "/readyz", "/metrics", *(f"/api/v1/{name}" for name in lists)}, {}
    while waiting:
        path = waiting.pop()
        found[path] = daemon.http(path)[1]
        hrefs = re.findall(r'href="([^"#]*)', found[path].decode(errors="replace"))
        links = {urljoin(daemon.url + path, html.unescape(href)) for href in hrefs}
        waiting |= {link.removeprefix(daemon.url) for link in links if link.startswith(daemon.url + "/")} - set(found)
    return found


def git_objects(repository) -> bytes:
    return git_bytes(repository, "cat-file", "--batch-all-objects", "--batch")


def test_checks_become_ready_one_is_removed_and_the_token_stays_in_the_cluster(
    stackvend, repo, lab, argo, namespace, tmp_path
):
    kept, dropped = fleet.http_check("kept", alerts=ALERTS), fleet.http_check("dropped", alerts=ALERTS)
    files = fleet.policy(syntheticMonitoringBudgets=[fleet.CHECK_BUDGET])
    files |= fleet.stack("shop", namespace, baselineDashboards={"enabled": False})
    repo.push(files | fleet.check_set("shop", namespace, kept, dropped))
    kubeconfig = lab.kubeconfig(tmp_path / "kubeconfig")
    daemon = stackvend.serve(repo, "--kubeconfig", kubeconfig, "--poll", "1s", "--log-level", "debug")
    daemon.wait_for(repo.manifests, "the first children")
    argo.install(repo, namespace)

    def request() -> dict:
        return next((each for each in daemon.status()["requests"] if each["kind"] == KIND), {})

    def settled(checks: int) -> bool:
        assert not played.failures
        now = request()
        ready = now.get("phase") == "Ready" and now["status"]["budget"]["apiChecks"] == checks
        return ready and argo.application(f"{namespace}.shop").rests_at(repo.head())

    def live() -> dict[str, dict]:
        version = "sm.grafana.m.crossplane.io/v1alpha1"
        lists = [lab.kube.must("GET", lab.kube.collection(version, kind, namespace)) for kind in KINDS[version].split()]
        return {each["metadata"]["name"]: each for found in lists for each in found["items"]}

    types = [(version, kind) for version, kinds in KINDS.items() for kind in kinds.split()]
    with contextlib.closing(Controllers(lab.kube, namespace, types)) as played:
        wait_for(lambda: settled(2), "two checks", 300, lambda: (request(), lab.logs()), every=1)
        before = live()
        assert request()["status"]["installationVerified"] is True
        assert before["shop-synthetic-monitoring"]["status"]["atProvider"]["smAccessToken"] == SM_TOKEN

        repo.push(fleet.check_set("shop", namespace, kept))
        wait_for(lambda: settled(1), "one check", 180, lambda: (request(), lab.logs()), every=1)
        gone = {"shop-dropped", "shop-dropped-alerts"}
        wait_for(lambda: set(live()) == set(before) - gone, "the check and its alerts to go", explain=live)
        assert {each.live["metadata"]["name"] for each in played.deletions("shop")} == gone

    places = replies(daemon, namespace)
    assert b"shop-kept" in places[f"/api/v1/requests/{namespace}/{KIND}/shop"]
    assert [path for path, body in places.items() if b"shop-kept" in body and not path.startswith("/api/")]
    places |= read_files(stackvend.state, "running")  # the write-ahead log goes when the daemon stops
    assert daemon.stop() == 0
    places |= read_files(stackvend.state, "stopped") | {"log": (daemon.log() + daemon.stdout()).encode()}
    for repository in (repo.bare, *(path.parent for path in stackvend.state.rglob("objects"))):
        places[str(repository)] = git_objects(repository)
        assert b"shop-kept" in places[str(repository)]
    assert [name for name, content in places.items() if SM_TOKEN.encode() in content] == []
