"""Finding programs and data, and waiting."""

import os
import shutil
import socket
import time
from collections.abc import Callable
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SEARCH_PATH = os.pathsep.join([str(ROOT / ".tools/test/bin"), os.environ.get("PATH", os.defpath)])


def program(name: str) -> str:
    """The path of a program, or a skip."""
    return shutil.which(name, path=SEARCH_PATH) or pytest.skip(f"{name} is not installed; scripts/test installs it")


def shared_folder() -> Path:
    folder = Path(os.environ.get("STACKVEND_SHARED", ROOT.parent / "shared")).resolve()
    if not folder.is_dir():
        pytest.skip(f"no test data at {folder}; set STACKVEND_SHARED")
    return folder


def read_files(folder: Path, under: str = "") -> dict[str, bytes]:
    """Every file in a folder, in the form that Repo.push takes, with `under` before each path."""
    return {str(under / p.relative_to(folder)): p.read_bytes() for p in sorted(folder.rglob("*")) if p.is_file()}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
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
