import re
from io import BytesIO

import pytest
from click.testing import CliRunner
from PIL import Image, ImageChops
from playwright.sync_api import expect
from pypdfium2 import PdfDocument
from web.browsing import PHONE, assert_accessible
from web.serving import server

import exgen
from exgen.cli import main
from exgen.web.preview.draft import Draft
from exgen.web.preview.sample import Selection
from exgen.web.preview.site import preview_app

PROBLEM = "kind: distance\ntitle: First\n"
FAULTY = "kind: distance\ntitle: First\nmarks: <b>many\n"


@pytest.fixture
def spec(tmp_path):
    (tmp_path / "own.yaml").write_text(PROBLEM)
    return tmp_path / "own.yaml"


def pictures(page):
    return re.findall(r'src="(/pages/.+?)"', page.text)


def words(draft):
    sample, fault = draft.show(Selection())
    assert fault is None
    return PdfDocument(sample.pdf)[0].get_textpage().get_text_range()


def save_by_renaming(path, text):
    path.with_suffix(".swp").write_text(text)
    path.with_suffix(".swp").replace(path)


def test_the_pictures_are_the_pages_that_build_prints_with_the_numbers_of_solve(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    client = preview_app(Draft("student-results", "de")).test_client()
    shown = {
        folder: [client.get(at).data for at in pictures(client.get(f"/?seed=7&show={view}"))]
        for view, folder in (("sheet", "students"), ("solution", "instructor/solutions"))
    }
    assert list(tmp_path.iterdir()) == []
    solved = exgen.solve("student-results", 7, language="de")
    monkeypatch.setattr("exgen.issuing.dealing.draw_variant", lambda *_, **__: solved)
    exgen.build("student-results", "out", variants=1, seed=7, formats=["pdf"], language="de")
    for folder, files in shown.items():
        printed = PdfDocument(tmp_path / "out" / folder / "1.pdf")
        assert len(files) == len(printed)
        ours, theirs = Image.open(BytesIO(files[0])), printed[0].render(2).to_pil()
        clear_of_codes = (0, ours.height // 4, ours.width, ours.height * 9 // 10)
        assert ours.crop(clear_of_codes).getextrema()[0] == (0, 255)
        assert not ImageChops.difference(ours, theirs).crop(clear_of_codes).getbbox()


def test_it_follows_every_file_even_one_that_is_still_missing(tmp_path):
    quiz, folder = tmp_path / "quiz.yaml", tmp_path / "parts"
    (tmp_path / "look").mkdir()
    quiz.write_text("templates: look\nproblems:\n  - parts/one.yaml\n")
    draft = Draft(str(quiz))
    sample, fault = draft.show(Selection())
    assert (sample, fault.error.line) == (None, 3)

    folder.mkdir()
    problem = "kind: knn_regression\nsettings: {k: 1}\ndata: {csv: rows.csv, query: [2]}\n"
    (folder / "one.yaml").write_text(problem)
    assert "rows.csv" in str(draft.show(Selection()).fault.error)
    for name in ("price", "value"):
        save_by_renaming(folder / "rows.csv", f"size,{name}\n1,10\n5,20\n9,40\n")
        assert name in words(draft)

    (folder / "one.yaml").write_text(problem + "story: '![A map](map.png)'\n")
    assert "map.png" in str(draft.show(Selection()).fault.error)
    Image.new("RGB", (4, 4)).save(folder / "map.png")
    assert "value" in words(draft)

    (tmp_path / "look" / "typst").mkdir()
    (tmp_path / "look" / "typst" / "paper.typ").write_text("Own page")
    assert words(draft).startswith("Own page")
    (tmp_path / "look" / "typst" / "paper.typ").write_text("Own page\n<< nothing >>")
    sample, fault = draft.show(Selection())
    assert sample and (fault.error.line, fault.lines[-1]) == (2, (2, "<< nothing >>"))


def test_an_unchanged_page_is_not_sent_and_other_sites_get_nothing(spec):
    client = preview_app(Draft(str(spec))).test_client()
    page = client.get("/?show=solution")
    stamp = re.search(r'data-stamp="(\w+)"', page.text)[1]
    assert client.get(f"/?show=solution&unless={stamp}").status_code == 204
    assert client.get(f"/?show=solution&seed=2&unless={stamp}").status_code == 200
    embedded = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}
    for address in ("/?show=solution", pictures(page)[0]):
        assert client.get(address, headers={"Host": "127.0.0.1:8002"}).status_code == 200
        for headers in ({"Host": "other.test"}, {"Host": "localhost.other.test:8002"}, embedded):
            assert client.get(address, headers=headers).status_code == 403
    assert client.get(pictures(page)[0].replace("/0.png", "/9.png")).status_code == 404


def test_a_wrong_name_is_refused_at_once():
    result = CliRunner().invoke(main, ["preview", "student-result"])
    assert result.exit_code == 2
    assert "did you mean `student-results`?" in result.output


def test_an_author_edits_with_the_browser_open(browser, spec):
    with server(spec, command="preview") as (address, process):
        assert address.startswith("http://127.0.0.1:")
        page = browser.new_page(viewport={**PHONE, "height": 400})
        page.goto(address)
        picture, alert = page.locator("#pages img").first, page.get_by_role("alert")
        page.evaluate("scrollTo(0, 120)")
        first = picture.get_attribute("src")

        spec.write_text(FAULTY)
        expect(alert.locator(".faulty")).to_have_text("3marks: <b>many")
        expect(alert.locator(".faulty + .cause")).to_contain_text("<b>many")
        assert picture.get_attribute("src") == first
        assert_accessible(page)

        save_by_renaming(spec, PROBLEM.replace("First", "Second"))
        expect(alert).to_be_empty()
        assert picture.get_attribute("src") != first
        page.keyboard.press("ArrowRight")
        expect(picture).to_have_attribute("alt", "Sheet for seed 2, page 1 of 1")
        assert page.evaluate("scrollY") == 120
        page.get_by_label("Solution", exact=True).check()
        expect(picture).to_have_attribute("alt", re.compile("Solution for seed 2"))

        process.terminate()
        expect(page.get_by_role("status")).to_contain_text("Not connected")
