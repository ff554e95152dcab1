"""The layers on the architecture page are the ones that the code keeps to."""

import ast
import re

from support import ROOT

from exgen.kinds import kind_names

PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
LAYERS = [
    name
    for row in re.findall(r"^\| (`.+?) \|", PAGE, flags=re.MULTILINE)
    for name in re.findall(r"`(\w+)`", row)
]
SOURCES = {
    path: path.relative_to(ROOT / "exgen").parts[0].removesuffix(".py")
    for path in (ROOT / "exgen").rglob("*.py")
    if path.parent.name != "exgen" or not path.name.startswith("__")
}


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def test_the_page_lists_every_layer():
    assert sorted(LAYERS) == sorted(set(SOURCES.values()))


def test_imports_run_one_way():
    upward = [
        (path.name, node.module)
        for path, layer in SOURCES.items()
        for node in nodes(path)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("exgen.")
        if LAYERS.index(node.module.split(".")[1]) > LAYERS.index(layer)
    ]
    assert upward == []


def test_no_kind_is_special_cased():
    names = {name for name in kind_names() if "_" in name}
    named = [
        (path.name, node.value)
        for path, layer in SOURCES.items()
        if layer != "kinds"
        for node in nodes(path)
        if isinstance(node, ast.Constant) and node.value in names
    ]
    assert named == []
