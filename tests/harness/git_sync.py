"""Requests and policy for the kinds that use Git Sync."""

import json

from . import fleet

CONNECTION = {
    "title": "Dashboards",
    "type": "github",
    "description": "Reads the dashboards",
    "url": "https://git.invalid",
    "github": {"appId": "007", "installationId": "42"},
    "credential": {"remoteRef": {"key": "/git/dashboards", "property": "pem"}},
    "decrypters": ["provisioning.grafana.app"],
    "secureVersion": 1,
}
PLACE = {"url": "https://git.invalid/team/dashboards", "branch": "main", "path": "grafana"}
REPOSITORY = {
    "title": "Dashboards",
    "sync": {"enabled": True, "target": "folder", "intervalSeconds": 60},
    "workflows": [],
}


def connection(name: str, slug: str, namespace: str, **fields: object) -> dict[str, str]:
    return fleet.claim("GrafanaProvisioningConnection", name, slug, namespace, **CONNECTION | fields)


def repository(name: str, slug: str, namespace: str, type_: str, block: dict, **fields: object) -> dict[str, str]:
    settings = REPOSITORY | {"uid": name, "type": type_, type_: block, "connectionRef": {"name": "app"}} | fields
    return fleet.claim("GrafanaProvisioningRepository", name, slug, namespace, repository=settings)


def platform_file(name: str, **fields: object) -> dict[str, str]:
    document = {"apiVersion": fleet.API_VERSION, "kind": "GrafanaVendingConfig", "spec": fields}
    return {f"platform/{name}.yaml": json.dumps(document)}


def authorization(*requests: dict) -> dict[str, str]:
    """Allows the deletion of these connections, from their status."""
    entries = [{key: each[key] for key in ("namespace", "name", "uid")} for each in requests]
    entries = [entry | {"profile": "provisioning-connection"} for entry in entries]
    return platform_file("deletions", deletionAuthorizations=entries)


def consumer_profile(name: str, namespace: str) -> dict:
    """It reads the stack `central`."""
    return {
        "name": name,
        "namespace": namespace,
        "providerConfigName": "acme-cloud",
        "targets": [{"slug": "central", "region": fleet.REGION}],
        "consumer": {"name": name, "outputSecretPath": f"/consumers/{name}"},
        "scopes": ["metrics:read", "logs:read"],
    }


def project_policy(name: str, namespace: str) -> dict[str, str]:
    """What admits a GrafanaProjectContent of this name."""
    profile = {
        "name": name,
        "namespace": namespace,
        "consumerProfile": "project-reader",
        "projectStack": {"slug": "project", "region": fleet.REGION, "providerConfigName": "project"},
        "centralStack": {"slug": "central", "region": fleet.REGION},
        "projectLabel": {"name": "project", "value": "shop"},
        "git": CONNECTION,
        "repository": REPOSITORY | {"type": "github", "github": PLACE},
    }
    consumers = [consumer_profile("project-reader", namespace)]
    return platform_file("project", projectContentProfiles=[profile], stackConsumerProfiles=consumers)
