"""Answers that fit another issued sheet: finding them, their marks, and settling the query."""

import json
from itertools import permutations
from random import Random

import pytest
from classroom.students import changed, honest, issued, retyped, row

import exgen
from exgen.classroom.collecting.submissions import Responses, Submission
from exgen.classroom.grading import grade_class
from exgen.classroom.likeness.traces import traces_of
from exgen.classroom.scripts import mark_script
from exgen.records.key import store_path
from exgen.records.site_store import opened

FOUR = ["spam-filter-log", "card-fraud", "recycling-sorter", "delivery-times"]
MIXED = ["lazy-or-model-based", "sparse-purchases", "flat-rents", "student-results"]
SHORT = ["screening-test", "shared-symptoms", "garden-birds", "ice-cream-forecast"]
SHUFFLED = [
    {
        "section": "All",
        "shuffle": True,
        "problems": [*MIXED[1:], {"pick": 1, "from": ["card-fraud", "delivery-times"]}],
    }
]
TWO = "problems: [student-results, delivery-times]"


def keys_of(key):
    return [[variant.printed_key() for variant in s.variants(key.quiz)] for s in key.sheets]


def graded(key, rows, out):
    """`rows` has the answers of each student who is present, by their place in the key."""
    handed_in = [Submission(key.sheets[n].student, own, f"row {n}") for n, own in rows.items()]
    return grade_class(key, Responses(handed_in), out, feedback=False)


def names(done, place, other):
    """Whether that student has exactly one query, and it names the other's sheet."""
    who, whose = (done.results[n].student.id for n in (place, other))
    return [f"`{whose}`" in query.issue for query in done.queries if query.id == who] == [True]


@pytest.mark.parametrize("problems", [FOUR, MIXED, SHUFFLED])
def test_copies_are_queried_and_honest_slips_are_not(problems, tmp_path):
    key, chance = issued({"problems": problems}, 70, seed=5), Random(5)
    keys = list(map(row, keys_of(key)))
    rows = {
        n: row(honest(variant, chance) for variant in key.sheets[n].variants(key.quiz))
        for n in range(50)
    }
    # The owners of the last four sheets are absent.
    sources = {n: n + 16 if n < 54 else n - 50 for n in range(50, 66)}
    for n, source in sources.items():
        own = keys[source]
        rows[n] = (own, changed(own, chance), retyped(own), rows.get(source, own))[n % 4]
    done = graded(key, rows, tmp_path)
    assert not any(result.script.likeness for result in done.results[:50])
    for n, source in sources.items():
        assert names(done, n, source)
        assert done.results[n].status == "review"
        assert done.results[n].share < 0.15


def test_changed_copies_of_short_questions_are_told_from_lucky_guesses(tmp_path):
    key, chance = issued({"problems": SHORT}, 150, seed=8), Random(8)
    keys = list(map(row, keys_of(key)))
    # Each guess is some sheet's answer, so none could be more plausible.
    rows = {n: {box: chance.choice(keys)[box] for box in keys[n]} for n in range(60)}
    rows |= {n: changed(keys[n - 60], chance) for n in range(60, 150)}
    done = graded(key, rows, tmp_path)
    assert not any(result.script.likeness for result in done.results[:60])
    assert all(names(done, n, n - 60) and done.results[n].share < 0.15 for n in range(60, 150))


def test_a_script_full_of_slips_is_traced_to_its_writer_who_is_not_queried(tmp_path):
    key, chance = issued({"problems": SHORT}, 40, seed=3), Random(3)
    keys = list(map(row, keys_of(key)))
    weak = {n: changed(keys[n], chance, count=4) | {"Q3.union": "41"} for n in range(4)}
    # Each has nine copies, which are more like each other than like its sheet.
    done = graded(key, {n: weak[n % 4] for n in range(40)}, tmp_path)
    assert not any(result.script.likeness for result in done.results[:4])
    assert all(names(done, n, n % 4) for n in range(4, 40))


def test_a_trace_tells_a_slip_from_what_follows_it(tmp_path):
    steps = {"a": "x * 7", "b": "a + y", "c": "y * 3"}
    spec = {"kind": "formula", "variables": {name: {"min": 20, "max": 90} for name in "xy"}}
    key = issued(spec | {"steps": steps, "ask": list(steps)}, 1, seed=1)
    slipped = {box: str(float(text) + 10) for box, text in row(keys_of(key)[0]).items()}
    [result] = graded(key, {0: slipped}, tmp_path).results
    [trace] = traces_of(mark_script(key.quiz, result.script))
    assert (list(trace.slips), trace.followed) == (["a", "b", "c"], ("b",))


@pytest.mark.parametrize("filler", ["0", "1", "10"])
def test_students_who_fill_every_box_alike_are_not_taken_for_copies(filler, tmp_path):
    key = issued({"problems": SHORT}, 40, seed=6)
    lazy = dict.fromkeys(row(keys_of(key)[0]), filler)
    for pair in range(0, 8, 2):
        assert not graded(key, {pair: lazy, pair + 1: lazy}, tmp_path / str(pair)).queries


def test_answers_are_found_under_the_numbers_of_the_students_own_order(tmp_path):
    key = issued({"problems": [SHUFFLED[0] | {"problems": MIXED}]}, 8, seed=2)
    orders = [[record["problem"] for record in sheet.questions] for sheet in key.sheets]
    other = next(n for n, order in enumerate(orders) if order != orders[0])
    theirs = dict(zip(orders[other], keys_of(key)[other], strict=True))
    done = graded(key, {0: row(theirs[problem] for problem in orders[0])}, tmp_path)
    assert names(done, 0, other)
    assert "Q1, Q2, Q3, Q4 fit" in done.queries[0].issue


def test_one_telling_question_is_enough_and_the_rest_keep_their_marks(tmp_path):
    key = issued({"problems": MIXED[1:]}, 10, seed=3)
    own, other, *_ = keys_of(key)
    # One box was worked afresh, and so is right for this sheet alone.
    third = other[2] | {"distances.1": own[2]["distances.1"]}
    done = graded(key, {0: row([own[0], own[1], third])}, tmp_path)
    first, second, last = done.results[0].questions
    assert names(done, 0, 1)
    assert "answers to Q3 fit" in done.queries[0].issue
    assert (first.score, second.score) == (first.max_score, second.max_score)
    assert [box for box, cell in last.parts.items() if cell.score] == ["distances.1"]


def test_a_slip_that_makes_a_weak_question_someone_elses_is_not_queried(tmp_path):
    key = issued({"problems": MIXED[:3]}, 30, seed=4)
    keys = keys_of(key)
    rows = {n: row([*keys[n - 1][:2], own[2]]) for n, own in enumerate(keys)}
    assert not graded(key, rows, tmp_path).queries


def test_the_same_made_up_numbers_fit_no_sheet(tmp_path):
    key = issued({"problems": MIXED[2:]}, 4, seed=4)
    made_up = {f"Q{q}.distances.{n}": f"{q}{n}.37" for q in (1, 2) for n in range(1, 7)}
    assert not graded(key, {0: made_up, 1: made_up}, tmp_path).queries


def test_whole_parts_of_another_problem_make_one_query(tmp_path):
    key = issued({"problems": [{"pick": 1, "from": MIXED[2:]}]}, 12, seed=1)
    problems = [sheet.questions[0]["problem"] for sheet in key.sheets]
    short, long = problems.index(0), problems.index(1)
    theirs = keys_of(key)[long][0]
    distances = ", ".join(text for box, text in theirs.items() if box.startswith("distances"))
    answers = {"Q1.distances": distances, "Q1.label": theirs["label"]}
    assert names(graded(key, {short: answers}, tmp_path), short, long)


@pytest.mark.parametrize("language", ["de", "es"])
def test_copies_and_honest_slips_are_told_apart_with_decimal_commas(language, tmp_path):
    key, chance = issued({"problems": MIXED[1:], "language": language}, 24, seed=5), Random(5)
    rows = {
        n: row(honest(variant, chance) for variant in key.sheets[n].variants(key.quiz))
        for n in range(20)
    }
    rows |= {n: row(keys_of(key)[n - 20]) for n in range(20, 24)}
    rows = {n: {box: text.replace(".", ",") for box, text in rows[n].items()} for n in rows}
    done = graded(key, rows, tmp_path)
    assert not any(result.script.likeness for result in done.results[:20])
    assert all(names(done, n, n - 20) for n in range(20, 24))


def test_a_list_with_decimal_commas_from_another_problem_is_queried(tmp_path):
    key = issued({"problems": [{"pick": 1, "from": MIXED[2:]}], "language": "de"}, 12, seed=1)
    problems = [sheet.questions[0]["problem"] for sheet in key.sheets]
    short, long = problems.index(0), problems.index(1)
    theirs = keys_of(key)[long][0]
    distances = "; ".join(text for box, text in theirs.items() if box.startswith("distances"))
    answers = {"Q1.distances": distances.replace(".", ","), "Q1.label": theirs["label"]}
    assert names(graded(key, {short: answers}, tmp_path), short, long)


def test_fixed_questions_are_left_alone(make_class):
    group = make_class("problems: [fixed.yaml, student-results]")
    ann, bo, _ = group.right
    group.grade([bo | {"id": ann["id"]}])
    assert [marks.score for marks in group.graded.results[0].questions] == [3, 0]
    assert "answers to Q2 fit" in group.open[0].issue


@pytest.fixture
def swapped(make_class):
    """Ann has handed in Bo's answers, and Bo his own."""
    group = make_class(TWO)
    ann, bo, _ = group.right
    group.grade([bo | {"id": ann["id"], "name": "Ann"}, bo], feedback=True)
    return group


def page(group):
    return (group.out / "feedback" / "0012345.html").read_text(encoding="utf-8")


def test_an_open_query_is_provisional_and_the_page_names_nobody(swapped):
    ann, bo, _ = swapped.graded.results
    assert swapped.statuses == ["review", "marked", "absent"]
    assert (ann.score, bo.share) == (0, 1)
    assert [result.to_json().get("provisional") for result in (ann, bo)] == [True, None]
    assert "This mark may change" in page(swapped)
    assert "Follows through" not in page(swapped)
    for text in (page(swapped).partition("<main>")[2], json.dumps(ann.to_json())):
        assert "B7" not in text
        assert "Bo " not in text


@pytest.mark.parametrize("word", ["own", "ignore", "Keep", "other"])
def test_the_instructor_settles_it(swapped, word):
    usual = swapped.graded.results[0].script._replace(likeness=None)
    usual = sum(marks.score for marks in mark_script(swapped.key.quiz, usual).questions)
    full = swapped.graded.results[1].score
    assert 0 < usual < full
    swapped.enter(0, correction=word)
    for _ in range(2):
        score = swapped.grade(feedback=True)["0012345"]
        assert score == {"Keep": 0, "other": full}.get(word, usual)
        assert [query.state for query in swapped.graded.queries] == ["settled"]
    assert swapped.statuses[0] == "marked"
    assert "yet to look" not in page(swapped)


def test_another_word_or_other_answers_leave_it_open(swapped):
    swapped.enter(0, correction="yes")
    swapped.grade()
    assert swapped.statuses[0] == "review"
    swapped.enter(0, correction="own")
    swapped.grade([swapped.right[2] | {"id": "0012345"}])
    assert "`c9`" in swapped.open[-1].issue


def test_rulings_on_boxes_still_apply(swapped):
    right = swapped.right[0]["Q1.distances.1"]
    swapped.enter(None, id="0012345", part="Q2", mark="1")
    swapped.enter(None, id="0012345", part="Q1.distances.1", correction=right)
    swapped.grade()
    first, second = swapped.graded.results[0].questions
    assert second.score == 1
    assert first.score == first.parts["distances.1"].max_score
    assert len(swapped.open) == 1


def test_a_wrong_version_letter_is_mended(make_class):
    group = make_class(TWO, roster=None, versions=3)
    _, b, _ = map(row, keys_of(group.key))
    group.grade([{"id": "x", "version": "A", **b}, {"id": "y", "version": "B", **b}])
    assert [(query.id, "fit version B" in query.issue) for query in group.open] == [("x", True)]
    group.enter(0, correction="other")
    scores = group.grade()
    assert scores["x"] == scores["y"] == group.graded.results[0].max_score


@pytest.mark.parametrize(("is_perfect", "status"), [(True, "marked"), (False, "review")])
def test_an_attempt_that_does_not_count_is_queried_if_it_could(make_class, is_perfect, status):
    group = make_class(TWO)
    ann, bo, _ = group.right
    own = ann if is_perfect else ann | {"Q2.r2": ""}
    group.grade([bo | {"id": ann["id"]}, own], attempts="best")
    assert group.statuses[0] == status


def test_the_site_holds_the_mark_back(make_class):
    group = make_class(TWO)
    build, sheet = group.folder / "build", group.key.sheets[0]
    with opened(store_path(build)) as store:
        store.submit(sheet, row(keys_of(group.key)[1]))
    exgen.grade(build)
    status = exgen.release(build, results=group.out)
    assert (status.released, status.withheld) == (0, ("0012345",))


def test_large_numbers_to_few_significant_figures_are_found(tmp_path):
    steps = {"a": "x * 7", "b": "y * 9", "c": "z * 3", "d": "x * y"}
    spec = {"kind": "formula", "variables": {name: {"min": 200, "max": 9000} for name in "xyz"}}
    key = issued(spec | {"steps": steps, "ask": list(steps), "significant_figures": 3}, 20, seed=1)
    assert names(graded(key, {0: row(keys_of(key)[1])}, tmp_path), 0, 1)


@pytest.mark.parametrize(("most", "is_queried"), [(0.05, False), (20, True)])
def test_near_misses_that_are_another_sheets_answers_may_be_one_slip(most, is_queried, tmp_path):
    steps = {"a": "x + 0.11", "b": "x + 0.27", "c": "x + 0.42"}
    spec = {"kind": "formula", "variables": {"x": {"min": 20, "max": 50, "step": 0.01}}}
    key = issued(spec | {"steps": steps, "ask": list(steps)}, 60, seed=1)
    keys = list(map(row, keys_of(key)))
    own, other = next(
        (a, b)
        for a, b in permutations(range(60), 2)
        if most / 2 < float(keys[a]["Q1.a"]) - float(keys[b]["Q1.a"]) < most
    )
    assert names(graded(key, {own: keys[other]}, tmp_path), own, other) is is_queried
