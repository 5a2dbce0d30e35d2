"""Each example of the reference passes `check`, given its policy and its stack."""

import shutil
from collections import Counter

import pytest
import yaml
from harness import git_sync, read_files
from harness.more_kinds import NAMESPACE, reference_repository, texts
from harness.review import write

# The shipped policy has no project profile, and so refuses its own example.
PROJECT_POLICY = git_sync.project_policy("example-project-content", "example-projects")


def test_every_example_passes_check(stackvend, shared, tmp_path):
    catalog, kinds, refusals = shared / "reference-catalog", set(), {}
    minimal = (catalog / "minimal/stack.yaml").read_text()
    for entry in sorted(path for path in catalog.iterdir() if path.is_dir() and path.name != "policy"):
        tree = tmp_path / entry.name
        shutil.copytree(catalog / "policy", tree / "platform")
        shutil.copytree(entry, tree / "enabled/team")
        write(tree, PROJECT_POLICY)
        documents = [(path, each) for path, text in read_files(entry).items() for each in yaml.safe_load_all(text)]
        for path, each in documents:
            if each["kind"] == "GrafanaVendingConfig":
                shutil.move(tree / "enabled/team" / path, tree / "platform")
                listing = (entry / "kustomization.yaml").read_text().replace(f"  - {path}\n", "")
                write(tree, {"enabled/team/kustomization.yaml": listing})
        specs = [each["spec"] for _, each in documents if "spec" in each]
        for slug in {spec["stackRef"]["name"] for spec in specs if "stackRef" in spec} - {s.get("slug") for s in specs}:
            write(tree, {f"enabled/{slug}/stack.yaml": minimal.replace("replacewithunique01", slug)})

        done = stackvend.run("check", tree, expect=None)
        if done.returncode != 0:
            refusals[entry.name] = done.stdout + done.stderr
            continue
        children = stackvend.json("render", tree, "--assume-ready", "-o", "json")
        kinds |= {child["metadata"]["annotations"]["stackvend/request"].split("/")[0] for child in children}
    assert refusals == {}
    # A ladder's children belong to the requests that it expands to.
    assert len(kinds - {"GrafanaStackLadder"}) == 11


def test_the_later_examples_give_the_children_that_the_reference_has(stackvend, shared, tmp_path):
    tree = write(tmp_path / "tree", reference_repository(shared))
    report = stackvend.json("check", tree, "--format", "json")
    assert Counter(each["code"] for each in report["diagnostics"] if each["file"].startswith("enabled/alerting")) == {
        "GrafanaRejects": 2
    }
    children = stackvend.json("render", tree, "--assume-ready", "-o", "json")
    counts = Counter(each["metadata"]["annotations"]["stackvend/request"].removeprefix("Grafana") for each in children)
    assert {request: count for request, count in counts.items() if not request.startswith("CloudStack")} == {
        "AlertingBundle/example-alerts": 5,
        "AlertingRouting/replacewithunique02": 4,
        "AlertingRouting/replacewithirm01": 2,
        "OnCall/replacewithunique02": 7,
        "OnCall/replacewithoncall01": 7,
        "OnCall/replacewithirm01": 8,
        "DatasourceAccess/shared-metrics": 3,
        "ServiceAccounts/replacewithunique01": 4,
        "PDC/example-pdc": 3,
        "CloudIntegrations/replacewithunique09": 6,
        "FrontendObservability/replacewithunique01": 1,
        "StackInventory/example-stack-inventory": 5,
        "ML/replacewithunique01": 3,
        "Asserts/exampleasserts01": 9,
        "AssistantGovernance/assistant-example": 3,
        "AgentObservability/example-agent-observability": 5,
    }
    names = {each["metadata"]["name"] for each in children}
    assert {
        "replacewithoncall01-oncall-user-cc8b5190",
        "example-pdc-pdc-5a2e5fd9-token-0",
        "example-pdc-datasource-cfbdb46d",
        "example-agent-observability-evaluation-rule-80d0a55f",
        "exampleasserts01-log-config-72c96f832d192f9dff32c3d58421b5b59838c6152b543f0c96f60403f2b8df50",
    } <= names


@pytest.mark.parametrize("name", ["pdc", "cloud-integrations", "frontend-observability"])
def test_a_policy_that_widens_an_organization_is_a_conflict(stackvend, shared, tmp_path, name):
    shipped = {f"platform/more-{name}.yaml": (shared / f"more-kinds/policy/{name}.yaml").read_text()}
    tree = write(tmp_path / "tree", reference_repository(shared) | shipped)
    assert "PolicyConflict" in stackvend.run("check", tree, expect=1).stderr


def test_the_example_in_another_namespace_is_accepted_as_it_is(stackvend, shared, tmp_path):
    files = reference_repository(shared)
    stack = "enabled/replacewithunique03/stack.yaml"
    files |= texts(shared / "more-kinds/catalog/agent-observability", "enabled/agent-observability/")
    files[stack] = files[stack].replace(NAMESPACE, "example-platform")
    stackvend.run("check", write(tmp_path / "tree", files))
