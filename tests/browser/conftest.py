import os
from pathlib import Path

import pytest
from harness import program
from harness.demo import eventful_demo


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=60_000)
    # No name resolves, so neither a page nor Chromium itself can reach anything but loopback.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"), args=flags)


@pytest.fixture(scope="module")
def running_demo(tmp_path_factory):
    with eventful_demo(tmp_path_factory.mktemp("demo")) as pair:
        yield pair


@pytest.fixture
def demo(running_demo):
    return running_demo[0]


@pytest.fixture
def requests(running_demo):
    return running_demo[1]


@pytest.fixture
def page(browser):
    """A test fails if its page logs an error, opens a dialog or asks another host for anything."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    page = context.new_page()
    page.problems = []
    page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("dialog", lambda dialog: (page.problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: "127.0.0.1" in request.url or page.problems.append(request.url))
    yield page
    problems = list(page.problems)
    context.close()
    assert problems == []


@pytest.fixture(scope="session")
def axe() -> str:
    script = Path(os.environ.get("STACKVEND_AXE") or "/nonexistent") / "axe.min.js"
    if not script.is_file():
        pytest.skip("axe-core is not installed; scripts/test installs it")
    return script.read_text()
