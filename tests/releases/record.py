"""Takes a fleet to every stage with the binary in STACKVEND_BINARY, and keeps what it wrote. See README.md."""

import contextlib
import gzip
import json
import sqlite3
import sys
import tempfile
from pathlib import Path

from harness import ROOT, Cli, Repo, git, read_files
from harness.fleet import API_VERSION, authorization, claim, stack
from harness.provider import FAR_FUTURE, expiring_at, generated_by, live_copy, template_of

NOW, NAMESPACE = "2030-01-01T00:00:00Z", "grafana-vending"
TOPICS = ("commits", "decommissions", "drift", "ladders")


def plain_stack(slug: str, **fields: object) -> dict[str, str]:
    return stack(slug, NAMESPACE, organization="europe", baselineDashboards={"enabled": False}, **fields)


class Fleet:
    def __init__(self, scratch: Path) -> None:
        self.cli = Cli(scratch)
        self.repo = Repo(scratch / "requests.git", scratch / "work", str(scratch / "requests.git"))
        self.live: dict[str, dict] = {}
        self.stalled: tuple[str, ...] = ()  # the stacks that Argo CD no longer syncs

    def view(self) -> str:
        def moves(path: str) -> bool:
            return path.split("/")[2] not in self.stalled

        self.live = {path: each for path, each in self.live.items() if not moves(path)}
        self.live |= {path: live_copy(each) for path, each in self.repo.manifests().items() if moves(path)}
        items = []
        for each in self.live.values():
            each["metadata"]["uid"] = each["metadata"]["name"]
            due = each["metadata"]["name"] == "rotating-admin"
            items.append(json.loads(expiring_at("2030-01-05T00:00:00Z" if due else FAR_FUTURE, json.dumps(each))))
            if template_of(each):
                items.append(live_copy(generated_by(each)))
        return json.dumps({"kind": "List", "items": items})

    def push(self, files: dict) -> None:
        self.repo.push(files)
        observed, head = self.cli.scratch / "observed.json", ""
        while head != self.repo.head():
            head = self.repo.head()
            observed.write_text(self.view())
            assert self.cli.reconcile(self.repo, "--now", NOW, "--observed", observed, expect=None).returncode < 2

    def arm(self, *slugs: str) -> None:
        files = {}
        for request in self.cli.status()["requests"]:
            if request["name"] in slugs:
                files |= authorization(request) | plain_stack(
                    request["name"], lifecycle={"externalResources": "Delete"}
                )
        self.push(files)


def record(fleet: Fleet, folder: Path) -> None:
    rotation = {
        "apiVersion": API_VERSION,
        "kind": "GrafanaVendingConfig",
        "spec": {"tokenRotation": {"mode": "Managed"}},
    }
    files = read_files(ROOT / "examples") | {"platform/rotation.yaml": json.dumps(rotation)}
    files = {path: text for path, text in files.items() if path.startswith(("enabled/", "platform/", "catalog/"))}
    for base in ("ladder", "sandbox", "stack-consumer", "project-content"):
        files |= read_files(ROOT / "examples/catalog" / base, f"enabled/{base}")
    for slug in ("armed", "ready", "cleared", "deleting", "deleted", "orphaning", "orphaned", "rotating", "refused"):
        files |= plain_stack(slug)
    fleet.push(files | claim("GrafanaTeamAccess", "stays", "ready", NAMESPACE, team={"name": "Stays"}))
    fleet.stalled = ("armed",)
    fleet.arm("armed", "ready", "cleared", "deleting", "deleted")
    fleet.stalled += ("deleting", "orphaning")
    removed = {f"enabled/{slug}": None for slug in ("deleting", "deleted", "orphaning", "orphaned")}
    fleet.push(removed | plain_stack("refused", region="prod-us-east-0"))

    folder.mkdir(parents=True)
    git(fleet.repo.bare, "bundle", "create", folder.resolve() / "requests.bundle", "main", "rendered")
    state = fleet.cli.state
    answers = {topic: fleet.cli.json("history", topic, "--state", state, "-o", "json") for topic in TOPICS}
    with contextlib.closing(sqlite3.connect(state / "stackvend.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    kept = {
        "stackvend.db": (state / "stackvend.db").read_bytes(),
        "observed.json": fleet.view().encode(),
        "answers.json": json.dumps(answers | {"status": fleet.cli.status(), "now": NOW}).encode(),
    }
    for name, content in kept.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Fleet(Path(scratch)), Path(sys.argv[1]))
