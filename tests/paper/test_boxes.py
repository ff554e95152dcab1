"""The machine's reading can earn a mark. Only a person's can cost one."""

import re
from base64 import b64decode

import pytest
from paper.rough import FAINT_PENCIL, Hand
from PIL import ImageDraw

import exgen
from exgen.document.layout import Area
from exgen.paper.ink import within
from exgen.paper.pen import Pen
from exgen.paper.sample import SCALE
from exgen.records.scans import picture_of, scanned_pages

PEN = Pen(1, SCALE)


def test_commas_signs_fractions_and_surds_need_no_person(stack):
    changes = {"Q1_distances_1": "√13", "Q1_distances_3": "2,5", "Q2_a": "-3/4", "Q2_b": "-1,50"}
    assert stack.waiting(*stack.pages("ann", **changes)) == {}
    texts = [box.text for box in stack.scanned.boxes]
    assert texts[::2] == ["√13", "2.5", "Blue", "-1.50"]
    assert texts[5] == "-3/4"
    assert stack.grade() == {"ann": ("marked", stack.graded.results[0].max_score), "bo": ABSENT}


def test_a_slash_divides_clusters_and_a_person_confirms_rows_that_have_names(tmp_path, make_stack):
    spec = {"kind": "hierarchical", "data": {"rows": [[0], [9], [1], [7]]}, "ask": ["clusters"]}
    named = spec | {"data": spec["data"] | {"names": ["Al", "Bo", "Cy", "Di"]}}
    quiz = {"problems": [spec, named], "layout": "compact"}
    exgen.build(quiz, tmp_path / "build", variants=1, print_only=True)
    stack = make_stack(tmp_path / "build")
    pages = stack.pages("1", Q1_clusters="2,4/1,3", Q2_clusters="2,4/1,3")
    assert list(stack.waiting(*pages)) == ["Q2.clusters"]
    assert stack.scanned.boxes[0].text == "2, 4 / 1, 3"


def test_ticked_names_need_no_person_unless_they_are_wrong(tmp_path, make_stack):
    data = {"rows": [[0], [9], [1]], "names": ["Site 2", "Zoë", "Ely"]}
    spec = {"kind": "dbscan", "settings": {"min_points": 2}, "data": data, "ask": ["core", "noise"]}
    exgen.build(spec, tmp_path / "build", variants=1, print_only=True)
    stack = make_stack(tmp_path / "build")
    pages = stack.pages("1", Q1_core="Site 2, Ely", Q1_noise="none")
    assert stack.waiting(*pages) == {"Q1.noise": "none"}
    stack.grade()
    assert stack.open[0].issue.endswith("The key has Zoë.")


ABSENT = ("absent", None)


def test_a_slip_waits_and_is_no_zero_and_what_follows_from_it_is_accepted(stack):
    assert stack.waiting(*stack.pages("ann", Q2_a="-0.85", Q2_b="-1.70")) == {"Q2.a": "-0.85"}
    assert stack.grade()["ann"][0] == "review"
    assert [query.place for query in stack.open] == ["page2.jpg"]
    row = stack.table("marks.csv")[0]
    assert (row["Q2.a"], row["Q2"], row["Q2.b"]) == ("", "", "1")
    assert stack.enter("as read")["ann"] == ("marked", stack.graded.results[0].max_score - 1)
    # Had the student written something else, the next box would not follow from it.
    assert stack.enter("-0.95")["ann"][0] == "review"
    assert [query.part for query in stack.open] == ["Q2.b"]


def test_near_misses_wait_and_an_empty_box_does_not(stack):
    changes = {"Q1_distances_1": "3.67", "Q1_distances_3": "25", "Q1_label": "Red"}
    waiting = stack.waiting(*stack.pages("ann", **changes, Q2_a="0.75", Q2_b=""))
    assert list(waiting.values()) == ["3.67", "25", "Red", "0.75"]
    assert stack.scanned.boxes[-1] == ("ann", "Q2.b", "", "blank")


def test_crossings_out_and_second_ticks_go_to_a_person(stack):
    first, _ = stack.pages("ann", Q1_distances_3="", Q1_label="Blue, Red")
    x, y, width, height = stack.area("ann", "Q1.distances.1")
    PEN.stroke(first, (x + 1, y + 0.45 * height), (x + width - 1, y + 0.55 * height))
    x, y, width, height = stack.area("ann", "Q1.distances.4")
    PEN.stroke(first, *((x + 1 + n, y + (2, 8)[n % 2]) for n in range(int(width) - 1)))
    x, y, *_ = stack.area("ann", "Q1.distances.3")
    ImageDraw.Draw(first).line([SCALE * n for n in (x + 5, y + 2, x + 5, y + 7)], 200, 3)  # pencil
    waiting = stack.waiting(first)
    assert list(waiting) == ["Q1.distances.1", "Q1.distances.3", "Q1.distances.4", "Q1.label"]


def test_writing_beside_a_box_and_a_tick_taken_back_go_to_a_person(stack):
    first, second = stack.pages("ann", Q1_label="", Q2_b="")
    rows, columns = within(stack.area("ann", "Q1.label", "Blue"), SCALE)
    first.paste(40, (columns.start, rows.start, columns.stop, rows.stop))
    for box, text, distance in (("Q2.a", "-", 7), ("Q2.b", "-1.5", 60)):
        x, y, _, height = stack.area("ann", box)
        PEN.write(second, Area(x - distance, y, 6 if text == "-" else 20, height), text)
    assert stack.waiting(first, second) == {"Q1.label": "", "Q2.a": "-0.75", "Q2.b": ""}
    stack.grade()
    assert "beside" in stack.open[-1].issue
    assert picture_of(stack.folder, stack.open[-1].picture, whole_page=True)[:2] == b"\xff\xd8"
    most = stack.graded.results[0].max_score
    assert stack.enter("Blue", "as read", "-1.5")["ann"] == ("marked", most)


def test_second_thoughts_and_overruns_wait_and_working_nearby_does_not(stack):
    blank = dict.fromkeys((box.replace(".", "_") for box in stack.right["ann"]), "")
    page, _ = stack.pages("ann", **blank)
    hand, boxes = Hand(1, page.size), [stack.area("ann", f"Q1.distances.{n}") for n in range(1, 5)]
    hand.minus_outside(boxes[0], "3.61")
    hand.working_nearby(boxes[1], "1.00")
    hand.overwritten(boxes[2], "2.55")
    hand.slashed(boxes[3], "5")
    hand.cross_taken_back(stack.area("ann", "Q1.label", "Blue"))
    stack.scan(hand.onto(page))
    [read] = scanned_pages(stack.folder)
    assert [reading.doubt for reading in read.boxes.values()] == [
        "beside",
        "",
        "struck",
        "struck",
        "ticks",
    ]


def test_faint_pencil_beside_an_empty_box_is_noticed(stack):
    _, page = stack.pages("ann", Q2_b="")
    (hand := Hand(1, page.size)).only_beside(stack.area("ann", "Q2.b"), "-1.5")
    assert list(stack.waiting(hand.onto(page, FAINT_PENCIL))) == ["Q2.b"]


def test_feedback_shows_each_students_own_handwriting_beside_other_sources(stack):
    stack.scan(*stack.pages("ann", Q2_a="-0.85"))
    (typed := stack.folder.parent / "typed.csv").write_text("id,Q2.a\nbo,-0.75\n", "utf-8")
    assert stack.grade(typed, feedback=True)["bo"] == ("marked", 1)
    pages = stack.folder / "results" / "feedback"
    shown = re.findall(r'base64,([^"]+)', (pages / "ann.html").read_text("utf-8"))
    own = stack.graded.results[0].script.handwriting.values()
    assert list(map(b64decode, shown)) == [picture_of(stack.folder, ink.picture) for ink in own]
    assert "-0.85" not in (pages / "ann.html").read_text("utf-8")
    assert "<img" not in (pages / "bo.html").read_text("utf-8")

    stack.scan(stack.pages("bo")[0])
    with pytest.raises(exgen.InputError, match="the scans changed after grading"):
        exgen.gradebook("gradescope", stack.folder / "results")


def test_a_written_answer_is_kept_and_never_read(tmp_path, make_stack):
    quiz = {"problems": [{"kind": "written", "prompt": "Why?", "marks": 2}]}
    exgen.build(quiz, tmp_path / "build", variants=1, print_only=True)
    stack = make_stack(tmp_path / "build")
    assert stack.waiting(*stack.pages("1", Q1_answer="42")) == {"Q1.answer": ""}
    assert stack.grade()["1"][0] == "review"
    assert stack.open[0].picture


def test_only_what_a_person_has_read_can_point_to_another_students_sheet(tmp_path, make_stack):
    quiz = {"answer_sheet": True, "problems": ["student-results"]}
    exgen.build(quiz, tmp_path / "build", variants=2, seed=1, print_only=True)
    stack = make_stack(tmp_path / "build")
    stack.right["1"] = stack.right["2"]
    stack.scan(*stack.pages("1"))
    stack.grade()
    assert all(query.picture for query in stack.open)
    stack.enter(*(stack.right["1"][query.part] for query in stack.open))
    assert any("fit the sheet of `2`" in query.issue for query in stack.open)
