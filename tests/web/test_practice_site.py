import re
from functools import partial

import pytest

import exgen
from exgen.kinds import kind_names
from exgen.messages import ENGLISH
from exgen.practice.codes import check_code, check_link
from exgen.practice.library import bank_library, own_library
from exgen.practice.own_numbers import form_for
from exgen.practice.own_variants import own_variant
from exgen.web.practice.worker import Worker
from exgen.web.sites import open_site
from exgen.web.worksheet import Attempt

TISSUES = "/problem/tissue-quality-lecture/1"
RIGHT = {
    **{f"Q1.distances.{n}": text for n, text in enumerate(["4", "5", "3", "√13"], 1)},
    "Q1.neighbours": "1 3 4",
    "Q1.label": "good",
}
OWN = "/own/kind/knn_classification/work"
NUMBERS = {"data.rows": "7 7 Bad\n7 4 Bad\n3 4 Good\n1 4 Good", "data.query": "3, 7"}


def test_every_kind_can_be_answered_in_its_form(bank_app):
    by_kind = {exercise.kind: exercise for exercise in bank_library().exercises.values()}
    for exercise in by_kind.values():
        client, path = bank_app.test_client(), f"/problem/{exercise.name}/2"
        page = client.get(path).text
        form = {}
        for box, text in exercise.variant(2).printed_key().items():
            ticks = re.findall(rf'type="\w+" name="Q1\.{re.escape(box)}" value="(.+?)"', page)
            assert set(text.split(", ")) <= set(ticks) if ticks else f'name="Q1.{box}"' in page
            form[f"Q1.{box}"] = text.split(", ") if ticks else text
        assert "All correct" in client.post(path, data=form).text, exercise.name


def test_help_comes_only_on_request(bank_app):
    client = bank_app.test_client()
    squares = {f"Q1.distances.{n}": d for n, d in enumerate((16, 25, 9, 13), 1)}
    checked = client.post(TISSUES, data=squares).text
    hinted = client.post(TISSUES, data={"do": "hint:Q1.distances"}).text
    assert "You left out the square root" in checked and "<h3>Hint" in hinted
    assert not any("3.61" in page for page in (client.get(TISSUES).text, checked, hinted))
    step = client.post(TISSUES, data={"do": "step:Q1.distances"}).text
    assert "3.61" in step and "Rank the rows" not in step
    assert "Rank the rows" in client.post(TISSUES, data={"do": "solution:Q1"}).text


def test_a_preview_without_scripts_marks_nothing(bank_app):
    page = bank_app.test_client().post(TISSUES, data={**RIGHT, "do": "preview"}).text
    assert "√13 ≈ 3.61" in page and "Correct" not in page


def test_progress_tells_solving_from_looking(bank_app):
    client = bank_app.test_client()
    client.post(TISSUES, data={**RIGHT, "shown": "solution:Q1"})
    assert "Solved with help" in client.get("/topic/neighbours").text
    client.post(TISSUES.replace("/1", "/2"), data=RIGHT)
    assert "Solved with help" in client.get("/topic/neighbours").text
    (client := bank_app.test_client()).post(TISSUES, data=RIGHT)
    assert re.search(r">1 of \d+ solved<", client.get("/").text)


def test_fresh_variants_have_links_that_last(bank_app):
    client = bank_app.test_client()
    links = {client.get("/problem/fruit-sorter").location for _ in range(3)}
    assert len(links) > 1
    link = links.pop()
    assert client.get(link).text == bank_app.test_client().get(link).text


def test_own_numbers_are_checked(bank_app):
    client = bank_app.test_client()
    page = client.post(OWN, query_string=NUMBERS, data=RIGHT).text
    assert page.count("</span> Correct") == len(RIGHT)
    refused = client.get(OWN, query_string={**NUMBERS, "data.query": "3, seven"})
    assert refused.status_code == 422 and "“seven” is not" in refused.text
    assert "3 4 Good" in refused.text


def test_every_kind_with_numbers_has_a_form(bank_app):
    client = bank_app.test_client()
    links = re.findall(r'href="(/own/kind/\w+)"', client.get("/own").text)
    assert set(kind_names()) - {link.rpartition("/")[2] for link in links} == {
        "choice",
        "formula",
        "written",
    }
    assert {client.get(link).status_code for link in links} == {200}


def test_slow_work_is_stopped():
    worker, form = (
        Worker(ENGLISH, seconds=0),
        form_for(exgen.load_problem({"kind": "knn_classification"})),
    )
    with pytest.raises(exgen.InputError, match="takes too long"):
        worker.form(partial(own_variant, form, NUMBERS), Attempt())


def test_own_specs_are_served_without_the_exam_among_them(tmp_path):
    (tmp_path / "week 1").mkdir()
    (tmp_path / "week 1" / "near & far.yaml").write_text("kind: distance\ntitle: Near", "utf-8")
    (tmp_path / "exam.yaml").write_text("problems: [{kind: scaling}]", "utf-8")
    with open_site([tmp_path]) as site:
        client = site.app.test_client()
        assert re.findall(r'href="/next/(.+?)"', client.get("/").text) == ["week%201"]
        assert "<h1>Near</h1>" in client.get("/next/week 1", follow_redirects=True).text


def test_a_quiz_with_fixed_answers_is_not_opened_for_practice_by_default(tmp_path):
    fixed = "problems: [{kind: distance, data: {a: [0, 0], b: [3, 4]}}]\n"
    (quiz := tmp_path / "exam.yaml").write_text(fixed, "utf-8")
    with pytest.raises(exgen.InputError, match="serve the build's folder"):
        own_library([quiz])
    quiz.write_text(fixed + "mode: practice\n", "utf-8")
    assert list(own_library([quiz]).exercises) == ["exam"]


def test_a_mistake_links_to_numbers_that_show_it(bank_app):
    client = bank_app.test_client()
    squares = {f"Q1.distances.{n}": d for n, d in enumerate((16, 25, 9, 13), 1)}
    (link,) = re.findall(r'href="(/mistake/\w+)"', client.post(TISSUES, data=squares).text)
    assert link == "/mistake/97607186ec", "feedback pages that were sent out hold this address"
    assert link in client.get("/mistakes").text
    page = bank_app.test_client().get(link, follow_redirects=True).text
    assert "chosen to practise a mistake: “You left out the square root." in page
    reworded = bank_app.test_client().get("/mistake/976071ffff", follow_redirects=True)
    assert "chosen to practise a mistake: “You left out the" in reworded.text
    assert client.get("/mistake/000000").status_code == 404


def test_ticks_and_prototypes_are_spoken_of_as_such(bank_app):
    client = bank_app.test_client()
    ticks = {"Q1.violated": ["symmetry", "none"]}
    assert "Tick either" in client.post("/problem/squared-distance-lecture/1", data=ticks).text
    page = client.post("/problem/som-fausett-lecture/1", data={"Q1.winner_1": "2"}).text
    assert ">prototype 2<" in page and "row&#39;s number" not in page


def test_a_sheets_code_opens_its_question(bank_app):
    client, variant = bank_app.test_client(), bank_library().exercises["fruit-sorter"].variant(4)
    link = check_link(variant, "http://localhost")
    answers = {f"Q1.{box}": text for box, text in variant.printed_key().items()}
    assert "All correct" in client.post(link, data=answers).text
    for pasted in (link, check_link(variant, None), check_code(variant).lower()):
        assert link.endswith(client.get("/check", query_string={"code": pasted}).location)
    cut = client.get(link[:-27])
    assert cut.status_code == 422 and "incomplete" in cut.text


@pytest.mark.parametrize("site", [None, "https://practice.example.edu/"])
def test_feedback_links_a_mistake_to_the_open_site(site, tmp_path):
    quiz = {"problems": ["tissue-quality-lecture"], "practice_site": site}
    exgen.build(quiz, out := tmp_path / "out", variants=1, formats=("md",))
    (answers := tmp_path / "answers.csv").write_text("id,Q1.distances\n1,16 25 9 13\n", "utf-8")
    exgen.grade(out, answers)
    (page,) = out.glob("results/feedback/*.html")
    links = re.findall(r'href="(http.+?)"', page.read_text("utf-8"))
    assert links == [f"{site}mistake/97607186ec"] * bool(site)


def test_the_words_in_a_check_code_are_not_passed_off_as_the_sites(bank_app):
    prompt = "Sign in [here](https://other.example) or <a href=//other.example>here</a>."
    code = check_code(exgen.solve({"kind": "distance", "ask": {"distance": {"prompt": prompt}}}))
    page = bank_app.test_client().get("/check", query_string={"code": code}, follow_redirects=True)
    assert re.search("(?s)not from this site.*Sign in here", page.text)
    assert not re.search("<a[^>]*other", page.text)


def test_markup_in_a_check_code_stays_text_in_its_data_and_maths(bank_app):
    spec = {
        "kind": "knn_classification",
        "generate": {"classes": ["<u>class", "B"]},
        "symbols": {"Q": r"\text{<u>symbol}"},
        "ask": {"label": {"prompt": r"$\text{<u>maths}$"}},
    }
    code = check_code(exgen.solve(spec, 1))
    page = bank_app.test_client().get("/check", query_string={"code": code}, follow_redirects=True)
    assert set(re.findall(r"&lt;u(?:&gt;|>)(\w+)", page.text)) == {"class", "symbol", "maths"}
    assert "<u>" not in page.text
