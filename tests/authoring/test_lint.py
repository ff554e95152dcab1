import json
from dataclasses import replace
from pathlib import Path

import pytest

from exgen import InputError, lint, solve
from exgen.bank import bank_files
from exgen.document import Equation
from exgen.kinds.authored import choice
from exgen.method import Recipe

DIE = {"kind": "formula", "variables": {"x": {"min": 1, "max": 6}}, "steps": {"y": "2*x"}}


@pytest.mark.parametrize("name", bank_files())
def test_every_bank_file_is_sound(name):
    reports = lint(name, seeds=2)
    assert reports
    assert [fault for report in reports for fault in report.faults] == []


def test_acceptance_and_its_reasons():
    (report,) = lint({**DIE, "require": ["x > 4"]}, 300)
    assert report.acceptance == pytest.approx(1 / 3, abs=0.05)
    assert list(report.rejections) == ["well posed: the condition `x > 4` does not hold"]
    assert report.distinct == 2
    assert set(report.answers["y"].commonest) == {"10.00", "12.00"}
    assert report.sound
    assert "only 2 different variants" in report.warnings[0]


def test_seeds_are_those_of_solve():
    (report,) = lint("weighted-features", 3)
    keys = [solve("weighted-features", seed).printed_key() for seed in (1, 2, 3)]
    assert list(report.answers["distance"].commonest) == [key["distance"] for key in keys]


def test_an_answer_that_can_be_guessed():
    spec = {**DIE, "variables": {"x": {"min": 1, "max": 9000}}, "steps": {"y": "min(x, 1000)"}}
    spread, earned = lint(spec)[0].warnings
    assert spread.startswith("`y` is 1000.00 in")
    assert earned.startswith("“commonest answers” earns")
    assert lint({"kind": "knn_classification"})[0].warnings == []


def test_mistakes_that_the_asked_parts_cannot_show():
    def hidden(*ask):
        return lint({"kind": "knn_classification", "ask": list(ask)}, 10)[0].hidden_mistakes

    assert "no_square_root" in hidden("neighbours")
    assert "no_square_root" not in hidden("distances", "neighbours")


def test_fixed_data_draw_no_warning():
    (report,) = lint({**DIE, "data": {"x": 3}})
    assert (report.fixed, report.distinct, report.warnings) == (True, 1, [])


def test_no_seeds():
    with pytest.raises(InputError, match="1 or more"):
        lint(DIE, 0)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"explanation": None}, "there is no worked solution"),
        ({"explanation": Recipe(lambda: [Equation(r"\frac{1")], ())}, "cannot be typeset"),
        ({"recipe": Recipe(lambda: ("Z",), ())}, "the printed key to `choice` is marked"),
    ],
)
def test_a_faulty_kind_is_not_sound(exgen, monkeypatch, change, fault):
    monkeypatch.setattr(
        choice, "KIND", replace(choice.KIND, steps=[replace(choice.choice, **change)])
    )
    result = exgen("lint", "cost-of-knn", "--seeds", "3")
    assert result.exit_code == 1
    assert "NOT SOUND" in result.stdout
    assert result.stdout.count(fault) == 1


def test_a_bad_spec_does_not_stop_the_others(exgen):
    Path("bad.yaml").write_text("kind: distance\nsetings: {}\n", encoding="utf-8")
    result = exgen("lint", "bad.yaml", "concepts-quiz", "--seeds", "2", "--json")
    bad, *good = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 2
    assert "bad.yaml:2: unknown key `setings`" in result.stderr
    assert (bad["spec"], bad["sound"]) == ("bad.yaml", False)
    assert len(good) == 13
    assert all(report["sound"] and report["spec"] == "concepts-quiz" for report in good)


def test_the_report_as_text(exgen):
    result = exgen("lint", "false-alarms", "--seeds", "30")
    assert result.exit_code == 0
    for words in ("in 30 seeds", "% of draws", "not guessable", "usually_right: no (", "ms a"):
        assert words in result.stdout


def test_marks_with_a_decimal_comma_are_typeset():
    (report,) = lint({"kind": "distance", "language": "de", "marks": 1.5}, 1)
    assert not report.faults
