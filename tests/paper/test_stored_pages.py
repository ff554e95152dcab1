"""A page as format 1 stores it must open in every later version."""

from typing import get_args
from zipfile import ZipFile

import pytest

import exgen
from exgen.classroom.reasons import ON_A_SCAN
from exgen.records.scans import BoxReading, Doubt, ScannedPage, picture_of, scanned_pages

ID = "0123456789abcdef0123"
FORMAT_1 = (
    '{"format":1,"id":"0123456789abcdef0123","place":"stack.pdf:14","order":[1,13],"fault":"",'
    '"run":"4KLM9K","sheet":0,"number":2,"boxes":{"Q1.distance":["3.61","unsure"]},'
    '"has_ink":true,"is_fully_read":true}'
)


def test_format_1_opens_and_a_damaged_page_is_named(tmp_path):
    (scans := tmp_path / "instructor" / "scans").mkdir(parents=True)
    (tmp_path / "instructor" / "key.json").touch()
    with ZipFile(scans / f"{ID}.zip", "w") as stored:
        for name, content in {"page.json": FORMAT_1, "page.jpg": "whole", "0.jpg": "box"}.items():
            stored.writestr(name, content)
    [page] = scanned_pages(tmp_path)
    assert (page.number, page.boxes) == (2, {"Q1.distance": BoxReading("3.61", "unsure")})
    assert picture_of(tmp_path, page.picture(0)) == b"box"
    assert picture_of(tmp_path, page.picture(0), whole_page=True) == b"whole"
    with pytest.raises(KeyError):
        picture_of(tmp_path, "../key")
    (scans / f"{ID}.zip").write_bytes(b"PK")
    with pytest.raises(exgen.InputError, match="is damaged"):
        scanned_pages(tmp_path)


def test_every_stored_code_has_its_sentence():
    faults = get_args(ScannedPage.model_fields["fault"].annotation)
    assert {*get_args(Doubt), *faults} == {"", *ON_A_SCAN}
