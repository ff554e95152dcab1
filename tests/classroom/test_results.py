import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from lxml import html
from scipy.stats import pearsonr

import exgen
from exgen import InputError
from exgen.classroom.collecting.submissions import Responses, Skipped, Submission
from exgen.classroom.grading import grade_class
from exgen.classroom.publishing.analysis import part_figures
from exgen.classroom.publishing.mistakes import common_mistakes, slips_in
from exgen.classroom.reasons import because
from exgen.cli import main
from exgen.exact import Fraction
from exgen.messages import ENGLISH
from exgen.records.student import Student

STOPS_AT_A_PAGE = """
import sys, exgen
def progress(job, done, total):
    if job == "Marking" and done == 2:
        print("halfway", flush=True)
        sys.stdin.read()
exgen.grade(*sys.argv[1:], runner=exgen.Runner(1, progress))
"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def published(out):
    paths = [*out.glob("[!.]*.*"), *out.glob("feedback/*")]
    return {path: path.read_bytes() for path in paths}


def test_json_and_exit_status(group):
    build = group.folder / "build"
    assert run("grade", build, build / "instructor" / "answers.csv").exit_code == 0
    responses = group.write("r.csv", "id,Q1.label\nB7,Red\nzz,Red\n")
    result = run("grade", build, responses, "--json")
    assert result.exit_code == 1
    (line,) = map(json.loads, result.stdout.splitlines())
    assert list(line) == ["id", "score", "max_score", "parts"]
    assert (line["id"], line["score"], line["max_score"]) == ("B7", 1, 6)
    assert list(line["parts"]) == list(group.right[0])[1:]
    assert list(line["parts"]["Q1.label"]) == ["verdict", "score", "mistake", "feedback"]
    assert "r.csv:3 zz" in result.stderr
    assert run("grade", build, group.folder / "missing.csv").exit_code == 2
    assert run("grade", group.folder, responses).exit_code == 2


def test_text_stays_text(make_class):
    group = make_class(roster="id,name\n=1+1,<b>Zoë</b>\n")
    group.grade([{"id": "=1+1", "Q1.label": "=<script>x</script>"}], feedback=True)
    assert group.read("marks.csv")[0]["id"] == "'=1+1"
    assert group.read("review.csv")[0]["answer"].startswith("'=")
    (path,) = (group.out / "feedback").iterdir()
    page = html.fromstring(path.read_bytes())
    assert not page.xpath("//script | //b | //link | //*[@src]")
    assert "<b>Zoë</b>" in page.text_content()


def test_a_page_shows_the_answer_its_reading_the_mistake_and_the_solution(group):
    group.grade([{"id": "B7", "Q1.distances": "50/2, 1, 4, 100, 169"}], feedback=True)
    page = html.fromstring((group.out / "feedback" / "B7.html").read_bytes())
    cells = [cell.text_content() for cell in page.xpath("//tr[td[@class='typed']]")[0][1:]]
    assert cells == ["50/2", "25", "5.00", "! Known mistake"]
    assert "square root" in page.text_content()
    assert page.text_content().count("Worked solution") == 2


def test_the_page_is_that_of_the_attempt_that_counts(group):
    texts = ("11", "5", "12")
    rows = [{"id": "B7", "Q1.distances.1": text} for text in texts]
    group.grade(rows, attempts="best", feedback=True)
    (path,) = (group.out / "feedback").iterdir()
    assert html.fromstring(path.read_bytes()).xpath("//td[@class='typed']")[0].text == "5"


def test_stale_pages_go_and_other_files_stay(group):
    group.grade(group.right, feedback=True)
    group.write(group.out / "feedback" / "notes.txt", "mine")
    group.grade(group.right[1:2], feedback=True)
    assert {path.name for path in (group.out / "feedback").iterdir()} == {"B7.html", "notes.txt"}
    group.grade(feedback=False)
    assert [path.name for path in (group.out / "feedback").iterdir()] == ["notes.txt"]


def test_someone_elses_files_are_not_replaced(group):
    mine = group.write("marks.csv", "mine")
    with pytest.raises(InputError, match="--out"):
        group.grade(group.right, out=group.folder)
    assert mine.read_text() == "mine"


def test_a_killed_run_leaves_the_last_results_whole(group):
    group.grade(group.right, feedback=True)
    before = published(group.out)
    other = group.write("other.csv", [{**row, "Q1.label": "Blue"} for row in group.right])
    command = [sys.executable, "-c", STOPS_AT_A_PAGE, group.folder / "build", other]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"halfway"
        process.kill()
    assert published(group.out) == before
    group.grade(other)
    assert len(group.graded.changes) == 3
    assert not list(group.out.glob(".*"))


def test_submissions_that_carry_their_own_questions(group):
    questions = group.key.sheets[0].questions[:1]

    def sent(who, share):
        return Submission(Student(who), {"Q1.label": "Red"}, "lms.csv", questions, share)

    submissions = [sent("same", Fraction(33, 100)), sent("more", 0), sent("less", 1)]
    skipped = [Skipped("late", "lms.csv:9", because("lms.no_attempt"), needs_review=False)]
    graded = grade_class(group.key, Responses(submissions, skipped), group.out)
    assert [result.status for result in graded.results] == ["marked", "marked", "review"]
    assert {q.id: q.state for q in graded.queries} == {
        "less": "open",
        "more": "note",
        "late": "note",
    }
    assert [row["lms_percent"] for row in group.read("marks.csv")] == ["33", "0", "100"]


def test_the_report_groups_by_problem_and_agrees_with_scipy(make_class):
    group = make_class("{shuffle: true, problems: [fixed.yaml, flat-rents]}", None, variants=12)
    for index, row in enumerate(group.right):
        number = 1 if row["Q1.label"] else 2
        if index % 3 == 0:
            row |= {f"Q{number}.distances.{n}": d for n, d in enumerate((25, 1, 4, 100, 169), 1)}
        if index % 6 < 2:
            row[f"Q{number}.label"] = ""
    scores = list(map(float, group.grade(group.right).values()))
    label = next(part for part in part_figures(group.graded.marked) if part.name == "label")
    earned = [float(index % 6 >= 2) for index in range(12)]
    rests = [score - own for score, own in zip(scores, earned, strict=True)]
    assert label[:5] == (0, "label", 12, pytest.approx(2 / 3), pytest.approx(1 / 3))
    assert label.discrimination == pytest.approx(pearsonr(earned, rests).statistic)
    page = html.parse(group.out / "report.html")
    assert len(page.xpath("//figure/svg")) == 2
    [mistake] = page.xpath("(//table)[2]/tbody/tr")
    said = " ".join(mistake.text_content().split())
    assert said == "4 of 12 33% You left out the square root. Fixed (a): 4"


def test_the_demo_shows_each_verdict_and_can_be_run_twice(tmp_path):
    graded = exgen.demo(tmp_path)
    cells = [c for result in graded.marked for q in result.questions for c in q.parts.values()]
    assert {c.verdict for c in cells} == {"correct", "follow_through", "mistake", "wrong", "blank"}
    result = run("demo", "--out", tmp_path)
    assert result.exit_code == 0
    named = [line.split(":", 1)[1].strip() for line in result.stdout.splitlines()[1:-1]]
    assert [(tmp_path / path).is_file() for path in named] == [True] * 6


def test_the_demo_leaves_a_real_quiz_alone(group):
    with pytest.raises(InputError, match="real quiz"):
        exgen.demo(group.folder / "build")


def test_pages_use_the_templates_beside_the_quiz_while_they_are_there(make_class, tmp_path):
    (own := tmp_path / "look" / "results").mkdir(parents=True)
    (own / "results.css").write_text("h1 { color: teal }", "utf-8")
    group = make_class("templates: look\nproblems: [fixed.yaml]\n")
    pages = group.out / "report.html", group.out / "feedback" / "B7.html"
    group.grade(group.right, feedback=True)
    assert all("teal" in page.read_text("utf-8") for page in pages)
    own.parent.rename(tmp_path / "moved")
    assert group.grade(feedback=True)["B7"] == 3
    assert not any("teal" in page.read_text("utf-8") for page in pages)
    assert "built-in look" in group.graded.notes[-1]


def test_two_mistakes_at_once_count_as_one_of_each(group):
    group.grade(group.right)
    quiz, results = group.graded.quiz, group.graded.marked
    variant = results[0].script.variants(quiz)[0]
    plan = variant.setup.plan
    first, second = list({mistake.code: mistake for mistake in plan.mistakes}.values())[:2]
    told = [f"{first.code}+{second.code}", None, "rounded_early", first.code]
    marks = results[0].questions[0]
    cell = marks.parts["distances.1"]._replace(verdict="mistake")
    mistaken = [
        marks._replace(parts={**marks.parts, "distances.1": cell._replace(mistake=code)})
        for code in told
    ]
    counts = common_mistakes([slips_in([(0, variant, own)]) for own in mistaken])
    assert [(count.wordings[0][0], count.students) for count in counts] == [
        (ENGLISH.plain(first.feedback), 2),
        (ENGLISH.plain(second.feedback), 1),
        ("You rounded too early. Keep more places in your working.", 1),
    ]
