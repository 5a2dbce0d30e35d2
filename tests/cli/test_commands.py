"""Settings, exit statuses, `render` and `status`."""

import json
import os
from pathlib import Path

import pytest
import yaml
from harness import ROOT, read_files
from harness.fleet import policy, stack


def write(folder: Path, files: dict) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture
def tree(tmp_path) -> Path:
    return write(tmp_path / "tree", policy() | stack("alpha", "team"))


def test_render_gives_the_same_children_as_yaml_as_json_and_as_reconcile(stackvend, tree, repo):
    children = stackvend.json("render", tree, "-o", "json")
    assert children == list(yaml.safe_load_all(stackvend.run("render", cwd=tree).stdout))
    repo.push(read_files(tree))
    stackvend.reconcile(repo)
    assert children
    assert sorted(children, key=str) == sorted(repo.manifests().values(), key=str)


def test_assume_ready_opens_every_gate(stackvend, shared, tmp_path):
    catalog = shared / "reference-catalog"
    files = read_files(catalog / "policy", "platform") | read_files(catalog / "minimal", "enabled/minimal")
    tree = write(tmp_path / "tree", files)
    assert len(stackvend.json("render", tree, "-o", "json")) == 6
    assert len(stackvend.json("render", tree, "-o", "json", "--assume-ready")) == 19


def test_a_refusal_goes_to_stderr_and_the_rest_to_stdout(stackvend, tree):
    children = stackvend.json("render", tree, "-o", "json")
    write(tree, stack("beta", "team", regoin="x"))
    done = stackvend.run("render", tree, "-o", "json", expect=1)
    assert json.loads(done.stdout) == children
    assert done.stderr.startswith("enabled/beta/stack.yaml:1:")


def test_render_of_an_empty_directory_is_still_json(stackvend, tmp_path):
    (tmp_path / "empty").mkdir()
    assert stackvend.json("render", tmp_path / "empty", "-o", "json", expect=1) == []


@pytest.mark.parametrize("link", ["enabled/beta", "enabled/beta/stack.yaml"])
def test_render_follows_no_symlink(stackvend, tree, tmp_path, link):
    outside = write(tmp_path / "outside", stack("beta", "team"))
    (tree / link).parent.mkdir(exist_ok=True)
    (tree / link).symlink_to(outside / link)
    os.mkfifo(tree / "enabled/alpha/pipe.yaml")
    done = stackvend.run("render", tree, expect=1)
    assert "name: alpha" in done.stdout
    assert "name: beta" not in done.stdout
    assert link in done.stderr


def test_a_flag_beats_the_environment_which_beats_the_file(stackvend, tmp_path):
    ((name, text),) = stack("alpha", "unused").items()
    request = json.loads(text)
    del request["metadata"]["namespace"]
    tree = write(tmp_path / "tree", policy() | {name: json.dumps(request)})
    config = write(tmp_path, {"c.yaml": "default-namespace: file\noutput: json\npoll: 5s\n"}) / "c.yaml"

    def namespace(*args, **env):
        return stackvend.json("render", tree, *args, env=env)[0]["metadata"]["namespace"]

    assert namespace("-o", "json") == "grafana-vending"
    assert namespace(STACKVEND_CONFIG=str(config)) == "file"
    assert namespace("--config", config, STACKVEND_DEFAULT_NAMESPACE="variable") == "variable"
    assert namespace("--config", config, "--default-namespace=flag", STACKVEND_DEFAULT_NAMESPACE="variable") == "flag"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("pol: 5s", 'unknown key "pol"'), ("branch: 1.10", "quotes"), ("- a", "one map"), ("a: [", "c.yaml:")],
)
def test_a_bad_config_file_is_named(stackvend, tree, text, complaint):
    write(tree, {"c.yaml": text})
    assert complaint in stackvend.run("render", "--config", "c.yaml", cwd=tree, expect=2).stderr


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("", "serve"),
        ("nonsense", "nonsense"),
        ("render --nonsense", "--nonsense"),
        ("render missing", "not a directory"),
        ("render -o xml", "yaml, json"),
        ("render --now today", "2030-01-20T00:00:00Z"),
        ("render --observed missing", "cannot read"),
        ("render --default-namespace Upper", "DNS label"),
        ("status --state missing", "does not exist"),
        ("reconcile --state s", "STACKVEND_REPO"),
        ("reconcile --state s --repo r --branch a..b", "--branch"),
        ("reconcile --state s --repo r --git-token-file missing", "--git-token-file"),
        ("reconcile --state s --repo https://me:hunter2@127.0.0.1:1/r", "--git-token-file"),
        ("serve --state s --repo r --poll 60", "duration"),
        ("serve --state s --repo r --listen 8080", "HOST:PORT"),
        ("serve --state s --repo r --listen 127.0.0.1:99999", "HOST:PORT"),
        ("serve --state s --repo r --webhook-secret-file /dev/null", "is empty"),
        ("serve --state s --repo r --now 2030-01-01T00:00:00Z", "--now"),
    ],
)
def test_wrong_usage_exits_2_and_says_why(stackvend, line, complaint):
    done = stackvend.run(*line.split(), expect=2)
    assert complaint in done.stderr
    assert "hunter2" not in done.stderr
    assert done.stdout == ""


def test_status_has_the_documented_shape_and_a_table(stackvend, repo):
    repo.push(policy() | stack("alpha", "team") | stack("beta", "team", region="nowhere"))
    stackvend.reconcile(repo, expect=1)
    alpha, beta = stackvend.status()["requests"]
    assert {"kind", "namespace", "name", "uid", "path", "phase", "reason", "message", "status"} <= alpha.keys()
    assert (alpha["phase"], alpha["decommission"]["stage"], beta["phase"]) == ("Progressing", "None", "Refused")
    rows = [line.split()[:4] for line in stackvend.run("status", "--state", stackvend.state).stdout.splitlines()]
    assert ["Output", "rendered", "at", repo.head()[:12]] in rows
    assert ["team", "GrafanaCloudStackRequest", "beta", "Refused"] in rows


def test_every_flag_is_documented(stackvend):
    pages = ("commands", "git-host", "history", "http", "ladders")
    manual = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages)
    for command in ("serve", "reconcile", "render", "status", "history", "backup", "demo"):
        flags = {word for word in stackvend.run(command, "--help").stdout.split() if word.startswith("--")}
        assert "--config" in flags
        assert [flag for flag in flags if f"`{flag.rstrip(',')}" not in manual] == []
