"""Each example of the reference passes `check`, given its policy and its stack."""

import shutil

import yaml
from harness import git_sync, read_files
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
