"""A mock API server on which every object is healthy from the moment that it exists."""

import json
import os
import threading
from collections.abc import Iterable, Iterator

from harness.git import Repo, git
from harness.mock_api import Exchange, MockApi

from .generated import MODEL, slug

PAGE = 500


def list_path(child: dict) -> str:
    plural = child["kind"].lower()
    plural = plural[:-1] + "ies" if plural.endswith("y") else plural.removesuffix("s") + "s"
    return f"/apis/{child['apiVersion']}/{plural}"


class HealthyCluster(MockApi):
    """Objects are only ever added, so the version of a kind is how many it has, plus one."""

    def __init__(self, children: dict[str, dict]) -> None:
        self.changed, self.closing = threading.Condition(), threading.Event()
        self.models = {path: (list_path(child), json.dumps(child)) for path, child in children.items()}
        self.types = {list_path(each): {key: each[key] for key in ("apiVersion", "kind")} for each in children.values()}
        self.objects: dict[str, list[tuple[str, str]]] = {path: [] for path in self.types}  # a model's text, and a slug
        super().__init__()

    def add(self, manifests: Iterable[str]) -> None:
        with self.changed:
            for path in manifests:
                name = path.split("/")[2]
                kind, text = self.models[path.replace(name, MODEL)]
                self.objects[kind].append((text, name))
            self.changed.notify_all()

    def fill(self, stacks: int) -> None:
        self.add(path.replace(MODEL, slug(number)) for number in range(stacks) for path in self.models)

    def follow(self, repo: Repo) -> None:
        """Applies what is published, until it is closed."""

        def apply() -> None:
            applied = git(repo.bare, "hash-object", "-t", "tree", os.devnull)
            while not self.closing.wait(0.1):
                if (head := repo.head()) and head != applied:
                    added = git(repo.bare, "diff-tree", "-r", "--name-only", "--diff-filter=A", applied, head)
                    self.add(path for path in added.split() if path.endswith(".yaml"))
                    applied = head

        threading.Thread(target=apply, daemon=True).start()

    def stream(self, path: str, sent: int) -> Iterator[str]:
        objects = self.objects[path]
        while not self.closing.is_set():
            with self.changed:
                self.changed.wait_for(lambda sent=sent: len(objects) > sent or self.closing.is_set(), 10)
                batch = objects[sent : sent + PAGE]
            lines = []
            for text, name in batch:
                sent += 1
                live = text.replace(MODEL, name).replace(
                    '"metadata": {', f'"metadata": {{"resourceVersion": "{sent + 1}", ', 1
                )
                lines.append(f'{{"type": "ADDED", "object": {live}}}\n')
            mark = self.types[path] | {"metadata": {"resourceVersion": str(sent + 1)}}
            yield "".join(lines) or json.dumps({"type": "BOOKMARK", "object": mark}) + "\n"

    def route(self, exchange: Exchange, path: str) -> None:
        if path not in self.objects:
            return super().route(exchange, path)
        if "watch" in exchange.query:
            return exchange.stream(self.stream(path, int(exchange.query["resourceVersion"]) - 1))
        start, count = map(int, exchange.query.get("continue", f"0-{len(self.objects[path])}").split("-"))
        end = min(start + PAGE, count)
        items = ",".join(text.replace(MODEL, name) for text, name in self.objects[path][start:end])
        metadata = {"resourceVersion": str(count + 1), "continue": f"{end}-{count}" if end < count else ""}
        head = self.types[path] | {"kind": self.types[path]["kind"] + "List", "metadata": metadata}
        return exchange.answer(200, f'{json.dumps(head)[:-1]}, "items": [{items}]}}')

    def close(self) -> None:
        self.closing.set()
        with self.changed:
            self.changed.notify_all()
        super().close()
