"""`schema` agrees with stackvend's own validation, as an independent validator reads it."""

import json
import re
import shutil
import warnings

import pytest
import yaml
from harness import ROOT, read_files

jsonschema = pytest.importorskip("jsonschema")

POLICY = "GrafanaVendingConfig"
OMITTED = object()
# The messages of field validation, as against those of the rules that only admission knows.
SCHEMA_ERROR = re.compile(
    r"(must be .*, but is |must be a (list|map)\b|is required\.|is not (supported|a known field)\.|repeats an earlier"
    r"|has \d+ elements\.|.* (is out of range|has \d+ characters|has the wrong form|is not an allowed value"
    r"|is not a duration|is not an RFC 3339 date and time)\.)"
)


@pytest.fixture
def schema(stackvend):
    return stackvend.json("schema")


def documents(folder):
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".yaml", ".yml", ".json"):
            yield from ((path, found) for found in yaml.load_all(path.read_text(), TextTimes) if found)


class TextTimes(yaml.SafeLoader):
    """Leaves a timestamp as text, as stackvend does."""


TextTimes.add_constructor("tag:yaml.org,2002:timestamp", TextTimes.construct_yaml_str)


def assert_accepted(schema, found):
    validator = jsonschema.Draft7Validator(schema)
    assert {document["kind"] for _, document in found} >= {POLICY, "GrafanaCloudStackRequest"}
    assert [f"{path}: {e.json_path}: {e.message}" for path, each in found for e in validator.iter_errors(each)] == []


def test_our_examples_are_accepted(schema):
    found = [(path, each) for path, each in documents(ROOT / "examples") if each.get("kind", "").startswith("Grafana")]
    assert_accepted(schema, found)


def test_the_reference_catalog_is_accepted(schema, shared):
    found = documents(shared / "reference-catalog")
    assert_accepted(schema, [(path, each) for path, each in found if each.get("kind") in schema["definitions"]])


def fields(schema, path=()):
    """Each place that a value can stand in, with its schema."""
    yield path, schema
    for name, member in schema.get("properties", {}).items():
        yield from fields(member, (*path, name))
    if "items" in schema:
        yield from fields(schema["items"], (*path, 0))
    if isinstance(schema.get("additionalProperties"), dict):
        yield from fields(schema["additionalProperties"], (*path, "entry"))


def probes(field):
    """A value of each type, and those on both sides of each limit."""
    yield from (OMITTED, None, True, 7, 0.5, "", "abc", "abc\n", "No Such!", [], {})
    yield from field.get("enum", [])
    if "pattern" in field:
        yield from ("1h30m", "30d", "2030-01-10T00:00:00Z", "2030-13-10T00:00:00Z")
    for step in (-1, 0, 1):
        yield from ("a" * (field[key] + step) for key in ("minLength", "maxLength") if key in field)
        yield from (field[key] + step for key in ("minimum", "maximum") if key in field)
        yield from (["a"] * (field[key] + step) for key in ("minItems", "maxItems") if key in field)


def nested(path, value):
    if not path:
        return value
    inner = nested(path[1:], value)
    if path[0] == 0:
        return [] if inner is OMITTED else [inner]
    return {} if inner is OMITTED else {path[0]: inner}


def cases(definition, kind):
    """Documents that hold one probe each, with the path at which both judges are asked."""
    heading = {"apiVersion": "platform.example.org/v1beta1", "kind": kind, "metadata": {"name": "probe"}}
    for path, field in fields(definition):
        if not path or path[0] == "kind" or (kind == POLICY and len(path) < 2):
            continue
        for value in probes(field):
            document = {key: given for key, given in heading.items() if key != path[0]}
            yield path, document | nested(path, value)
        if field.get("additionalProperties") is False:
            yield (*path, "noSuchField"), heading | nested((*path, "noSuchField"), 1)


def validator_rejects(validator, document, path):
    for error in validator.iter_errors(document):
        at = tuple(error.absolute_path)
        if error.validator in ("required", "additionalProperties"):
            if at == path[:-1] and repr(path[-1]) in error.message:
                return True
        elif at == path and error.validator != "uniqueItems":  # a probe of length repeats one item
            return True
    return False


def stackvend_rejects(lines, path):
    name = "".join("[0]" if part == 0 else f".{part}" for part in path)[1:]
    found = (re.match(rf"\S+ {re.escape(name)}: (.*)", line) for line in lines)
    return any(match and SCHEMA_ERROR.match(match[1]) for match in found)


def assert_same_verdicts(schema, judged):
    validator = jsonschema.Draft7Validator(schema)
    verdicts = [
        (validator_rejects(validator, document, path), stackvend_rejects(lines, path), path, document)
        for path, document, lines in judged
    ]
    assert [verdict for verdict in verdicts if verdict[0] != verdict[1]] == []
    assert {verdict[0] for verdict in verdicts} == {True, False}
    print(f"{len(verdicts)} probes, {sum(verdict[0] for verdict in verdicts)} rejected")


def test_both_judge_every_field_of_every_request_alike(stackvend, schema, tmp_path):
    shutil.copytree(ROOT / "examples/platform", tmp_path / "repo/platform")
    kinds = {kind: definition for kind, definition in schema["definitions"].items() if kind != POLICY}
    probed = [case for kind, definition in kinds.items() for case in cases(definition, kind)]
    for number, (path, document) in enumerate(probed):
        if path[0] != "metadata":
            document["metadata"] = {"name": f"probe{number}"}
        (tmp_path / f"repo/enabled/{number}").mkdir(parents=True)
        (tmp_path / f"repo/enabled/{number}/request.json").write_text(json.dumps(document))
    lines = {}
    for line in stackvend.run("render", "repo", expect=1).stderr.splitlines():
        lines.setdefault(line.partition("/request.json")[0], []).append(line)
    assert_same_verdicts(schema, [(*case, lines.get(f"enabled/{n}", [])) for n, case in enumerate(probed)])


def test_both_judge_every_field_of_the_policy_alike(stackvend, schema, tmp_path):
    (tmp_path / "repo/platform").mkdir(parents=True)
    (tmp_path / "repo/enabled").mkdir()
    by_section = {}
    for path, document in cases(schema["definitions"][POLICY], POLICY):
        by_section.setdefault(path[1], []).append((path, document))
    judged = []
    # Sections are judged apart, so one run takes a probe for each.
    while batch := [waiting.pop() for waiting in by_section.values() if waiting]:
        spec = {key: value for _, document in batch for key, value in document["spec"].items()}
        (tmp_path / "repo/platform/policy.json").write_text(json.dumps(batch[0][1] | {"spec": spec}))
        lines = stackvend.run("render", "repo", expect=None).stderr.splitlines()
        judged += [(path, document, lines) for path, document in batch]
    assert_same_verdicts(schema, judged)


def test_the_schema_is_valid_and_its_patterns_are_portable(schema):
    jsonschema.Draft7Validator.check_schema(schema)
    patterns = {field.get("pattern") for each in schema["definitions"].values() for _, field in fields(each)} - {None}
    assert patterns
    for pattern in patterns:
        with warnings.catch_warnings(action="error"):
            re.compile(pattern)
        assert not re.search(r"\\[AzZpPQC]|\\x\{|\[:\w+:\]|\(\?[^:!=]", pattern), f"ECMAScript lacks part of {pattern}"


def test_a_document_is_judged_by_its_kind(stackvend, schema):
    validator = jsonschema.Draft7Validator(schema)
    stack = yaml.safe_load((ROOT / "examples/catalog/minimal/stack.yaml").read_text())
    assert validator.is_valid({"kind": "List", "items": [stack]})
    for wrong in ({}, stack | {"kind": "Secret"}, {"kind": "List", "items": [stack | {"spec": {}}]}):
        assert not validator.is_valid(wrong)
    alone = jsonschema.Draft7Validator(stackvend.json("schema", stack["kind"], "--api-group", "acme.example"))
    assert [error.json_path for error in alone.iter_errors(stack)] == ["$.apiVersion"]
    assert stackvend.json("schema", "policy")["title"] == POLICY
    assert (
        "Did you mean GrafanaCloudStackRequest" in stackvend.run("schema", "GrafanaCloudStackReqest", expect=2).stderr
    )


def test_the_field_reference_is_current(stackvend, tmp_path):
    stackvend.run("schema", "--format", "markdown", "--output-dir", "docs/reference")
    fresh, committed = read_files(tmp_path / "docs/reference"), read_files(ROOT / "docs/reference")
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    assert not stale, f"docs/reference is stale in {stale}; run scripts/generate"


@pytest.mark.parametrize(
    ("form", "file"),
    [("rbac", "helm/stackvend/cluster-role-rules.yaml"), ("activation", "prerequisites/activation.yaml")],
)
def test_the_files_that_follow_from_the_type_table_are_current(stackvend, form, file):
    assert stackvend.run("schema", "--format", form).stdout == (ROOT / "deploy" / file).read_text(), (
        "run scripts/generate"
    )
    assert "takes no KIND" in stackvend.run("schema", "policy", "--format", form, expect=2).stderr
