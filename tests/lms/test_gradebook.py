import csv
import json
from contextlib import nullcontext

import pytest
from click.testing import CliRunner
from support import SHARED, needs_shared

import exgen
from exgen.cli import main

MARKS = """\
id,name,status,score,max_score,Q1,Q2
S1,Ada Quill,marked,2.6667,3,2,0.6667
003,Zoë Núñez,marked,0,3,0,0
S2,Ben Marsh,marked,3,3,2,1
S4,Dev Larch,absent,,,,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (31),Week 10 (32),Final Score
,,,,,Manual Posting,,
    Points Possible,,,,,30.00,5.00,(read only)
"Larch, Dev",14,S4,dev,A,7.00,1.00,9
"Núñez, Zoë",13,003,zoe,A,,2.00,9
"Marsh, Ben",12,S2,ben,A,EX,3.00,9
"Quill, Ada",11,S1,ada,A,4.00,4.00,9
"""
MOODLE = """\
Prénom,Nom,Numéro,Institution,Service,Courriel,Devoir : Week 1 (Brut),Total (Brut),Téléchargé
Ada,Quill,S1,,,ada@x.org,-,-,1798879754
Zoë,Núñez,3,,,zoe@x.org,-,-,1798879754
Ben,Marsh,s2,,,ben@x.org,-,-,1798879754
Dev,Larch,S4,,,dev@x.org,2.00,2.00,1798879754
"""
WORKSHEET = """\
ID,Vollständiger Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Text,Zuletzt,Kommentar
Teilnehmer/in7,Ada Quill,ada@x.org,Offen,"5,00","20,00",Ja,-,,"2. Januar 2027, 10:15",Gut
Teilnehmer/in8,Dev Larch,dev@x.org,Offen,"5,00","20,00",Ja,-,,"2. Januar 2027, 10:15",
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Email,Week 1 Points Grade <Numeric MaxPoints:6 Weight:2>,\
Week 2 Points Grade <Numeric MaxPoints:9>,End-of-Line Indicator
#S1,#ada,ada@x.org,,9,#
#003,#zoe,zoe@x.org,,9,#
#S2,#ben,ben@x.org,,9,#
"""
BLACKBOARD = """\
Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tAvailability\t\
Total [Total Pts: up to 12 Score] |50\tWeek 1 [Total Pts: 12 Score] |51
Quill\tAda\tada\tS1\t\tYes\t0\tNeeds Grading
Núñez\tZoë\tzoe\t003\t\tYes\t0\t
Marsh\tBen\tben\tS2\t\tYes\t0\tExempt
"""


@pytest.fixture
def upload(tmp_path, monkeypatch):
    # These marks are typed, and the gate lets through only those that `grade` wrote.
    monkeypatch.setattr("exgen.lms.gradebook.job.current_marks", nullcontext)

    def run(lms, download=None, marks=MARKS, roster=None, **options):
        for option, text in (("marks", marks), ("into", download), ("roster", roster)):
            if text:
                (path := tmp_path / f"{option}.csv").write_text(text, "utf-8")
                options[option] = path
        return exgen.gradebook(lms, options.pop("marks"), **options)

    return run


def lines(done):
    with done.path.open(encoding="utf-8-sig", newline="") as file:
        return ["|".join(row) for row in csv.reader(file)]


def reasons(students):
    return {student.id: reason for student, reason in students}


def test_canvas_keeps_other_items_excusals_and_the_absent(upload, tmp_path):
    done = upload("canvas", CANVAS, item="week 1")
    assert lines(done) == [
        "Student|ID|Section|Week 1 (31)",
        "Quill, Ada|11|A|26.67",
        "Núñez, Zoë|13|A|0",
    ]
    assert reasons(done.left_out) == {"S4": "was absent", "S2": "is excused"}
    assert "changes 1 of the grades" in done.notes[-1]
    assert not done.needs_review
    assert (tmp_path / "into.csv").read_text("utf-8") == CANVAS


def test_moodle_in_another_language_with_ids_retyped(upload):
    assert lines(upload("moodle", MOODLE, item="Week 1", out_of=10)) == [
        "Courriel|Devoir : Week 1 (Brut)",
        "ada@x.org|8.89",
        "zoe@x.org|0",
        "ben@x.org|10",
    ]


def test_a_worksheet_is_scaled_and_loses_its_comments_column(upload):
    done = upload("moodle", WORKSHEET, roster=MOODLE)
    assert lines(done) == [
        "ID|Vollständiger Name|E-Mail|Status|Bewertung|Bestwertung|Zuletzt",
        "Teilnehmer/in7|Ada Quill|ada@x.org|Offen|17.78|20,00|2. Januar 2027, 10:15",
    ]
    assert list(reasons(done.unmatched)) == ["003", "S2"]
    assert done.needs_review


def test_brightspace(upload):
    done = upload("brightspace", BRIGHTSPACE, item="Week 1")
    assert done.path.read_bytes().startswith(b"OrgDefinedId,Username,Week 1 Points Grade <")
    assert lines(done)[1:] == ["#S1|#ada|5.33|#", "#003|#zoe|0|#", "#S2|#ben|6|#"]


def test_blackboard_takes_its_only_empty_item(upload):
    assert upload("blackboard", BLACKBOARD).path.read_text("utf-8-sig").splitlines() == [
        '"Last Name","First Name","Username","Week 1 [Total Pts: 12 Score] |51"',
        '"Quill","Ada","ada","10.67"',
        '"Núñez","Zoë","zoe","0"',
    ]


@pytest.mark.parametrize(
    ("lms", "roster", "start"),
    [
        ("moodle", None, ["ID number|W", "S1|2.67"]),
        ("moodle", MOODLE, ["Email address|W", "ada@x.org|2.67"]),
        ("brightspace", None, ["OrgDefinedId|W Points Grade|End-of-Line Indicator", "S1|2.67|#"]),
    ],
)
def test_from_scratch(upload, lms, roster, start):
    written = lines(upload(lms, item="W", roster=roster, out_of=3))
    assert written[:-2] == start


def test_gradescope_drops_a_mark_that_no_longer_stands(upload):
    folder = upload("gradescope", out_of=30).path
    assert json.loads((folder / "S1" / "results.json").read_bytes()) == {
        "score": 26.67,
        "tests": [
            {"name": "Q1", "number": "1", "score": 20},
            {"name": "Q2", "number": "2", "score": 6.67},
        ],
    }
    upload("gradescope", out_of=30, marks=MARKS.replace("Quill,marked", "Quill,review"))
    assert {path.parent.name for path in folder.glob("*/*")} == {"003", "S2"}


def test_a_mark_under_review_waits_unless_asked_for(upload):
    marks = MARKS.replace("Quill,marked", "Quill,review").replace("absent", "held")
    done = upload("moodle", marks=marks, out_of=3)
    assert list(reasons(done.left_out)) == ["S1", "S4"]
    assert done.needs_review
    assert list(reasons(upload("moodle", marks=marks, out_of=3, provisional=True).left_out)) == [
        "S4"
    ]


@pytest.mark.parametrize(
    ("students", "matched"),
    [
        (["11,"], []),  # sheet 11 is not Canvas's user 11
        (["3,"], []),  # nor is sheet 3 the student 003
        (["11,Ada Marsh"], []),
        (["11,ada quill"], ["11"]),
        (["3,Zoe Nunez"], ["3"]),
        (["ADA,"], ["ADA"]),
        (["S1,", "ada,"], []),
    ],
)
def test_a_doubtful_match_is_no_match(upload, students, matched):
    rows = "".join(f"{student},marked,1,3\n" for student in ["S4,", *students])
    done = upload("canvas", CANVAS, f"id,name,status,score,max_score\n{rows}", item="Week 10")
    assert [student.id for student, _ in done.grades] == ["S4", *matched]
    assert len(done.unmatched) == len(students) - len(matched)


def test_identifiers_that_point_at_two_rows(upload):
    done = upload("canvas", CANVAS, roster="id,login\nS1,dev\n", item="Week 10")
    assert reasons(done.unmatched) == {"S1": "fits lines 4 and 7 of the download"}


@pytest.mark.parametrize(
    ("lms", "download", "options", "message"),
    [
        ("canvas", CANVAS, {}, "give --item: `Week 1`, `Week 10`$"),
        ("canvas", CANVAS, {"item": "Week"}, "no grade item `Week`"),
        ("canvas", CANVAS.replace("Week 10", "Week 1"), {"item": "Week 1"}, "several items"),
        ("canvas", CANVAS, {"item": "Week 1", "out_of": 10}, "is out of 30"),
        ("canvas", CANVAS.replace("30.00", "0"), {"item": "Week 1"}, "worth 0 points"),
        ("canvas", None, {"item": "W", "out_of": 3}, "who is excused.*--into"),
        ("brightspace", None, {}, "--item"),
        ("moodle", None, {}, "maximum is not known.*--out-of.*out of 3"),
        ("moodle", MOODLE, {"item": "Week 1"}, "--out-of"),
        ("brightspace", None, {"item": "W"}, "--out-of"),
        (
            "brightspace",
            BRIGHTSPACE.replace(" <Numeric MaxPoints:9>", ""),
            {"item": "Week 2"},
            "-of",
        ),
        ("blackboard", BLACKBOARD.replace("Pts: 12", "Pts: 1,000"), {}, "--out-of"),
        ("gradescope", None, {}, "--out-of"),
        ("moodle", CANVAS, {}, "is a Canvas gradebook, not a Moodle"),
        ("moodle", MOODLE.replace("2.00", "80.00"), {"item": "Week 1"}, "--out-of"),
        ("moodle", WORKSHEET, {}, "--roster"),
        ("moodle", WORKSHEET.replace('"20,00"', '"Gut,Schlecht"'), {}, "no grade with a max"),
        ("moodle", None, {"out_of": "-1"}, "above 0"),
        ("moodle", None, {"marks": MARKS.replace("2.6667", "26667")}, ":2: `26667` out of `3`"),
        ("moodle", None, {"marks": MARKS.replace("S2", "S1")}, "on line 2 too"),
        ("moodle", None, {"marks": MARKS.replace("marked", "review")}, "no student has a final"),
        ("blackboard", BLACKBOARD.replace("Needs Grading", "3"), {}, "--item"),
        ("blackboard", None, {}, "--into"),
        ("gradescope", CANVAS, {}, "drop --into"),
        ("moodel", None, {}, "did you mean `moodle`"),
    ],
)
def test_refusals_write_nothing(upload, tmp_path, lms, download, options, message):
    with pytest.raises(exgen.InputError, match=message):
        upload(lms, download, **options)
    assert not list(tmp_path.glob("*upload*"))


@pytest.mark.parametrize("name", ["into.csv", "marks.csv"])
def test_inputs_are_never_overwritten(upload, tmp_path, name):
    with pytest.raises(exgen.InputError, match="would be overwritten"):
        upload("canvas", CANVAS, item="Week 1", out=tmp_path / name)


@needs_shared
def test_from_a_real_moodle_export_to_a_real_worksheet(tmp_path):
    samples = SHARED / "lms" / "samples" / "moodle"
    roster = samples / "gradebook-export-ru.csv"
    exgen.build("tissue-quality", tmp_path, roster=roster, seed=1, formats=["md"])
    exgen.grade(tmp_path, tmp_path / "instructor" / "answers.csv", feedback=False)
    worksheet = samples / "offline-worksheet-en.csv"
    run = CliRunner().invoke(main, ["gradebook", "moodle", str(tmp_path), "--into", str(worksheet)])
    assert run.exit_code == 0
    assert "Wrote 5 grades out of 10" in run.output
    written = (tmp_path / "results" / "moodle-upload.csv").read_text("utf-8-sig")
    assert 'Participant 1,"Zoë Núñez, Jr",zoe@example.org,No submission,10,10.00,-\n' in written


def test_marks_carry_their_students_other_ids_wherever_they_are_kept(tmp_path):
    roster, built = tmp_path / "roster.csv", tmp_path / "built"
    roster.write_text("id,username,email\n7,ann,ann@example.org\n8,,bo@example.org\n", "utf-8")
    exgen.build("distance", built, roster=roster, formats=["md"])
    exgen.grade(built, built / "instructor" / "answers.csv", tmp_path / "away", feedback=False)
    written = lines(exgen.gradebook("moodle", tmp_path / "away", item="W", out_of=1))
    assert written == ["Email address|W", "ann@example.org|1", "bo@example.org|1"]
