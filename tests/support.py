"""Helpers that tests share."""

from pathlib import Path

import pytest

from exgen.marking import mark
from exgen.spec import load_problem
from exgen.variants import draw_variant

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference folder is absent")


def variant_of(spec, seed=0):
    return draw_variant(load_problem(spec), seed)


def variants_of(spec, count):
    problem = load_problem(spec)
    return [draw_variant(problem, seed) for seed in range(count)]


def solved(spec, count):
    """What `exgen solve --json` prints for `count` seeds."""
    return [variant.to_json() for variant in variants_of(spec, count)]


def verdicts(variant, answers):
    return {name: cell.verdict for name, cell in mark(variant, answers).parts.items()}
