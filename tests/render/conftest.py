import os
import shutil
import subprocess

import pytest


def required(program):
    found = shutil.which(program)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return found


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles a renderer's files. Gives the PDF and the log."""
    program = required("pdflatex")

    def compile_files(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        main = tmp_path / next(iter(files))
        command = [program, "-interaction=nonstopmode", "-halt-on-error", main.name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
        log = done.stdout.decode("utf-8", "replace")
        assert done.returncode == 0, log[-1500:]
        return main.with_suffix(".pdf").read_bytes(), log

    return compile_files
