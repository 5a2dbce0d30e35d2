"""What a released version left behind, opened with the current binary."""

import gzip
import json
from pathlib import Path

from .cli import Cli
from .git import Repo, git
from .provider import generated_by, template_of
from .support import ROOT

RELEASES = sorted((ROOT / "tests/releases").glob("[0-9]*"))


def answers_of(folder: Path) -> dict:
    return json.loads(gzip.decompress((folder / "answers.json.gz").read_bytes()))


def identity(each: dict) -> tuple[str, str, str]:
    return each["apiVersion"], each["kind"], each["metadata"]["name"]


class Release:
    def __init__(self, folder: Path, stackvend: Cli, repo: Repo) -> None:
        self.folder, self.stackvend, self.repo = folder, stackvend, repo
        self.answers, self.view = answers_of(folder), stackvend.scratch / "observed.json"
        git(repo.bare, "fetch", "--quiet", folder / "requests.bundle", "refs/heads/*:refs/heads/*")
        stackvend.state.mkdir()
        for file in (stackvend.state / "stackvend.db", self.view):
            file.write_bytes(gzip.decompress((folder / f"{file.name}.gz").read_bytes()))

    def one_pass(self) -> None:
        self.stackvend.reconcile(self.repo, "--now", self.answers["now"], "--observed", self.view, expect=1)

    def upgrade(self) -> None:
        """Passes until nothing changes. In between, the edits reach each object that was in sync."""
        while True:
            before = {identity(each): each["spec"] for each in self.repo.manifests().values()}
            head = self.repo.head()
            self.one_pass()
            if self.repo.head() == head:
                return
            view = json.loads(self.view.read_text())
            live = {identity(each): each for each in view["items"]}
            for manifest in self.repo.manifests().values():
                if (each := live.get(identity(manifest))) and each["spec"] == before.get(identity(manifest)):
                    each["spec"] = manifest["spec"]
                    if template_of(each):
                        live[identity(generated_by(each))]["spec"] = generated_by(each)["spec"]
            self.view.write_text(json.dumps(view))

    def history(self, topic: str) -> dict:
        return self.stackvend.json("history", topic, "--state", self.stackvend.state, "-o", "json")
