"""Whose sheet a person gets, and what ends up in the gradebook."""

import csv
import json
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from lti.conftest import QUIZ
from lti.mock_lms import INSTRUCTOR, LTI

import exgen
from exgen.errors import InputError
from exgen.lms.lti import scores
from exgen.lms.lti.tool import opened_tool
from exgen.records.key import key_path, load_key, store_path
from exgen.records.site_store import opened
from exgen.web.lti import seating, site
from exgen.web.quiz import builds


def number(value):
    return {LTI + "lis": {"person_sourcedid": value}}


def test_a_class_that_clicks_at_once_gets_a_sheet_each(campus):
    before = load_key(campus.build)
    users = [f"user{n}" for n in range(6)] * 2
    with ThreadPoolExecutor(6) as pool:
        sheets = list(pool.map(campus.sheet_of, sorted(users)))
    assert sheets[::2] == sheets[1::2]
    key = load_key(campus.build)
    assert (key.identity, key.sheets[:2], len(key.sheets)) == (before.identity, before.sheets, 8)
    assert len({str(sheet.questions) for sheet in key.sheets}) == 8


def test_the_site_does_not_read_back_a_key_that_it_wrote(campus, monkeypatch):
    monkeypatch.delattr(builds, "_servable_key")
    assert campus.sheet_of("grace") == load_key(campus.build).sheets[2]


def test_a_student_built_meanwhile_is_kept(campus, monkeypatch, tmp_path):
    (tmp_path / "late.csv").write_text("id\n1003\n")
    deal = seating.deal

    def overtaken(*arguments):
        monkeypatch.setattr(seating, "deal", deal)
        exgen.build(QUIZ, campus.build, roster=tmp_path / "late.csv", formats=["md"])
        return deal(*arguments)

    monkeypatch.setattr(seating, "deal", overtaken)
    campus.launch("grace", email="g@uni.edu")
    ids = [sheet.student.id for sheet in load_key(campus.build).sheets]
    assert ids == ["1001", "1002", "1003", "g@uni.edu"]


def test_the_roster_is_matched_and_a_doubtful_match_is_none(campus):
    def id_of(user, **claims):
        return campus.sheet_of(user, **claims).student.id

    assert id_of("a", name="Eve Other", **number("1001")).startswith("lti-")
    assert id_of("b", name="Ada Lovelace", email="alan@uni.edu", **number("1001")).startswith(
        "lti-"
    )
    assert id_of("c", name="Turing, Alan", email="at@home.org") == "at@home.org"
    assert id_of("ada", name="Augusta King", email="ADA@uni.edu") == "1001"
    assert id_of("alan", name="Alan M. Turing", **number("01002")) == "1002"
    assert id_of("d", name="Alan Turing", **number("1002")).startswith("lti-")
    assert id_of("ada", email="changed@uni.edu") == "1001"
    assert id_of("new", email="new@uni.edu", **number("1003")) == "1003"
    status = campus.command("status").output
    for note in ("but another name", "ids of both", "has the name of `1002`", "another account"):
        assert status.count(note) == 1


def test_numbered_sheets_are_nobodys_and_an_id_lasts_the_term(campus, tmp_path):
    assert campus.sheet_of("grace", email="grace@uni.edu").student.id == "grace@uni.edu"
    week4 = exgen.build(QUIZ, tmp_path / "week4", variants=2, seed=2, formats=["md"])
    campus.restart(week4.folder)
    campus.pick(f"quiz-{week4.key.identity}")
    campus.build = week4.folder
    assert campus.sheet_of("grace", link=1, **number("2")).student.id == "grace@uni.edu"


def test_a_key_from_a_backup_deals_the_same_numbers_again(campus):
    backup = key_path(campus.build).read_bytes()
    lost = campus.sheet_of("grace")
    key_path(campus.build).write_bytes(backup)
    assert campus.sit("grace", 1, 2).questions == lost.questions
    campus.release()
    campus.send()
    assert campus.lms.gradebook == {"grace": 20}


def test_only_released_marks_are_sent_and_a_regrade_follows(campus):
    lms = campus.lms
    campus.sit("grace", 1, 2)
    partly = campus.sit("edsger", 1)
    campus.launch("idle")
    exgen.release(campus.build, "close")
    exgen.grade(campus.build)
    campus.send()
    assert lms.posts == []
    exgen.release(campus.build)
    assert "2 marks stored, 0 waiting" in campus.send().output
    assert lms.gradebook == {"grace": 20, "edsger": 6.66667}
    assert all(post["submission"]["submittedAt"] < post["timestamp"] for post in lms.posts)

    review = campus.build / "results" / "review.csv"
    with review.open(encoding="utf-8-sig") as file:
        rows = csv.DictReader(file)
        heading, kept = rows.fieldnames, list(rows)
    [(box, right)] = campus.right_answers(partly, [2]).items()
    with review.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, heading)
        writer.writeheader()
        writer.writerows([*kept, {"id": partly.student.id, "part": box, "correction": right}])
    with pytest.raises(InputError, match="changed after grading"):
        exgen.release(campus.build)
    exgen.grade(campus.build)
    campus.send()
    assert len(lms.posts) == 2
    exgen.release(campus.build)
    campus.send()
    assert (lms.gradebook, len(lms.posts)) == ({"grace": 20, "edsger": 20}, 3)

    exgen.release(campus.build, "withdraw")
    campus.send()
    assert lms.gradebook == {}


def test_after_a_release_nobody_is_dealt_a_sheet_but_a_paper_mark_arrives(campus, tmp_path):
    answers = campus.right_answers(load_key(campus.build).sheets[0], [2])
    (tmp_path / "paper.csv").write_text(
        f"id,{','.join(answers)}\n1001,{','.join(answers.values())}"
    )
    exgen.grade(campus.build, tmp_path / "paper.csv")
    exgen.release(campus.build)
    assert "have not opened the activity: 1." in campus.send().output
    assert "has closed" in campus.launch("late").text
    assert campus.launch("ada", email="ada@uni.edu").status_code == 303
    campus.send()
    assert campus.lms.gradebook == {"ada": 13.33333}
    exgen.release(campus.build)


def test_marks_are_retried_across_a_restart_until_stored(campus, monkeypatch):
    lms = campus.lms
    for user in ("a", "b", "c"):
        campus.sit(user, 2)
    campus.release()
    lms.is_down = True
    failed = campus.send()
    assert failed.exit_code == 1 and "0 marks stored, 3 waiting" in failed.output
    assert "answered 503" in campus.client.get(campus.launch("t", INSTRUCTOR).location).text
    lms.is_down, lms.unenrolled = False, {"a"}
    with opened_tool(campus.folder) as tool, opened(store_path(campus.build)) as store:
        scores.send_marks(tool, load_key(campus.build).identity, store)
    assert lms.posts == []
    monkeypatch.setattr(scores, "_FIRST_WAIT_SECONDS", 0)
    assert "2 marks stored, 1 waiting" in campus.send().output

    lms.unenrolled, arrived = set(), threading.Event()
    post = scores._post
    monkeypatch.setattr(scores, "_post", lambda *sent: (post(*sent), arrived.set()))
    monkeypatch.setattr(site, "LOOK_EVERY_SECONDS", 0.02)
    campus.restart()
    assert arrived.wait(60)
    assert lms.gradebook == dict.fromkeys("abc", 13.33333)


def test_a_mark_whose_reply_was_lost_is_still_withdrawn(campus):
    campus.sit("grace", 1)
    campus.release()
    campus.lms.loses_replies = True
    assert campus.send().exit_code == 1 and campus.lms.gradebook
    campus.lms.loses_replies = False
    exgen.release(campus.build, "withdraw")
    assert campus.send().exit_code == 0 and not campus.lms.gradebook


def press(campus, action, user="teacher", **fields):
    address = campus.launch(user, INSTRUCTOR).location
    return campus.client.post(address, data={"do": action, **fields}, follow_redirects=True)


def test_an_instructor_closes_extends_and_releases_inside_the_lms(campus):
    sheet = campus.sit("grace", 1)
    assert press(campus, "close", "assistant").status_code == 403
    campus.client.post(campus.launch("grace").location, data={"do": "close", "code": campus.code})
    assert not exgen.release(campus.build, "status").is_closed
    assert "is closed" in press(campus, "close", "assistant", code=campus.code).text

    late = campus.launch("late", email="late@uni.edu").location
    assert "Q1." not in campus.client.get(late, follow_redirects=True).text
    wish = {"student": "late@uni.edu", "due": "2099-01-01", "timezone": "UTC"}
    assert "late@uni.edu: due" in press(campus, "extend", **wish).text
    assert "Q1." in campus.client.get(late).text
    assert "feedback shows solutions" in press(campus, "release").text
    press(campus, "cancel", **wish)
    assert "waiting to be sent</th><td>1<" in press(campus, "release").text
    campus.send()
    assert campus.lms.gradebook == {"grace": 6.66667}
    assert (
        sheet.private_code not in campus.client.get(campus.launch("grace").location + "marks").text
    )

    (marks := campus.build.parent / "marks.csv").write_text(f"id,Q2\n{sheet.student.id},2")
    exgen.grade(campus.build, marks=marks)
    assert "changed since they were released: 1" in press(campus, "status").text
    assert "changed since" not in press(campus, "release").text
    campus.send()
    assert campus.lms.gradebook == {"grace": 20}


def test_a_wrong_match_is_undone_with_its_answers_and_mark(campus):
    eve = {"name": "Ada Lovelace", **number("1001")}
    address = campus.launch("eve", **eve).location
    assert campus.sit("eve", 1, 2).student.id == "1001"
    own = campus.sheet_of("ada", email="ada@uni.edu").student.id
    campus.release()
    campus.send()
    assert "already" in campus.command("rematch", campus.build, own, "--to", "1001").output
    assert "has answers" in campus.command("rematch", campus.build, "1001").output
    campus.command("rematch", campus.build, "1001", "--answers", "delete")
    campus.command("rematch", campus.build, own, "--to", "1001")
    assert campus.client.get(address).status_code == 403
    campus.send()
    assert campus.lms.gradebook == {}
    exgen.release(campus.build, "withdraw")
    exgen.release(campus.build, "open")
    campus.command("rematch", campus.build, "1001")
    assert campus.sheet_of("eve", **eve).student.id != "1001"
    assert campus.sheet_of("ada").student.id == own


def test_an_activity_that_shows_another_quiz_keeps_no_old_mark(campus, tmp_path):
    campus.sit("grace", 1, 2)
    campus.release()
    week4 = exgen.build(QUIZ, tmp_path / "week4", lti=True, seed=2, formats=["md"])
    campus.restart(week4.folder)
    campus.pick(f"quiz-{week4.key.identity}")
    links = campus.lms.links[:]
    for link, gradebook in ((0, {"grace": 20}), (1, {}), (0, {"grace": 20})):
        campus.lms.links[0] = links[link]
        campus.launch("teacher", INSTRUCTOR)
        campus.command("send", campus.build, week4.folder)
        assert campus.lms.gradebook == gradebook


def test_a_sample_is_no_student(campus, tmp_path):
    campus.build = exgen.build(QUIZ, tmp_path / "week4", lti=True, formats=["md"]).folder
    campus.restart()
    campus.pick()
    campus.lms.links.pop(0)
    (tmp_path / "stray.csv").write_text("id,Q1.distance\nstranger,4")
    assert exgen.grade(campus.build, tmp_path / "stray.csv").results == ()
    own = campus.sit("grace", 1).student
    assert [result.student for result in exgen.grade(campus.build).results] == [own]
    assert exgen.release(campus.build).students == 1


def test_the_staff_page_releases_from_where_the_class_was_graded(campus, tmp_path):
    sheet = campus.sit("grace", 1)
    press(campus, "close")
    (marks := tmp_path / "pen.csv").write_text(f"id,Q2\n{sheet.student.id},2")
    exgen.grade(campus.build, out=tmp_path / "apart", marks=marks)
    noted = campus.build / "instructor" / ".graded-into.json"
    assert json.loads(noted.read_bytes()) == [str((tmp_path / "apart").resolve())]
    assert "<code>apart</code>" in press(campus, "release").text
    campus.send()
    assert campus.lms.gradebook == {"grace": 20}
    exgen.grade(campus.build)
    refused = press(campus, "release").text
    assert "graded into both" in refused and "changed since" not in refused
    shutil.rmtree(tmp_path / "apart")
    press(campus, "release")
    campus.send()
    assert campus.lms.gradebook == {"grace": 6.66667}


def test_topics_stop_solving_when_a_build_becomes_assessed(campus, tmp_path):
    campus.build = tmp_path / "week4"
    exgen.build(QUIZ | {"mode": "practice"}, campus.build, lti=True, formats=["md"])
    campus.restart()
    choices = campus.client.get(campus.launch("teacher", INSTRUCTOR, None).location).text
    campus.pick(re.search(r"topic-\w+", choices)[0])
    own_numbers = campus.launch("grace", link=1).location + "own/kind/distance"
    assert campus.client.get(own_numbers).status_code == 200
    exgen.build(QUIZ, campus.build, lti=True, formats=["md"])
    campus.client.get("/")
    assert campus.client.get(own_numbers).status_code == 404
