"""A policy and stack requests for the tests that need a cluster."""

import json
from collections.abc import Iterable

from .git import Repo
from .kube import Kube
from .support import load_yaml

API_VERSION = "platform.example.org/v1beta1"
REGION = "prod-eu-west-2"
K6_LIMITS = {
    "usage": "development",
    "vuhMaxPerMonth": 100,
    "vuMaxPerTest": 10,
    "vuBrowserMaxPerTest": 2,
    "durationMaxPerTest": 600,
}
CHECK_BUDGET = {
    "usage": "development",
    "maxApiChecks": 5,
    "maxBrowserChecks": 1,
    "maxProbeLocationsPerCheck": 3,
    "minCheckIntervalSeconds": 60,
    "browserExecutionWeight": 10,
    "maxWeightedExecutionsPerHour": 100,
    "verificationProbeName": "Frankfurt",
}


def policy(**fields: object) -> dict[str, str]:
    organization = {
        "name": "acme",
        "providerConfigName": "acme-cloud",
        "allowedRegions": [REGION],
        "allowedUsages": ["development", "production"],
    }
    spec = {"maximumTokenLifetime": "720h", "organizations": [organization], **fields}
    document = {"apiVersion": API_VERSION, "kind": "GrafanaVendingConfig", "spec": spec}
    return {"platform/policy.yaml": json.dumps(document)}


def stack(slug: str, namespace: str, **fields: object) -> dict[str, str]:
    spec = {"displayName": slug, "slug": slug, "region": REGION, "usage": "development", "organization": "acme"}
    metadata = {"name": slug, "namespace": namespace}
    document = {"apiVersion": API_VERSION, "kind": "GrafanaCloudStackRequest", "metadata": metadata}
    return {f"enabled/{slug}/stack.yaml": json.dumps(document | {"spec": spec | fields})}


def claim(kind: str, name: str, slug: str, namespace: str, **fields: object) -> dict[str, str]:
    document = {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name, "namespace": namespace}}
    return {f"enabled/{slug}/{name}.yaml": json.dumps(document | {"spec": {"stackRef": {"name": slug}, **fields}})}


def k6_project(slug: str, namespace: str, *tests: dict, zones: Iterable[str] = (), **more: object) -> dict[str, str]:
    fields = {"grafanaUser": "load@example.org", "usage": "development", "allowedLoadZones": list(zones)}
    return claim("GrafanaK6Project", f"{slug}-load", slug, namespace, loadTests=tests, **fields, **more)


def http_check(name: str, **fields: object) -> dict:
    check = {"name": name, "type": "http", "target": f"https://{name}.invalid", "http": {"method": "GET"}}
    return check | {"frequencySeconds": 300, "probeNames": ["Frankfurt"]} | fields


def check_set(slug: str, namespace: str, *checks: dict) -> dict[str, str]:
    return claim("GrafanaSyntheticMonitoring", slug, slug, namespace, checks=checks)


def authorization(request: dict) -> dict[str, str]:
    """The platform's half of Review 1, from a stack's status."""
    entry = {key: request[key] for key in ("namespace", "name", "uid")} | {"profile": "standard"}
    document = {"apiVersion": API_VERSION, "kind": "GrafanaVendingConfig", "spec": {"deletionAuthorizations": [entry]}}
    return {f"platform/delete-{request['name']}.yaml": json.dumps(document)}


def apply_branch(kube: Kube, repo: Repo) -> list[dict]:
    """Applies the output branch's own bytes, for a test that needs no Argo CD. Returns the live objects."""
    texts = [text for path, text in repo.files().items() if path.startswith("manifests/") and path.endswith(".yaml")]
    return [kube.apply(load_yaml(text), text) for text in texts]


def child(request: dict, logical_name: str) -> dict:
    """From a request's status; {} if it has no such child."""
    return next((each for each in request.get("children", []) if each["logicalName"] == logical_name), {})


def healths(request: dict) -> set[str]:
    return {each["health"] for each in request.get("children", []) if each["state"] != "Withheld"}
