"""Whole lives of requests, through the real Terraform provider against the stand-in for Grafana."""

import re
from datetime import timedelta

from harness import fleet as files
from harness.bridge.arguments import is_managed, type_of
from harness.bridge.crossplane import EXTERNAL_NAME
from harness.bridge.shop import (
    NAMESPACE,
    PATH,
    PLAIN,
    ROLE,
    SLUG,
    STACK,
    dependants,
    k6,
    policy,
    stack,
    start,
    team,
)
from harness.provider import ask


def codes(request):
    return [each["code"] for each in request["diagnostics"]]


def table(grafana, name):
    return grafana.stack(SLUG).tables[name]


def hand_over(fleet, grafana, change=None, after=timedelta()):
    before = dict(fleet.cluster.store)
    fleet.settle(change, after)
    fleet.settle(after=timedelta(hours=1))
    fleet.assert_ready()
    for key, field, scope in [
        (PATH, "stack_service_account_token", "admin"),
        (f"{PATH}/fleet-management", "fleet_management_auth", "fleet-management:write"),
        (f"{PATH}/telemetry-publisher", "access_policy_token", "metrics:write"),
    ]:
        assert fleet.cluster.store[key][field] != before[key][field]
        grafana.check(fleet.cluster.store[key][field].rpartition(":")[2], scope, grafana.stack(SLUG))


def test_a_stack_goes_from_nothing_to_ready_through_two_handovers_and_the_reviews_to_nothing(fleet, grafana):
    sso = {"sso": {"mode": "enforced", "profile": "company"}}
    start(fleet, policy("6h"), stack(**sso), dependants())
    assert table(grafana, "sso")["generic_oauth"]["clientId"] == "grafana"
    assert [each["members"] for each in table(grafana, "teams").values()] == [[1]]
    assert [len(table(grafana, name)) for name in ("checks", "check alerts", "k6 tests", "k6 schedules")] == [
        2,
        1,
        2,
        1,
    ]
    assert all(value for document in fleet.cluster.pushed for key, value in document.items() if "token" in key)
    # The provider would update an assignment for ever if it were allowed to.
    unsettled = {key.rpartition("/")[0] for key, live in fleet.cluster.ours().items() if live.changes}
    assert unsettled <= {"enterprise/RoleAssignmentItem"}

    # A new lifetime touches no token that exists. Each is due by the expiry that the provider reports for it.
    done = len(fleet.actions)
    fleet.settle(policy("720h"))
    fleet.assert_ready()
    assert fleet.actions[done:] == []
    assert codes(fleet.requests()[STACK]) == ["LifetimePending"]
    hand_over(fleet, grafana, after=timedelta(hours=3))
    assert codes(fleet.requests()[STACK]) == []
    tokens = [
        {"namespace": NAMESPACE, "name": f"{SLUG}-{name}-g2"}
        for name in ("admin", "fleet-management", "telemetry-publisher")
    ]
    hand_over(fleet, grafana, policy(rotateNow=tokens))

    fleet.settle(stack(**sso, lifecycle={"externalResources": "Delete"}) | files.authorization(fleet.requests()[STACK]))
    assert fleet.requests()[STACK]["decommission"]["stage"] == "DeletionReady"
    fleet.settle(dict.fromkeys(dependants()))
    assert fleet.requests()[STACK]["decommission"]["stage"] == "ClaimsCleared"
    assert [len(table(grafana, name)) for name in ("checks", "k6 tests", "k6 schedules")] == [0, 0, 0]
    fleet.settle(dict.fromkeys(stack()) | {"enabled/README.md": "Requests go here."})
    assert fleet.requests()[STACK]["decommission"]["stage"] == "Deleted"
    assert (grafana.stacks, grafana.policies, grafana.policy_tokens, fleet.cluster.ours()) == ({}, {}, {}, {})
    # The two that removing a dependant leaves, as its status says.
    assert sorted(fleet.cluster.store) == [f"{PATH}/k6", f"{PATH}/synthetic-monitoring"]
    assert not [each for each in fleet.failures if "refuse to update" in each or "sm/" in each or "k6/" in each]


def form(value):
    """Without the digits, and with an ID or an address as one word."""
    text = re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}|\d+", "9", re.sub(r"https?://[^;]+", "URL", str(value)))
    return type(value).__name__, text


def test_the_simulator_and_the_type_table_agree_with_what_the_provider_reports(fleet, grafana):
    binding = {"team": {"name": "Auditors", "groups": ["audit"]}, "role": ROLE | {"name": "Audit", "uid": "audit"}}
    audit = files.claim("GrafanaCustomRoleBinding", "audit", SLUG, NAMESPACE, **binding)
    start(fleet, policy(), stack(sso={"mode": "enforced", "profile": "company"}), dependants(), audit)
    managed = {key: live for key, live in fleet.cluster.ours().items() if is_managed(live.manifest)}
    assert len({type_of(live.manifest) for live in managed.values()}) == 22
    real, simulated = {}, {}
    for key, live in managed.items():
        simulation = ask(
            {
                "live": live.manifest | {"metadata": live.as_object()["metadata"] | live.manifest["metadata"]},
                "now": "2098-01-01T00:00:00Z",
            }
        )["live"]
        # The provider that runs here keeps the first out of its status, and does not report the others yet.
        for name in simulation["status"]["atProvider"].keys() - {
            "smAccessToken",
            "cloudProviderUrl",
            "connectionsApiUrl",
        }:
            real[key, name], simulated[key, name] = (
                form(live.status["atProvider"][name]),
                form(simulation["status"]["atProvider"][name]),
            )
        if EXTERNAL_NAME not in live.manifest["metadata"]["annotations"]:
            real[key], simulated[key] = (
                form(live.annotations[EXTERNAL_NAME]),
                form(simulation["metadata"]["annotations"][EXTERNAL_NAME]),
            )
    assert simulated == real

    # With nothing but its external name, each that is said to be adoptable is found again.
    facts, done = ask("facts"), len(fleet.actions)
    for live in managed.values():
        if facts[f"{live.manifest['apiVersion'].partition('/')[0]}/{live.manifest['kind']}"]["adoptable"]:
            live.state, live.status = None, {}
    for _ in ("what others refer to", "the others"):
        fleet.cluster.run_controllers()
    assert fleet.errors() == {}
    assert [each for each in fleet.actions[done:] if not each.startswith("update ")] == []


def test_sso_in_create_only_mode_is_written_once_and_a_provider_that_stays_on_is_named(fleet, grafana):
    start(fleet, policy(), stack(**PLAIN, sso={"mode": "observeOnly", "profile": "company"}))
    assert table(grafana, "sso") == {}
    fleet.settle(stack(**PLAIN, sso={"mode": "createOnly", "profile": "company"}))
    assert table(grafana, "sso")["generic_oauth"]["clientId"] == "grafana"
    table(grafana, "sso")["generic_oauth"]["clientId"] = "edited"
    fleet.settle(stack(**PLAIN, sso={"mode": "enforced", "profile": "github"}))
    fleet.assert_ready()
    assert {name: each["clientId"] for name, each in table(grafana, "sso").items()} == {
        "generic_oauth": "edited",
        "github": "grafana",
    }
    assert codes(fleet.requests()[STACK]) == ["SsoLeftOn"]


def test_a_team_is_taken_over_by_its_id_or_from_a_renamed_request(fleet, grafana):
    start(fleet, policy(), stack(**PLAIN))
    by_hand = {"id": 7, "orgId": 1, "uid": "t", "name": "Operations", "members": [], "groups": [], "preferences": {}}
    table(grafana, "teams").add(7, by_hand)
    fleet.settle(team())
    assert fleet.requests()["GrafanaTeamAccess/ops"]["phase"] == "Degraded"
    fleet.settle(team(existingId=7))
    fleet.assert_ready()
    fleet.settle(dict.fromkeys(team()) | team("operations", members=["user2@example.org"]))
    fleet.assert_ready()
    assert [(each["id"], each["members"]) for each in table(grafana, "teams").values()] == [(7, [2])]


def test_an_emptied_list_that_the_provider_ignores_is_not_reported_as_done(fleet, grafana):
    start(fleet, policy(), stack(**PLAIN), k6())
    fleet.settle(k6(zones=()))
    (allowed,) = table(grafana, "k6 zones").values()
    assert allowed == [1]
    assert fleet.requests()[f"GrafanaK6Project/{SLUG}-load"]["reason"] == "EmptyListIgnored"
    allowed.clear()
    fleet.settle()
    fleet.assert_ready()


def test_a_schedule_is_replaced_where_it_cannot_be_edited(fleet, grafana):
    def schedules():
        return [
            (table(grafana, "k6 tests")[test]["name"], each["cron"])
            for test, each in table(grafana, "k6 schedules").items()
        ]

    cron = {"schedule": "@daily", "timezone": "UTC"}
    start(fleet, policy(), stack(**PLAIN), k6(cron=cron, zones=()))
    fleet.settle(k6("cart", cron=cron, zones=()))
    assert [name for name, _ in schedules()] == ["cart"]
    fleet.settle(k6("cart", zones=()))
    assert schedules() == [("cart", None)]
    fleet.assert_ready()
    assert not [each for each in fleet.failures if "k6/" in each]
