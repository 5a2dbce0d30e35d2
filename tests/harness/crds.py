"""The lab's CRDs: the real ones where they are at hand, or ones generated from the types that stackvend renders."""

import os
from pathlib import Path

from .provider import ask
from .support import SHARED

_FOLDERS = os.environ.get("STACKVEND_CRDS") or f"{SHARED / 'crds'}:{SHARED / 'more-kinds/crds'}"
REAL_CRDS = [Path(folder).resolve() for folder in _FOLDERS.split(":")]
HAS_REAL_CRDS = all(folder.is_dir() for folder in REAL_CRDS)

SPEC = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"
REPORTED = "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/atProvider/properties"


def add_field(name: str, schema: dict) -> dict:
    return {"op": "add", "path": f"{SPEC}/properties/forProvider/properties/{name}", "value": schema}


def drop_requirement(name: str) -> list[dict]:
    """Removes the first rule, and fails if that is another field's."""
    rule = f"{SPEC}/x-kubernetes-validations/0"
    return [
        {"op": "test", "path": f"{rule}/message", "value": f"spec.forProvider.{name} is a required parameter"},
        {"op": "remove", "path": rule},
    ]


STRING_SET = {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"}

# Where the provider that stackvend needs differs from the real CRDs at hand (v2.13.0), as JSON patches by CRD name.
CRD_PATCHES: dict[str, list[dict]] = {
    "teams.oss.grafana.m.crossplane.io": [add_field("admins", STRING_SET)],  # since v2.14.0
    "installations.k6.grafana.m.crossplane.io": drop_requirement("cloudAccessPolicyTokenSecretRef"),
    "integrations.oncall.grafana.m.crossplane.io": [
        {"op": "add", "path": f"{REPORTED}/inboundEmail", "value": {"type": "string"}}
    ],
    "loadtests.k6.grafana.m.crossplane.io": [add_field("k6Version", {"type": "string"})],
}

ANYTHING = {"x-kubernetes-preserve-unknown-fields": True}
MANAGED_FIELDS = "forProvider initProvider managementPolicies providerConfigRef writeConnectionSecretToRef"
SPEC_FIELDS = {
    "ExternalSecret": "data dataFrom refreshInterval refreshPolicy secretStoreRef target",
    "PushSecret": "data deletionPolicy refreshInterval secretStoreRefs selector template updatePolicy",
    "ProviderConfig": "cloudProviderUrl connectionsApiUrl credentials smUrl stackId stackSecretRef url",
}


def definition(group: str, version: str, kind: str, plural: str, schema: dict, has_status: bool = True) -> dict:
    served = {"name": version, "served": True, "storage": True, "subresources": {"status": {}} if has_status else {}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [served | {"schema": {"openAPIV3Schema": {"type": "object", **schema}}}],
        },
    }


def generated_crds() -> list[dict]:
    """They know the fields directly under `spec`, and take anything below those."""
    crds = [
        definition("argoproj.io", "v1alpha1", kind, kind.lower() + "s", ANYTHING, has_status=kind == "ApplicationSet")
        for kind in ("Application", "ApplicationSet", "AppProject")
    ]
    for group, version, kind, plural in ask("types"):
        fields = MANAGED_FIELDS.replace("initProvider", "") if ".o." in group else SPEC_FIELDS.get(kind, MANAGED_FIELDS)
        spec = {"type": "object", "properties": dict.fromkeys(fields.split(), ANYTHING)}
        crds.append(definition(group, version, kind, plural, {"properties": {"spec": spec, "status": ANYTHING}}))
    return crds
