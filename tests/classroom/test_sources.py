"""Every source is marked together, and none is forgotten."""

import shutil
from random import Random

import pytest
from click.testing import CliRunner

import exgen
from exgen import InputError
from exgen.cli import main
from exgen.records.key import store_path
from exgen.records.site_store import opened

ANN, BO, CY = "0012345", "B7", "c9"
WRONG = {"Q1.label": "Blue"}


def grade(group, *files, **options):
    group.graded = exgen.grade(group.folder / "build", files, feedback=False, **options)
    return {result.student.id: result.score for result in group.graded.marked}


def submit(group, index, answers):
    with opened(store_path(group.folder / "build")) as store:
        store.submit(group.key.sheets[index], {k: v for k, v in answers.items() if k != "id"})


def test_the_site_and_every_file_so_far_are_marked(group):
    ann, bo, cy = group.right
    submit(group, 0, ann)
    first = group.write("a.csv", [bo])
    assert grade(group, first) == {ANN: 6, BO: 6}
    first.unlink()
    assert grade(group, group.write("late.csv", [cy])) == {ANN: 6, BO: 6, CY: 6}
    shutil.rmtree(group.out)
    output = CliRunner().invoke(main, ["grade", str(group.folder / "build")]).output
    assert "Marked 3 students" in output
    assert "the site (1 attempt), a.csv (1 attempt), late.csv (1 attempt)" in output
    assert exgen.release(group.folder / "build").released == 3


def test_a_mean_with_open_queries_is_not_given_as_final(group):
    hedged = group.write("a.csv", [{"id": ANN, "Q1.distances": "5 or 6", "Q1.label": "Red"}])
    output = CliRunner().invoke(main, ["grade", str(group.folder / "build"), str(hedged)]).output
    assert "% so far." in output


@pytest.mark.parametrize("rule", [None, "best", "last"])
@pytest.mark.parametrize(("ignored", "score"), [(0, 5), (1, 6)])
def test_a_student_in_two_sources_is_a_query(group, rule, ignored, score):
    bo = group.right[1]
    submit(group, 1, WRONG)
    submit(group, 1, bo)
    assert grade(group, group.write("paper.csv", [bo | WRONG]), attempts=rule) == {}
    assert [query.place.split(":")[0] for query in group.open][1:] == ["paper.csv"]
    group.enter(ignored, correction="ignore")
    assert grade(group) == {BO: score}
    assert not group.open


def test_two_sources_that_agree_need_nobody(group):
    submit(group, 1, group.right[1])
    assert grade(group, group.write("paper.csv", group.right[1:2])) == {BO: 6}
    assert [query.state for query in group.graded.queries] == ["note", "note"]


@pytest.mark.parametrize("name", ["a.csv", "a corrected.csv"])
def test_a_corrected_file_replaces_the_earlier_one(group, name):
    ann, bo, cy = group.right
    grade(group, group.write("a.csv", [ann, bo | WRONG, cy | {"id": "c99"}]))
    corrected = group.write(name, [ann | {"id": "12345"}, bo, cy])
    assert grade(group, corrected) == grade(group) == {ANN: 6, BO: 6, CY: 6}
    assert not group.open


def test_a_correction_under_a_new_name_loses_nobody_and_can_be_undone(group):
    ann, bo, _ = group.right
    grade(group, group.write("a.csv", group.right))
    assert grade(group, group.write("b.csv", [ann, bo | WRONG])) == {ANN: 6, BO: 5, CY: 6}
    assert [(query.place, query.state) for query in group.graded.queries] == [("a.csv:3", "note")]
    assert grade(group, withdraw="b.csv") == {ANN: 6, BO: 6, CY: 6}


def test_a_copy_without_a_column_replaces_nothing(group):
    grade(group, group.write("a.csv", group.right))
    excerpt = [{box: text for box, text in row.items() if box != "Q1.label"} for row in group.right]
    assert grade(group, group.write("b.csv", excerpt)) == {}
    assert group.statuses == ["held"] * 3


def test_other_answers_of_the_same_class_replace_nothing(group):
    grade(group, group.write("a.csv", group.right))
    assert grade(group, group.write("b.csv", [{"id": r["id"], **WRONG} for r in group.right])) == {}
    assert grade(group, withdraw=group.folder / "a.csv") == {ANN: 0, BO: 0, CY: 0}


def test_files_named_together_replace_nothing(group):
    ann, bo, cy = group.right
    files = group.write("a.csv", group.right), group.write("b.csv", [ann, bo | WRONG, cy])
    assert grade(group, *files) == grade(group) == {ANN: 6, CY: 6}


def test_a_name_used_again_for_other_students(group):
    grade(group, group.write("late.csv", group.right[:1]))
    assert grade(group, group.write("late.csv", group.right[1:2])) == {ANN: 6, BO: 6}
    assert group.graded.marked[1].script.place == "late~2.csv:2"
    assert grade(group, withdraw="late~2.csv") == {ANN: 6}
    with pytest.raises(InputError, match="not among"):
        grade(group, withdraw="late~2.csv")
    assert grade(group, withdraw="late.csv") == {}


def test_a_deleted_row_is_a_query_and_its_answers_are_kept(group):
    grade(group, group.write("a.csv", group.right))
    assert CY not in grade(group, group.write("a.csv", group.right[:2]))
    grade(group, group.write("a.csv", [group.right[0], group.right[1] | WRONG]))
    assert [query.id for query in group.open] == [CY] and group.statuses[2] == "held"
    copy = group.open[0].issue.partition("version, ")[2].partition(",")[0]
    assert len(group.read(group.folder / "build" / copy / "a.csv")) == 3
    group.enter(0, correction="ignore")
    grade(group)
    assert not group.open and group.statuses[2] == "absent"


def test_a_row_that_moved_to_another_source_or_was_nobodys_is_not_missed(group):
    ann, bo, cy = group.right
    grade(group, group.write("a.csv", [ann, bo, cy, {"id": "test", **WRONG}]))
    submit(group, 1, bo)
    files = group.write("a.csv", [ann]), group.write("b.csv", [cy])
    assert len(grade(group, *files)) == 3 and not group.open


def test_the_printed_key_gives_the_absent_no_marks(group):
    assert len(grade(group, group.folder / "build" / "instructor" / "answers.csv")) == 3
    assert grade(group, group.write("a.csv", group.right[:2])) == {ANN: 6, BO: 6}


def test_each_results_folder_has_its_own_files(group):
    one, two, new = (group.folder / name for name in ("one", "two", "new"))
    a, b, c = (group.write(f"{row['id']}.csv", [row]) for row in group.right)
    assert grade(group, a, out=one) == {ANN: 6}
    assert grade(group, b, out=two) == {BO: 6}
    assert grade(group, c) == grade(group, out=new) == {CY: 6}
    assert grade(group, c, out=one) == {ANN: 6, CY: 6}
    exgen.build("distance", other := group.folder / "other", variants=1, formats="md")
    graded = exgen.grade(other, group.write("x.csv", "id,Q1.distance\n1,0\n"), one)
    assert graded.sources == (("x.csv", 1),)


def test_the_rule_for_attempts_is_kept(group):
    submit(group, 0, group.right[0])
    submit(group, 0, WRONG)
    assert grade(group) == {ANN: 0}
    assert grade(group, attempts="best") == grade(group) == {ANN: 6}


def test_a_folder_of_answer_files_is_kept(group):
    group.write("in/B7.txt", "Q1.label: Red")
    grade(group, group.folder / "in")
    shutil.rmtree(group.folder / "in")
    assert grade(group) == {BO: 1}


def test_a_file_that_cannot_be_read_changes_nothing(group):
    grade(group, group.write("a.csv", group.right[:1]))
    with pytest.raises(InputError, match=r"bad\.csv"):
        grade(group, group.write("b.csv", group.right[1:]), group.write("bad.csv", "who\n1\n"))
    assert grade(group) == {ANN: 6}


def test_marks_of_the_first_release_are_not_dropped_unasked(group):
    group.write(group.out / "last-run.json", '{"B7": ["6", "6"]}')
    group.write(group.out / "marks.csv", "id,score\nB7,6\n")
    with pytest.raises(InputError, match="name that file too"):
        grade(group, group.write("late.csv", group.right[2:]))
    assert grade(group, group.write("a.csv", group.right[1:2])) == {BO: 6, CY: 6}
    assert not list(group.out.glob("marks-edited*"))


@pytest.mark.parametrize("seed", range(12))
def test_every_row_of_every_source_is_in_the_results_or_in_review(make_class, seed):
    chance = Random(seed)
    ids = [f"s{number}" for number in range(6)]
    group = make_class("problems: [fixed.yaml]", "\n".join(["id", *ids]))
    given = {}
    serials = iter(range(100, 10_000))

    def row(who):
        """No two rows have the same answers."""
        answers = {f"Q1.distances.{n}": text for n, text in enumerate(("5", "1", "2", "10"), 1)}
        return {"id": who, **answers, "Q1.distances.5": str(next(serials))}

    for step in range(6):
        action = chance.choice(["site", "file", "file", "same name", "withdraw"])
        files = [name for name in given if name.endswith(".csv")]
        named, withdrawn = [], None
        if action == "site":
            index = chance.randrange(len(ids))
            submit(group, index, answers := row(ids[index]))
            given.setdefault("submissions.sqlite3", []).append(answers)
        elif action == "withdraw" and files:
            del given[withdrawn := chance.choice(files)]
        else:
            name = chance.choice(files) if action == "same name" and files else f"{step}.csv"
            more = chance.choices([*ids, "S3", "nobody", ""], k=chance.randint(1, 6))
            given[name] = [*given.get(name, ()), *map(row, more)]
            named = [group.write(name, given[name])]
        rule = chance.choice([None, None, None, "first", "best"])
        grade(group, *named, withdraw=withdrawn, attempts=rule)
        marked = {r.script.place: r.script.answers for r in group.graded.marked}
        reviewed = {query["place"] for query in group.read("review.csv")}
        places = {
            f"{name}:{line}": answers
            for name, rows in given.items()
            for line, answers in enumerate(rows, 2 if name.endswith(".csv") else 1)
        }
        assert places.keys() == marked.keys() | reviewed
        assert all(marked[p]["Q1.distances.5"] == places[p]["Q1.distances.5"] for p in marked)
