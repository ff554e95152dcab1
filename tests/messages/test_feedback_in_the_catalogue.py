"""Nothing on the way back to a student is outside the catalogue: terminal, feedback and sites."""

import json
import re
from html.parser import HTMLParser

import click
import pytest
from click.testing import CliRunner
from jinja2 import Environment, nodes
from pseudo_language import english_in
from web.serving import hidden_fields, right_answers

import exgen
from exgen.cli import main
from exgen.practice.own_numbers import open_kinds
from exgen.render.templates import built_in
from exgen.web.practice.worker import Worker
from exgen.web.sites import open_site

PROBLEMS = [
    {"kind": "knn_classification", "ask": ["distances", "neighbours", "votes", "label"]},
    {"kind": "distance", "choices": 4},
    {"kind": "distance_matrix"},
    {"kind": "metric_axioms"},
]
TISSUES = "tissue-quality-lecture"
FOR_INSTRUCTORS = {
    *built_in().glob("web/desk/*.html"),
    *built_in().glob("web/preview/*.html"),
    *(
        built_in() / "web" / "lti" / f"{name}.html"
        for name in ("choices", "code", "overview", "picked")
    ),
}
TEMPLATES = [
    *sorted(set(built_in().glob("web/**/*.html")) - FOR_INSTRUCTORS),
    built_in() / "results" / "feedback.html",
]


class Shown(HTMLParser):
    """What a page shows or reads aloud, without its maths."""

    def __init__(self, page):
        super().__init__()
        self.pieces, self.inside = [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.inside = self.inside or (tag if tag in ("math", "style", "script") else None)
        for name, value in attributes:
            if name in ("aria-label", "placeholder", "title", "alt", "data-status"):
                self.pieces.append(value)
            elif name == "data-words" and value.startswith("{"):
                self.pieces += (w.replace("%(answer)s", "") for w in json.loads(value).values())

    def handle_endtag(self, tag):
        self.inside = None if tag == self.inside else self.inside

    def handle_data(self, data):
        self.pieces += [data] * (not self.inside)


def english_on(page, allowed=""):
    assert '<html lang="bg">' in page
    return english_in(" ".join(Shown(page).pieces), allowed)


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.name)
def test_no_branch_of_a_template_has_words_of_its_own(path):
    template = Environment().parse(path.read_text(encoding="utf-8"))
    markup = " ".join(node.data for node in template.find_all(nodes.TemplateData))
    assert english_in(" ".join(Shown(markup).pieces)) == []


def test_the_terminal(bg, tmp_path, monkeypatch):
    monkeypatch.setattr(click, "get_app_dir", lambda name: str(tmp_path))
    typing = ["16; 25; 9; 13", "hint", "retry", ":?", "?", "4", "5 5", "1.234", "3", "√13"]
    typing += ["step", "9", "1 2", "continue", "я", ":solution", "quit"]
    said = ""
    for arguments, lines in (([TISSUES], typing), ([], ["q"])):
        command = ["practice", *arguments, "--language", "bg"]
        said += CliRunner().invoke(main, command, "\n".join(lines), catch_exceptions=False).output
    assert "≈ 3,61" in said and "Сцоре:" in said
    assert english_in(said, f"{TISSUES} 1.234") == []


def test_the_practice_site(bg, monkeypatch):
    # A new process would not find the pseudo-language.
    monkeypatch.setattr(Worker, "call", lambda self, function, *given: function(*given))
    typed = {"Q1.distances.1": "16", "Q1.distances.2": "1 2", "Q1.neighbours": "1 2"}
    shown = {"shown": ["hint:Q1.neighbours", "step:Q1.label"], "do": "solution:Q1"}
    work = "/own/kind/distance/work?data.b=2,5; 4&data.a="
    with open_site(language="bg") as site:
        client = site.app.test_client()
        pages = {"checked": client.post(f"/problem/{TISSUES}/1", data=typed | shown).text}
        paths = ["/", "/topic/neighbours", f"/problem/{TISSUES}/1", "/nowhere", "/own"]
        paths += [f"/own/kind/{name}" for name in open_kinds(bg) if name != "set_similarity"]
        paths += [f"{work}1,5, 2", "/own/kind/similarity/work?data.a=я"]
        pages |= {path: client.get(path).text for path in paths}
        pages["refused"] = client.post("/").text
    assert 'name="Q1.distance"' in pages[f"{work}1,5, 2"]
    # A column's type is a keyword, and a translator writes the decimal in a field's help.
    allowed = "nominal ordinal numeric asymmetric 1.1"
    assert {path: left for path, page in pages.items() if (left := english_on(page, allowed))} == {}


@pytest.mark.parametrize("mode", ["assessed", "practice"])
def test_the_quiz_site_and_its_feedback(bg, tmp_path, mode):
    quiz = {"title": "Тест", "language": "bg", "mode": mode, "problems": PROBLEMS}
    key = exgen.build(quiz, tmp_path, variants=1, seed=5, formats=["md"]).key
    answers = right_answers(key, key.sheets[0]) | {"Q1.distances.1": "77,5", "Q1.label": ""}
    answers = {box: text for box, text in answers.items() if not re.search("[A-Za-z]{2}", text)}
    with open_site([tmp_path]) as site:
        client = site.app.test_client()

        def post(path, data):
            data = hidden_fields(client.get("/").text) | data
            return client.post(path, data=data, follow_redirects=True).text

        pages = [post("/sign-in", {"code": code}) for code in ("1", key.sheets[0].private_code)]
        pages += [post("/", {**given, "do": "submit"}) for given in ({}, answers)]
        exgen.release(tmp_path, "close")
        pages.append(client.get("/", follow_redirects=True).text)
        exgen.grade(tmp_path)
        exgen.release(tmp_path)
        pages += [client.get(path).text for path in ("/receipt", "/marks")]
    assert "77,5" in pages[-1]
    zones = " ".join(re.findall(r"\d\d:\d\d:\d\d (\w+)", "".join(pages)))
    assert [english_on(page, zones) for page in pages] == [[]] * len(pages)
