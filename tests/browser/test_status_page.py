"""The demo's pages in Chromium, used as people use them."""

import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from harness import fleet

expect = pytest.importorskip("playwright.sync_api").expect

STACKS = "/requests/grafana-vending/GrafanaCloudStackRequest"
PAGES = {
    "overview": "/",
    "ready": f"{STACKS}/searchdev",
    "refused": f"{STACKS}/supportdev",
    "degraded": f"{STACKS}/mapsdev",
    "armed": f"{STACKS}/warehouseprod",
    "ladder": "/requests/grafana-vending/GrafanaStackLadder/storefront",
    "inventory": "/inventory",
    "access": "/access",
    "ladders": "/ladders",
    "decommissions": "/decommissions",
    "commits": "/commits",
    "pulls": "/pulls",
    "drift": "/drift",
    "attention": "/attention/tokens",
}
FORMS = {"light": ("light", 1280), "dark": ("dark", 1280), "narrow": ("light", 375)}


def new_stack(slug: str, **fields: object) -> dict[str, str]:
    return fleet.stack(slug, "grafana-vending", **{"organization": "americas", "region": "prod-us-central-0"} | fields)


def names(page):
    return page.locator("#requests tbody a.name")


@pytest.mark.parametrize("form", FORMS)
def test_every_page_fits_and_has_no_serious_axe_finding(page, demo, axe, form):
    scheme, width = FORMS[form]
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    findings = []
    commit = {"commit": "/commits/" + demo.status()["source"]["commit"]}
    for name, path in (PAGES | commit).items():
        assert page.goto(demo.url + path).status == 200
        expect(page.locator("header")).to_contain_text("simulated")
        if folder := os.environ.get("STACKVEND_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{form}.png", full_page=True, caret="initial")
        page.evaluate("document.querySelectorAll('details').forEach(each => { each.open = true })")
        page.evaluate(axe)
        violations = page.evaluate("axe.run({preload: false})")["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        findings += [(name, each["id"], each["nodes"][0]["html"]) for each in serious]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            findings.append((name, "scrolls sideways"))
    assert findings == []


def test_the_cause_of_a_refusal_is_one_click_from_the_overview(page, demo):
    page.goto(demo.url)
    page.locator("#attention").get_by_role("link", name="supportdev").click()
    expect(page.locator("h1")).to_contain_text("Refused")
    expect(page.locator("#diagnostics")).to_contain_text(re.compile(r"enabled/support/stack\.yaml:\d+"))
    expect(page.locator("#diagnostics")).to_contain_text("prod-eu-west-2")
    expect(page.locator("#diagnostics")).to_contain_text("To fix it:")


def test_a_degraded_request_marks_the_child_that_it_waits_for(page, demo):
    page.goto(demo.url + PAGES["degraded"])
    expect(page.locator("#children li.blocking")).to_contain_text("PluginInstallation")
    page.locator("#manifests summary", has_text="stack-mapsdev.yaml").click()
    expect(page.locator("#manifests details[open] pre")).to_contain_text("slug: mapsdev")


def test_filters_and_sorting_live_in_the_url_and_work_by_keyboard(page, demo):
    page.goto(demo.url)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.get_by_label("Search").fill("maps")
    page.keyboard.press("Enter")
    expect(names(page)).to_have_text(["mapsdev"])
    page.goto(page.url)
    expect(page.get_by_label("Search")).to_have_value("maps")

    page.get_by_role("link", name="Clear").click()
    page.get_by_role("navigation", name="Requests by phase").get_by_role("link", name="Refused").click()
    expect(page).to_have_url(re.compile("phase=Refused"))
    page.locator("#requests thead a").first.click()
    expect(names(page)).to_have_text(["mistaken", "supportdev"])
    page.locator("#requests thead a").first.click()
    expect(names(page)).to_have_text(["supportdev", "mistaken"])


def test_a_ladder_shows_its_rungs_and_what_differs(page, demo):
    page.goto(demo.url)
    page.get_by_role("link", name="Ladders").click()
    page.locator("#ladders").get_by_role("link", name="storefront", exact=True).click()
    expect(page.locator(".rungs .badge")).to_have_text(["Source", re.compile("In ?[Ss]ync"), "Drifted"])
    page.locator(".rungs").get_by_text("Files that differ").click()
    expect(page.locator(".rungs details li").first).to_contain_text(".json")


def test_a_decommission_is_followed_to_its_end_without_a_reload(page, demo, requests):
    page.goto(demo.url + PAGES["armed"])
    current = page.locator("#decommission [aria-current=step] strong")
    expect(current).to_have_text("DeletionReady")
    # A file that cannot be read holds every removal.
    requests.push({"enabled/mistaken/broken.yaml": None, "enabled/warehouse/analysts.yaml": None}, "Review 2")
    expect(current).to_have_text("ClaimsCleared")
    requests.push({"enabled/warehouse/stack.yaml": None}, "Review 3")
    expect(page.locator("h1")).to_contain_text("Removed")
    page.get_by_role("link", name="Decommissions").click()
    events = page.locator("#history tr", has_text="warehouseprod").locator("td > strong")
    expect(events).to_have_text(["Deleted", "Deleting", "ClaimsCleared", "DeletionReady", "Armed"])


def test_a_push_arrives_and_the_reader_keeps_their_place(page, demo, requests):
    page.goto(demo.url)
    page.get_by_label("Search").fill("half-typed")
    commit = requests.push(new_stack("arrival"), "Request one more")
    expect(names(page).filter(has_text="arrival")).to_be_visible()
    expect(page.get_by_label("Search")).to_have_value("half-typed")
    expect(page.get_by_label("Search")).to_be_focused()
    expect(page.get_by_label("Search")).to_be_in_viewport()
    page.get_by_role("link", name="Commits").click()
    expect(page.locator(f'tr[data-key="{commit}"]')).to_contain_text("arrival")


def test_markup_in_a_name_a_subject_or_an_error_is_text(page, demo, requests):
    markup = '<img src=x onerror=alert(1)>"'
    ((path, text),) = new_stack("marked").items()
    document = json.loads(text)
    misnamed = document | {"metadata": document["metadata"] | {"name": markup}}
    document["spec"][markup] = 1
    files = {path: json.dumps(document), f"enabled/{markup}/stack.yaml": json.dumps(misnamed)}
    requests.push(files, f"Subject {markup}")
    page.goto(demo.url + "/commits")
    expect(page.locator("#log")).to_contain_text(f"Subject {markup}")
    assert page.locator("main img").count() == 0
    page.goto(demo.url + "/?phase=Refused")
    # A name that Kubernetes would refuse makes no request, so it shows among the errors.
    expect(page.locator("main")).to_contain_text(f"enabled/{markup}/stack.yaml")
    expect(page.locator("main")).to_contain_text("has the wrong form")
    assert page.locator("main img").count() == 0
    names(page).filter(has_text="marked").click()
    expect(page.locator("#diagnostics")).to_contain_text("<img src=x")
    assert page.locator("main img").count() == 0


def test_it_works_under_a_path_prefix(page, demo):
    class StripsPrefix(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.removeprefix("/tools/vend") if self.path.startswith("/tools/vend/") else "/outside"
            try:
                reply = build_opener(ProxyHandler({})).open(demo.url + path)
            except HTTPError as error:
                reply = error
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(reply.read())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), StripsPrefix) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        base = f"http://127.0.0.1:{proxy.server_port}/tools/vend"
        page.goto(base + "/")
        page.locator("#attention").get_by_role("link", name="mapsdev").first.click()
        page.get_by_role("link", name="Drift", exact=True).click()
        expect(page).to_have_url(base + "/drift")
        expect(page.locator("#open")).to_contain_text("mapsdev")
        page.goto("about:blank")
        proxy.shutdown()


def test_a_page_says_when_the_daemon_is_gone(page, stackvend, repo):
    repo.push(fleet.policy() | fleet.stack("alpha", "team"))
    daemon = stackvend.serve(repo)
    page.goto(daemon.url)
    expect(names(page)).to_have_text(["alpha"])
    daemon.stop()
    expect(page.get_by_text("Not up to date.")).to_be_visible()
    expect(names(page)).to_have_text(["alpha"])
    page.goto("about:blank")
    page.problems[:] = [text for text in page.problems if "net::ERR_" not in text]
