"""An author's prompts, row names and symbols, and leaving out rules that cannot matter."""

import pytest

from exgen.document import Figure, Math
from exgen.errors import InputError
from exgen.marking import mark
from exgen.practice.mistakes import mistakes_in
from exgen.render.formats.html import html_blocks
from exgen.spec import load_problem
from exgen.variants import draw_variant, question_text
from exgen.variants.notation import Notation
from exgen.variants.wording import words_in

DATA = {"rows": [[1, 1], [2, 4], [4, 1], [6, 6]], "labels": list("ABAB"), "query": [3, 3]}
NAMES = ["Ann", "Ann Lee", "S1", "<b>$x$"]


def variant(**spec):
    spec = {"kind": "knn_classification", **({} if "generate" in spec else {"data": DATA}), **spec}
    return draw_variant(load_problem(spec), 1)


@pytest.fixture(scope="module")
def named():
    return variant(data={**DATA, "names": NAMES}, story="{{ names[3] }} is last.")


@pytest.mark.parametrize(
    "typed, verdict",
    [
        ("Ann Lee, S1, Ann", "correct"),
        ("ann and ANN LEE and s1", "correct"),
        ("2, 3, 1", "correct"),
        ("Ann, Ann Lee, <b>$x$", "wrong"),
        ("Ann, Anna, S1", "unreadable"),
    ],
)
def test_students_may_answer_with_names(named, typed, verdict):
    assert mark(named, {"neighbours": typed}).parts["neighbours"].verdict == verdict


def test_names_stand_as_text_in_tables_figures_and_solutions(named):
    sheet = question_text(named, solved=True)
    page = html_blocks((*sheet.body, *sheet.solution))
    assert "&lt;b&gt;$x$" in page and "<b>$" not in page and "P_{" not in repr(sheet)
    [figure] = [block for block in sheet.solution if isinstance(block, Figure)]
    assert [mark.label for mark in figure.marks[:4]] == NAMES
    assert sheet.body[1].rows[1][:2] == ("2", "Ann Lee")


def test_a_tables_names_follow_its_rows_into_a_sample(tmp_path):
    lines = [f"Tree {n},{n * n},{'AB'[n % 2]}" for n in range(1, 13)]
    (path := tmp_path / "t.csv").write_text("\n".join(["Name,Height,Class", *lines]))
    data = variant(generate={"rows": 5, "sample": str(path)}).to_json()["data"]
    assert [[int(name[5:]) ** 2] for name in data["names"]] == data["rows"]
    assert (
        "names" not in variant(data={"csv": str(path), "query": [5], "names": []}).to_json()["data"]
    )


def test_symbols_replace_whole_symbols_only():
    notation = Notation({"Q": "x_0", "d": r"\delta", r"\mu": "m"})
    ours = Math(r"d(P_{1}, Q) \cdot \mu_c \text{d Q} \dots")
    assert notation.apply(ours).tex == r"{\delta}(P_{1}, {x_0}) \cdot {m}_c \text{d Q} \dots"


def test_symbols_reach_the_feedback_on_a_mistake():
    own = variant(symbols={"k": "K", "a": "u"})
    marks = mark(own, {"distances": "2.83, 1.41, 2.24, 4.24", "neighbours": "2, 3"})
    assert marks.parts["neighbours"].feedback == "You took one neighbour too few. Check K."
    assert len(mistakes_in(own, marks.parts.values())) == 1


def test_rules_that_cannot_matter_can_be_left_out():
    def rules(**spec):
        printed = words_in(question_text(variant(**spec)).body)
        return "equally distant" in printed, "is tied" in printed

    assert rules() == (True, True)
    assert rules(conventions="needed") == (False, False)
    assert rules(conventions="needed", settings={"k": 2}) == (False, True)
    assert rules(conventions="needed", data={**DATA, "query": [3.5, 3.5]})[0]
    assert rules(conventions="needed", generate={"case": "tied_vote"}) == (True, True)


@pytest.mark.parametrize(
    "spec, cause",
    [
        ({"data": {**DATA, "names": ["A", "B"]}}, "2 names for 4 rows"),
        ({"data": {**DATA, "names": ["A", "B", "C", "a"]}}, "two rows are named"),
        ({"data": {**DATA, "names": ["A", "B", "C", "1"]}}, "row's number"),
        ({"generate": {"names": ["A", "B"]}}, "2 names for 8 rows"),
        ({"symbols": {"Q": r"\input{x}"}}, "not supported"),
        ({"symbols": {"query": "x"}}, "not one symbol"),
        ({"ask": {"label": {"prompt": "{{ label }}"}}}, "prompt cannot be written"),
        ({"ask": {"label": {"prompt": "- a\n- b"}}}, "one paragraph"),
    ],
)
def test_bad_wording_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        variant(**spec)
