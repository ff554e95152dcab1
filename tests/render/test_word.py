import re
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from PIL import Image

import exgen
from exgen.cli import main
from exgen.document import Code, Handout, Look, Math, Paragraph, Strong, Table
from exgen.document.tex import SYMBOLS, WITH_ARGUMENT
from exgen.practice.codes import codes_on_sheet
from exgen.render.formats import word
from exgen.render.maths.office import office_tex
from exgen.render.renderer import Renderer

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
MARKUP = r"![a](b.png) <b>&amp; `x`{=openxml} [y]{.box} $z$ a|b \ *c* -- 'd'"


def part(path, name="document"):
    with ZipFile(path) as archive:
        return fromstring(archive.read(f"word/{name}.xml"))


def words(element):
    return "".join(run.text or "" for run in element.iter(f"{W}t"))


def boxes(document):
    return [
        words(paragraph).strip()
        for paragraph in document.iter(f"{W}p")
        if any("AnswerBox" in style.get(f"{W}val") for style in paragraph.iter(f"{W}pStyle"))
    ]


def media(path):
    with ZipFile(path) as archive:
        return [name for name in archive.namelist() if "/media/" in name]


def rendered(tmp_path, *blocks):
    files = Renderer().render(Handout("Title", blocks), "docx", "one")
    (tmp_path / "one.docx").write_bytes(files["one.docx"])
    return part(tmp_path / "one.docx")


def test_no_page_breaks_inside_a_row(tmp_path):
    document = rendered(tmp_path, Table(("a",), (("1",), ("2",))))
    assert len(list(document.iter(f"{W}cantSplit"))) == 2


def test_a_build_has_equations_tables_figures_and_boxes(tmp_path):
    Image.new("RGB", (40, 20), "red").save(tmp_path / "logo.png")
    Image.new("RGB", (40, 20), "blue").save(tmp_path / "map.png")
    story = f"![A map]({(tmp_path / 'map.png').as_posix()})"
    quiz = {
        "mode": "practice",
        "language": "de",
        "paper": "letter",
        "logo": str(tmp_path / "logo.png"),
        "large_print": ["1"],
        "problems": [{"kind": "distance_matrix", "story": story}],
    }
    out = tmp_path / "out"
    key = exgen.build(quiz, out, variants=1, seed=1, formats=["docx"]).key
    path = out / "students" / "1.docx"
    sheet, solution = part(path), part(out / "instructor" / "solutions" / "1.docx")
    answers = list(key.sheets[0].variants(key.quiz)[0].printed_key().values())
    assert boxes(solution) == answers
    assert boxes(sheet) == [""] * len(answers)
    assert sheet.find(f".//{M}rad") is None and solution.find(f".//{M}rad") is not None
    assert len(media(path)) == 3
    assert words(sheet.find(f".//{W}tbl")).startswith("Zeile")
    assert sheet.find(f".//{W}pgSz").get(f"{W}w") == "12240"
    assert part(path, "styles").find(f".//{W}sz").get(f"{W}val") == "36"
    assert key.sheets[0].code in words(part(path, "footer1"))
    assert answers[0] in words(part(out / "instructor" / "answer-key.docx"))

    notes = exgen.build(quiz, out, variants=2, formats=["md"]).notes
    assert "students/*.docx" in " ".join(notes)
    assert codes_on_sheet(path) == codes_on_sheet(path.with_suffix(".md"))
    assert "(a) " in CliRunner().invoke(main, ["practice", str(path)]).output


def test_text_stays_text(tmp_path):
    content = MARKUP, Code(MARKUP), Strong(MARKUP)
    table = Table(content, (content,), highlight=frozenset({0}))
    document = rendered(tmp_path, *map(Paragraph, content), Paragraph("1. x"), table)
    found = [words(paragraph) for paragraph in document.iter(f"{W}p")]
    assert found == ["Title", *[MARKUP] * 3, "1. x", *[MARKUP] * 6]


def test_pandoc_reads_no_file_that_a_template_names(tmp_path):
    Image.new("RGB", (4, 4)).save(private := tmp_path / "private.png")
    (tmp_path / "md").mkdir()
    (tmp_path / "md" / "handout.md").write_text(f"![Left out]({private.as_posix()})")
    renderer = Renderer(Look(templates=tmp_path))
    (made := tmp_path / "a.docx").write_bytes(
        renderer.render(Handout("", ()), "docx", "a")["a.docx"]
    )
    assert (media(made), words(part(made))) == ([], "Left out")


def test_all_the_maths_that_authors_may_write_becomes_equations(tmp_path):
    formulas = [rf"a \{name} b" for name in SYMBOLS] + [rf"\{name}{{a}}" for name in WITH_ARGUMENT]
    formulas += [
        r"\begin{aligned} a &= (b)^2 \\ &= c \end{aligned}",
        r"\begin{cases} 1 & x > 0 \\ 0 & \text{else} \end{cases}",
        r"\text{Makro-} F_1 + \text{a\_b \$ (c)} + 0{,}5^2",
        r"\bigl[0, 1\bigr) \left(a \middle| b\right) x^* y^+ \sqrt[3]{z} \not= \%",
    ]
    document = rendered(tmp_path, *(Paragraph(Math(tex)) for tex in formulas))
    assert words(document).strip() == "Title"
    assert len(list(document.iter(f"{M}oMath"))) >= len(formulas)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("(a-b)^2", r"\left(a-b\right)^2"),
        ("P(a|b)", r"P\left(a{\text{|}}b\right)"),
        (r"\frac{(a}{b)}", r"\frac {{\text{(}}a}{b{\text{)}}}"),
        (r"\left(|a|\right)", r"\left(\left|a\right|\right)"),
        (r"\log_2 0", r"\log _{2}0"),
        ("= 0{,}5", "\\text{\u200b}={\\text{0,5}}"),
    ],
)
def test_brackets_and_signs_are_whole_for_libreoffice(tex, expected):
    assert office_tex(tex) == expected


def test_without_the_extra_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(word, "find_spec", lambda name: None)
    with pytest.raises(exgen.InputError, match=re.escape('pip install "exgen-knn[word]"')):
        exgen.build("distance", tmp_path, variants=1, formats=["md", "docx"])
    assert not list(tmp_path.rglob("key.json"))
