"""Each variant gets the steps, answer types and mistakes that its own numbers call for."""

import re
from dataclasses import replace

import pytest
from lms.players import exported
from support import variants_of, verdicts

import exgen
from exgen import InputError, method
from exgen.document import say
from exgen.kinds import kind_names
from exgen.marking import mark
from exgen.method import COUNT, NUMBER, Kind, Label, Numeric, step
from exgen.spec import load_problem
from exgen.variants import Variant


class Pair(method.Data):
    a: int
    b: int


def is_negative(data, settings):
    return data.a < data.b


@step(NUMBER)
def gap(data):
    return data.a - data.b


@gap.mistake("unsigned", "You dropped the sign.", when=is_negative)
def _unsigned(data):
    return abs(data.a - data.b)


@step(COUNT, when=is_negative)
def size(gap):
    return -gap


KIND = Kind(
    title="Gap",
    data=Pair,
    shape=method.Shape,
    steps=(gap, size),
    ask=("gap", "size"),
    draw=lambda stream, *_: Pair(a=stream.integer(10, 99), b=stream.integer(10, 99)),
    question=lambda data, settings: [say("Take %s from %s.", data.b, data.a)],
)


@pytest.fixture
def spec_of(monkeypatch):
    def spec(keys=None, **changes):
        kind = replace(KIND, **changes)
        monkeypatch.setattr("exgen.spec.problem.find_kind", lambda name: kind)
        return {"kind": "gap", **(keys or {})}

    return spec


@pytest.mark.parametrize(("keys", "changes"), [({"marks": 3}, {}), ({}, {"marks": 3})])
def test_each_variant_has_its_own_parts_and_the_same_total(spec_of, keys, changes):
    spec = spec_of(keys, **changes)
    variants, reloaded = variants_of(spec, 40), load_problem(spec)
    for drawn in variants:
        variant = Variant.from_record(reloaded, drawn.to_record())
        difference = variant.data.a - variant.data.b
        answers = {"gap": str(difference)} | ({"size": str(-difference)} if difference < 0 else {})
        assert drawn.boxes == variant.boxes == tuple(answers)
        assert mark(variant, answers)[1:3] == (3, 3)
        assert bool(variant.setup.plan.mistakes) == (difference < 0)
    assert len({variant.setup for variant in variants}) == 2


def test_a_class_with_different_parts_is_built_graded_and_exported(spec_of, tmp_path):
    quiz = {"title": "Gaps", "problems": [spec_of(marks=3)]}
    key = exgen.build(quiz, tmp_path / "built", variants=8, seed=1, formats=("md",)).key
    keys = {sheet.student.id: sheet.variants(key.quiz)[0].printed_key() for sheet in key.sheets}
    assert {len(own) for own in keys.values()} == {1, 2}
    lines = [f"{who},{own['gap']},{own.get('size', '')}" for who, own in keys.items()]
    (table := tmp_path / "answers.csv").write_text(
        "\n".join(["id,Q1.gap,Q1.size", *lines]), "utf-8"
    )
    assert [result.score for result in exgen.grade(tmp_path / "built", table).marked] == [3] * 8
    _, groups, variants = exported("moodle", spec_of(marks=3), tmp_path / "lms", variants=8)
    for code, question in (pair for group in groups.values() for pair in group.items()):
        assert question.play(list(variants[code].printed_key().values())).share == pytest.approx(1)


def test_unequal_totals_are_refused(spec_of):
    with pytest.raises(InputError, match=r"only some variants ask for `size`.*set `marks`"):
        variants_of(spec_of(), 40)


def test_everyone_gets_a_part_that_the_spec_names(spec_of):
    variants = variants_of(spec_of({"ask": ["gap", "size"]}), 20)
    assert all(v.boxes == ("gap", "size") and v.data.a < v.data.b for v in variants)


def test_an_answer_type_may_depend_on_the_values(spec_of):
    bounded = replace(gap, answer=lambda data, settings: Numeric(high=data.a))
    for variant in variants_of(spec_of(steps=[bounded], ask=["gap"]), 10):
        assert variant.setup.parts[0].answer.high == variant.data.a


def test_steps_may_be_made_from_the_values(spec_of):
    def steps(data, settings):
        doubled = step(NUMBER, name="gap")(lambda: 2 * data.a)
        doubled.mistake("tripled", "You tripled it.")(lambda: 3 * data.a)
        return [doubled]

    for variant in variants_of(spec_of(steps=steps), 40):
        assert verdicts(variant, {"gap": str(2 * variant.data.a)}) == {"gap": "correct"}
        assert verdicts(variant, {"gap": str(3 * variant.data.a)}) == {"gap": "mistake"}


def test_a_condition_may_reach_the_values_in_any_way(spec_of):
    for read in (dict, vars, lambda data: {name: getattr(data, name, 0) for name in "ab"}):
        own = replace(
            size, when=lambda data, settings, read=read: read(data)["a"] < read(data)["b"]
        )
        for variant in variants_of(spec_of(steps=[gap, own], marks=1), 10):
            assert ("size" in variant.boxes) == (variant.data.a < variant.data.b)


def test_other_settings_are_planned_for_each_variant_too(spec_of):
    for variant in variants_of(spec_of(marks=1), 10):
        assert variant.key.under().plan.steps.keys() == variant.setup.plan.steps.keys()


@pytest.mark.parametrize("name", kind_names())
def test_variants_of_our_kinds_share_a_plan(name):
    variants = variants_of({"kind": name}, 3)
    assert len({v.setup for v in variants}) == len({v.option for v in variants})


def named(name, function, answer=NUMBER, *axes, **options):
    return step(answer, *axes, name=name, **options)(function)


def changed(change):
    own = named("gap", lambda data: 1)
    change(own)
    return {"steps": [own], "ask": ["gap"]}


MALFORMED = {
    "`size` has the parameter `gaps`, but no step has that name: did you mean `gap`?": {
        "steps": [gap, named("size", lambda gaps: 1)]
    },
    "`size` has the parameter `gap`, a step that it cannot use: check the order": {
        "steps": [named("size", lambda gap: 1), gap]
    },
    "`ask` names `sise`, which is not a step: did you mean `size`?": {"ask": ["sise"]},
    "`ask` names `size`, a step with no answer type": {
        "steps": [gap, named("size", lambda: 1, None)]
    },
    "`ask` gives no list of names": {"ask": "gap"},
    "`ask` holds a Step": {"ask": [gap]},
    "`steps` gives no list of steps": {"steps": gap},
    "`steps` holds a function": {"steps": [step(lambda data: 1)]},
    "`gap` is in force twice": {"steps": [gap, gap, size]},
    "`data` has a name that is reserved": {"steps": [named("data", lambda: 1)]},
    "`gap` has an answer that is no answer type": {"steps": [named("gap", lambda: 1, Label)]},
    "`gap` has more than an answer type": {"steps": [named("gap", lambda: 1, NUMBER, "Find it.")]},
    "`gap` has a fixed `total`": {"steps": [named("gap", lambda: 1, total=1)]},
    "`slip` replaces `size`, which is not in `steps`": changed(
        lambda own: own.mistake("slip", "")(lambda: 2).also(size)(lambda: 3)
    ),
    "`slip` has the parameter `gpa`, but no step": changed(
        lambda own: own.mistake("slip", "")(lambda gpa: -gpa)
    ),
    "explanation of `gap` has the parameter `shw`": changed(
        lambda own: own.explain(lambda shw: ())
    ),
    "`data` is not a class of the right sort": {"data": dict},
    "`draw` cannot be called as it must be: give a function of (stream, shape, settings)": {
        "draw": lambda stream: None
    },
    "the case `big` is no `Case`": {"cases": {"big": lambda work: True}},
}


@pytest.mark.parametrize("message", MALFORMED)
def test_a_malformed_kind_is_refused_when_it_is_made(message):
    with pytest.raises(InputError, match=re.escape(message)):
        replace(KIND, **MALFORMED[message])


@pytest.mark.parametrize(
    "message", [m for m in MALFORMED if "steps" in MALFORMED[m] and "`ask`" not in m]
)
def test_steps_that_a_function_gives_are_refused_at_first_use(spec_of, message):
    spec = spec_of(steps=lambda data, settings: MALFORMED[message]["steps"])
    with pytest.raises(InputError, match=re.escape(message)):
        load_problem(spec)


def test_the_models_default_to_those_that_draw_is_annotated_with():
    class Size(method.Shape):
        most: int = 9

    def draw(stream, shape: Size, settings: object) -> Pair: ...

    kind = replace(KIND, data=None, draw=draw)
    assert (kind.data, kind.shape, kind.settings) == (Pair, Size, method.Settings)
    with pytest.raises(InputError, match="`data` is not a class"):
        replace(KIND, data=None)


def test_a_step_may_not_need_one_that_is_not_in_force(spec_of):
    spec = spec_of(steps=[gap, size, named("half", lambda size: size)], marks=1)
    with pytest.raises(InputError, match=r"test_plans.py:\d+: .*no step in force has that name"):
        variants_of(spec, 10)


def test_names_that_a_function_asks_are_checked_at_first_use(spec_of):
    with pytest.raises(InputError, match="`ask` names `sise`"):
        load_problem(spec_of(ask=lambda data, settings: ["gap", "sise"]))


def test_a_mistake_may_build_on_the_right_value_of_its_step(spec_of):
    own = replace(gap, mistakes=[])
    slip = own.mistake("slip", "You added b back.")(lambda data, gap: gap + data.b)
    variant = exgen.solve(spec_of({"data": {"a": 30, "b": 12}}, steps=[own], ask=["gap"]))
    assert (variant.key["gap"], variant.key.but([slip])["gap"]) == (18, 30)


@pytest.mark.parametrize(("b", "value"), [(42, 12), (12, 18)])
def test_a_step_has_its_stand_in_only_where_it_does_not_apply(spec_of, b, value):
    steps = gap, size, size.otherwise(lambda gap: gap)
    variant = exgen.solve(spec_of({"data": {"a": 30, "b": b}}, steps=steps))
    assert (variant.key["size"], "size" in variant.boxes) == (value, b > 30)
