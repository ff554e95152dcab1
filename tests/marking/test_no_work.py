"""Each rule that takes follow-through back, with an honest slip on its other side."""

import random

import pytest
from marking.scripts import fixed, formula, marked, signs
from support import variants_of

from exgen.kinds import kind_names
from exgen.marking import mark


@pytest.mark.parametrize(
    ("share", "expected"), [("-0.01", "✗"), ("0", "→"), ("1", "→"), ("1.01", "✗"), ("none", "✗")]
)
def test_nothing_follows_from_a_number_outside_its_range(share, expected):
    steps = {"share": {"expression": "x / 7", "min": 0, "max": 1}, "more": "share + 20.5"}
    more = 20.5 + (0 if share == "none" else float(share))
    assert signs(formula({"x": 3}, steps), share, more) == f"✗ {expected}"


def test_nothing_follows_from_a_count_that_is_not_whole():
    variant = formula({"x": 3}, {"n": {"expression": "7 * x", "count": True}, "c": "n / 8"})
    assert signs(variant, 22, "2.75") == "✗ →"
    assert signs(variant, "22.4", "2.8") == "✗ ✗"


def test_an_impossible_number_spoils_all_that_is_worked_from_it_and_no_more():
    steps = {"a": {"expression": "x / 4", "min": 0}, "b": "a + 20", "c": "b * 3"}
    variant = formula({"x": 3}, steps)
    assert signs(variant, "-0.75", "19.25", "57.75") == "✗ ✗ ✗"
    assert signs(variant, "-0.75", "20.75", "62.25") == "✗ ✓ ✓"
    assert "too far off" in marked(variant, "-0.75", "19.25").parts["b"].feedback
    longer = formula({"x": 3}, {**steps, "d": "c + 0.5"})
    assert signs(longer, "-0.75", "20.75", "63.25", "63.75") == "✗ ✓ ✗ →"


BITS = {"a": [1] * 5 + [0] * 11, "b": [1, 1, 0, 0, 0, 1, 1, 1, 1] + [0] * 7}  # 2, 3, 4 and 7


@pytest.mark.parametrize(
    ("counts", "jaccard", "expected"),
    [
        ("3 3 4 7", "3/10", "✗✓✓✓ →"),  # one miscount breaks the total, and is still a slip
        ("5 6 1 4", "5/12", "✗✗✗✗ →"),
        ("5 6 1 5", "5/12", "✗✗✗✗ ✗"),
        ("5 6 1 3", "5/12", "✗✗✗✗ ✗"),
        ("5 6 4 7", "5/15", "✗✗✓✓ ✗"),
        ("3 4 2 7", "3/9", "✗✗✗✓ →"),  # only the second of two can be a remainder
        ("17 3 4 7", "17/24", "✗✓✓✓ ✗"),
    ],
)
def test_counts_must_add_up_unless_there_is_one_slip(counts, jaccard, expected):
    assert signs(fixed("binary_similarity", BITS, "counts", "jaccard"), counts, jaccard) == expected


def test_no_cell_passes_its_parts_total():
    data = {"actual": list("AAAABBB"), "predicted": list("AAABBBA")}
    variant = fixed("classifier_metrics", data, "matrix", "accuracy")
    assert signs(variant, "7 1; 1 2", "9/11") == "✗✓✓✓ →"
    assert signs(variant, "8 1; 1 2", "10/12") == "✗✓✓✓ ✗"


def test_nothing_follows_from_a_result_that_fails_a_requirement():
    errors = {"actual": [30, 26, 11, 22], "predicted": [26, 32, 11, 21]}
    variant = fixed("regression_metrics", errors, "sse", "mse")
    assert signs(variant, 150, "37.5") == "✗ →"
    assert signs(variant, 9002, "2250.5") == "✗ ✗"


ROWS = {"rows": [[n] for n in range(1, 9)], "query": [0]}
TARGETS = {**ROWS, "targets": [11, 23, 61, 37, 83, 71, 13, 47]}
LABELS = {**ROWS, "labels": list("AABBBBAB")}
RIGHT = "1 2 3 4 5 6 7 8"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [("4 5 6", "→"), ("1 2 3 6", "→"), ("1 3", "→"), ("4 5 6 7", "✗"), ("4 6", "✗")],
)
def test_a_set_must_have_its_size_unless_there_is_one_slip(rows, expected):
    picked = [TARGETS["targets"][int(row) - 1] for row in rows.split()]
    variant = fixed("knn_regression", TARGETS, "neighbours", "prediction")
    assert signs(variant, rows, f"{sum(picked)}/{len(picked)}") == f"✗ {expected}"


@pytest.mark.parametrize(
    ("rows", "mean", "expected"), [(RIGHT, "43.25", "✗"), ("5", 83, "✗"), ("5 6", 77, "→")]
)
def test_nothing_follows_from_one_row_or_every_row(rows, mean, expected):
    variant = fixed("radius_neighbours", TARGETS, radius=3.5)
    assert signs(variant, RIGHT, rows, mean) == f"✓✓✓✓✓✓✓✓ ✗ {expected}"


def test_one_wrong_row_is_not_trivial_where_one_is_asked_for():
    variant = fixed("knn_regression", TARGETS, k=1)
    assert signs(variant, RIGHT, 5, 83) == "✓✓✓✓✓✓✓✓ ✗ →"


def test_an_order_must_hold_each_row_once():
    data = {"rows": [[1], [3], [5.5]], "query": [0]}
    variant = fixed("kd_tree", data, "preorder", "visited", "distance")
    assert signs(variant, "2 3 1", "3 2", 3)[-1] == "→"
    assert signs(variant, "2 3", "3 2", 3)[-1] == "✗"
    assert signs(variant, "2 1 3", "3 3 2", 3)[-1] == "✗"


@pytest.mark.parametrize(
    ("values", "expected"),
    [("7 7 7", "✗"), ("7 7 8", "→"), ("7 7", "→"), ("1 1", "✗"), ("0 0", "✗"), ("1 2", "→")],
)
def test_nothing_follows_from_numbers_that_are_all_alike(values, expected):
    written = list(map(int, values.split()))
    variant = formula({"x": [31, 42, 53][: len(written)]}, {"v": "x / 2", "t": "sum(v) + 0.25"})
    assert signs(variant, values, sum(written) + 0.25)[-1] == expected


def test_numbers_may_be_alike_by_one_slip():
    variant = formula({"x": [14, 14, 53]}, {"v": "x / 2", "t": "sum(v) + 0.25"})
    assert signs(variant, "7 7 7", "21.25") == "✓✓✗ →"


def test_nothing_follows_from_the_questions_numbers_or_an_earlier_part_handed_back():
    variant = formula({"x": [31, 42]}, {"v": "x / 2", "w": "v + 3", "t": "sum(w) + 0.25"})
    assert signs(variant, "15.5 21", "31 42", "73.25") == "✓✓ ✗✗ ✗"
    assert signs(variant, "15.5 21", "15.5 21", "36.75") == "✓✓ ✗✗ ✗"
    assert signs(variant, "15.5 21", "31 43", "74.25") == "✓✓ ✗✗ →"


@pytest.mark.parametrize(("distances", "expected"), [("2 4", "✗"), ("2 9", "✗"), ("2 5", "→")])
def test_a_row_or_a_column_of_the_table_is_an_echo(distances, expected):
    data = {"rows": [[2, 4], [9, 7]], "labels": ["A", "B"], "query": [0, 0]}
    variant = fixed("knn_classification", data, "distances", "weights", k=1, weights="inverse")
    assert signs(variant, distances, "0.5") == f"✗✗ {expected}"


def test_a_lone_zero_or_one_gives_no_free_zero_or_one():
    variant = formula({"x": 13}, {"shown": "x / 7", "a": "x / 4", "root": "sqrt(a)"})
    assert signs(variant, "1.86", 0, 0) == "✓ ✗ ✗"
    assert signs(variant, "1.86", 1, 1) == "✓ ✗ ✗"
    assert signs(variant, "1.86", 4, 2) == "✓ ✗ →"
    near_one = formula({"x": 5}, {"shown": "x / 7", "a": "x / 4", "root": "sqrt(a)"})
    assert signs(near_one, "0.71", 1, 1) == "✓ ✗ →"


def test_a_conclusion_follows_from_a_lone_zero_in_real_work():
    variant = formula({"x": 13}, {"shown": "x / 7", "a": "x / 4", "above": "a > 2"})
    assert signs(variant, "1.86", 0, "no") == "✓ ✗ →"


@pytest.mark.parametrize(
    ("distances", "expected"), [("11 12 13 14 5 6 7 8", "→ →"), ("11 12 13 14 5 6 7 9", "✗ ✗")]
)
def test_rows_and_labels_follow_only_from_work_that_is_half_right(distances, expected):
    data = {**LABELS, "query": [-0.5]}
    halves = "; ".join(f"{text}.5" for text in distances.split())
    variant = fixed("knn_classification", data)
    assert signs(variant, halves, "5 6 7", "B")[9:] == f"{expected[0]} {expected[2]}"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("48", "→"), ("48.01", "✗"), ("63", "→"), ("76", "→"), ("77", "✗"), ("360", "→"),
        ("361", "✗"),
    ],
)  # fmt: skip
def test_a_conclusion_follows_from_a_lone_number_that_looks_like_a_slip(written, expected):
    variant = formula({"x": 9}, {"a": "x * 4", "above": "a > 40"})
    assert signs(variant, written, "yes") == f"✗ {expected}"


def test_a_sign_or_a_count_off_by_one_looks_like_a_slip():
    steps = {"a": {"expression": "x - 7", "count": True}, "few": "a < 1.5"}
    variant = formula({"x": 9}, steps)
    assert [signs(variant, text, "yes")[-1] for text in (1, -2, 0)] == list("→→✗")


@pytest.mark.parametrize(("rows", "expected"), [("1 3 4", "→"), ("3 4 5", "✗")])
def test_a_label_follows_from_a_lone_set_with_one_row_wrong(rows, expected):
    variant = fixed("knn_classification", LABELS, "neighbours", "label")
    assert signs(variant, rows, "B") == f"✗ {expected}"


def test_a_label_does_not_follow_from_a_lone_wrong_row():
    assert signs(fixed("knn_classification", LABELS, "neighbours", "label", k=1), 4, "B") == "✗ ✗"


def test_one_lucky_number_among_guesses_shows_no_work():
    steps = {"v": "x / 8", "a": "x[1] + 0.5", "above": "a > 50"}
    variant = formula({"x": [21, 22, 23]}, steps)
    assert signs(variant, "2.625; 77; 78", 99, "yes") == "✓✗✗ ✗ ✗"
    assert signs(variant, "2.625; 2.75; 78", 99, "yes") == "✓✓✗ ✗ →"


def counts(*values):
    steps = {"n": {"expression": "x - 20", "count": True}, "many": "sum(n) > 30"}
    return formula({"x": [20 + value for value in values]}, steps)


def test_small_counts_show_work_only_by_one_slip_or_a_clear_lead():
    assert signs(counts(2, 3), "2 40", "yes") == "✓✗ →"
    assert signs(counts(2, 3), "- ; 40", "yes") == "-✗ ✗"
    assert signs(counts(2, 3, 4, 5, 6, 7), "2 3 4 5 40 41", "yes") == "✓✓✓✓✗✗ ✗"
    assert signs(counts(2, 3, 4, 5, 6, 7, 2), "2 3 4 5 40 41 2", "yes") == "✓✓✓✓✗✗✓ →"
    assert signs(counts(2, 10, 4, 5), "2 10 40 41", "yes") == "✓✓✗✗ ✗"
    assert signs(counts(2, 11, 4, 5), "2 11 40 41", "yes") == "✓✓✗✗ →"


def test_a_number_that_the_question_prints_shows_no_work():
    variant = fixed("knn_regression", TARGETS, "neighbours", "prediction", k=1)
    assert signs(variant, 5, 83) == "✗ ✗"


def test_a_mistake_that_a_guess_could_give_earns_only_beside_real_work():
    mistakes = [("one", "a", "1"), ("echo", "a", "x"), ("small", "a", "x - 10")]
    variant = formula({"x": 13}, {"shown": "x / 7", "a": "x / 4"}, mistakes)
    assert [signs(variant, "", text)[-1] for text in (1, 13, 3)] == list("00!")
    assert [signs(variant, "1.86", text)[-1] for text in (1, 13, 3)] == list("!!!")
    assert "a guess" in marked(variant, "", 1).parts["a"].feedback
    assert "a guess" not in marked(variant, "", 3).parts["a"].feedback


@pytest.mark.parametrize(("rows", "farthest", "expected"), [(5, "3 4 5", "0"), (6, "4 5 6", "!")])
def test_a_mistaken_set_earns_if_there_are_twenty_to_guess_from(rows, farthest, expected):
    data = {**TARGETS, "rows": TARGETS["rows"][:rows], "targets": TARGETS["targets"][:rows]}
    assert signs(fixed("knn_regression", data, "neighbours"), farthest) == expected


@pytest.mark.parametrize(
    ("kind", "part"), [("choose_k", "best_k"), ("kd_tree", "nearest"), ("exemplars", "medoid")]
)
def test_a_guess_earns_chance(kind, part):
    rng, earned, right = random.Random(0), 0, 0
    for variant in variants_of({"kind": kind}, 12):
        options = getattr(variant.settings, "ks", range(1, len(variant.data.rows) + 1))
        others = {box: str(rng.randint(0, 6)) for box in variant.boxes}
        for answers in ({}, others):
            for option in options:
                cell = mark(variant, {**answers, part: str(option)}).parts[part]
                earned, right = earned + cell.score, right + (cell.verdict == "correct")
    assert right == 24
    assert earned <= 1.1 * right


@pytest.mark.parametrize(("rows", "expected"), [(19, "0"), (20, "!")])
def test_a_mistaken_row_earns_if_there_are_twenty_to_guess_from(rows, expected):
    data = {"rows": [[n] for n in range(1, rows + 1)], "targets": [0] * rows, "query": [0]}
    assert signs(fixed("knn_regression", data, "neighbours", k=1), rows) == expected


def test_a_mistake_that_happens_to_give_a_number_from_the_table_earns():
    assert signs(fixed("distance", {"a": [6, 1], "b": [2, 3]}), 6) == "!"


def test_a_word_or_an_option_is_never_a_near_miss():
    variant = formula({"x": 9}, {"a": "x * 4", "above": "a > 40"})
    assert signs(variant, "undefined", "yes") == "✗ ✗"
    variant = formula({"x": 9}, {"a": "1 / (x - 9)", "b": "a + 0.5", "above": "b > 40"})
    assert signs(variant, 45, "45.5", "yes") == "✗ → →"
    assert signs(variant, 45, "", "yes") == "✗ - ✗"
    ask = {"a": {"choices": 8}, "above": 1}
    variant = formula({"x": 9}, {"a": "x * 4", "above": "a > 36"}, ask=ask)
    for letter, option in zip("ABCDEFGH", variant.choices["a"], strict=True):
        assert signs(variant, letter, "yes")[-1] == "✗", option


def test_an_option_that_is_right_shows_no_work():
    steps = {"shown": "x / 7", "a": "x * 4", "above": "a > 40"}
    variant = formula({"x": 9}, steps, ask={"shown": {"choices": 3}, "a": 1, "above": 1})
    assert signs(variant, variant.printed_key()["shown"], 99, "yes") == "✓ ✗ ✗"


def test_numbers_that_are_alike_through_a_named_mistake_are_followed():
    steps = {"v": "x / 2", "t": "sum(v) + 0.25"}
    variant = formula({"x": [31, 42, 53]}, steps, [("flat", "v", "0 * x + 7")])
    assert signs(variant, "7 7 7", "21.25") == "!!! →"


def test_zeros_that_follow_from_guessed_rows_are_trivial():
    variant = variants_of("river-flow", 1)[0]
    rows = range(1, len(variant.data.rows) + 1)
    for unused in rows:
        guess = " ".join([str(row) for row in rows if row != unused][:4])
        assert "→" not in signs(variant, guess, "0 " * len(rows), "-52.78; 4.23", 17)


def test_one_slip_into_the_questions_numbers_is_no_echo():
    variant = formula({"x": [31, 0]}, {"v": "x / 2", "t": "sum(v) + 0.25"})
    assert signs(variant, "31 0", "31.25") == "✗✓ →"


def test_a_remainder_shows_no_work():
    data = {"rows": [[1], [2], [4]], "labels": list("ABB"), "query": [0]}  # 4/7 against 3/7
    variant = fixed("knn_classification", data, "shares", "label", weights="inverse")
    assert signs(variant, "0.13; 0.87", "B") == "✗✗ ✗"


def test_rows_that_only_follow_show_no_work():
    variant = fixed("knn_classification", LABELS)
    assert signs(variant, "11 12 13 4 5 6 7 8", "4 5 6", "B") == "✗✗✗✓✓✓✓✓ ✗ ✗"


def test_a_conclusion_needs_its_own_boxes_half_right_whatever_else_is():
    steps = {"shown": "x[1] / 7", "v": "x / 8", "above": "sum(v) > 50"}
    variant = formula({"x": [21.5, 22, 23]}, steps)
    assert signs(variant, "3.07", "2.69; 77; 2.88", "yes") == "✓ ✓✗✓ →"
    assert signs(variant, "3.07", "2.69; 77; 78", "yes") == "✓ ✓✗✗ ✗"
    assert signs(variant, "3.07", "76; 77; -", "yes") == "✓ ✗✗- ✗"


def test_a_wrong_box_with_guesses_behind_it_founds_no_conclusion():
    steps = {"shown": "x[1] / 7", "v": "x / 8", "t": "sum(v)", "above": "t > 50"}
    variant = formula({"x": [21.5, 22, 23]}, steps)
    assert signs(variant, "3.07", "2.69; 77; 2.88", 99, "yes") == "✓ ✓✗✓ ✗ →"
    assert signs(variant, "3.07", "2.69; 77; 78", 99, "yes") == "✓ ✓✗✗ ✗ ✗"


def test_a_one_follows_from_a_wrong_number_that_is_not_itself_free():
    variant = formula({"x": 13}, {"shown": "x / 7", "a": "x / 4", "b": "a / 8"})
    assert signs(variant, "1.86", 8, 1) == "✓ ✗ →"


@pytest.mark.parametrize(("written", "expected"), [("936", "→"), ("996", "✗")])
def test_a_long_number_is_near_with_one_digit_wrong(written, expected):
    variant = formula({"x": 59}, {"a": "x * 4", "above": "a > 400"})
    assert signs(variant, written, "yes") == f"✗ {expected}"


def test_two_faulty_parts_are_not_one_slip():
    steps = {"a": "x * 4", "b": "x * 5", "above": "a > 40"}
    assert signs(formula({"x": 9}, steps), 41, 46, "yes") == "✗ ✗ ✗"


def test_one_row_where_there_are_none_is_a_slip():
    variant = fixed("radius_neighbours", LABELS, radius=0.5)
    assert signs(variant, RIGHT, 1, "A") == "✓✓✓✓✓✓✓✓ ✗ →"


def test_a_wrong_row_is_not_a_near_miss():
    data = {"prototypes": [[0], [2], [9]], "rows": [[2]]}
    assert signs(fixed("som", data), 1, "1; -; -") == "✗ ✗--"


def test_one_slip_may_break_the_total_of_two_shares():
    data = {"rows": [[1], [2], [4]], "labels": list("ABB"), "query": [0]}  # 4/7 against 3/7
    variant = fixed("knn_classification", data, "shares", "label", weights="inverse")
    assert signs(variant, "0.13; 0.43", "B") == "✗✓ →"


def test_a_word_among_numbers_spoils_its_part():
    variant = formula({"x": [31, 42, 53]}, {"v": "x / 2", "t": "v[2] + v[3] + 0.25"})
    assert signs(variant, "-; 22; 26.5", "48.75") == "-✗✓ →"
    assert signs(variant, "none; 22; 26.5", "48.75") == "✗✗✓ ✗"


def test_numbers_made_alike_by_a_mistake_and_a_slip_are_trivial():
    steps = {"shown": "x[3] / 7", "v": "x + 0.5", "t": "sum(v) + 0.25"}
    variant = formula({"x": [14, 14, 53]}, steps, [("halved", "v", "x / 2")])
    assert signs(variant, "7.57", "7 7 8", "22.25") == "✓ !!✗ →"
    assert signs(variant, "7.57", "7 7 7", "21.25") == "✓ !!✗ ✗"


def test_equal_numbers_follow_from_a_lone_slip():
    variant = formula({"x": 9}, {"a": "x * 4", "v": "floor(a / 40) * [1, 1]"})
    assert signs(variant, 41, "1 1") == "✗ →→"
    assert signs(variant, 78, "1 1") == "✗ ✗✗"


@pytest.mark.parametrize(("gives", "expected"), [("0", "0"), ("0.004", "✗")])
def test_a_lone_zero_is_named_only_if_the_mistake_gives_exactly_that(gives, expected):
    variant = formula({"x": 13}, {"a": "x / 4"}, [("lost", "a", gives)])
    assert signs(variant, 0) == expected
    assert (marked(variant, 0).parts["a"].feedback == "Not correct.") == (expected == "✗")


def test_a_conclusion_follows_from_a_chain_of_single_wrong_boxes():
    steps = {"shown": "x / 7", "a": "x / 4", "b": "a + 20", "above": "b > 40"}
    assert signs(formula({"x": 13}, steps), "1.86", 0, 50, "yes") == "✓ ✗ ✗ →"


def test_row_numbers_that_happen_to_match_a_column_are_no_echo():
    data = {"prototypes": [[0], [100]], "rows": [[2], [1], [2]]}
    variant = fixed("som", data, "winners", "prototypes", rate=0.5)
    assert signs(variant, "2 1 2", "0.5; 26.5") == "✗✓✗ →→"


def test_a_negative_number_is_near_or_small_by_its_size():
    variant = formula({"x": 9}, {"a": "x * -4", "below": "a < -40"})
    assert [signs(variant, text, "yes")[-1] for text in (-48, -49)] == list("→✗")
    for second, expected in ((-10, "✗"), (-11, "→")):
        variant = formula({"x": [22, second + 20, 24, 25]}, {"v": "x - 20", "many": "sum(v) > 30"})
        assert signs(variant, f"2; {second}; 40; 41", "yes") == f"✓✓✗✗ {expected}"


def test_an_option_never_follows_through():
    steps = {"shown": "x / 11", "a": "x / 7", "b": "a * 9", "c": "b * 1"}
    ask = {"shown": 1, "a": 1, "b": {"choices": 3}, "c": 1}
    variant = formula({"x": 30}, steps, ask=ask)
    for letter, option in zip("ABC", variant.choices["b"], strict=True):
        if not option.right:
            number = option.cells[0]
            assert signs(variant, "2.73", f"{number} / 9", letter, number) == "✓ ✗ ✗ ✗"


@pytest.mark.parametrize("kind", kind_names())
def test_no_rows_and_every_row_can_be_marked_whatever_comes_after(kind):
    [variant] = variants_of({"kind": kind}, 1)
    numbers = dict.fromkeys(variant.boxes, "7.3")
    for part in variant.setup.parts:
        for text in ("none", " ".join(map(str, part.answer.picks(variant)))):
            answers = numbers | dict.fromkeys(variant.boxes_of[part.name], text)
            assert mark(variant, answers).score < variant.setup.marks


@pytest.mark.parametrize(
    ("scaled", "expected"),
    [
        ("0.6 0.9; 0.25 0.25; 0.5 0.5; 1 1", "✗✗✓✓✓✓✓✓ →"),  # two slips, each out of order
        ("0.9 0.8; 0.75 0.1; 0.6 0.7; 0.1 0.3", "✗✗✗✗✗✗✗✗ ✗"),
        ("0.1 0.1; 0.35 0.3; 0.6 0.7; 0.9 0.8", "✗✗✗✗✗✗✗✗ →"),
    ],
)
def test_a_scaled_table_keeps_the_order_of_the_data_but_for_slips(scaled, expected):
    data = {"rows": [[0, 0], [1, 10], [2, 20], [4, 40]], "labels": list("AABB"), "query": [3, 8]}
    asked = "scaled_rows", "distances"
    variant = fixed("knn_classification", data, *asked, scaling="min_max", metric="manhattan", k=1)
    x, y = map(float, scaled.split(";")[0].split())
    answers = {"scaled_rows": scaled.replace(" ", ", ").replace(";,", ";")}
    marks = mark(variant, answers | {"distances.1": f"{abs(x - 0.75) + abs(y - 0.2):.2f}"})
    wrong = sum(box.verdict == "wrong" for box in marks.parts.values())
    assert wrong == expected.count("✗")
    assert (marks.parts["distances.1"].verdict == "follow_through") == expected.endswith("→")


@pytest.mark.parametrize(
    ("values", "answers", "expected"),
    [([3, 5, 7, 9], "2; 4; 6; 8", "✓✓✓✓ ✗ →"), ([3, 5, 7], "2; 4; 6", "✓✓✓ ✗ ✗")],
)
def test_three_more_correct_boxes_than_wrong_ones_show_work(values, answers, expected):
    variant = formula({"x": values}, {"a": "x - 1", "b": "max(a)", "c": "b > 20"})
    assert signs(variant, answers, 35, "yes") == expected


@pytest.mark.parametrize(("last", "expected"), [("no", "✓✗ ✓✗ → → → ✓"), ("", "✓✗ ✓✗ ✗ ✗ ✗ -")])
def test_three_quarters_of_sound_parts_show_work(last, expected):
    steps = {"a": "x - 1", "b": "x + 1", "c": "max(a)", "d": "max(b)", "e": "c > 5", "f": "d > 20"}
    variant = formula({"x": [3, 5]}, steps)
    assert signs(variant, "2; 7", "4; 9", 7, 9, "yes", last) == expected


def test_what_follows_from_a_guessable_mistake_does_not_pay_for_it():
    steps = {"a": "x + 5", "b": "a > 2", "c": "a > 3", "d": "a > 4"}
    variant = formula({"x": 3}, steps, [("one", "a", "x / x")])
    assert marked(variant, 1, "no", "no", "no").parts["a"].score == 0


FIVE = {"rows": [[3, 4], [0, 6], [6, 8], [5, 12], [1, 2]], "query": [0, 0]}
METRICS = {"k": 2, "metric": {"each": ["euclidean", "manhattan"]}}


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (("5, 1", "16.5", "5, 1", "16.5"), "✓ ✓ ✗ ✗"),
        (("5, 1", "23", "5, 1, 2", "23"), "✓ ✗ ✓ ✗"),
        (("5, 1", "18.98", "5, 1, 2", "18.98"), "✓ ! ✓ ✗"),  # the first of the two is no copy
        (("5, 1, 2", "16.5", "5, 1, 2", "23.29"), "! ✓ ✓ !"),
        (("5, 1, 2, 3", "16.5", "5, 1, 2", "24.33"), "! ✓ ✓ ✓"),
    ],
)
def test_an_answer_copied_from_another_branch_is_an_echo(answers, expected):
    data = FIVE | {"targets": [10, 40, 70, 90, 23]}
    variant = fixed("knn_regression", data, "neighbours", "prediction", k={"each": [2, 3]})
    assert signs(variant, *answers) == expected


def test_a_slip_may_lead_to_another_branchs_answer():
    data = FIVE | {"labels": list("ABABA")}
    variant = fixed("knn_classification", data, "distances", "neighbours", **METRICS)
    answers = "10; 6; 10; 13; 2.24", "5, 2", "7; 6; 14; 17; 3", "5, 2"
    assert signs(variant, *answers) == "✗✓✓✓✓ → ✓✓✓✓✓ ✓"


def test_branches_with_the_same_key_may_have_the_same_slip():
    data = {"rows": [[12], [25], [37], [48]], "labels": list("ABAB"), "query": [1]}
    variant = fixed("knn_classification", data, "distances", "neighbours", **METRICS)
    assert signs(variant, *["11; 42; 36; 47", "1, 3"] * 2) == "✓✗✓✓ → ✓→✓✓ →"


def test_a_repeated_slip_is_forgiven_only_among_other_numbers_of_the_same_step():
    line = {"rows": [[12], [25]], "targets": [10, 40], "query": [1]}
    variant = fixed("knn_regression", line, "distances", "prediction", **METRICS)
    assert signs(variant, *["11; 42", "27.3"] * 2) == "✓✗ ✗ ✓→ ✗"
    second = list(variant.boxes_of.values())[2]
    assert mark(variant, dict(zip(second, ("11", "42"), strict=True))).score == 0.5
    rows = {"rows": [[1], [2], [4], [8], [13], [21]], "labels": list("AAABBB")}
    variant = fixed("choose_k", rows, "predictions", metric=METRICS["metric"], ks=[1, 3])
    key = variant.printed_key()
    firsts = [boxes[0] for boxes in variant.boxes_of.values()]
    marks = mark(variant, key | dict.fromkeys(firsts, "B"))
    assert [marks.parts[box].verdict for box in firsts] == ["wrong", "wrong"]
    words = {"documents": ["blue", "red dog", "red cat", "cat dog"]}
    words["query"] = {"each": ["red", "dog cat"]}
    variant = fixed("text_retrieval", words, "idf", "norms")
    _, length, idf, _ = [boxes[0] for boxes in variant.boxes_of.values()]
    marks = mark(variant, variant.printed_key() | {length: "0.67", idf: "0.67"})
    assert marks.parts[idf].verdict == "wrong"


@pytest.mark.parametrize(
    ("order", "follows"),
    [("21436", True), ("32154", False), ("2143658790abc", True), ("2143658709abc", False)],
)
def test_two_or_a_third_of_a_scaled_columns_steps_may_go_the_wrong_way(order, follows):
    places = ["1234567890abc".index(place) for place in order]
    rows = [[place] for place in range(len(order))]
    data = {"rows": rows, "labels": list("AB" * 7)[: len(rows)], "query": [0.12]}
    asked = "scaled_rows", "distances"
    variant = fixed("knn_classification", data, *asked, scaling="min_max", metric="manhattan", k=1)
    scaled = [0.27 + place / 20 for place in places]
    answers = {"scaled_rows": "; ".join(f"{value:.2f}" for value in scaled)}
    answers["distances.1"] = f"{scaled[0] - 0.12 / rows[-1][0]:.2f}"
    assert (mark(variant, answers).parts["distances.1"].verdict == "follow_through") == follows
