"""--help shows examples that parse, and a slip of the keyboard gets a suggestion."""

import re
import shlex

import pytest
from harness import ROOT


def commands(stackvend):
    names = re.findall(
        r"^  ([a-z]+) ", stackvend.run("--help").stdout.upper().partition("SUBCOMMANDS")[2].lower(), re.M
    )
    assert {"serve", "init", "new", "schema"} <= set(names)
    return names


def test_every_command_has_examples_whose_flags_parse(stackvend):
    for command in commands(stackvend):
        examples = re.findall(
            r"^  (stackvend .*)$", stackvend.run(command, "--help").stdout.partition("Examples:")[2], re.M
        )
        assert examples, f"{command} has no example"
        for example in examples:
            words = shlex.split(re.split(r" [>|] ", example)[0])[1:]
            assert words[0] == command
            # The last flag to be checked is wrong, so all before it was accepted, and nothing runs.
            words = [word for at, word in enumerate(words) if "--config" not in words[max(at - 1, 0) : at + 1]]
            error = stackvend.run(*words, "--log-format", "none", expect=2).stderr
            assert "--log-format must be one of" in error or "--config" in example, f"{example}: {error}"
            assert "unknown" not in error, f"{example}: {error}"


def test_every_command_is_documented(stackvend):
    page = (ROOT / "docs/commands.md").read_text()
    assert [command for command in commands(stackvend) if f"`stackvend {command}" not in page] == []


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("rendr", "render"),
        ("reconcil --help", "reconcile"),
        ("--versoin", "--version"),
        ("render --asume-ready", "--assume-ready"),
        ("init --apigroup=a.example here", "--api-group"),
    ],
)
def test_a_slip_gets_a_suggestion(stackvend, words, meant):
    done = stackvend.run(*words.split(), expect=2)
    assert f"Did you mean {meant}?" in done.stderr
    assert done.stdout == ""


def test_a_word_that_resembles_nothing_gets_none(stackvend):
    error = stackvend.run("teleport", expect=2).stderr
    assert 'unknown command "teleport"' in error
    assert "Did you mean" not in error


@pytest.mark.parametrize("words", [["--git-token=swordfish"], ["--git-token", "swordfish"]])
def test_the_value_of_an_unknown_flag_is_not_repeated(stackvend, words):
    error = stackvend.run("reconcile", *words, expect=2).stderr
    assert "--git-token" in error
    assert "swordfish" not in error
