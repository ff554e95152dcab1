"""Dates, time limits and extensions, on a clock that the tests move."""

import csv
import sqlite3
from contextlib import ExitStack, closing
from datetime import datetime

import pytest
from click.testing import CliRunner

import exgen
from exgen.cli import main
from exgen.records.key import store_path
from exgen.records.site_store import opened, sheet_tag
from exgen.records.windows import GRACE_SECONDS
from exgen.web.sites import open_site

BOX = "Q1.distance"
# Berlin's clocks go from 02:00 to 03:00 on this night.
DATES = {"opens": "2024-03-31 01:00", "due": "2024-03-31 06:00", "timezone": "Europe/Berlin"}


class Course:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.now = folder, stack, 0

    def build(self, **dates):
        quiz = {"problems": [{"kind": "distance"}], **dates}
        self.key = exgen.build(quiz, self.folder, variants=2, seed=1, formats=["md"]).key

    def serve(self, **dates):
        self.build(**dates)
        self.app = self.stack.enter_context(open_site([self.folder], clock=lambda: self.now)).app
        return self.student(0), self.student(1)

    def student(self, index):
        return Student(self.app, self.key.sheets[index])

    def at(self, utc, later=0):
        self.now = datetime.fromisoformat(f"2024-03-31 {utc}Z").timestamp() + later

    def extend(self, *ids, **wishes):
        return exgen.extend(self.folder, *ids, **wishes, everyone=not ids, clock=self.clock)

    def do(self, action):
        return exgen.release(self.folder, action, clock=self.clock)

    def clock(self):
        return self.now

    def marked(self):
        return {r.student.id: r.script.answers[BOX] for r in exgen.grade(self.folder).marked}


class Student:
    def __init__(self, app, sheet):
        self.client, self.form = app.test_client(), {"sheet": sheet_tag(sheet), "page": "own"}
        self.client.post("/sign-in", data={"code": sheet.private_code})
        self.serial = 0

    def get(self, path="/"):
        return self.client.get(path, follow_redirects=True).text

    def post(self, path, **fields):
        return self.client.post(path, data=self.form | fields, follow_redirects=True)

    def saves(self, answer):
        self.serial += 1
        return not self.post("/save", serial=self.serial, **{BOX: answer}).json["unsaved"]


@pytest.fixture
def course(tmp_path):
    with ExitStack() as stack:
        yield Course(tmp_path, stack)


def test_no_question_is_seen_before_the_opening_or_the_start(course):
    student, _ = course.serve(**DATES, time_limit="45 min")
    for moment, said in ((-1, "Opens at 01:00 CET on Sunday, 31 March"), (0, "Start the clock")):
        course.at("00:00", moment)
        pages = [
            *map(student.get, ("/", "/receipt", "/marks")),
            student.post("/", **{BOX: "1"}).text,
        ]
        assert all(said in page and "Question 1" not in page for page in pages)
        assert student.post("/preview", **{BOX: "1"}).status_code == 403
        assert not student.saves("1")
        page = student.post("/start").text
    assert "Question 1" in page and "Your time ends at 01:45 CET" in page


def test_a_time_limit_runs_through_a_clock_change_and_a_restart(course):
    student, slow = course.serve(**DATES, time_limit="45 min")
    course.at("00:30")
    assert "ends at 03:15 CEST" in student.post("/start").text
    course.stack.close()
    student, slow = course.serve(**DATES, time_limit="45 min")
    course.at("01:00")
    student.post("/start")
    assert student.post("/save").json["left"] == 15 * 60
    course.at("01:15", GRACE_SECONDS - 1)
    assert student.saves("1")
    course.at("01:15", GRACE_SECONDS)
    assert not student.saves("2") and "Your draft was handed in" in student.get()
    course.at("03:50")
    assert "Only 10 min remain" in slow.get()
    assert "Due at 06:00 CEST" in slow.post("/start").text and slow.saves("3")
    # Nobody asks the site again, and the draft still goes in.
    assert course.marked() == {"1": "1", "2": "3"}
    with (course.folder / "results/marks.csv").open(encoding="utf-8-sig") as marks:
        received = [row["received"] for row in csv.DictReader(marks)]
    assert received == ["2024-03-31 03:15:29+02:00", "2024-03-31 05:50:00+02:00"]


@pytest.mark.parametrize("wish", [{"due": "31 March 2024 7am"}, {"extra": "1 h"}])
def test_an_extension_is_for_one_student_and_holds_back_solutions(course, wish):
    student, other = course.serve(**DATES)
    course.at("03:00")
    assert student.saves("1") and other.saves("2")
    course.marked()
    with pytest.raises(exgen.InputError, match="2 students can answer until Sun 2024-03-31 06:00"):
        course.do("release")
    course.at("04:30")
    course.extend("1", **wish)
    assert "Due at 07:00 CEST" in student.get()
    assert student.saves("3") and not other.saves("4")
    assert course.marked() == {"1": "3", "2": "2"}
    with pytest.raises(exgen.InputError, match="1 student can answer"):
        course.do("release")
    course.at("05:00", GRACE_SECONDS)
    assert course.do("release").released == 2
    with pytest.raises(exgen.InputError, match="have been released"):
        course.extend("2", due="2024-04-02")
    course.build(**DATES | {"due": "2024-04-02"})
    assert not other.saves("5")


def test_an_extension_outlasts_closing_by_hand_until_it_is_cancelled(course):
    student, other = course.serve()
    course.at("03:00")
    assert other.saves("2")
    course.extend("1", due="2024-04-01", timezone="Berlin")
    course.do("close"), course.marked(), course.do("open")
    with pytest.raises(exgen.InputError, match="outlasts the closing, for 1"):
        course.do("release")
    assert list(course.do("close").answering) == ["1"]
    assert student.saves("1") and not other.saves("3")
    course.extend("1", cancel=True)
    assert not student.saves("4") and course.marked() == {"1": "1", "2": "2"}


def test_extra_time_and_a_fresh_start(course):
    student, _ = course.serve(**DATES, time_limit=40)
    course.at("02:00")
    course.extend("1", extra="25%")
    assert "Time limit: 50 min" in student.get()
    assert "ends at 04:50" in student.post("/start").text and student.saves("77")
    course.at("03:00")
    assert course.extend("1", due="2024-04-01").windows["1"].phase == "closed"
    course.extend("1", restart=True)
    assert 'value="77"' in student.post("/start").text and "ends at 05:50" in student.get()


def test_the_latest_change_of_the_dates_holds(course):
    student, _ = course.serve(**DATES)
    course.at("03:00")
    course.extend(due="2024-03-31 09:00")
    course.build(**DATES)
    assert "Due at 09:00" in student.get()
    course.build(**DATES | {"due": "2024-03-31 08:00"})
    assert "Due at 08:00" in student.get()
    course.build(**DATES)
    assert "Due at 06:00" in student.get()


def test_the_command_changes_all_or_nothing(course):
    def run(*arguments):
        return CliRunner().invoke(main, ["extend", str(course.folder), *arguments]).output

    course.build()
    assert "no time zone" in run("1", "--due", "2999-01-01")
    assert "has passed" in run("1", "--due", "2020-01-01", "--timezone", "UTC")
    assert "no student here" in run("1", "3", "--extra", "5")
    assert "nobody is named" in run("--due", "2999-01-01")
    assert "no time limit" in run("1", "--extra", "5%")
    assert run() == "The class: no dates.\n"
    given = run("2", "--due", "2999-01-02 17:00", "--timezone", "UTC")
    assert "2: due Wed 2999-01-02 17:00 UTC if you close the quiz" in given and run() == given
    run("--all", "--due", "2999-01-01 17:00", "--time-limit", "1h", "--timezone", "New York")
    assert "before the class's" in run("1", "--due", "2999-01-01 9am")
    assert "1: due Tue 2999-01-01 17:30 EST; time limit 1 h 30 min." in run("1", "--extra", "50%")


def test_the_stored_times_keep_their_format(course):
    course.build(**DATES)
    with opened(store_path(course.folder)):
        pass
    with closing(sqlite3.connect(store_path(course.folder))) as database, database:
        row = sheet_tag(course.key.sheets[0]), 1711846800.0, None, None, 600.0
        database.execute("INSERT INTO allowances VALUES (?, ?, ?, ?, ?)", row)
        database.execute("""INSERT INTO state VALUES ('dates', '{"time_limit": ["None", 1200]}')""")
    student, _ = course.serve(**DATES)
    course.at("01:10")
    assert "Your time ends at 03:30 CEST" in student.get()
