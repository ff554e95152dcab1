"""On the same data, each branch of `each` is the problem that its values give by themselves."""

from collections import ChainMap
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import get_args

import pytest
from pydantic import ValidationError

from exgen.document import in_words
from exgen.errors import InputError
from exgen.kinds import find_kind, kind_names
from exgen.method import Unusable
from exgen.method.model import OnlyWith
from exgen.spec import Problem
from exgen.spec.source import Source
from exgen.toolkit.tables import table_fields
from exgen.variants import Variant
from exgen.variants.parts import usual_prompt
from exgen.variants.solutions import step_working
from exgen.variants.wording import headings

DRAWS = 200
SHARED = find_kind("distance").settings.model_fields
# No one draw suits two values of these.
NEVER_DRAWN = {("classifier_metrics", "positive"), ("kmeans", "k")}
EXCLUSIVE = {("weights", "min_votes"), ("sigma", "gamma")}


def values_of(kind, key, beside):
    """Those that the setting takes, out of its own words and some usual values."""
    field = kind.settings.model_fields[key]
    words = [word for word in get_args(field.annotation) if isinstance(word, str)]
    Random(key).shuffle(words)
    taken = {}
    for value in (field.default, *words, 2, 3, 4, 1, 0.25, False, [1, 3], "A", "B"):
        with suppress(ValidationError):
            taken.setdefault(getattr(kind.settings(**beside, **{key: value}), key), value)
    return [list(value) if isinstance(value, tuple) else value for value in taken.values()]


def offers(name, key):
    """Ways to give `each` to the setting, the widest first. One that matters only beside another
    is crossed with that other, if one draw can suit both."""
    kind = find_kind(name)
    fields = kind.settings.model_fields
    needs = [own.settings for own in fields[key].metadata if isinstance(own, OnlyWith)]
    ways = [(k, v) for need in needs for k, v in need.items() if k in fields]
    ways = [{k: v} for k, v in ways if v in get_args(fields[k].annotation)]
    for beside in ways if needs else [{}]:
        crossed = {
            k: {"each": [next(own for own in values_of(kind, k, {}) if own != v), v]}
            for k, v in beside.items()
        }
        for way, pair in product((crossed, beside), combinations(values_of(kind, key, beside), 2)):
            yield way | {key: {"each": list(pair)}}


def cases():
    """Each setting, and each two that are the kind's own. No setting stands for the query."""
    for name in kind_names():
        kind = find_kind(name)
        fields = kind.settings.model_fields if kind.settings.model_construct().takes_each else ()
        keys = [key for key in fields if any(offers(name, key)) and (name, key) not in NEVER_DRAWN]
        own = [key for key in keys if key not in SHARED]
        pairs = (pair for pair in combinations(own, 2) if pair not in EXCLUSIVE)
        yield from ((name, some) for some in (*combinations(keys, 1), *pairs))
        if table_fields(kind).query:
            yield name, ()


def drawn(name, keys):
    """Two variants, which need not be fair."""
    for offered in product(*(offers(name, key) for key in keys)):
        settings = dict(ChainMap(*offered))
        spec = {"kind": name, "settings": settings, "generate": {} if keys else {"queries": 2}}
        with suppress(InputError):
            problem, found = Problem(Source(spec), places={}), []
            stream = problem.stream(*keys)
            for _ in range(DRAWS):
                with suppress(Unusable):
                    found.append(Variant(problem, 0, problem.candidate(stream, 0), 4))
                if found[1:]:
                    return found
    pytest.fail("no draw suits two values")


def alone(variant, branch):
    """From a spec without `each`."""
    problem = variant.problem
    settings, data = dict(problem.raw["settings"]), problem.form.write(variant.data)
    for way in branch.ways:
        if way.is_query:
            data[way.key] = data[way.key]["each"][way.value - 1]
        else:
            settings[way.key] = branch.settings.model_dump(mode="json")[way.key]
    plain = Problem(Source({"kind": problem.kind_name, "settings": settings, "data": data}), {})
    return Variant(plain, 0, plain.data, 4)


def slipped(value):
    if isinstance(value, dict):
        return {key: slipped(cell) for key, cell in value.items()}
    return tuple(map(slipped, value)) if isinstance(value, tuple) else value * Fraction(9, 10)


def method_of(variant, steps):
    """All that marking asks of these steps, by their names in the kind."""
    key, plan = variant.key, variant.setup.plan
    asked = {origin: step for origin, step in steps.items() if step.name in plan.answers}

    def results(work):
        return {origin: work[step.name] for origin, step in asked.items()}

    found = {"key": results(key)}
    for origin, step in asked.items():
        total = step.total and step.total(variant.data, variant.settings)
        found[origin] = total, [key.attempt(own) for own in (*step.routes, *step.requirements)]
        if step.name in plan.rounded:
            with suppress(ArithmeticError):  # it has no value
                slip = {step.name: {(): slipped(key[step.name])}}
                found[origin, "followed"] = results(key.but(given=slip))
    mistaken = [(mistake.code, results(key.but([mistake]))) for mistake in plan.mistakes]
    return found, [own for own in mistaken if own[1] != found["key"]]


def faults_of(variant):
    checks = (check for step in variant.setup.plan.steps.values() for check in step.checks)
    return {check.code for check in checks if variant.key.attempt(check.recipe) is True}


@pytest.mark.parametrize(("name", "keys"), list(cases()), ids=str)
def test_each_branch_is_the_problem_with_its_values_alone(name, keys):
    variant, other = drawn(name, keys)
    faults, named, usually_named = set(), set(), set()
    for branch in variant.branches:
        plain, merged = alone(variant, branch), variant.setup.plan.steps.values()
        own_steps = [step for step in merged if {*step.fork.ways} <= {*branch.ways}]
        steps = {step.origin: step for step in own_steps}
        assert len(own_steps) == len(steps) == len(plain.setup.plan.steps)
        ours, mistakes = method_of(variant, steps)
        theirs, usual = method_of(plain, plain.setup.plan.steps)
        assert ours == theirs
        assert [own[0] for own in usual if own not in mistakes] == []
        named |= {code for code, _ in mistakes}
        usually_named |= {code for code, _ in usual}
        faults |= faults_of(plain)
        for step in plain.setup.steps if keys else ():  # a query changes its symbol
            shown = step_working(variant, steps[step.name])
            assert all(block in shown for block in step_working(plain, step)[1:])
            assert headings(variant, steps[step.name]) == headings(plain, step)
        parts = {part.name: part for part in variant.setup.parts}
        for part in plain.setup.parts:
            prompts = usual_prompt(variant, parts[steps[part.name].name]), usual_prompt(plain, part)
            assert len({in_words(prompt, variant.language) for prompt in prompts}) == 1
    assert faults_of(variant) == faults
    assert named == usually_named or not keys  # a scaler may be fitted with all the queries
    # Which parts are shared must not tell a student anything about the numbers.
    forks = [own.setup.plan.steps for own in (variant, other)]
    common = set.intersection(*({step.origin for step in own.values()} for own in forks))
    first, second = (
        {(step.origin, *(way.key for way in step.fork.ways)) for step in own.values()}
        for own in forks
    )
    assert {own for own in first ^ second if own[0] in common} == set()
