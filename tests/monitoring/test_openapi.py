"""The OpenAPI file against the replies of running daemons."""

import re

import jsonschema
import pytest
from harness import fleet
from harness.openapi import FILE, Contract

contract = Contract()
ROUTES = list(contract.document["paths"])
LISTS = [route for route in ROUTES if "cursor" in contract.parameters(route)]
TAGGED = [route for route in ROUTES if "If-None-Match" in contract.parameters(route, "header")]
GUARDED = [route for route in ROUTES if "security" not in contract.operation(route)[1]]
ONE_REQUEST = "/api/v1/requests/{namespace}/{kind}/{name}"


def arguments(route: str, name: str = "alpha") -> dict:
    return {"namespace": "team", "kind": "GrafanaCloudStackRequest", "name": name} if route == ONE_REQUEST else {}


def test_the_file_is_served_and_its_schemas_are_sound(eventful):
    assert contract.call(eventful, "/api/v1/openapi.yaml").body == FILE.read_bytes()
    for schema in contract.document["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    assert all(contract.resolve({"$ref": target}) for target in re.findall(r'\$ref: "(.+?)"', FILE.read_text()))
    assert set(TAGGED) == {route for route in ROUTES if route.startswith("/api/")}


def test_the_status_and_each_of_its_requests(eventful):
    status = contract.call(eventful, "/api/v1/status").json
    assert status["diagnostics"]
    assert any(request["diagnostics"] for request in status["requests"])
    for request in status["requests"]:
        identity = {key: request[key] for key in ("namespace", "kind", "name")}
        assert identity.items() <= contract.call(eventful, ONE_REQUEST, **identity).json.items()


def test_an_undocumented_or_missing_key_fails(eventful):
    schema = {"$ref": "#/components/schemas/Request"}
    request = eventful.request("warehouseprod")
    contract.validate(schema, request)
    for part in (request, request["status"], request["children"][0], request["milestones"]["ready"]):
        part["surprise"] = 1
        with pytest.raises(jsonschema.ValidationError, match="surprise"):
            contract.validate(schema, request)
        del part["surprise"]
    del request["uid"]
    with pytest.raises(jsonschema.ValidationError, match="uid"):
        contract.validate(schema, request)


@pytest.mark.parametrize("route", LISTS)
def test_a_walk_in_small_pages_finds_what_one_page_holds(eventful, route):
    def lasting(items: list[dict]) -> list[list]:
        keys = ("kind", "namespace", "name", "commit", "subject", "time", "rung", "stage", "openedAt")
        return [[item.get(key) for key in keys] for item in items]

    def agree() -> bool:
        whole = contract.call(eventful, route, limit=500).json
        assert whole["items"]
        assert whole["next"] is None
        walked, cursor = [], ""
        while cursor is not None:
            page = contract.call(eventful, route, limit=1, cursor=cursor).json
            walked, cursor = walked + page["items"], page["next"]
            assert len(walked) <= 500
        return lasting(walked) == lasting(whole["items"])

    # The demo may add a row between the two.
    eventful.wait_for(agree, "the two to agree", 20)


@pytest.mark.parametrize(("route", "parameter"), [("/api/v1/inventory", "label"), ("/api/v1/access", "stack")])
def test_the_lists_from_the_ledger(eventful, route, parameter):
    assert contract.call(eventful, route).json["items"]
    assert contract.call(eventful, route, **{parameter: "matches-nothing"}).json["items"] == []
    assert contract.call(eventful, route, surprise=1).status == 400


def test_both_types_of_decommission_event(eventful):
    events = contract.call(eventful, "/api/v1/decommissions").json["items"]
    assert {event["type"] for event in events} == {"Stage", "Extension"}


@pytest.mark.parametrize("route", LISTS)
def test_a_list_takes_exactly_the_described_parameters(eventful, route):
    described = contract.parameters(route)
    refusal = contract.call(eventful, route, surprise=1)
    assert refusal.status == 400
    assert set(re.search(r"It takes: (.+)\.", refusal.json["error"]["message"])[1].split(", ")) == set(described)
    for name, schema in described.items():
        for value in schema.get("enum", []):
            assert contract.call(eventful, route, **{name: value}).status == 200
    excluding = dict.fromkeys(("namespace", "name", "requestKind", "q"), "matches-nothing") | {
        "until": "2000-01-01T00:00:00Z"
    }
    for name in excluding.keys() & described.keys():
        assert contract.call(eventful, route, **{name: excluding[name]}).json["items"] == [], name


def test_tokens_etags_errors_and_probes(stackvend, repo, tmp_path):
    repo.push(fleet.policy() | fleet.stack("alpha", "team"))
    (tmp_path / "token").write_text("example")
    secrets = ("--api-token-file", tmp_path / "token", "--webhook-secret-file", tmp_path / "token")
    daemon = stackvend.serve(repo, "--poll", "1h", *secrets)
    token = {"Authorization": "Bearer example"}
    daemon.wait_for(lambda: contract.call(daemon, "/readyz").status == 200, "readiness")
    assert contract.call(daemon, "/healthz").status == 200
    assert contract.call(daemon, ONE_REQUEST, token, **arguments(ONE_REQUEST, "absent")).status == 404
    for route in GUARDED:
        assert contract.call(daemon, route, **arguments(route)).status == 401
        assert contract.call(daemon, route, token, **arguments(route)).status == 200

    def is_unchanged(route: str) -> bool:
        tag = contract.call(daemon, route, token, **arguments(route)).headers["ETag"]
        return contract.call(daemon, route, token | {"If-None-Match": tag}, **arguments(route)).status == 304

    daemon.wait_for(lambda: all(map(is_unchanged, TAGGED)), "304 from every route", 20)

    held = token | {"If-None-Match": contract.call(daemon, "/api/v1/requests", token).headers["ETag"]}
    repo.push(fleet.stack("beta", "team"))
    assert contract.call(daemon, "/webhook").status == 401
    assert contract.call(daemon, "/webhook", {"X-Gitlab-Token": "example"}).status == 202
    daemon.wait_for(lambda: b"beta" in contract.call(daemon, "/api/v1/requests", held).body, "a new body")


def test_a_daemon_that_never_reached_git(stackvend, repo, git_server):
    git_server.stop()
    daemon = stackvend.serve(repo)
    daemon.wait_for(lambda: daemon.status()["health"]["git"]["state"] == "Failing", "the failure")
    assert contract.call(daemon, "/readyz").status == 503
    assert contract.call(daemon, "/api/v1/status").json["decidedAt"] is None
    for route in LISTS:
        assert contract.call(daemon, route).json == {"items": [], "next": None}
