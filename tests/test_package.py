import os
import shutil
import subprocess
import sys

from support import ROOT

LEFT_OUT = shutil.ignore_patterns("__pycache__")


def test_a_built_wheel_is_whole_and_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("exgen", "templates", "problem_banks"):
        shutil.copytree(ROOT / name, source / name, ignore=LEFT_OUT)
    shipped = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--no-compile", "--target"]
    subprocess.run([sys.executable, "-m", "pip", *install, site, source], check=True, timeout=300)
    assert [n for n in shipped if not (site / "exgen" / n.removeprefix("exgen/")).exists()] == []

    script = "import exgen.templates as t; print(t.__file__); from exgen.cli import main; main()"
    demo = subprocess.run(
        [sys.executable, "-c", script, "demo", "--out", "demo"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
        check=True,
        timeout=300,
    )
    assert demo.stdout.decode().startswith(str(site))
    assert list((tmp_path / "demo").rglob("*.pdf"))
