"""The reference's later examples, each with a stack, as one requests repository."""

from pathlib import Path

import yaml

from . import read_files

NAMESPACE = "grafana-vending"


def texts(folder: Path, prefix: str) -> dict[str, str]:
    return {path: data.decode() for path, data in read_files(folder, prefix).items()}


def reference_repository(shared: Path) -> dict[str, str]:
    files = texts(shared / "reference-catalog/policy", "platform/")
    for path, text in texts(shared / "more-kinds/policy", "platform/more-").items():
        document = yaml.safe_load(text)
        document["spec"].pop("organizations", None)  # which contradicts the other policies
        files[path] = yaml.safe_dump(document)
    files |= texts(shared / "more-kinds/catalog", "enabled/")
    # Its stack is that of another example, which has it in another namespace.
    agents = "enabled/agent-observability/agent-observability.yaml"
    files[agents] = files[agents].replace("example-platform", NAMESPACE)
    # The routing example pages a rotation that the catalog lacks.
    files["enabled/pager/oncall.yaml"] = files["enabled/oncall/oncall.yaml"].replace(
        "replacewithoncall01", "replacewithunique02"
    )

    requests = [
        each for path, text in files.items() if path.startswith("enabled/") for each in yaml.safe_load_all(text)
    ]
    slugs = {each["spec"]["stackRef"]["name"] for each in requests if "spec" in each}
    minimal = yaml.safe_load((shared / "reference-catalog/minimal/stack.yaml").read_text())
    for slug in slugs:
        minimal["metadata"] = {"name": slug, "namespace": NAMESPACE}
        minimal["spec"] |= {
            "slug": slug,
            "baselineDashboards": {"enabled": False},
            "telemetryAccess": {"enabled": False},
        }
        files[f"enabled/{slug}/stack.yaml"] = yaml.safe_dump(minimal)
    return files
