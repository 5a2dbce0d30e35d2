"""`check`, on working trees and against a real output branch."""

import pytest
from harness import git
from harness.fleet import policy, stack
from harness.review import AGAINST, checkout, write

YAML_STACK = """\
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata: {name: alpha, namespace: team}
spec:
  displayName: Alpha
  slug: alpha
  region: prod-eu-west-2
  usage: development
  organization: acme
"""
MISSPELT = {"enabled/alpha/stack.yaml": YAML_STACK + "  profil: standard\n"}


def test_a_clean_tree_passes_from_any_of_its_directories(stackvend, repo):
    repo.push(policy() | stack("alpha", "team"))
    for folder in (repo.work, repo.work / "enabled/alpha"):
        done = stackvend.run("check", cwd=folder)
        assert (done.stdout, done.stderr) == ("1 request checked: 0 errors, 0 warnings\n", "")


def test_every_error_is_reported_in_one_run(stackvend, tmp_path):
    tree = write(tmp_path / "tree", policy() | MISSPELT | stack("beta", "team", displayName=7))
    report = stackvend.json("check", tree, "--format", "json", expect=1)
    assert (report["ok"], report["errors"], report["requests"]) == (False, 2, 2)
    first, second = report["diagnostics"]
    assert (first["file"], first["line"], first["column"]) == ("enabled/alpha/stack.yaml", 10, 3)
    assert (first["field"], second["field"]) == ("spec.profil", "spec.displayName")
    assert "profile" in first["remedy"]
    lines = stackvend.run("check", tree, expect=1).stderr.splitlines()
    assert len(lines) == 2
    assert lines[0].startswith("enabled/alpha/stack.yaml:10:3: spec.profil: ")
    assert lines[0].endswith(f"[{first['code']}]")


def test_a_terminal_gets_the_line_a_caret_and_colour(stackvend, tmp_path):
    tree = write(tmp_path / "tree", policy() | MISSPELT)
    assert "\x1b[1;31m" in stackvend.on_terminal("check", tree)
    plain = stackvend.on_terminal("check", tree, env={"NO_COLOR": "1"})
    assert "\x1b" not in plain
    assert "     10 |   profil: standard\n        |   ^\n" in plain


@pytest.mark.parametrize(
    "files",
    [
        {"enabled/a/secret.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: hunter2}}"},
        {"enabled/a/kustomization.yaml": "resources: ['https://me:hunter2@git.invalid/base']"},
        {"enabled/a/broken.yaml": "clientSecret: 'hunter2"},
        policy(ssoProfiles=[{"name": "a", "oauth2Settings": {"clientSecret": "hunter2"}, "typo": 1}]),
    ],
)
def test_a_terminal_never_gets_a_line_that_may_hold_a_secret(stackvend, tmp_path, files):
    tree = write(tmp_path / "tree", policy() | MISSPELT | files)
    shown = stackvend.on_terminal("check", tree)
    assert next(iter(files)) in shown
    assert "hunter2" not in shown


def test_annotations_are_escaped_and_name_related_places(stackvend, repo):
    files = policy() | {"enabled/a,b%:\nc/stack.yaml": YAML_STACK, "enabled/z/stack.yaml": YAML_STACK}
    write(repo.work / "grafana", files)
    *commands, summary = stackvend.run("check", repo.work / "grafana", "--format=github", expect=1).stdout.splitlines()
    assert "checked" in summary
    assert all(line.startswith(("::error file=grafana/", "::notice file=grafana/")) for line in commands)
    assert any(line.startswith("::notice") for line in commands)
    assert any("file=grafana/enabled/a%2Cb%25%3A%0Ac/stack.yaml,line=" in line for line in commands)


def test_against_adds_the_rules_of_the_ledger_and_adopts_its_settings(stackvend, repo):
    repo.push(policy() | stack("alpha", "team"), branch="trunk")
    stackvend.reconcile(repo, "--branch", "trunk", "--default-namespace", "other")
    tree = checkout(repo, stack("alpha", "team", usage="production"))
    stackvend.run("check", tree)
    report = stackvend.json("check", tree / "enabled", *AGAINST, "--format", "json", expect=1)
    assert [(each["code"], each["field"]) for each in report["diagnostics"]] == [("Immutable", "spec.usage")]
    assert "other" in stackvend.run("check", tree, *AGAINST, "--default-namespace", "third", expect=2).stderr


def test_a_wrong_ref_names_the_fix(stackvend, repo, tmp_path):
    repo.push(policy() | stack("alpha", "team"))
    tree = checkout(repo)
    assert "--allow-unpublished" in stackvend.run("check", tree, *AGAINST, expect=2).stderr
    stackvend.run("check", tree, *AGAINST, "--allow-unpublished")
    stackvend.run("check", tree, "--against", "main", "--allow-unpublished", expect=2)

    stackvend.reconcile(repo)
    checkout(repo)
    git(tree, "tag", "old")
    for ref in ("origin/main", "old", "rendered", "origin/rendred"):
        done = stackvend.run("check", tree, "--against", ref, "--allow-unpublished", expect=2)
        assert "Use --against origin/rendered." in done.stderr
    loose = write(tmp_path / "loose", policy())
    assert "Git repository" in stackvend.run("check", loose, *AGAINST, expect=2).stderr
