"""Each fairness rule and each marking rule of a part, just inside and just outside its boundary."""

from dataclasses import replace
from fractions import Fraction

import pytest
from support import variant_of, variants_of

from exgen import InputError
from exgen.exact import NONE, UNDEFINED, sqrt
from exgen.method import Draw
from exgen.spec import load_problem
from exgen.variants import fair_draws, fairness

F = Fraction


def formula(steps, mistakes=None, keys=None, **data):
    wrong = {
        code: {"step": step, "expression": expression, "feedback": "No."}
        for code, (step, expression) in (mistakes or {}).items()
    }
    spec = {"kind": "formula", "steps": steps, "mistakes": wrong, "data": data or {"x": 1}}
    return variant_of(spec | (keys or {}))


def rule(step="x", **keys):
    return formula({"y": step}, keys=keys).setup.parts[0].rule


def knn(rows, labels, k=1, **keys):
    data = {"rows": [[x] for x in rows], "labels": list(labels), "query": [0]}
    return variant_of({"kind": "knn_classification", "settings": {"k": k}, "data": data, **keys})


@pytest.mark.parametrize(
    ("keys", "value", "margin"),
    [
        ({}, 5, "0.01"),
        ({}, sqrt(25 + F(1, 10**30)), "0.01"),
        ({"decimals": 0}, 5, "1"),
        ({"decimals": 3}, 5, "0.001"),
        ({"significant_figures": 3}, 5000, "10"),
        ({"significant_figures": 2}, F(1, 20), "0.001"),
        ({"significant_figures": 2}, 0, "0"),
        ({"significant_figures": 2}, 1, "0.1"),
        ({"tolerance": 0.5}, 5, "0.5"),
        ({"tolerance": 0}, 5, "0"),
        ({"tolerance": "2%"}, -50, "1"),
        ({"step": {"expression": "x", "count": True}, "tolerance": 1}, 5, "0"),
        ({"step": {"expression": "x", "count": True}}, F(5, 2), "0.01"),
        ({"step": {"expression": "x", "count": True}}, sqrt(2), "0.01"),
    ],
)
def test_the_margin_includes_its_ends(keys, value, margin):
    own, margin, hair = rule(**keys), F(margin), F(1, 10**9)
    for side in (1, -1):
        assert own.accepts(value + side * margin, value)
        assert not own.accepts(value + side * (margin + hair), value)
        assert not own.tells_apart(value + side * 2 * margin, value)
        assert own.tells_apart(value + side * (2 * margin + hair), value)


@pytest.mark.parametrize(
    ("keys", "rounded"),
    [
        ({}, "12.35"),
        ({"decimals": 0}, "12"),
        ({"significant_figures": 3}, "12.3"),
        ({"tolerance": "10%"}, "12.3"),
        ({"tolerance": "0.1%"}, "12.35"),
        ({"tolerance": "0.01%", "decimals": 1}, "12.3"),
        ({"tolerance": "0.01%", "significant_figures": 2}, "12"),
        ({"tolerance": 0.05}, "12.35"),
        ({"decimals": 1, "ask": {"y": {"significant_figures": 5}}}, "12.346"),
        ({"significant_figures": 5, "ask": {"y": {"decimals": 1}}}, "12.3"),
        ({"decimals": 1, "ask": {"y": {"marks": 2}}}, "12.3"),
        ({"significant_figures": 1, "step": {"expression": "x", "count": True}}, "12.35"),
    ],
)
def test_the_precision_asked(keys, rounded):
    assert rule(**keys).round(F("12.3456")) == F(rounded)


def test_marks_credit_and_form():
    usual, picked = rule(), rule(choices=3, form="exact")
    assert (usual.marks, usual.follow_through, usual.mistake_credit) == (1, 1, F(1, 2))
    assert (picked.mistake_credit, picked.form, picked.choices) == (0, "any", 3)
    own = rule(form="exact", follow_through="25%", ask={"y": {"marks": 0, "mistake_credit": 1}})
    assert (own.marks, own.follow_through, own.mistake_credit) == (0, F(1, 4), 1)
    assert own.form == "exact"
    word = rule("x > 0", choices=3), rule("x > 0", form="exact")
    assert [(r.choices, r.form, r.mistake_credit) for r in word] == [(None, "any", F(1, 2))] * 2


@pytest.mark.parametrize(
    "keys",
    [
        {"follow_through": 1.01},
        {"mistake_credit": "101%"},
        {"marks": -0.01},
        {"tolerance": -0.01},
        {"decimals": 0, "significant_figures": 1},
    ],
)
def test_rules_out_of_range(keys):
    with pytest.raises(InputError):
        rule(**keys)


def test_an_undefined_answer_is_not_drawn_unless_a_case_allows_it():
    spec = {"kind": "formula", "variables": {"x": {"choose": [0, 0, 0, 2]}}, "steps": {"y": "1/x"}}
    assert {variant.key["y"] for variant in variants_of(spec, 10)} == {F(1, 2)}
    undefined = formula({"y": "1/x"}, x=0)
    assert "undefined" in fairness.well_posed(undefined, ())
    assert fairness.well_posed(undefined, ("undefined",)) is None


def test_one_undefined_cell_is_enough():
    data = {"actual": list("ABCA"), "predicted": list("ABBA")}
    variant = variant_of({"kind": "classifier_metrics", "data": data, "ask": ["precision"]})
    assert "undefined" in fairness.well_posed(variant, ())


def test_checks_and_cases():
    clear, tied = knn([1, 2, 3], "ABB"), knn([1, -1, 3], "ABB")
    assert fairness.well_posed(clear, ()) is None
    assert fairness.well_posed(tied, ()).startswith("well posed")
    codes = [check.code for step in tied.setup.steps for check in step.checks]
    assert fairness.well_posed(tied, codes) is None
    problem = load_problem({"kind": "knn_classification"})
    variant = fair_draws.draw_variant(problem, 1)
    case = next(iter(problem.kind.cases.values()))
    for holds, objection in ((True, None), (False, "case: `own` does not hold")):
        problem.cases = {"own": replace(case, holds=lambda work, holds=holds: holds)}
        assert fairness.well_posed(variant, ()) == objection


def test_a_stream_takes_one_value_of_a_balanced_answer():
    yes, no = (formula({"y": "x", "z": "x > 0"}, x=x) for x in (1, -1))
    for stream in map(Draw, range(6)):
        wanted, other = (yes, no) if stream.aim(["yes", "no"]) == "yes" else (no, yes)
        assert fairness.not_guessable(wanted, stream) is None
        assert fairness.not_guessable(other, stream)
    assert fairness.not_guessable(formula({"y": "x"}), Draw(1)) is None


def test_rounded_working_must_reach_the_answers():
    steps = {"third": "x/3", "y": "300 * third"}
    assert fairness.survives_rounding(formula(steps).but(working_decimals=4))  # 99.99
    assert not fairness.survives_rounding(formula(steps).but(working_decimals=3))
    assert fairness.survives_rounding(
        formula(steps, keys={"form": "exact"}).but(working_decimals=1)
    )
    assert fairness.survives_rounding(formula({"third": "x/3"}).but(working_decimals=0))
    word = formula({"third": "x/3", "y": "third > 0.333"})
    assert fairness.survives_rounding(word.but(working_decimals=4))
    assert not fairness.survives_rounding(word.but(working_decimals=3))


@pytest.mark.parametrize(("times", "is_drawn"), [(300_000, True), (3_000_000, False)])
def test_a_draw_may_need_three_further_places(times, is_drawn):
    variant = formula({"third": "x/3", "y": f"{times} * third"})
    safe = fair_draws._safe_precision(replace(variant, working_decimals=4))
    assert (safe and safe.working_decimals) == (7 if is_drawn else None)


@pytest.mark.parametrize(
    ("steps", "keys", "places"),
    [
        ({"a": "x/3", "y": "9.9 * 3 * a"}, {}, 4),
        ({"a": "x/3", "y": "10.1 * 3 * a"}, {}, 5),
        ({"a": "x/3", "y": "10.1 * 3 * a"}, {"form": "exact"}, 4),
        ({"a": "x/3", "y": "10.1 * 3 * a"}, {"decimals": 3}, 6),
        ({"a": "x/3", "b": "100 * a", "y": "b / 100"}, {"ask": ["y"]}, 5),
        ({"a": "x/2", "y": "100 * a / 3"}, {}, 5),
        ({"a": "x/2", "y": "100 * a"}, {}, 4),
        ({"a": "x", "y": "100 * a / 3"}, {}, 4),
        ({"a": "x - 1", "y": "100 / 3 + a"}, {}, 4),
        ({"y": "1000 * x/3"}, {}, 4),
    ],
)
def test_places_for_a_share_that_is_rounded_first(steps, keys, places):
    variant = formula(steps, keys=keys)
    start = replace(variant, working_decimals=keys.get("decimals", 2) + 2)
    assert fairness.places_for_any_route(start) == places == variant.working_decimals


@pytest.mark.parametrize(
    ("step", "places"),
    [("x/3", 0), ("x/30", 4), ("sqrt(x/2000)", 8), ("root(x/20000, 3)", 10), ("exp(-4*x)", 4)],
)
def test_places_for_a_small_step(step, places):
    assert fairness.places_for_small_steps(formula({"y": step})) == places


def test_the_printed_answer_must_pass():
    def objection(x, **keys):
        drawn = {"kind": "formula", "variables": {"x": {"choose": [3]}}, "steps": {"y": "x/3"}}
        variant = variant_of(drawn | keys)
        return fairness.safe_as_printed(replace(variant, data=type(variant.data)(x=x)))

    assert objection(6, tolerance=0) is None
    assert "misses its tolerance" in objection(1, tolerance=0)
    assert objection(1, tolerance=0, form="exact") is None
    assert objection("0.0301") is objection(0) is None
    assert "0 would pass" in objection("0.03")
    assert objection("0.03", decimals=2) is objection("0.03", form="exact") is None


def test_going_on_from_printed_answers_upsets_nothing():
    for limit, objection in ((0.329, None), (0.331, "safe by hand: rounding changes `y`")):
        variant = formula({"third": "x/3", "y": f"third > {limit}"})
        assert fairness.safe_as_printed(variant) == objection
    assert fairness.safe_as_printed(knn([1.004, 1.006, 3], "ABB")) is None
    assert "once rounded" in fairness.safe_as_printed(knn([1.001, 1.004, 3], "ABB"))
    assert "`neighbours`" in fairness.safe_as_printed(knn([1.004, 1.001, 3], "ABB"))
    assert fairness.safe_as_printed(knn([1.004, 1.001, 2, 3], "AABB", 3)) is None


def test_what_counts_as_a_difference():
    number, rows, _ = knn([1, 2, 3], "ABB").setup.parts
    assert fairness.differ(number, [1, F("2.021")], [1, 2])
    assert not fairness.differ(number, [1, F("2.02")], [1, 2])
    assert not fairness.differ(number, [None, UNDEFINED], [1, 2])
    assert fairness.differ(number, [None, NONE], [1, 2])
    assert fairness.differ(rows, [(1, 3)], [(1, 2)])
    assert not fairness.differ(rows, [(2, 1), ()], [(1, 2), (1, 2)])


@pytest.mark.parametrize(
    ("mistakes", "told"),
    [
        ({"a": ("y", "y + 0.021")}, "a"),
        ({"a": ("z", "z + 0.02")}, ""),
        ({"a": ("y", "0.011")}, "a"),
        ({"a": ("y", "0.01")}, ""),
        ({"a": ("y", "5"), "b": ("y", "5.021")}, "ab"),
        ({"a": ("y", "5"), "b": ("y", "5.02"), "c": ("y", "7")}, "c"),
        ({"a": ("y", "5"), "b": ("z", "5")}, "ab"),
        ({"a": ("z", "33.021")}, "a"),
        ({"a": ("z", "33.02")}, ""),  # as from the printed 0.33
        ({"a": ("y", "0")}, ""),
        ({"a": ("y", "y + 0.01")}, "a"),  # it shows only later
    ],
)
def test_a_mistake_shows_in_a_way_of_its_own(mistakes, told):
    variant = formula({"y": "x/3", "z": "100*y + 1 - x"}, mistakes)
    assert {m.code for m in fairness.telling(variant, variant.setup.reach)} == set(told)


def test_draws_in_which_a_mistake_hides_are_passed_over():
    wrong = {"step": "y", "expression": "2*x", "feedback": "No."}
    spec = {"kind": "formula", "variables": {"x": {"choose": [2, 3]}}, "steps": {"y": "x^2"}}
    for situational, drawn in ((False, {9}), (True, {4, 9})):
        own = spec | {"mistakes": {"doubled": wrong | {"situational": situational}}}
        assert {variant.key["y"] for variant in variants_of(own, 12)} == drawn


@pytest.mark.parametrize(("wrong", "is_offered"), [("5.021", True), ("5.02", False)])
def test_a_distractor_differs_from_the_answer(wrong, is_offered):
    options = formula({"y": "5*x"}, {"a": ("y", wrong)}, {"choices": 4}).choices["y"]
    assert len({option.cells for option in options}) == 4
    assert [option.cells for option in options if option.right] == [("5.00",)]
    assert any(option.mistake == "a" for option in options) == is_offered


def test_distractors_are_possible_and_two_mistakes_alike_name_neither():
    step = {"expression": "x", "min": 0, "max": 1}
    options = formula({"y": step}, keys={"choices": 6}).choices["y"]
    assert len(options) == 6
    assert all(0 <= F(option.cells[0]) <= 1 for option in options)
    twins = formula({"y": "x"}, {"a": ("y", "7"), "b": ("y", "7")}, {"choices": 3}).choices["y"]
    assert [option.mistake for option in twins if option.cells == ("7.00",)] == [None]


@pytest.mark.parametrize(
    ("x", "keys", "places"),
    [
        ("1e-8", {}, (10, None)),
        ("9e-9", {}, (11, 3)),
        ("9e-9", {"decimals": 12}, (12, None)),
        ("9e-9", {"significant_figures": 2}, (11, 2)),
    ],
)
def test_figures_take_over_from_many_places(x, keys, places):
    own = formula({"y": "x"}, keys=keys, x=x).setup.parts[0].rule
    assert (own.decimals, own.significant_figures) == places


def test_a_relative_tolerance_asks_for_15_figures_at_most():
    assert [rule(tolerance=f"1e-{n}%").significant_figures for n in (11, 12, 13)] == [14, 15, 15]


def test_what_a_written_number_stands_for():
    written = map(F, ("0.6", "0.61", "0.607", "1/3"))
    assert list(map(rule().half_unit, written)) == [F("0.005"), F("0.005"), F("0.0005"), 0]
    assert rule({"expression": "x", "count": True}).half_unit(3) == 0


@pytest.mark.parametrize(
    ("query", "keys", "places"),
    [(4, {}, 5), (5, {}, 6), (-5, {}, 6), (5, {"form": "exact"}, 4), (5, {"tolerance": 0.02}, 5)],
)
def test_places_for_a_rounded_inverse(query, keys, places):
    """1/determinant multiplies Σx² Σy = 170, and the prediction that by 1 + |query|."""
    data = {"rows": [[-1], [0], [1]], "targets": [42.5, 0, 42.5], "query": [query]}
    spec = {"kind": "locally_weighted_regression", "data": data, "ask": ["global_prediction"]}
    variant = replace(variant_of(spec | keys), working_decimals=4)
    assert fairness._places_for_inverses(variant) == places


def test_one_cell_of_a_vector_is_enough():
    shares = formula({"a": "x/2", "y": "100 * sum(a) / 3"}, x=[1, 4])
    assert shares.working_decimals == 5
    roots = formula({"y": "sqrt(x)"}, x=[0.0004, 0.0005])
    assert fairness.places_for_small_steps(roots) == 8
    of_roots = formula({"d": "sqrt(x)", "y": "d / 100"}, x=[4, 5])
    assert fairness.places_for_small_steps(of_roots) == 4


def test_a_zero_beside_a_tiny_answer_does_not_hide_it():
    variant = formula({"y": "x"}, x=[0, 1])
    tiny = replace(variant, data=type(variant.data)(x=[0, 0.004]))
    assert "0 would pass" in fairness.safe_as_printed(tiny)


def test_significant_figures_are_judged_at_the_largest_answer():
    keys = {"significant_figures": 2}
    variant = formula({"a": "x/3", "y": "10 * a"}, keys=keys, x=[0.01, 100])
    assert fairness.places_for_any_route(replace(variant, working_decimals=4)) == 4
