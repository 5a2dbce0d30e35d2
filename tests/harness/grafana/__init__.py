"""A stand-in for Grafana Cloud on loopback. It keeps state, refuses a name that is taken, and checks each token."""

from . import apps, cloud, data_access, k6, pipelines, stack, synthetic
from .server import Server
from .synthetic import PROBES

__all__ = ["PROBES", "StandIn"]


class StandIn(Server):
    def __init__(self) -> None:
        super().__init__(
            [route for api in (apps, cloud, data_access, k6, pipelines, stack, synthetic) for route in api.routes]
        )
