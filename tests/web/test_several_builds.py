import re
import shutil

import pytest
from web.serving import hidden_fields

import exgen
from exgen.records.key import store_path
from exgen.records.site_store import opened, sheet_tag
from exgen.web.quiz.sign_in import ADMITTED
from exgen.web.sites import open_site

ROSTERS = {
    "week 1": "a1,Ann Lee\nb2,Bo Li",
    "übung": "A1,Ann Marie Lee",
    "other": "a1,Someone Else",
    "numbered": None,
    "save": None,
}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    root, keys = tmp_path_factory.mktemp("term"), {}
    for name, rows in ROSTERS.items():
        (root / "roster.csv").write_text(f"id,name\n{rows}", "utf-8")
        who = {"roster": root / "roster.csv"} if rows else {"variants": 1}
        quiz = {"title": name, "problems": [{"kind": "distance"}]}
        keys[root / name] = exgen.build(quiz, root / name, formats=["md"], **who).key
    return keys


@pytest.fixture
def site(builds):
    with open_site(list(builds)) as site:
        yield site


def signed_in(site, build, path="/"):
    client = site.app.test_client()
    code = list(site.builds)[build].sheets[0].private_code
    page = client.post(f"{path}sign-in", data={"code": code}, follow_redirects=True)
    return client, page.text


def listed(page):
    return re.findall(r'<li><a href="(.*?)"', page)


def test_one_code_opens_the_same_students_sheets_and_no_others(site):
    client, page = signed_in(site, 1)
    assert listed(page) == ["/week_1/", "/übung/"]
    form = hidden_fields(client.get("/week_1/").text) | {"Q1.distance": "4", "do": "submit"}
    assert client.post("/übung/save", data=form).status_code == 403
    assert "Receipt 1" in client.post("/week_1/", data=form, follow_redirects=True).text
    assert re.search(r"Submitted.*No answers yet", client.get("/").text, re.DOTALL)
    assert "Private code" in client.get("/other/").text
    client.post("/week_1/sign-out")
    assert all("Private code" in client.get(path).text for path in ("/", "/übung/"))
    assert client.post("/week_1/save", data=form).json == {"ended": True}


def test_numbered_sheets_are_not_taken_for_one_students(site):
    assert listed(signed_in(site, 3, "/week_1/")[1]) == ["/numbered/"]
    assert listed(signed_in(site, 4)[1]) == ["/save~2/"]


def test_a_page_left_open_survives_a_second_build_being_added(builds, site):
    with open_site(list(builds)[:1]) as alone:
        client, page = signed_in(alone, 0)
    client.application = site.app
    moved = client.post("/save", data=hidden_fields(page))
    assert moved.status_code == 307
    reply = client.post(moved.location, data=hidden_fields(page))
    assert reply.json["unsaved"] == []
    assert len(listed(client.get("/marks", follow_redirects=True).text)) == 2


def test_a_layer_in_front_can_sign_a_student_in(site):
    build, app = next(iter(site.builds.items()))
    environ = {ADMITTED: sheet_tag(build.sheets[1]), "SCRIPT_NAME": "/in/token"}
    page = app.test_client().get("/", environ_overrides=environ)
    assert "Bo Li" in page.text and 'data-save="/in/token/save"' in page.text
    assert "Set-Cookie" not in page.headers and not re.search("Sign out|Your quizzes", page.text)


def test_a_build_is_served_once_and_only_with_builds(builds):
    first = next(iter(builds))
    for second, cause in ((first, "same build"), ("fruit-sorter", "not a build")):
        with pytest.raises(exgen.InputError, match=cause), open_site([first, second]):
            pass


def test_a_spare_sheet_beside_a_roster_is_nobodys(tmp_path):
    for name, row in (("first", "a1,Ann Lee"), ("second", "1,Bo Li")):
        (tmp_path / "roster.csv").write_text(f"id,name\n{row}", "utf-8")
        quiz = {"kind": "distance"}
        exgen.build(quiz, tmp_path / name, roster=tmp_path / "roster.csv", formats=["md"])
    spare = exgen.build(quiz, tmp_path / "first", variants=1, formats=["md"]).key.sheets[1]
    with open_site([tmp_path / "first", tmp_path / "second"]) as site:
        assert listed(signed_in(site, 1)[1]) == ["/second/"]
        code = {"code": spare.private_code}
        page = site.app.test_client().post("/sign-in", data=code, follow_redirects=True)
        assert listed(page.text) == ["/first/"]


FIXED = {"kind": "distance", "data": {"a": [1, 2], "b": [4, 6]}}
CONSTANT = {"kind": "formula", "variables": {"n": 4}, "steps": {"twice": {"expression": "2*n"}}}
TRUE, FALSE, EDITED = ({"statement": s, "reason": "So."} for s in ("Yes.", "No.", "Never."))
POOL = {"kind": "choice", "true": [TRUE], "false": [FALSE]}


@pytest.mark.parametrize(
    ("exam", "practice", "seed", "remedy"),
    [
        (FIXED, FIXED | {"title": "Other", "settings": {"metric": "manhattan"}}, "b", "take that"),
        (POOL, POOL | {"false": [EDITED]}, "b", "take that"),
        (CONSTANT, CONSTANT, "b", "take that"),
        ({"kind": "distance"}, {"kind": "distance"}, "a", "without that seed"),
        ({"kind": "distance"}, {"kind": "distance"}, "b", None),
        (FIXED, FIXED | {"data": {"a": [1, 2], "b": [6, 14]}}, "a", None),
        (POOL, POOL | {"prompt": "Is k-NN lazy?"}, "b", None),
    ],
)
def test_practice_waits_for_the_release_of_what_it_solves(tmp_path, exam, practice, seed, remedy):
    folders = [tmp_path / "practice", tmp_path / "exam"]
    quizzes = {"mode": "practice", "problems": [practice]}, {"problems": [exam]}
    for quiz, folder, own in zip(quizzes, folders, (seed, "a"), strict=True):
        exgen.build(quiz, folder, variants=1, seed=own, repeats=exam is CONSTANT, formats=["md"])
    if remedy:
        with pytest.raises(exgen.InputError, match=f"(?s)give away.*{remedy}"), open_site(folders):
            pass
        with opened(store_path(folders[1])) as store:
            store.release({}, AssertionError)
    with open_site(folders) as site:
        assert len(site.builds) == 2


def test_practice_stops_while_a_running_site_would_give_an_exam_away(tmp_path):
    def build(name, mode, problem):
        shutil.rmtree(tmp_path / name, ignore_errors=True)
        quiz = {"mode": mode, "problems": [problem]}
        return exgen.build(quiz, tmp_path / name, variants=1, formats=["md"]).folder

    def statuses():
        return [site.app.test_client().get(at).status_code for at in ("/practice/", "/exam/")]

    folders = build("practice", "practice", FIXED), build("exam", "assessed", {"kind": "distance"})
    with open_site(folders) as site:
        assert statuses() == [200, 200]
        build("exam", "assessed", FIXED)
        assert statuses() == [503, 200]
        with opened(store_path(folders[1])) as store:
            store.release({}, AssertionError)
            assert statuses() == [200, 200]
            store.withdraw()
        assert statuses() == [503, 200]
