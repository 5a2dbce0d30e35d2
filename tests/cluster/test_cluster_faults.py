"""The cluster reader against a server that misbehaves. The health of one Stack shows what it concluded."""

import contextlib
import json
import sqlite3
import threading
import time

import pytest
from harness import fleet
from harness.kube import write_kubeconfig
from harness.mock_api import STACK_API, MockApi, page
from harness.provider import CANARY


def live_stack(name: str = "orders", version: str = "10", ready: str = "False") -> dict:
    conditions = [{"type": "Ready", "status": ready, "reason": "Creating", "message": CANARY}]
    metadata = {"name": name, "namespace": "team", "resourceVersion": version, "generation": 1}
    return {"apiVersion": STACK_API, "kind": "Stack", "metadata": metadata, "status": {"conditions": conditions}}


@pytest.fixture
def api():
    with contextlib.closing(MockApi()) as server:
        yield server


@pytest.fixture
def kubeconfig(api, repo, tmp_path):
    repo.push(fleet.policy() | fleet.stack("orders", "team"))
    return write_kubeconfig(tmp_path / "kubeconfig", {"server": api.url}, {})


def presence(request: dict) -> str | None:
    health = fleet.child(request, "stack").get("health")
    return health and {"Unknown": "unknown", "NotApplied": "absent"}.get(health, "present")


@pytest.fixture
def observe(stackvend, repo, kubeconfig):
    def one_pass() -> str | None:
        # Exit status 3, as the mock serves no other kind.
        done = stackvend.reconcile(repo, "--kubeconfig", kubeconfig, expect=3)
        status = stackvend.status()
        assert CANARY not in done.stdout + done.stderr + str(status)
        return presence(status["requests"][0])

    return one_pass


def two_pages(second):
    return lambda it: second(it) if "continue" in it.query else it.answer(200, page([live_stack("a")], token="a+/= &"))


def hang_up(exchange):
    exchange.answer(200, json.dumps(page([])), {"Content-Length": 9999, "Connection": "close"})


BAD_LISTS = {
    "html with 200": lambda it: it.answer(200, f"<html>{CANARY}</html>"),
    "empty body": lambda it: it.answer(200, ""),
    "empty object": lambda it: it.answer(200, {}),
    "status with 200": lambda it: it.answer(200, {"kind": "Status", "message": CANARY}),
    "another kind": lambda it: it.answer(200, page([], kind="Folder")),
    "no version": lambda it: it.answer(200, page([], version="")),
    "nameless item": lambda it: it.answer(200, page([{"apiVersion": STACK_API, "kind": "Stack"}])),
    "cut-off JSON": lambda it: it.answer(200, json.dumps(page([live_stack()]))[:-9]),
    "cut-off body": hang_up,
    "redirect": lambda it: it.answer(302, "", {"Location": "/elsewhere"}),
    **{
        str(code): lambda it, code=code: it.answer(code, page([]) | {"note": CANARY})
        for code in (401, 403, 404, 429, 500)
    },
    "second page fails": two_pages(lambda it: it.answer(503, CANARY)),
    "second page always expires": two_pages(lambda it: it.answer(410, {"reason": "Expired"})),
    "second page is of another list": two_pages(lambda it: it.answer(200, page([], version="11"))),
    "pages never end": two_pages(lambda it: it.answer(200, page([], token="a+/= &"))),
}


@pytest.mark.parametrize("fault", BAD_LISTS)
def test_a_bad_list_is_unknown(api, observe, fault):
    api.on_list = BAD_LISTS[fault]
    assert observe() == "unknown"
    assert api.queries
    assert not api.watches()


def test_an_empty_list_is_absent(observe):
    assert observe() == "absent"


@pytest.mark.parametrize("setback", [None, 410, 429])
def test_a_list_is_read_to_its_last_page(api, observe, setback):
    setbacks = [setback] if setback else []
    api.on_list = two_pages(lambda it: it.answer(setbacks.pop() if setbacks else 200, page([live_stack()])))
    assert observe() == "present"
    assert api.queries[:2] == [{"limit": "500"}, {"limit": "500", "continue": "a+/= &"}]


class Watching:
    def __init__(self, daemon, api) -> None:
        self.daemon = daemon
        daemon.wait_for(api.watches, "a watch")
        self.sees("absent")

    def sees(self, wanted: str) -> None:
        self.daemon.wait_for(lambda: presence(self.daemon.request("orders")) == wanted, wanted, 90)


@pytest.fixture
def watching(stackvend, repo, api, kubeconfig):
    return Watching(stackvend.serve(repo, "--kubeconfig", kubeconfig, "--log-level", "debug"), api)


def test_events_arrive_in_any_pieces_and_a_watch_resumes(api, watching):
    for character in json.dumps({"type": "ADDED", "object": live_stack(version="11")}) + "\n":
        api.events.put(character)
    watching.sees("present")
    api.send("BOOKMARK", {"metadata": {"resourceVersion": "20"}})
    api.events.put(None)
    watching.daemon.wait_for(lambda: len(api.watches()) == 2, "the next watch")
    assert [query.get("resourceVersion") for query in api.queries] == [None, "10", "20"]
    api.send("DELETED", live_stack(version="21"))
    watching.sees("absent")
    assert watching.daemon.stop() == 0


def row_counts(state) -> dict[str, int]:
    with contextlib.closing(sqlite3.connect(f"file:{state / 'stackvend.db'}?mode=ro", uri=True)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        return {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables}


def test_10000_events_that_change_no_kept_field_add_no_pass_commit_or_row(stackvend, repo, api, watching):
    api.send("ADDED", live_stack(version="11"))
    watching.sees("present")
    time.sleep(2)
    passes, head, rows = watching.daemon.log().count("cycle done"), repo.head(), row_counts(stackvend.state)
    for version in range(12, 10012):
        api.send("MODIFIED", live_stack(version=str(version)) | {"noise": version})
    api.events.put(None)
    watching.daemon.wait_for(lambda: api.watches()[-1]["resourceVersion"] == "10011", "the last event")
    time.sleep(1)
    assert 0 < passes == watching.daemon.log().count("cycle done")
    assert (repo.head(), row_counts(stackvend.state)) == (head, rows)


BAD_STREAMS = {
    "expired": [json.dumps({"type": "ERROR", "object": {"code": 410, "message": CANARY}}) + "\n"],
    "not JSON": [f"<html>{CANARY}\n"],
    "half an event": ['{"type": "ADDED", "obj'],
}


@pytest.mark.parametrize("fault", BAD_STREAMS)
def test_a_broken_watch_is_unknown_until_the_next_list(api, watching, fault):
    release = threading.Event()
    api.on_list = lambda it: release.wait(90) and it.answer(200, page([live_stack()], version="30"))
    for piece in [*BAD_STREAMS[fault], None]:
        api.events.put(piece)
    watching.sees("unknown")
    release.set()
    watching.sees("present")
    assert CANARY not in watching.daemon.log()


def test_a_watch_from_the_future_leads_to_a_new_list(api, watching):
    api.on_list = lambda it: it.answer(200, page([live_stack()], version="5"))
    api.events.put(None)
    watching.sees("present")


def test_a_quiet_watch_is_no_reason_to_list_again(api, watching):
    api.events.put(None)
    watching.daemon.wait_for(lambda: len(api.watches()) == 2, "the next watch")
    assert [query.get("limit") for query in api.queries] == ["500", None, "1", None]


def test_a_deleted_crd_is_unknown(api, watching):
    api.on_list = api.on_watch = lambda it: it.answer(404, "404 page not found")
    api.events.put(None)
    watching.sees("unknown")


def test_a_busy_watch_is_tried_again_without_a_list(api, watching):
    stream, busy = api.on_watch, [True]
    api.on_watch = lambda it: it.answer(429, {}, {"Retry-After": 1}) if busy and busy.pop() else stream(it)
    api.send("BOOKMARK", {"metadata": {"resourceVersion": "20"}})
    api.events.put(None)
    api.send("ADDED", live_stack(version="21"))
    watching.sees("present")
    assert [query.get("resourceVersion") for query in api.queries] == [None, "10", "20", "20"]


def test_a_watch_that_falls_silent_goes_stale(api, watching):
    api.on_list = lambda it: it.answer(503, "")
    watching.sees("unknown")


def test_another_cluster_at_the_same_address_is_refused(stackvend, repo, api, kubeconfig, observe):
    observe()
    api.cluster_uid = "another"
    assert "--rebind" in stackvend.reconcile(repo, "--kubeconfig", kubeconfig, expect=2).stderr
