"""The real Terraform provider as the judge of every child, and of the type table."""

import json

import jinja2
import pytest
import yaml
from harness import ROOT, Cli, fleet, read_files
from harness.bridge.arguments import (
    LOOKUPS,
    NEWER_RESOURCES,
    REFERENCES,
    RESOURCES,
    arguments,
    camel,
    for_older_provider,
    is_managed,
    parameters,
    resource_of,
    type_of,
)
from harness.bridge.plugin import UNKNOWN, ProviderError, provider_schema, tofu, unpacked
from harness.more_kinds import reference_repository
from harness.provider import ask, generated_by, live_copy, template_of
from harness.release import RELEASES, Release
from harness.review import write
from harness.templates import TemplateError

NOWHERE = "http://127.0.0.1:9"
SETTINGS = {
    f"{name}_url": NOWHERE
    for name in ("cloud_api", "sm", "k6", "oncall", "fleet_management", "cloud_provider", "connections_api")
} | {
    "url": NOWHERE,
    "auth": "token",
    "cloud_access_policy_token": "token",
    "sm_access_token": "token",
    "k6_access_token": "token",
    "oncall_access_token": "token",
    "fleet_management_auth": "1:token",
    "cloud_provider_access_token": "token",
    "connections_api_access_token": "token",
    "stack_id": 1,
}


def render(stackvend, folder):
    """At a time when the catalog's sandbox warns of its expiry."""
    return list(
        yaml.safe_load_all(stackvend.run("render", folder, "--assume-ready", "--now", "2034-12-31T12:00:00Z").stdout)
    )


@pytest.fixture(scope="module")
def children(tmp_path_factory):
    """Of the examples, with the whole catalog enabled, and the one type that none of them has."""
    scratch = tmp_path_factory.mktemp("examples")
    files = read_files(ROOT / "examples/platform", "platform/") | read_files(ROOT / "examples/catalog", "enabled/")
    grant = {
        "target": {"kind": "Dashboard", "ref": {"uid": "home"}},
        "permissions": [{"permission": "View", "basicRole": "Viewer"}],
    }
    more = fleet.claim("GrafanaContentAccessPolicy", "viewers", "exampleminimal", "grafana-vending", **grant)
    files["enabled/viewers/request.yaml"] = more.popitem()[1].encode()
    manifests = render(Cli(scratch), write(scratch / "catalog", {path: data.decode() for path, data in files.items()}))
    manifests += render(Cli(scratch), ROOT / "examples")
    return manifests + [
        generated_by(live_copy(each) | {"metadata": each["metadata"] | {"uid": "1", "generation": 1}})
        for each in manifests
        if template_of(each)
    ]


def config_of(plugin, manifest):
    config = arguments(
        plugin.schemas[resource_of(manifest)],
        parameters(manifest["spec"]),
        lambda kind, *_: "{}" if kind == "Secret" else "1",
    )
    return config | for_older_provider(manifest, "token")


def written(children):
    managed = [each for each in children if is_managed(each) and type_of(each) not in NEWER_RESOURCES]
    return [each for each in managed if each["spec"]["managementPolicies"] != ["Observe"]]


def as_hcl_json(value):
    """There, a string is a template, and an empty block is left out."""
    if isinstance(value, dict):
        return {key: as_hcl_json(each) for key, each in value.items() if each != []}
    if isinstance(value, list):
        return list(map(as_hcl_json, value))
    return value.replace("${", "$${").replace("%{", "%%{") if isinstance(value, str) else value


def test_every_child_of_every_example_passes_validation_and_plan(plugin, children, tmp_path):
    assert {f"{group.partition('.')[0]}/{kind}" for group, _, kind, _ in ask("types") if ".grafana.m." in group} == set(
        RESOURCES
    )
    assert {type_of(each) for each in children if is_managed(each)} == set(RESOURCES)
    assert_planned(plugin, children, tmp_path)


def test_so_does_every_child_of_the_references_later_examples(plugin, stackvend, shared, tmp_path):
    assert_planned(plugin, render(stackvend, write(tmp_path / "tree", reference_repository(shared))), tmp_path)


def test_every_lookup_is_a_data_source_with_those_arguments(children):
    lookups = [each for each in children if ".grafana.o." in each["apiVersion"]]
    assert set(map(type_of, lookups)) == set(LOOKUPS)
    for each in (each for each in lookups if type_of(each) not in NEWER_RESOURCES):
        block = provider_schema()["data_source_schemas"]["grafana_" + LOOKUPS[type_of(each)]]["block"]
        given = arguments(block, each["spec"]["forProvider"], None)
        assert [
            name for name, attribute in block["attributes"].items() if attribute.get("required") and not given[name]
        ] == []


def test_what_is_left_unplanned_is_what_this_provider_lacks():
    known = {*provider_schema()["resource_schemas"], *provider_schema()["data_source_schemas"]}
    assert {each for each, name in (RESOURCES | LOOKUPS).items() if f"grafana_{name}" not in known} == NEWER_RESOURCES


def assert_planned(plugin, children, tmp_path):
    resources = {}
    for number, each in enumerate(written(children)):
        resources.setdefault(resource_of(each), {})[f"{each['metadata']['name']}-{number}"] = as_hcl_json(
            config_of(plugin, each)
        )
    done = tofu(tmp_path, {"provider": {"grafana": SETTINGS}, "resource": resources}, "plan", "-no-color")
    assert done.returncode == 0, done.stderr
    assert f"Plan: {len(written(children))} to add" in done.stdout


def other_value(value):
    if isinstance(value, str) and value.startswith("{"):
        return json.dumps(json.loads(value) | {"title": "Other"}) if '"uid"' in value else value
    return not value if isinstance(value, bool) else value + 1 if isinstance(value, int | float) else value + "1"


def state_once_created(plugin, resource, config):
    planned = unpacked(plugin.plan(resource, None, config).planned)
    return json.loads(json.dumps(planned).replace(json.dumps(UNKNOWN), "null")) | {"id": "1"}


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_the_provider_replaces_nothing_that_an_upgrade_edits(folder, stackvend, repo, plugin):
    release = Release(folder, stackvend, repo)
    before = repo.manifests()
    release.upgrade()
    plugin.configure(SETTINGS)

    edited = [(before[path], new) for path, new in repo.manifests().items() if new != before[path] and written([new])]
    assert edited
    for old, new in edited:
        state = state_once_created(plugin, resource_of(old), config_of(plugin, old))
        assert not plugin.plan(resource_of(new), state, config_of(plugin, new)).replaced_by, new["metadata"]["name"]


def test_the_type_table_has_every_field_whose_change_the_provider_answers_with_a_replacement(plugin, children):
    plugin.configure(SETTINGS)
    facts, missing, found = ask("facts"), set(), set()
    for manifest in {(type_of(each), *each["spec"]["forProvider"]): each for each in written(children)}.values():
        resource, config = resource_of(manifest), config_of(plugin, manifest)
        fixed = facts[f"{manifest['apiVersion'].partition('/')[0]}/{manifest['kind']}"]["fixed"]
        fixed = {*fixed, *(camel(name) for each in fixed if each in REFERENCES for name in REFERENCES[each][1])}
        state = state_once_created(plugin, resource, config)
        for name, value in config.items():
            if (
                value is None
                or isinstance(value, list | dict)
                or plugin.schemas[resource]["attributes"][name].get("sensitive")
            ):
                continue
            try:
                replaced = name in plugin.plan(resource, state, config | {name: other_value(value)}).replaced_by
            except ProviderError:
                continue  # the other value is not a valid one
            if replaced:
                (found if camel(name) in fixed else missing).add(f"{type_of(manifest)} {name}")
    assert missing == set()
    assert {"enterprise/Role uid", "cloud/StackServiceAccountRotatingToken seconds_to_live"} <= found


def test_no_push_template_yields_a_document_without_its_token(children, go):
    pushes = {
        text for each in children if each["kind"] == "PushSecret" for text in each["spec"]["template"]["data"].values()
    }
    assert len(pushes) >= 5
    empty = {
        "attribute.key": "",
        "attribute.token": "",
        "attribute.k6_access_token": "",
        "smCredentials": '{"sm_access_token":""}',
    }
    for template in pushes:
        for secret in ({}, empty):
            with pytest.raises(TemplateError, match="the token is empty"):
                go.run(template, secret)


def test_the_oncall_payload_is_json_under_jinja(children):
    webhooks = [parameters(each["spec"])["data"] for each in children if each["kind"] == "OutgoingWebhook"]
    assert webhooks
    for template in webhooks:
        payload = {"title": 'disk "full"'}
        assert json.loads(jinja2.Template(template).render(payload=payload))["event"] == payload


@pytest.mark.parametrize("slug", ["a1b", "1ab", "a" * 29, "a" * 30])
def test_admission_and_the_provider_agree_on_a_slug(stackvend, plugin, slug):
    folder = write(stackvend.scratch / "requests", fleet.policy() | fleet.stack(slug, "teams"))
    plugin.configure(SETTINGS)
    try:
        plugin.validate(
            "grafana_cloud_stack", arguments(plugin.schemas["grafana_cloud_stack"], {"name": slug, "slug": slug}, None)
        )
    except ProviderError:
        assert "ProviderRejects" in stackvend.run("check", folder, "--format", "json", expect=1).stdout
    else:
        stackvend.run("check", folder)
