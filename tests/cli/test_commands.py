import errno
import json
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from exgen.cli import main


def run(*arguments):
    return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


def test_solve_and_check_agree_on_each_seed():
    lines = run("solve", "tissue-quality", "--seed", 4, "--count", 2, "--json").stdout.splitlines()
    shown = json.loads(lines[1])
    assert list(shown) == ["kind", "settings", "data", "answers", "exact"]
    answer = "distances=" + "; ".join(shown["exact"]["distances"])
    marks = json.loads(run("check", "tissue-quality", "--seed", 5, "-a", answer, "--json").stdout)
    assert list(marks) == ["id", "score", "max_score", "parts"]
    assert list(marks["parts"]["distances.1"]) == ["verdict", "score", "mistake", "feedback"]
    assert marks["score"] == 1


@pytest.mark.parametrize(
    ("answer", "status"), [("distances.1=99", 0), ("distances.1=4 or 5", 1), ("x=1", 2), ("x", 2)]
)
def test_exit_status(answer, status):
    assert run("check", "tissue-quality", "-a", answer).exit_code == status


def test_a_folder_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "file").touch()
    result = run("build", "tissue-quality", "--variants", 1, "--out", tmp_path / "file")
    assert result.exit_code == 2
    assert "check the path" in result.stderr


def test_list_filters_by_tag_and_text():
    entries = [
        json.loads(line)
        for line in run("list", "--tag", "easy", "tissue", "--json").stdout.splitlines()
    ]
    assert entries
    assert all(e["difficulty"] == "easy" and "tissue" in str(e).lower() for e in entries)
    assert run("list", "xyzzy").stdout == "Nothing matches.\n"


@pytest.mark.parametrize("command", ["--help", "list"])
def test_browsing_loads_no_heavy_library(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "exgen", command]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert not [
        name for name in ("sympy", "numpy", "pydantic", "jinja2", "flask") if name in imports
    ]


WITHOUT_EXTRAS = """
import sys
from click.testing import CliRunner
from exgen.cli import main
for words in (
    "--help",
    "solve tissue-quality",
    "build tissue-quality --variants 1 --out built",
    "grade built built/instructor/answers.csv",
    "export moodle tissue-quality --variants 1 --out exported",
    "gradebook moodle built --out-of 3",
    "release built --status",
    "extend built",
    "term built",
    "lti --help",
):
    assert CliRunner().invoke(main, words).exit_code == 0, words
from exgen import desk, lint, preview, serve
import exgen.practice.starting
print(*sys.modules)
"""


def test_a_command_that_uses_no_extra_imports_none(tmp_path):
    arguments = [sys.executable, "-c", WITHOUT_EXTRAS]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, check=True)
    loaded = set(done.stdout.decode().split())
    assert "typst" in loaded
    assert not loaded & {"huggingface_hub", "onnxruntime", "joserfc", "requests", "pypandoc"}


def test_setting_questions_loads_nothing_that_only_marking_needs(tmp_path):
    script = (
        "import sys, exgen; exgen.build('knn_regression', 'b', variants=1, formats=['html']);"
        "exgen.export('moodle', 'knn_regression', 'e', variants=1); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    loaded = set(done.stdout.decode().split())
    assert "exgen.lms.export.moodle" in loaded
    assert not loaded & {"exgen.marking", "exgen.reading.numbers", "sqlite3"}


def test_a_folder_or_a_result_given_as_the_output_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("build", "distance", "--variants", 1, "--out", "b", "--format", "md")
    run("grade", "b", "b/instructor/answers.csv")
    for *command, out, message in (
        ("schema", ".", "is a folder"),
        ("gradebook", "moodle", "b", "--out-of=1", ".", "is a folder"),
        ("gradebook", "moodle", "b", "b/results/review.csv", "would be overwritten"),
    ):
        result = run(*command, "--out", out)
        assert (result.exit_code, message in result.stderr) == (2, True)


def test_an_interrupted_job_does_not_exit_as_done(monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("exgen.solve", interrupted)
    assert run("solve", "distance").exit_code == 130


def test_a_killed_export_leaves_no_answers_behind(monkeypatch, tmp_path):
    def killed(*arguments):
        assert list(tmp_path.glob("out/.exporting-*/*"))
        assert callable(signal.getsignal(signal.SIGTERM))  # or the next line would end the tests
        signal.raise_signal(signal.SIGTERM)

    usual = signal.getsignal(signal.SIGTERM)
    monkeypatch.setattr("exgen.lms.export.job.save_key", killed)
    result = run("export", "moodle", "distance", "--variants", 1, "--out", tmp_path / "out")
    assert result.exit_code == 130
    assert not list(tmp_path.iterdir())
    assert signal.getsignal(signal.SIGTERM) == usual


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_in_another_encoding_is_printed_and_stored(tmp_path):
    (spec := tmp_path / "caf\udce9.yaml").write_text("kind: distance", "utf-8")
    assert run("lint", spec, "--seeds", 2).exit_code == 0
    built = run("build", spec, "--variants", 1, "--out", tmp_path / "b", "--format", "md")
    assert built.exit_code == 0


def test_a_print_file_that_lacks_a_late_student_is_not_offered(tmp_path):
    first = run("build", "distance", "--variants", 1, "--out", tmp_path, "--format", "pdf,md")
    assert ("print.pdf" in first.stdout, first.stderr) == (True, "")
    late = run("build", "distance", "--variants", 2, "--out", tmp_path, "--format", "md")
    assert "print.pdf" not in late.stdout
    assert "earlier build wrote them: instructor/print.pdf, students/*.pdf." in late.stderr


def test_what_is_not_a_spec_is_named_for_what_it_is(tmp_path):
    (roster := tmp_path / "class.csv").write_text("id\n1\n", "utf-8")
    (spec := tmp_path / "own.yaml").write_text("kind: from_a_plugin", "utf-8")
    for wrong, words in ((tmp_path, "a folder"), (roster, "a table"), (spec, "install the")):
        assert words in run("lint", wrong).stderr


def test_new_copies_a_bank_problem_to_edit(tmp_path):
    run("new", "student-results", "--out", own := tmp_path / "own.yaml")
    assert run("solve", own).stdout == run("solve", "student-results").stdout


@pytest.mark.parametrize(
    ("code", "words"), [(errno.ENOSPC, "disk is full"), (errno.EIO, "own.yaml: failed")]
)
def test_a_failed_write_is_explained(tmp_path, monkeypatch, code, words):
    def failing(*arguments):
        raise OSError(code, "failed")

    monkeypatch.setattr("pathlib.Path.replace", failing)
    result = run("new", "distance", "--out", tmp_path / "own.yaml")
    assert (result.exit_code, words in result.stderr) == (2, True)
