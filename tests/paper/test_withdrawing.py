"""Taking a wrong file out of the scans."""

import pytest

import exgen
from exgen.errors import InputError
from exgen.records.scans import ScannedPage, save_page, scanned_pages


def test_a_wrong_file_goes_whole_and_takes_no_other_page(tmp_path):
    folder = tmp_path / "quiz"
    exgen.build("garden-birds", out=folder, variants=1, formats=["html"])
    stored = [
        ("tax.pdf:1", 1, "no_code"), ("tax.pdf:2", 1, "foreign"), ("tax.pdf.jpg", 1, "no_code"),
        ("twice.jpg", 1, "no_code"), ("twice.jpg", 2, "no_code"),
    ]  # fmt: skip
    for n, (place, run, fault) in enumerate(stored):
        save_page(folder, ScannedPage(id=f"{n:020}", place=place, order=(run, n), fault=fault), {})
    graded = exgen.grade(folder, withdraw="tax.pdf")
    assert [query.place for query in graded.open_queries] == ["tax.pdf.jpg", *["twice.jpg"] * 2]
    assert len(list(folder.rglob("withdrawn/*.zip"))) == 2
    save_page(folder, ScannedPage(id="a" * 20, place="stack.pdf:1", order=(3, 0)), {})
    for name, cause in ("twice.jpg", "several scans"), ("stack.pdf", "pages of this quiz"):
        with pytest.raises(InputError, match=cause):
            exgen.grade(folder, withdraw=name)
    assert len(scanned_pages(folder)) == 4
