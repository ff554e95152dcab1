from datetime import date

import openpyxl
import pytest

import exgen
from exgen import InputError
from exgen.exact import Fraction
from exgen.issuing.directory import Directory
from exgen.records.student import Student

FULL = {"0012345": 6, "B7": 6, "c9": 6}
POOLED = """\
shuffle: true
problems:
  - {pick: 1, from: [flat-rents, fruit-sorter], marks: 4}
  - fixed.yaml
"""


def long_rows(wide):
    return [
        {"id": row["id"], "part": part, "answer": text}
        for row in wide
        for part, text in row.items()
        if part != "id"
    ]


def test_the_printed_key_earns_full_marks_wide_or_long(group):
    assert group.grade(group.right) == FULL
    assert group.grade(long_rows(group.right)[::-1]) == FULL
    assert not group.graded.queries


def test_marks_are_those_of_a_careful_examiner(group):
    scores = group.grade(
        "id;Q1.distances;Q1.neighbours;Q1.label\n"
        "0012345;5, 1, 20, 10, 13;1, 2, 4;Blue\n"  # one slip, followed through
        "B7;25, 1, 4, 100, 169;1, 2, 3;Red\n"  # no square root, which the 1 cannot show
        "c9;;;red\n"
    )
    assert scores == {"0012345": Fraction(14, 5), "B7": Fraction(13, 5), "c9": 1}


@pytest.mark.parametrize(
    "heading",
    [
        "q1.LABEL",
        "Q1 label",
        "Q1_label",
        "Question 1: label",
        "1.label",
        "Q1(c)",
        "1c",
        "Q1 (c) Which class is predicted?",
        "Q1.label: Which class is predicted for Q?",
        "Which class is predicted? [Q1.label]",
        "3. Which class (Q1.label)",
        "Q1. Which class? (label)",
        "label",
    ],
)
def test_headings_that_name_a_part(group, heading):
    assert group.grade([{"id": "B7", heading: "Red"}])["B7"] == 1
    assert not group.open


def test_cells_in_a_forms_grid(group):
    row = {"id": "B7", "Q1.distances [1]": "5", "Q1a 2": "1", "Q1.distances.3 (2 places)": "2"}
    assert group.grade([row])["B7"] == Fraction(3, 5)


def test_a_forms_export_with_a_row_counter_and_emails(make_class):
    group = make_class(roster="id,email\n1,a@example.org\n2,b@example.org\n")
    scores = group.grade(
        "ID,Start time,Email,Total points,Q1.label,Points - Q1.label,How was it?\n"
        "1,9:00,B@Example.org,0,Red,0,fine\n"
    )
    assert scores == {"1": None, "2": 1}
    assert not group.open
    assert "`How was it?`" in group.graded.notes[0]
    assert "Nobody answered Q1.distances, Q1.neighbours, Q2." in group.graded.notes[-1]


def test_an_id_and_an_email_that_disagree_are_not_guessed(group):
    scores = group.grade("Student ID,Email Address,Q1.label\nB7,ann@example.org,Red\n")
    assert set(scores.values()) == {None}
    assert "`B7` or `0012345`" in group.open[0].issue


@pytest.mark.parametrize("written", ["12345", "12345.0", "1.2345E+4", "1,2345E+04", "0012 345"])
def test_a_retyped_id_is_matched_and_noted(group, written):
    assert group.grade([{"id": written, "Q1.label": "Red"}])["0012345"] == 1
    assert written in group.graded.notes[0]
    assert not group.open


def test_a_rounded_id_could_be_anyone_near_it():
    near = [Student("123457000000"), Student("123456789012")]
    assert set(Directory([*near, Student("223456789012")]).find("1.23457E+11")) == set(near)
    assert len(Directory([Student("007"), Student("07")]).find("7")) == 2


def test_every_row_is_accounted_for(group):
    ann, bo, _ = group.right
    rows = [ann, bo, {**bo, "Q1.label": "Blue"}, {**ann, "id": "zz"}, {"id": "c9"}]
    assert group.grade(rows) == {"0012345": 6, "B7": None, "c9": None}
    assert group.statuses == ["marked", "held", "held"]
    assert {query.place for query in group.open} == {f"responses.csv:{n}" for n in (3, 4, 5)}
    assert [row["score"] for row in group.read("marks.csv")] == ["6", "", ""]


@pytest.mark.parametrize("shape", [list, long_rows])
@pytest.mark.parametrize(("rule", "score"), [(None, None), ("first", 0), ("best", 2), ("last", 1)])
def test_attempts(group, shape, rule, score):
    rows = [
        {"id": "B7", "Q1.neighbours": rows, "Q1.label": label}
        for rows, label in (("5", "Blue"), ("1, 2, 3", "Red"), ("1, 2, 3", "Blue"))
    ]
    assert group.grade(shape(rows), attempts=rule)["B7"] == score
    assert len(group.graded.queries) == 3
    assert group.graded.needs_review == (rule is None)


def test_a_row_shifted_by_a_comma_is_held(group):
    assert group.grade("id,Q1.neighbours,Q1.label\nB7,1,2,3,Red\n")["B7"] is None
    assert "more cells" in group.open[0].issue


def test_pools_and_shuffling(make_class):
    group = make_class(POOLED, roster=None, variants=8)
    assert set(group.grade(group.right).values()) == {7}
    row = next(row for row in group.right if not row["Q1.prediction"])
    row["Q1.prediction"] = "12"
    group.grade(group.right)
    assert [(q.id, q.part, q.answer) for q in group.open] == [(row["id"], "Q1.prediction", "12")]


@pytest.mark.parametrize("heading", ["Q1.lable", "lable", "Q7.label", "Q1.distances.9"])
def test_a_misspelt_heading_is_one_query_until_it_is_corrected(group, heading):
    group.grade([{"id": "B7", heading: "Red"}, {"id": "c9", heading: "Red"}])
    assert [query.part for query in group.open] == [heading]
    assert group.statuses == ["absent", "review", "review"]
    group.enter(0, correction="Q1.labl")
    group.grade()
    assert group.open
    group.enter(0, correction="Q1.label")
    assert group.grade()["c9"] == 1
    assert not group.open


def test_two_columns_for_one_box_must_agree(group):
    assert group.grade("id,Q1.label,Q1.label\nB7,Red,Red\nc9,Blue,Red\n")["B7"] == 1
    assert [query.id for query in group.open] == ["c9"]


def test_a_workbook_in_which_a_fraction_became_a_date(group):
    book = openpyxl.Workbook()
    for row in (["Week 3"], [], ["ID", "Q1.distances.1", "Q1.distances.2"]):
        book.active.append(row)
    book.active.append([12345, 5, date(2027, 2, 2)])
    book.save(path := group.folder / "responses.xlsx")
    assert group.grade(path)["0012345"] == Fraction(1, 5)
    assert [query.part for query in group.open] == ["Q1.distances.2"]


def test_photocopied_versions(make_class):
    group = make_class(roster=None, versions=3)
    assert set(group.grade(group.folder / "build/instructor/answers.csv").values()) == {6}
    a, b, _ = group.right
    rows = [
        {**b, "id": "ann", "Version": "b"},
        {**a, "id": "B", "Version": "Version A"},
        {**a, "id": "cy", "Version": "F"},
    ]
    assert group.grade(rows) == {"ann": 6, "B": 6, "cy": None}
    group.enter(0, correction="A")
    assert group.grade()["cy"] == 6


def test_a_file_with_no_ids_names_what_is_expected(group):
    with pytest.raises(InputError, match="a column named `id`"):
        group.grade("who,Q1.label\nB7,Red\n")
    assert not group.out.exists()


def test_a_folder_of_answer_files(make_class):
    group = make_class(answer_files=True)
    folder = group.folder / "build" / "answer-files"
    text = (folder / "B7.txt").read_text(encoding="utf-8")
    for box, answer in list(group.right[1].items())[1:]:
        text = text.replace(f"{box}: ", f"{box}: {answer}")
    (folder / "B7.txt").write_text(text, encoding="utf-16")
    exgen.build(
        group.quiz,
        folder.parent,
        roster=group.folder / "roster.csv",
        formats="md",
        answer_files=True,
    )
    assert group.grade(folder) == {"0012345": None, "B7": 6, "c9": None}
    assert not group.open

    group.write(folder / "C9.csv", "part,answer\nQ1.label,Red\n")
    group.write(folder / "late" / "mine.txt", "ID = 12345\nQ1.label = Red\nI ran out of time\n")
    group.write(folder / "scan.pdf", "%PDF")
    assert group.grade(folder) == {"0012345": 1, "B7": 6, "c9": 1}
    assert {query.place for query in group.open} == {"late/mine.txt", "scan.pdf"}


def test_a_file_named_for_one_student_with_anothers_id(group):
    group.write("in/B7.txt", "id: c9\nQ1.label: Red\n")
    assert set(group.grade(group.folder / "in").values()) == {None}
    assert "`c9` or `B7`" in group.open[0].issue


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("results/marks.csv", "is a result"),
        ("results/review.csv", "is a result"),
        ("instructor/responses.csv", "no answers"),
        ("students", "own sheets"),
        ("instructor", "own sheets"),
        (".", "own sheets"),
    ],
)
def test_the_builds_own_files_are_not_taken_for_answers(group, wrong, message):
    group.grade([*group.right[:2], {**group.right[2], "Q1.label": "Red or Blue"}])
    before = group.read("marks.csv")
    with pytest.raises(InputError, match=message):
        group.grade(group.folder / "build" / wrong)
    assert group.read("marks.csv") == before


def test_misplaced_paths_are_explained(group):
    built, responses = group.folder / "build", group.write("responses.csv", group.right)
    with pytest.raises(InputError, match="swapped"):
        exgen.grade(responses, built)
    with pytest.raises(InputError, match="to hand out"):
        exgen.grade(built, responses, built / "students")


def test_an_archive_of_answer_files_is_to_be_unpacked(group):
    with pytest.raises(InputError, match="unpack it"):
        group.grade(group.write("submissions.zip", "PK"))


def test_scanned_scripts_are_sent_to_scan(group):
    with pytest.raises(InputError, match="exgen scan"):
        group.grade(group.write("Stack.PDF", "%PDF-1.7"))
