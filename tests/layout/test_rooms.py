"""Includes point one way, as the picture in docs/contributing.md says."""

import re
from pathlib import PurePosixPath

import pytest
from harness import ROOT

# Each line may include only the lines above it. Rooms that share a line do not know each other.
ROOMS = """
render/base
render/model
render/input
render/provider
render/ledger
render/lifecycle
render/kit
render/kinds
render/engine
render/plan render/generate render/roster render/takeover
gitsync store
web/options
web/http
web/api web/pages
web/site
web/server
daemon/support
daemon/cluster daemon/git daemon/ladders daemon/review
daemon/history
daemon/sync daemon/replies
daemon/serve daemon/doctor
daemon/demo
daemon/cli
daemon/main launcher
"""
LEVEL = {room: level for level, line in enumerate(ROOMS.split("\n")) for room in line.split()}
SOURCES = sorted(
    str(path.relative_to(ROOT))
    for top in {room.split("/")[0] for room in LEVEL}
    for path in (ROOT / top).rglob("*.[ch]pp")
)


def includes(source: str) -> list[str]:
    return re.findall(r'^#include "(?!embedded/)(.+)"', (ROOT / source).read_text(), re.MULTILINE)


def part(path: str, depth: int) -> str:
    """The folder at this depth, or the file without its ending."""
    return "/".join(PurePosixPath(path).with_suffix("").parts[:depth])


def room_of(path: str) -> str:
    return part(path, 1) if part(path, 1) in LEVEL else part(path, 2)


def may_include(source: str, header: str) -> bool:
    own, other = room_of(source), room_of(header)
    if own == other == "render/kinds":
        return part(source, 3) == part(header, 3)
    return own == other or LEVEL[other] < LEVEL[own]


def test_each_file_lies_in_a_room():
    assert {room_of(source) for source in SOURCES} == set(LEVEL)


def test_includes_point_one_way():
    assert [(source, each) for source in SOURCES for each in includes(source) if not may_include(source, each)] == []


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("render/ledger/ledger.cpp", "render/engine/pass.hpp"),
        ("render/kinds/ladder.cpp", "render/kinds/stack/stack.hpp"),
        ("render/kinds/ladder.cpp", "render/kinds/registry.hpp"),
        ("daemon/git/trees.cpp", "daemon/cluster/reader.hpp"),
    ],
)
def test_a_wrong_include_would_be_found(source, header):
    assert not may_include(source, header)


def test_no_kind_looks_up_a_field_by_name():
    look_up = re.compile(r'(\.|->)(at|value|find|contains|count)\("')
    renderers = [source for source in SOURCES if room_of(source) in ("render/kinds", "render/kit")]
    assert renderers
    assert [source for source in renderers if look_up.search((ROOT / source).read_text())] == []
