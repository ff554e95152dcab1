"""Users' text is shown as typed, in every place and format."""

from xml.etree.ElementTree import fromstring

import lxml.html
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from render.samples import figures, pages, paper_saying

from exgen.document import Look, Paragraph
from exgen.lms.export.layout import LmsWriter
from exgen.render.figures.svg import figure_svg
from exgen.render.formats.html import html_inline
from exgen.render.formats.text import text_question
from exgen.render.renderer import Renderer

WORDS = [
    "Zoë_O'Neil & 100%", "a}b x~y C# {c", "A<B ]]> <i>", "$x$ *a* _b_ `c`", 'a|b "q" \'r\'',
    r"\input \ \\ \(", "a--b --- ,, << ?`", "[a](b) ![c] &amp;", "#x @y // /* = ^",
    "{{ 7 }} <% a %>", "- a", "1. a",
]  # fmt: skip
# Plain letters with the same shape of use, to count the places in which a word is shown.
PLAIN = "Qzq"


def rendered(word, format):
    return Renderer(Look(course=word, header=word)).render(paper_saying(word), format, "s")


def html_text(source):
    page = lxml.html.fromstring(source)
    for style in page.xpath("//style"):
        style.drop_tree()
    return page.text_content() + " ".join(page.xpath("//@aria-label"))


def markdown_text(word):
    files = rendered(word, "md")
    parser = MarkdownIt().enable(["table", "strikethrough"]).use(dollarmath_plugin)
    source = files.pop("s.md").decode()
    drawn = (" ".join(fromstring(svg).itertext()) for svg in files.values())
    return html_text(f"<div>{parser.render(source)}</div>") + " ".join(drawn)


def shown(word, format):
    if format == "md":
        return markdown_text(word)
    if format == "html":
        return html_text(rendered(word, "html")["s.html"])
    if format == "pdf":
        return "".join(pages(rendered(word, "pdf")["s.pdf"]))
    return text_question(*paper_saying(word).questions, width=200)


def count(word, text):
    return "".join(text.split()).count("".join(word.split()))


@pytest.mark.parametrize("format", ["md", "html", "pdf", "text"])
@pytest.mark.parametrize("word", WORDS)
def test_every_place_shows_the_word(word, format):
    assert count(word, shown(word, format)) >= count(PLAIN, shown(PLAIN, format)) > 20


@pytest.mark.parametrize("word", ["Zoë_O'N&1%a}b", 'x~y#<]]>$*|"\\', "[a--b^{`,,<<"])
def test_latex_shows_the_word(word, pdflatex):
    expected = count(PLAIN, "".join(pages(rendered(PLAIN, "pdf")["s.pdf"])))
    assert count(word, "".join(pages(pdflatex(rendered(word, "tex"))[0]))) >= expected > 30


def test_mathjax_finds_no_delimiter_in_text():
    word = r"\(a\) $$b$$ \[c\] \begin{x}"
    fragment = lxml.html.fromstring(LmsWriter().blocks([Paragraph(word)]))
    assert fragment.text_content() == word
    for run in fragment.itertext():
        assert len(run) == 1 or not {"\\", "$"} & set(run)


def test_control_characters_are_neutralised():
    word = "a\x1b[2J\x00\u202eb\ud800\nc"
    clean = "a\ufffd[2J\ufffd\ufffdb\ufffd c"
    assert html_inline(word) == clean
    assert clean in text_question(*paper_saying(word).questions)
    assert clean in "".join(fromstring(figure_svg(figures(word)[0])).itertext())
    for format in ("md", "tex", "html"):
        assert not any(0x1B in file or 0 in file for file in rendered(word, format).values())
    assert "[2J" in pages(rendered(word, "pdf")["s.pdf"])[0]
