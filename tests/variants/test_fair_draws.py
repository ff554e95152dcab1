"""That drawing applies each fairness rule, and how the options of multiple choice are picked."""

from collections import Counter
from fractions import Fraction
from itertools import count

import pytest
from marking.scripts import formula
from support import variant_of, variants_of

from exgen import InputError
from exgen.spec import load_problem
from exgen.variants import draw_variant, fair_draws


def drawn(values, steps, mistakes=None, **keys):
    """`x` is one of the values. Each mistake is its expression for `y`."""
    wrong = {
        c: {"step": "y", "expression": e, "feedback": "No."} for c, e in (mistakes or {}).items()
    }
    variables = {"x": {"choose": list(values)}}
    return {"kind": "formula", "variables": variables, "steps": steps, "mistakes": wrong, **keys}


def values_of(spec, seeds=20):
    return {variant.key["y"] for variant in variants_of(spec, seeds)}


def test_every_choice_of_settings_comes_up():
    spec = {"kind": "distance", "settings": {"metric": {"choose": ["euclidean", "manhattan"]}}}
    assert {variant.option for variant in variants_of(spec, 12)} == {0, 1}


@pytest.mark.parametrize(
    ("steps", "keys", "places"),
    [
        ({"y": "x/4", "z": "x/2"}, {"ask": {"y": {"decimals": 3}, "z": {"decimals": 1}}}, 5),
        ({"y": "x/4"}, {"significant_figures": 4}, 6),
        ({"y": "sqrt(x/2000)"}, {}, 8),  # 0.0005 under the root, to four figures or more
        ({"y": "sqrt(x/2000)"}, {"working_decimals": 5}, 5),
        ({"y": "x/3", "z": "y > 0.33333"}, {}, 6),
        ({"y": "x/3", "z": "y > 0.3333"}, {"working_decimals": 4}, 4),
        ({"a": "x/3", "y": "300 * a", "z": "3 * a >= 1"}, {}, 4),  # no number of places is safe
    ],
)
def test_the_places_to_keep_in_working(steps, keys, places):
    assert formula({"x": 1}, steps, **keys).working_decimals == places


def test_a_draw_that_the_printed_answers_would_upset_is_passed_over():
    steps = {"y": "x/3", "z": "y > 0.331"}  # 1/3 is above the limit, but 0.33 is not
    assert values_of(drawn([0.3, 1, 3], steps)) == {Fraction(1, 10), 1}


def test_yes_and_no_are_spread_evenly_unless_a_case_lifts_that():
    spec = drawn(range(1, 11), {"y": "x", "z": "y > 9.5"})
    assert 12 <= sum(variant.key["z"] == "yes" for variant in variants_of(spec, 40)) <= 28
    problem = load_problem(spec)
    problem.allowed = {"balance"}
    assert sum(draw_variant(problem, seed).key["z"] == "yes" for seed in range(40)) < 12


def test_a_case_may_let_a_mistake_hide():
    problem = load_problem(drawn([2, 3], {"y": "x^2"}, {"doubled": "2*x"}))
    problem.allowed = {"telling"}
    assert {draw_variant(problem, seed).key["y"] for seed in range(12)} == {4, 9}


def test_of_two_mistakes_that_cannot_both_show_the_commoner_must():
    mistakes = {"high": "max(x, 2*x - 8)", "low": "max(x, 8.5)", "never": "x + 0.001"}
    assert values_of(drawn(range(1, 11), {"y": "x"}, mistakes), 40) == set(range(1, 9))


@pytest.mark.parametrize(
    "spec",
    [
        "screening-test",
        {"kind": "knn_classification", "settings": {"k": {"choose": [1, 3]}}},  # balanced
        drawn(range(9), {"y": "1/x"}, {"square": "1/x^2"}, ask={"y": {"choices": 3}}),
    ],
)
def test_known_verdicts_give_the_same_variants_with_nothing_judged_again(spec, monkeypatch):
    problem, verdicts = load_problem(spec), {}

    def records(**options):
        return [draw_variant(problem, seed, **options).to_record() for seed in range(8)]

    usual = records()
    assert records(verdicts=verdicts) == usual
    monkeypatch.delattr(fair_draws, "_judged")
    assert records(verdicts=verdicts) == usual


def test_rejected_draws_are_counted():
    problem, tally = load_problem(drawn([0, 0, 0, 2], {"y": "1/x"})), Counter()
    for seed in range(40):
        draw_variant(problem, seed, tally=tally)
    assert list(tally) == ["well posed: `y` is undefined"]
    assert 70 < tally.total() < 170  # three for each that is kept


@pytest.mark.parametrize(("seconds", "draws"), [(0, 300), (1, 205)])
def test_the_search_ends_with_its_draws_or_four_seconds_after_the_first_200(
    monkeypatch, seconds, draws
):
    monkeypatch.setattr(fair_draws, "MAX_DRAWS", 300)
    monkeypatch.setattr(fair_draws, "process_time", count(1, seconds).__next__)
    monkeypatch.setattr(fair_draws, "_sound", lambda *_, **__: "well posed: a tie")
    with pytest.raises(InputError, match=rf"in {draws + seconds} draws.*rejected 100%"):
        variant_of(drawn([1, 2], {"y": "x"}))


def options_of(step, mistakes=(), x=50, choices=4):
    wrong = [(f"m{n}", "y", expression) for n, expression in enumerate(mistakes)]
    return formula({"x": x}, {"y": step}, wrong, choices=choices).choices["y"]


def rank(options):
    return sorted(options, key=lambda o: Fraction(o.cells[0])).index(
        next(o for o in options if o.right)
    )


@pytest.mark.parametrize(
    ("mistakes", "ranks"),
    [
        ({}, {0, 1, 2, 3}),
        ({"a": "x / 7", "b": "x / 9", "c": "x / 11"}, {1, 2, 3}),
        ({"a": "x * 7", "b": "x * 9", "c": "x * 11"}, {0, 1, 2}),
        ({"a": "x / 7", "b": "x * 7"}, {0, 1, 2, 3}),
    ],
)
def test_the_right_option_takes_every_rank_that_leaves_room_for_a_mistake(mistakes, ranks):
    variants = variants_of(drawn(range(50, 90), {"y": "x"}, mistakes, choices=4), 48)
    seen = Counter(rank(variant.choices["y"]) for variant in variants)
    assert set(seen) == ranks
    assert max(seen.values()) <= 1.5 * 48 / len(ranks)
    assert all(any(o.mistake for o in v.choices["y"]) == bool(mistakes) for v in variants)


def test_fixed_numbers_offer_every_mistake_that_there_is_room_for():
    mistakes = ["x / 7", "x / 9", "x / 11", "x / 13"]
    for x in range(50, 56):
        assert sum(bool(option.mistake) for option in options_of("x", mistakes, x)) == 3


def test_a_mistake_is_offered_on_the_other_side_if_no_number_is_left():
    step = {"expression": "x", "count": True, "min": 0, "max": 2}
    spec = drawn([1], {"y": step}, {"low": "x - 1", "high": "x + 1"}, choices=3)
    for variant in variants_of(spec, 6):
        assert {option.mistake for option in variant.choices["y"]} == {"low", "high", None}


def test_a_mistake_with_no_value_is_not_offered():
    options = options_of("x", ["1 / (x - 50)"], choices=2)
    assert not any(option.mistake or "undefined" in option.cells for option in options)


@pytest.mark.parametrize(
    ("step", "x", "low", "high"),
    [
        ({"expression": "x", "count": True, "min": 0}, 0, 0, 30),
        ({"expression": "x", "count": True, "min": 0, "max": 7}, 3, 0, 7),
        ({"expression": "x", "min": 0}, 12, 0, 50),
        ("x", -500, -1100, 0),
    ],
)
def test_a_whole_answer_stands_among_whole_numbers_in_its_range(step, x, low, high):
    numbers = {Fraction(option.cells[0]) for option in options_of(step, x=x, choices=8)}
    assert len(numbers) == 8
    assert all(number.denominator == 1 and low <= number <= high for number in numbers)


@pytest.mark.parametrize("x", [500.25, -500.25, 0.25])
def test_no_two_options_are_within_rounding_of_each_other(x):
    numbers = [Fraction(option.cells[0]) for option in options_of("x", x=x, choices=8)]
    least = max(0.079 * abs(x), 0.03)
    assert sum(abs(float(number) - x) > least - 1e-9 for number in numbers) == 7
    assert sum(number.denominator > 1 for number in numbers) > 4


def test_an_undefined_answer_stands_among_numbers():
    options = options_of("1 / (x - 50)")
    assert [option.right for option in options if option.cells == ("undefined",)] == [True]
    assert len({option.cells for option in options}) == 4


def test_a_mistake_with_no_value_in_one_cell_is_not_offered():
    spec = {"kind": "similarity_transform", "data": {"values": [0, 0.4]}, "choices": 8}
    for options in variant_of(spec).choices.values():
        assert not any("undefined" in option.cells for option in options)


def test_two_forms_of_one_mistake_keep_its_name():
    variant = formula({"x": 1}, {"y": "x"}, [("a", "y", "7"), ("b", "y", "7")], choices=3)
    variant.setup.plan.mistakes[1].code = "a"
    options = draw_variant(variant.problem, 0).choices["y"]
    assert [option.mistake for option in options if option.cells == ("7.00",)] == ["a"]
