"""`init` writes a repository that works, and `new` adds requests to it."""

import shutil

import pytest
import yaml
from harness import ROOT, read_files

DEPENDANT = """# Checks for one stack.
kind: GrafanaLaterKind
metadata: {name: 'NAME'}  # kept
spec:
  stackRef: {name: oldstack}
  note: oldstack
"""


@pytest.fixture
def starter(stackvend, tmp_path):
    stackvend.run("init", "requests")
    return tmp_path / "requests"


def add_entry(starter, **files):
    (starter / "catalog/extra").mkdir()
    for name, text in files.items():
        (starter / f"catalog/extra/{name}.yaml").write_text(text)


def test_the_starter_has_no_live_request_and_passes_check(stackvend, starter):
    assert list(read_files(starter / "enabled")) == ["README.md"]
    assert stackvend.json("render", starter, "-o", "json") == []
    stackvend.run("check", starter)
    owned = [line.split()[0] for line in (starter / ".github/CODEOWNERS").read_text().splitlines() if line[0] != "#"]
    assert {"/platform/", "/.github/", "/stackvend.yaml"} <= set(owned)


def test_every_entry_gives_a_request_under_the_chosen_settings(stackvend, tmp_path):
    stackvend.run("init", ".", "--api-group", "acme.example", "--default-namespace", "watch")
    entries = [line.split()[0] for line in stackvend.run("new").stdout.splitlines()[1:]]
    assert entries == sorted(path.name for path in (ROOT / "examples/catalog").iterdir())
    stackvend.run("new", "minimal", "first")
    profiles = {"stack-consumer": "cost-reports", "project-content": "shipping"}  # each has its own namespace too
    for number, entry in enumerate(entries):
        name = profiles.get(entry, f"team{number}")
        if "--stack" in stackvend.run("new", entry, name, expect=None).stderr:
            stackvend.run("new", entry, name, "--stack", "first")
        assert (tmp_path / "enabled" / name).is_dir()
    stackvend.run("check", "--config", "stackvend.yaml")
    children = stackvend.json("render", "--config", "stackvend.yaml", "-o", "json")
    assert {child["metadata"]["namespace"] for child in children} == {"watch", "observability"}
    hinted = [*tmp_path.glob("platform/*.yaml"), *tmp_path.glob("enabled/*/stack.yaml")]
    assert hinted
    for path in hinted:
        target = path.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        assert "acme.example/v1beta1" in (path.parent / target).read_text()


@pytest.mark.parametrize("taken", ["README.md", "platform"])
def test_init_writes_nothing_if_a_path_is_taken(stackvend, tmp_path, taken):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / taken).write_text("mine")
    assert taken in stackvend.run("init", "mine", expect=2).stderr
    assert read_files(tmp_path / "mine") == {taken: b"mine"}


@pytest.mark.parametrize(("name", "written"), [("billing", "billing"), ("123", '"123"'), ("true", '"true"')])
def test_new_changes_only_the_names_and_never_overwrites(stackvend, starter, name, written):
    advice = stackvend.run("new", "sso", name, "-C", starter).stdout
    assert f"enabled/{name}/stack.yaml" in advice
    assert "displayName, organization*" in advice
    assert "exists already" in stackvend.run("new", "bare", name, "-C", starter, expect=2).stderr
    original = (starter / "catalog/sso/stack.yaml").read_text()
    expected = original.replace("examplesso", written).replace("Single sign-on example", written)
    assert (starter / f"enabled/{name}/stack.yaml").read_text() == expected


def test_without_a_catalog_the_embedded_one_serves(stackvend, starter):
    shutil.rmtree(starter / "catalog")
    stackvend.run("new", "minimal", "billing", cwd=starter)
    assert "billing" in stackvend.run("render", starter).stdout


@pytest.mark.parametrize(("old", "new"), [("checks", "probes"), ("oldstack", "billing")])
def test_a_dependant_of_any_kind_is_pointed_at_its_stack(stackvend, starter, old, new):
    add_entry(starter, request=DEPENDANT.replace("NAME", old))
    assert "Checks for one stack." in stackvend.run("new", cwd=starter).stdout
    assert "--stack" in stackvend.run("new", "extra", "probes", cwd=starter, expect=2).stderr
    stackvend.run("new", "extra", "probes", "--stack", "billing", cwd=starter)
    wanted = DEPENDANT.replace("NAME", new).replace("{name: oldstack}", "{name: billing}")
    assert (starter / "enabled/probes/request.yaml").read_text() == wanted


def test_names_that_derive_from_a_renamed_one_follow_it(stackvend, starter):
    add_entry(starter, access=(ROOT / "examples/enabled/checkout/access.yaml").read_text())
    stackvend.run("new", "minimal", "billing", cwd=starter)
    stackvend.run("new", "extra", "oncall", "--stack", "billing", cwd=starter)
    _, access = yaml.safe_load_all((starter / "enabled/oncall/access.yaml").read_text())
    assert access["spec"]["target"]["ref"] == {"name": "billing-billing"}
    assert access["spec"]["permissions"][0]["teamRef"] == {"name": "oncall-team"}
    children = stackvend.json("render", starter, "--assume-ready", "-o", "json")
    named = {(child["kind"], child["metadata"]["name"]) for child in children}
    assert {("Folder", "billing-billing"), ("Team", "oncall-team")} <= named


def test_every_entry_of_the_reference_catalog_can_be_used(stackvend, starter, shared):
    shutil.rmtree(starter / "catalog")
    shutil.copytree(shared / "reference-catalog", starter / "catalog", ignore=shutil.ignore_patterns("policy"))
    for number, entry in enumerate(sorted((starter / "catalog").iterdir())):
        name = f"team{number}"
        if "--stack" in stackvend.run("new", entry.name, name, cwd=starter, expect=None).stderr:
            stackvend.run("new", entry.name, name, "--stack", name, cwd=starter)
        found = [each for text in read_files(starter / "enabled" / name).values() for each in yaml.safe_load_all(text)]
        requests = [each for each in found if each and "spec" in each]
        assert requests, entry.name
        assert len({(each["kind"], each["metadata"]["name"]) for each in requests}) == len(requests)
        for each in requests:
            assert each["metadata"]["name"].startswith(name)
            assert each["spec"].get("slug", name) == each["spec"].get("stackRef", {"name": name})["name"] == name


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("minimol billing", "Did you mean minimal"),
        ("minimal", "name the request"),
        ("minimal my-stack", "letters and digits only"),
        ("minimal a/b", "NAME"),
        ("minimal billing --stack other", "leave out --stack"),
        ("extra billing", "a base elsewhere"),
    ],
)
def test_new_refuses_and_writes_nothing(stackvend, starter, words, said):
    add_entry(starter, kustomization="resources: [../minimal]\n")
    before = read_files(starter)
    assert said in stackvend.run("new", *words.split(), cwd=starter, expect=2).stderr
    assert read_files(starter) == before
