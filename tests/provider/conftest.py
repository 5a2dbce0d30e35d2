import contextlib

import pytest
from harness.bridge.cluster import Cluster
from harness.bridge.fleet import Fleet
from harness.bridge.plugin import Plugin
from harness.grafana import StandIn


@pytest.fixture
def plugin():
    with contextlib.closing(Plugin()) as running:
        yield running


@pytest.fixture
def grafana():
    with contextlib.closing(StandIn()) as running:
        yield running
        assert not running.unrouted, running.unrouted


@pytest.fixture
def fleet(stackvend, repo, plugin, grafana, go):
    return Fleet(stackvend, repo, Cluster(plugin, grafana, go))
