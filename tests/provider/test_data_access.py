"""Datasource access, service accounts and private networks, through the real provider against the stand-in."""

from datetime import timedelta

from harness import fleet as files
from harness.bridge.shop import NAMESPACE, PATH, PLAIN, SLUG, accounts, datasource, network, policy, stack, start, team

AWKWARD_RULE = '{ path =~ "<a>&b/\u2028é" }'


def test_a_team_is_never_granted_without_its_rules_and_nothing_is_rewritten(fleet, grafana):
    other = files.claim("GrafanaTeamAccess", "web", SLUG, NAMESPACE, team={"name": "Web"})
    start(fleet, policy(), stack(**PLAIN), team(), other)
    tables = grafana.stack(SLUG).tables
    first, second = ({"uid": each["uid"], "id": key, "rules": [AWKWARD_RULE]} for key, each in tables["teams"].items())

    for teams in ([first], [first, second], [second], [first]):
        fleet.repo.push(datasource(*teams))
        for _ in range(10):
            fleet.step()
            ruled = {each["teamUid"] for each in tables["label rules"].get("metrics", {}).get("rules", [])}
            assert {f"team{holder}" for holder in tables["grants"].get("metrics", {}) if holder.isdigit()} <= ruled
        fleet.assert_ready()
        assert set(tables["grants"]["metrics"]) == {each["id"] for each in teams}
        assert ruled == {each["uid"] for each in teams}
    done = len(fleet.actions)
    fleet.step()
    assert fleet.actions[done:] == []


def test_an_account_returns_as_itself_and_its_leaked_token_is_revoked(fleet, grafana):
    start(fleet, policy(), stack(**PLAIN), accounts("deploy"))
    fleet.settle(accounts("other"))
    fleet.settle(accounts("other", "deploy"))
    fleet.assert_ready()
    assert sorted(each["name"] for each in grafana.stack(SLUG).tables["accounts"].values())[1:] == ["deploy", "other"]

    def stored() -> str:
        return fleet.cluster.store[f"{PATH}/service-accounts/deploy"]["service_account_token"]

    leaked = grafana.check(stored(), "admin")
    fleet.settle(policy(rotateNow=[{"namespace": NAMESPACE, "name": f"{SLUG}-deploy-token", "revoke": True}]))
    fleet.assert_ready()
    assert leaked.key not in leaked.table
    grafana.check(stored(), "admin")


def test_a_network_has_two_working_tokens_after_half_a_lifetime(fleet, grafana):
    start(fleet, policy(), stack(**PLAIN), network())
    fleet.settle(after=timedelta(hours=85))
    fleet.assert_ready()
    tokens = [
        secret["attribute.token"] for name, secret in fleet.cluster.secrets.items() if name.startswith("tunnel-pdc-")
    ]
    assert len(set(tokens)) == 2
    for token in tokens:
        grafana.check(token, "set:pdc-signing")
