"""Only marks that follow from the present record are sent out."""

import os
import shutil

import pytest

import exgen
from exgen import InputError
from exgen.records.key import store_path
from exgen.records.site_store import opened

SENDERS = {
    "release": lambda build, results: exgen.release(build, results=results),
    "gradebook": lambda _, results: exgen.gradebook("gradescope", results, out_of=6),
}
every_sender = pytest.mark.parametrize("send", SENDERS.values(), ids=SENDERS)


@pytest.fixture
def graded(group):
    group.build = group.folder / "build"
    group.grade(group.right[:2], feedback=True)
    return group


@pytest.mark.parametrize("who", [{"id": "B77"}, {"id": "c9", "name": "Bo"}])
def test_nobody_goes_out_as_absent_while_a_row_has_no_owner(group, who):
    build = group.folder / "build"
    group.grade([group.right[0], group.right[1] | who], feedback=True)
    assert exgen.release(build).withheld == ("B7", "c9")
    assert exgen.gradebook("gradescope", group.out, out_of=6).needs_review
    group.enter(0, correction="B7")
    group.grade(feedback=True)
    assert group.statuses == ["marked", "marked", "absent"]
    assert not exgen.release(build).withheld


@every_sender
def test_a_changed_mark_names_what_went_out_before_it(graded, send):
    send(graded.build, graded.out)
    graded.grade()
    assert not graded.graded.notes
    review_entry(graded)
    graded.grade()
    assert ["earlier" in note and "again" in note for note in graded.graded.notes] == [True]


def submission(group):
    with opened(store_path(group.build)) as store:
        store.submit(group.key.sheets[2], {"Q1.label": "Red"})


def review_entry(group):
    group.enter(None, id="B7", part="Q1.label", mark="0")


def edited_marks(group):
    ann, *others = group.read("marks.csv")
    group.write(group.out / "marks.csv", [ann | {"score": "2"}, *others])


def edited_source(group):
    group.write("responses.csv", group.right)


def regrade_elsewhere(group):
    quiz = group.write("edited.yaml", "problems: [{problem: fixed.yaml, marks: 9}, flat-rents]")
    exgen.grade(group.build, out=group.folder / "trial", quiz=quiz, feedback=False)


def rebuild(group):
    exgen.build(group.quiz, group.build, roster=group.write("late.csv", "id\nd1\n"), formats="md")


@every_sender
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (submission, "answers on the site changed"),
        (review_entry, "review.csv: was changed"),
        (edited_marks, "marks.csv: was changed"),
        (edited_source, "responses.csv: was changed"),
        (regrade_elsewhere, "marking rules changed"),
        (rebuild, "key changed"),
    ],
)
def test_marks_older_than_the_record_wait_for_the_next_run(graded, send, change, message):
    change(graded)
    for path in graded.folder.rglob("*"):
        os.utime(path, (1e9, 1e9))
    with pytest.raises(InputError, match=message):
        send(graded.build, graded.out)
    graded.grade(feedback=True)
    send(graded.build, graded.out)


def test_an_edited_source_holds_the_marks_until_it_is_named_or_set_aside(graded):
    edited_source(graded)
    assert len(exgen.grade(graded.build).marked) == 2
    with pytest.raises(InputError, match="was changed"):
        exgen.release(graded.build)
    graded.enter(0, correction="ignore")
    assert not exgen.grade(graded.build).needs_review
    assert exgen.release(graded.build).released == 2


@every_sender
def test_a_copy_is_judged_by_its_own_contents(graded, send):
    copy = shutil.copytree(graded.build, graded.folder / "a" / "copy", copy_function=shutil.copy)
    submission(graded)
    graded.responses.unlink()
    send(copy, copy / "results")
    assert any((copy / "results" / "gradescope").glob("*")) or exgen.release(copy).released == 2


def test_another_builds_marks_are_refused(graded):
    other, roster = graded.folder / "other", graded.folder / "roster.csv"
    exgen.build(graded.quiz, other, roster=roster, seed=1, formats="md")
    with pytest.raises(InputError, match="another build"):
        exgen.release(other, results=graded.out)
    shutil.copytree(graded.out, other / "results")
    shutil.rmtree(graded.build)
    with pytest.raises(InputError, match="another build"):
        exgen.gradebook("gradescope", other)


def test_marks_that_cannot_be_checked_are_refused(graded):
    with pytest.raises(InputError, match="as `exgen grade` left it"):
        exgen.gradebook("gradescope", shutil.copy(graded.out / "marks.csv", graded.out / "my.csv"))
    graded.write(graded.out / "last-run.json", '{"B7": ["6", "6"]}')
    with pytest.raises(InputError, match="earlier exgen"):
        exgen.gradebook("gradescope", graded.out)


def test_a_hand_edited_marks_file_is_kept_and_pointed_out(graded):
    edited_marks(graded)
    assert graded.grade()["0012345"] == 6
    [copy] = graded.out.glob("marks-edited-*.csv")
    assert graded.read(copy.name)[0]["score"] == "2"
    assert "(the score of 0012345)" in graded.graded.notes[-1]
    graded.grade()
    assert not graded.graded.notes
