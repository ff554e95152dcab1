import pytest
from support import variant_of
from web.serving import build

import exgen
from exgen.messages import find_language
from exgen.practice.codes import START, check_code, codes_on_sheet, read_code
from exgen.practice.library import bank_library

FORMATS = ("pdf", "html", "md", "tex")
PRINTED = "EXG1 IQNYHOYS 44Y5CKFV HLSHWAK5 BNQUGHCE DUCMKAU7 JX2EY4IF ZBEAAAAW"
PRINTED_WITH_CHOICES = (
    "EXG1 63BYHOYN 44Y5KAOE PQPRSYZS YQUEQ3Y4 AAW3IDD7 QA2B6FDK CI25KMOB AMK7I4UW L4AAUBFH "
    "QJ7QDNAJ GCBOPGCA TKBV2COK MWSQE3B6 ZO2MBYGF AKJUYEJ6 ETXU7QHN 7IQTLKNW SHAR3KL7 F6WQMJQO "
    "VSQRQEQR CRVOIJTW LCQSJI2P VIEM2MDA U6NH2JIM SRTWIJTY HQAKOJZ4 MXQAKUCL EUGAIYBW 4U2TCSAT "
    "LSVQP2UA Q6N6A4AP JHUWBA4Q 4IFVGR5K CINRGW2N YBAAAAA5"
)


def test_a_code_marks_as_its_problem_does():
    for exercise in bank_library().exercises.values():
        variant = exercise.variant(3)
        restored = read_code(check_code(variant))
        key = variant.printed_key()
        for answers in (key, {**key, variant.boxes[0]: "2"}):
            expected = exgen.check(variant, answers).to_json()
            assert exgen.check(restored, answers).to_json() == expected, exercise.name


@pytest.mark.parametrize(
    "spec",
    [
        {"settings": {"K": {"choose": [1, 5]}}},
        {
            "generate": {"features": ["Age", "Size"]},
            "ask": {"prediction": {"prompt": "{{ features[0] }}?"}},
        },
    ],
)
def test_a_code_opens_whatever_its_spec_spells_or_names(spec):
    variant = variant_of({"kind": "knn_regression", **spec})
    assert read_code(check_code(variant)).printed_key() == variant.printed_key()


def test_a_code_printed_by_an_earlier_version_still_reads():
    assert read_code(PRINTED.lower().replace("o", "0")).printed_key() == {"distance": "5.00"}


def test_so_does_one_for_a_number_asked_as_multiple_choice():
    variant = read_code(PRINTED_WITH_CHOICES)
    assert variant.printed_key() == {"distance": "A"}
    assert exgen.check(variant, {"distance": "C"}).parts["distance"].mistake == "manhattan_used"


def test_a_slip_is_located():
    groups = check_code(variant_of({"kind": "knn_classification"})).split()
    for place in range(1, len(groups)):
        slip = groups[place][:3] + ("A" if groups[place][3] != "A" else "B") + groups[place][4:]
        with pytest.raises(exgen.InputError, match=f"group {place} "):
            read_code(" ".join([*groups[:place], slip, *groups[place + 1 :]]))
        with pytest.raises(exgen.InputError, match="incomplete"):
            read_code(" ".join(groups[:place]))


def test_a_practice_sheet_carries_its_questions_in_every_format(tmp_path):
    key = build(tmp_path, 1, "practice", FORMATS)
    issued = [variant.printed_key() for variant in key.sheets[0].variants(key.quiz)]
    for suffix in FORMATS:
        codes = codes_on_sheet(tmp_path / "students" / f"1.{suffix}")
        assert [read_code(code).printed_key() for code in codes] == issued


def test_an_assessed_sheet_carries_none(tmp_path):
    build(tmp_path, 1)
    sheet = tmp_path / "students" / "1.md"
    assert START not in sheet.read_text(encoding="utf-8")
    with pytest.raises(exgen.InputError, match="no check codes"):
        codes_on_sheet(sheet)


@pytest.mark.parametrize("place", ["data", "generate"])
def test_a_code_cannot_name_a_file(place, tmp_path, monkeypatch):
    (table := tmp_path / "table.csv").write_text("x,y\n1,2\n3,5\n4,4\n6,1\n7,9\n2,8", "utf-8")
    named = {"data": {"CSV": str(table)}, "generate": {"sample": str(table)}}[place]
    spec = {"kind": "distance_matrix", "settings": {}, "working_decimals": 4, place: named}
    monkeypatch.setattr("exgen.practice.codes._spec", lambda variant: spec)
    with pytest.raises(exgen.InputError, match="cannot be opened"):
        read_code(check_code(None))


def test_errors_are_in_the_students_language():
    with pytest.raises(exgen.InputError, match="Prüfcode ist unvollständig"):
        read_code(PRINTED[:-18], find_language("de"))
