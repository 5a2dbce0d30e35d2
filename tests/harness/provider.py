"""Plays provider-grafana and External Secrets by patching status. Neither of them runs in any test."""

import base64
import json
import zlib
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from .kube import Kube

# Stands for the tokens and error texts that a real status can hold. It must never come out of stackvend.
CANARY = "glsa_canary_0123456789"
SM_TOKEN = "sm_marker_9876543210"
# The GitHub App's key in the secret store, and the form in which a Connection holds it.
GIT_KEY = "git_key_marker_2468013579"
GIT_KEY_BASE64 = base64.b64encode(GIT_KEY.encode()).decode()
FAR_FUTURE = "2099-01-01T00:00:00Z"

# status.atProvider by "<group's first label>/<kind>", from spec.forProvider and an ID. Other kinds get only the ID.
AT_PROVIDER: dict[str, Callable[[dict, str], dict]] = {
    "cloud/Stack": lambda wanted, id_: {
        "id": id_,
        "slug": wanted["slug"],
        "regionSlug": wanted["regionSlug"],
        "url": f"https://{wanted['slug']}.grafana.invalid",
        "deleteProtection": wanted.get("deleteProtection", True),
        "prometheusUrl": "https://prometheus.grafana.invalid",
        "prometheusRemoteEndpoint": "https://prometheus.grafana.invalid/api/prom",
        "prometheusUserId": int(id_) + 1,
        "logsUrl": "https://logs.grafana.invalid",
        "logsUserId": int(id_) + 2,
    },
    "cloud/StackServiceAccount": lambda wanted, id_: {"id": f"{wanted['cloudStackRef']['name']}:{id_}"},
    "cloud/StackServiceAccountRotatingToken": lambda _, id_: {"id": id_, "expiration": FAR_FUTURE},
    "cloud/AccessPolicy": lambda wanted, id_: {"id": f"{wanted['region']}:{id_}", "policyId": id_},
    "cloud/AccessPolicyRotatingToken": lambda _, id_: {"id": id_, "expiresAt": FAR_FUTURE},
    "cloud/PluginInstallation": lambda wanted, id_: {"id": id_, "version": wanted["version"].replace("latest", "1.0")},
    "oss/ConnectionV0Alpha1": lambda wanted, id_: {"id": id_, "secure": wanted["secure"]},
    "oss/DataSource": lambda _, id_: {"id": f"1:{id_}", "uid": f"uid{id_}"},
    "oss/Team": lambda _, id_: {"id": f"1:{id_}", "teamId": int(id_)},
    "k6/Installation": lambda wanted, id_: {"id": id_, "stackId": wanted["stackId"]},
    "sm/Installation": lambda wanted, id_: {
        "id": id_,
        "stackId": wanted["stackId"],
        "stackSmApiUrl": "https://sm.grafana.invalid",
        "smAccessToken": SM_TOKEN,
    },
    "sm/Check": lambda _, id_: {"id": id_, "tenantId": 7},
}


def now() -> str:
    return datetime.now(UTC).strftime("%FT%TZ")


def number_of(kind: str, name: str) -> int:
    """The ID that Grafana gives this object."""
    return 100000 + zlib.crc32(f"{kind}/{name}".encode()) % 900000


def condition(live: dict, type_: str, reason: str, **more: object) -> dict:
    since = live["metadata"]["creationTimestamp"]
    return {"type": type_, "status": "True", "reason": reason, "lastTransitionTime": since, "message": CANARY, **more}


def healthy_status(live: dict) -> dict | None:
    """None for a ProviderConfig, which reports nothing."""
    generation, group = live["metadata"]["generation"], live["apiVersion"].split(".")[0]
    if live["kind"] == "ProviderConfig":
        return None
    if group == "external-secrets":
        pushed = {"syncedPushSecrets": {"SecretStore/test": {}}} if live["kind"] == "PushSecret" else {}
        conditions = [condition(live, "Ready", "Synced")]
        return {"conditions": conditions, "syncedResourceVersion": f"{generation}-test", **pushed}
    id_ = str(number_of(live["kind"], live["metadata"]["name"]))
    at_provider = AT_PROVIDER.get(f"{group}/{live['kind']}", lambda *_: {"id": id_})
    reasons = {"Ready": "Available", "Synced": "ReconcileSuccess"}
    return {
        "atProvider": at_provider(live["spec"].get("forProvider", {}), id_),
        "conditions": [condition(live, *pair, observedGeneration=generation) for pair in reasons.items()],
    }


def live_copy(manifest: dict) -> dict:
    """The manifest as a healthy object of an `--observed` file."""
    live = json.loads(json.dumps(manifest))
    live["metadata"] |= {"generation": 1, "creationTimestamp": "2026-01-01T00:00:00Z"}
    live["metadata"]["finalizers"] = ["pushsecret.externalsecrets.io/finalizer"]
    return live | {"status": healthy_status(live) or {}}


def template_of(maker: dict) -> str | None:
    """The template of the spec, if this is an ExternalSecret that makes something other than a Secret."""
    target = maker["spec"].get("target", {})
    return target["template"]["templateFrom"][0]["literal"] if "manifest" in target else None


def yielded(maker: dict, spec: dict) -> dict:
    """The object that this live ExternalSecret makes."""
    target = maker["spec"]["target"]
    owner = {key: maker[key] for key in ("apiVersion", "kind")} | {"controller": True, "blockOwnerDeletion": True}
    owner |= {key: maker["metadata"][key] for key in ("name", "uid")}
    identity = {"name": target["name"], "namespace": maker["metadata"]["namespace"], "ownerReferences": [owner]}
    return target["manifest"] | {"metadata": target["template"]["metadata"] | identity, "spec": spec}


def make_yielded(kube: Kube, maker: dict) -> dict | None:
    """As External Secrets does, an update replaces the whole object: the provider's finalizer goes too."""
    if (template := template_of(maker)) is None or "deletionTimestamp" in maker["metadata"]:
        return None
    wanted = yielded(maker, json.loads(template.replace("{{ .privateKey | b64enc }}", GIT_KEY_BASE64)))
    path, options = kube.path(wanted), "?fieldManager=external-secrets&fieldValidation=Strict"
    while live := kube.get(wanted):
        annotations = live["metadata"]["annotations"].items()
        if wanted["spec"].items() <= live["spec"].items() and wanted["metadata"]["annotations"].items() <= annotations:
            return live
        wanted["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"]
        code, answer = kube.call("PUT", path + options, wanted)
        assert code in (200, 404, 409), answer.get("message")
    wanted["metadata"].pop("resourceVersion", None)
    return kube.must("POST", path.rpartition("/")[0] + options, wanted)


def play(kube: Kube, manifests: Iterable[dict]) -> None:
    """Makes healthy each of these that is in the cluster, and what it yields. It writes only what is out of date."""
    present = list(filter(None, map(kube.get, manifests)))
    for live in present + [made for each in present if (made := make_yielded(kube, each))]:
        status = healthy_status(live)
        if status is None or all(live.get("status", {}).get(key) == value for key, value in status.items()):
            continue
        if "syncedResourceVersion" in status:
            status["refreshTime"] = now()
        kube.patch(live, {"status": status}, "/status")
