"""Where the provider that stackvend needs differs from the CRDs that the tests have (provider-grafana v2.13.0)."""

SPEC = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"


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

# JSON patches by CRD name. The lab applies them as it starts.
CRD_PATCHES: dict[str, list[dict]] = {
    "teams.oss.grafana.m.crossplane.io": [add_field("admins", STRING_SET)],  # since v2.14.0
    "installations.k6.grafana.m.crossplane.io": drop_requirement("cloudAccessPolicyTokenSecretRef"),
    "loadtests.k6.grafana.m.crossplane.io": [add_field("k6Version", {"type": "string"})],
}
