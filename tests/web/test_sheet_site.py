import csv
import os
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from click.testing import CliRunner
from web.serving import build, hidden_fields, right_answers, server

import exgen
from exgen.cli import main
from exgen.records.key import store_path
from exgen.records.site_store import opened, sheet_tag
from exgen.web.quiz import private_codes
from exgen.web.sites import open_site


class Student:
    def __init__(self, app, sheet):
        self.client, self.tag = app.test_client(), sheet_tag(sheet)
        assert self.client.post("/sign-in", data={"code": sheet.private_code}).status_code == 303

    def post(self, answers, do="submit", path="/", **options):
        """From a page that has just been fetched, with these answers and no others."""
        data = {**hidden_fields(self.get()), **answers, "sheet": self.tag, "do": do}
        return self.client.post(path, data=data, follow_redirects=True, **options)

    def get(self, path="/"):
        return self.client.get(path, follow_redirects=True).text


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def scores(folder):
    return {r.student.id: r.score for r in exgen.grade(folder, feedback=False).marked}


def test_the_last_submission_is_graded(quiz_app, key, tmp_path):
    first, second = (Student(quiz_app, sheet) for sheet in key.sheets[:2])
    right = right_answers(key, key.sheets[0])
    first.post({"Q1.label": "A"})
    assert "Receipt 2" in first.post(right).text
    assert "Receipt 2" in first.post(right).text
    assert "Every box is empty" in first.post({}).text
    own = right_answers(key, key.sheets[1])
    second.post(own)
    second.post({"Q1.label": own["Q1.label"]})
    assert scores(tmp_path) == {"1": 8, "2": 1}


def test_nothing_is_marked_or_revealed_before_release(quiz_app, key, monkeypatch):
    monkeypatch.setattr(exgen.Variant, "key", property(lambda _: pytest.fail("the key was read")))
    student = Student(quiz_app, key.sheets[0])
    asked = {"Q1.distances.1": "2sqrt5", "Q3.distance": "A", "shown": "step:Q1.label"}
    pages = [student.post(asked, do).text for do in ("submit", "check", "solution:Q1")]
    pages += map(student.get, ("/", "/receipt", "/marks"))
    for page in pages:
        assert "2√5 ≈ 4.47" in page
        assert not re.search(r"Marks:|orrect<|Answer:|solution|EXG1", page)
        assert key.sheets[0].private_code not in page
    preview = student.post({"Q1.distances.1": "1,234"}, path="/preview")
    assert preview.json == {"text": "1234 or 1.234", "readable": True}


@pytest.mark.parametrize("path", ["/own", "/problem/fruit-sorter/1", "/instructor/key.json"])
def test_an_assessed_site_has_no_other_pages(quiz_app, path):
    assert quiz_app.test_client().get(path).status_code == 404


def test_text_stays_text(quiz_app, key):
    student = Student(quiz_app, key.sheets[0])
    receipt = student.post({"Q1.label": '"><b>Zoë'})
    for page in (receipt.text, student.get()):
        assert "&#34;&gt;&lt;b&gt;Zoë" in page and "<b>" not in page and "<quiz>" not in page
    assert "script-src 'self';" in receipt.headers["Content-Security-Policy"]


def test_drafts_merge_and_are_handed_in_at_closing(quiz_app, key, tmp_path):
    right = right_answers(key, key.sheets[0])
    student = Student(quiz_app, key.sheets[0])
    blank = hidden_fields(student.get())
    for box in ("Q1.label", "Q3.distance"):
        assert student.client.post("/", data={**blank, box: right[box]}).status_code == 303
    assert f'value="{right["Q3.distance"]}" checked' in Student(quiz_app, key.sheets[0]).get()
    assert exgen.grade(tmp_path, feedback=False).needs_review

    assert "1 of 3 submitted (1 by a draft" in run("release", tmp_path, "--close").output
    assert "Your draft was handed in" in student.get()
    late = student.post({"Q1.neighbours": "7, 7, 7"})
    assert late.status_code == 409 and "7, 7, 7" in late.text
    assert scores(tmp_path) == {"1": 2}
    run("release", tmp_path, "--open")
    assert "Receipt" in student.post(right).text


@pytest.mark.parametrize("who", [0, 1])
def test_held_answers_are_merged_for_their_owner_only(quiz_app, key, who):
    form = {**hidden_fields(Student(quiz_app, key.sheets[0]).get()), "Q1.neighbours": "2, 4, 6"}
    Student(quiz_app, key.sheets[0]).post({"Q1.label": "from the phone"}, "save")
    without_cookie = quiz_app.test_client()
    held = without_cookie.post("/", data=form)
    assert held.status_code == 403
    mistyped = without_cookie.post("/sign-in", data={**hidden_fields(held.text), "code": "AB<D"})
    assert 'value="AB&lt;D"' in mistyped.text
    again = {**hidden_fields(mistyped.text), "code": key.sheets[who].private_code}
    if without_cookie.post("/sign-in", data=again).status_code == 307:
        without_cookie.post("/", data=again)
    page = without_cookie.get("/").text
    assert ['value="2, 4, 6"' in page, 'value="from the phone"' in page] == [who == 0] * 2

    without_cookie.post("/sign-out")
    for path in ("/", "/sign-in"):
        replayed = without_cookie.post(path, data=again, follow_redirects=True).text
        assert "Private code" in replayed
        assert "2, 4, 6" not in replayed and again["code"] not in replayed


def test_signing_out_ends_that_session_alone(quiz_app, key):
    library, phone = (Student(quiz_app, key.sheets[0]) for _ in range(2))
    form = hidden_fields(library.get())
    signed_in = library.client.post("/sign-in", data={"code": key.sheets[0].private_code})
    copy = {"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0]}
    other = quiz_app.test_client(use_cookies=False)
    assert "Your sheet" in other.get("/", headers=copy).text
    library.client.post("/sign-out", data={**form, "Q1.label": "typed last"})
    assert "Private code" in other.get("/", headers=copy).text
    assert other.post("/save", data=form, headers=copy).json == {"ended": True}
    assert "typed last" in phone.get()


@pytest.mark.parametrize("field", [{"seen": "[1]"}, {"seen": "{"}, {"serial": "9" * 5000}])
def test_a_garbled_form_is_refused(quiz_app, key, field):
    assert Student(quiz_app, key.sheets[0]).post(field).status_code == 400


def test_a_receipt_words_each_choice(quiz_app, key):
    student = Student(quiz_app, key.sheets[0])
    wording = re.search(r'name="Q3.distance" value="B"> <span>(.*?)</span></label>', student.get())
    assert len(wording[1]) > len("B. ") and wording[1] in student.post({"Q3.distance": "B"}).text


def test_feedback_quotes_without_backticks(quiz_app, key, tmp_path):
    Student(quiz_app, key.sheets[0]).post({"Q1.distances.1": "1/0"})
    exgen.grade(tmp_path)
    [page] = [path.read_text("utf-8") for path in tmp_path.glob("results/feedback/*.html")]
    assert "the word “undefined”" in page and "`" not in page.partition("<body")[2]


@pytest.mark.parametrize(
    "headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://localhost:1"}]
)
def test_forms_from_other_sites_are_refused(quiz_app, key, headers):
    student = Student(quiz_app, key.sheets[0])
    assert student.post({"Q1.label": "A"}, headers=headers).status_code == 403
    assert "You have not submitted" in student.get("/receipt")


@pytest.mark.parametrize("size", [5001, 600_000])
def test_too_much_text_is_refused(quiz_app, key, size):
    assert Student(quiz_app, key.sheets[0]).post({"Q1.label": "A" * size}).status_code == 413


def test_a_failed_write_is_not_acknowledged(quiz_app, key, tmp_path):
    student = Student(quiz_app, key.sheets[0])
    with closing(sqlite3.connect(store_path(tmp_path))) as database:
        database.execute("ALTER TABLE submissions RENAME from_draft TO other")
        page = student.post({"Q1.neighbours": "2, 4, 6"})
        assert page.status_code == 503 and "not saved" in page.text
        database.execute("ALTER TABLE submissions RENAME other TO from_draft")
    again = student.client.post("/", data=hidden_fields(page.text), follow_redirects=True).text
    assert "Receipt 1" in again and "2, 4, 6" in again


@pytest.mark.skipif(os.name == "nt", reason="a folder with an open file cannot be renamed")
def test_a_folder_renamed_and_renamed_back(tmp_path):
    folder, away = tmp_path / "quiz", tmp_path / "away"
    key = build(folder)
    right = right_answers(key, key.sheets[0])
    with open_site([folder]) as site:
        student = Student(site.app, key.sheets[0])
        student.post({"Q1.label": right["Q1.label"]}, "save")
        folder.rename(away)
        assert student.post(right).status_code == 503 and not folder.exists()
        away.rename(folder)
        assert "Draft saved" in student.get() and "Receipt 1" in student.post(right).text
    assert scores(folder) == {"1": 8}


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE submissions SET answers='{'",
        "UPDATE submissions SET answers='[1]'",
        "UPDATE submissions SET answers=CAST(x'ff' AS TEXT)",
        "UPDATE submissions SET time='noon'",
        "DROP TABLE drafts",
        b"",
        *range(0, 13 * 4096, 3 * 4096),
    ],
)
def test_a_damaged_database_is_a_clear_error(key, tmp_path, damage):
    path = store_path(tmp_path)
    with opened(path) as store:
        store.submit(key.sheets[0], {"Q1.label": "A"})
    if isinstance(damage, bytes):
        path.write_bytes(damage)
    elif isinstance(damage, int):
        with path.open("r+b") as file:
            file.seek(damage)
            file.write(b"\xff" * 200)
    else:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(damage)
    for result in (run("grade", tmp_path), run("release", tmp_path, "--status")):
        assert result.exit_code == 2 and "submissions.sqlite3: is damaged" in result.output


def test_a_database_of_format_1_goes_on_where_it_stopped(key, tmp_path):
    sheet = key.sheets[0]
    released = Path(__file__).parents[1] / "issuing" / "released" / "format-1"
    with closing(sqlite3.connect(store_path(tmp_path))) as database, database:
        database.executescript((released / "submissions.sql").read_text("utf-8"))
        draft = sheet_tag(sheet), '{"Q1.label": "old draft"}'
        database.execute("INSERT INTO drafts VALUES (?, '1', 0, ?)", draft)
        before = database.execute("SELECT * FROM submissions").fetchall()
    with open_site([tmp_path]) as site:
        student = Student(site.app, sheet)
        assert 'value="old draft"' in student.get()
        assert "Receipt 2" in student.post({"Q1.label": "new"}).text
    with closing(sqlite3.connect(store_path(tmp_path))) as database:
        assert database.execute("PRAGMA user_version").fetchall() == [(2,)]
        assert database.execute("SELECT * FROM submissions").fetchall()[:1] == before


def test_wrong_codes_do_not_lock_out_the_class(quiz_app, key):
    client = quiz_app.test_client()
    codes = [f"{n:04}-AAAA-AAAA" for n in range(private_codes.MOST_WRONG_PER_ADDRESS + 1)]
    statuses = [client.post("/sign-in", data={"code": code}).status_code for code in codes]
    assert statuses == [403] * private_codes.MOST_WRONG_PER_ADDRESS + [429]
    typed = " " + key.sheets[0].private_code.lower().replace("-", " – ")
    response = client.post("/sign-in", data={"code": typed}, base_url="https://localhost")
    assert response.status_code == 303
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(response.headers["Set-Cookie"].split("; "))


def test_guesses_at_one_code_are_limited_from_any_address(key):
    now = 0
    door, code = private_codes.PrivateCodes(lambda: now), key.sheets[0].private_code
    find = {private_codes.plain_code(code): key.sheets[0]}.get
    for n in range(private_codes.MOST_WRONG_PER_CODE):
        assert door.admit(code[:-1] + "0", f"address {n}", find) is None
    with pytest.raises(private_codes.TooManyTries):
        door.admit(code, "another", find)
    now = private_codes.WINDOW_SECONDS
    assert door.admit(code, "another", find).student.id == "1"


def test_a_late_student_can_sign_in(quiz_app, key, tmp_path):
    early = Student(quiz_app, key.sheets[0])
    late = Student(quiz_app, build(tmp_path, 4).sheets[3])
    assert all("Receipt" in student.post({"Q1.label": "A"}).text for student in (early, late))


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be deleted")
def test_a_folder_built_anew_gets_the_new_answers(quiz_app, key, tmp_path):
    Student(quiz_app, key.sheets[0]).post({"Q1.label": "A"})
    shutil.rmtree(tmp_path)
    anew = build(tmp_path)
    Student(quiz_app, anew.sheets[1]).post(right_answers(anew, anew.sheets[1]))
    assert scores(tmp_path) == {"2": 8}


def test_answers_to_another_build_are_not_marked(quiz_app, key, tmp_path):
    Student(quiz_app, key.sheets[0]).post({"Q1.label": "A"})
    build(tmp_path / "other")
    graded = exgen.grade(tmp_path / "other", tmp_path / "instructor" / "submissions.sqlite3")
    assert not graded.marked and "another build" in graded.queries[0].issue


def test_released_marks_are_the_graded_ones(quiz_app, key, tmp_path):
    students = [Student(quiz_app, sheet) for sheet in key.sheets]
    right = right_answers(key, key.sheets[0])
    students[0].post({**right, "Q1.label": "the first one"})
    assert "run `exgen grade` first" in run("release", tmp_path).output
    assert run("grade", tmp_path).exit_code == 1
    students[1].post(right_answers(key, key.sheets[1]))
    assert "answers on the site changed after grading" in run("release", tmp_path).output
    assert not exgen.release(tmp_path, "status").is_closed

    run("grade", tmp_path)
    assert "Withheld for review: 1." in run("release", tmp_path).output
    assert "still looking" in students[0].get("/marks")
    assert "8 of 8" in students[1].get("/marks")
    assert "no mark" in students[2].get("/marks")
    assert students[2].post({"Q1.label": "A"}).status_code == 409

    review = tmp_path / "results" / "review.csv"
    rows = list(csv.DictReader(review.read_text(encoding="utf-8-sig").splitlines()))
    with review.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({**row, "mark": "0.5"} for row in rows)
    assert "was changed after grading" in run("release", tmp_path).output
    assert run("grade", tmp_path).exit_code == run("release", tmp_path).exit_code == 0
    assert "7.5 of 8" in students[0].get("/marks")

    assert run("release", tmp_path, "--open").exit_code == 2
    run("release", tmp_path, "--withdraw")
    assert "7.5 of 8" not in students[0].get("/marks")


def test_a_practice_build_gives_feedback_at_once(tmp_path):
    key = build(tmp_path, mode="practice")
    with open_site([tmp_path]) as site:
        page = Student(site.app, key.sheets[0]).post(right_answers(key, key.sheets[0]), "check")
    assert page.text.count("All correct") == 5
    assert scores(tmp_path) == {"1": 8}


def test_photocopied_versions_are_not_served(tmp_path):
    exgen.build({"kind": "distance"}, tmp_path, versions=2, formats=["md"])
    assert "share a private code" in run("serve", tmp_path).output


def test_acknowledged_submissions_survive_a_kill(tmp_path):
    key, acknowledged = build(tmp_path, 24), []

    def submit(sheet):
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        form = {**right_answers(key, sheet), "sheet": sheet_tag(sheet), "do": "submit"}
        try:
            browser.open(f"{address}sign-in", urlencode({"code": sheet.private_code}).encode(), 30)
            if b"Receipt" in browser.open(address, urlencode(form).encode(), 30).read():
                acknowledged.append(sheet.student.id)
        except (OSError, HTTPException):
            return
        if len(acknowledged) >= 8:
            process.kill()

    with server(tmp_path) as (address, process), ThreadPoolExecutor(4) as pool:
        list(pool.map(submit, key.sheets))
    assert address.startswith("http://127.0.0.1:") and 8 <= len(acknowledged) < 24
    assert scores(tmp_path).items() >= dict.fromkeys(acknowledged, 8).items()
