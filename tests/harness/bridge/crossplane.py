"""One reconcile of a managed resource, in the order of crossplane-runtime 2.1 and upjet 2.2."""

import json
from dataclasses import dataclass, field

from ..grafana import PROBES, StandIn
from ..provider import now
from .arguments import arguments, camel, for_older_provider, observation, parameters, resource_of, type_of
from .plugin import Plugin, ProviderError

EXTERNAL_NAME = "crossplane.io/external-name"
NAMED_BY = {"cloud/Stack": "slug", "enterprise/RoleAssignment": "role_uid"}


@dataclass
class Live:
    """An object in the cluster: what Argo CD applied, and what its controller has written beside that."""

    manifest: dict
    uid: str
    created: str = field(default_factory=now)
    generation: int = 1
    deleted: bool = False
    maker: str = ""  # the key of the ExternalSecret that generates it
    late_fields: dict = field(default_factory=dict)
    annotations: dict = field(default_factory=dict)
    finalizers: list = field(default_factory=list)
    status: dict = field(default_factory=dict)
    state: dict | None = None
    changes: dict = field(default_factory=dict)  # by its last plan, each value before and after
    error: str = ""

    @property
    def spec(self) -> dict:
        spec = self.manifest["spec"]
        return spec | {"forProvider": self.late_fields | spec["forProvider"]} if self.late_fields else spec

    def allows(self, action: str) -> bool:
        return bool({"*", action} & set(self.spec["managementPolicies"]))

    def set_condition(self, type_: str, holds: bool, reason: str) -> None:
        others = [each for each in self.status.get("conditions", []) if each["type"] != type_]
        new = {"type": type_, "status": str(holds), "reason": reason, "observedGeneration": self.generation}
        self.status["conditions"] = sorted([*others, new], key=lambda each: each["type"])

    def as_object(self) -> dict:
        metadata = self.manifest["metadata"] | {
            "uid": self.uid,
            "generation": self.generation,
            "creationTimestamp": self.created,
            "finalizers": self.finalizers,
        }
        metadata["annotations"] = metadata["annotations"] | self.annotations
        if self.deleted:
            metadata["deletionTimestamp"] = self.created
        return self.manifest | {"metadata": metadata, "spec": self.spec, "status": self.status}


class Crossplane:
    def __init__(self, plugin: Plugin, grafana: StandIn, objects: dict[str, Live], secrets: dict[str, dict]) -> None:
        self.plugin, self.grafana, self.objects, self.secrets = plugin, grafana, objects, secrets
        self.actions: list[str] = []  # such as "create oss/Team/a-team"

    def _get(self, kind: str, name: str) -> Live:
        for key, live in self.objects.items():
            if key.endswith(f"/{kind}/{name}"):
                return live
        raise ProviderError(f"there is no {kind} {name}")

    def _secret(self, reference: dict) -> str:
        if reference["key"] not in self.secrets.get(reference["name"], {}):
            raise ProviderError(f"the Secret {reference['name']} has no {reference['key']}")
        return self.secrets[reference["name"]][reference["key"]]

    def _resolve(self, kind: str, reference, target: str) -> object:
        if kind == "probe":
            return PROBES[reference]
        if kind == "Secret":
            return self.secrets.get(reference["name"], {}).get(reference["key"])
        referred = self._get(kind, reference["name"])
        if target == "stack_slug":
            return referred.spec["forProvider"]["slug"]
        if not referred.state:
            raise ProviderError(f"{kind} {reference['name']} does not exist yet")
        return referred.state["id" if kind in ("Stack", "Team") else "uid"]

    def _configure(self, live: Live) -> None:
        config = self._get("ProviderConfig", live.spec["providerConfigRef"]["name"]).spec
        settings = json.loads(self._secret(config["credentials"]["secretRef"]))
        if "stackSecretRef" in config:
            settings["url"] = self._secret(config["stackSecretRef"] | {"key": "url"})
            settings["stack_id"] = int(self._secret(config["stackSecretRef"] | {"key": "id"}))
            settings["fleet_management_url"] = self.grafana.url
        settings |= {name: config[camel(name)] for name in ("sm_url", "stack_id") if camel(name) in config}
        self.plugin.configure(settings | {"cloud_api_url": self.grafana.url, "k6_url": self.grafana.url})

    def _config(self, live: Live, fields: dict) -> dict:
        config = arguments(self.plugin.schemas[resource_of(live.manifest)], fields, self._resolve)
        config |= {name: self.grafana.url for name in ("k6_api_url", "stack_sm_api_url") if name in config}
        return config | for_older_provider(live.manifest, self.grafana.organization_token)

    def _publish(self, live: Live) -> None:
        if "writeConnectionSecretToRef" not in live.spec:
            return
        secret = self.secrets.setdefault(live.spec["writeConnectionSecretToRef"]["name"], {})
        state, attributes = live.state or {}, self.plugin.schemas[resource_of(live.manifest)]["attributes"]
        secret |= {
            f"attribute.{name}": state[name]
            for name in state
            if attributes.get(name, {}).get("sensitive") and state[name]
        }
        if state and type_of(live.manifest) == "cloud/Stack":
            secret |= {"url": state["url"], "id": state["id"]}
        if state and type_of(live.manifest) == "sm/Installation":
            secret["smCredentials"] = json.dumps(
                {"sm_access_token": state["sm_access_token"], "sm_url": state["stack_sm_api_url"]}
            )

    def _keep(self, live: Live, state: dict) -> None:
        live.state = state
        name = state["metadata"]["uid"] if "metadata" in state else state[NAMED_BY.get(type_of(live.manifest), "id")]
        live.annotations[EXTERNAL_NAME] = name
        self._publish(live)

    def _late_initialize(self, live: Live) -> None:
        for name, attribute in self.plugin.schemas[resource_of(live.manifest)]["attributes"].items():
            wanted = attribute.get("optional") and not attribute.get("sensitive") and name not in ("id", "org_id")
            if wanted and live.state.get(name) and camel(name) not in live.spec["forProvider"]:
                live.late_fields[camel(name)] = live.state[name]
                live.generation += 1

    def _reconcile(self, key: str, live: Live) -> None:
        resource = resource_of(live.manifest)
        self._configure(live)
        config = self._config(live, parameters(live.spec))
        name = live.as_object()["metadata"]["annotations"].get(EXTERNAL_NAME)
        prior = live.state or (config | {"id": name} if name else None)
        state = prior and self.plugin.read(resource, prior)
        if live.deleted:
            if state:
                self.plugin.apply(self.plugin.plan(resource, state, None))
                self.actions.append(f"delete {key}")
            live.finalizers = []
            return
        if not state:
            live.state = None
            if not live.allows("Create"):
                raise ProviderError("the external resource does not exist")
            self._publish(live)
            self._keep(live, self.plugin.apply(self.plugin.plan(resource, None, config)))
            self.actions.append(f"create {key}")
            live.set_condition("Ready", False, "Creating")
            return

        self._keep(live, state)
        live.status["atProvider"] = observation(self.plugin.schemas[resource], state)
        live.set_condition("Ready", True, "Available")
        if live.allows("LateInitialize"):
            self._late_initialize(live)
        enforced = self._config(live, live.spec["forProvider"])
        config = {
            name: enforced.get(name) if enforced.get(name) not in (None, []) or not config.get(name) else state[name]
            for name in config | enforced
        }
        plan = self.plugin.plan(resource, state, config)
        live.changes = plan.changes()
        if live.changes and live.allows("Update"):
            if plan.replaced_by:
                raise ProviderError(f"refuse to update: a change of {plan.replaced_by} requires replacing it")
            self._keep(live, self.plugin.apply(plan))
            self.actions.append(f"update {key}")

    def reconcile(self, key: str, live: Live) -> None:
        live.error = ""
        if live.deleted and not live.allows("Delete"):
            live.finalizers = []
            return
        live.finalizers = ["finalizer.managedresource.crossplane.io"]
        try:
            self._reconcile(key, live)
        except ProviderError as error:
            live.error = str(error)
        live.set_condition("Synced", not live.error, "ReconcileError" if live.error else "ReconcileSuccess")
