"""A working tree as a pull request's job has it."""

import re
from collections.abc import Mapping
from pathlib import Path

from .git import Repo, git

AGAINST = ("--against", "origin/rendered")


def write(folder: Path, files: Mapping[str, str | None]) -> Path:
    """None removes a file."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            (folder / name).unlink()
        else:
            (folder / name).write_text(content)
    return folder


def checkout(repo: Repo, files: Mapping[str, str | None] | None = None) -> Path:
    """The author's work tree with these edits, and every branch fetched as origin/<name>."""
    git(repo.work, "fetch", "--quiet", repo.bare, "+refs/heads/*:refs/remotes/origin/*")
    return write(repo.work, files or {})


def outside_code_blocks(markdown: str) -> str:
    kept, inside = [], False
    for line in markdown.splitlines():
        if re.fullmatch(r" {0,3}`{3,} *" if inside else "```text", line):
            inside = not inside
        elif not inside:
            kept.append(line)
    assert not inside
    return "\n".join(kept)
