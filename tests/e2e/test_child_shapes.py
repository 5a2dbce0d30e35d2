"""What a real API server and Go's template engine make of the published bytes."""

import json
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml
from harness import ROOT, fleet
from harness.controllers import permits_delete
from harness.provider import live_copy, play
from harness.review import write

SECRET = {"name": "platform-secret", "key": "value"}
FULL_POLICY = fleet.policy(
    tokenUseNetworkProfiles=[{"name": "office", "allowedSubnets": ["192.0.2.0/24", "2001:db8::/32"]}],
    ssoProfiles=[
        {
            "name": "oauth",
            "providerName": "generic_oauth",
            "oauth2Settings": {
                "clientId": "007",
                **{f"{name}Url": f"https://id.invalid/{name}" for name in ("auth", "token", "api")},
                "enabled": True,
                "custom": {"on": "no"},
                "clientSecretSecretRef": SECRET,
            },
        },
        {
            "name": "saml",
            "providerName": "saml",
            "samlSettings": {
                "enabled": True,
                "idpMetadataUrl": "https://id.invalid/saml",
                "certificateSecretRef": SECRET,
                "privateKeySecretRef": SECRET,
            },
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


def apply_rendered(stackvend, lab, policy: Path, entries: set[Path], *flags: object) -> list[dict]:
    """Applies the bytes of every child of these catalog entries, with each gate open. Returns the live objects."""
    tree = stackvend.scratch / "tree"
    shutil.copytree(policy, tree / "platform")
    for entry in entries:
        shutil.copytree(entry, tree / "enabled" / entry.name)
    (tree / "platform/tenants.yaml").unlink(missing_ok=True)  # each test has a namespace of its own
    rendered = stackvend.run("render", tree, "--assume-ready", *flags).stdout
    children = [(child, text) for text in re.split(r"(?m)^---\n", rendered) if (child := yaml.safe_load(text))]
    for name in {child["metadata"]["namespace"] for child, _ in children}:
        lab.kube.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
    return [lab.kube.apply(child, text) for child, text in children]


@pytest.mark.parametrize("entry", sorted((ROOT / "examples/catalog").iterdir()), ids=lambda path: path.name)
def test_each_entry_of_our_catalog_passes_strict_validation(stackvend, lab, namespace, entry):
    """An entry without a stack of its own adds to the stack of `minimal`."""
    entries = {entry} if (entry / "stack.yaml").exists() else {entry, entry.with_name("minimal")}
    live = apply_rendered(stackvend, lab, ROOT / "examples/platform", entries, "--default-namespace", namespace)
    documents = [each for path in entry.glob("*.yaml") for each in yaml.safe_load_all(path.read_text())]
    requests = {f"{each['kind']}/{each['metadata']['name']}" for each in documents if "spec" in each}
    assert requests
    if entry.name == "ladder":  # whose children belong to the requests that it makes
        rungs = next(each for each in documents if "spec" in each)["spec"]["rungs"]
        requests = {f"GrafanaCloudStackRequest/{rung['slug']}" for rung in rungs}
    assert requests <= {each["metadata"]["annotations"]["stackvend/request"] for each in live}


@pytest.mark.parametrize(("entry", "children", "with_admins"), [("comprehensive", 39, 1), ("access-and-rbac", 26, 0)])
def test_the_reference_access_examples_pass_strict_validation(stackvend, lab, shared, entry, children, with_admins):
    catalog = shared / "reference-catalog"
    live = apply_rendered(stackvend, lab, catalog / "policy", {catalog / entry})
    assert len(live) == children
    assert sum("admins" in each["spec"].get("forProvider", {}) for each in live) == with_admins


@pytest.mark.parametrize(
    ("entry", "slug", "children"),
    [
        ("k6-project", "replacewithunique01", 9),
        ("synthetic-monitoring", "replacewithunique08", 8),
        ("fleet-pipelines", "replacewithunique01", 1),
    ],
)
def test_the_reference_products_pass_strict_validation(stackvend, lab, shared, tmp_path, entry, slug, children):
    catalog, host = shared / "reference-catalog", tmp_path / "host"
    write(host, {"stack.yaml": (catalog / "minimal/stack.yaml").read_text().replace("replacewithunique01", slug)})
    live = apply_rendered(stackvend, lab, catalog / "policy", {catalog / entry, host})
    owners = [each["metadata"]["annotations"]["stackvend/request"] for each in live]
    assert sum(owner != f"GrafanaCloudStackRequest/{slug}" for owner in owners) == children


def test_each_form_of_load_test_and_schedule_passes_strict_validation(stackvend, lab, namespace, tmp_path):
    rule = {"frequency": "WEEKLY", "interval": 2, "count": 3, "until": "2032-01-01T00:00:00Z", "byday": ["SU"]}
    forms = {"once": {}, "cron": {"cron": {"schedule": "@daily", "timezone": "UTC"}}, "rule": {"recurrenceRule": rule}}
    test = {"workload": {"httpGet": {"url": "https://a.invalid"}}, "vus": 1, "durationSeconds": 1, "loadZones": []}
    tests = [test | {"name": name, "k6Version": "1"} for name in forms]
    schedules = [{"name": n, "loadTest": n, "starts": "2031-01-01T00:00:00Z", **form} for n, form in forms.items()]
    files = fleet.policy(k6LimitProfiles=[fleet.K6_LIMITS]) | fleet.stack("shop", namespace)
    write(tmp_path / "in", files | fleet.k6_project("shop", namespace, *tests, schedules=schedules))
    live = apply_rendered(stackvend, lab, tmp_path / "in/platform", {tmp_path / "in/enabled/shop"})
    assert [each["spec"]["forProvider"]["k6Version"] for each in live if each["kind"] == "LoadTest"] == ["1"] * 3
    assert sum(each["kind"] == "Schedule" for each in live) == 3


def test_the_expiry_warning_and_an_armed_stack_pass_strict_validation(stackvend, repo, lab, namespace, tmp_path):
    relay = {"name": "relay", "url": "https://relay.invalid/events", "authorizationSecretRef": SECRET}
    warning = {"usage": "development", "warningBefore": "24h", "warningFolderUID": "sandbox"}
    sandbox = {
        "incidentIntegration": {"enabled": True, "profile": "relay"},
        "expiry": {"expiresAt": (datetime.now(UTC) + timedelta(hours=1)).strftime("%FT%TZ")},
    }
    files = fleet.policy(incidentProfiles=[relay], expiryPolicies=[warning]) | fleet.stack("armed", namespace)
    repo.push(files | fleet.stack("sandbox", namespace, **sandbox))
    kubeconfig = lab.kubeconfig(tmp_path / "kubeconfig")
    for _ in range(4):
        stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
        play(lab.kube, fleet.apply_branch(lab.kube, repo))

    request = next(each for each in stackvend.status()["requests"] if each["name"] == "armed")
    repo.push(fleet.authorization(request) | fleet.stack("armed", namespace, lifecycle={"externalResources": "Delete"}))
    stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
    deletable = [each for each in fleet.apply_branch(lab.kube, repo) if permits_delete(each)]
    assert sum(each["metadata"]["name"].startswith("armed") for each in deletable) == 10
    assert [each["kind"] for each in deletable if each["metadata"]["name"].startswith("sandbox")] == ["RuleGroup"]


def test_display_names_read_back_unchanged(stackvend, repo, lab, namespace, go):
    names = {f"s{index:02}": name for index, name in enumerate(AWKWARD_NAMES)}
    files = fleet.policy()
    for slug, name in names.items():
        files |= fleet.stack(
            slug, namespace, displayName=name, changeReference=name, baselineDashboards={"enabled": False}
        )
    repo.push(files)
    view = stackvend.scratch / "view.json"
    for _ in range(3):
        view.write_text(json.dumps({"kind": "List", "items": list(map(live_copy, repo.manifests().values()))}))
        stackvend.reconcile(repo, "--observed", view)
    assert not [path for path, text in repo.files().items() if "+argocd:skip" in text and path.endswith(".yaml")]
    live = {(each["kind"], each["metadata"]["name"]): each["spec"] for each in fleet.apply_branch(lab.kube, repo)}

    assert {slug: live["Stack", slug]["forProvider"]["name"] for slug in names} == names
    token = 'glsa_"to\\ken'
    templates = [live["PushSecret", f"{slug}-credentials"]["template"]["data"]["vending.json"] for slug in names]
    documents = go.run_all(templates, {"attribute.key": token})
    assert {each["stack_slug"]: each["stack_name"] for each in documents} == names
    assert [each["change_reference"] for each in documents] == AWKWARD_NAMES
    assert {each["stack_service_account_token"] for each in documents} == {token}


def test_the_provider_credential_is_assembled_from_the_pushed_documents(stackvend, repo, go):
    repo.push(fleet.policy() | fleet.stack("orders", "team"))
    stackvend.reconcile(repo)
    spec = next(each["spec"] for each in repo.manifests().values() if each["kind"] == "ExternalSecret")
    data = {"stackServiceAccountToken": 'a"b', "stackURL": "https://orders.invalid", "fleetManagementAuth": "1:c"}
    assert {entry["secretKey"] for entry in spec["data"]} == set(data)
    documents = go.run_all([spec["target"]["template"]["data"]["credentials"]], data)
    assert documents == [{"auth": 'a"b', "url": "https://orders.invalid", "fleet_management_auth": "1:c"}]


def test_the_product_templates_pass_on_the_derived_token_alone(stackvend, go):
    children = stackvend.json("render", ROOT / "examples", "--assume-ready", "-o", "json")
    specs = {(each["kind"], each["metadata"]["name"]): each["spec"] for each in children}
    k6_push = specs["PushSecret", "checkout-load-k6-credentials"]["template"]["data"]
    k6_fetch = specs["ExternalSecret", "checkout-load-k6-provider-credentials"]["target"]["template"]["data"]
    sm_push = specs["PushSecret", "checkoutstaging-synthetic-monitoring-credential"]["template"]["data"]
    data = {
        "attribute.k6_access_token": 'pu"sh\\ed',
        "k6AccessToken": 'fet"ch\\ed',
        "smCredentials": json.dumps({"sm_url": "https://sm.invalid", "sm_access_token": 's"m\\'}),
        "attribute.metrics_publisher_key": "bootstrap",
    }
    assert go.run_all([*k6_push.values(), *k6_fetch.values(), *sm_push.values()], data) == [
        {"k6_access_token": 'pu"sh\\ed'},
        {"k6_access_token": 'fet"ch\\ed'},
        {"synthetic_monitoring_token": 's"m\\'},
    ]
