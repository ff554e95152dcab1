"""The author's pages keep up with the code."""

import pytest
from support import ROOT

from exgen.authoring.describing import keys_of, sections
from exgen.kinds import find_kind, kind_names
from exgen.kinds.authored import choice
from exgen.kinds.authored.formula.definitions import MistakeSpec, StepSpec, Variable
from exgen.kinds.authored.formula.functions import FOR_AUTHORS
from exgen.spec.instructors_table import TableSpec
from exgen.spec.problem import ProblemSpec
from exgen.spec.quiz import PoolSpec, QuizSpec, SectionSpec


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def unmentioned(names, text):
    starts = ("`{}`", "`{}:", "`{}(", "{{{}:", " {}: ")
    return [name for name in names if not any(start.format(name) in text for start in starts)]


def names_in(*models):
    return [key.name for model in models for key in keys_of(model)]


def test_the_page_of_kinds_is_current(exgen):
    remedy = "run `exgen schema --markdown --out docs/kinds.md`"
    assert page("kinds.md") == exgen("schema", "--markdown").stdout, remedy


@pytest.mark.parametrize("name", kind_names())
def test_every_key_of_a_kind_is_described(name):
    keys = [key for model in sections(find_kind(name)).values() for key in keys_of(model)]
    assert [key.name for key in keys if not key.description] == []


def test_specs_page_has_every_key():
    names = names_in(ProblemSpec, QuizSpec, SectionSpec, PoolSpec)
    assert unmentioned(names, page("specs.md")) == []
    assert unmentioned(names_in(TableSpec), page("data.md")) == []


def test_own_problems_page_has_every_key_and_function():
    names = names_in(Variable, StepSpec, MistakeSpec, choice.ChoiceSettings, choice.StatementPools)
    assert unmentioned([*names, *FOR_AUTHORS], page("own-problems.md")) == []
