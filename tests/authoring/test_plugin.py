"""The package in the how-to, laid out as an installer leaves it, and used from the command."""

import json
import os
import subprocess
import sys
import tomllib

import pytest
from scipy.spatial.distance import canberra
from support import ROOT
from test_docs import BLOCK


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    site, work = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("work")
    page = (ROOT / "docs" / "own-problems.md").read_text(encoding="utf-8")
    files = {name: block for name, _, block in BLOCK.findall(page)}
    (site / "exgen_canberra.py").write_text(files["exgen_canberra.py"], encoding="utf-8")
    project = tomllib.loads(files["pyproject.toml"])["project"]
    ((group, entries),) = project["entry-points"].items()
    (info := site / "exgen_canberra-1.0.dist-info").mkdir()
    for name, lines in {
        "METADATA": ["Metadata-Version: 2.1", f"Name: {project['name']}", "Version: 1.0"],
        "entry_points.txt": [f"[{group}]", *map(" = ".join, entries.items())],
    }.items():
        (info / name).write_text("\n".join(lines), encoding="utf-8")

    def exgen(command):
        return subprocess.run(
            [sys.executable, "-m", "exgen", *command.split()],
            cwd=work,
            env={**os.environ, "PYTHONPATH": str(site)},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
            timeout=120,
        ).stdout

    exgen("new canberra --out c.yaml")
    return exgen


def test_it_is_listed_and_in_the_schema(run):
    assert "Canberra distance" in run("list canberra")
    assert "kind.canberra" in json.loads(run("schema"))["$defs"]


def test_it_is_sound(run):
    report = json.loads(run("lint c.yaml --seeds 20 --json"))
    assert (report["sound"], report["distinct"], report["hidden_mistakes"]) == (True, 20, [])


def test_it_is_solved_and_marked(run):
    shown = json.loads(run("solve c.yaml --json"))
    a, b = shown["data"]["a"], shown["data"]["b"]
    assert shown["answers"]["distance"] == pytest.approx(canberra(a, b))
    signed = [f"({x}-{y})/{x + y}" for x, y in zip(a, b, strict=True)]
    marks = json.loads(run(f"check c.yaml --json -a terms={';'.join(signed)}"))
    assert {part["mistake"] for part in marks["parts"].values()} == {None, "no_absolute_value"}
