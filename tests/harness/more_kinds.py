"""The reference's later examples, each with a stack, as one requests repository."""

from pathlib import Path

import yaml

from . import read_files

ENTRIES = ["alerting-bundle", "alerting-routing", "oncall", "datasource-access", "service-accounts", "pdc"]
POLICIES = ["service-accounts", "pdc"]


def texts(folder: Path, prefix: str) -> dict[str, str]:
    return {path: data.decode() for path, data in read_files(folder, prefix).items()}


def reference_repository(shared: Path) -> dict[str, str]:
    files = texts(shared / "reference-catalog/policy", "platform/")
    for name in POLICIES:
        document = yaml.safe_load((shared / f"more-kinds/policy/{name}.yaml").read_text())
        document["spec"].pop("organizations", None)  # which contradicts the other policies
        files[f"platform/more-{name}.yaml"] = yaml.safe_dump(document)
    for entry in ENTRIES:
        files |= texts(shared / "more-kinds/catalog" / entry, f"enabled/{entry}/")
    # The routing example pages a rotation that the catalog lacks.
    files["enabled/pager/oncall.yaml"] = files["enabled/oncall/oncall.yaml"].replace(
        "replacewithoncall01", "replacewithunique02"
    )

    requests = [
        each for path, text in files.items() if path.startswith("enabled/") for each in yaml.safe_load_all(text)
    ]
    stacks = {each["spec"]["stackRef"]["name"]: each["metadata"]["namespace"] for each in requests if "spec" in each}
    minimal = yaml.safe_load((shared / "reference-catalog/minimal/stack.yaml").read_text())
    for slug, namespace in stacks.items():
        minimal["metadata"] = {"name": slug, "namespace": namespace}
        minimal["spec"] |= {
            "slug": slug,
            "baselineDashboards": {"enabled": False},
            "telemetryAccess": {"enabled": False},
        }
        files[f"enabled/{slug}/stack.yaml"] = yaml.safe_dump(minimal)
    return files
