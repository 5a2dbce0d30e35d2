"""promtool, and a real Prometheus that scrapes one daemon."""

import contextlib
import http.client
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

from .cli import Daemon
from .support import ROOT, accepts, free_port, program

RULES = ROOT / "deploy/monitoring/alerts.yaml"
DASHBOARD = ROOT / "deploy/monitoring/dashboard.json"


def promtool(*args: object, given: bytes = b"") -> None:
    command = [program("promtool"), *map(str, args)]
    done = subprocess.run(command, input=given, capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


class Prometheus(Daemon):
    def query(self, expression: str) -> list[dict]:
        """Empty also while it starts."""
        code, body = self.http("/api/v1/query?" + urlencode({"query": expression}))
        if code == http.client.SERVICE_UNAVAILABLE:
            return []
        assert code == http.client.OK, (expression, body)
        return json.loads(body)["data"]["result"]


@contextlib.contextmanager
def scraping(daemon: Daemon, folder: Path) -> Iterator[Prometheus]:
    """With the alert rules loaded. The job is named stackvend."""
    job = {"job_name": "stackvend", "static_configs": [{"targets": [f"127.0.0.1:{daemon.port}"]}]}
    every = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config = folder / "prometheus.yaml"
    config.write_text(json.dumps({"global": every, "rule_files": [str(RULES)], "scrape_configs": [job]}))
    port = free_port()
    flags = [f"--config.file={config}", f"--storage.tsdb.path={folder}/data", f"--web.listen-address=127.0.0.1:{port}"]
    server = Prometheus([program("prometheus"), *flags], {}, port, folder / "prometheus")
    try:
        server.wait_for(lambda: accepts(port), "Prometheus to listen")
        yield server
    finally:
        server.stop()
