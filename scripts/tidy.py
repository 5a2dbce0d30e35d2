"""Runs clang-tidy on each source file that has not already passed as it is now. Run by scripts/lint.

Usage: tidy.py BUILD_FOLDER FILE...      A header is checked through a source file that includes it.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The environment files stand for the versions of clang-tidy and of the libraries' headers.
CONFIGURATION = [".clang-tidy", "scripts/tidy.py", "scripts/environments/build.yml", "scripts/environments/lint.yml"]
JOBS = int(os.environ.get("STACKVEND_LINT_JOBS", "2"))


@dataclass(frozen=True)
class Unit:
    source: Path
    command: str
    inputs: frozenset[Path]  # the source, and the project's headers that it reaches

    def key(self) -> str:
        digest = hashlib.sha256(self.command.encode())
        for path in sorted(self.inputs | {ROOT / name for name in CONFIGURATION}):
            digest.update(bytes(path) + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()


@functools.cache
def quoted_includes(path: Path) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*"([^"]+)"', path.read_text(errors="replace"), re.MULTILINE)


def read_unit(source: Path, command: str) -> Unit:
    folders = [Path(word[2:]) for word in shlex.split(command) if word.startswith("-I")]
    inputs, waiting = {source}, [source]
    while waiting:
        path = waiting.pop()
        candidates = (folder / name for name in quoted_includes(path) for folder in [path.parent, *folders])
        found = {candidate.resolve() for candidate in candidates if candidate.is_file()} - inputs
        inputs |= found
        waiting += found
    return Unit(source, command, frozenset(inputs))


def choose_units(build: Path, files: set[Path]) -> list[Unit]:
    commands = {
        Path(e["file"]).resolve(): e["command"] for e in json.loads((build / "compile_commands.json").read_text())
    }
    units = [read_unit(source, command) for source, command in commands.items() if build not in source.parents]
    chosen = [unit for unit in units if unit.source in files]
    for file in sorted(files):
        if not any(file in unit.inputs for unit in chosen):
            user = next((unit for unit in units if file in unit.inputs), None)
            if user is None:
                sys.exit(f"{file}: no target compiles or includes it, so clang-tidy cannot check it")
            chosen.append(user)
    return chosen


def check(build: Path, unit: Unit, passed: Path) -> bool:
    done = subprocess.run(["clang-tidy", "--quiet", "-p", build, unit.source], capture_output=True, text=True)
    if done.returncode == 0:
        passed.touch()
    else:
        print(f"{unit.source.relative_to(ROOT)}:\n{done.stdout or done.stderr}", flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    cache = build / "passed"
    cache.mkdir(exist_ok=True)
    units = choose_units(build, {Path(name).resolve() for name in sys.argv[2:]})
    marks = {unit: cache / unit.key() for unit in units}
    stale = [unit for unit in units if not marks[unit].exists()]
    print(f"{len(stale)} of {len(units)} source files to check", flush=True)
    with ThreadPoolExecutor(JOBS) as pool:
        results = list(pool.map(lambda unit: check(build, unit, marks[unit]), stale))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
