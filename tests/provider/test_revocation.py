"""Revocation deletes things in Grafana, so it runs through the real Terraform provider, against the stand-in."""

from datetime import UTC, datetime, timedelta

from harness import fleet as files
from harness.grafana.server import Refusal

SLUG, NAMESPACE = "shop", "teams"
STACK = f"GrafanaCloudStackRequest/{SLUG}"
PATH = f"/platform/grafana-cloud/stacks/acme/development/{SLUG}"
# By the name of each token: its document, its key there, and a right that it has.
TOKENS = {
    "shop-admin": (PATH, "stack_service_account_token", "admin"),
    "shop-fleet-management": (f"{PATH}/fleet-management", "fleet_management_auth", "fleet-management:write"),
    "shop-telemetry-publisher": (f"{PATH}/telemetry-publisher", "access_policy_token", "metrics:write"),
}


def rotating(*leaked: str, revoke=True, **rotation):
    entries = [{"namespace": NAMESPACE, "name": name, "revoke": revoke} for name in leaked]
    return files.policy(tokenRotation={"mode": "Managed", "overlap": "1h", "rotateNow": entries, **rotation})


def stored(fleet) -> dict[str, str]:
    return {name: fleet.cluster.store[path][key].rpartition(":")[2] for name, (path, key, _) in TOKENS.items()}


def working(grafana, tokens: dict[str, str]) -> list[bool]:
    def works(name: str) -> bool:
        try:
            return bool(grafana.check(tokens[name], TOKENS[name][2], grafana.stack(SLUG)))
        except Refusal:
            return False

    return [works(name) for name in tokens]


def role(uid: str) -> dict:
    return {"name": uid, "uid": uid, "permissions": [{"action": "org.users:write", "scope": "users:*"}]}


def team(*roles: str):
    fields = {"team": {"name": "Operations", "members": ["user1@example.org"]}, "fixedRoleUids": ["fixed_a"]}
    return files.claim("GrafanaTeamAccess", "ops", SLUG, NAMESPACE, customRoles=[*map(role, roles)], **fields)


def claims():
    binding = {"team": {"name": "Auditors", "groups": ["audit"]}, "role": role("audit")}
    target = {"kind": "Folder", "ref": {"uid": "vending-billing-folder"}}
    grants = [{"permission": "Edit", "teamRef": {"name": "ops-team"}}, {"permission": "View", "basicRole": "Viewer"}]
    return (
        team("readers", "writers")
        | files.claim("GrafanaCustomRoleBinding", "audit", SLUG, NAMESPACE, **binding)
        | files.claim("GrafanaContentAccessPolicy", "billing", SLUG, NAMESPACE, target=target, permissions=grants)
    )


def access(grafana) -> dict:
    tables = grafana.stack(SLUG).tables
    return {
        "teams": sorted(each["name"] for each in tables["teams"].values()),
        "roles": sorted(tables["roles"]),
        "assigned": sorted(uid for uid, each in tables["assignments"].items() if each.get("teams")),
        "folder": len(tables["access to vending-billing-folder"]),
    }


GRANTED = {
    "teams": ["Auditors", "Operations"],
    "roles": ["audit", "readers", "writers"],
    "assigned": ["audit", "fixed_a", "readers", "writers"],
    "folder": 2,
}


def test_one_commit_replaces_a_leaked_token_and_grafana_then_refuses_it_twice_in_a_row(fleet, grafana):
    fleet.settle(rotating() | files.stack(SLUG, NAMESPACE) | team())
    for suffix in ("", "-g2"):
        leaked = stored(fleet)
        assert working(grafana, leaked) == [True] * 3
        fleet.repo.push(rotating(*(name + suffix for name in TOKENS)))
        for _ in range(8):
            fleet.step()
            assert working(grafana, stored(fleet)) == [True] * 3
        assert working(grafana, leaked) == [False] * 3
        fleet.settle()
        fleet.assert_ready()
        assert fleet.requests()[STACK]["leftBehind"] == []


def test_each_predecessor_is_revoked_when_its_handover_ends_though_the_provider_cannot_update_it(fleet, grafana):
    fleet.settle(rotating(revokeRetired=True) | files.stack(SLUG, NAMESPACE))
    first, tables = stored(fleet), grafana.stack(SLUG).tables
    soon = (datetime.now(UTC) + timedelta(hours=100)).strftime("%FT%TZ")
    for token in grafana.policy_tokens.values():
        token["expiresAt"] = soon
    for token in tables[f"tokens of {next(iter(tables['accounts']))}"].values():
        token["expiration"] = soon
    fleet.settle()
    assert len([error for error in fleet.errors().values() if "refuse to update" in error]) == 3
    assert working(grafana, first) == [True] * 3
    fleet.settle(after=timedelta(hours=1))
    assert working(grafana, first) + working(grafana, stored(fleet)) == [False] * 3 + [True] * 3
    fleet.assert_ready()
    assert fleet.requests()[STACK]["leftBehind"] == []


def test_a_dropped_role_and_then_every_removed_claim_are_gone_from_grafana(fleet, grafana):
    fleet.settle(files.policy(accessRemoval="Revoke") | files.stack(SLUG, NAMESPACE) | claims())
    fleet.assert_ready()
    assert access(grafana) == GRANTED
    failures = set(fleet.failures)

    fleet.settle(team("readers"))
    fleet.assert_ready()
    assert access(grafana) == GRANTED | {"roles": ["audit", "readers"], "assigned": ["audit", "fixed_a", "readers"]}

    fleet.settle(dict.fromkeys(claims()))
    assert access(grafana) == {"teams": [], "roles": [], "assigned": [], "folder": 0}
    assert list(fleet.requests()) == [STACK]
    assert fleet.failures == failures


def test_with_neither_field_set_nothing_is_ever_deleted(fleet, grafana):
    fleet.settle(rotating() | files.stack(SLUG, NAMESPACE) | claims())
    first = stored(fleet)
    fleet.settle(rotating(*TOKENS, revoke=False) | team("readers"))
    fleet.settle(dict.fromkeys(claims()), after=timedelta(hours=1))
    left = fleet.requests()[STACK]["leftBehind"]
    assert sorted(each.split()[1] for each in left) == [f"{name}," for name in TOKENS]
    assert "team Operations has role writers" in fleet.requests()["GrafanaTeamAccess/ops"]["status"]["remainingAccess"]
    fleet.settle(dict.fromkeys(files.stack(SLUG, NAMESPACE)) | {"enabled/README.md": "Requests go here."})

    assert fleet.cluster.ours() == {}
    assert access(grafana) == GRANTED
    assert working(grafana, first) == [True] * 3
    assert [each for each in fleet.actions if each.startswith("delete ")] == []


def test_the_telemetry_document_says_where_to_send(fleet, grafana):
    fleet.settle(files.policy() | files.stack(SLUG, NAMESPACE))
    record, document = grafana.stack(SLUG).record, fleet.cluster.store[f"{PATH}/telemetry-publisher"]
    expected = {
        "metrics": {
            "url": record["hmInstancePromUrl"],
            "remoteWriteUrl": record["hmInstancePromUrl"] + "/api/prom/push",
            "userId": str(record["hmInstancePromId"]),
        },
        "logs": {"url": record["hlInstanceUrl"], "userId": str(record["hlInstanceId"])},
        "traces": {"url": record["htInstanceUrl"], "userId": str(record["htInstanceId"])},
        "otlp": {"url": "https://otlp.grafana.invalid", "userId": str(record["id"])},
    }
    assert fleet.requests()[STACK]["status"]["endpoints"] == expected
    keys = {"url": "url", "remoteWriteUrl": "remote_write_url", "userId": "user_id"}
    flat = {f"{signal}_{keys[key]}": value for signal, each in expected.items() for key, value in each.items()}
    assert flat.items() <= document.items()
