"""Who did what and when, as an auditor finds it on the page and with the commands."""

import contextlib
import json
import shutil
import sqlite3

import pytest
from harness import fleet, git

expect = pytest.importorskip("playwright.sync_api").expect

STACKS = "/requests/team/GrafanaCloudStackRequest/"


@pytest.fixture
def show(page, stackvend, repo):
    """Opens a page of a daemon that has caught up. The one before is stopped."""
    running = []

    def leave() -> None:
        page.goto("about:blank")
        while running:
            running.pop().stop()

    def open_page(path: str):
        leave()
        stackvend.settle(repo, expect=None)
        running.append(stackvend.serve(repo))
        assert page.goto(running[0].url + path).status == 200
        return running[0]

    open_page.leave = leave
    return open_page


def stages(stackvend) -> dict[tuple, dict]:
    rows = stackvend.json("history", "decommissions", "--state", stackvend.state, "-o", "json")["items"]
    return {(row["name"], row["stage"]): row for row in rows}


def test_each_stage_is_credited_to_the_commit_that_caused_it(page, show, stackvend, repo):
    team = fleet.claim("GrafanaTeamAccess", "readers", "orders", "team", team={"name": "Readers"})
    repo.push(fleet.policy() | fleet.stack("orders", "team") | team)
    stackvend.settle(repo)
    (stack,) = (each for each in stackvend.status()["requests"] if each["name"] == "orders")
    review = fleet.authorization(stack) | fleet.stack("orders", "team", lifecycle={"externalResources": "Delete"})
    for author, files in (("One", review), ("Two", dict.fromkeys(team)), ("Three", {"enabled/orders": None})):
        repo.push(files | {"enabled/README.md": "Requests"}, author=author)
        repo.push({"README.md": author}, "Fix the README", author="Bystander")
        stackvend.settle(repo)

    expected = {"Armed": "One", "DeletionReady": "One", "ClaimsCleared": "Two", "Deleting": "Three", "Deleted": "Three"}
    assert {stage: row["author"] for (_, stage), row in stages(stackvend).items()} == expected
    shutil.rmtree(stackvend.state)
    show(STACKS + "orders")
    expect(page.locator("#decommission .steps small")).to_contain_text(list(expected.values()))
    expect(page.locator("main")).not_to_contain_text("Bystander")


def test_a_held_removal_is_listed_and_names_who_removed_merged_and_released(page, show, stackvend, repo):
    repo.push(fleet.policy(removalLimit=1) | fleet.stack("orders", "team") | fleet.stack("maps", "team"))
    stackvend.settle(repo)
    git(repo.bare, "branch", "tidy", "main")
    repo.push({"enabled/orders": None, "enabled/maps": None, "enabled/README.md": ""}, branch="tidy", author="Remover")
    repo.push({"NOTES.md": "Later"}, branch="tidy", author="Helper")
    git(repo.work, "checkout", "--quiet", "main")
    git(repo.work, "merge", "--no-ff", "--message", "Merge tidy", "tidy", author="Merger")
    git(repo.work, "push", "--quiet", repo.bare, "main")

    show("/decommissions")
    expect(page.locator("#alerts")).to_contain_text("platform/policy.yaml:1:")
    expect(page.locator("#open")).not_to_contain_text("Nothing is armed")
    expect(page.locator("#open .action").first).to_contain_text("platform/policy.yaml")
    expect(page.locator("#open .action pre").first).to_contain_text("removalLimit: 2")

    show.leave()
    release = repo.push(fleet.policy(removalLimit=2), author="Releaser")
    repo.push({"README.md": "Hello"}, author="Bystander")
    daemon = show("/decommissions")
    row = page.locator("#history tr").filter(has_text="from None").first
    expect(row).to_contain_text("Remover, merged by Merger")
    expect(row).to_contain_text("released by Releaser")
    event = stages(stackvend)["maps", "Orphaning"]
    assert [event[key] for key in ("author", "merger", "releasedBy", "releasedIn")] == [
        "Remover",
        "Merger",
        "Releaser",
        release,
    ]
    page.goto(daemon.url + "/commits")
    expect(page.locator("#log tr").filter(has_text="Merge tidy")).to_contain_text("Remover, Helper, merged by Merger")


def test_a_timeline_has_no_false_removal_and_keeps_the_order_of_the_branch(page, show, repo):
    (text,) = fleet.stack("orders", "team").values()
    repo.push(fleet.policy() | fleet.stack("orders", "team"), "First")
    repo.push({"enabled/copy/stack.yaml": text}, "Duplicate")
    repo.push({"enabled/copy": None}, "Drop the duplicate")
    repo.push({"enabled/orders/stack.yaml": text.replace("StackRequest", "StackReqest")}, "Typo")
    repo.push(fleet.stack("orders", "team", displayName="Orders"), "Rebased")
    git(repo.work, "commit", "--quiet", "--amend", "--no-edit", "--date", "2001-01-01T00:00:00Z")
    git(repo.work, "push", "--quiet", "--force", repo.bare, "main")
    show(STACKS + "orders")
    edits = page.locator("#timeline li").filter(has_text="Test Author")
    expect(edits.locator("strong")).to_have_text(["Request changed"] * 4 + ["Request added"])
    expect(edits).to_contain_text(["Rebased", "Typo", "Drop the duplicate", "Duplicate", "First"])


def test_an_orphan_keeps_its_time_of_removal_and_is_cleared_by_a_commit(page, show, stackvend, repo):
    team = fleet.claim("GrafanaTeamAccess", "readers", "orders", "team", team={"name": "Readers"})
    repo.push(fleet.policy() | fleet.stack("orders", "team") | team)
    stackvend.settle(repo, "--now", "2021-02-03T04:05:06Z")
    repo.push(dict.fromkeys(team))
    stackvend.settle(repo, "--now", "2021-02-04T04:05:06Z")
    shutil.rmtree(stackvend.state)

    daemon = show("/decommissions")
    expect(page.locator("#orphans time")).to_have_attribute("datetime", "2021-02-04T04:05:06Z")
    assert daemon.request("readers")["phaseSince"] == "2021-02-04T04:05:06Z"
    page.locator("#orphans summary").click()
    file, text = (page.locator(f"#orphans .action {part}").text_content() for part in ("code", "pre"))
    manifests = repo.manifests()
    uid = daemon.request("readers")["uid"]

    show.leave()
    repo.push({file: text.replace(uid, "another")})
    show("/decommissions")
    expect(page.locator("#orphans tbody tr")).to_have_count(1)
    show.leave()
    repo.push({file: text})
    show("/decommissions")
    expect(page.locator("#orphans")).to_contain_text("No removed request has left anything")
    assert repo.manifests() == manifests


def test_a_commit_is_found_by_either_hash_with_all_its_requests_and_outputs(page, show, stackvend, repo):
    stacks = {path: text for number in range(14) for path, text in fleet.stack(f"stack{number}", "team").items()}
    first = repo.push(fleet.policy() | stacks, "Fourteen")
    stackvend.settle(repo)
    outputs = repo.commits()
    assert len(outputs) > 1
    repo.push({"README.md": "Soon gone"}, "Dropped")
    stackvend.settle(repo)
    git(repo.bare, "update-ref", "refs/heads/main", first)
    repo.push({"README.md": "Instead"}, "Forced")

    daemon = show("/commits")
    expect(page.locator("#log tr").filter(has_text="Dropped by a force-push")).to_have_count(1)
    expect(page.locator("#log tr").filter(has_text="Dropped by a force-push").locator("strong")).to_have_text("Dropped")
    page.get_by_role("link", name="and 2 more").click()
    expect(page.locator("#requests tbody tr")).to_have_count(14)
    expect(page.locator("#outputs tbody code")).to_have_text([each[:8] for each in outputs])

    page.goto(daemon.url + "/commits")
    page.get_by_label("Commit", exact=True).fill(f" {outputs[1][:9].upper()} ")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text(first[:8])
    expect(page.locator("#requests h2")).to_contain_text(outputs[1][:8])
    expect(page.locator("#requests tbody tr")).to_have_count(14)
    listed = json.loads(daemon.http(f"/api/v1/commits?commit={outputs[1]}")[1])["items"]
    assert [each["commit"] for each in listed] == [first]


def test_drift_of_the_output_branch_names_each_file_and_links_its_request(page, show, stackvend, repo):
    repo.push(fleet.policy() | fleet.stack("orders", "team") | fleet.stack("maps", "team"))
    stackvend.settle(repo)
    files = {slug: f"manifests/team/{slug}/stack-{slug}.yaml" for slug in ("maps", "orders")}
    repo.push({files["maps"]: "edited: true", files["orders"]: None, "manifests/extra.yaml": "{}"}, branch="rendered")
    stackvend.reconcile(repo)
    show("/drift")
    expect(page.locator("main tbody tr")).to_have_count(3)
    expect(page.locator("main")).to_contain_text("manifests/extra.yaml")
    for slug, file in files.items():
        expect(page.locator("main tr").filter(has_text=file).get_by_role("link")).to_have_text(slug)


def test_a_child_that_stays_creating_after_the_last_gate_needs_attention(page, stackvend, repo):
    repo.push(fleet.policy() | fleet.stack("orders", "team"))
    stackvend.settle(repo)
    flags = stackvend.observing(repo)
    view = json.loads(flags[-1].read_text())
    slow = next(each for each in view["items"] if each["kind"] == "OrganizationPreferences")
    slow["status"] = {"conditions": [{"type": "Ready", "status": "False", "reason": "Creating"}]}
    flags[-1].write_text(json.dumps(view))
    stackvend.reconcile(repo, *flags)
    with contextlib.closing(sqlite3.connect(stackvend.state / "stackvend.db")) as database, database:
        database.execute("UPDATE requests SET phase_since = phase_since - 3600, gate_since = gate_since - 3600")
    page.goto(stackvend.serve(repo).url)
    expect(page.locator('#attention [data-key="Slow to become Ready"]')).to_contain_text("OrganizationPreferences")


def test_addresses_work_as_people_type_them(page, show, repo):
    repo.push(fleet.policy() | fleet.stack("orders", "team") | fleet.stack("maps", "team", region="nowhere"))
    daemon = show("/?phase=refused")
    expect(page.locator("#requests tbody a.name")).to_have_text(["maps"])
    assert len(json.loads(daemon.http("/api/v1/requests?phase=refused")[1])["items"]) == 1
    for path, query in (("/commits", "?name=orders"), (STACKS + "orders", ""), ("/drift", "")):
        assert page.goto(f"{daemon.url}{path}/{query}").status == 200
        assert page.url == daemon.url + path + query
