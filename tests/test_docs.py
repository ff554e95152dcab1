"""Runs the examples in the README and the docs, each page in a folder of its own.

A yaml block that starts `# name.yaml`, or any block after a line that ends "`name.ext`:", is saved
as that file. Other python blocks are run. In a console block each `$ exgen` line is run, and the
lines shown under it must appear in its output.
"""

import re
import shlex

import pytest
from click.testing import CliRunner
from support import ROOT

from exgen.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`([\w./-]+\.\w+)`:\n\n?)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run_console(block):
    for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        program, *arguments = shlex.split(command, comments=True)
        assert program == "exgen", command
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code < 2 or any("Error" in line for line in shown), result.output
        output = " ".join(result.output.replace("\\", "/").split())
        for piece in "\n".join(shown).replace("…", "\n").splitlines():
            assert " ".join(piece.replace("\\", "/").split()) in output, (command, result.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for name, language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "yaml" and (comment := re.match(r"# (\S+\.yaml)\n", block)):
            name = comment[1]
        if language == "console":
            run_console(block)
        elif name:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, namespace)


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    without_code = re.sub(r"`[^`\n]+`", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)
