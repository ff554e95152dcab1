"""Each package, marked by an independent reader, agrees with our own grader."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest
from click.testing import CliRunner
from lms.players import CODE, as_told, exported

import exgen
from exgen import InputError
from exgen.cli import main
from exgen.kinds import kind_names
from exgen.marking import mark
from exgen.method import Numeric
from exgen.records.key import load_key
from exgen.variants import answer_text

TARGETS = ("moodle", "canvas", "qti")
KNN = {"kind": "knn_classification", "figure": False}
SPECS = {
    **{name: {"kind": name} for name in kind_names() if name != "written"},
    "exact": {**KNN, "ask": {"distances": {"form": "exact"}, "label": 1}},
    "choices": {"kind": "knn_regression", "ask": {"prediction": {"choices": 4}}},
    "choices-and-numbers": {
        "kind": "knn_regression",
        "ask": {"distances": 1, "prediction": {"choices": 3}},
    },
    "one-number": {"kind": "knn_regression", "ask": ["prediction"]},
    "relative": {"kind": "knn_regression", "tolerance": "1%"},
    "thirds": {**KNN, "marks": "1/3", "ask": {"distances": 0.7, "votes": 0, "label": 1.3}},
    "seven-rows": {**KNN, "settings": {"k": 7}, "generate": {"rows": 12}},
    "undefined": {"kind": "classifier_metrics", "generate": {"case": "class_never_predicted"}},
    "several": {"kind": "choice", "right": "several"},
    "marks-in-labels": {**KNN, "generate": {"rows": 10, "classes": ["a}b", "x~y", "C#"]}},
}
every_target = pytest.mark.parametrize("lms", TARGETS)


def questions(lms, spec, folder, **options):
    _, groups, variants = exported(lms, {**spec, "figure": False}, folder, **options)
    return [(q, variants[code]) for group in groups.values() for code, q in group.items()]


def in_list_order(part, text):
    is_set = getattr(part.answer, "ordered", True) is False and text != "none"
    return ", ".join(sorted(text.split(", "), key=int)) if is_set else text


def typed(variant, work=None):
    key = variant.printed_key()
    answers = {}
    for part in variant.setup.parts:
        if part.name in variant.choices:
            answers[part.name] = key[part.name]
            continue
        for cell, value in zip(variant.cells[part.name], variant.values(part, work), strict=True):
            answers[cell.name] = (
                "" if value is None else in_list_order(part, answer_text(part, value))
            )
    return answers


@every_target
@pytest.mark.parametrize("name", SPECS)
def test_the_key_earns_full_marks_and_no_mistake_earns_more_than_we_give(name, lms, tmp_path):
    for question, variant in questions(lms, SPECS[name], tmp_path):
        for answers in (variant.printed_key(), typed(variant)):
            assert question.play(as_told(question, answers.values())).share == pytest.approx(
                1, abs=1e-4
            )
        assert question.play([""] * len(variant.boxes)).share == 0
        for mistake in variant.setup.reach:
            answers = typed(variant, variant.key.but([mistake]))
            marks = mark(variant, answers)
            share = question.play(as_told(question, answers.values())).share
            if lms == "canvas":
                right = [cell.verdict == "correct" for cell in marks.parts.values()]
                assert share <= Fraction(sum(right), len(right))
            elif all(cell.verdict != "wrong" for cell in marks.parts.values()):
                assert share <= marks.score / marks.max_score + 1e-4, mistake.code


@pytest.mark.parametrize("lms", ["moodle", "qti"])
def test_a_named_mistake_earns_half_and_its_feedback(lms, tmp_path):
    spec = {"kind": "distance", "data": {"a": [0, 0], "b": [2, 4]}}
    [(question, _)] = questions(lms, spec, tmp_path)
    assert question.play(["20"]) == (Fraction(1, 2), ["You left out the square root."])
    assert question.play(["21"]) == (0, [])


@every_target
@pytest.mark.parametrize(
    "spec",
    [
        {
            "kind": "knn_regression",
            "settings": {"weights": "inverse"},
            "working_decimals": 3,
            "tolerance": 0.1,
        },
        {"kind": "knn_regression", "ask": ["prediction"]},
        {"kind": "distance", "tolerance": "1%"},
    ],
)
def test_an_lms_accepts_the_same_decimals_as_we_do(lms, spec, tmp_path):
    for question, variant in questions(lms, spec, tmp_path):
        key = variant.printed_key()
        part = variant.setup.parts[-1]
        assert isinstance(part.answer, Numeric)
        places = part.rule.places(variant.key[part.name])
        for steps in range(-14, 15):
            text = f"{float(key[part.name]) + steps * 10**-places:.{places}f}"
            answers = {**key, part.name: text}
            ours = mark(variant, {part.name: text}).parts[part.name].verdict == "correct"
            assert (question.play(list(answers.values())).share > 0.9999) == ours, text


@every_target
def test_the_edge_of_the_tolerance_is_included(lms, tmp_path):
    [(question, _)] = questions(lms, {"kind": "distance", "data": {"a": [0], "b": [0.3]}}, tmp_path)
    shares = [question.play([text]).share for text in ("0.29", "0.31", "0.3101", "0.2899")]
    assert shares == [1, 1, 0, 0]


@every_target
def test_a_tiny_answer_is_not_confused_with_zero(lms, tmp_path):
    spec = {"kind": "distance", "data": {"a": [0], "b": ["0.000000001"]}, "tolerance": "1%"}
    [(question, _)] = questions(lms, spec, tmp_path)
    shares = [question.play([text]).share for text in ("0.000000001", "1e-9", "1e-10", "0")]
    assert shares == [1, 1, 0, 0]


def test_nothing_in_the_question_tells_which_box_is_undefined(tmp_path):
    for question, variant in questions("moodle", SPECS["undefined"], tmp_path):
        assert "undefined" in variant.printed_key().values()
        assert {kind for _, kind, _ in question.gaps} == {"NUMERICAL"}
        # Moodle sizes each box by its longest answer.
        assert len({max(len(a[1].split(":")[0]) for a in gap[2]) for gap in question.gaps}) == 1
    [(usual, _), _] = questions("moodle", SPECS["classifier_metrics"], tmp_path / "usual")
    assert "-999 for “undefined”" in usual.shown


@every_target
def test_part_of_a_set_earns_nothing(lms, tmp_path):
    for question, variant in questions(lms, {**KNN, "ask": ["neighbours"]}, tmp_path):
        rows = list(map(str, variant.key["neighbours"]))
        assert question.play([",".join(reversed(rows))]).share == 1
        assert question.play([", ".join(rows[1:])]).share == 0


def test_only_a_question_that_says_there_is_one_row_asks_for_one_number(tmp_path):
    data = {"rows": [[1], [5], [9]], "labels": ["A", "B", "B"], "query": [0]}
    nearest = {**KNN, "data": data, "settings": {"k": {"each": [1, 3]}}, "ask": ["neighbours"]}
    [(question, _)] = questions("moodle", nearest, tmp_path / "nearest")
    assert re.findall("Type just the ([a-z ]+)", question.shown) == [
        "number",
        "row numbers in increasing order",
    ]
    within = {**nearest, "kind": "radius_neighbours", "settings": {"radius": 2}}
    [(question, _)] = questions("moodle", within, tmp_path / "within")
    assert question.play(["1"]).share == 1 and "with commas" in question.shown


def test_boxes_that_could_pass_the_edge_of_the_page_wrap_with_their_titles(tmp_path):
    """On a phone, Moodle's page has room for two numbers across, or one list of rows."""

    def laid_out(spec, name):
        [(question, variant)] = questions("moodle", spec, tmp_path / name, variants=1)
        html = re.sub(r"\\[()]|[{}]", "", question.GAP.sub("□", question.text))
        assert html.count("□") == len(variant.boxes)
        across = max(row.count("□") for row in re.findall("<tr.*?</tr>", html))
        lines = re.findall("flex-wrap:wrap.*?</div></div>", html)
        return across, [re.findall("<b>(.*?)</b><br/>□", line) for line in lines]

    probes = {"kind": "decision_boundary", "ask": ["neighbours"]}
    assert laid_out(probes, "lists") == (0, [["Q_1", "Q_2", "Q_3"]])
    matrix = {"kind": "distance_matrix", "ask": ["matrix"]}
    assert laid_out({**matrix, "generate": {"rows": 3}}, "narrow") == (2, [])
    pairs = [[f"P_{row}, P_{column}" for column in range(1, row)] for row in range(2, 5)]
    assert laid_out({**matrix, "generate": {"rows": 4}}, "wide") == (0, pairs)


@every_target
def test_awkward_text_is_shown_as_written(lms, tmp_path):
    story = "Not a gap: {1:NUMERICAL:=3} {#1} [box1]"
    title = "Zoë_O'Neil & 100% ]]>"
    spec = {**KNN, "title": title, "story": story, "generate": {"classes": ["A<B", "]]>"]}}
    for question, variant in questions(lms, {**spec, "ask": ["label"]}, tmp_path):
        assert title in question.shown and story in question.shown
        letter = re.search(rf"(\w)\.\s+{re.escape(variant.key['label'])}", question.shown)[1]
        assert question.play([letter]).share == 1


@every_target
def test_figures_are_packaged_and_a_question_holds_no_solution_or_seed(lms, tmp_path):
    spec = {"kind": "knn_classification"}
    _, groups, _ = exported(lms, spec, tmp_path, variants=1, seed=987654321)
    [[question]] = (group.values() for group in groups.values())
    for secret in ("987654321", "ringed", "most votes"):
        assert secret not in question.shown + getattr(question, "text", "")
    if lms == "moodle":
        assert re.findall('@@PLUGINFILE@@/(.*?)"', question.text) == question.files != []
        assert "most votes" in question.solution
    if lms == "canvas":  # its figures become course files
        assert "<img" in question.text and "<img" not in question.solution


@every_target
@pytest.mark.parametrize(("pick", "size"), [(1, 3), (2, 3), (2, 4), (3, 3)])
def test_a_pool_deals_every_set_of_problems_equally_often(lms, pick, size, tmp_path):
    fixed = {"kind": "distance", "title": "Fixed", "data": {"a": [0], "b": [1]}}
    members = [fixed, *({**KNN, "title": f"P{n}"} for n in range(1, size))]
    quiz = {"problems": [{"pick": pick, "from": members, "marks": 2}]}
    done, groups, variants = exported(lms, quiz, tmp_path, variants=4)
    held = [[CODE.findall(q.shown) for q in group.values()] for group in groups.values()]
    assert {code for group in held for codes in group for code in codes} == set(variants)
    dealt = Counter(
        tuple(variants[code].problem.title for codes in drawn for code in codes)
        for drawn in product(*held)
    )
    assert set(dealt) == set(combinations([member["title"] for member in members], pick))
    assert len(set(dealt.values())) == 1
    assert sum(slot.marks for slot in done.slots) == 2 * pick
    for question in (q for group in groups.values() for q in group.values()):
        keys = [variants[code].printed_key().values() for code in CODE.findall(question.shown)]
        assert question.play([text for key in keys for text in key]).share == pytest.approx(1)
    assert exgen.export(lms, quiz, tmp_path, variants=4).key.sheets == done.key.sheets


def test_fixed_data_is_written_once_and_a_pool_of_too_many_sets_is_refused(tmp_path):
    fixed = {"kind": "distance", "data": {"a": [0], "b": [1]}}
    assert len(exported("moodle", fixed, tmp_path / "one", variants=3)[2]) == 1
    with pytest.raises(InputError, match="split it"):
        exgen.export("qti", {"problems": [{"pick": 9, "from": [KNN] * 18}]}, tmp_path, variants=1)


def test_a_canvas_solution_fits_in_a_comment_and_still_ends_with_the_answers(tmp_path):
    for rows in (4, 10, 40):
        spec = {**KNN, "generate": {"rows": rows, "features": 4}}
        [(question, variant)] = questions("canvas", spec, tmp_path / str(rows), variants=1)
        assert len(question.solution) <= 5 * 1024
        assert all(variant.printed_key()[box] in question.solution for box in variant.boxes[-1:])
    assert "too long to show" in question.solution


def test_variants_are_distinct_or_the_export_is_refused_whole(tmp_path):
    spec = {
        "kind": "choice",
        "true": [{"statement": "T", "reason": "r"}],
        "false": [{"statement": "F", "reason": "r"}],
    }
    _, groups, variants = exported("moodle", spec, tmp_path / "two")
    [group] = groups.values()
    assert sorted(variants[code].printed_key()["choice"] for code in group) == ["A", "B"]
    assert all(q.play(variants[code].printed_key().values()).share for code, q in group.items())
    with pytest.raises(InputError, match="only 2 distinct"):
        exgen.export("moodle", spec, tmp_path / "three", variants=3)
    assert not list(tmp_path.glob("three/*"))
    assert len(exported("moodle", spec, tmp_path / "three", 3, repeats=True)[2]) == 3


def test_workers_write_the_same_package_as_one_core_and_leave_no_spool(tmp_path, monkeypatch):
    """The numbers are so few that many variants clash, also within a pool's sets."""
    problem = {"kind": "formula", "variables": {"x": {"min": 2, "max": 90}}}
    members = [{**problem, "steps": {"y": {"expression": f"{n} * x"}}} for n in (3, 5, 7)]
    quiz = {"problems": [{"pick": 2, "from": members}]}
    monkeypatch.setattr("exgen.parallel._WORTHWHILE_SECONDS", {"fork": 0, "spawn": 0})
    alone, shared = (
        exgen.export("moodle", quiz, tmp_path / str(n), variants=41, seed=1, runner=exgen.Runner(n))
        for n in (1, 2)
    )
    assert [path.read_bytes() for path in alone.files] == [p.read_bytes() for p in shared.files]
    records = [sheet.questions[0] for sheet in shared.key.sheets]
    assert len({(own["problem"], str(own["data"])) for own in records}) == 3 * 41
    assert set(CODE.findall(shared.package.read_text("utf-8"))) == {
        sheet.code for sheet in shared.key.sheets
    }
    assert not list(tmp_path.glob("*/.*"))


def test_what_a_killed_export_left_is_in_its_folder_until_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with monkeypatch.context() as killed:
        killed.setattr("shutil.rmtree", lambda *_, **__: None)
        killed.setattr("exgen.lms.export.job.save_key", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            exgen.export("moodle", {"kind": "distance"}, tmp_path, variants=1)
    [left] = tmp_path.iterdir()
    assert list(left.iterdir())
    left.rename(tmp_path / ".exporting-1")  # as if by another process
    exgen.export("qti", {"kind": "distance"}, tmp_path, variants=1)
    assert not list(tmp_path.glob(".*"))


def test_exporting_again_keeps_every_issued_variant(tmp_path):
    first = exgen.export("moodle", KNN, tmp_path, variants=3).key.sheets
    exgen.export("canvas", {**KNN, "tolerance": 0.05}, tmp_path, variants=1)
    assert (
        exgen.export("moodle", KNN, tmp_path, variants=4).key.sheets[:3]
        == load_key(tmp_path).sheets[:3]
        == first
    )
    with pytest.raises(InputError, match="different quiz"):
        exgen.export("moodle", {"kind": "distance"}, tmp_path, variants=1)
    with pytest.raises(InputError, match="an LMS export"):
        exgen.build(KNN, tmp_path, variants=1, formats=["md"])
    exgen.build(KNN, tmp_path / "paper", variants=1, formats=["md"])
    with pytest.raises(InputError, match="printed sheets"):
        exgen.export("moodle", KNN, tmp_path / "paper", variants=1)


@every_target
def test_a_seed_fixes_the_package_but_different_quizzes_never_share_a_code(lms, tmp_path):
    one, again = (exported(lms, KNN, tmp_path / name)[0] for name in "ab")
    assert one.package.read_bytes() == again.package.read_bytes()
    other = exported(lms, {**KNN, "ask": ["label"]}, tmp_path / "c")[2]
    assert other.keys().isdisjoint(sheet.code for sheet in one.key.sheets)


def test_a_question_that_canvas_would_discard_is_refused(tmp_path):
    with pytest.raises(InputError, match="too long for Canvas"):
        exgen.export("canvas", {**KNN, "story": "Words. " * 2400}, tmp_path, variants=1)


@every_target
@pytest.mark.parametrize("part", ["neighbours", "label"])
def test_what_the_stated_working_leads_to_is_accepted_with_fixed_data(lms, part, tmp_path):
    """To one place both distances are 1.0, and the lower row wins."""
    data = {"rows": [[1.04], [1.01], [5]], "labels": ["A", "B", "B"], "query": [0]}
    spec = {**KNN, "settings": {"k": 1}, "data": data, "working_decimals": 1, "ask": [part]}
    [(question, variant)] = questions(lms, spec, tmp_path)
    for text in {"neighbours": "123", "label": ["A", "B", "tie"]}[part]:
        marks = question.play([text]).share, mark(variant, {part: text}).score
        assert [own == 1 for own in marks] == [text in "12AB"] * 2


@every_target
def test_the_command_says_how_to_import_and_what_is_lost(lms, tmp_path):
    command = ["export", lms, "plane-points-lecture", "--variants", "5", "--out", str(tmp_path)]
    result = CliRunner().invoke(main, command)
    assert result.exit_code == 0
    for words in ("1 variant,", "To use it:", "cannot:", "follow-through"):
        assert words in result.output
