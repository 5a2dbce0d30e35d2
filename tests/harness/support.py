"""Finding programs and data, and waiting."""

import contextlib
import os
import secrets
import shutil
import socket
import time
from collections.abc import Callable
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("STACKVEND_SHARED", ROOT.parent / "shared")).resolve()
BINARY = Path(os.environ.get("STACKVEND_BINARY", ROOT / "build/stackvend")).resolve()
BUILD = Path(os.environ.get("STACKVEND_BUILD", BINARY.parent))
THOROUGH = bool(os.environ.get("STACKVEND_THOROUGH"))
SEARCH_PATH = os.pathsep.join([str(ROOT / ".tools/test/bin"), os.environ.get("PATH", os.defpath)])


def program(name: str) -> str:
    """The path of a program, or a skip."""
    return shutil.which(name, path=SEARCH_PATH) or pytest.skip(f"{name} is not installed; scripts/test installs it")


def built(pattern: str) -> Path:
    """The path of a helper that is built beside the binary, or a skip."""
    return max(BUILD.glob(pattern), key=os.path.getmtime, default=None) or pytest.skip(f"no {pattern} in {BUILD}")


def shared_folder() -> Path:
    if not SHARED.is_dir():
        pytest.skip(f"no test data at {SHARED}; set STACKVEND_SHARED")
    return SHARED


def load_yaml(text: str):
    """Ten times as fast as yaml.safe_load, for loops that poll."""
    return yaml.load(text, yaml.CSafeLoader)


def read_files(folder: Path, under: str = "") -> dict[str, bytes]:
    """Every file in a folder, in the form that Repo.push takes, with `under` before each path."""
    return {str(under / p.relative_to(folder)): p.read_bytes() for p in sorted(folder.rglob("*")) if p.is_file()}


def free_port() -> int:
    """One that nothing takes meanwhile: below those that the kernel hands out, and apart from other workers'."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(11000 + worker, 32000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    while True:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", secrets.choice(ports)))
            return probe.getsockname()[1]


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for[T](
    probe: Callable[[], T], what: str, timeout: float = 60, explain: Callable[[], object] = str, every: float = 0.1
) -> T:
    """Polls until `probe` gives something true, and returns it. `explain` adds to the failure's message."""
    deadline = time.monotonic() + timeout
    while not (found := probe()):
        if time.monotonic() > deadline:
            pytest.fail(f"waited {timeout} s for {what}\n{explain()}")
        time.sleep(every)
    return found
