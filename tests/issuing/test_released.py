"""Files stored by released versions, which every later one must open whole."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import exgen

FORMATS = sorted((Path(__file__).parent / "released").iterdir())


def restored(stored, folder):
    instructor = shutil.copytree(stored, folder / "instructor")
    with closing(sqlite3.connect(instructor / "submissions.sqlite3")) as database:
        database.executescript((stored / "submissions.sql").read_text(encoding="utf-8"))
    return instructor


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
@pytest.mark.parametrize("responses", ["answers.csv", "submissions.sqlite3"])
def test_the_printed_answers_still_earn_full_marks(stored, responses, tmp_path):
    graded = exgen.grade(tmp_path, restored(stored, tmp_path) / responses)
    [result] = graded.results
    assert (result.status, len(result.questions)) == ("marked", 29)
    assert result.score == result.max_score


def test_submissions_from_a_later_version_are_refused(tmp_path):
    path = restored(FORMATS[-1], tmp_path) / "submissions.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version=99")
    with pytest.raises(exgen.InputError, match="upgrade exgen"):
        exgen.grade(tmp_path, path)
