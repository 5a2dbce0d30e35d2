"""Each limit is refused by name within a small memory cap, and the other requests go on."""

import resource
import shutil
import subprocess

import pytest
from harness import ROOT
from harness.cli import is_sanitized

MIB = 1 << 20
MEMORY = 512 * MIB


def filled(unit, start="", end=""):
    return start + unit * ((4 * MIB - len(start) - len(end)) // len(unit)) + end


def aliases(levels, width=10):
    return "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * width}]\n" for n in range(levels))


CASES = {
    "large file": (lambda: "#" * (4 * MIB + 1), "FileTooLarge"),
    "brackets": (lambda: filled("["), "NestedTooDeep"),
    "braces": (lambda: filled("{"), "NestedTooDeep"),
    "keyed braces": (lambda: filled('{"a":'), "NestedTooDeep"),
    "dashes": (lambda: filled("- "), "NestedTooDeep"),
    "question marks": (lambda: filled("? "), "NestedTooDeep"),
    "depth by alias": (lambda: aliases(70, width=1), "NestedTooDeep"),
    "flow values": (lambda: filled("1,", "[", "]"), "TooManyNodes"),
    "flow lists": (lambda: filled("[],", "[", "]"), "TooManyNodes"),
    "commas": (lambda: filled(",", "[", "]"), "TooManyNodes"),
    "block values": (lambda: filled("- a\n"), "TooManyNodes"),
    "empty values": (lambda: filled("-\n"), "TooManyNodes"),
    "documents": (lambda: filled("---\n"), "TooManyDocuments"),
    "aliases": (lambda: aliases(12), "TooManyNodes"),
    "aliases of long text": (lambda: f"a: &a {'x' * MIB}\nb: [{'*a,' * 5000}]", "TooMuchText"),
    "nested anchors": (lambda: aliases(5) + "b: " + "&b [" * 50 + "*a5" + "]" * 50, "TooManyNodes"),
    "nested anchors of text": (lambda: "&b [" * 60 + "x" * 3 * MIB + "]" * 60, "TooMuchText"),
}


def render_capped(stackvend, tmp_path, files):
    if is_sanitized(stackvend.binary):
        cap = None  # a sanitizer reserves terabytes of addresses
    else:

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))

    tree = tmp_path / "repo"
    shutil.copytree(ROOT / "examples/platform", tree / "platform")
    shutil.copytree(ROOT / "examples/enabled/search", tree / "enabled/search")
    (tree / "enabled/big").mkdir()
    for name, content in files.items():
        (tree / "enabled/big" / name).parent.mkdir(exist_ok=True)
        (tree / "enabled/big" / name).write_text(content)
    command = [stackvend.binary, "render", tree]
    done = subprocess.run(command, env=stackvend.env, preexec_fn=cap, capture_output=True, text=True, timeout=180)
    assert done.returncode == 1, done.stderr[:2000]
    assert "name: searchdev" in done.stdout
    return done.stderr


@pytest.mark.parametrize("case", CASES)
def test_a_file_past_a_limit_is_refused_by_name(stackvend, tmp_path, case):
    content, code = CASES[case]
    errors = render_capped(stackvend, tmp_path, {"file.yaml": content()})
    assert errors.startswith("enabled/big/file.yaml")
    assert f"[{code}]" in errors


MANY = {
    "aliases": (50, lambda: aliases(5) + "b: [*a5,*a5,*a5,*a5,*a5]"),
    "values": (100, lambda: "- a\n" * (3 * MIB // 4)),
}


@pytest.mark.parametrize("case", MANY)
def test_many_directories_cannot_add_up_past_the_limits(stackvend, tmp_path, case):
    count, content = MANY[case]
    files = dict.fromkeys((f"../big{number}/file.yaml" for number in range(count)), content())
    assert render_capped(stackvend, tmp_path, files).count("[RepositoryTooLarge]") == count


def test_small_files_cannot_add_up_past_the_limits(stackvend, tmp_path):
    files = {f"{number}.yaml": aliases(5) for number in range(200)}
    assert "[DirectoryTooLarge]" in render_capped(stackvend, tmp_path, files)
