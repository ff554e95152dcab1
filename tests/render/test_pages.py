from dataclasses import replace

import pytest
from pypdfium2 import PdfDocument
from render.samples import awkward_paper, ink_edges, knn_paper, pages

from exgen.document import Equation, Field, Grid, Handout, Heading, Look, Math, Paragraph, Table
from exgen.messages import find_language
from exgen.render.formats import pdf
from exgen.render.formats.heading import heading_of
from exgen.render.formats.pdf_files import join_pdfs
from exgen.render.formats.text import TextWriter, columns, text_blocks, text_question
from exgen.render.renderer import FORMATS, Renderer


@pytest.fixture(params=["pdf", "tex"])
def printed(request):
    def print_paper(paper, /, **look):
        files = Renderer(Look(**look)).render(paper, request.param, "s")
        return files.get("s.pdf") or request.getfixturevalue("pdflatex")(files)[0]

    return print_paper


def test_wide_and_long_content_fits_and_every_page_is_identified(printed):
    paper = replace(awkward_paper(rows=200), student_name="Ada King", student_id="007")
    content = printed(paper)
    left, right = ink_edges(content)
    assert left > 19
    assert right < 191
    texts = pages(content)
    for number, page in enumerate(texts, 1):
        assert all(mark in page for mark in ("AdaKing", "007", "AB12", f"Page{number}"))
    with_rows = [page for page in texts if any(f"N{n}:{n}" in page for n in range(200))]
    assert len(with_rows) > 3
    assert all("RowHeight" in page for page in with_rows)
    assert all(f"N{n}:{n}" in "".join(texts) for n in range(200))
    assert "−51.25" in texts[0]


def test_a_question_stays_with_its_table_and_a_part_with_its_boxes(printed):
    question = knn_paper().questions[0]
    questions = tuple(
        replace(question, number=n, footnote="Filler. " * 37 * n) for n in range(1, 10)
    )
    for page in pages(printed(replace(knn_paper(), questions=questions))):
        assert page.count("Question") == page.count("Classify") == page.count("RowxyClass")
        assert page.count("Findthedistance") == page.count("Row8")
        assert page.count("Question") == page.count("(a)") == page.count("(b)")


def test_solutions_fill_the_boxes(printed):
    answer = knn_paper(solved=True).questions[0].parts[0].grid.fields[0][0].answer
    assert answer in pages(printed(knn_paper(solved=True)))[0]
    assert answer not in "".join(pages(printed(knn_paper())))


@pytest.mark.parametrize(("code", "label"), [("en", "Id"), ("de", "Matr"), ("es", "ID")])
def test_a_private_code_leaves_room_for_a_name(printed, code, label):
    blank = {"student_name": "", "student_id": "", "private_code": "KYUB-R8U4-RP5Y"}
    paper = replace(knn_paper(), language=find_language(code), **blank)
    page = PdfDocument(printed(paper))[0].get_textpage()
    words = page.get_text_range()
    name_ends = page.get_charbox(words.rindex(":", 0, words.index(label)))[2]
    id_starts = page.get_charbox(words.index(label))[0]
    assert (id_starts - name_ends) * 25.4 / 72 > 70


def test_letter_paper(printed):
    assert PdfDocument(printed(knn_paper(), paper="letter")).get_page_size(0) == (612, 792)


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_paper_gives_the_same_bytes(format):
    handout = Handout("Key", knn_paper().questions[0].body)
    for document in (knn_paper(), handout):
        assert Renderer().render(document, format, "s") == Renderer().render(document, format, "s")


def test_markdown_names_its_pictures():
    files = Renderer().render(knn_paper(solved=True), "md", "a b")
    assert list(files) == ["a b.md", "a b-1.svg", "a b-2.svg"]
    assert b"(a%20b-2.svg)" in files["a b.md"]


def test_names_in_latin_greek_and_cyrillic(pdflatex):
    names = "Γιώργος Ψαρρός, Жанна Їжак Ґудзь, Ђорђе Ѓорѓи, Nguyễn Thị Hưởng, Łukasz Ștefan Həsən"
    renderer, handout = Renderer(), Handout(names, (Paragraph(names),))
    assert renderer.missing_glyphs(names) == renderer.missing_glyphs(names, "tex") == set()
    assert "".join(names.split()) in pages(renderer.render(handout, "pdf", "s")["s.pdf"])[0]
    assert "No font" not in pdflatex(renderer.render(handout, "tex", "s"))[1]


def test_a_missing_glyph_is_reported(pdflatex):
    rare = "\U00030000"  # A Han character that few fonts have.
    renderer = Renderer()
    assert renderer.missing_glyphs(f"a{rare}", "tex") == {rare}
    assert not pdf._has_glyph(rare, False)
    content, log = pdflatex(renderer.render(Handout(rare, ()), "tex", "s"))
    assert "No font has U+30000" in log
    assert "U+30000" in pages(content)[0]


@pytest.mark.parametrize("own_template", [False, True])
def test_papers_in_a_stack_print_as_they_do_alone(tmp_path, own_template):
    if own_template:
        (tmp_path / "typst").mkdir()
        (tmp_path / "typst/paper.typ").write_text('<% extends "exgen/typst/paper.typ" %>')
    renderer = Renderer(Look(paper="letter", templates=tmp_path))
    papers = [knn_paper(n, solved=n in (1, 2)) for n in range(5)]
    expected = []
    for paper in papers:
        alone = pages(renderer.render(paper, "pdf", "s")["s.pdf"])
        expected += alone + [""] * (len(alone) % 2)
    stacks = papers[:4], papers[4:]
    joined = join_pdfs(renderer.scannable(s, [lambda *_: "X"] * len(s)).pdf for s in stacks)
    assert pages(joined) == expected
    assert "" in expected
    assert "Page2of2" in expected[3]
    assert {page.get_size() for page in PdfDocument(joined)} == {(612, 792)}


def test_terminal_text_keeps_to_its_width():
    solved = text_question(knn_paper(solved=True).questions[0], 60)
    assert max(map(columns, solved.splitlines())) <= 60
    wide = text_blocks(awkward_paper().questions[0].body[:2], 70)
    assert max(map(columns, wide.splitlines())) <= 70
    assert all(f"Feature number {n}" in wide for n in range(18))


@pytest.mark.parametrize("rows", [(), ("Row",)])
def test_boxes_that_wrap_in_a_terminal_repeat_only_the_names_of_rows(rows):
    answers = [f"answer{n}" for n in range(10, 22)]
    grid = Grid((tuple(Field(own, own) for own in answers),), ("x",) * 12, rows)
    panels = TextWriter(42).grid(grid).split("\n\n")
    written = [panel.splitlines()[-1].split() for panel in panels]
    assert written == [[*rows, *answers[at : at + 3]] for at in range(0, 12, 3)]


def test_a_step_stays_with_its_formula_and_table(printed):
    table = Table(
        ("Row", "Working"), tuple((str(n), Math(rf"\frac{{{n}}}{{7}}")) for n in range(6))
    )
    steps = [
        block
        for n in range(14)
        for block in (
            Paragraph("Filler. " * 23 * n + "End."),
            Heading("Step"),
            Equation("x=99"),
            table,
        )
    ]
    for page in pages(printed(Handout("Solution", tuple(steps)))):
        assert page.count("Step") == page.count("=99") == page.count("RowWorking")


def test_a_table_of_fractions_too_tall_for_a_page_breaks(printed):
    rows = tuple((f"Line{n}.", Math(r"\frac{\sqrt{\frac{1}{2}}}{\sqrt{3}}")) for n in range(20))
    texts = pages(
        printed(Handout("Solution", (Paragraph("Filler. " * 300), Table(("A", "B"), rows))))
    )
    assert "Line0." in texts[0]
    assert "Line19." in texts[1]


def test_a_version_is_named_once():
    paper = replace(knn_paper(), student_name="", student_id="B", version="B")
    assert heading_of(paper).code == "Version B"


@pytest.mark.parametrize(("code", "footer"), [("de-AT", "Seite1"), ("es", "Página1")])
def test_a_sheet_in_another_language_compiles_with_its_words(printed, code, footer):
    assert footer in pages(printed(replace(knn_paper(), language=find_language(code))))[0]
