"""A `git daemon` on loopback, and repositories behind it."""

import contextlib
import io
import os
import signal
import subprocess
import tarfile
from collections.abc import Mapping
from pathlib import Path

from .support import SEARCH_PATH, accepts, free_port, load_yaml, program, wait_for

GIT_ENVIRONMENT = {
    "PATH": SEARCH_PATH,
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_AUTHOR_NAME": "Test Author",
    "GIT_AUTHOR_EMAIL": "author@example.org",
    "GIT_COMMITTER_NAME": "Test Author",
    "GIT_COMMITTER_EMAIL": "author@example.org",
}


def git_bytes(folder: Path, *args: object, author: str = "") -> bytes:
    person = {"NAME": author, "EMAIL": f"{author.lower()}@example.org"} if author else {}
    as_author = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in person.items()}
    command = [program("git"), "-C", str(folder), *map(str, args)]
    done = subprocess.run(command, env=GIT_ENVIRONMENT | as_author, capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, f"{command}: {done.stderr.decode()}"
    return done.stdout


def git(folder: Path, *args: object, author: str = "") -> str:
    return git_bytes(folder, *args, author=author).decode().strip()


class Repo:
    """A bare repository that is served at `url`, and a work tree of its author's. Both are used without the server."""

    def __init__(self, bare: Path, work: Path, url: str) -> None:
        self.bare, self.work, self.url = bare, work, url
        for folder, flags in ((bare, ["--bare"]), (work, [])):
            folder.mkdir(parents=True)
            git(folder, "init", "--quiet", "--initial-branch=main", *flags)

    @property
    def destination(self) -> Path | str:
        return self.bare

    def push(
        self,
        files: Mapping[str, str | bytes | None],
        message: str = "Change requests",
        branch: str = "main",
        author: str = "",
    ) -> str:
        """Commits on top of the branch's head and returns the commit. None removes a file or a directory."""
        if head := self.head(branch):
            git(self.work, "fetch", "--quiet", self.bare, branch)
            git(self.work, "checkout", "--quiet", "--force", "-B", branch, head)
        for name, content in files.items():
            if content is None:
                git(self.work, "rm", "-r", "--quiet", "--", name)
                continue
            (self.work / name).parent.mkdir(parents=True, exist_ok=True)
            (self.work / name).write_bytes(content.encode() if isinstance(content, str) else content)
        git(self.work, "add", "--all")
        git(self.work, "commit", "--quiet", "--allow-empty", "--message", message, author=author)
        git(self.work, "push", "--quiet", self.destination, f"HEAD:refs/heads/{branch}")
        return git(self.work, "rev-parse", "HEAD")

    def branch(self, name: str, files: Mapping[str, str | bytes | None]) -> str:
        """Starts a branch at the head of main, with one commit."""
        git(self.bare, "branch", name, "main")
        return self.push(files, branch=name)

    def head(self, branch: str = "rendered") -> str | None:
        return git(self.bare, "for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}") or None

    def commits(self, branch: str = "rendered") -> list[str]:
        """Oldest first."""
        return git(self.bare, "rev-list", "--reverse", branch).split() if self.head(branch) else []

    def message(self, revision: str = "rendered") -> str:
        return git(self.bare, "log", "-1", "--format=%B", revision)

    def files(self, branch: str = "rendered") -> dict[str, str]:
        """Every file of a branch, by path; none if there is no such branch."""
        if not (head := self.head(branch)):
            return {}
        with tarfile.open(fileobj=io.BytesIO(git_bytes(self.bare, "archive", head))) as archive:
            return {entry.name: archive.extractfile(entry).read().decode() for entry in archive if entry.isfile()}

    def manifests(self, branch: str = "rendered") -> dict[str, dict]:
        """The published children, parsed, by path."""
        files = self.files(branch).items()
        return {p: load_yaml(text) for p, text in files if p.startswith("manifests/") and p.endswith(".yaml")}


class GitServer:
    """Can be stopped and started again on the same port."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.process: subprocess.Popen | None = None
        (folder / "served").mkdir(parents=True)

    def start(self) -> None:
        served = f"--base-path={self.folder / 'served'}"
        flags = ["--listen=127.0.0.1", f"--port={self.port}", "--export-all", "--enable=receive-pack", "--reuseaddr"]
        self.process = subprocess.Popen(
            [Path(git(self.folder, "--exec-path")) / "git-daemon", served, *flags],
            env=GIT_ENVIRONMENT,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        wait_for(lambda: accepts(self.port), "git daemon", every=0.02)

    def stop(self) -> None:
        if self.process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def create(self, name: str) -> Repo:
        url = f"git://127.0.0.1:{self.port}/{name}.git"
        return Repo(self.folder / "served" / f"{name}.git", self.folder / "work" / name, url)
