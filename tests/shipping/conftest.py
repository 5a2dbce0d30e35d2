from pathlib import Path

import pytest
from harness.cli import is_sanitized
from harness.support import BINARY, BUILD, built, program


@pytest.fixture
def single_file() -> Path:
    if is_sanitized(BINARY):
        pytest.skip("a sanitized build makes no single file")
    return built("stackvend-*-linux-x86_64")


@pytest.fixture
def unbuilt() -> list:
    """Goes before a command, which then sees neither the build nor the libraries that it was built with."""
    script = f'mount -t tmpfs none {Path(program("cpack")).parents[1]} && mount -t tmpfs none {BUILD} && exec "$@"'
    return [program("unshare"), "--mount", "--map-root-user", "sh", "-c", script, "sh"]
