"""examples/ is a requests repository that works as its README says."""

import shutil

import pytest
from harness import ROOT

EXAMPLES = ROOT / "examples"


def stacks_in(stackvend, folder):
    done = stackvend.run("render", folder, "--assume-ready")
    assert done.stderr == ""
    children = stackvend.json("render", folder, "--assume-ready", "-o", "json")
    stacks = [child for child in children if child["kind"] == "Stack" and child["apiVersion"].startswith("cloud.")]
    return {stack["metadata"]["name"] for stack in stacks if "Create" in stack["spec"]["managementPolicies"]}


def test_only_the_enabled_stacks_are_live(stackvend):
    assert stacks_in(stackvend, EXAMPLES) == {
        "checkoutprod",
        "checkoutstaging",
        "paymentsdev",
        "searchdev",
        "warehouseprod",
    }


@pytest.mark.parametrize("base", sorted(path.name for path in (EXAMPLES / "catalog").iterdir()))
def test_a_copy_of_a_catalog_base_is_accepted(stackvend, tmp_path, base):
    shutil.copytree(EXAMPLES / "platform", tmp_path / "repo/platform")
    shutil.copytree(EXAMPLES / "catalog" / base, tmp_path / "repo/enabled/team")
    if base != "ladder" and not (EXAMPLES / "catalog" / base / "stack.yaml").exists():  # it adds to this stack
        shutil.copytree(EXAMPLES / "catalog/minimal", tmp_path / "repo/enabled/minimal")
    assert len(stacks_in(stackvend, tmp_path / "repo")) == (2 if base == "ladder" else 1)
    assert f"| `{base}` |" in (EXAMPLES / "README.md").read_text()
