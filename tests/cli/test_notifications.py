"""One message for a pass, to a listener on loopback."""

import itertools
import json
import shutil
import signal

import pytest
from harness.fleet import authorization, policy, stack
from harness.forges import Listener
from harness.provider import FAR_FUTURE
from harness.support import THOROUGH, built

SECRET = "/hooks/T000/secret-path"


@pytest.fixture
def inbox(tmp_path):
    with Listener() as listener:
        (tmp_path / "notify").write_text(listener.url + SECRET + "\r\n", "utf-8-sig")
        listener.flags = ["--notify-url-file", tmp_path / "notify"]
        yield listener


@pytest.fixture
def live(stackvend, repo, inbox):
    repo.push(policy() | stack("alpha", "team"))
    stackvend.settle(repo, *inbox.flags)
    assert inbox.calls == []
    return repo


def told(inbox) -> list[list[tuple[str, str]]]:
    """The type and reason of each event of each message since the last look."""
    calls, inbox.calls = inbox.calls, []
    return [[(event["type"], event["reason"]) for event in call.body["data"]["events"]] for call in calls]


@pytest.mark.parametrize(
    ("edit", "counts"),
    [({"outputSecretPrefix": "/moved"}, {"PolicyApplied": 1}), ({"tenancy": None}, {"Refused": 1000})],
    ids=["rendered", "refused"],
)
def test_a_policy_change_that_reaches_1000_stacks_is_one_message(stackvend, repo, inbox, edit, counts):
    repo.push(policy() | {p: t for i in range(1000) for p, t in stack(f"stack{i}", "team").items()})
    stackvend.reconcile(repo, *inbox.flags)
    (path, text), before = *policy().items(), repo.head()
    refusing = {path: text.replace('"development", ', "")}
    commit = repo.push(refusing if "Refused" in counts else policy(maximumTokenLifetime="48h", **edit))
    for _ in range(2):
        stackvend.reconcile(repo, *inbox.flags, expect=None)
    (call,) = inbox.calls
    assert (call.body["data"]["counts"], call.body["data"]["sourceCommit"]) == (counts, commit), before
    assert call.headers["Content-Type"] == "application/cloudevents+json"
    assert (call.body["specversion"], call.body["type"]) == ("1.0", "stackvend.pass.v1")


def test_each_kind_of_news_is_told_once(stackvend, live, inbox):
    def after(files) -> list:
        live.push(files)
        stackvend.settle(live, *inbox.flags, expect=None)
        return [event for message in told(inbox) for event in message]

    assert [kind for kind, _ in after(stack("beta", "team", region="nowhere"))] == ["Refused"]
    assert after(stack("beta", "team")) == []
    assert {kind for kind, _ in after({"platform/broken.yaml": "a: ["})} >= {"Held"}
    assert after({"platform/broken.yaml": None}) == []

    flag, view = stackvend.observing(live)
    view.write_text(view.read_text().replace('"status": "True"', '"status": "False"', 2))
    stackvend.reconcile(live, *inbox.flags, flag, view, expect=None)
    assert [[kind for kind, _ in message] for message in told(inbox)] == [["Degraded", "Drift"]]
    assert [kind for kind, _ in after({})] == ["Recovered"]

    live.push({"manifests/team/alpha/stack-alpha.yaml": None}, branch="rendered")
    assert {kind for kind, _ in after({})} == {"Drift"}

    entry = stackvend.status()["requests"][0]
    stages = after(authorization(entry) | stack("alpha", "team", lifecycle={"externalResources": "Delete"}))
    stages += after({"enabled/alpha": None})
    assert [reason for kind, reason in stages if kind == "Decommission"] == [
        *("Armed", "DeletionReady", "ClaimsCleared", "Deleting", "Deleted")
    ]


def test_a_deadline_that_comes_near_is_told_once(stackvend, repo, inbox):
    relay = {"name": "relay", "url": "https://relay.invalid", "authorizationSecretRef": {"name": "a", "key": "b"}}
    rules = [{"usage": "development", "warningBefore": "48h", "warningFolderUID": "alerts"}]
    wanted = {
        "expiry": {"expiresAt": "2030-01-01T00:00:00Z"},
        "incidentIntegration": {"enabled": True, "profile": "relay"},
    }
    repo.push(policy(expiryPolicies=rules, incidentProfiles=[relay]) | stack("alpha", "team", **wanted))
    for day, expected in [("01", []), ("30", [[("SandboxExpiring", "")]]), ("31", [])]:
        stackvend.settle(repo, *inbox.flags, "--now", f"2029-12-{day}T00:00:00Z")
        assert told(inbox) == expected

    flag, view = stackvend.observing(repo)
    view.write_text(view.read_text().replace(FAR_FUTURE, "2030-01-01T00:00:00Z"))
    stackvend.reconcile(repo, *inbox.flags, flag, view, "--now", "2029-12-31T00:00:00Z")
    assert {event for message in told(inbox) for event in message} == {("TokenExpiring", "")}


def test_a_kill_at_any_write_loses_no_message(stackvend, live, inbox):
    entry = stackvend.status()["requests"][0]
    live.push(authorization(entry) | stack("alpha", "team", lifecycle={"externalResources": "Delete"}))
    flags, before, between = [*inbox.flags, *stackvend.observing(live)], live.head(), 0
    copies = {folder: shutil.copytree(folder, f"{folder}.saved") for folder in (stackvend.state, live.bare)}
    for write in itertools.count(1, 1 if THOROUGH else 7):
        for folder, copy in copies.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
        switch = {"LD_PRELOAD": str(built("kill_at_write.so")), "KILL_AT_WRITE": str(write)}
        killed = stackvend.reconcile(live, *flags, expect=None, env=switch)
        if killed.returncode != -signal.SIGKILL:
            break
        between += live.head() != before and not inbox.calls
        stackvend.reconcile(live, *flags)
        assert len({call.body["id"] for call in inbox.calls}) == 1, write
        assert told(inbox)[0] == [("Decommission", "Armed")], write
    assert between > 0


def test_messages_wait_in_order_and_the_address_stays_secret(stackvend, live, inbox):
    inbox.fault = lambda call: (500, {"message": call.path})
    for slug in ("beta", "gamma"):
        live.push(stack(slug, "team", region="nowhere"))
        log = stackvend.reconcile(live, *inbox.flags, expect=1).stderr
    assert stackvend.status()["health"]["notifications"]["state"] == "Failing"
    assert "secret-path" not in log + str(stackvend.status())
    inbox.fault = lambda _: None
    stackvend.reconcile(live, *inbox.flags, expect=1)
    assert [call.body["data"]["events"][0]["request"]["name"] for call in inbox.calls] == ["beta", "gamma"]
    assert {call.path for call in inbox.calls} == {SECRET}


def test_a_new_database_tells_no_old_news(stackvend, live, inbox):
    live.push({"enabled/alpha": None, "enabled/README.md": "None"})
    stackvend.settle(live, *inbox.flags)
    assert told(inbox)
    shutil.rmtree(stackvend.state)
    stackvend.settle(live, *inbox.flags, "--now", "2031-01-01T00:00:00Z")
    assert told(inbox) == []


def test_slack_gets_an_authors_text_as_plain_text(stackvend, live, inbox):
    live.push({p: t for i in range(60) for p, t in stack(f"s{i}", "team", region="<!channel> *a*").items()})
    stackvend.reconcile(live, *inbox.flags, "--notify-format", "slack", expect=1)
    (call,) = inbox.calls
    assert call.body["text"].startswith("stackvend: 60 Refused")
    assert ("<!channel>" in json.dumps(call.body), "&lt;!channel&gt;" in json.dumps(call.body)) == (False, True)
    assert {block["text"]["type"] for block in call.body["blocks"]} == {"plain_text"}
    assert call.body["blocks"][-1]["text"]["text"] == "And 40 more."
