"""Moving around the practice site, and checking one's own numbers, as a student does."""

import pytest
from playwright.sync_api import expect
from web.browsing import PHONE, assert_accessible
from web.serving import server

TISSUES = "problem/tissue-quality-lecture/1"
FIRST, LABEL = '[name="Q1.distances.1"]', '[name="Q1.label"]'
NO_ROOT = "You left out the square root."


@pytest.fixture(scope="module")
def address():
    with server() as (address, _):
        yield address


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_context(viewport=PHONE).new_page()


@pytest.fixture
def page(tab):
    """A new visitor. A script error fails the test."""
    faults = []
    tab.context.clear_cookies()
    tab.goto("about:blank")
    tab.on("pageerror", note := lambda error: faults.append(error))
    yield tab
    tab.remove_listener("pageerror", note)
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def go_back(page):
    """Playwright hears nothing of this from Firefox, so the page is marked until it is left."""
    page.evaluate("""() => {
        document.body.id = "left";
        addEventListener("popstate", () => (document.body.id = ""));
        setTimeout(() => history.back(), 50);
    }""")
    expect(page.locator("body:not(#left) main")).to_be_visible()


def send(page, name="Work on these numbers"):
    with page.expect_navigation():
        press(page, name)


def answer(page, *distances):
    for number, distance in enumerate(distances, 1):
        page.locator(f'[name="Q1.distances.{number}"]').fill(distance)


def solve(page):
    answer(page, "4", "5", "3", "sqrt13")
    page.locator('[name="Q1.neighbours"]').fill("1 3 4")
    page.locator(LABEL).fill("good")
    press(page, "Check (c)")
    expect(page.locator(".correct")).to_have_count(6)


def test_typing_outlasts_back_reloading_and_a_lost_connection(page, address):
    page.goto(address + TISSUES)
    answer(page, "16", "25", "9", "13")
    press(page, "Check (a)")
    expect(page.get_by_text(NO_ROOT)).to_be_visible()
    page.locator(LABEL).fill("unchecked")

    def is_kept():
        expect(page.locator(LABEL)).to_have_value("unchecked")
        expect(page.locator(FIRST)).to_have_value("16")
        expect(page.get_by_text(NO_ROOT)).to_be_visible()

    go_back(page)
    is_kept()
    page.reload()
    is_kept()
    follow(page, "Your mistakes")
    expect(page.get_by_text(NO_ROOT)).to_be_visible()
    go_back(page)
    is_kept()
    page.get_by_role("link", name="Link to this variant").click()
    expect(page.locator("#shared input")).to_have_value(address + TISSUES)
    is_kept()
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('offline')); }")
    press(page, "Check (c)")
    expect(page.get_by_text("The site is not answering")).to_be_in_viewport()
    is_kept()


def test_a_copied_solution_is_help_and_an_edit_clears_the_verdict(page, address):
    page.goto(address + TISSUES)
    press(page, "Show the whole solution")
    expect(page.get_by_role("heading", name="Worked solution")).to_be_in_viewport()
    page.goto(address)
    page.goto(address + TISSUES)
    solve(page)
    expect(page.get_by_text("All correct")).to_be_visible()
    page.locator(FIRST).fill("9")
    expect(page.get_by_text("All correct")).to_have_count(0)
    expect(page.locator("#q1a .result")).to_have_count(0)
    follow(page, "Neighbours")
    expect(page.get_by_text("Solved with help")).to_be_visible()


def test_a_table_is_shown_as_understood_and_the_working_outlasts_a_change(page, address):
    page.goto(f"{address}own/kind/knn_classification")
    expect(page.get_by_label("p", exact=True)).to_be_hidden()
    page.get_by_label("Metric").select_option("minkowski")
    expect(page.get_by_label("p", exact=True)).to_be_visible()
    page.get_by_label("Metric").select_option("euclidean")
    table = "90 7 7 Bad\n70 7 4 Bad\n80 3 4 Good\n60 1 4 good\n50 3 7 ?"
    page.get_by_label("Rows").fill(table)
    page.reload()
    expect(page.get_by_label("Rows")).to_have_value(table)
    send(page)
    expect(page.get_by_role("row", name="Query 50 3 7 ?")).to_be_visible()
    expect(page.get_by_label("Role of column 4")).to_have_value("class")
    assert_accessible(page)
    page.get_by_label("Role of column 1").select_option("ignored")
    send(page)
    solve(page)
    send(page, "Change the numbers")
    expect(page.get_by_label("Role of column 1")).to_have_value("ignored")
    page.get_by_label("k", exact=True).fill("1")
    send(page)
    expect(page.locator(FIRST)).to_have_value("4")
    press(page, "Check (b)")
    expect(page.locator("#q1a .correct")).to_have_count(4)
    expect(page.locator("#q1b .correct")).to_have_count(0)


def test_nothing_that_is_cut_off_looks_whole(page, address):
    page.goto(f"{address}problem/shared-symptoms/1")
    expect(page.locator(".scroll.more + .more-sign").first).to_be_visible()
    page.goto(f"{address}problem/loan-scaling/1")
    press(page, "Show the whole solution")
    expect(page.get_by_role("heading", name="Worked solution")).to_be_visible()
    unsigned = """[...document.querySelectorAll('.scroll, .equation')]
        .filter((area) => area.scrollWidth > area.clientWidth + 2 && !area.matches('.more'))"""
    assert page.evaluate(unsigned) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


HOMEWORK = [
    (
        "kind/knn_classification",
        {"Rows": "7 7 +\n7 4\n3 4 -", "Query": "3 7"},
        "Row 2 has no class",
    ),
    ("kind/distance_matrix", {"Rows": "A(2,10), B(2,5)"}, "How “Rows” was read"),
    ("kind/set_similarity", {"a": "1,2,3,4", "b": "3,4,5"}, "How many items are in both"),
    (
        "problem/weighted-features",
        {"First tea (a)": "1 2", "Second tea (b)": "1 5", "Weight (w)": "0.5 2"},
        "Find each feature",
    ),
]


@pytest.mark.parametrize(("form", "fields", "shown"), HOMEWORK)
def test_homework_is_understood_or_explained_and_back_keeps_it(page, address, form, fields, shown):
    page.goto(f"{address}own/{form}")
    for label, typed in fields.items():
        page.get_by_label(label, exact=True).fill(typed)
    send(page)
    expect(page.get_by_text(shown)).to_be_visible()
    go_back(page)
    for label, typed in fields.items():
        expect(page.get_by_label(label, exact=True)).to_have_value(typed)


KNN, WIDEST = "kind/knn_classification", " ".join(["10.125"] * 12)
AS_MEANT = [
    (KNN, {"rows": "(7, 7) Not spam\n(3, 4) Spam", "query": "3 7"}, "7 7 Not spam"),
    (KNN, {"rows": "1 25 40,000 +\n2 35 60,000 -", "query": "30, 12,000"}, "30 12000 ?"),
    (KNN, {"rows": "1 2 5", "labels": "A B A", "query": "3"}, "5 A"),
    (KNN, {"rows": "M 20 A\nF 30 B\nM 40 B", "query": "F, 25"}, "1 30 B"),
    ("kind/knn_regression", {"rows": "1 2 10\n3 5 20", "query": "2 2"}, "3 5 20"),
    ("kind/distance", {"a": "Y, N, Y", "b": "Y, Y, N", "metric": "hamming"}, "1 0 1"),
    ("kind/classifier_metrics", {"matrix": "Cat, Dog\n5, 1\n2, 7"}, "Dog 2 7"),
    (
        "problem/false-alarms",
        {"n": "1,000", "percent": "10", "recall": "0.9", "specificity": "0.9"},
        "1000",
    ),
    (KNN, {"rows": f"{WIDEST} A\n" * 40, "query": "1 " * 12}, f"40 {WIDEST} A"),
]


@pytest.mark.parametrize(("form", "fields", "shown"), AS_MEANT, ids=range(len(AS_MEANT)))
def test_the_worksheet_has_the_numbers_as_meant(page, address, form, fields, shown):
    page.goto(f"{address}own/{form}?settings.k=1")
    fill = """(fields) => Object.entries(fields).forEach(
        ([key, typed]) => (document.querySelector(`[name$=".${key}"]`).value = typed))"""
    page.evaluate(fill, fields)
    send(page)
    if "/work" not in page.url:
        send(page)
    assert "/work" in page.url and shown in " ".join(page.inner_text("main").split())


def test_next_problem_leads_onwards(page, address):
    page.goto(f"{address}problem/kd-tree-lecture/1")
    press(page, "Hint for (a)")
    expect(page.get_by_text("the median is the root")).to_be_visible()
    titles = {page.title()}
    for _ in range(3):
        follow(page, "Next problem")
        titles.add(page.title())
    assert len(titles) == 4
