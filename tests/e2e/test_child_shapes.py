"""What a real API server and Go's template engine make of the published bytes."""

import json
import os
import subprocess
from pathlib import Path

from harness import fleet, program
from harness.provider import play

SECRET = {"name": "platform-secret", "key": "value"}
FULL_POLICY = fleet.policy(
    tokenUseNetworkProfiles=[{"name": "office", "allowedSubnets": ["192.0.2.0/24", "2001:db8::/32"]}],
    ssoProfiles=[
        {
            "name": "oauth",
            "providerName": "generic_oauth",
            "oauth2Settings": {
                "clientId": "007",
                "enabled": True,
                "custom": {"on": "no"},
                "clientSecretSecretRef": SECRET,
            },
        },
        {
            "name": "saml",
            "providerName": "saml",
            "samlSettings": {"enabled": True, "certificateSecretRef": SECRET, "privateKeySecretRef": SECRET},
        },
    ],
    incidentProfiles=[{"name": "relay", "url": "https://relay.invalid/events", "authorizationSecretRef": SECRET}],
    goldenSLOProfiles={
        "production": {
            "name": "Availability",
            "description": "Requests that succeed",
            "datasourceUID": "metrics",
            "objective": {"value": 0.995, "window": "28d"},
            "ratio": {"successMetric": "requests_ok_total", "totalMetric": "requests_total"},
        }
    },
    retentionProfiles=[{"name": "archive", "contents": "// fan out\nlogging {}\n", "matchers": ['tier="archive"']}],
)
EVERYTHING = {
    "usage": "production",
    "profile": "office",
    "products": {f"{name}Observability": True for name in ("application", "kubernetes", "database")},
    "plugins": [{"slug": "clock-panel"}, {"slug": "polystat-panel", "version": "2.10"}],
    "reconciliation": {"dashboards": "enforced", "homePreference": "enforced"},
    "monthlyReport": {"enabled": True, "recipients": ["team@example.org"], "replyTo": "platform@example.org"},
    "incidentIntegration": {"enabled": True, "profile": "relay", "templateMode": "enforced"},
    "retention": {"class": "archive"},
}
ALL_KINDS = """
    AccessPolicy AccessPolicyRotatingToken Appo11YconfigV1Alpha1 ContactPoint Dashboard DataSource Dbo11YconfigV1Alpha1
    ExternalSecret Folder K8So11YconfigV1Alpha1 OrganizationPreferences OutgoingWebhook Pipeline PluginInstallation
    ProviderConfig PushSecret Report SLO SsoSettings Stack StackServiceAccount StackServiceAccountRotatingToken
"""
AWKWARD_NAMES = [
    *["no", "007", "{{ . }}", "true", "1e3", "null", "~", "0x1F", "1_000", "2026-01-01", "1:30", "y", "=", "<<"],
    *['{{ index . "attribute.key" }}', "{{", 'a "quote" \\ #: b', " Größe 日本 ", "+argocd:skip-file-rendering"],
]


def test_every_shape_at_every_stage_passes_strict_validation(stackvend, repo, lab, namespace, tmp_path):
    files = FULL_POLICY | fleet.stack("everything", namespace, **EVERYTHING)
    files |= fleet.stack("handover", namespace, incidentIntegration={"enabled": True, "profile": "relay"})
    bare = {"baselineDashboards": {"enabled": False}, "telemetryAccess": {"enabled": False}}
    for profile in ("oauth", "saml"):
        for mode in ("enforced", "createOnly", "observeOnly"):
            files |= fleet.stack(profile + mode.lower(), namespace, sso={"mode": mode, "profile": profile}, **bare)
    repo.push(files)

    kubeconfig = lab.kubeconfig(tmp_path / "kubeconfig")
    for _ in range(6):
        stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
        requests = stackvend.status()["requests"]
        if {request["phase"] for request in requests} == {"Ready"}:
            break
        live = fleet.apply_branch(lab.kube, repo)
        play(lab.kube, live)

    assert [request["phase"] for request in requests] == ["Ready"] * 8, [request["message"] for request in requests]
    assert {each["kind"] for each in live} == set(ALL_KINDS.split())
    assert sum(each["kind"] == "SsoSettings" for each in live) == 6
    assert sum("conditions" in each["spec"].get("forProvider", {}) for each in live) == 2
    assert not [each for request in requests for each in request["children"] if each["differsAt"]]


def run_templates(templates: list[str], data: dict[str, str], cache: Path) -> list[dict]:
    done = subprocess.run(
        [program("go"), "run", Path(__file__).with_name("run_templates.go")],
        input=json.dumps({"templates": templates, "data": data}),
        env=os.environ | {"GOCACHE": str(cache), "GOTOOLCHAIN": "local", "GOPROXY": "off", "CGO_ENABLED": "0"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return [json.loads(text) for text in json.loads(done.stdout)]


def test_display_names_read_back_unchanged(stackvend, repo, lab, namespace, cache):
    names = {f"{index:03}": name for index, name in enumerate(AWKWARD_NAMES)}
    files = fleet.policy()
    for slug, name in names.items():
        files |= fleet.stack(slug, namespace, displayName=name, changeReference=name)
    repo.push(files)
    stackvend.reconcile(repo)
    assert not [path for path, text in repo.files().items() if "+argocd:skip" in text and path.endswith(".yaml")]
    live = {(each["kind"], each["metadata"]["name"]): each["spec"] for each in fleet.apply_branch(lab.kube, repo)}

    assert {slug: live["Stack", slug]["forProvider"]["name"] for slug in names} == names
    token = 'glsa_"to\\ken'
    templates = [live["PushSecret", f"{slug}-credentials"]["template"]["data"]["vending.json"] for slug in names]
    documents = run_templates(templates, {"attribute.key": token}, cache.mkdir("go"))
    assert {each["stack_slug"]: each["stack_name"] for each in documents} == names
    assert [each["change_reference"] for each in documents] == AWKWARD_NAMES
    assert {each["stack_service_account_token"] for each in documents} == {token}


def test_the_provider_credential_is_assembled_from_the_pushed_documents(stackvend, repo, cache):
    repo.push(fleet.policy() | fleet.stack("orders", "team"))
    stackvend.reconcile(repo)
    spec = next(each["spec"] for each in repo.manifests().values() if each["kind"] == "ExternalSecret")
    data = {"stackServiceAccountToken": 'a"b', "stackURL": "https://orders.invalid", "fleetManagementAuth": "1:c"}
    assert {entry["secretKey"] for entry in spec["data"]} == set(data)
    documents = run_templates([spec["target"]["template"]["data"]["credentials"]], data, cache.mkdir("go"))
    assert documents == [{"auth": 'a"b', "url": "https://orders.invalid", "fleet_management_auth": "1:c"}]
