"""Many teams in one repository: what the policy refuses, and who had what."""

import csv
import io
import json
import re
import shutil

import pytest
from harness import git
from harness.fleet import claim, policy, stack
from harness.review import AGAINST, checkout, write

DAY = "2030-01-{:02}T00:00:00Z"
OAUTH = {"clientId": "grafana", "clientSecretSecretRef": {"name": "sso", "key": "secret"}}
SSO = [{"name": "company", "providerName": "github", "oauth2Settings": OAUTH}]
ADMINS = {"name": "Admins", "uid": "admins", "permissions": [{"action": "org.users:write", "scope": "users:*"}]}


def settle(stackvend, repo, day=1, expect=0) -> None:
    stackvend.settle(repo, "--now", DAY.format(day), expect=expect)


def owned(request: dict[str, str], owner: str) -> dict[str, str]:
    ((path, text),) = request.items()
    document = json.loads(text)
    document["metadata"]["labels"] = {"owner": owner}
    return {path: json.dumps(document)}


def team(*members: str, name="Operations", **fields) -> dict[str, str]:
    return claim("GrafanaTeamAccess", "ops", "payprod", "payments", team={"name": name, "members": members}, **fields)


def access(stackvend, repo, *args) -> dict:
    return stackvend.json("access", checkout(repo), *AGAINST, "-o", "json", *args)


def rights(rows: list[dict]) -> dict[str, str]:
    return {row["right"]: row["commit"] for row in rows}


def plan(stackvend, repo, files) -> dict[str, list[str]]:
    changes = stackvend.json("plan", checkout(repo, files), *AGAINST, "--format", "json")["changes"]
    return {change["effect"]: change["details"] for change in changes}


@pytest.fixture
def published(stackvend, repo):
    repo.push(policy() | stack("payprod", "payments"))
    settle(stackvend, repo)
    return repo


def test_an_abusive_directory_is_refused_for_each_of_its_reasons_and_the_others_go_on(stackvend, repo):
    limits = {"maxStacks": 3, "slugPattern": "^web", "allowedUsages": ["development"]}
    rules = policy(
        unlistedNamespaces="Refuse",
        namespaceOwners=[
            {"namespace": "payments", "paths": ["enabled/pay*"]},
            {"namespace": "web", "paths": ["enabled/web*"], "allowedKinds": ["GrafanaCloudStackRequest"], **limits},
        ],
        allowedEmailDomains=["example.org"],
        usageRules=[{"usage": "production", "requireSSO": True, "allowedProfiles": ["restricted"]}],
        requiredLabels=["owner"],
        ssoProfiles=SSO,
    )
    sound = {"usage": "production", "profile": "restricted", "sso": {"mode": "enforced", "profile": "company"}}
    repo.push(rules | owned(stack("payprod", "payments", **sound), "payments") | owned(stack("webdev", "web"), "web"))
    stackvend.reconcile(repo)
    outsider = {"team": {"name": "Mine", "members": ["someone@outside.invalid"]}, "customRoles": [ADMINS]}
    abuse = [stack(f"many{number}", "web", usage="production") for number in range(50)]
    abuse += [claim("GrafanaTeamAccess", "theirs", "payprod", "payments", **outsider)]
    abuse += [claim("GrafanaTeamAccess", "own", "webdev", "web", team={"name": "Own"}), stack("stray", "elsewhere")]
    files = {f"enabled/web-more/{number}.yaml": text for number, each in enumerate(abuse) for text in each.values()}
    files |= owned(stack("paydev", "payments"), "payments")

    checked = stackvend.json("check", checkout(repo, files), *AGAINST, "--format", "json", expect=1)
    repo.push(files)
    stackvend.reconcile(repo, expect=1)

    requests = {each["name"]: each for each in stackvend.status()["requests"]}
    codes = {name: {each["code"] for each in request["diagnostics"]} for name, request in requests.items()}
    of_stacks = {
        "TooManyStacks",
        "SlugNotAllowed",
        "UsageNotAllowed",
        "SsoRequired",
        "ProfileNotAllowed",
        "MissingLabel",
    }
    assert codes == {f"many{number}": of_stacks for number in range(50)} | {
        "theirs": {"NamespaceNotOwned", "EmailDomainNotAllowed"},
        "own": {"KindNotAllowed"},
        "stray": {"NamespaceNotListed", "MissingLabel"},
        **{name: set() for name in ("payprod", "paydev", "webdev")},
    }
    assert checked["errors"] == sum(map(len, codes.values()))
    assert {path.split("/")[2] for path in repo.manifests()} == {"payprod", "paydev", "webdev"}


def test_the_starter_refuses_unlisted_namespaces_and_each_field_that_it_shows_works(stackvend, tmp_path):
    root = tmp_path / "starter"
    stackvend.run("init", root, "--default-namespace", "teams")
    check = ("check", root, "--default-namespace", "teams", "--format", "json")
    assert stackvend.json(*check)["diagnostics"] == []
    stackvend.run("new", "minimal", "paymentsdev", "-C", root)
    assert stackvend.json(*check)["diagnostics"] == []
    request = root / "enabled/paymentsdev/stack.yaml"
    request.write_text(request.read_text().replace("\nmetadata:\n", "\nmetadata:\n  namespace: payments\n"))
    assert [each["code"] for each in stackvend.json(*check, expect=1)["diagnostics"]] == ["NamespaceNotListed"]

    shown = ""
    for file in (root / "platform").iterdir():
        file.write_text(re.sub(r"(?m)^( +)# ( *(?:- |[a-z]\w+:))", r"\1\2", file.read_text()))
        shown += file.read_text()
    fields = "maxStacks slugPattern allowedEmailDomains requireSSO allowedProfiles revokeRetired revoke"
    assert [field for field in fields.split() if f"{field}:" not in shown] == []
    write(
        root,
        {"enabled/paymentsdev/kustomization.yaml": "resources: [stack.yaml]\nlabels: [{pairs: {owner: payments}}]\n"},
    )
    assert stackvend.json(*check)["diagnostics"] == []


def test_access_knows_what_a_leaver_had_before_and_after_with_the_state_lost(stackvend, published):
    repo = published
    founded = repo.push(team("stays@example.org"))
    settle(stackvend, repo, 2)
    joined = repo.push(team("stays@example.org", "leaver@example.org"))
    repo.push({"README.md": "Arrives with the one before."})
    settle(stackvend, repo, 4)
    promoted = repo.push(team("stays@example.org", "leaver@example.org", customRoles=[ADMINS]))
    grants = [{"permission": "Edit", "teamRef": {"name": "ops-team"}}]
    target = {"kind": "Folder", "ref": {"uid": "books"}}
    shared = repo.push(
        claim("GrafanaContentAccessPolicy", "books", "payprod", "payments", target=target, permissions=grants)
    )
    settle(stackvend, repo, 6)
    repo.push(team("stays@example.org", customRoles=[ADMINS]))
    settle(stackvend, repo, 8)
    shutil.rmtree(stackvend.state)

    def of_leaver(*args) -> list[dict]:
        answer = access(stackvend, repo, "--user", "Leaver@Example.org", *args)
        assert answer["remaining"] == []
        return answer["items"]

    assert of_leaver("--at", "2020-01-01T00:00:00Z") == of_leaver("--at", DAY.format(3)) == []
    assert rights(of_leaver("--at", DAY.format(4))) == {"member": joined}
    had = of_leaver("--at", DAY.format(7))
    assert rights(had) == {"member": joined, "role Admins": promoted, "Edit on folder books": shared}
    assert [(row["file"], row["team"], row["permissions"]) for row in had if row["right"] == "role Admins"] == [
        ("enabled/payprod/ops.yaml", "Operations", ["org.users:write on users:*"])
    ]
    assert of_leaver("--at", DAY.format(8)) == of_leaver() == of_leaver("--stack", "other", "--at", DAY.format(7)) == []
    assert rights(access(stackvend, repo, "--user", "stays@example.org")["items"])["member"] == founded

    daemon = stackvend.serve(repo)
    daemon.wait_for(lambda: daemon.status()["output"]["commit"], "a pass")
    for query, expected in [("", []), (f"&at={DAY.format(7)}", had), ("", [])]:
        assert json.loads(daemon.http(f"/api/v1/access?user=leaver@example.org{query}")[1])["items"] == expected
    assert b"role Admins" in daemon.http("/access?user=leaver@example.org&at=2030-01-07")[1]
    assert b"role Admins" not in daemon.http("/access?at=yesterday")[1]


@pytest.mark.parametrize("edit", [dict.fromkeys(team()), team()], ids=["the claim", "its last member"])
def test_access_that_a_removal_leaves_in_grafana_is_named_by_plan_status_and_access(stackvend, published, edit):
    granted = published.push(team("leaver@example.org"))
    settle(stackvend, published)
    sentence = "leaver@example.org is in team Operations as member"
    assert f"remains: {sentence}" in plan(stackvend, published, edit)["orphan"]
    published.push(edit)
    settle(stackvend, published, 2)
    assert sentence in stackvend.run("status", "--state", stackvend.state).stdout
    answer = access(stackvend, published)
    assert (answer["items"], rights(answer["remaining"])) == ([], {"member": granted})
    assert "Retained" in stackvend.run("access", published.work, *AGAINST).stdout


def test_a_plan_calls_revocation_destructive(stackvend, published):
    published.push(policy(accessRemoval="Revoke") | team("a@example.org", customRoles=[ADMINS]))
    settle(stackvend, published)
    assert "revokes: team Operations has role Admins" in plan(stackvend, published, team("a@example.org"))["destroy"]
    removal = plan(stackvend, published, dict.fromkeys(team()))
    assert list(removal) == ["destroy"]
    assert {"deletes Team ops-team", "revokes: a@example.org is in team Operations as member"} <= set(
        removal["destroy"]
    )


def rotating(**entry):
    entries = [{"namespace": "payments", "name": "payprod-admin", **entry}] if entry else []
    return policy(tokenRotation={"mode": "Managed", "rotateNow": entries})


def test_a_plan_says_which_tokens_are_minted_and_revoked_without_a_cluster(stackvend, published):
    assert len(plan(stackvend, published, rotating())["rotate"]) == 3
    published.push(rotating())
    settle(stackvend, published)
    assert plan(stackvend, published, {}) == {}
    minted = "mints payprod-admin-g2 in place of payprod-admin"
    assert plan(stackvend, published, rotating(revoke=False)) == {
        "rotate": [minted, "leaves payprod-admin valid until it expires"]
    }
    leak = plan(stackvend, published, rotating(revoke=True))
    assert leak["rotate"] == [minted]
    assert "revokes StackServiceAccountRotatingToken payprod-admin" in leak["destroy"][0]


def test_the_commits_of_a_stack_include_its_teams_tokens_and_policy(stackvend, published):
    expected = published.commits("main")
    for files, concerns_it in [
        (team("a@example.org"), True),
        (stack("other", "payments"), False),
        (dict.fromkeys(team()), True),
        (policy(outputSecretPrefix="/moved"), True),
    ]:
        expected += [published.push(files)][: int(concerns_it)]
        settle(stackvend, published)
    published.push(rotating())
    settle(stackvend, published)
    # Without a view of the cluster, no output commit carries it.
    expected += [published.head("main"), published.push(rotating(revoke=False))]
    published.push({"platform/notes.yaml": "# It changes no stack."})
    stackvend.reconcile(published)
    for _ in ("as recorded", "as rebuilt"):
        rows = stackvend.json("history", "commits", "payprod", "--state", stackvend.state, "-o", "json")["items"]
        assert [row["commit"] for row in reversed(rows)] == expected
        shutil.rmtree(stackvend.state)
        stackvend.reconcile(published)


def test_the_inventory_lists_stacks_by_owner_and_csv_cells_stay_text(stackvend, repo):
    stacks = owned(stack("payprod", "payments"), "payments") | owned(stack("webdev", "web"), "-1")
    repo.push(policy(requiredLabels=["owner"]) | stacks | team("+a@example.org", name='=HYPERLINK("x"),\n1'))
    settle(stackvend, repo)
    inventory = ("inventory", checkout(repo), *AGAINST)
    (found,) = stackvend.json(*inventory, "--label", "owner=payments", "-o", "json")["items"]
    assert (
        found.items()
        >= {"slug": "payprod", "organization": "acme", "usage": "development", "labels": {"owner": "payments"}}.items()
    )
    assert found["url"] == stackvend.status()["requests"][0]["status"]["stack"]["url"]

    def rows(*command) -> list[dict]:
        return list(csv.DictReader(io.StringIO(stackvend.run(*command, "-o", "csv").stdout)))

    assert [(row["slug"], row["labels"]) for row in rows(*inventory)] == [
        ("payprod", "owner=payments"),
        ("webdev", "owner=-1"),
    ]
    (grant,) = rows("access", repo.work, *AGAINST)
    assert (grant["holder"], grant["team"]) == ("'+a@example.org", '\'=HYPERLINK("x"), 1')


def test_a_ref_that_cannot_answer_is_refused_with_its_remedy(stackvend, published, tmp_path):
    tree = checkout(published)
    assert "Use --against origin/rendered" in stackvend.run("inventory", tree, "--against", "main", expect=2).stderr
    git(tmp_path, "clone", "--quiet", "--depth=1", "--no-single-branch", published.url, "shallow")
    assert "--unshallow" in stackvend.run("access", tmp_path / "shallow", *AGAINST, expect=2).stderr
