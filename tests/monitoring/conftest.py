from collections.abc import Iterator

import pytest
from harness import Daemon
from harness.demo import eventful_demo


@pytest.fixture(scope="module")
def eventful(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Daemon]:
    with eventful_demo(tmp_path_factory.mktemp("eventful")) as (demo, _):
        yield demo
