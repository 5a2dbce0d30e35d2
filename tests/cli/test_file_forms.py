"""However a file was saved, it renders the same bytes as the clean one or is refused with the cause named."""

import json
import random
import re
import shutil

import pytest
import yaml
from harness import ROOT

REQUEST, POLICY = "enabled/team/stack.yaml", "platform/organizations.yaml"


@pytest.fixture
def tree(tmp_path):
    shutil.copytree(ROOT / "examples/platform", tmp_path / "repo/platform")
    text = (ROOT / "examples/catalog/full-featured/stack.yaml").read_text()
    (tmp_path / "repo/enabled/team").mkdir(parents=True)
    (tmp_path / "repo" / REQUEST).write_text(text.replace("Full-featured example", "Café 😀"), encoding="utf-8")
    return tmp_path / "repo"


def dumped(**style):
    return lambda text: yaml.safe_dump(yaml.safe_load(text), **style)


def as_json(**style):
    return lambda text: json.dumps(yaml.safe_load(text), **style)


def wrapped(kind="List", items="items"):
    return lambda text: yaml.safe_dump({"apiVersion": "v1", "kind": kind, items: [yaml.safe_load(text)]})


def save(path, form):
    content = form(path.read_text(encoding="utf-8"))
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


SAME = {
    "mark": lambda text: "\ufeff" + text,
    "mark in a later document": lambda text: "# first\n---\n\ufeff" + text,
    "mark before a later marker": lambda text: "---\n\ufeff---\n" + text,
    "UTF-16LE": lambda text: text.encode("utf-16-le"),
    "UTF-16BE": lambda text: text.encode("utf-16-be"),
    "UTF-16LE, mark, CRLF": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16BE, mark": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "trailing space": lambda text: text.replace("\n", " \t\n"),
    "blank lines": lambda text: text.replace("\n", "\n\n  \n"),
    "comments": lambda text: text.replace("\n", " # it's \"[\n\t# more\n"),
    "empty documents": lambda text: f"---\n---\n{text}...\n---\n# nothing\n",
    "indented": lambda text: re.sub(r"(?m)^", "   ", text),
    "space around colons": lambda text: text.replace(": ", "  :\t"),
    "flow": dumped(default_flow_style=True, width=30),
    "double quotes": dumped(default_style='"'),
    "single quotes": dumped(default_style="'", allow_unicode=True),
    "blocks": dumped(default_style="|", allow_unicode=True),
    "tags": dumped(canonical=True),
    "merge key": lambda text: text.replace("kind: ", "<<:\n  kind: ", 1),
    "JSON": as_json(ensure_ascii=False),
    "JSON, minified": as_json(separators=(",", ":")),
    "JSON, tabs": as_json(indent="\t"),
    "JSON, broken lines": as_json(separators=("\n,", "\n\t:\n")),
    "List": wrapped(),
    "typed List": wrapped(kind="GrafanaVendingConfigList"),
}

REFUSED = {
    "UTF-32": (lambda text: text.encode("utf-32"), "UTF-32"),
    "Latin-1": (lambda text: "# é\n".encode("latin-1") + text.encode(), ":1:3: this text is not valid UTF-8"),
    "cut UTF-16": (lambda text: text.encode("utf-16")[:-1], "not valid UTF-16"),
    "NUL": (lambda text: text + "\0", "U+0000"),
    "tabs": (lambda text: text.replace("\n  ", "\n\t"), "[TabIndent]"),
    "tab on a blank line": (lambda text: text.replace("\n", "\n\t\n"), "illegal tab"),
    "conflict": (lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> main\n", "[ConflictMarker]"),
    "quote": (lambda text: f'a: "x\n---\n{text}# "\n', ":1:4: this quote is never closed"),
    "cut JSON": (lambda text: as_json()(text)[:-1], "[UnclosedBracket]"),
    "joined JSON": (lambda text: as_json()(text) * 2, "outside the document"),
    "joined YAML": (lambda text: text * 2, "[RepeatedKey]"),
    "JSON array": (lambda text: f"[{as_json()(text)}]", "list"),
    "key case": (lambda text: text.replace("spec:", "Spec:"), "Spec"),
    "kind's case": (lambda text: text.replace("kind:", "Kind:"), "kind"),
    "misspelt items": (wrapped(items="itmes"), "Did you mean items?"),
    "misspelt List": (wrapped(kind="Lsit"), "Write kind: List."),
    "no items": (lambda text: "kind: List\n---\n" + text, "[InvalidList]"),
}


@pytest.mark.parametrize("file", [REQUEST, POLICY])
@pytest.mark.parametrize("form", SAME)
def test_another_form_renders_the_same_bytes(stackvend, tree, file, form):
    clean = stackvend.run("render", tree, "--assume-ready").stdout
    assert "Café 😀" in clean
    save(tree / file, SAME[form])
    assert stackvend.run("render", tree, "--assume-ready").stdout == clean


@pytest.mark.parametrize("file", [REQUEST, POLICY])
@pytest.mark.parametrize("form", REFUSED)
def test_a_broken_form_is_refused_with_its_cause(stackvend, tree, file, form):
    change, cause = REFUSED[form]
    save(tree / file, change)
    done = stackvend.run("render", tree, "--assume-ready", expect=1)
    assert any(line.startswith(file) and cause in line for line in done.stderr.splitlines()), done.stderr


def test_pyyaml_reads_the_output_as_it_was_meant(stackvend, tree):
    chance = random.Random(3)
    words = ["on", "No", "y", "null", "~", "012", "0o7", "1_0", "1:30", "1e3", ".inf", "2026-01-01", "=", "<<", "---"]
    pieces = words + list(" :#-'\"\\[]{},?*&!|>%@`é😀\u00a0")
    names = words + ["".join(chance.choices(pieces, k=3)) + chance.choice(["a", ": a", " #a"]) for _ in range(60)]
    request = yaml.safe_load((tree / REQUEST).read_text(encoding="utf-8"))
    for number, name in enumerate(names):
        request["metadata"]["name"] = request["spec"]["slug"] = f"stack{number}"
        request["spec"]["displayName"] = name
        (tree / f"enabled/team/{number}.json").write_text(json.dumps(request))
    output = stackvend.run("render", tree, "--assume-ready").stdout
    children = list(yaml.load_all(output, yaml.CSafeLoader))
    assert children == stackvend.json("render", tree, "--assume-ready", "-o", "json")
    assert set(names) <= {child["spec"]["forProvider"]["name"] for child in children if child["kind"] == "Stack"}
