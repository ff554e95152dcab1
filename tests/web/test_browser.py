"""Both sites in Chromium, from a real server."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from web.serving import right_answers, server

import exgen

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"width": 360, "height": 740}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def page(browser):
    """On a phone. A script error, a blocked resource or an outside request fails the test."""
    faults, hosts = [], set()
    with browser.new_context(viewport=PHONE) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        yield page
    assert not faults and hosts == {"127.0.0.1"}


def assert_accessible(page):
    page.wait_for_load_state()
    violations = Axe().run(page).response["violations"]
    assert [v["id"] for v in violations if v["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def sign_in(page, address, sheet):
    page.goto(address)
    page.get_by_label("Private code").fill(sheet.private_code)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("h1")).to_have_text("Your sheet")


def test_practice(page):
    with server() as (address, _):
        page.goto(address)
        assert_accessible(page)
        page.get_by_role("link", name="Pick a problem in Neighbours").click()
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
    expect(page.locator("#saved")).to_contain_text("cannot be reached")

    with server(tmp_path, port=urlsplit(address).port):
        page.get_by_role("button", name="Submit answers").click()
        expect(page.locator("h1")).to_have_text("Your answers are stored")
        assert_accessible(page)
        exgen.grade(tmp_path)
        exgen.release(tmp_path)
        page.reload()
        page.get_by_role("link", name="See your marks").click()
        expect(page.get_by_text("8 of 8")).to_be_visible()
        assert_accessible(page)


def test_without_javascript(browser, key, tmp_path):
    with server(tmp_path) as (address, _), browser.new_context(java_script_enabled=False) as plain:
        sign_in(page := plain.new_page(), address, key.sheets[0])
        page.get_by_role("textbox", name="(a) P₁", exact=True).fill("2sqrt5")
        page.keyboard.press("Enter")
        expect(page.get_by_text("You have not submitted yet.")).to_be_visible()
        expect(page.get_by_text("2√5 ≈ 4.47")).to_be_visible()
        page.get_by_role("button", name="Submit answers").click()
        expect(page.locator("h1")).to_have_text("Your answers are stored")
