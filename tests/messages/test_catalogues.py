"""The .po files, and the tools that make and check them."""

from dataclasses import replace
from functools import cache

import pytest
from babel.messages.pofile import read_po
from jinja2 import Environment
from markupsafe import Markup

import exgen
from exgen.authoring import catalogues, extraction
from exgen.bank import list_bank
from exgen.messages import ENGLISH, Language, Message, find_language, language_codes
from exgen.render.formats.text import text_question
from exgen.render.templates import speak
from exgen.variants import question_text

STORY = Message("It has {{ k }} rows of $x_1$.", context="some-problem")
SENTENCE = Message(r"Use $k = %(k)s \text{ rows}$ and %(metric)s.")


@cache
def found():
    return dict(extraction.messages())


def test_messages_come_from_the_source_and_the_bank():
    assert found()[Message("%(count)s mark", plural="%(count)s marks")].startswith("exgen/")
    for words in ("Spam", "Wanted"):
        assert found()[Message(words, context="spam-filter-log")].endswith("spam-filter-log.yaml")
    own = {message.id for message in found() if message.context == "false-alarms"}
    assert {"Find its precision.", r"\text{share of frauds}"} <= own
    assert not own & {"false_positives", "n * p * recall", "evaluation", "medium", "formula"}


def test_an_update_keeps_translations_and_drops_what_is_gone(tmp_path, monkeypatch):
    def entries(*wanted):
        monkeypatch.setattr(catalogues, "messages", lambda: [(m, "a.py") for m in wanted])
        with catalogues.update("fr", tmp_path).open("rb") as file:
            return {entry.id: entry.string for entry in read_po(file) if entry.id}

    assert entries(Message("Row"), Message("Old")) == {"Row": "", "Old": ""}
    path = tmp_path / "fr.po"
    path.write_text(path.read_text().replace('"Row"\nmsgstr ""', '"Row"\nmsgstr "Ligne"'))
    assert entries(Message("Row"), Message("New")) == {"Row": "Ligne", "New": ""}
    shared = Message("Row"), Message("Row", plural="Rows")
    entries(*shared)
    path.write_text(path.read_text().replace('msgstr[0] ""', 'msgstr[0] "Ligne"'))
    assert entries(*shared)["Row", "Rows"][0] == "Ligne"


@pytest.mark.parametrize(
    ("message", "form", "is_sound"),
    [
        (STORY, "$x_1$ hat {{ k }} Zeilen.", True),
        (STORY, "$x_1$, ja $x_1$, hat {{ k }} Zeilen.", True),
        (STORY, "$x_1$ hat {{ k } Zeilen.", False),
        (STORY, "$x_1$ hat {{ n }} Zeilen.", False),
        (STORY, "$x_2$ hat {{ k }} Zeilen.", False),
        (STORY, "$x_1$ hat {{ k }} {% Zeilen.", False),
        (SENTENCE, r"Mit %(metric)s und $k = %(k)s \text{ Zeilen}$.", True),
        (SENTENCE, r"Mit %(metrik)s und $k = %(k)s \text{ Zeilen}$.", False),
        (SENTENCE, r"Mit %(metric)s und $k = %(k)s \text{ Zeilen}.", False),
        (SENTENCE, "", False),
    ],
)
def test_a_translation_must_keep_values_and_maths(monkeypatch, message, form, is_sound):
    monkeypatch.setattr(catalogues, "messages", lambda: [(message, "a.py")])
    language = Language("xx", ",", {(message.context, message.id): [form] * bool(form)})
    assert (not list(catalogues.faults(language))) == is_sound


def test_two_classes_must_not_share_a_translation(monkeypatch):
    names = [(Message(name, context="p"), "problem_banks/p.yaml") for name in ("Good", "Fair")]
    monkeypatch.setattr(catalogues, "messages", lambda: names)
    language = Language("xx", ",", {("p", "Good"): ["Gut"], ("p", "Fair"): ["gut"]})
    assert "stands for both" in next(catalogues.faults(language))


def test_a_templates_words_and_values_are_escaped_as_text():
    jinja = Environment(autoescape=True)
    speak(jinja, replace(ENGLISH, catalogue={("", "See %(a)s, %(b)s"): ["<%(b)s> %(a)s"]}))
    page = jinja.from_string('{{ text("See %(a)s, %(b)s", a=a, b="&") }}')
    assert page.render(a="<i>") == "&lt;&amp;&gt; &lt;i&gt;"
    assert page.render(a=Markup("<i>")) == "&lt;&amp;&gt; <i>"


@pytest.mark.parametrize("code", language_codes()[1:])
def test_each_language_is_complete_and_keeps_values_and_maths(monkeypatch, code):
    monkeypatch.setattr(catalogues, "messages", lambda: found().items())
    assert list(catalogues.faults(find_language(code))) == []


@pytest.mark.parametrize("code", language_codes()[1:])
def test_each_problem_of_the_bank_is_set_and_marked_in_each_language(code):
    for name in (entry.name for entry in list_bank() if entry.kind != "quiz"):
        variant = exgen.solve(name, language=code)
        question = question_text(variant, solved=True)
        assert text_question(question, language=variant.language)
        marks = exgen.check(variant, variant.printed_key())
        assert marks.score == marks.max_score, name
