"""How much agreement with another sheet opens a query, and what is withheld meanwhile.

A script is a word for each question and a letter for each box: `t` their key's value, `e` the same
but following from the student's own work, `m` the same but a named mistake, `s` their slip, `o`
right on the own sheet alone, `b` right on every sheet, `x` right on neither, and `-` blank. The
student has sheet 0, and they have sheet 1. `u` is the value on sheet 2.
"""

from math import prod
from types import SimpleNamespace

import pytest

from exgen.classroom.likeness.evidence import Fit, evidence_with_slips
from exgen.classroom.likeness.search import find_likenesses
from exgen.classroom.likeness.sheet_index import Index, chance
from exgen.classroom.likeness.traces import Answer, Trace
from exgen.classroom.likeness.withholding import notice, withheld
from exgen.classroom.results import Likeness
from exgen.marking import CellMark, Marks
from exgen.messages import ENGLISH
from exgen.parallel import Runner

IF_OWN = {"e": None, "o": 1, "b": 1, "m": 0.2}
SLIP, MADE_UP = -5, -6


def number(sheet, problem, box):
    return 1000.37 + 1000 * sheet + 20 * problem + box


def trace_of(sheet, problem, word, is_twin, slippers):
    key = {
        str(box): number(1 if x == "b" or (sheet and is_twin(sheet, box)) else sheet, problem, box)
        for box, x in enumerate(word)
    }
    origins = {"t": 1, "e": 1, "m": 1, "b": 1, "u": 2, "o": 0, "s": SLIP, "x": MADE_UP}
    answers = {
        str(box): Answer(number(origins[x], problem, box), 0.01, IF_OWN.get(x, 0))
        for box, x in enumerate(word)
        if x != "-"
    }
    slipped = "temusx" if not sheet else "s" if sheet <= slippers else ""
    slips = {box: answer.value for box, answer in answers.items() if word[int(box)] in slipped}
    return Trace(key, slips, None if sheet else answers)


def found(
    script,
    size=21,
    *,
    exported=False,
    is_twin=lambda *_: False,
    slippers=1,
    row=None,
    mine=(),
    **theirs,
):
    """A twin has their key's value, and so many slippers have their slips. `row` has the records
    of their questions, and `mine` and `theirs` change the two traces."""
    words = dict(enumerate(script.split()))
    rows = [[{"problem": q, "sheet": n} for q in words] for n in range(size)]
    rows[1] = row or rows[1]
    sheets = [
        SimpleNamespace(version=f"{n}/{own[0]['problem']}", code=str(n), questions=own)
        for n, records in enumerate(rows)
        for own in ([[record] for record in records] if exported else [records])
    ]
    traces = [
        [trace_of(n, r["problem"], words.get(r["problem"], "tt"), is_twin, slippers) for r in own]
        for n, own in enumerate(rows)
    ]
    traces[0] = [trace._replace(**dict(mine)) for trace in traces[0]]
    traces[1] = [trace._replace(**theirs) for trace in traces[1]]
    key = SimpleNamespace(exported=exported, sheets=sheets, quiz=None)
    scripts = [SimpleNamespace(questions=records) for records in rows]
    return find_likenesses(key, scripts, traces, Runner()).get(0)


def sheets_of(likeness):
    return [record["sheet"] for record in likeness.questions]


def odds(word, size):
    """One guess in 50 hits a rare value, and that counts as 20 sheets. A fifth of a copy's answers
    stray, and of the student's own, whichever share fits best."""
    rare, shared = ((size - 1 + 20) / (others + 20 / 50) for others in (0, size - 1))

    def likelihood(strays, **if_sound):
        rarities = ((x, shared if x == "b" else rare) for x in word if x not in "e-")
        return prod(strays + (1 - strays) * if_sound.get(x, 0) * r for x, r in rarities)

    at_home = max(likelihood(share, o=1, b=1, m=0.2) for share in (0.05, 0.2, 0.4, 0.6, 0.8, 1))
    return likelihood(0.2, t=1, m=1, b=1) / at_home


@pytest.mark.parametrize("exported", [False, True])
@pytest.mark.parametrize(
    "word", ["tt", "tteb-", "ttm", "ttbb", "tttxx", "tttxxx", "tttox", "tttttoo"]
)
def test_the_odds_must_pass_a_thousand_for_each_sheet_tried(word, exported):
    for size in (2, 3, 4, 6, 8, 11, 16, 22, 30, 45, 70, 118, 119):
        assert bool(found(word, size, exported=exported)) == (odds(word, size) > 1000 * size), size


# With 21 sheets, a rare value gives odds of 80, and a query needs 21,000.
@pytest.mark.parametrize(
    ("script", "questions"),
    [
        ("tt t", [0, 1]), ("tt e", []), ("t t t", [0, 1, 2]), ("t t", []),
        # Picking some questions out of an honest script divides the odds by 4 for each.
        ("tttx oooo", [0]), ("tttxx oooo", []), ("tt t oooo", [0, 1]),
        ("t t t t oooo", [0, 1, 2, 3]), ("t t t oooo", []), ("tttxx b b oooo", []),
        ("tttx b oooo", [0, 1]), ("tt ttxxx ttxxx oooo", []),
        # Questions that are mostly not theirs make no query, however many there are.
        ("txx " * 9, []),
        # Another question joins if at least half of it fits, and more is theirs than the student's.
        ("tttt ex", [0, 1]), ("tttt exx", [0]), ("tttt bx", [0, 1]), ("tttt bxx", [0]),
        ("tttt eeo", [0, 1]), ("tttt eo", [0]), ("tttt bbo", [0]), ("tttt eeox", [0, 1]),
        ("tttt eeoxx", [0]), ("tttt b", [0, 1]), ("tttt -", [0]),
        # So does one whose odds pass 100 alone.
        ("tttt tttxxxxx oooo", [0, 1]), ("tttt tttxxxxxx oooo", [0]),
    ],
)  # fmt: skip
def test_which_questions_are_queried(script, questions):
    likeness = found(script)
    assert list(likeness.shared if likeness else ()) == questions


def test_each_question_picked_out_divides_the_odds_by_four():
    for size in (2, 3, 5, 8, 10, 13):
        expected = odds("tttx", size) / 4 > 1000 * size
        assert bool(found("tttx oooo", size)) == expected
    for size in (12, 20, 30, 40, 45, 50, 60):
        expected = odds("tttxx", size) / 4 > 1000 * size
        assert bool(found("tttxx oooo", size)) == expected


@pytest.mark.parametrize(
    ("second", "sheets"), [("o", [1, 1]), ("oo", [1, 0]), ("eoo", [1, 1]), ("eooo", [1, 0])]
)
def test_a_question_plainly_worked_on_the_own_sheet_stays_there(second, sheets):
    likeness = found(f"ttttb {second}")
    assert sheets_of(likeness) == sheets
    assert likeness.is_whole == (sheets == [1, 1])
    assert likeness.shared == {0: {"4"}}


@pytest.mark.parametrize(
    ("script", "sheets"),
    [
        ("tttt", [1]), ("tttt x", [1, 0]), ("tt u", [1, 2]), ("tt ux", []), ("ttx uux", [1, 2]),
        ("ttxx uux", []), ("ttu uut", [1, 2]), ("tt uu ux", [1, 2, 0]), ("tt u x", [1, 2, 0]),
    ],
)  # fmt: skip
def test_in_an_lms_each_question_may_fit_another_variant(script, sheets):
    """Each choice among 21 variants divides the odds by 21."""
    likeness = found(script, exported=True)
    assert (sheets_of(likeness) if likeness else []) == sheets
    assert not (likeness and likeness.is_whole)


@pytest.mark.parametrize(("problems", "sheets"), [((1, 0), [1, 1]), ((0, 7), [1, 0])])
def test_questions_are_set_beside_the_same_problem_wherever_it_stands(problems, sheets):
    likeness = found("tttt t", row=[{"problem": q, "sheet": 1} for q in problems])
    assert [record["problem"] for record in likeness.questions] == [0, 1]
    assert (sheets_of(likeness), likeness.is_whole) == (sheets, sheets == [1, 1])


def test_boxes_that_their_sheet_lacks_count_only_if_they_are_right():
    key = {str(box): number(1, 0, box) for box in range(3)}
    assert found("tttxxx", key=key)
    assert not found("ttto", 11, key=key)
    assert found("ttt s", key=key).shared.keys() == {0, 1}


@pytest.mark.parametrize(("word", "is_found"), [("ttt", True), ("ttbb", False)])
def test_text_that_fits_no_box_on_the_own_sheet_is_neither_right_nor_a_slip(word, is_found):
    lacks = {"key": {"2": number(1, 0, 2), "3": number(1, 0, 3)}, "slips": {}}
    likeness = found(word, 8, mine=lacks)
    assert bool(likeness) == is_found
    assert not (likeness and likeness.shared[0])


@pytest.mark.parametrize(("word", "twins", "needed"), [("tttt", 2, 5), ("ttt", 3, 6), ("t", 11, 9)])
def test_values_that_several_sheets_have_are_less_rare(word, twins, needed):
    """A question gives odds of 21 / 1, 21 / 2 or 40 / 10.4, less about a fifth for each box."""
    for count in (needed - 1, needed):
        likeness = found(f"{word} " * count, is_twin=lambda sheet, box: sheet <= twins)
        assert bool(likeness) == (count == needed)


def test_values_stay_rare_if_no_other_sheet_has_them_all():
    assert found("tttt", is_twin=lambda sheet, box: sheet == box + 2)


@pytest.mark.parametrize(
    ("script", "is_found"),
    [("sst", True), ("st", False), ("s s t", True), ("sssse", False), ("sstt oooo", False)],
)
def test_slips_in_common_count_once_the_whole_script_leans_to_their_key(script, is_found):
    assert bool(found(script)) == is_found


def test_in_an_lms_a_classmates_whole_attempt_is_one_choice():
    assert sheets_of(found("tt t s", 200, exported=True)) == [1, 1, 1]


@pytest.mark.parametrize(
    ("count", "slips_from", "is_found"), [(10, 0, True), (11, 0, False), (10, 1e-3, False)]
)
def test_slips_in_common_count_if_their_key_is_twice_as_likely(count, slips_from, is_found):
    """With four fifths astray, one rare value gives odds of 20.8, and each slip takes a fifth.
    A slip that lies near the student's own key speaks for that."""
    word = "t" + "s" * count
    answers = trace_of(0, 0, word, None, 1).answers
    answers["1"] = answers["1"]._replace(as_slip=slips_from)
    assert bool(found(word, mine={"answers": answers})) == is_found


@pytest.mark.parametrize(
    ("word", "followed", "is_found"),
    [("ssss", "", False), ("ssss", "3", True), ("sssx", "3", False)],
)
def test_a_slip_in_common_that_follows_on_their_sheet_alone_is_theirs(word, followed, is_found):
    assert bool(found(word, followed=tuple(followed))) == is_found


@pytest.mark.parametrize(("last", "is_found"), [(8.3, True), (7.3, False)])
def test_a_filler_is_not_theirs_even_if_it_follows_on_their_sheet(last, is_found):
    answers = trace_of(0, 0, "ssssss", None, 1).answers
    answers |= {"4": Answer(7.3, 0.01, 0), "5": Answer(last, 0.01, 0)}
    slips = {box: answer.value for box, answer in answers.items()}
    likeness = found("ssssss", mine={"answers": answers}, slips=slips, followed=("4", "5"))
    assert bool(likeness) == is_found


@pytest.mark.parametrize(("count", "is_found"), [(10, True), (11, False)])
def test_a_slip_in_common_leans_neither_way_where_their_key_has_a_word(count, is_found):
    word = "t" + "s" * count
    answers = trace_of(0, 0, word, None, 1).answers
    answers["1"] = answers["1"]._replace(as_slip=1e-9)
    key = trace_of(1, 0, word, lambda *_: False, 1).key | {"1": ("word",)}
    assert bool(found(word, mine={"answers": answers}, key=key)) == is_found


def test_a_slip_in_common_that_is_a_named_mistake_at_home_is_not_theirs():
    answers = trace_of(0, 0, "ssss", None, 1).answers
    answers["3"] = answers["3"]._replace(if_own=1e-9)
    assert not found("ssss", mine={"answers": answers}, followed=("3",))


@pytest.mark.parametrize(
    ("times_nearer", "if_own", "gain"),
    [(0.01, 0, 0.505), (1, 0, 1), (5, 0, 3), (9, 0, 5), (500, 0, 5), (500, 1e-9, 1)],
)
def test_a_changed_answer_costs_less_the_nearer_it_is_to_their_key(times_nearer, if_own, gain):
    """It is 5 from their value, so one slip of theirs in a thousand would give it."""
    answers = trace_of(0, 0, "tttxxx", None, 1).answers
    answers["5"] = Answer(number(1, 0, 5) + 5, 0.01, if_own, 0.001 / times_nearer)
    for size in (2, 3, 4, 6, 8, 11, 16, 22, 30, 45, 70, 118):
        expected = gain * odds("tttxxx", size) > 1000 * size
        assert bool(found("tttxxx", size, mine={"answers": answers})) == expected, size


@pytest.mark.parametrize(
    ("chances", "at_home", "nearer", "counts"),
    [([(1, 0.1)], 1, 0, True), ([(1, 0.1)], 2, 0, False), ([(0, 1)], 0, 5, False)],
)
def test_slips_count_only_if_their_key_beats_chance_and_the_own(chances, at_home, nearer, counts):
    fit = Fit(at_home, [at_home] * 6, 10, nearer, chances)
    assert evidence_with_slips([fit]) == 10 * counts


@pytest.mark.parametrize(
    ("values", "is_found"),
    [((7.3, 8.3), True), ((7.3, 7.3), False), ((7.3, 0.0), False), ((7.3, 1.0), False)],
)
def test_a_filler_that_both_wrote_is_no_slip_in_common(values, is_found):
    answers = trace_of(0, 0, "sst", None, 1).answers
    slips = dict(zip("01", values, strict=True))
    answers |= {box: Answer(value, 0.01, 0) for box, value in slips.items()}
    mine = {"answers": answers, "slips": slips | {"2": answers["2"].value}}
    assert bool(found("sst", mine=mine, slips=slips)) == is_found


def test_fillers_count_neither_way_whatever_their_key_has_there():
    trace = trace_of(0, 0, "s" * 8 + "ttt", None, 1)
    slips = dict.fromkeys("01234567", 7.3)
    answers = trace.answers | dict.fromkeys(slips, Answer(7.3, 0.01, 0, 0.1))
    key = dict.fromkeys(slips, ("word",)) | {box: answers[box].value for box in ("8", "9", "10")}
    assert found("s" * 8 + "ttt", mine={"answers": answers}, slips=slips, key=key)


def test_only_unexplained_values_lose_by_going_together():
    assert found("mmmm mmmm tt", is_twin=lambda sheet, box: sheet <= 2)


def test_a_slip_that_others_made_too_is_less_rare():
    """80 × 23² = 43,000, but 80 × 13.8² = 15,000."""
    assert found("sst", slippers=2)
    assert not found("sst", slippers=3)


def test_the_same_slips_on_the_same_version_are_no_other_sheet():
    assert not found("ssstt", row=[{"problem": 0, "sheet": 0}])


def test_in_a_script_copied_throughout_one_borrowed_answer_brings_its_question_in():
    assert list(found("tttt tttt tb txx oo").shared) == [0, 1, 2]
    assert list(found("tt tt tt tb txx xx").shared) == [0, 1, 2, 3, 4]
    assert list(found("tt " * 18 + "eooo").shared) == list(range(18))


@pytest.mark.parametrize(
    ("value", "expected"),
    [(7.0, 1 / 10), (-1.0, 1 / 4), (0.25, 0.08), (0.01, 0.5), (99.5, 1 / 50), (("a", "b"), 0.16)],
)
def test_without_a_class_to_go_by_a_value_is_as_rare_as_its_digits(value, expected):
    assert chance(Answer(value, 0.01, 0), 0, 0) == pytest.approx(expected)


def test_no_value_is_rarer_than_one_in_500_or_more_than_certain():
    answer = Answer(99.5, 0.01, 0)
    assert (chance(answer, 0, 10_000), chance(answer, 50, 10)) == (1 / 500, 1)


def test_words_are_found_in_their_order_or_as_a_set_if_the_key_is_one():
    index = Index([(1, 0, {"a": ("x", "y")}), (2, 0, {"b": frozenset("xy")})])
    asked = [(box, Answer(tuple(words), 0, 0)) for box in "ab" for words in ("xy", "yx")]
    assert [index.holders(0, *own) for own in asked] == [[1], [], [2], [2]]


VERDICTS = {
    "own": ("correct", 2),
    "both": ("correct", 2),
    "followed": ("follow_through", 2),
    "named": ("mistake", 1),
    "unpaid": ("mistake", 0),
    "wrong": ("wrong", 0),
    "blank": ("blank", 0),
}
MARKS = Marks({box: CellMark("a", *own, 2) for box, own in VERDICTS.items()}, 7, 14)
LIKENESS = Likeness("version B", [], {1: frozenset({"both"})}, True)


@pytest.mark.parametrize(("decision", "word"), [("", "waits"), ("keep", "gave no credit")])
def test_only_an_answer_that_is_right_on_the_own_sheet_alone_keeps_its_marks(decision, word):
    marks = withheld(MARKS, LIKENESS._replace(decision=decision), 1)
    cells = marks.parts.values()
    assert (marks.score, [cell.score for cell in cells]) == (2, [2, 0, 0, 0, 0, 0, 0])
    assert [cell.verdict for cell in cells] == ["correct"] * 2 + ["wrong"] * 4 + ["blank"]
    told = [box for box, cell in marks.parts.items() if word in cell.feedback]
    assert told == ["both", "followed", "named", "unpaid"]


def test_other_questions_and_settled_ones_are_left_alone():
    for likeness, place in ((None, 1), (LIKENESS, 0), (LIKENESS._replace(decision="own"), 1)):
        assert withheld(MARKS, likeness, place) == MARKS
        assert not notice(likeness, place)
    assert withheld(MARKS, LIKENESS._replace(decision="other"), 1) == MARKS
    assert "yet to look" in ENGLISH.plain(notice(LIKENESS, 1))
