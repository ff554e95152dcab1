import csv
import json
import os
import subprocess
import sys

import pytest
from pypdf import PdfReader

from exgen import InputError, Runner, build, check
from exgen.issuing.dealing import deal
from exgen.issuing.roster import numbered
from exgen.records.key import Key, load_key, save_key
from exgen.spec.loading import restore_quiz
from exgen.spec.source import Source

KNN = {"kind": "knn_classification"}
FEW = {"kind": "distance", "generate": {"features": [{"min": 0, "max": 2}] * 2}}
AWKWARD = "Zoë_O'Neil & 100%"


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def questions(built):
    return {sheet.student.id: sheet.questions for sheet in built.key.sheets}


def roster(tmp_path, *lines):
    path = tmp_path / "roster.csv"
    path.write_text("\n".join(("id,name", *lines)), encoding="utf-8")
    return path


def test_the_files_and_a_printed_key_that_earns_full_marks(tmp_path):
    quiz = {"title": "Test", "shuffle": True, "problems": [KNN, {"pick": 1, "from": [KNN, FEW]}]}
    names = roster(tmp_path, f"007,{AWKWARD}", "../x,Иван", "CON,Ελένη")
    build(quiz, tmp_path / "out", roster=names, seed=1)
    students, instructor = tmp_path / "out/students", tmp_path / "out/instructor"
    assert {path.stem for path in students.glob("*.pdf")} == {"007", "_x", "CON_"}
    assert {path.suffix for path in students.iterdir()} >= {".md", ".tex", ".html", ".pdf"}
    assert AWKWARD in PdfReader(students / "007.pdf").pages[0].extract_text()
    assert len(PdfReader(instructor / "print.pdf").pages) % 2 == 0
    assert not any(list(row.values())[1] for row in rows(instructor / "responses.csv"))
    key = load_key(tmp_path / "out")
    for sheet, row in zip(key.sheets, rows(instructor / "answers.csv"), strict=True):
        for number, variant in enumerate(sheet.variants(key.quiz), 1):
            marks = check(variant, {box: row[f"Q{number}.{box}"] for box in variant.boxes})
            assert marks.score == marks.max_score


def test_students_files_hold_no_answer_seed_or_other_student(tmp_path):
    spec = {"kind": "distance", "decimals": 5, "generate": {"features": [{"max": 900}] * 2}}
    built = build(spec, tmp_path, variants=2)
    first, second = built.key.sheets
    answer = first.variants(built.key.quiz)[0].printed_key()["distance"]

    def content(path):
        if path.suffix != ".pdf":
            return path.read_text(encoding="utf-8")
        pdf = PdfReader(path)
        return "".join(page.extract_text() for page in pdf.pages) + str(pdf.metadata)

    for format in ("md", "tex", "html", "pdf"):
        assert answer in content(tmp_path / f"instructor/solutions/1.{format}")
        own = content(tmp_path / f"students/1.{format}")
        assert not any(secret in own for secret in (answer, built.key.seed, second.private_code))
    holders = [p.name for p in tmp_path.rglob("*.*") if built.key.seed.encode() in p.read_bytes()]
    assert holders == ["key.json"]


def test_a_late_student_changes_nobody_elses_sheet(tmp_path):
    first = build(KNN, tmp_path / "out", roster=roster(tmp_path, "b,B", "c,C"), formats=["md"])
    form = tmp_path / "out/instructor/responses.csv"
    form.write_text("id,Q1.label\nb,A\n", encoding="utf-8")
    again = build(KNN, tmp_path / "out", roster=roster(tmp_path, "a,A", "c,Cee"), formats=["md"])
    assert again.added == 1
    assert again.key.sheets[0] == first.key.sheets[0]
    assert again.key.sheets[1].student.name == "Cee"
    assert questions(again)["c"] == questions(first)["c"]
    assert form.read_text(encoding="utf-8") == "id,Q1.label\nb,A\n"


@pytest.mark.parametrize(
    ("change", "options", "reason"),
    [
        ({"settings": {"k": 5}}, {}, r"`settings` changed \(k\)"),
        ({"ask": ["label"]}, {}, "not asked"),
        ({}, {"seed": 2}, "another seed"),
    ],
)
def test_an_issued_key_is_never_replaced(tmp_path, change, options, reason):
    build(KNN, tmp_path, variants=1, seed=1, formats=["md"])
    before = (tmp_path / "instructor/key.json").read_bytes()
    with pytest.raises(InputError, match=reason):
        build({**KNN, **change}, tmp_path, variants=1, formats=["md"], **options)
    assert (tmp_path / "instructor/key.json").read_bytes() == before


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"data": {"names": ["Ben", "Ann", "Cho"]}}, "`names` changed"),
        ({"settings": {"radius": 3}}, r"`settings` changed \(radius\)"),
    ],
)
def test_nor_is_one_whose_names_or_following_defaults_would_change(tmp_path, change, reason):
    table = {"rows": [[1], [2], [6]], "labels": list("AAB"), "query": [3]}
    spec = {
        "kind": "radius_neighbours",
        "settings": {"metric": {"each": ["euclidean", "squared_euclidean"]}},
        "data": table | {"names": ["Ann", "Ben", "Cho"]},
    }
    build(spec, tmp_path, variants=1, formats=["md"])
    edited = spec | {key: spec[key] | own for key, own in change.items()}
    with pytest.raises(InputError, match=reason):
        build(edited, tmp_path, variants=1, formats=["md"])


def test_the_settings_that_a_student_draws_do_not_change_the_total(tmp_path):
    spec = {
        "kind": "knn_classification",
        "settings": {"weights": {"choose": ["uniform", "inverse"]}},
    }

    def totals(folder, count):
        key = build(spec, tmp_path / folder, variants=count, formats=["md"], seed=1).key
        return {v.setup.marks for sheet in key.sheets for v in sheet.variants(key.quiz)}

    assert totals("new", 8) == totals("new", 9) == {4}
    # As exgen 0.1.0 stored it.
    uneven = restore_quiz(Source(spec))
    save_key(deal(Key(uneven, "1", ()), numbered(8), Runner()), tmp_path / "old")
    assert totals("old", 9) == {3, 4}


def test_too_few_variants(tmp_path):
    # Both gaps must be non-zero and not both 1, or Manhattan would pass for a missing root.
    with pytest.raises(InputError, match=r"only 20 distinct fair variants"):
        build(FEW, tmp_path, variants=30, seed=1, formats=["md"])
    assert not list(tmp_path.iterdir())
    built = build(FEW, tmp_path, variants=30, seed=1, formats=["md"], repeats=True)
    assert len({json.dumps(q) for q in questions(built).values()}) == 20


def test_versions_are_shared_in_turn(tmp_path):
    built = build(KNN, tmp_path, variants=5, versions=2, formats=["md"])
    assert [sheet.version for sheet in built.key.sheets] == list("ABABA")
    assert len({json.dumps(q) for q in questions(built).values()}) == 2


def test_private_codes_do_not_come_from_the_seed(tmp_path):
    a, b = (build(KNN, tmp_path / name, variants=1, seed=3, formats=["md"]) for name in "ab")
    assert questions(a) == questions(b)
    assert a.key.sheets[0].private_code != b.key.sheets[0].private_code


def test_spawned_workers_and_another_hash_seed_give_the_same_sheets(tmp_path):
    script = (
        "import exgen, exgen.parallel as p\n"
        "p._start_method, p._WORTHWHILE_SECONDS = lambda: 'spawn', {'spawn': 0}\n"
        f"exgen.build({KNN}, 'b', variants=6, seed=5, formats=['md'], runner=exgen.Runner(2))"
    )
    env = {**os.environ, "PYTHONHASHSEED": "17"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env, check=True, timeout=120)
    build(KNN, tmp_path / "a", variants=6, seed=5, formats=["md"], runner=Runner())
    assert rows(tmp_path / "a/instructor/answers.csv") == rows(
        tmp_path / "b/instructor/answers.csv"
    )


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 99}', "upgrade exgen"), ('{"format": 1, "se', "damaged")]
)
def test_an_unusable_key_is_explained(tmp_path, content, message):
    (tmp_path / "key.json").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_key(tmp_path)


@pytest.mark.parametrize(
    ("issued", "resaved"),
    [
        ("0012345,Al,", "12345,Al,"),
        ("123456789012,Al,", "1.23457E+11,Al,"),
        ("al@example.org,Al,", "12345,Al,al@example.org"),
    ],
)
def test_a_resaved_roster_gives_nobody_a_second_sheet(tmp_path, issued, resaved):
    def built(*lines):
        (roster := tmp_path / "roster.csv").write_text(
            "\n".join(("id,name,email", *lines)), "utf-8"
        )
        return build(KNN, tmp_path / "out", roster=roster, formats=["md"]).key.sheets

    (before,) = built(issued)
    after, late = built(resaved, "7,Bo,")
    assert (after.student.id, after.questions) == (before.student.id, before.questions)
    assert late.student.id == "7"
    with pytest.raises(InputError, match="`007` may be `7`"):
        built("007,Cy,")
    assert len(built("7,Bo,", "007,Cy,")) == 3


@pytest.mark.parametrize("rule", [{"decimals": 4}, {"significant_figures": 6}])
def test_building_again_may_not_ask_for_more_precision(tmp_path, rule):
    spec = {"kind": "distance", "data": {"a": [0, 0], "b": [2, 4]}}
    build(spec, tmp_path, variants=1, formats=["md"])
    with pytest.raises(InputError, match=r"4\.47 would now be wrong"):
        build(spec | rule, tmp_path, variants=2, formats=["md"])
    assert len(load_key(tmp_path).sheets) == 1
    [note] = build(spec | {"marks": 2}, tmp_path, variants=2, formats=["md"]).notes
    assert "`marks` changed" in note
