"""Plays provider-grafana and External Secrets by patching status. Neither of them runs in any test."""

import zlib
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from .kube import Kube

# Stands for the tokens and error texts that a real status can hold. It must never come out of stackvend.
CANARY = "glsa_canary_0123456789"
SM_TOKEN = "sm_marker_9876543210"
FAR_FUTURE = "2099-01-01T00:00:00Z"

# status.atProvider by "<group's first label>/<kind>", from spec.forProvider and an ID. Other kinds get only the ID.
AT_PROVIDER: dict[str, Callable[[dict, str], dict]] = {
    "cloud/Stack": lambda wanted, id_: {
        "id": id_,
        "slug": wanted["slug"],
        "url": f"https://{wanted['slug']}.grafana.invalid",
        "deleteProtection": wanted.get("deleteProtection"),
    },
    "cloud/StackServiceAccount": lambda wanted, id_: {"id": f"{wanted['cloudStackRef']['name']}:{id_}"},
    "cloud/StackServiceAccountRotatingToken": lambda _, id_: {"id": id_, "expiration": FAR_FUTURE},
    "cloud/AccessPolicy": lambda wanted, id_: {"id": f"{wanted['region']}:{id_}", "policyId": id_},
    "cloud/AccessPolicyRotatingToken": lambda _, id_: {"id": id_, "expiresAt": FAR_FUTURE},
    "cloud/PluginInstallation": lambda wanted, id_: {"id": id_, "version": wanted["version"].replace("latest", "1.0")},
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


def play(kube: Kube, manifests: Iterable[dict]) -> None:
    """Makes each of these objects healthy, if it is in the cluster. It writes only what is out of date."""
    for live in filter(None, map(kube.get, manifests)):
        status = healthy_status(live)
        if status is None or all(live.get("status", {}).get(key) == value for key, value in status.items()):
            continue
        if "syncedResourceVersion" in status:
            status["refreshTime"] = now()
        kube.patch(live, {"status": status}, "/status")
