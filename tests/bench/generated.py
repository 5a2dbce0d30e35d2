"""A fleet of stacks in Git, and a mock API server on which all of it is healthy."""

import json
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

import yaml
from harness import fleet
from harness.cli import Cli
from harness.git import GitServer, Repo, git
from harness.mock_api import Exchange, MockApi
from harness.provider import live_copy

MODEL = "model00000"


def slug(number: int) -> str:
    return f"stack{number:05}"


def request(name: str, title: str = "") -> dict[str, str]:
    ((path, text),) = fleet.stack(name, "team", displayName=title or name).items()
    return {path: yaml.safe_dump(json.loads(text))}


def repository(server: GitServer, name: str, stacks: int) -> Repo:
    repo, files = server.create(name), fleet.policy()
    (text,) = request(MODEL).values()
    for each in map(slug, range(stacks)):
        files[f"enabled/{each}/stack.yaml"] = text.replace(MODEL, each)
        files[f"enabled/{each}/kustomization.yaml"] = "resources:\n  - stack.yaml\n"
    for folder in (repo.bare, repo.work):
        git(folder, "config", "gc.auto", "0")
        git(folder, "config", "maintenance.auto", "false")
    repo.push(files)
    return repo


def edit(repo: Repo, number: int, title: str) -> None:
    """Renames one stack, and pushes that."""
    ((path, text),) = request(slug(number), title).items()
    (repo.work / path).write_text(text)
    git(repo.work, "commit", "--quiet", "--message", title, "--", path)
    git(repo.work, "push", "--quiet", repo.bare, "HEAD:main")


def healthy_children(cli: Cli, server: GitServer) -> list[dict]:
    """Of one stack, which is taken through its gates."""
    repo, live, observed = server.create("model"), [], cli.scratch / "observed.json"
    repo.push(fleet.policy() | request(MODEL))
    for _ in range(4):
        observed.write_text(json.dumps({"kind": "List", "items": live}))
        cli.reconcile(repo, "--observed", observed)
        live = [live_copy(each) for each in repo.manifests().values()]
    assert len(live) == 19
    return live


class HealthyCluster(MockApi):
    def __init__(self, children: list[dict], stacks: int) -> None:
        self.stacks, self.closing, self.models = stacks, threading.Event(), {}
        for child in children:
            plural = child["kind"].lower()
            plural = plural[:-1] + "ies" if plural.endswith("y") else plural.removesuffix("s") + "s"
            self.models.setdefault(f"/apis/{child['apiVersion']}/{plural}", []).append(child)
        super().__init__()

    def bookmarks(self, model: dict) -> Iterator[str]:
        mark = {"apiVersion": model["apiVersion"], "kind": model["kind"], "metadata": {"resourceVersion": "1"}}
        while not self.closing.wait(10):
            yield json.dumps({"type": "BOOKMARK", "object": mark}) + "\n"

    def route(self, exchange: Exchange, path: str) -> None:
        if not (models := self.models.get(path)):
            return super().route(exchange, path)
        if "watch" in exchange.query:
            return exchange.stream(self.bookmarks(models[0]))
        start = int(exchange.query.get("continue", 0))
        end = min(start + 500 // len(models), self.stacks)
        text = ",".join(map(json.dumps, models))
        items = ",".join(text.replace(MODEL, slug(number)) for number in range(start, end))
        metadata = {"resourceVersion": "1", "continue": str(end) if end < self.stacks else ""}
        head = {"apiVersion": models[0]["apiVersion"], "kind": models[0]["kind"] + "List", "metadata": metadata}
        return exchange.answer(200, f'{json.dumps(head)[:-1]}, "items": [{items}]}}')

    def close(self) -> None:
        self.closing.set()
        super().close()


def quietly(*command: object, cwd: Path | None = None) -> None:
    subprocess.run(list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, check=True)
