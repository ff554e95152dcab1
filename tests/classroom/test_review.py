import re
from pathlib import Path

import pytest

from exgen import InputError
from exgen.classroom.reasons import SENTENCES, because
from exgen.classroom.review import row_ref
from exgen.exact import Fraction

ANN = "0012345"
HEDGED = [{"id": ANN, "Q1.distances": "5 or 6", "Q1.label": "Red"}]


def test_an_unreadable_vector_is_one_row(group):
    assert group.grade(HEDGED)[ANN] == 1
    assert [(q.part, q.answer, q.out_of) for q in group.open] == [("Q1.distances", "5 or 6", 1)]
    assert group.statuses[0] == "review"


@pytest.mark.parametrize(
    ("entry", "score"),
    [
        ({"correction": "5, 1, 2, 10, 13"}, 2),
        ({"mark": "0.5"}, Fraction(3, 2)),
        ({"mark": "0"}, 1),
        ({"correction": "Ignore"}, 1),
    ],
)
def test_an_entry_is_kept_by_later_runs(group, entry, score):
    group.grade(HEDGED)
    group.enter(0, **entry, feedback="See me.", initials="JS")
    for _ in range(2):
        assert group.grade(feedback=True)[ANN] == score
        assert not group.open
    (row,) = group.read("review.csv")
    assert row.items() >= {**entry, "state": "settled", "initials": "JS"}.items()
    page = (group.out / "feedback" / f"{ANN}.html").read_text(encoding="utf-8")
    assert "See me." in page
    assert "5 or 6" in page


@pytest.mark.parametrize("entry", [{"feedback": "Hm."}, {"correction": "5 or 7"}, {"mark": "2"}])
def test_an_entry_that_settles_nothing_stays_open(group, entry):
    group.grade(HEDGED)
    group.enter(0, **entry)
    assert group.grade()[ANN] == 1
    assert len(group.open) == 1
    assert group.read("review.csv")[0].items() >= entry.items()


def test_a_spreadsheet_may_resave_it(group):
    group.grade(HEDGED)
    (row,) = group.read("review.csv")
    row |= {"id": "12345", "answer": "05-Jun", "mark": "0,25"}
    text = ";".join(row) + "\r\n" + ";".join(f'"{cell}"' for cell in row.values()) + "\r\n"
    (group.out / "review.csv").write_bytes(text.encode("cp1252", "replace"))
    assert group.grade()[ANN] == Fraction(5, 4)


def test_an_entry_is_not_applied_to_a_changed_answer_and_is_not_lost(group):
    group.grade(HEDGED)
    group.enter(0, mark="1")
    assert group.grade([{**HEDGED[0], "Q1.distances": ""}])[ANN] == 1
    assert "has changed" in group.open[0].issue
    assert group.statuses[0] == "review"
    group.grade([{"id": "B7", "Q1.label": "Red"}])
    assert group.grade(HEDGED)[ANN] == 2


def test_a_row_added_by_hand_is_tied_to_the_present_answer(group):
    wrong = {"id": "B7", "Q1.distances": "5, 1, 2, 10, 99", "Q1.label": "Blue"}
    group.grade([wrong])
    group.enter(None, id="b7", part="Q1.distances.5", correction="13")
    group.enter(None, id="B7", part="Q2", mark="1.5")
    assert group.grade()["B7"] == Fraction(5, 2)
    assert group.grade([{**wrong, "Q1.distances": "5, 1, 2, 10, 98"}])["B7"] == Fraction(23, 10)


def test_rows_that_fit_nothing_or_clash_are_open(group):
    group.grade(HEDGED)
    group.enter(0, mark="1")
    group.enter(None, id=ANN, part="Q1.distances.2", mark="0")
    group.enter(None, id=ANN, part="Q9.label", mark="1")
    group.enter(None, id="nobody", part="Q1.label", mark="1")
    for _ in range(2):
        assert group.grade()[ANN] == 1
        assert len(group.open) == 4


def test_a_mark_keeps_its_share_through_a_regrade(group):
    group.grade(HEDGED)
    group.enter(0, mark="0.5")
    edited = group.write("edited.yaml", "problems: [{problem: fixed.yaml, marks: 12}]")
    assert group.grade(quiz=edited)[ANN] == 6
    assert group.grade()[ANN] == 6


def test_unknown_and_doubled_rows_can_be_settled(group):
    ann, bo, _ = group.right
    rows = [{**ann, "id": "anne"}, {**bo, "Q1.label": "Blue"}, bo]
    group.grade(rows)
    group.enter(0, correction=ANN)
    group.enter(2, correction="ignore")
    assert group.grade(rows[::-1]) == {ANN: 6, "B7": 5, "c9": None}
    assert not group.open


@pytest.mark.parametrize(
    ("entry", "cause"), [({"mark": "01-Feb"}, "not a mark"), ({"id": "B7", "mark": "1"}, "`ref`")]
)
def test_a_faulty_entry_stops_the_run_and_stays(group, entry, cause):
    group.grade(HEDGED)
    group.enter(0, **entry)
    with pytest.raises(InputError, match=cause) as raised:
        group.grade()
    assert raised.value.line == 2
    assert group.read("review.csv")[0]["mark"] == entry["mark"]


def test_entries_saved_as_a_workbook_are_not_passed_over(group):
    group.grade(HEDGED)
    group.write(group.out / "review.xlsx", "")
    with pytest.raises(InputError, match="is not read"):
        group.grade()


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("out_of", ["125", "0,125", "01. Dez", "46143", ""])
@pytest.mark.parametrize(("mark", "sixteenths"), [("0,125", 2), ("0,0625", 1)])
def test_a_mark_counts_whatever_a_spreadsheet_made_of_out_of(
    make_class, is_old, out_of, mark, sixteenths
):
    group = make_class("problems: [{problem: fixed.yaml, marks: 1.875}]")
    group.grade([{"id": ANN, "Q1.distances.1": "5.39 I think"}])
    [row] = group.read("review.csv")
    assert row["out_of"] == "0.125"
    ref = row["ref"].partition("-of")[0] if is_old else row["ref"]
    group.enter(0, mark=mark, out_of=out_of, ref=ref)
    for _ in range(2):
        assert group.grade()[ANN] == Fraction(sixteenths, 16)
        assert group.read("review.csv")[0]["out_of"] == "0.125"


def test_a_correction_that_a_spreadsheet_robbed_of_its_point_stays_open(group):
    group.grade([{"id": "B7", "Q1.distances.1": "5 or so"}])
    group.enter(0, correction="5001")
    group.grade()
    assert "made the correction of 5.001" in group.open[0].issue
    for entry in ({"mark": "0"}, {"mark": "", "correction": "5.001"}, {"correction": "7"}):
        group.enter(0, **entry)
        group.grade()
        assert not group.open


def test_each_row_has_a_code_and_loses_its_remedy_once_settled(group):
    group.grade([*HEDGED, {"id": "nobody", "Q1.label": "Red"}])
    rows = group.read("review.csv")
    assert [row["issue_code"] for row in rows] == ["id.unknown", "answer.unreadable"]
    assert (
        rows[0]["issue"] == "No student has this id. Correct it to the student's id, or `ignore`."
    )
    group.enter(0, correction="ignore")
    group.enter(1, mark="1")
    group.grade()
    assert [(query.state, query.code, query.issue) for query in group.graded.queries] == [
        ("settled", "id.unknown", "No student has this id."),
        ("settled", "entry.applied", "Your entry was applied."),
    ]


def test_the_codes_in_use_are_those_that_have_words_and_that_the_manual_lists():
    root = Path(__file__).parents[2]
    families = "|".join({code.partition(".")[0] for code in SENTENCES})
    sources = [path for path in root.glob("exgen/**/*.py") if path.name != "reasons.py"]
    code = "".join(text for path in sources if "because(" in (text := path.read_text("utf-8")))
    used = set(re.findall(rf'"((?:{families})\.(?!csv|html|json|jpg)[a-z_]+)"', code))
    assert used | {"entry.applied"} == {code for code in SENTENCES if not code.startswith("sheet.")}
    manual = "".join(page.read_text("utf-8") for page in root.glob("docs/*.md"))
    rows = re.findall(r"(?m)^\| `(\w+)\.` \|.*\| (.*) \|$", manual)
    listed = {f"{start}.{end}" for start, ends in rows for end in re.findall(r"`(\w+)`", ends)}
    assert listed == set(SENTENCES)


@pytest.mark.parametrize(
    ("reason", "ref"),
    [
        (because("site.other_build"), "row-xbe433a39f3"),
        (because("site.handed_in"), "row-xf30ed2bf08"),
        (because("site.later_draft"), "row-xcac0d4811c"),
        (because("site.only_draft"), "row-x920dfe3209"),
        (because("lms.no_attempt"), "row-x74f08a3447"),
        (because("lms.unsubmitted", state="In progress"), "row-x003c86176f"),
        (
            because("file.quiz_edited", seal="1a2b", changes="in “A”, `marks` changed"),
            "row-xf41433bf04",
        ),
    ],
)
def test_rows_keep_the_refs_that_exgen_0_1_0_gave_them(reason, ref):
    assert row_ref("B7", reason.identity) == ref
