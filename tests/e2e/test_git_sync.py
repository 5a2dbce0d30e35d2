"""Git Sync and the kinds built on it, on a real API server. The provider and External Secrets are played."""

import base64
import contextlib
import json

import yaml
from harness import fleet, git, git_sync, read_files, wait_for
from harness.controllers import Controllers, permits_delete
from harness.git_sync import PLACE
from harness.provider import GIT_KEY, GIT_KEY_BASE64, generated_by, play, template_of

TYPES = {
    "local": {"path": "grafana"},
    "github": PLACE | {"generateDashboardPreviews": True},
    "githubEnterprise": PLACE | {"serverUrl": "https://git.invalid", "generateDashboardPreviews": False},
    "git": PLACE | {"tokenUser": "reader"},
    "bitbucket": PLACE | {"tokenUser": "reader"},
    "gitlab": PLACE,
}
EVERY_OPTION = {
    "description": "All options",
    "sync": {"enabled": False, "target": "folderless", "intervalSeconds": 1},
    "workflows": ["write", "branch"],
    "branch": {"nameTemplate": "grafana/{{title}}", "enforceTemplate": True},
    "pullRequest": {"titleTemplate": "Edit {{title}}", "enforceTemplate": False},
    "commit": {
        "signerName": "Grafana",
        "signerEmail": "grafana@example.org",
        "signingMethod": "smime",
        "smimeCertificate": "public",
        "singleResourceMessageTemplate": "Save {{title}}",
        "enforceTemplate": True,
    },
    "webhook": {"baseUrl": "https://hooks.invalid"},
    "secure": {},
    "secureVersion": 2,
}
KINDS = {
    "cloud.grafana.m.crossplane.io/v1alpha1": "Stack StackServiceAccount StackServiceAccountRotatingToken "
    "AccessPolicy AccessPolicyRotatingToken",
    "oss.grafana.m.crossplane.io/v1alpha1": "ConnectionV0Alpha1",
    "enterprise.grafana.m.crossplane.io/v1alpha1": "SecurevalueV1Beta1",
    "external-secrets.io/v1": "ExternalSecret",
    "external-secrets.io/v1alpha1": "PushSecret",
}
BARE = {"baselineDashboards": {"enabled": False}, "telemetryAccess": {"enabled": False}}
DELETE = {"lifecycle": {"externalResources": "Delete"}}
# The last ones are plain in JSON, but the YAML parser that reads a template's result folds or refuses them.
TITLES = [
    "{{ .privateKey }}",
    '"}}, "secure": [',
    "no",
    "007",
    'a "quote" \\ #: b',
    " Größe 日本 😀 ",
    "a\x85b",
    "a\x7fb",
    "a \u2028 b",
    "a\uffffb",
]


def request(kind: str, name: str, namespace: str, **spec: object) -> dict[str, str]:
    document = {"apiVersion": fleet.API_VERSION, "kind": kind, "metadata": {"name": name, "namespace": namespace}}
    return {f"enabled/{name}/request.yaml": json.dumps(document | {"spec": spec})}


def settle(stackvend, repo, lab) -> list[dict]:
    """Applies the output under strict validation until every request is Ready. Returns the live objects."""
    kubeconfig = lab.kubeconfig(stackvend.scratch / "kubeconfig")
    for _ in range(10):
        stackvend.reconcile(repo, "--kubeconfig", kubeconfig)
        waiting = [
            (each["name"], each["message"]) for each in stackvend.status()["requests"] if each["phase"] != "Ready"
        ]
        live = fleet.apply_branch(lab.kube, repo)
        play(lab.kube, live)
        if not waiting:
            break
    assert not waiting
    return live


def test_every_child_of_the_five_kinds_passes_strict_validation(stackvend, repo, lab, namespace):
    consumers = [git_sync.consumer_profile("reader", namespace)]
    files = fleet.policy(ladderPolicy={"maxStacks": 2}, stackConsumerProfiles=consumers)
    files |= git_sync.project_policy("content", namespace)
    files |= fleet.stack("shop", namespace, **BARE) | git_sync.connection("app", "shop", namespace)
    for type_, block in TYPES.items():
        files |= git_sync.repository(f"on-{type_.lower()}", "shop", namespace, type_, block)
    files |= git_sync.repository("options", "shop", namespace, "github", PLACE, **EVERY_OPTION)
    central = {"slug": "central", "region": fleet.REGION}
    files |= request("GrafanaStackConsumer", "reader", namespace, profile="reader", stack=central)
    files |= request("GrafanaProjectContent", "content", namespace, profile="content")
    rung = {"displayName": "Rung", "usage": "development", "connectionRef": {"name": "app"}}
    ladder = {
        "organization": "acme",
        "region": fleet.REGION,
        "promotionDirection": "forward",
        "repository": {"url": PLACE["url"], "path": "grafana"},
        "rungs": [rung | {"name": name, "slug": f"rung{name}", "branch": name} for name in ("dev", "prod")],
    }
    repo.push(files | request("GrafanaStackLadder", "steps", namespace, **ladder))
    live = settle(stackvend, repo, lab)

    owners = [each["metadata"]["annotations"]["stackvend/request"] for each in live]
    assert owners.count("GrafanaProvisioningConnection/app") == 3
    assert owners.count("GrafanaStackConsumer/reader") == 4
    assert owners.count("GrafanaProjectContent/content") == 13
    repositories = [each["spec"]["forProvider"]["spec"] for each in live if each["kind"] == "RepositoryV0Alpha1"]
    assert len(repositories) == len(TYPES) + 4
    assert {each["type"] for each in repositories} == set(TYPES)
    connections = [lab.kube.get(generated_by(each)) for each in live if template_of(each)]
    assert {each["metadata"]["name"] for each in connections} == {"app", "content-git"}


def test_the_template_yields_a_valid_connection_whatever_the_title(stackvend, repo, lab, namespace, go):
    titles = {f"app{index}": title for index, title in enumerate(TITLES)}

    def connections(**more: object) -> dict[str, str]:
        files = {}
        for name, title in titles.items():
            files |= git_sync.connection(name, "shop", namespace, title=title, description=title, **more)
        return files

    def check(live: list[dict], policies: list[str]) -> None:
        makers = [each for each in live if template_of(each)]
        # External Secrets reads the result as YAML.
        key = f'-----BEGIN "KEY"-----\n{GIT_KEY}\n'
        specs = go.run_all(list(map(template_of, makers)), {"privateKey": key}, yaml.safe_load)
        made = [lab.kube.apply(generated_by(maker) | {"spec": spec}) for maker, spec in zip(makers, specs, strict=True)]
        assert {each["metadata"]["name"]: each["spec"]["forProvider"]["spec"]["title"] for each in made} == titles
        for each in made:
            assert each["spec"]["managementPolicies"] == policies
            secure = each["spec"]["forProvider"]["secure"]
            assert base64.b64decode(secure["privateKey"].pop("create")).decode() == key
            assert secure == {"privateKey": {}}
            assert GIT_KEY not in json.dumps(each["spec"])

    repo.push(fleet.policy() | fleet.stack("shop", namespace, **BARE) | connections())
    check(settle(stackvend, repo, lab), ["Create", "Observe", "Update"])

    requests = [each for each in stackvend.status()["requests"] if each["name"] in titles]
    repo.push(git_sync.authorization(*requests) | connections(**DELETE))
    stackvend.reconcile(repo, "--kubeconfig", stackvend.scratch / "kubeconfig")
    check(fleet.apply_branch(lab.kube, repo), ["*"])


def test_a_connection_is_deleted_in_order_and_its_key_stays_in_the_cluster(stackvend, repo, lab, namespace, argo):
    types = [(version, kind) for version, kinds in KINDS.items() for kind in kinds.split()]
    repo.push(fleet.policy() | fleet.stack("shop", namespace, **BARE) | git_sync.connection("app", "shop", namespace))
    kubeconfig = lab.kubeconfig(stackvend.scratch / "kubeconfig")
    daemon = stackvend.serve(repo, "--kubeconfig", kubeconfig, "--poll", "1s", "--log-level", "debug")
    replies = []

    def reach(phase: str, step: str) -> None:
        def reached() -> bool:
            assert not controllers.failures
            app = daemon.request("app")
            replies.append(json.dumps(app).encode())
            return (app.get("phase"), app.get("status", {}).get("decommission", {}).get("phase")) == (phase, step)

        wait_for(reached, f"{phase} and {step}", 240, lambda: f"{lab.logs()}\n{replies[-1]}", every=0.5)
        page = f"requests/{namespace}/GrafanaProvisioningConnection/app"
        for path in ("", page, f"api/v1/{page}", "api/v1/status", "api/v1/commits", "api/v1/decommissions"):
            code, body = daemon.http(f"/{path}")
            assert code == 200, path
            replies.append(body)

    with contextlib.closing(Controllers(lab.kube, namespace, types)) as controllers:
        daemon.wait_for(repo.head, "the output branch")
        argo.install(repo, namespace)
        reach("Ready", "Retained")
        maker = next(each for each in repo.manifests().values() if template_of(each))
        live = lab.kube.get(generated_by(lab.kube.get(maker)))
        assert GIT_KEY_BASE64 in json.dumps(live["spec"]) and GIT_KEY_BASE64 in json.dumps(live["status"])
        assert not permits_delete(live)

        armed = git_sync.connection("app", "shop", namespace, **DELETE)
        repo.push(git_sync.authorization(daemon.request("app")) | armed, "Review 1")
        reach("Ready", "Armed")
        assert not controllers.deletions("app")
        repo.push(dict.fromkeys(armed), "Review 2")
        reach("Removed", "Complete")
        daemon.wait_for(lambda: sum(bool(each.gone) for each in controllers.deletions("app")) == 4, "the watch")
        deletions = {each.live["metadata"]["name"]: each for each in controllers.deletions("app")}

    assert deletions["app"].gone < min(deletions[name].asked for name in ("app-secure-value", "app-credential"))
    assert {name for name, each in deletions.items() if permits_delete(each.live)} == {"app", "app-secure-value"}
    assert daemon.request("app")["leftBehind"] == []

    assert daemon.stop() == 0
    history = git(repo.bare, "log", "--all", "--patch")
    assert "{{ .privateKey | b64enc }}" in history
    state = read_files(stackvend.state)
    assert any(b"app-secure-value" in content for content in state.values())
    for content in (*(text.encode() for text in (history, daemon.log(), daemon.stdout())), *state.values(), *replies):
        assert GIT_KEY.encode() not in content and GIT_KEY_BASE64.encode() not in content
