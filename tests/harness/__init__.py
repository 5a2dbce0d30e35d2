"""Real servers and the real binary, for black-box tests."""

from .cli import Cli, Daemon
from .git import GitServer, Repo, git
from .support import ROOT, free_port, program, read_files, shared_folder, wait_for

__all__ = [
    "ROOT",
    "Cli",
    "Daemon",
    "GitServer",
    "Repo",
    "free_port",
    "git",
    "program",
    "read_files",
    "shared_folder",
    "wait_for",
]
