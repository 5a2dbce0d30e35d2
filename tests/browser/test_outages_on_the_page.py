"""What the page says while a real Gitea, a real API server or both are down, and while Gitea refuses a push."""

import contextlib
from types import SimpleNamespace

import pytest
from harness import fleet
from harness.gitea import Gitea
from harness.lab import API_PORT
from harness.provider import play

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def site(stackvend, lab, namespace, tmp_path):
    """Two Ready stacks."""
    with contextlib.ExitStack() as cleanup:
        (tmp_path / "gitea").mkdir()
        gitea = Gitea(tmp_path / "gitea", cleanup)
        repo = gitea.create(tmp_path / "work")
        repo.push(fleet.policy() | fleet.stack("orders", namespace) | fleet.stack("maps", namespace))
        site = SimpleNamespace(gitea=gitea, repo=repo, relay=lab.network.expose(API_PORT))
        cleanup.callback(lambda: site.relay and site.relay.close())
        flags = ["--git-ca-file", gitea.certificate, "--git-token-file", gitea.token(tmp_path / "token")]
        flags += ["--kubeconfig", lab.kubeconfig(tmp_path / "kubeconfig", port=site.relay.port)]
        for _ in range(3):
            stackvend.reconcile(repo, *flags)
            site.live = fleet.apply_branch(lab.kube, repo)
            play(lab.kube, site.live)
        site.serve = lambda: stackvend.serve(repo, *flags, "--poll", "1s")
        site.daemon = site.serve()
        site.daemon.wait_for(lambda: site.daemon.status()["phases"] == {"Ready": 2}, "two Ready stacks")
        site.path = f"/requests/{namespace}/GrafanaCloudStackRequest/"
        yield site


def break_stack(lab, site, slug: str) -> None:
    stack = next(each for each in site.live if each["kind"] == "Stack" and each["metadata"]["name"] == slug)
    status = lab.kube.get(stack)["status"]
    for condition in status["conditions"]:
        if condition["type"] == "Synced":
            condition |= {"status": "False", "reason": "ReconcileError"}
    lab.kube.patch(stack, {"status": status}, "/status")


def milestone(page, name: str):
    return page.locator("#milestones li").filter(has=page.get_by_text(name, exact=True)).locator("p")


def cut_off_cluster(site) -> int:
    relay, site.relay = site.relay, None
    relay.close()
    return relay.port


def test_status_follows_the_cluster_while_git_is_down_and_is_stale_while_both_are(page, lab, site):
    site.gitea.stop()
    page.goto(site.daemon.url + site.path + "orders")
    expect(page.locator("#alerts")).to_contain_text("Git is failing")
    break_stack(lab, site, "orders")
    expect(page.locator("h1")).to_contain_text("Degraded")
    expect(milestone(page, "Ready")).to_contain_text("No")

    page.goto("about:blank")
    site.daemon.stop()
    break_stack(lab, site, "maps")
    daemon = site.serve()
    page.goto(daemon.url + site.path + "maps")
    expect(page.locator("h1")).to_contain_text("Degraded")

    cut_off_cluster(site)
    expect(page.locator("h1")).to_contain_text("Degraded (stale)")
    expect(milestone(page, "Ready")).to_contain_text("Unknown")
    expect(page.locator("#outage")).to_contain_text("Git and the cluster")


def test_without_the_cluster_phases_are_stale_and_keep_their_age(page, lab, site):
    daemon = site.daemon
    break_stack(lab, site, "orders")
    daemon.wait_for(lambda: daemon.request("orders")["phase"] == "Degraded", "the failure")

    def phases() -> dict:
        return {each["name"]: (each["phase"], each["phaseSince"]) for each in daemon.status()["requests"]}

    before = phases()
    port = cut_off_cluster(site)
    page.set_viewport_size({"width": 1280, "height": 400})
    page.goto(daemon.url)
    expect(page.locator("#requests tbody .badge")).to_have_text(["Degraded (stale)", "Ready (stale)"])
    assert phases() == before
    page.goto(daemon.url + "/?phase=Ready#requests")
    expect(page.locator("#alerts")).not_to_be_in_viewport()
    expect(page.locator("#outage")).to_be_in_viewport()

    site.relay = lab.network.expose(API_PORT, port)
    expect(page.locator("#requests tbody .badge")).to_have_text(["Ready"])
    daemon.wait_for(lambda: "staleSince" not in daemon.request("orders"), "a current view")
    assert phases() == before


def test_neither_a_refused_push_nor_a_refused_edit_gives_a_false_milestone(page, site, namespace):
    rules = f"repos/platform/{site.repo.name}/branch_protections"
    site.gitea.post(rules, rule_name="rendered", enable_push=False)
    site.repo.push(fleet.stack("orders", namespace, displayName="Orders, renamed") | fleet.stack("news", namespace))
    page.goto(site.daemon.url + site.path + "orders")
    expect(page.locator(".lead")).to_contain_text("NotPublished")
    expect(milestone(page, "Accepted")).to_contain_text("Yes")
    expect(milestone(page, "Published")).to_contain_text("No")
    assert {child["state"] for child in site.daemon.request("news")["children"]} == {"Withheld"}
    assert site.daemon.request("maps")["phase"] == "Ready"

    site.gitea.post(f"{rules}/rendered", "DELETE")
    expect(milestone(page, "Published")).to_contain_text("Yes")

    site.repo.push(fleet.stack("maps", namespace, dislpayName="A typo"))
    page.goto(site.daemon.url + site.path + "maps")
    expect(milestone(page, "Accepted")).to_contain_text("No")
    for name in ("Published", "Applied", "Ready"):
        expect(milestone(page, name)).to_contain_text("Yes")
