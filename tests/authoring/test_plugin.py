"""The packages in today's manual and the released one, laid out as an installer leaves them."""

import json
import os
import re
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import canberra
from scipy.special import expit
from support import ROOT
from test_docs import BLOCK

from exgen import kinds, solve
from exgen.testing import check_kind

HOW_TO = ROOT / "docs" / "plugins.md"


def installed(tmp_path_factory, page, kind):
    site, work = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("work")
    files = {name: block for name, _, block in BLOCK.findall(page.read_text(encoding="utf-8"))}
    for name in filter(None, files):
        (site / name).write_text(files[name], encoding="utf-8")
    project = tomllib.loads(files["pyproject.toml"])["project"]
    ((group, entries),) = project["entry-points"].items()
    (info := site / f"exgen_{kind}-1.0.dist-info").mkdir()
    for name, lines in {
        "METADATA": ["Metadata-Version: 2.1", f"Name: {project['name']}", "Version: 1.0"],
        "entry_points.txt": [f"[{group}]", *map(" = ".join, entries.items())],
    }.items():
        (info / name).write_text("\n".join(lines), encoding="utf-8")

    def exgen(command, module="exgen"):
        return subprocess.run(
            [sys.executable, "-m", module, *command.split()],
            cwd=work,
            env={**os.environ, "PYTHONPATH": str(site)},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
            timeout=120,
        ).stdout

    exgen(f"new {kind} --out c.yaml")
    exgen.folder = work
    return exgen


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return installed(tmp_path_factory, ROOT / "tests/authoring/released_plugin.md", "canberra")


@pytest.fixture(scope="module")
def kmeans(tmp_path_factory):
    return installed(tmp_path_factory, HOW_TO, "two_means")


def test_k_means_is_short_and_uses_public_names():
    source = BLOCK.search(HOW_TO.read_text(encoding="utf-8"))[3]
    assert len(source.splitlines()) < 100
    for module in re.findall(r"^from (\S+) import", source, flags=re.MULTILINE):
        assert module in ("exgen", "exgen.document", "exgen.exact", "exgen.method", "exgen.toolkit")


def test_k_means_passes_the_test_in_the_manual(kmeans):
    assert kmeans("", module="test_two_means") == ""


def test_k_means_agrees_with_scipy_and_draws_its_plot(kmeans):
    shown = json.loads(kmeans("solve c.yaml --json"))
    rows = np.array(shown["data"]["rows"], float)
    centres, clusters = kmeans2(rows, rows[:2], iter=1, minit="matrix")
    assert shown["answers"]["clusters"] == list(clusters + 1)
    assert np.allclose(shown["answers"]["centres"], centres)
    kmeans("build c.yaml --variants 1 --format html --out built")
    assert any("<svg" in page.read_text("utf-8") for page in kmeans.folder.rglob("*.html"))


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


def test_the_kind_on_the_reference_page_is_sound(monkeypatch):
    namespace = {}
    exec(BLOCK.search((ROOT / "docs" / "method.md").read_text(encoding="utf-8"))[3], namespace)
    entry = type("Entry", (), {"load": lambda: namespace["KIND"]})
    monkeypatch.setattr(kinds, "_plugins", lambda: {"sigmoid": entry})
    check_kind("sigmoid", variants=3)
    variant = solve({"kind": "sigmoid", "data": {"weights": [0.5, -1], "inputs": [3, 1]}})
    assert float(variant.key["output"]) == pytest.approx(expit(0.5))
