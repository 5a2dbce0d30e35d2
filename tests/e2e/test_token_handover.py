"""One token is handed over through the real API server and Argo CD."""

from harness import fleet
from harness.provider import now, play

KIND = "StackServiceAccountRotatingToken"


def test_a_token_that_is_due_is_replaced(stackvend, repo, lab, argo, namespace, tmp_path):
    repo.push(fleet.policy(tokenRotation={"mode": "Managed", "overlap": "2s"}) | fleet.stack("orders", namespace))
    daemon = stackvend.serve(repo, "--kubeconfig", lab.kubeconfig(tmp_path / "kubeconfig"), "--poll", "1s")
    daemon.wait_for(repo.manifests, "the first children")
    argo.install(repo, namespace)

    def published(kind, name):
        found = (each for each in repo.manifests().values() if (each["kind"], each["metadata"]["name"]) == (kind, name))
        return next(found, None)

    def run_until(condition, what, but=None):
        def probe():
            play(lab.kube, [each for each in repo.manifests().values() if each != but])
            return condition()

        daemon.wait_for(probe, what, 180)

    def awaited():
        return daemon.request("orders")["status"].get("tokenHandovers", {}).get("stack-token", {}).get("awaits", "")

    run_until(lambda: daemon.request("orders").get("phase") == "Ready", "a ready stack")
    first = published(KIND, "orders-admin")
    lab.kube.patch(first, {"status": {"atProvider": {"expiration": now()}}}, "/status")
    run_until(lambda: "to refresh" in awaited(), "the overlap to end", but=first)
    push = lab.kube.get(published("PushSecret", "orders-credentials"))
    assert push["spec"]["selector"]["secret"]["name"] == "orders-token-g2"
    assert 'token="stack-token",step="Overlapping"' in daemon.http("/metrics")[1].decode()
    page = f"/requests/{namespace}/GrafanaCloudStackRequest/orders"
    assert "ExternalSecret orders-provider-credentials to refresh" in daemon.http(page)[1].decode()

    lab.kube.patch(
        published("ExternalSecret", "orders-provider-credentials"), {"status": {"refreshTime": now()}}, "/status"
    )
    run_until(lambda: not lab.kube.get(first) and daemon.request("orders")["phase"] == "Ready", "its retirement", first)
    timeline = daemon.http(page)[1].decode()
    for step in (
        "orders-admin-g2 rendered as",
        "pointed at token orders-admin-g2",
        "seen in the secret store",
        "orders-admin retired",
    ):
        assert step in timeline
