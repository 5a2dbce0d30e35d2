"""A fleet of stacks in Git."""

import json
import subprocess
from pathlib import Path

import yaml
from harness import fleet
from harness.cli import Cli
from harness.git import GitServer, git
from harness.provider import live_copy

MODEL = "model00000"


def slug(number: int) -> str:
    return f"stack{number:05}"


def request(name: str, title: str = "") -> str:
    (text,) = fleet.stack(name, "team", displayName=title or name).values()
    return yaml.safe_dump(json.loads(text))


class Fleet:
    """Each stack has a directory with a kustomization, or all are files that one kustomization lists."""

    def __init__(self, server: GitServer, name: str, stacks: int, shared: bool = False) -> None:
        self.name, self.stacks, self.shared, self.repo = name, stacks, shared, server.create(name)
        files, text = fleet.policy(), request(MODEL)
        listed: dict[Path, list[str]] = {}
        for each in map(slug, range(stacks)):
            path = Path(self.path_of(each))
            files[str(path)] = text.replace(MODEL, each)
            listed.setdefault(path.parent, []).append(path.name)
        files |= {f"{folder}/kustomization.yaml": kustomization(names) for folder, names in listed.items()}
        for folder in (self.repo.bare, self.repo.work):
            git(folder, "config", "gc.auto", "0")
            git(folder, "config", "maintenance.auto", "false")
        self.repo.push(files)

    def path_of(self, name: str) -> str:
        return f"enabled/all/{name}.yaml" if self.shared else f"enabled/{name}/stack.yaml"

    def edit(self, number: int, title: str, branch: str = "main") -> None:
        """Renames one stack, and pushes that."""
        path = self.path_of(slug(number))
        (self.repo.work / path).write_text(request(slug(number), title))
        git(self.repo.work, "commit", "--quiet", "--message", title, "--", path)
        git(self.repo.work, "push", "--quiet", self.repo.bare, f"HEAD:refs/heads/{branch}")


def kustomization(resources: list[str]) -> str:
    return "resources:\n" + "".join(f"  - {name}\n" for name in resources)


def healthy_children(cli: Cli, server: GitServer) -> dict[str, dict]:
    """Of one stack, which is taken through its gates. By the path of their manifests."""
    repo = Fleet(server, "model", 0).repo
    repo.push({f"enabled/{MODEL}/stack.yaml": request(MODEL)})
    cli.settle(repo)
    live = {path: live_copy(each) for path, each in repo.manifests().items()}
    assert len(live) == 19
    return live


def quietly(*command: object, cwd: Path | None = None) -> None:
    subprocess.run(list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, check=True)
