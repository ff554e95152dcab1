import csv
import json
import shutil
from contextlib import closing

import pytest
from flask import request
from playwright.sync_api import expect
from web.browsing import PHONE, assert_accessible, sign_in
from web.desk_class import NEAREST, RIGHT, SLIP, WHY, Person, build, cards, marks, scan
from web.serving import server

import exgen
from exgen.classroom.findings import seal_of
from exgen.classroom.gate import current_marks
from exgen.classroom.publishing.feedback import FeedbackPages
from exgen.records.decisions import Decisions
from exgen.records.scans import BoxReading
from exgen.web.desk.marking import Desk
from exgen.web.desk.secret_link import behind_link
from exgen.web.desk.site import desk_app

INK = BoxReading(doubt="written")
MISREAD = SLIP | {"Q1.distances.2": "0.3"}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    return build(tmp_path_factory.mktemp("desk"))


@pytest.fixture
def folder(printed, tmp_path):
    return shutil.copytree(printed, tmp_path / "build")


@pytest.fixture
def desk(folder, monkeypatch):
    monkeypatch.setattr(Desk, "_publish_when_quiet", lambda desk: None)
    with closing(Desk(folder)) as desk:
        yield desk


@pytest.fixture
def people(desk):
    app = desk_app(desk, lambda: request.cookies.get("who"))
    return Person(app, "Pat"), Person(app, "Sam")


@pytest.fixture
def pat(people):
    return people[0]


def typed(folder, *rows):
    path = folder.parent / "responses.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["id", *RIGHT])
        writer.writeheader()
        writer.writerows(rows)
    exgen.grade(folder, path, feedback=False)


def edit_review(folder, change):
    path = folder / "results/review.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(reader := csv.DictReader(file))
    change(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, reader.fieldnames)
        writer.writeheader()
        writer.writerows(rows)


def test_a_correction_settles_the_boxes_that_follow_from_it(folder, desk, pat, monkeypatch):
    scan(folder, 0, MISREAD)
    waiting = pat.cards("boxes")
    assert list(waiting) == ["s1 · Q1.distances.2", "s1 · Q1.neighbours"]
    with monkeypatch.context() as patch:
        patch.delattr(Desk, "publish")  # only this student is marked again
        assert pat.save(waiting["s1 · Q1.distances.2"], correction="3") == (
            "Not correct: 0 of 0.2. (Pat)"
        )
        assert pat.cards("boxes") == {}
    desk.close()
    assert marks(folder)["s1"] == ("marked", "2.8")


def test_an_empty_reading_is_never_accepted_by_enter_alone(folder, pat):
    scan(folder, 0, RIGHT | {"Q1.distances.5": INK})
    [card] = pat.cards("boxes").values()
    assert pat.save(card).startswith("Type what is written")
    assert pat.save(card, correction="-") == "No answer: 0 of 0.2. (Pat)"


def test_the_second_of_two_assistants_is_told_and_overwrites_nothing(folder, desk, people):
    pat, sam = people
    scan(folder, 0, SLIP)
    [mine], [theirs] = pat.cards("boxes").values(), sam.cards("boxes").values()
    pat.save(mine, correction="1")
    pat.save(mine, correction="1")  # the reply was lost
    assert "Pat has just entered `1`" in sam.save(theirs)
    assert [(d.who, d.correction) for d in Decisions(desk.decisions.path).lines] == [("Pat", "1")]


def test_two_assistants_are_handed_different_students(folder, people, monkeypatch):
    monkeypatch.setattr("exgen.web.desk.queues._BATCH", 1)
    for sheet in range(2):
        scan(folder, sheet, MISREAD)
    handed = [{title[:2] for title in person.cards("boxes")} for person in people * 2]
    assert handed == [{"s1"}, {"s2"}] * 2


def test_a_second_desk_on_the_folder_sees_the_first_ones_decisions(folder, pat):
    scan(folder, 0, SLIP)
    with closing(Desk(folder)) as other:
        sam = Person(desk_app(other, lambda: "Sam"), "Sam")
        [theirs], [mine] = sam.cards("boxes").values(), pat.cards("boxes").values()
        pat.save(mine)
        assert sam.save(theirs, correction="8").startswith("Not saved: Pat")


def test_the_gate_sees_a_decision_and_its_undoing(folder, desk, pat):
    scan(folder, 0, SLIP)
    pat.save(*pat.cards("boxes").values())
    with pytest.raises(exgen.InputError, match="decisions at the desk changed"):
        current_marks(folder / "results").__enter__()
    assert "are up to date" in pat.page("/marks")
    with current_marks(folder / "results"):
        assert marks(folder)["s1"] == ("marked", "2.8")
    pat.post("/undo", {"undo": 1})
    assert "Undone by Pat" in pat.page("/history")
    assert len(pat.cards("boxes")) == 1
    desk.close()
    assert marks(folder)["s1"][0] == "review"


def test_writing_the_results_gives_way_to_a_request(folder, desk, pat, monkeypatch):
    scan(folder, 0, SLIP)
    pat.save(*pat.cards("boxes").values())
    with monkeypatch.context() as patch:
        patch.setattr(desk._is_wanted, "is_set", iter([False, True]).__next__)
        desk._write_if_quiet()
    assert (marks(folder)["s1"][0], desk.trouble) == ("review", "")
    desk._is_wanted.clear()
    desk._write_if_quiet()
    assert marks(folder)["s1"] == ("marked", "2.8")


def test_a_mark_alone_does_not_vouch_for_the_reading(folder, desk, pat):
    scan(folder, 0, MISREAD)
    first, second = pat.cards("boxes").values()
    pat.save(first, mark="0")
    pat.save(second)
    card = pat.cards("boxes")["s1 · Q1.distances.2"]
    assert pat.save(card, correction="3", mark="0") == "Not correct: 0 of 0.2. (Pat)"
    desk.close()
    assert marks(folder)["s1"] == ("marked", "2.8")


def test_a_box_that_was_accepted_unseen_can_be_corrected(folder, desk, pat):
    scan(folder, 0, RIGHT)
    shown = cards(pat.page("/sample"))
    assert len(shown) == len(RIGHT)
    pat.save(shown["s1 · Q1.distances.5"], correction="18")
    desk.close()
    assert marks(folder)["s1"] == ("marked", "2.8")


def test_rubric_edits_apply_to_answers_already_marked(folder, desk, people):
    pat, sam = people
    typed(folder, *({"id": f"s{n}", **RIGHT, "Q2.answer": f"Because {n}"} for n in (1, 2, 3)))
    page = pat.page("/queue/written-2")
    assert not any(word in page for word in ("Ann", "s1 ", ">s1", "responses.csv"))
    first, second, third = cards(page).values()
    assert pat.save(first).startswith("Tick what")
    assert pat.save(first, mark="4") == "Give a mark from 0 to 3."
    assert pat.save(first, tick=[1]) == "Partly correct: 1 of 3. (Pat)"
    assert pat.save(second, tick=[1, 2]) == "Correct: 3 of 3. (Pat)"
    assert pat.save(third, tick=[0]) == "Not correct: 0 of 3. (Pat)"
    edit = {"seen": "0", "id": [2, 1], "text": ["Ranges", "Distances"], "marks": ["1", "1,5"]}
    assert pat.post("/rubric/1", edit).status_code == 303
    assert sam.post("/rubric/1", edit, marks=["3", "0"]).status_code == 409
    desk.close()
    assert sorted(score for _, score in marks(folder).values()) == ["3", "4.5", "5.5"]
    exgen.grade(folder, quiz={"problems": [NEAREST, WHY | {"marks": 6}]})
    assert sorted(score for _, score in marks(folder).values()) == ["3", "6", "8"]
    pages = "".join(path.read_text() for path in (folder / "results/feedback").iterdir())
    assert "Ranges. Distances." in pages and "Pat" not in pages
    assert "Distances (3 marks)" in pages and "Names ranges" not in pages


def test_full_marks_can_be_given_where_they_are_no_short_decimal(folder, pat):
    typed(folder, {"id": "s1", **RIGHT, "Q2.answer": "So"})
    exgen.grade(folder, quiz={"problems": [NEAREST, WHY | {"marks": "2/3"}]})
    for entered in {"mark": "0.6667"}, {"tick": [1, 2]}:
        [card] = cards(pat.page("/queue/written-2?all")).values()
        assert pat.save(card, **entered) == "Correct: 0.67 of 0.67. (Pat)"


def test_names_are_settled_at_the_desk_and_the_script_is_then_marked(folder, pat):
    typed(folder, {"id": "nobody", **RIGHT, "Q1.distances.1": "5-Jan", "Q2.answer": "So"})
    [card] = pat.cards("queries").values()
    assert pat.save(card, correction="cha") == "Entered: `s2`. (Pat)"
    [card] = pat.cards("queries").values()
    assert "still cannot be read" in pat.save(card)
    [card] = pat.cards("queries").values()
    assert pat.save(card, correction="5") == "Correct: 0.2 of 0.2. (Pat)"


def test_the_later_of_review_csv_and_the_desk_counts(folder, desk, pat):
    scan(folder, 0, SLIP)
    pat.save(*pat.cards("boxes").values())
    desk.close()
    edit_review(folder, lambda rows: rows[0].update(mark="0.1"))
    box = cards(pat.page(f"/script/{seal_of('s1')}"))["Q1.distances.2"]
    assert marks(folder)["s1"][1] != "2.8"
    pat.save(box, correction="3")
    desk.close()
    assert marks(folder)["s1"] == ("marked", "2.8")
    assert ",0.1," in (folder / "results/review.csv").read_text()
    edit_review(folder, lambda rows: rows.append({"id": "s1", "part": "Q1", "mark": "1"}))
    assert exgen.grade(folder, feedback=False).marked[0][1:3] == ("marked", 1)


def test_an_entry_that_fits_nobody_can_be_set_aside(folder, desk, pat):
    typed(folder, {"id": "s1", **RIGHT, "Q2.answer": "So"})
    edit_review(folder, lambda rows: rows.append({"id": "zz", "part": "Q1", "mark": "1"}))
    pat.save(*pat.cards("queries").values(), withdraw="1")
    assert pat.cards("queries") == {}
    assert [q.state for q in exgen.grade(folder).queries if q.id == "zz"] == ["note"]


def test_nothing_is_served_without_the_link_or_a_name(folder, desk):
    scan(folder, 0, SLIP)
    client = behind_link(desk, "secret").test_client()
    assert [client.get(path).status_code for path in ("/", "/marks", "/secre/")] == [404] * 3
    client.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    assert client.get("/secret/marks").location == "/secret/name"
    client.post("/secret/name", data={"name": "Zoë <b>"})
    assert "Zoë &lt;b&gt;" in client.get("/secret/marks").text


def test_stored_decisions_keep_their_meaning(folder):
    """Format 1, with a last line that a power cut left unfinished."""
    typed(folder, {"id": "s1", **RIGHT, "Q1.distances.1": "?", "Q2.answer": "So"})
    box, why = "xe6caabf8f2-x80eb8e51f3", "xe6caabf8f2-xe6e5ea068a"
    points = [{"id": 1, "text": "Apt", "marks": "3/2"}]
    lines = [
        {"ref": box, "part": "Q1.distances.1", "correction": "5"},
        {"ref": box, "part": "Q1.distances.1", "mark": "1/10", "out_of": "1/5"},
        {"ref": box, "undoes": 2},
        {"ref": "rubric-1", "rubric": {"out_of": "3", "points": points}},
        {"ref": why, "part": "Q2.answer", "problem": 1, "ticks": [1]},
    ]
    stored = "".join(f"{json.dumps({'number': n, **line})}\n" for n, line in enumerate(lines, 1))
    (path := folder / "instructor/decisions.jsonl").write_text(stored + '{"number": 6, "re')
    assert exgen.grade(folder, feedback=False).marked[0][1:3] == ("marked", 4.5)
    path.write_text(stored.replace('"undoes"', "undoes"))
    with pytest.raises(exgen.InputError, match=r"decisions\.jsonl:3: is damaged"):
        exgen.grade(folder)


def test_the_keyboard_alone_clears_every_queue(folder, browser):
    scan(folder, 0, MISREAD | {"Q2.answer": INK})
    scan(folder, 1, RIGHT | {"Q1.distances.5": "18"})
    scan(folder, 9, {}, fault="no_code")
    with server(folder, command="desk") as (address, _):
        page = browser.new_page(viewport=PHONE)
        keys, focused = page.keyboard, page.locator(":focus")

        def go_on(heading):
            expect(focused).to_have_text("Go on")
            keys.press("Enter")
            expect(page.locator("h1")).to_have_text(heading)
            page.wait_for_load_state()
            assert_accessible(page)

        page.goto(address)
        keys.type("ignore\n")
        go_on("Handwriting")
        keys.press("F2")
        expect(page.locator("dialog img")).to_be_visible()
        keys.press("Escape")
        page.context.set_offline(True)
        keys.type("3\n")
        expect(page.locator(".failed")).to_contain_text("Not saved")
        page.context.set_offline(False)
        keys.press("Enter")
        expect(page.locator(".card").nth(1)).to_contain_text("Follows through")
        expect(focused).to_have_value("18")
        keys.press("Enter")
        go_on("Why scale?")
        keys.type("2\n")
        go_on("Marks")
    assert marks(folder) == {"s1": ("marked", "4.8"), "s2": ("marked", "2.8"), "s3": ("absent", "")}


def test_a_written_answer_is_typed_and_saved_on_the_site(tmp_path, browser):
    quiz = {"mode": "assessed", "problems": [WHY]}
    [sheet] = exgen.build(quiz, tmp_path, variants=1, formats="md").key.sheets
    with server(tmp_path) as (address, _):
        page = browser.new_page(viewport=PHONE)
        sign_in(page, address, sheet)
        page.locator("textarea").press_sequentially("a <b>\nc")
        expect(page.locator("#saved")).to_contain_text("Draft saved")
        page.reload()
        page.get_by_role("button", name="Submit").click()
        expect(page.locator(".stored")).to_contain_text("a written answer")
    [query] = exgen.grade(tmp_path).queries
    assert (query.state, query.answer) == ("open", "a <b>\nc")


def test_only_the_feedback_that_a_decision_changes_is_made_again(folder, desk, pat, monkeypatch):
    def pages():
        return {path.name: path.read_bytes() for path in (folder / "results/feedback").iterdir()}

    for sheet in range(2):
        scan(folder, sheet, SLIP)
    exgen.grade(folder)
    made, html = [], FeedbackPages.html
    monkeypatch.setattr(
        FeedbackPages, "html", lambda own, it: made.append(it.script.student.id) or html(own, it)
    )
    pat.save(pat.cards("boxes")["s2 · Q1.distances.2"], feedback="Look again.")
    desk.close()
    assert made == ["s2"]
    kept = pages()
    exgen.grade(folder)
    assert (made, pages()) == (["s2", "s1", "s2"], kept)
