"""A kind may give lists wherever its blocks take tuples."""

from dataclasses import replace

import pytest
from method.test_plans import KIND

import exgen
from exgen.document import Figure, Items, Line, Math, Point, Scale, Table, say
from exgen.variants import question_text


def blocks(many):
    """`many` makes a list or a tuple."""
    rows = many([many(["a", Math("2.5")]), many(["b", many(["c", Math("d")])])])
    marks = many([Point(many([1, 2]), "P1"), Line(many([many([0, 0]), many([1, 1])]))])
    scale = Scale("x", many([0, 3]), many([many([0, "low"]), many([3, "high"])]))
    yield Table(many(["x", Math("y")]), rows, highlight=many([0]))
    yield Items(many([many([say("Go on.")])]))
    yield Figure("A plot", marks, scale, scale, many(["Rows"]))


@pytest.mark.parametrize("language", ["en", "de"])
def test_lists_give_the_same_question_as_tuples(monkeypatch, tmp_path, language):
    spec, bodies = {"kind": "gap", "ask": ["gap"], "language": language}, set()
    for many in (tuple, list):
        kind = replace(KIND, question=lambda data, settings, many=many: blocks(many))
        monkeypatch.setattr("exgen.spec.problem.find_kind", lambda name, kind=kind: kind)
        key = exgen.build(spec, tmp_path / many.__name__, variants=1, seed=1, formats=["html"]).key
        bodies.add(question_text(key.sheets[0].variants(key.quiz)[0]).body)
    assert len(bodies) == 1
