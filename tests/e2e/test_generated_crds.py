"""The CRDs that the tests generate, held against the real ones."""

import pytest
from harness.crds import HAS_REAL_CRDS, REAL_CRDS, generated_crds
from harness.support import load_yaml


def outline(crd: dict, version: str) -> tuple[tuple, set[str]]:
    """What a client addresses, and the fields under `spec`."""
    served = next(each for each in crd["spec"]["versions"] if each["name"] == version)
    spec = served["schema"]["openAPIV3Schema"].get("properties", {}).get("spec", {})
    names = crd["spec"]["names"]["kind"], crd["spec"]["scope"], served["served"], served.get("subresources") or {}
    return names, set(spec.get("properties", {}))


def test_each_generated_crd_agrees_with_the_real_one():
    if not HAS_REAL_CRDS:
        pytest.skip(f"no real CRDs at {REAL_CRDS}, so no test validated a field below spec; set STACKVEND_CRDS")
    loaded = (load_yaml(path.read_text()) for folder in REAL_CRDS for path in folder.rglob("*.yaml"))
    real = {crd["metadata"]["name"]: crd for crd in loaded}
    for crd in generated_crds():
        name, version = crd["metadata"]["name"], crd["spec"]["versions"][0]["name"]
        (our_names, our_fields), (names, fields) = outline(crd, version), outline(real[name], version)
        assert our_names == names, name
        assert our_fields <= fields, name
