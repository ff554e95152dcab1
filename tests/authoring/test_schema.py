import json
import re
from functools import cache

import pytest
import yaml
from jsonschema import Draft202012Validator
from support import ROOT

from exgen import new_spec, spec_schema
from exgen.bank import bank_files
from exgen.kinds import kind_names


class EditorLoader(yaml.SafeLoader):
    """Editors read YAML 1.2, in which `yes` and `no` are text."""


EditorLoader.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)


@cache
def validator():
    return Draft202012Validator(spec_schema())


def errors(text):
    spec = json.loads(json.dumps(yaml.load(text, EditorLoader)))
    return [error.message for error in validator().iter_errors(spec)]


def test_the_command_prints_a_valid_schema(exgen):
    Draft202012Validator.check_schema(schema := json.loads(exgen("schema").stdout))
    assert schema["$defs"]["problem"]["properties"]["kind"]["enum"] == kind_names()


@pytest.mark.parametrize("name", bank_files())
def test_bank_files_fit(name):
    assert errors(bank_files()[name].read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("name", kind_names())
def test_starter_specs_fit(name):
    assert errors(new_spec(name)) == []


@pytest.mark.parametrize("page", ["specs.md", "data.md", "own-problems.md"])
def test_the_examples_in_the_docs_fit(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```yaml\n(.*?)```", text, flags=re.DOTALL)
    assert blocks
    assert [error for block in blocks for error in errors(block)] == []


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("kind: knn", "knn"),
        ("title: No kind", "not valid"),
        ("{kind: distance, setings: {}}", "setings"),
        ("{kind: distance, settings: {k: 3}}", "'k'"),
        ("{kind: distance, settings: {metric: taxi}}", "taxi"),
        ("{kind: distance, settings: {metric: {choose: [cosine, taxi]}}}", "taxi"),
        ("{kind: distance, data: {a: [1]}}", "'b'"),
        ("{kind: distance, generate: {case: tied_vote}}", "tied_vote"),
        ("{kind: distance, ask: [label]}", "label"),
        ("{kind: distance, ask: {distance: {mark: 2}}}", "mark"),
        ("{kind: distance, steps: {}}", "steps"),
        ("{kind: formula, steps: {a: {formula: x}}}", "formula"),
        ("{kind: choice, true: [{statement: x}]}", "reason"),
        ("problems: [{section: A, problems: [{from: [{kind: knn}]}]}]", "knn"),
        ("{problems: [a.yaml], paper: a5}", "a5"),
    ],
)
def test_slips_are_flagged(text, named):
    assert named in " ".join(errors(text))
