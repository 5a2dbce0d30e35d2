"""Does what the demo's pages advise, word for word, and then follows every link."""

import re
import time
from urllib.parse import urldefrag, urljoin

import pytest
import yaml
from harness import fleet, git

expect = pytest.importorskip("playwright.sync_api").expect

NAMESPACE = "grafana-vending"
STACKS = f"/requests/{NAMESPACE}/GrafanaCloudStackRequest/"
READ_ACTIONS = """() => [...document.querySelectorAll('#decommission .action')].map(
    each => ['.tag', 'code', 'pre'].map(part => each.querySelector(part)?.textContent))"""


def carry_out(work, verb: str, file: str, text: str, name: str) -> None:
    """`name` is that of the request whose page it is."""
    path = work / file
    if verb == "Create":
        assert not path.exists()
        path.write_text(text)
        return
    documents = list(yaml.safe_load_all(path.read_text()))
    if verb == "Set":
        (request,) = (each for each in documents if each["metadata"]["name"] == name and "slug" in each["spec"])
        request["spec"] |= yaml.safe_load(text)["spec"]
    elif verb == "Replace":
        documents = [each for each in documents if each["kind"] != "GrafanaStackLadder"]
        documents += yaml.safe_load_all(text)
    elif file.startswith("platform/"):
        documents = [each for each in documents if text not in yaml.safe_dump(each)]
    else:
        documents = [each for each in documents if f"{each['kind']}/{each['metadata']['name']}" != text]
    path.write_text(yaml.safe_dump_all(documents))
    if not documents:
        path.unlink()


def follow_advice(page, demo, repo, name: str) -> list[str]:
    """Until the page has no more to say. Gives the verbs of each commit."""
    done, commits, deadline = [], [], time.monotonic() + 240
    while True:
        page.goto(demo.url + STACKS + name)
        advice = page.locator("#decommission").text_content()
        if "Nothing is left to do" in advice:
            return commits
        assert time.monotonic() < deadline, advice
        edits = [each for each in page.evaluate(READ_ACTIONS) if each[0] != "Run" and each not in done]
        for edit in edits:
            carry_out(repo.work, *edit, name)
        if edits:
            git(repo.work, "add", "--all")
            git(repo.work, "commit", "--message", "As advised")
            git(repo.work, "push")
            done += edits
            commits.append(" ".join(dict.fromkeys(each[0] for each in edits)))
        time.sleep(0.3)


def dead_links(page, demo) -> tuple[list, set]:
    seen, waiting, dead = set(), [(demo.url + "/", "")], []
    while waiting:
        url, found_on = waiting.pop()
        reply = page.request.get(url)
        if not reply.ok:
            dead.append((url, found_on))
        elif "html" in reply.headers["content-type"]:
            for href in re.findall(r'<[^<>]* href="([^"]*)"', reply.text()):
                link = urldefrag(urljoin(url, href.replace("&amp;", "&"))).url
                # Filters and sort orders multiply, and each is followed alone.
                if link.startswith(demo.url) and link not in seen and not ("sort=" in link and "&" in link):
                    seen.add(link)
                    waiting.append((link, url))
    return dead, seen


def test_a_stack_and_a_rung_are_deleted_as_advised_and_no_link_is_dead(page, demo, requests):
    stack = next(each for each in demo.status()["requests"] if each["name"] == "warehouseprod")
    assert stack["decommission"]["stage"] == "DeletionReady"
    requests.push({"enabled/mistaken": None})
    assert follow_advice(page, demo, requests, "warehouseprod") == ["Remove", "Remove", "Remove"]
    assert follow_advice(page, demo, requests, "searchdev")[0] == "Create Set"

    rung = demo.request("storefront")["status"]["rungs"][0]["stackName"]
    commits = follow_advice(page, demo, requests, rung)
    assert commits == ["Replace", "Create Set", "Remove", "Remove", "Remove"]
    for name in ("warehouseprod", "searchdev", rung):
        assert (demo.request(name)["reason"], demo.request(name)["leftBehind"]) == ("Deleted", [])

    for name in ("Not/A Name", ".."):
        (text,) = fleet.stack(name, NAMESPACE).values()
        head = requests.push({"enabled/odd/stack.yaml": text}, "An odd name")
    demo.wait_for(lambda: demo.http(f"/commits/{head}")[0] == 200, "the commit")
    dead, seen = dead_links(page, demo)
    assert dead == []
    assert any(each.endswith("Not%2FA%20Name") for each in seen)
    ladder = f"{demo.url}/requests/{NAMESPACE}/GrafanaStackLadder/storefront"
    assert ladder in seen
    page.goto(ladder)
    expect(page.locator("h1")).to_contain_text("Gone")
    expect(page.locator("#history")).to_contain_text("Files that differ")


def test_a_stack_that_waits_for_a_dependant_says_which_file_to_remove(page, stackvend, repo):
    team = fleet.claim("GrafanaTeamAccess", "readers", "orders", "team", team={"name": "Readers"})
    repo.push(fleet.policy() | fleet.stack("orders", "team") | team)
    stackvend.settle(repo)
    repo.push({"enabled/orders/stack.yaml": None})
    stackvend.settle(repo, expect=None)
    page.goto(stackvend.serve(repo).url + "/requests/team/GrafanaCloudStackRequest/orders")
    assert page.evaluate(READ_ACTIONS) == [["Remove", *team, "GrafanaTeamAccess/readers"]]
    assert "enabled/orders/readers.yaml" in stackvend.run("status", "orders", "--state", stackvend.state).stdout
