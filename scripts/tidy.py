"""Runs clang-tidy on each unit that has not already passed as it is now, headers included. Run by scripts/lint.

Usage: tidy.py BUILD_FOLDER FILE...      Checks the units that compile or include these files.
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
JOBS = int(os.environ.get("STACKVEND_LINT_JOBS", os.process_cpu_count() or 1))
# Outside the tree, so that every clone profits.
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stackvend/tidy"


@dataclass(frozen=True)
class Unit:
    source: Path
    command: str
    inputs: frozenset[Path]  # the source, and the project's headers that it reaches

    def key(self) -> str:
        digest = hashlib.sha256()
        inputs = sorted(self.inputs | {ROOT / name for name in CONFIGURATION})
        for part in (self.command.encode(), *map(bytes, inputs), *map(Path.read_bytes, inputs)):
            digest.update(hashlib.sha256(part.replace(bytes(ROOT), b"")).digest())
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
    written = {
        path: command for path, command in commands.items() if build not in path.parents or "Unity" in path.parts
    }
    units = [read_unit(source, command) for source, command in written.items()]
    for file in sorted(files.difference(*(unit.inputs for unit in units))):
        sys.exit(f"{file}: no target compiles or includes it, so clang-tidy cannot check it")
    return [unit for unit in units if unit.inputs & files]


def check(build: Path, unit: Unit, passed: Path) -> bool:
    done = subprocess.run(["clang-tidy", "--quiet", "-p", build, unit.source], capture_output=True, text=True)
    if done.returncode == 0:
        passed.touch()
    else:
        print(f"{unit.source.relative_to(ROOT)}:\n{done.stdout or done.stderr}", flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    PASSED.mkdir(parents=True, exist_ok=True)
    units = choose_units(build, {Path(name).resolve() for name in sys.argv[2:]})
    marks = {unit: PASSED / unit.key() for unit in units}
    stale = [unit for unit in units if not marks[unit].exists()]
    print(f"{len(stale)} of {len(units)} units to check", flush=True)
    with ThreadPoolExecutor(JOBS) as pool:
        results = list(pool.map(lambda unit: check(build, unit, marks[unit]), stale))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
