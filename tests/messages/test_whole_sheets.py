"""Nothing on a built sheet or solution is outside the catalogue."""

import re

import pytest
from lxml import html
from pseudo_language import english_in
from pypdf import PdfReader
from pypdfium2 import PdfDocument

import exgen
from exgen.bank import list_bank
from exgen.document import Paper
from exgen.render.formats.text import text_question
from exgen.render.maths.mathml import mathml
from exgen.render.maths.text import text_maths
from exgen.render.maths.typst import typst_maths
from exgen.render.renderer import Renderer
from exgen.variants import question_text

QUIZZES = [entry.name for entry in list_bank(tags=["quiz"])]
FULL = {
    "mode": "practice",
    "formula_sheet": True,
    "problems": [
        {"problem": "student-results", "marks": 2.5},
        {"problem": "drone-straight-line", "ask": {"distance": {"choices": 4}}},
    ],
}
CODES = re.compile(r"exgen practice|EXG1|\b[A-Z2-9]{4}(-[A-Z2-9]{4}){2}|\b[A-Z2-9]{6,8}\b")


def shown(page):
    """Its text and descriptions, with only the words and numbers of its maths."""
    root = html.fromstring(page)
    found = root.xpath("//text()[not(parent::style or parent::mi or parent::mo)] | //@aria-label")
    return CODES.sub("", " ".join(found))


@pytest.mark.parametrize("name", QUIZZES)
def test_the_banks_quizzes_have_no_english(bg, tmp_path, name):
    exgen.build(name, tmp_path, variants=1, seed=1, formats="html", language="bg")
    for page in tmp_path.rglob("*.html"):
        assert '<html lang="bg">' in (written := page.read_text(encoding="utf-8"))
        assert english_in(shown(written)) == [], page.name


def test_every_format_is_in_the_language(bg, tmp_path):
    exgen.build(FULL, tmp_path, versions=2, seed=1, answer_files=True, language="bg")
    for path in tmp_path.rglob("*.pdf"):
        words = " ".join(page.get_textpage().get_text_bounded() for page in PdfDocument(path))
        assert english_in(CODES.sub("", words)) == [], path
    assert PdfReader(tmp_path / "students/A.pdf").root_object["/Lang"] == "bg"
    for path in tmp_path.rglob("*.html"):
        assert english_in(shown(path.read_bytes())) == [], path
    for path in tmp_path.rglob("*.md"):
        words = re.sub(r"(?s)```.*?```|\$\$?.*?\$\$?|\]\(.*?\)", "", path.read_text("utf-8"))
        assert english_in(CODES.sub("", words)) == [], path
    for path in tmp_path.rglob("*.tex"):
        source = re.sub(r"(?m)^%.*", "", path.read_text(encoding="utf-8"))
        assert not re.findall(r"\b(?:Page|Solution|Question|Total|Name|marks?|Formula)\b", source)
    lines = (tmp_path / "answer-files/A.txt").read_text(encoding="utf-8").splitlines()
    assert english_in(" ".join(line for line in lines if line.startswith("#"))) == []


def test_the_terminals_question_is_in_the_language(bg):
    variant = exgen.solve("orchard-blight", language="bg")
    assert english_in(text_question(question_text(variant, solved=True), language=bg)) == []


def test_a_decimal_comma_stays_inside_its_number():
    tex = r"\sqrt{2{,}5} + 0{,}5^2 + \frac{0{,}3}{2}"
    assert "<msup><mn>0,5</mn>" in mathml(tex)
    assert text_maths(tex) == "√2,5 + 0,5² + 0,3/2"
    assert typst_maths(tex, False) == r'sqrt("2,5")\+"0,5"^(2)\+frac("0,3",2)'
    assert "<mn>0.5</mn>" in mathml("1{,}000 + 0.5")


def test_each_problem_of_the_bank_has_no_english(bg):
    left, renderer = {}, Renderer()
    for name in (entry.name for entry in list_bank() if entry.kind != "quiz"):
        solved = question_text(exgen.solve(name, language="bg"), solved=True)
        page = renderer.render(Paper("", (solved,), "1", language=bg), "html", "s")["s.html"]
        if words := english_in(shown(page), "ABCDE AGDDF"):
            left[name] = words
    assert left == {}
