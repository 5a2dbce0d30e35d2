"""What a newcomer does wrong, and is told."""

import pytest
import yaml
from harness import fleet, git
from harness.review import write

STACK = yaml.safe_dump(yaml.safe_load(*fleet.stack("orders", "team").values()))
FILE = "enabled/orders/stack.yaml"
NETWORKS = {"tokenUseNetworkProfiles": [{"name": "standard", "allowedSubnets": ["192.0.2.0/24"]}]}


def team(slug: str = "orders", namespace: str = "team") -> dict[str, str]:
    return fleet.claim(
        "GrafanaTeamAccess", "readers", slug, namespace, team={"name": "Readers", "members": ["a@example.org"]}
    )


def problems(stackvend, tmp_path, files: dict) -> list[dict]:
    tree = write(tmp_path / "tree", fleet.policy(**NETWORKS) | {FILE: STACK} | files)
    return stackvend.json("check", tree, "--format", "json", expect=None)["diagnostics"]


@pytest.mark.parametrize(
    ("files", "code", "file", "remedy"),
    [
        (team("ordres"), "NoSuchStack", "enabled/ordres/readers.yaml", "Correct the name"),
        (team(namespace="other"), "NoSuchStack", "enabled/orders/readers.yaml", "in the namespace team"),
        (fleet.stack("orders", "team", profile="standrd"), "NotInPolicy", FILE, "Did you mean standard?"),
        (fleet.stack("orders", "team", displayName="Orders\n"), "ControlCharacter", FILE, "one line"),
        ({"enabled/maps/stack.txt": STACK}, "UnreadFile", "enabled/maps/stack.txt", ".yaml"),
        ({"enabled/orders/kustomization.yaml": "resources: []"}, "UnreadFile", FILE, "under resources"),
        ({FILE: f"```yaml\n{STACK}```\n"}, "MarkdownFence", FILE, "backticks"),
        ({FILE: f"{STACK}```\n"}, "MarkdownFence", FILE, "backticks"),
        ({FILE: STACK.replace("slug: ", "slug:\u00a0")}, "NoBreakSpace", FILE, "ordinary space"),
        ({FILE: STACK.replace("  slug: ", "\u00a0\u00a0slug: ")}, "NoBreakSpace", FILE, "ordinary space"),
        ({FILE: '{\n  // The stack\n  "kind": "x"\n}'}, "JsonComment", FILE, "Remove it"),
        ({FILE: '// The stack\n{"kind": "x"}'}, "JsonComment", FILE, "Remove it"),
        ({FILE: '{"spec": {"a": 1 // one\n}}'}, "JsonComment", FILE, "Remove it"),
    ],
)
def test_a_slip_is_named(stackvend, tmp_path, files, code, file, remedy):
    (found,) = problems(stackvend, tmp_path, files)
    assert (found["code"], found["file"]) == (code, file)
    assert remedy in found["remedy"]


@pytest.mark.parametrize("name", ["Équipe:\u00a0paiements", "a // b", "https://example.org/*"])
def test_text_that_only_looks_like_a_slip_stays_text(stackvend, tmp_path, name):
    assert problems(stackvend, tmp_path, {FILE: STACK.replace("displayName: orders", f"displayName: {name}")}) == []
    assert problems(stackvend, tmp_path, fleet.stack("orders", "team", displayName=name)) == []


def test_a_namespace_can_own_a_nested_directory_unless_a_kustomization_is_above_it(stackvend, tmp_path):
    owners = [{"namespace": "search", "paths": ["enabled/teams/search"]}]
    (text,) = fleet.stack("search", "search").values()
    files = fleet.policy(namespaceOwners=owners) | {"enabled/teams/search/stack.yaml": text}
    assert problems(stackvend, tmp_path / "own", files) == []
    for index, more in enumerate(
        [
            {
                "enabled/teams/maps/stack.yaml": text.replace('"search", "namespace"', '"maps", "namespace"').replace(
                    '"slug": "search"', '"slug": "maps"'
                )
            },
            {"enabled/teams/kustomization.yaml": "resources: [search/stack.yaml]"},
        ]
    ):
        errors = [
            each for each in problems(stackvend, tmp_path / str(index), files | more) if each["severity"] == "error"
        ]
        assert [each["code"] for each in errors] == ["NamespaceNotOwned"]
        assert ("kustomization" in errors[0]["remedy"]) == bool(index)


def test_a_plan_shows_the_fields_of_a_new_request(stackvend, repo):
    repo.push(fleet.policy() | {"enabled/README.md": ""})
    stackvend.reconcile(repo)
    write(repo.work, {FILE: STACK} | team())
    git(repo.work, "fetch", "--quiet", repo.bare, "rendered:rendered")
    plan = stackvend.run("plan", repo.work, "--against", "rendered").stdout
    fields = {"region": fleet.REGION, "organization": "acme", "team.members[0]": "a@example.org"}
    for field, value in fields.items():
        assert f'spec.{field}: (none) -> "{value}"' in plan


def test_a_new_repository_needs_no_flag_again_and_new_takes_a_namespace(stackvend, tmp_path):
    tree = tmp_path / "tree"
    stackvend.run("init", tree, "--api-group", "grafana.example.com")
    stackvend.run("new", "minimal", "billing", cwd=tree)
    stackvend.run("check", cwd=tree)
    stackvend.run("check", tree)
    stackvend.run("check", tree, "--api-group", "platform.example.org", expect=1)

    stackvend.run("new", "minimal", "search", "--namespace", "search", "-C", tree)
    request = yaml.safe_load((tree / "enabled/search/stack.yaml").read_text())
    assert (request["metadata"]["namespace"], request["spec"]["displayName"]) == ("search", "search")
