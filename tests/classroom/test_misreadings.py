"""However boxes are misread, right decisions in any order never leave a mark too low."""

from fractions import Fraction
from random import Random

import pytest
from classroom.students import honest, issued, numbers_in, row

from exgen.classroom.collecting.submissions import Handwriting, Submission
from exgen.classroom.results import PenMark, Ruling, Script
from exgen.classroom.scripts import mark_script
from exgen.marking import mark

PROBLEMS = ["student-results", "flat-rents", "screening-test", "loan-scaling", "rain-gauges"]


def scanned(sheet, readings, doubted=()):
    handwriting = {box: Handwriting(box, "Unsure." * (box in doubted)) for box in readings}
    scanned = Submission(sheet.student, readings, "", handwriting=handwriting)
    return Script(sheet.student, sheet.questions, readings, scanned)


def waiting(marked):
    return [finding.part for finding in marked.findings if finding.is_open]


def misread(truth, key, chance):
    """Worst of all is a slip that is read as the key."""
    readings = dict(truth)
    for box in (box for box, text in truth.items() if text):
        if chance.random() < 0.5 and truth[box] != key[box]:
            readings[box] = key[box]
        elif chance.random() < 0.1:
            readings[box] = chance.choice([*truth.values(), "?"]) or "7"
    return readings


def settled(quiz, script, truth, due, chance):
    """A person reads a box, marks it, or gives its whole part a mark with a pen."""
    rulings, pen = {}, {}
    while True:
        own = script._replace(rulings=list(rulings.values()), pen_marks=list(pen.values()))
        if not (names := waiting(marked := mark_script(quiz, own))):
            return marked.questions[0]
        name, way = chance.choice(names), chance.random()
        cell = due.parts[name[3:]]
        ruling = rulings.get(name, Ruling(name, "", line=chance.choice([1, -1])))
        if cell.verdict == "unreadable":
            rulings[name] = ruling._replace(correction=truth[name], mark=0)
        elif way < 0.6 or name in rulings or cell.part in pen:
            rulings[name] = ruling._replace(correction=truth[name] or "blank")
        elif way < 0.85:
            rulings[name] = ruling._replace(mark=Fraction(cell.score) / cell.max_score, out_of=1)
        elif len({own.score for own in due.parts.values() if own.part == cell.part}) == 1:
            pen[cell.part] = PenMark(0, cell.part, Fraction(cell.score) / cell.max_score, "pen")


@pytest.mark.parametrize("problem", PROBLEMS)
def test_no_final_mark_is_lower_than_the_true_answers_earn(problem, scripts=12):
    key, chance = issued(problem, 2, seed=1), Random(problem)
    for _ in range(scripts):
        [variant] = (sheet := chance.choice(key.sheets)).variants(key.quiz)
        answers = honest(variant, chance)
        for box in numbers_in(answers):
            answers[box] = chance.choices([answers[box], "", "0.5"], [20, 1, 1])[0]
        due, truth = mark(variant, answers), row([answers])
        readings = misread(truth, row([variant.printed_key()]), chance)
        script = scanned(sheet, readings, chance.sample(list(readings), 1))
        final = settled(key.quiz, script, truth, due, chance)
        assert [box for box, cell in final.parts.items() if cell.score < due.parts[box].score] == []


def test_a_plain_slip_brings_back_only_the_parts_before_it():
    key = issued("student-results", 1, seed=1)
    right = row([key.sheets[0].variants(key.quiz)[0].printed_key()])
    distances = [box for box in right if "distances" in box]
    for slip, text, others in ((distances[0], "77.7", []), ("Q1.neighbours", "1", distances)):
        script = scanned(key.sheets[0], right | {slip: text, "Q1.label": ""})
        assert waiting(mark_script(key.quiz, script)) == [slip]
        seen = script._replace(rulings=[Ruling(slip, "", "as read", line=1)])
        assert waiting(mark_script(key.quiz, seen)) == others


def test_a_box_marked_by_hand_keeps_its_mark_and_never_shows_its_misreading():
    key = issued("student-results", 1, seed=1)
    right = row([key.sheets[0].variants(key.quiz)[0].printed_key()])
    script = scanned(key.sheets[0], dict.fromkeys(right, "") | {"Q1.distances.1": "77.7"})
    marked = mark_script(key.quiz, script._replace(pen_marks=[PenMark(0, "distances", 1, "pen")]))
    cell = marked.questions[0].parts["distances.1"]
    assert (waiting(marked), cell.score, cell.typed) == ([], cell.max_score, "")
