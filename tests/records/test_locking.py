import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import Popen

import pytest

import exgen
from exgen.records import locking
from exgen.records.key import load_key, store_path
from exgen.records.site_store import opened

COUNTING = """
import sys, pathlib
from exgen.records.locking import taking_turn
folder = pathlib.Path(sys.argv[1])
for _ in range(100):
    with taking_turn(folder):
        (folder / "count").write_text(str(int((folder / "count").read_text()) + 1))
"""


@pytest.mark.parametrize(
    "job",
    [
        lambda folder: exgen.build("distance", folder, variants=3, formats="md"),
        lambda folder: exgen.export("moodle", "distance", folder, variants=1),
        exgen.grade,
        exgen.release,
        lambda folder: exgen.gradebook("gradescope", folder),
    ],
    ids=["build", "export", "grade", "release", "gradebook"],
)
def test_a_second_run_is_refused_while_the_site_goes_on(tmp_path, monkeypatch, job):
    key = exgen.build("distance", tmp_path, variants=1, formats="md").key
    exgen.grade(tmp_path, tmp_path / "instructor" / "answers.csv", feedback=False)
    monkeypatch.setattr(locking, "_WAIT_SECONDS", 0.05)
    with locking.taking_turn(tmp_path), ThreadPoolExecutor() as pool:
        with pytest.raises(exgen.InputError, match="another exgen command"):
            pool.submit(job, tmp_path).result()
        with opened(store_path(tmp_path)) as store:
            store.submit(key.sheets[0], {"Q1.distance": "1"})
        assert exgen.release(tmp_path, "close").submitted == 1


def test_two_builds_at_once_share_one_key(tmp_path):
    def build(count):
        return exgen.build("distance", tmp_path / "new", variants=count, formats="md").key

    with ThreadPoolExecutor() as pool:
        few, many = pool.map(build, (2, 3))
    assert few.sheets[:2] == many.sheets[:2] == load_key(tmp_path / "new").sheets[:2]


def test_processes_take_turns_although_the_lock_file_comes_and_goes(tmp_path):
    (tmp_path / "count").write_text("0")
    runs = [Popen([sys.executable, "-c", COUNTING, tmp_path]) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"count": "300"}
