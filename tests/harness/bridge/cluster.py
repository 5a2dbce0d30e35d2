"""A cluster in memory, for one namespace: Argo CD, External Secrets with its store, and the provider."""

import itertools
import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from ..grafana import StandIn
from ..templates import TemplateError, Templates
from .arguments import is_managed, type_of
from .crossplane import EXTERNAL_NAME, Crossplane, Live
from .plugin import Plugin

ORGANIZATION = "grafana/ProviderConfig/acme-cloud"


def key_of(manifest: dict) -> str:
    return f"{type_of(manifest)}/{manifest['metadata']['name']}"


class Cluster:
    def __init__(self, plugin: Plugin, grafana: StandIn, templates: Templates) -> None:
        credentials = {"credentials": {"secretRef": {"name": "acme-cloud", "key": "credentials"}}}
        self.objects = {ORGANIZATION: Live({"spec": credentials}, "organization")}
        self.secrets = {
            "acme-cloud": {"credentials": json.dumps({"cloud_access_policy_token": grafana.organization_token})}
        }
        self.store: dict[str, dict] = {}
        self.pushed: list[dict] = []  # every document that the store was ever given
        self.crossplane = Crossplane(plugin, grafana, self.objects, self.secrets)
        self.ahead = timedelta()  # of the real clock, which the provider and the stand-in go by
        self._templates, self._uids = templates, itertools.count()

    def lose(self) -> None:
        """Every object and Secret goes but the prerequisites. Grafana and the secret store hear nothing of it."""
        for key, live in self.ours().items():
            del self.objects[key]
            self._drop_secret_of(live)

    def _drop_secret_of(self, live: Live) -> None:
        self.secrets.pop(
            (live.spec.get("writeConnectionSecretToRef") or live.spec.get("target") or {}).get("name"), None
        )

    def now(self) -> str:
        return (datetime.now(UTC) + self.ahead).strftime("%FT%TZ")

    def ours(self) -> dict[str, Live]:
        return {key: live for key, live in self.objects.items() if key != ORGANIZATION}

    def sync(self, manifests: Iterable[dict]) -> None:
        wanted = {key_of(each): each for each in manifests}
        for key, live in self.ours().items():
            options = live.manifest["metadata"]["annotations"].get("argocd.argoproj.io/sync-options", "")
            live.deleted |= (live.maker or key) not in wanted and "Prune=false" not in options
        for manifest in wanted.values():
            self._apply(manifest)

    def _apply(self, manifest: dict, maker: str = "") -> None:
        # The Application ignores a later change of the external name.
        name = {EXTERNAL_NAME: manifest["metadata"]["annotations"].get(EXTERNAL_NAME, "")}
        new = Live(manifest, f"uid-{next(self._uids)}", annotations=name, maker=maker)
        live = self.objects.setdefault(key_of(manifest), new)
        live.generation += manifest["spec"] != live.manifest["spec"]
        live.manifest = manifest

    def run_controllers(self) -> None:
        for key, live in self.ours().items():
            if is_managed(live.manifest):
                self.crossplane.reconcile(key, live)
            elif live.manifest["kind"] != "ProviderConfig":
                self._run_external_secrets(live)
            if live.deleted and not live.finalizers:
                del self.objects[key]
                self._drop_secret_of(live)

    def _run_external_secrets(self, live: Live) -> None:
        live.error = ""
        try:
            (self._push if live.manifest["kind"] == "PushSecret" else self._fetch)(live)
            live.status |= {"syncedResourceVersion": f"{live.generation}-hash", "refreshTime": self.now()}
        except (KeyError, TemplateError) as error:
            live.error = repr(error)
        live.set_condition("Ready", not live.error, "Errored" if live.error else "Synced")

    def _push(self, live: Live) -> None:
        (match,) = (each["match"] for each in live.spec["data"])
        key, deletes = match["remoteRef"]["remoteKey"], live.spec["deletionPolicy"] == "Delete"
        live.finalizers = ["pushsecret.externalsecrets.io/finalizer"] if deletes and not live.deleted else []
        if live.deleted:
            if deletes:
                self.store.pop(key, None)
            return
        source = self.secrets[live.spec["selector"]["secret"]["name"]]
        self.store[key] = json.loads(self._templates.run(live.spec["template"]["data"][match["secretKey"]], source))
        self.pushed.append(self.store[key])
        live.status["syncedPushSecrets"] = {"SecretStore/store": {key: {}}}

    def _fetch(self, live: Live) -> None:
        values = {
            each["secretKey"]: self.store[each["remoteRef"]["key"]][each["remoteRef"]["property"]]
            for each in live.spec["data"]
        }
        target = live.spec["target"]
        form = target.get("template", {})
        if "manifest" in target and not live.deleted:
            metadata = form["metadata"] | {"name": target["name"], "namespace": live.manifest["metadata"]["namespace"]}
            spec = json.loads(self._templates.run(form["templateFrom"][0]["literal"], values))
            self._apply(target["manifest"] | {"metadata": metadata, "spec": spec}, key_of(live.manifest))
        filled = {key: self._templates.run(text, values) for key, text in form.get("data", {}).items()}
        self.secrets[target["name"]] = filled or values
