"""The demo, with something in every list: refusals, an extension, a handover, a decommission, a ladder's drift."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from . import fleet
from .cli import Cli, Daemon
from .git import Repo, git


class Author(Repo):
    """Of a repository that exists already."""

    def __init__(self, url: str, scratch: Path) -> None:
        # A local clone copies files, and fails if a push renames one meanwhile.
        git(scratch, "clone", "--quiet", "--no-local", url, "clone")
        self.bare, self.work, self.url = url, scratch / "clone", url


@contextlib.contextmanager
def eventful_demo(scratch: Path) -> Iterator[tuple[Daemon, Repo]]:
    with contextlib.closing(Cli(scratch)) as cli:
        demo = cli.start("demo")
        url = demo.wait_for(lambda: re.search(r"Repository: +(.+)\n", demo.stdout()), "the greeting")[1]
        repo = Author(url, scratch)
        make_history(demo, repo)
        yield demo, repo


def make_history(demo: Daemon, repo: Repo) -> None:
    demo.wait_for(lambda: demo.request("warehouseprod").get("phase") == "Ready", "a ready stack", 180)
    rotation = {"mode": "Managed", "rotateNow": [{"namespace": "grafana-vending", "name": "paymentsdev-admin"}]}
    (policy,) = map(yaml.safe_load, fleet.policy().values())
    repo.push({"platform/rotation.yaml": yaml.safe_dump(policy | {"spec": {"tokenRotation": rotation}})}, "Rotate one")
    sandbox = yaml.safe_load((repo.work / "enabled/trial/stack.yaml").read_text())
    times = {"extendedTo": "2090-01-01T00:00:00Z", "recordedAt": "2020-01-01T00:00:00Z"}
    sandbox["spec"]["expiry"]["extensions"] = [times | {"reason": "More time", "requestedBy": "Its team"}]
    armed = yaml.safe_load((repo.work / "enabled/warehouse/stack.yaml").read_text())
    armed["spec"]["lifecycle"] = {"externalResources": "Delete"}
    repo.push({"enabled/trial/stack.yaml": yaml.safe_dump(sandbox)}, "Extend the sandbox")
    authorization = fleet.authorization(demo.request("warehouseprod"))
    repo.push(authorization | {"enabled/warehouse/stack.yaml": yaml.safe_dump(armed)}, "Review 1")
    repo.push(fleet.stack("mistaken", "grafana-vending") | {"enabled/mistaken/broken.yaml": "kind: ["}, "Two mistakes")
    demo.wait_for(lambda: b'step="Overlapping"' in demo.http("/metrics")[1], "the handover", 120)
    demo.wait_for(lambda: demo.request("mistaken"), "the refusal")
    demo.wait_for(lambda: demo.request("warehouseprod")["decommission"]["stage"] == "DeletionReady", "Review 1")
    demo.wait_for(lambda: "projectId" in demo.request("checkout-load")["status"], "a product's own status", 120)
