"""Both sites in Chromium, from a real server."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from web.browsing import PHONE, assert_accessible, sign_in
from web.serving import marked_answers, right_answers, server

import exgen


@pytest.fixture
def page(browser):
    """On a phone. A script error, a blocked resource or an outside request fails the test."""
    faults, hosts = [], set()
    page = browser.new_context(viewport=PHONE).new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    yield page
    assert not faults and hosts == {"127.0.0.1"}


def test_practice(page):
    with server() as (address, _):
        page.goto(address)
        assert_accessible(page)
        page.get_by_role("link", name="Pick a problem Neighbours").click()
        page.get_by_role("link", name="Four tissue samples").click()
        page.get_by_label("(a) P₁").fill("2sqrt5")
        expect(page.get_by_text("2√5 ≈ 4.47")).to_be_visible()
        page.get_by_label("(a) P₁").clear()
        page.keyboard.type("16\n25\n9\n13\n")
        expect(page.get_by_text("You left out the square root.")).to_be_visible()
        expect(page.locator("#q1a")).to_be_focused()
        page.get_by_role("button", name="Hint for (b)").click()
        page.get_by_role("button", name="Show the whole solution").click()
        expect(page.get_by_role("heading", name="Worked solution")).to_be_in_viewport()
        assert_accessible(page)
        page.emulate_media(color_scheme="dark")
        assert_accessible(page)
        page.get_by_role("link", name="Another like this").click()
        expect(page.locator("h1")).not_to_have_text("Four tissue samples")

        page.get_by_role("link", name="Use my own numbers").click()
        assert_accessible(page)
        page.goto(f"{address}own/kind/distance")
        page.get_by_label("a", exact=True).fill("1, 1")
        page.get_by_label("b", exact=True).fill("(4, 5)")
        page.get_by_role("button", name="Work on these numbers").click()
        page.locator('[name="Q1.distance"]').fill("sqrt(25)")
        expect(page.locator(".read").last).to_have_text("5")
        page.keyboard.press("Enter")
        expect(page.locator(".verdict").last).to_have_text("✓ Correct")


def test_an_assessed_submission_through_a_crash(page, key, tmp_path):
    sheet = key.sheets[0]
    with server(tmp_path) as (address, process):
        page.goto(address)
        assert_accessible(page)
        sign_in(page, address, sheet)
        page.get_by_label("Answer to (b)").fill("1, 2")
        expect(page.locator("#saved")).to_contain_text("Draft saved")
        page.reload()
        expect(page.get_by_label("Answer to (b)")).to_have_value("1, 2")
        assert_accessible(page)
        process.kill()
    for box, text in right_answers(key, sheet).items():
        if page.locator(f'[name="{box}"][type]').count():
            for value in text.split(", "):
                page.locator(f'[name="{box}"][value="{value}"]').check()
        else:
            page.locator(f'[name="{box}"]').fill(text)
    page.get_by_role("button", name="Submit answers").click()
    expect(page.locator("#saved")).to_contain_text("not answering")

    with server(tmp_path, port=urlsplit(address).port):
        expect(page.locator("h1")).to_have_text("Your answers are stored")
        assert_accessible(page)
        exgen.grade(tmp_path)
        exgen.release(tmp_path)
        page.get_by_role("link", name="See your marks").click()
        expect(page.get_by_text("8 of 8")).to_be_visible()
        assert_accessible(page)


def test_without_javascript(browser, key, tmp_path):
    with server(tmp_path) as (address, _):
        plain = browser.new_context(java_script_enabled=False)
        sign_in(page := plain.new_page(), address, key.sheets[0])
        page.get_by_role("textbox", name="(a) P₁", exact=True).fill("2sqrt5")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Draft saved.")).to_be_visible()
        expect(page.get_by_text("2√5 ≈ 4.47")).to_be_visible()
        other = plain.new_page()
        other.goto(address)
        other.locator('[name="Q1.distances.1"]').fill("newer")
        other.get_by_role("button", name="Save draft").click()
        expect(other.locator("[aria-invalid]")).to_have_count(1)
        page.locator('[name="Q1.distances.1"]').fill("stale")
        page.get_by_role("button", name="Submit answers").click()
        expect(page.locator("#saved")).to_contain_text("Not submitted. Newer answers")
        expect(page.get_by_text("You had “stale”")).to_be_visible()
        page.get_by_role("button", name="Submit answers").click()
        expect(page.locator("h1")).to_have_text("Your answers are stored")
    assert marked_answers(tmp_path) == {"Q1.distances.1": "newer"}
