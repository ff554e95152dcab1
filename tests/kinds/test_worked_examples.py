"""Lecture and textbook problems, against answers that were recomputed independently."""

import pytest
import yaml
from support import SHARED, needs_shared, variant_of

FILE = SHARED / "worked-examples.yaml"
EXAMPLES = yaml.safe_load(FILE.read_text(encoding="utf-8")) if FILE.exists() else []


def agrees(got, expected):
    if isinstance(expected, dict):
        return all(agrees(got[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(agrees, got, expected))
    return got == (expected if isinstance(expected, str) else pytest.approx(expected, abs=1e-5))


@needs_shared
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda e: f"{e['spec']['kind']}-{e['name']}")
def test_answers(example):
    answers = variant_of(example["spec"]).to_json()["answers"]
    assert agrees(answers, example["answers"]), answers
