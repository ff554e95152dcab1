"""The stored layout is checked against pictures of the pages."""

import csv
import shutil
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
import zxingcpp
from pypdf import PdfReader
from pypdfium2 import PdfDocument
from render.samples import pages

import exgen
from exgen.records.layouts import load_run, run_names
from exgen.records.page_codes import PageCode
from exgen.render.formats.page_codes import with_codes
from exgen.render.formats.pdf import Typesetter

PER_MM = 5
RELEASED = Path(__file__).with_name("look-0.1.0")
SMALL = {"problems": ["student-results"]}
QUIZ = {
    "problems": [
        "student-results",
        "lazy-or-model-based",
        "home-made-dissimilarity",
        {"kind": "distance_matrix", "figure": False},
        {"kind": "choose_k", "ask": ["predictions"], "generate": {"rows": 6}},
        {"kind": "written", "prompt": "Why?"},
    ],
    "large_print": ["7"],
}


def latest(folder):
    return load_run(folder, run_names(folder)[-1])


def picture(page):
    return page.render(scale=PER_MM * 25.4 / 72, grayscale=True).to_numpy().squeeze().copy()


def patch(image, x, y, width, height):
    left, top, right, bottom = (round(PER_MM * n) for n in (x, y, x + width, y + height))
    return image[top:bottom, left:right]


def assert_empty_frame(image, x, y, width, height):
    for across in (x, x + width):
        assert patch(image, across - 0.4, y + 1, 0.8, height - 2).min(axis=1).max() < 200
    for down in (y, y + height):
        assert patch(image, x + 1, down - 0.4, width - 2, 0.8).min(axis=0).max() < 200
    assert patch(image, x + 0.6, y + 0.6, width - 1.2, height - 1.2).min() == 255


def scanned(folder, file):
    """Reads each page as a scanner would, and gives the boxes found with their pages."""
    found = []
    for number, page in enumerate(PdfDocument(file), 1):
        image = picture(page)
        if image.min() == 255:
            continue
        symbols = zxingcpp.read_barcodes(image, zxingcpp.BarcodeFormat.QRCode)
        codes = {PageCode.read(symbol.text): symbol.position for symbol in symbols}
        assert sorted(code.corner for code in codes) == [0, 1, 2, 3]
        ((name, sheet, _),) = {code[:3] for code in codes}
        run = load_run(folder, name)
        for code, at in codes.items():
            layout = run.page(code)
            seen = [
                (p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
            ]
            errors = abs(np.array(seen) / PER_MM - layout.codes[code.corner].corners).max(axis=1)
            # The third corner has no finder pattern, so the reader can only estimate it.
            assert (errors <= (0.5, 0.5, 1.5, 0.5)).all()
        for box, area, option in layout.boxes:
            assert_empty_frame(image, *area)
            found.append((run.sheets[sheet].id, box, number, *area, option))
    return found


def key_of(folder):
    with (folder / "instructor/answers.csv").open(encoding="utf-8-sig") as file:
        return {row.pop("id"): row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scannable")
    (folder / "roster.csv").write_text("id,name\n007,Ada King\n008,Ben Okafor\n")
    exgen.build(QUIZ, folder, roster=folder / "roster.csv", seed=1, formats=["pdf"])
    return folder


def test_the_layout_is_what_the_print_file_shows(built):
    assert scanned(built, built / "instructor/print.pdf") == [b[:8] for b in exgen.layout(built)]


def test_a_screen_reader_meets_no_picture_without_a_description(built):
    def elements(node):
        node = node.get_object()
        if isinstance(node, dict):
            yield node
            node = [node["/K"]] if "/K" in node else []
        for child in node if isinstance(node, list) else ():
            yield from elements(child)

    found = list(elements(PdfReader(built / "students/008.pdf").root_object["/StructTreeRoot"]))
    assert "/Table" in {element.get("/S") for element in found}
    assert all("/Alt" in element for element in found if element.get("/S") == "/Figure")


def test_the_codes_leave_the_text_and_the_tags_halve_in_size():
    table = "#table(columns: 9, ..range(180).map(str))"
    content, _ = Typesetter({}, False).export(f"= One\n{table}#pagebreak()Two")
    coded = with_codes(content, [], [], [lambda page, corner: f"{page} {corner}"]).pdf
    old, new = (PdfReader(BytesIO(file), strict=True) for file in (content, coded))
    assert [p.extract_text() for p in old.pages] == [p.extract_text() for p in new.pages]
    assert len(coded) < len(content) / 2


def test_one_typesetter_takes_documents_that_differ_within_a_letter():
    typesetter = Typesetter({}, False)
    for letter in "₂ł":  # in UTF-8, of different lengths and with the same last byte
        source = f'#metadata("{letter}")<letter>'
        assert typesetter.export(source, "query(<letter>).first().value")[1] == letter


def test_every_answer_of_the_key_has_its_box_or_its_ticks(built):
    for student, answers in key_of(built).items():
        offered = {}
        for box in exgen.layout(built):
            if box.id == student:
                offered.setdefault(box.box, []).append(box.option)
        assert list(offered) == list(answers)
        ticked = {box for box, options in offered.items() if options != [None]}
        assert {"Q1.label", "Q2.choice", "Q3.violated"} < ticked
        assert "none" in offered["Q3.violated"]
        assert all(set(answers[box].split(", ")) <= set(offered[box]) for box in ticked)


def test_boxes_suit_a_hand_and_grow_in_large_print(built):
    large, usual = ([b for b in exgen.layout(built) if b.id == who] for who in ("007", "008"))
    assert all(b.width >= 18 and b.height >= 10 for b in usual if b.option is None)
    assert all(big.height > 1.5 * small.height for big, small in zip(large, usual, strict=True))
    assert (usual[-1].box, usual[-1].width > 150, usual[-1].height > 40) == (
        "Q6.answer",
        True,
        True,
    )
    assert all(b.x >= 20 and b.x + b.width <= 190.1 for b in large + usual)


def test_large_print_for_nobody_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(exgen.InputError, match="`3`, who is not one student"):
        exgen.build(SMALL | {"large_print": {"3": 14}}, tmp_path, variants=2)
    assert not list(tmp_path.iterdir())


def test_a_page_from_before_a_reprint_still_leads_to_its_boxes(tmp_path):
    exgen.build(SMALL, tmp_path, variants=1, formats=["pdf"])
    old = shutil.copy(tmp_path / "students/1.pdf", tmp_path / "old.pdf")
    before = [box[:8] for box in exgen.layout(tmp_path)]
    exgen.build(SMALL | {"layout": "compact"}, tmp_path, variants=3, print_only=True)
    exgen.build(SMALL, tmp_path, variants=3, formats=["md"])
    after = [box[:8] for box in exgen.layout(tmp_path)]
    assert scanned(tmp_path, old) == before != after[: len(before)]
    assert scanned(tmp_path, tmp_path / "instructor/print.pdf") == after
    assert {box[0] for box in after} == {"1", "2", "3"}


def test_an_answer_sheet_holds_every_box_on_a_leaf_of_its_own_with_a_name(tmp_path, built):
    quiz = QUIZ | {"answer_sheet": True, "large_print": []}
    exgen.build(quiz, tmp_path, versions=1, print_only=True)
    boxes = scanned(tmp_path, tmp_path / "instructor/print.pdf")
    assert {box[1] for box in boxes} == key_of(tmp_path)["A"].keys()
    (sheet,) = latest(tmp_path).sheets
    assert {box[2] for box in boxes} == {len(sheet.pages)} and len(sheet.pages) % 2
    last = PdfDocument(tmp_path / "instructor/print.pdf")[len(sheet.pages) - 1]
    assert_empty_frame(picture(last), *sheet.pages[-1].name)
    assert all(page.name for page in sheet.pages)
    assert not any(page.name for own in latest(built).sheets for page in own.pages)


@pytest.mark.parametrize("names", [["style.typ"], ["paper.typ"], ["style.typ", "paper.typ"]])
def test_a_released_template_builds_and_scans(tmp_path, names):
    (tmp_path / "typst").mkdir()
    for name in names:
        shutil.copy(RELEASED / "typst" / name, tmp_path / "typst")
    quiz = {"problems": ["lazy-or-model-based", "distance"], "templates": str(tmp_path)}
    exgen.build(quiz, tmp_path / "out", variants=1, print_only=True)
    boxes = scanned(tmp_path / "out", tmp_path / "out/instructor/print.pdf")
    assert [box[-1] for box in boxes] == ["A", "B", "C", "D", None]


def test_the_codes_are_drawn_on_whatever_page_a_template_sets(tmp_path):
    (tmp_path / "typst").mkdir()
    page = '#set page("a5", flipped: true, fill: white, foreground: text(red)[Draft])'
    (tmp_path / "typst/paper.typ").write_text(f"{page}\nHello")
    exgen.build(SMALL | {"templates": str(tmp_path)}, tmp_path / "out", variants=2, print_only=True)
    assert scanned(tmp_path / "out", tmp_path / "out/instructor/print.pdf") == []
    assert [page[:2] for s in latest(tmp_path / "out").sheets for page in s.pages] == [
        (210, 148)
    ] * 2


def test_the_author_sets_the_room_for_working(tmp_path):
    def gap(lines):
        ask = {"neighbours": {"working_lines": lines}, "label": {}}
        quiz = {"problems": [{"problem": "student-results", "ask": ask}], "layout": "compact"}
        exgen.build(quiz, tmp_path, variants=1, print_only=True)
        first, second, *_ = exgen.layout(tmp_path)
        return second.y - first.y

    assert gap(12) - gap(2) == pytest.approx(10 * 1.8 * 10 * 25.4 / 72, abs=0.1)


@pytest.mark.parametrize(("layout", "most"), [("spacious", 16), ("compact", 8)])
def test_the_unit_exam_has_no_page_with_one_box(tmp_path, layout, most):
    quiz = exgen.load_quiz("unit-exam").with_options(layout=layout)
    exgen.build(quiz, tmp_path, variants=1, seed=2, print_only=True)
    (sheet,) = latest(tmp_path).sheets
    assert len(sheet.pages) <= most
    assert all(len({box.box for box in page.boxes}) != 1 for page in sheet.pages)


def test_the_first_question_starts_under_the_title(tmp_path):
    quiz = {"paper": "letter", "problems": [{"kind": "kd_tree"}]}
    exgen.build(quiz, tmp_path, variants=1, seed=1, print_only=True)
    assert latest(tmp_path).sheets[0].pages[0].boxes


def test_a_first_question_whose_boxes_do_not_fit_leaves_them_to_the_next_page(tmp_path):
    exgen.build("shirt-sizes", tmp_path, variants=1, seed=1, print_only=True)
    first = PdfDocument(tmp_path / "instructor/print.pdf")[0]
    assert "Question 1" in first.get_textpage().get_text_bounded()


def test_a_practice_sheet_links_to_each_question(tmp_path):
    quiz = SMALL | {"mode": "practice", "practice_site": "https://example.edu/ml"}
    exgen.build(quiz, tmp_path, variants=1, print_only=True)
    both = map(picture, PdfDocument(tmp_path / "instructor/print.pdf"))
    read = [symbol.text for image in both for symbol in zxingcpp.read_barcodes(image)]
    assert sum(text.startswith("https://example.edu/ml/check/EXG1-") for text in read) == 1
    assert "tocheckquestion1" in "".join(pages((tmp_path / "instructor/print.pdf").read_bytes()))


def test_the_stored_format_and_the_codes_are_pinned(tmp_path):
    (tmp_path / "instructor/layouts").mkdir(parents=True)
    (tmp_path / "instructor/key.json").touch()
    page = '[210,297,[[7,7,10.5,10.5]],[["Q1.label",[30,40,4.5,4.5],"B"]],[20,30,170,12]]'
    stored = tmp_path / "instructor/layouts/00001-AB12CD.json"
    stored.write_text(f'{{"format":1,"sheets":[["s1",[{page}]],["s2",[{page}]]]}}')
    assert list(exgen.layout(tmp_path))[1] == (
        "s2",
        "Q1.label",
        3,
        30,
        40,
        4.5,
        4.5,
        "B",
        "print.pdf",
    )
    assert PageCode.read("XAB12CD001000A3") == PageCode("AB12CD", 36, 10, 3)
    assert PageCode("AB12CD", 36, 10, 3).payload == "XAB12CD001000A3"
    stored.write_text(stored.read_text()[:-9])
    with pytest.raises(exgen.InputError, match="the layout is damaged"):
        exgen.layout(tmp_path)


def test_a_question_starts_under_the_last_boxes_of_the_one_before(tmp_path):
    exgen.build("demo-quiz", tmp_path, variants=1, seed=1, print_only=True)
    second_page = {own.box.partition(".")[0] for own in exgen.layout(tmp_path) if own.page == 2}
    assert second_page == {"Q1", "Q2"}
