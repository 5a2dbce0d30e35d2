"""Revisions and drift of ladders, against a real HTTPS Git server on loopback."""

import contextlib
import json
import random
import select
import socket
import sqlite3

import pytest
from harness import Repo, git
from harness.damage import CLONE_DAMAGE, overwrite
from harness.fleet import API_VERSION, REGION, policy, stack
from harness.https import HttpsGitServer, self_signed

RUNGS = ("a", "b", "c")
QUICKLY = ("--poll", "200ms")


def ladder(url: str, name: str = "shop", direction: str = "forward", path: str = "boards", branches=RUNGS) -> dict:
    rungs = [
        {"name": rung, "slug": name + rung, "displayName": rung, "usage": "development", "branch": branch}
        | {"connectionRef": {"name": f"{name}-{rung}"}}
        for rung, branch in zip(RUNGS, branches, strict=True)
    ]
    spec = {"organization": "acme", "region": REGION, "promotionDirection": direction, "rungs": rungs}
    spec["repository"] = {"url": url, "path": path}
    document = {"apiVersion": API_VERSION, "kind": "GrafanaStackLadder", "metadata": {"name": name}, "spec": spec}
    return policy(ladderPolicy={"maxStacks": 3}) | {f"enabled/{name}/ladder.yaml": json.dumps(document)}


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def host(tmp_path, certificate):
    with HttpsGitServer(tmp_path / "content", certificate) as server:
        server.flags = ["--content-host", server.name, "--git-ca-file", certificate]
        yield server


@pytest.fixture
def content(tmp_path, host) -> Repo:
    """Its branches a, b and c are at one commit."""
    content = Repo(host.root / "content.git", tmp_path / "content-work", f"https://{host.name}/content.git")
    first = content.push({"boards/one.json": "1", "boards/team/two.json": "2", "README.md": "Boards"}, branch="a")
    for branch in "bc":
        git(content.bare, "branch", branch, first)
    return content


@pytest.fixture
def silent():
    """A listener that never answers. A connection to it stays in its queue."""
    with socket.create_server(("127.0.0.1", 0), backlog=64) as listener:
        yield listener


def name_of(listener: socket.socket) -> str:
    return f"127.0.0.1:{listener.getsockname()[1]}"


def was_called(listener: socket.socket) -> bool:
    return bool(select.select([listener], [], [], 0)[0])


def merge(content: Repo, source: str, target: str, how: str) -> None:
    git(content.work, "fetch", "--quiet", content.bare, "+refs/heads/*:refs/remotes/served/*")
    git(content.work, "checkout", "--quiet", "--force", "--detach", f"served/{target}")
    git(content.work, "merge", how, "--no-commit", "-Xtheirs", f"served/{source}")
    git(content.work, "commit", "--quiet", "--message", f"Promote {source}")
    git(content.work, "push", "--quiet", content.bare, f"HEAD:refs/heads/{target}")


def rungs(status: dict, name: str = "shop") -> list[dict]:
    return next((request["status"]["rungs"] for request in status["requests"] if request["name"] == name), [])


def column(found: list[dict], key: str) -> list:
    return [rung.get(key) for rung in found]


def wait_until(daemon, key: str, values: str, name: str = "shop") -> list[dict]:
    def probe():
        found = rungs(daemon.status(), name)
        return column(found, key) == values.split() and found

    return daemon.wait_for(probe, f"{key} to be {values}")


def look(stackvend, repo, *flags, **options) -> list[dict]:
    stackvend.reconcile(repo, *flags, **options)
    return rungs(stackvend.status())


def history(stackvend, *words) -> list[dict]:
    return stackvend.json("history", "ladders", *words, "--state", stackvend.state, "-o", "json")["items"]


def drift_rows(stackvend) -> list[tuple[str, int]]:
    """Each period's subject, and whether it is open."""
    with contextlib.closing(sqlite3.connect(stackvend.state / "stackvend.db")) as database:
        query = "SELECT subject, closed_at IS NULL FROM drift WHERE kind = 'ladder' ORDER BY sequence"
        return [(subject.partition(": ")[2], is_open) for subject, is_open in database.execute(query)]


@pytest.mark.parametrize(
    ("direction", "revisions", "drift", "sources"),
    [
        ("forward", "xxy", "Source InSync Drifted", [None, "a", "b"]),
        ("forward", "x-x", "Source Unknown Unknown", [None, "a", "b"]),
        ("forward", "---", "Source Unknown Unknown", [None, "a", "b"]),
        ("reverse", "xxy", "InSync Drifted Source", ["b", "c", None]),
    ],
)
def test_neighbours_are_compared(stackvend, repo, host, content, direction, revisions, drift, sources):
    commits = {"x": content.head("a"), "-": None}
    for branch, revision in zip(RUNGS, revisions, strict=True):
        if revision == "y":
            commits["y"] = content.push({"boards/one.json": "changed"}, branch=branch)
        if revision == "-":
            git(content.bare, "update-ref", "-d", f"refs/heads/{branch}")
    repo.push(ladder(content.url, direction=direction))
    found = look(stackvend, repo, *host.flags)
    assert column(found, "drift") == drift.split()
    assert column(found, "sourceRung") == sources
    assert [rung.get("observedRevision", "-") for rung in found] == [commits[each] or "-" for each in revisions]
    assert column(found, "revisionSource") == [commits[each] and "branch" for each in revisions]
    assert [rung["reason"] == "BranchMissing" for rung in found] == [each == "-" for each in revisions]


@pytest.mark.parametrize("direction", ["forward", "reverse"])
def test_a_commit_drifts_a_squash_heals_and_history_survives_a_restart(stackvend, repo, host, content, direction):
    step = 1 if direction == "forward" else -1
    first, _, last = RUNGS[::step]

    def wait_for_drift(values: str) -> list[dict]:
        return wait_until(daemon, "drift", " ".join(values.split()[::step]))[::step]

    repo.push(ladder(content.url, direction=direction))
    daemon = stackvend.serve(repo, *host.flags, *QUICKLY)
    wait_for_drift("Source InSync InSync")
    commit = content.push({"boards/one.json": "changed", "boards/new.json": "3", "boards/team": None}, branch=first)
    source, second, _ = wait_for_drift("Source Drifted InSync")
    assert source["observedRevision"] == commit
    assert {file["path"]: file["state"] for file in second["files"]} == {
        "one.json": "Different",
        "new.json": "OnlyInSource",
        "team/two.json": "OnlyInRung",
    }
    assert second["holdsOwnChange"] is False

    merge(content, first, "b", "--squash")
    _, second, third = wait_for_drift("Source InSync Drifted")
    assert commit != second["observedRevision"] == content.head("b")
    events = history(stackvend)
    oldest_first = {rung: [event["drift"] for event in events[::-1] if event["rung"] == rung] for rung in RUNGS}
    assert oldest_first == {first: ["Source"] * 2, "b": ["InSync", "Drifted", "InSync"], last: ["InSync", "Drifted"]}
    assert daemon.stop() == 0

    daemon = stackvend.serve(repo, *host.flags, *QUICKLY)
    daemon.wait_for(lambda: rungs(daemon.status())[1]["observedAt"] > second["observedAt"], "a later look")
    assert wait_for_drift("Source InSync Drifted")[2]["driftedSince"] == third["driftedSince"]
    assert history(stackvend, "shop") == events == json.loads(daemon.http("/api/v1/ladders/history")[1])["items"]
    assert drift_rows(stackvend) == [(f"b against {first}", 0), (f"{last} against b", 1)]


@pytest.mark.parametrize("damage", [name for name in CLONE_DAMAGE if "objects" not in name])  # none is loose here
def test_a_damaged_content_clone_is_made_again(stackvend, repo, host, content, damage):
    repo.push(ladder(content.url))
    look(stackvend, repo, *host.flags)
    [clone] = stackvend.state.glob("content/*/*.git")
    CLONE_DAMAGE[damage](clone)
    content.push({"boards/one.json": "changed"}, branch="a")
    assert column(look(stackvend, repo, *host.flags), "drift") == ["Source", "Drifted", "InSync"]


def test_a_content_clone_that_breaks_under_the_daemon_is_made_again(stackvend, repo, host, content):
    repo.push(ladder(content.url))
    daemon = stackvend.serve(repo, *host.flags, *QUICKLY)
    wait_until(daemon, "drift", "Source InSync InSync")
    for repairs in (1, 2):
        overwrite(stackvend.state.glob("content/*/*.git/config"), b"[[[")
        daemon.wait_for(lambda repairs=repairs: daemon.log().count("cloning it again") == repairs, "the repair")
        commit = content.push({"boards/one.json": f"change {repairs}"}, branch="a")
        wait_until(daemon, "observedRevision", f"{commit} {content.head('b')} {content.head('c')}")


def test_a_stopped_server_is_unknown_and_keeps_the_age_of_drift(stackvend, repo, host, content, certificate):
    content.push({"boards/one.json": "changed"}, branch="a")
    repo.push(ladder(content.url))
    daemon = stackvend.serve(repo, *host.flags, *QUICKLY)
    since = wait_until(daemon, "drift", "Source Drifted InSync")[1]["driftedSince"]
    host.server_close()
    found = wait_until(daemon, "drift", "Source Unknown Unknown")
    assert column(found, "reason") == ["FetchFailed"] * 3
    assert not any("observedRevision" in rung or "files" in rung for rung in found)
    repo.push(stack("alpha", "team"))
    daemon.wait_for(lambda: daemon.request("alpha"), "the next render")
    daemon.wait_for(lambda: rungs(daemon.status())[1]["observedAt"] > since, "a later look")
    with HttpsGitServer(host.root, certificate, port=host.server_port):
        assert wait_until(daemon, "drift", "Source Drifted InSync")[1]["driftedSince"] == since
        assert [each["drift"] for each in history(stackvend) if each["rung"] == "b"] == [
            "Drifted",
            "Unknown",
            "Drifted",
        ]
    repo.push({"enabled/shop": None})
    daemon.wait_for(lambda: drift_rows(stackvend) == [("b against a", 0)], "the removal to close the drift")


def test_a_silent_host_delays_no_render_no_other_host_and_no_shutdown(stackvend, repo, host, content, silent):
    repo.push(ladder(f"https://{name_of(silent)}/content.git", "aslow"))
    patience = ["--content-deadline", "1h", "--git-timeout", "1h"]
    daemon = stackvend.serve(repo, "--content-host", name_of(silent), *host.flags, *QUICKLY, *patience)
    daemon.wait_for(lambda: was_called(silent), "the connection")
    repo.push(ladder(content.url))
    wait_until(daemon, "drift", "Source InSync InSync")
    assert column(rungs(daemon.status(), "aslow"), "reason") == ["NotReadYet"] * 3
    assert daemon.stop() == 0


def test_fetches_that_pass_their_deadline_never_use_up_those_of_the_requests(stackvend, repo, silent):
    repo.push(ladder(f"https://{name_of(silent)}/content.git"))
    flags = ["--content-host", name_of(silent), "--content-deadline", "1s", "--git-timeout", "1h"]
    daemon = stackvend.serve(repo, *flags, "--poll", "50ms")
    daemon.wait_for(lambda: "within the deadline" in daemon.log(), "the deadline")
    silent.settimeout(60)
    for _ in range(10):  # more than may be abandoned at once
        with silent.accept()[0] as connection:
            connection.settimeout(60)
            while connection.recv(4096):  # until the daemon hangs up
                pass
    assert "earlier transfers" not in daemon.log()
    repo.push(stack("alpha", "team"))
    daemon.wait_for(lambda: daemon.request("alpha"), "the next render")
    assert history(stackvend) == []


def test_an_unlisted_host_gets_no_connection(stackvend, repo, host, content, silent):
    repo.push(ladder(content.url))
    assert look(stackvend, repo, *host.flags)[1]["drift"] == "InSync"
    repo.push(ladder(f"https://{name_of(silent)}/content.git"))
    for flags in (host.flags, []):
        found = look(stackvend, repo, *flags)
        assert column(found, "drift") == ["Source", "Unknown", "Unknown"]
        assert column(found, "reason") == ["HostNotListed"] * 3
        assert f"--content-host {name_of(silent)}" in found[1]["message"]
    assert not was_called(silent)
    assert not list(stackvend.state.glob("content/*/*.git"))


def test_a_redirect_to_another_host_is_not_followed(stackvend, repo, host, content, silent):
    host.moved_to = f"https://localhost:{silent.getsockname()[1]}"
    repo.push(ladder(content.url))
    assert "redirect" in look(stackvend, repo, *host.flags)[1]["message"]
    assert not was_called(silent)


def test_a_redirect_to_another_port_does_not_get_the_token(stackvend, repo, host, content, certificate):
    with HttpsGitServer(host.root, certificate, "git:secret") as other:
        host.moved_to = f"https://{other.name}"
        repo.push(ladder(content.url))
        (stackvend.scratch / "token").write_text("secret")
        token = ("--content-token-file", f"{host.name}={stackvend.scratch / 'token'}")
        assert "redirect" in look(stackvend, repo, *host.flags, *token)[1]["message"]
        assert other.requests == []


def test_each_host_gets_only_its_own_credential(stackvend, repo, host, content, certificate, tmp_path):
    (tmp_path / "token").write_text("first-token\n")
    host.login = "robot:first-token"
    with (
        HttpsGitServer(host.root, certificate, "git:second-token") as second,
        HttpsGitServer(host.root, certificate, host.login) as third,
    ):
        repo.push(
            ladder(content.url)
            | ladder(f"https://{second.name}/content.git", "second")
            | ladder(f"https://{third.name}/content.git", "third")
        )
        flags = [*host.flags, "--content-host", second.name, "--content-host", third.name]
        flags += ["--content-username", f"{host.name}=robot", "--content-token-file", f"{host.name}={tmp_path}/token"]
        env = {f"STACKVEND_CONTENT_TOKEN_FOR_127_0_0_1_{second.server_port}": "second-token"}
        done = stackvend.reconcile(repo, *flags, env=env | {"STACKVEND_GIT_TOKEN": "source-token"})
    status = stackvend.status()
    assert [rungs(status, name)[1]["drift"] for name in ("shop", "second", "third")] == ["InSync", "InSync", "Unknown"]
    logins = [{login for _, login in server.requests if login} for server in (host, second, third)]
    assert logins == [{host.login}, {second.login}, set()]
    assert all("upload-pack" in path for path, _ in host.requests)
    kept = done.stderr.encode() + b"".join(path.read_bytes() for path in stackvend.state.rglob("*") if path.is_file())
    assert b"first-token" not in kept
    assert b"second-token" not in kept


def test_an_unknown_authority_and_a_large_fetch_are_unknown(stackvend, repo, host, content):
    content.push({"boards/large.bin": random.Random(0).randbytes(2 << 20)}, branch="a")
    repo.push(ladder(content.url))
    assert "certificate" in look(stackvend, repo, "--content-host", host.name)[1]["message"]
    assert "size limit of 1 MiB" in look(stackvend, repo, *host.flags, "--content-size-limit", 1)[1]["message"]
    assert look(stackvend, repo, *host.flags, "--content-size-limit", 3)[1]["drift"] == "Drifted"


@pytest.mark.parametrize("how", ["--squash", "--no-ff"])
def test_own_changes_are_told_from_lag(stackvend, repo, host, content, how):
    def own_changes() -> dict[str, bool]:
        second = look(stackvend, repo, *host.flags)[1]
        assert second["holdsOwnChange"] == any(column(second["files"], "ownChange"))
        return {file["path"]: file["ownChange"] for file in second["files"]}

    repo.push(ladder(content.url))
    content.push({"boards/one.json": "second", "boards/three.json": "3"}, branch="a")
    merge(content, "a", "b", how)
    content.push({"boards/one.json": "third", "boards/four.json": "4"}, branch="a")
    assert own_changes() == {"one.json": False, "four.json": False}
    content.push({"boards/fix.json": "fix", "boards/three.json": None, "boards/team/two.json": "fix"}, branch="b")
    lag = {"one.json": False, "four.json": False}
    assert own_changes() == lag | {"fix.json": True, "three.json": True, "team/two.json": True}
    content.push({"boards/fix.json": "fix"}, "Pick the fix", "a")
    content.push({"boards/fix.json": "improved"}, branch="a")
    assert own_changes() == lag | {"fix.json": False, "three.json": True, "team/two.json": True}


def test_only_the_path_counts(stackvend, repo, host, content):
    content.push({"README.md": "Changed"}, branch="a")
    for path, drift, reason in [
        ("./boards/", "InSync", "SameContent"),
        (".", "Drifted", "ContentDiffers"),
        ("bords", "Drifted", "PathMissing"),
    ]:
        repo.push(ladder(content.url, path=path))
        _, second, third = look(stackvend, repo, *host.flags)
        assert (second["drift"], second["reason"], third["drift"]) == (drift, reason, "InSync")


def test_a_huge_difference_is_cut_and_says_so(stackvend, repo, host, content):
    content.push({f"boards/many/{number}.json": "{}" for number in range(2001)}, branch="a")
    repo.push(ladder(content.url))
    second = look(stackvend, repo, *host.flags)[1]
    assert (len(second["files"]), second["fileCount"], second["holdsOwnChange"]) == (100, 2000, None)
    assert second["message"].startswith("At least 2000")


def test_a_webhook_prompts_a_look_and_the_api_and_tables_show_it(stackvend, repo, host, content):
    repo.push(ladder(content.url) | ladder(content.url, "other"))
    daemon = stackvend.serve(repo, *host.flags, "--poll", "1h", env={"STACKVEND_WEBHOOK_SECRET": "hook"})
    wait_until(daemon, "drift", "Source InSync InSync")
    commit = content.push({"boards/one.json": "changed"}, branch="a")
    assert daemon.http("/webhook", "POST", b"{}", {"X-Gitlab-Token": "hook"})[0] == 202
    found = wait_until(daemon, "drift", "Source Drifted InSync")

    def get(path: str) -> dict:
        return json.loads(daemon.http("/api/v1/" + path)[1])

    first = get("ladders?limit=1")
    second = get(f"ladders?limit=1&cursor={first['next']}")
    assert (column(first["items"] + second["items"], "name"), second["next"]) == (["other", "shop"], None)
    shop = second["items"][0]
    assert shop["rungs"] == found == get("requests/grafana-vending/GrafanaStackLadder/shop")["status"]["rungs"]
    assert shop["history"] == history(stackvend, "shop")
    page = get("ladders/history?name=shop&limit=3")
    assert page["items"] + get(f"ladders/history?name=shop&cursor={page['next']}")["items"] == shop["history"]
    assert history(stackvend, "--until", "2000-01-01T00:00:00Z") == []

    def table(*words: str) -> str:
        return stackvend.run(*words, "--state", stackvend.state).stdout

    for text in (table("status"), table("status", "shop"), table("history", "ladders")):
        assert commit[:12] in text
        assert "1 file differs from a" in text
    assert "one.json" in table("status", "shop")
    assert "does not prove that Grafana has synced" in shop["note"]
    assert shop["note"] in table("status")


def test_a_look_at_an_earlier_spec_is_not_shown(stackvend, repo, host, content, silent):
    repo.push(ladder(content.url))
    daemon = stackvend.serve(repo, *host.flags, "--content-host", name_of(silent), "--git-timeout", "1h", *QUICKLY)
    wait_until(daemon, "drift", "Source InSync InSync")
    repo.push(ladder(f"https://{name_of(silent)}/content.git"))
    found = wait_until(daemon, "reason", "NotReadYet NotReadYet NotReadYet")
    assert column(found, "observedRevision") == [None] * 3


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--content-host https://hunter2@a.invalid", "HOST or HOST:PORT"),
        ("--content-host a.invalid:70000", "HOST or HOST:PORT"),
        ("--content-host a.invalid --content-token-file hunter2", "HOST=VALUE"),
        ("--content-host a.invalid --content-username b.invalid=robot", "that --content-host names"),
        ("--content-host A.invalid:443 --content-token-file a.invalid=hunter2", "cannot read the file"),
        ("--content-host a-b.invalid --content-host a.b.invalid", "fits more than one"),
        ("--content-size-limit 0", "whole number of MiB"),
    ],
)
def test_wrong_settings_are_refused_without_repeating_a_secret(stackvend, repo, flags, said):
    env = {"STACKVEND_CONTENT_TOKEN_FOR_A_B_INVALID": "hunter2"}
    done = stackvend.reconcile(repo, *flags.split(), env=env, expect=2)
    assert said in done.stderr
    assert "hunter2" not in done.stderr
