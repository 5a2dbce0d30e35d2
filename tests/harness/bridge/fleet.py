"""The binary, a Git server and the bridged cluster, taking turns."""

import json
from collections.abc import Mapping
from datetime import timedelta

from ..cli import Cli
from ..git import Repo
from .cluster import Cluster


class Fleet:
    def __init__(self, stackvend: Cli, repo: Repo, cluster: Cluster) -> None:
        self.stackvend, self.repo, self.cluster = stackvend, repo, cluster
        self.actions = cluster.crossplane.actions
        self.failures: set[str] = set()  # each "object: error" that a controller has ever reported
        self._applied: str | None = None

    def _progress(self) -> object:
        objects = {
            key: (live.generation, live.deleted, live.status.get("conditions"), live.status.get("atProvider"))
            for key, live in self.cluster.ours().items()
        }
        return self.repo.head(), len(self.actions), objects

    def step(self, *flags: str) -> None:
        view = self.stackvend.scratch / "observed.json"
        items = [live.as_object() for live in self.cluster.ours().values()]
        view.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        self.stackvend.reconcile(self.repo, "--observed", view, "--now", self.cluster.now(), *flags, expect=None)
        if self._applied != (head := self.repo.head()):
            self._applied, self._manifests = head, list(self.repo.manifests().values())
        self.cluster.sync(self._manifests)
        self.cluster.ahead += timedelta(seconds=2)
        self.cluster.run_controllers()
        self.failures |= {f"{key}: {error}" for key, error in self.errors().items()}

    def settle(self, files: Mapping[str, str | None] | None = None, after: timedelta = timedelta()) -> None:
        if files:
            self.repo.push(files)
        self.cluster.ahead += after
        for _ in range(40):
            before = self._progress()
            self.step()
            if self._progress() == before:
                return
        changing = (f"{key}: {live.changes}" for key, live in self.cluster.ours().items() if live.changes)
        raise AssertionError("it does not settle:\n" + "\n".join([*self.actions[-5:], *changing]))

    def errors(self) -> dict[str, str]:
        return {key: live.error for key, live in self.cluster.ours().items() if live.error}

    def requests(self) -> dict[str, dict]:
        return {f"{each['kind']}/{each['name']}": each for each in self.stackvend.status()["requests"]}

    def assert_ready(self) -> None:
        assert not self.errors(), "\n".join(f"{key}: {error}" for key, error in self.errors().items())
        unready = [each["message"] for each in self.requests().values() if each["phase"] not in ("Ready", "Removed")]
        assert not unready, unready
