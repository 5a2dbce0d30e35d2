"""Fixtures for the tests that run the binary. The helpers behind them are in `harness`."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import Cli, GitServer, Repo, shared_folder
from harness.lab import Argo, Lab
from harness.templates import Templates


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share fixtures, and so a worker. The lab's all go to one, and first, as they take longest."""
    items.sort(key=lambda item: "lab" not in item.fixturenames)
    for item in items:
        item.add_marker(pytest.mark.xdist_group("lab" if "lab" in item.fixturenames else item.path.stem))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With CI=true a skip is a failure: CI has every program and all the data."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"skipped under CI=true: {report.longrepr[2]}"
    return report


@pytest.fixture
def stackvend(tmp_path: Path) -> Iterator[Cli]:
    """The binary. Each daemon that a test starts is stopped after it."""
    cli = Cli(tmp_path)
    yield cli
    cli.close()


@pytest.fixture
def git_server(tmp_path: Path) -> Iterator[GitServer]:
    server = GitServer(tmp_path / "git")
    server.start()
    yield server
    server.stop()


@pytest.fixture
def repo(git_server: GitServer) -> Repo:
    """An empty requests repository behind a `git daemon`."""
    return git_server.create("requests")


@pytest.fixture(scope="session")
def shared() -> Path:
    return shared_folder()


@pytest.fixture(scope="session")
def go(request: pytest.FixtureRequest) -> Iterator[Templates]:
    with contextlib.closing(Templates(request.config.cache.mkdir("go"))) as templates:
        yield templates


@pytest.fixture(scope="session")
def lab(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Lab]:
    """A real API server with the CRDs, started once."""
    with contextlib.ExitStack() as cleanup:
        yield Lab(tmp_path_factory.mktemp("lab"), cleanup)


@pytest.fixture
def namespace(lab: Lab) -> str:
    return lab.new_namespace()


@pytest.fixture(scope="session")
def running_argo(lab: Lab) -> Iterator[Argo]:
    with contextlib.ExitStack() as cleanup:
        yield Argo(lab, cleanup)


@pytest.fixture
def argo(running_argo: Argo) -> Iterator[Argo]:
    yield running_argo
    running_argo.uninstall()
