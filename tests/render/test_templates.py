from dataclasses import replace

import pytest
from pypdfium2 import PdfDocument
from render.samples import awkward_paper, knn_paper, pages

from exgen.document import Look, Math, Paragraph
from exgen.errors import InputError
from exgen.render.renderer import FORMATS, Renderer, known_formats
from exgen.render.templates import built_in, environment

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="9"><circle r="9"/></svg>'


def render_with(folder, name, source, format):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(source, encoding="utf-8")
    look = Look(course="A & B", templates=folder)
    return Renderer(look).render(knn_paper(), format, "s")[f"s.{format}"]


def test_an_override_replaces_one_file_and_its_values_stay_text(tmp_path):
    assert render_with(tmp_path, "tex/paper.tex", "% << look.course >>", "tex") == rb"% A \& B"
    page = render_with(tmp_path, "html/sheet.css", "\ufeffh1 { color: teal }", "html")
    assert b"\nh1 { color: teal }" in page
    assert b"Question 1" in page


def test_an_override_can_extend_the_file_it_replaces(tmp_path):
    source = '<% extends "exgen/typst/paper.typ" %><% block end %>Good luck<% endblock %>'
    assert "Goodluck" in pages(render_with(tmp_path, "typst/paper.typ", source, "pdf"))[0]


@pytest.mark.parametrize(
    ("name", "source", "format", "cause"),
    [
        ("md/paper.md", "a\n{% if %}", "md", "Expected an expression"),
        ("md/paper.md", "a\n{{ paper.titel }}", "md", "titel"),
        ("md/paper.md", "a\n{{ paper.__class__.__mro__ }}", "md", "unsafe"),
        ("md/paper.md", "a\n{{ look.templates.rmdir() }}", "md", "templates"),
        ("md/paper.md", "a\n{{ writer.images.clear() }}", "md", "writer"),
        ("md/paper.md", "a\n{{ paper.title | blocks }}", "md", "block"),
        ("md/paper.md", 'a\n{% include "../x" %}', "md", "no template"),
        ("html/sheet.css", "a\n{{ 1 / 0 }}", "html", "division"),
        ("tex/style.tex", "a\n<< nothing >>", "tex", "nothing"),
        ("typst/style.typ", "\n#let sheet = nothing", "pdf", "nothing"),
        ("typst/paper.typ", "<< paper.title >>\n#nothing(1)", "pdf", "nothing"),
    ],
)
def test_a_faulty_template_is_reported_with_its_line(tmp_path, name, source, format, cause):
    with pytest.raises(InputError) as caught:
        render_with(tmp_path, name, source, format)
    assert cause in caught.value.cause
    assert (str(caught.value.file), caught.value.line) == (str(tmp_path / name), 2)


def test_a_copy_of_the_style_changes_the_pdf(tmp_path):
    style = (built_in() / "typst/style.typ").read_text(encoding="utf-8")
    style = style.replace("#words.page(number, count)", "Leaf #number of #count")
    assert "Leaf1of1" in pages(render_with(tmp_path, "typst/style.typ", style, "pdf"))[0]


def test_a_logo_needs_no_template(tmp_path, pdflatex):
    (tmp_path / "my logo.svg").write_text(LOGO, encoding="utf-8")
    renderer = Renderer(Look(logo=tmp_path / "my logo.svg"))
    md, tex, pdf, html = (renderer.render(knn_paper(), format, "s") for format in FORMATS)
    assert md["logo.png"].startswith(b"\x89PNG")
    assert b"data:image/png" in html["s.html"]
    assert b"/Image" in pdf["s.pdf"]
    assert "logo.png" in pdflatex(tex)[1]


@pytest.mark.parametrize("name", ["absent.png", "broken.png", "logo.docx"])
def test_a_bad_logo_is_named(tmp_path, name):
    for existing in ("broken.png", "logo.docx"):
        (tmp_path / existing).write_bytes(b"nonsense")
    with pytest.raises(InputError, match=name):
        Renderer(Look(logo=tmp_path / name)).render(knn_paper(), "html", "s")


def test_a_missing_folder_and_an_unknown_format_are_refused(tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        Renderer(Look(templates=tmp_path / "absent")).render(knn_paper(), "md", "s")
    with pytest.raises(InputError, match="did you mean `html`"):
        known_formats(["md", "htm"])


def test_the_environment_for_other_pages(tmp_path):
    source = '{{ a }}{{ b | blocks }}{{ c | inline }}{% include "html/content.css" %}'
    (tmp_path / "page.xml").write_text(source, encoding="utf-8")
    template = environment(Look(templates=tmp_path)).get_template("page.xml")
    page = template.render(a="<", b=[Paragraph("&")], c=Math("x"))
    assert page.startswith("&lt;<p>&amp;</p><math><mi>x</mi></math>")
    assert ".exgen math" in page


def test_a_fault_is_located_in_a_sheet_with_corner_codes_too(tmp_path):
    (tmp_path / "typst").mkdir()
    (tmp_path / "typst/paper.typ").write_text("Hello\n#unknown-function()")
    with pytest.raises(InputError, match="unknown variable") as raised:
        Renderer(Look(templates=tmp_path)).scannable([knn_paper()], [lambda *_: "X"])
    assert (raised.value.file.name, raised.value.line) == ("paper.typ", 2)


@pytest.mark.parametrize("solved", [False, True])
def test_what_speeds_up_our_own_template_changes_no_page(tmp_path, solved):
    (tmp_path / "typst").mkdir()
    (tmp_path / "typst/paper.typ").write_text('<% extends "exgen/typst/paper.typ" %>')
    paper = replace(awkward_paper(), is_solution=solved)
    paper = replace(paper, questions=(*knn_paper(solved=solved).questions, *paper.questions))
    ours, plain = (
        PdfDocument(Renderer(look).render(paper, "pdf", "s")["s.pdf"])
        for look in (Look(), Look(templates=tmp_path))
    )
    assert len(ours) > 2
    for first, second in zip(ours, plain, strict=True):
        assert first.render().to_pil() == second.render().to_pil()


@pytest.mark.parametrize(("format", "name"), [("pdf", "typst/paper.typ"), ("tex", "tex/paper.tex")])
def test_the_filter_answers_serves_solutions_too(tmp_path, format, name):
    (tmp_path / name).parent.mkdir()
    paper, printed = knn_paper(solved=True), []
    for boxes in (".grid | grid", " | answers"):
        source = f"<< paper.questions[0].parts[0]{boxes} >>"
        (tmp_path / name).write_text('#import "style.typ": *\n' * (format == "pdf") + source)
        file = Renderer(Look(templates=tmp_path)).render(paper, format, "s")[f"s.{format}"]
        printed.append(pages(file) if format == "pdf" else file)
    assert printed[0] == printed[1]
