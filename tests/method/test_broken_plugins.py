"""One broken plugin is named, and leaves the other kinds working."""

import json

import pytest
from click.testing import CliRunner
from method.plugins import install

import exgen
from exgen.cli.authoring import list_bank, schema
from exgen.errors import InputError
from exgen.kinds import for_each_kind, kind_names
from exgen.messages import ENGLISH
from exgen.practice.own_numbers import open_kinds


def test_the_other_kinds_are_listed_and_take_own_numbers(monkeypatch, tmp_path, caplog):
    sound = open_kinds(ENGLISH).keys()
    assert sound and not caplog.text
    (tmp_path / "half_made.py").write_text("from exgen.method import Kind\nKIND = Kind()\n")
    monkeypatch.syspath_prepend(tmp_path)
    install(monkeypatch, lost="no_such_module:KIND", half="half_made:KIND", odd="math:pi")
    faults = {"lost": "no_such_module", "half": "half_made.py:2", "odd": "not a `Kind`"}
    listed = CliRunner().invoke(list_bank)
    assert listed.exit_code == 0
    lines = {line.split()[0]: line for line in listed.output.splitlines() if line}
    assert sound <= lines.keys()
    assert open_kinds(ENGLISH).keys() == sound
    for name, fault in faults.items():
        assert fault in lines[name] and fault in caplog.text
        with pytest.raises(InputError, match=fault):
            exgen.solve({"kind": name}, 1)


def test_the_schema_and_the_reference_page_leave_it_out(monkeypatch, caplog):
    monkeypatch.setattr("exgen.kinds.kind_names", lambda: ["distance", "lost"])
    install(monkeypatch, lost="no_such_module:KIND")
    written, page = (CliRunner().invoke(schema, options) for options in ([], ["--markdown"]))
    problem = json.loads(written.stdout)["$defs"]["problem"]
    assert problem["properties"]["kind"]["enum"] == ["distance"]
    assert "## distance" in page.stdout and "## lost" not in page.stdout
    assert caplog.text.count("no_such_module") == 2


def test_a_fault_is_passed_over_only_in_a_plugin(monkeypatch):
    ours = kind_names()
    install(monkeypatch, theirs="math:pi")
    assert list(for_each_kind(lambda name: 1 / (name != "theirs"))) == ours
    with pytest.raises(ZeroDivisionError):
        for_each_kind(lambda name: 1 / (name != "distance"))
