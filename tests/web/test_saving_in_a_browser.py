"""The quiz site as a student meets it. Each page's clock stands still until a test moves it."""

import threading
from contextlib import ExitStack
from random import Random

import pytest
from playwright.sync_api import expect
from web.browsing import PHONE, assert_accessible, sign_in
from web.serving import build, marked_answers, right_answers
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

import exgen
from exgen.web.sites import open_site

FIRST, SECOND, THIRD = (f"Q1.distances.{n}" for n in (1, 2, 3))
# One step, since a reply could change the box between looking at it and typing.
TYPE_OVER = """(box, text) => {
  const shown = box.value + box.parentNode.lastElementChild.innerText;
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return shown;
}"""


class Network:
    """Stands before the site, and can hold up or lose its saves or their replies."""

    def __init__(self, app):
        self.app, self.fault, self.is_flowing = app, None, threading.Event()
        self.is_flowing.set()

    def __call__(self, environ, respond):
        if environ["PATH_INFO"] != "/save":
            return self.app(environ, respond)
        self.is_flowing.wait()
        if not (fault := self.fault):
            return self.app(environ, respond)
        if fault == "reply":
            Response.from_app(self.app, environ)
        return Response("Bad gateway", 502)(environ, respond)


class Quiz:
    def __init__(self, browser, folder, stack, mode):
        self.browser, self.folder, self.errors = browser, folder, []
        self.key = build(folder, 1, mode)
        self.sheet = self.key.sheets[0]
        self.network = Network(stack.enter_context(open_site([folder])).app)
        server = make_server("127.0.0.1", 0, self.network, threaded=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        stack.callback(server.shutdown)
        stack.callback(self.network.is_flowing.set)
        self.address = f"http://127.0.0.1:{server.port}/"

    def device(self, *, signed_in=True):
        context = self.browser.new_context(viewport=PHONE)
        context.on("weberror", lambda error: self.errors.append(error.error))
        context.clock.install(time=0)
        context.clock.pause_at(3600)
        page = context.new_page()
        if signed_in:
            sign_in(page, self.address, self.sheet)
        return page

    def tab(self, beside):
        page = beside.context.new_page()
        page.goto(self.address)
        return page

    def do(self, action):
        exgen.release(self.folder, action)

    @property
    def marked(self):
        return marked_answers(self.folder)


@pytest.fixture
def quiz(browser, tmp_path, request):
    with ExitStack() as stack:
        made = Quiz(browser, tmp_path, stack, getattr(request, "param", "assessed"))
        yield made
    assert not made.errors


def box(page, name):
    return page.locator(f'[name="{name}"]')


def says(page, words):
    expect(page.locator("#saved")).to_contain_text(words)


def press(page, name):
    page.get_by_role("button", name=name).click()
    page.wait_for_load_state()


def save(page, name, text, status="saved"):
    box(page, name).fill(text)
    page.clock.run_for(1000)
    says(page, status)


def test_steady_typing_is_saved_and_late_typing_is_not_called_saved(quiz):
    page = quiz.device()
    box(page, FIRST).focus()
    for digits in ("123", "456"):
        with page.expect_response("**/save"):
            for digit in digits:
                page.keyboard.type(digit)
                page.clock.run_for(400)
        says(page, "Draft saved")
    quiz.do("close")
    save(page, SECOND, "9", "Your draft was handed in. Boxes marked “Too late” were not saved.")
    expect(box(page, SECOND)).to_be_disabled()
    assert quiz.marked == {FIRST: "123456"}


def test_a_stale_laptop_cannot_erase_the_phone(quiz):
    laptop, phone = quiz.device(), quiz.device()
    save(phone, FIRST, "1")
    save(phone, SECOND, "2")
    box(laptop, SECOND).fill("laptop")
    box(laptop, THIRD).fill("3")
    press(laptop, "Submit answers")
    says(laptop, "Not submitted. Newer answers")
    expect(box(laptop, FIRST)).to_have_value("1")
    expect(box(laptop, SECOND)).to_have_value("2")
    press(laptop, "Use that")
    press(laptop, "Submit answers")
    says(laptop, "Submitted.")
    assert quiz.marked == {FIRST: "1", SECOND: "laptop", THIRD: "3"}

    phone.context.clear_cookies()
    box(phone, "Q1.label").fill("held")
    phone.clock.run_for(1000)
    expect(phone.get_by_text("holding what you typed")).to_be_visible()
    phone.get_by_label("Private code").fill(quiz.sheet.private_code)
    press(phone, "Sign in")
    says(phone, "count only if you submit again")
    for name, text in {SECOND: "laptop", THIRD: "3", "Q1.label": "held"}.items():
        expect(box(phone, name)).to_have_value(text)


def test_tabs_and_devices_catch_up(quiz):
    first, phone = quiz.device(), quiz.device()
    save(quiz.tab(first), FIRST, "2sqrt5")
    expect(box(first, FIRST)).to_have_value("2sqrt5")
    phone.clock.run_for(5000)
    expect(box(phone, FIRST)).to_have_value("2sqrt5")
    phone.clock.run_for(300)
    expect(phone.get_by_text("2√5 ≈ 4.47")).to_be_visible()


def test_closing_and_reopening(quiz):
    page = quiz.device()
    save(page, FIRST, "1")
    quiz.do("close")
    press(page, "Submit answers")
    expect(page.locator("h1")).to_have_text("Your answers are stored")
    says(page, "Closed. Your draft was handed in.")
    expect(page.locator("input")).to_have_count(0)
    quiz.do("open")
    page.goto(quiz.address)
    save(page, FIRST, "2", "It will be handed in when the quiz closes.")
    quiz.do("close")
    page.clock.run_for(5000)
    says(page, "Closed. Your draft was handed in.")
    expect(page.locator(".box input:enabled")).to_have_count(0)
    assert quiz.marked == {FIRST: "2"}


def test_a_site_that_hangs_or_fails_and_returns(quiz):
    page = quiz.device()
    quiz.network.is_flowing.clear()
    save(page, FIRST, "1", "Saving…")
    page.clock.run_for(3000)
    says(page, "Not saved: the site is not answering")
    quiz.network.is_flowing.set()
    says(page, "Draft saved")

    quiz.network.fault = "reply"
    save(page, FIRST, "2", "Not saved")
    quiz.network.fault = None
    page.clock.run_for(2000)
    says(page, "Draft saved")

    quiz.network.is_flowing.clear()
    box(page, FIRST).fill("3")
    press(page, "Submit answers")
    says(page, "Submitting…")
    page.clock.run_for(3000)
    says(page, "No receipt yet")
    quiz.network.is_flowing.set()
    says(page, "Submitted.")
    assert quiz.marked == {FIRST: "3"}


def test_signing_out_leaves_nothing(quiz):
    page, code = quiz.device(signed_in=False), quiz.sheet.private_code
    page.goto(quiz.address)
    page.get_by_label("Private code").fill(code[:-1])
    press(page, "Sign in")
    expect(page.get_by_text("No sheet has that code")).to_be_visible()
    expect(page.get_by_label("Private code")).to_have_value(code[:-1])
    page.get_by_label("Private code").fill(code)
    press(page, "Sign in")
    expect(page.locator("h1")).to_have_text("Your sheet")
    page.wait_for_load_state()
    save(page, FIRST, "12345")
    other, cookies = quiz.tab(page), page.context.cookies()
    quiz.do("close")
    exgen.grade(quiz.folder)
    quiz.do("release")
    page.goto(quiz.address)
    page.get_by_role("link", name="See your marks").click()
    press(page, "Sign out")
    for tab in (page, other):
        expect(tab.locator("h1")).to_have_text("Sign in")
    page.go_back()
    page.reload()
    expect(page.get_by_label("Private code")).to_have_value("")
    other.context.add_cookies(cookies)
    other.goto(f"{quiz.address}marks")
    expect(other.locator("h1")).to_have_text("Sign in")


@pytest.mark.parametrize("quiz", ["practice"], indirect=True)
def test_practice_grades_what_it_calls_saved(quiz):
    page, right = quiz.device(), right_answers(quiz.key, quiz.sheet)
    box(page, FIRST).fill(right[FIRST])
    page.locator("#q1a").get_by_role("button", name="Check").click()
    expect(page.get_by_text("✓ Correct")).to_have_count(1)
    page.wait_for_load_state()
    save(page, SECOND, right[SECOND], "Saved. These answers count.")
    assert quiz.marked == {FIRST: right[FIRST], SECOND: right[SECOND]}
    page.reload()
    expect(page.get_by_text("✓ Correct")).to_have_count(2)
    page.clock.resume()
    assert_accessible(page)


def test_a_choice_can_be_taken_back_and_signing_out_saves(quiz):
    page = quiz.device()
    page.locator('[name="Q3.distance"][value="B"]').check()
    save(page, FIRST, "1")
    page.locator("#q3a").get_by_label("No answer").check()
    box(page, SECOND).fill("2")
    press(page, "Sign out")
    expect(page.locator("h1")).to_have_text("Sign in")
    quiz.do("close")
    assert quiz.marked == {FIRST: "1", SECOND: "2"}


def test_the_script_under_random_faults(quiz):
    """Each text typed ends up saved, offered back, or replaced by someone who could see it."""
    random, pages, names = Random(3), [quiz.device(), quiz.device()], [FIRST, SECOND]
    typed, replaced = set(), set()
    for turn in range(100, 116):
        page, name = random.choice(pages), random.choice(names)
        quiz.network.fault = random.choice([None, None, "request", "reply"])
        shown = box(page, name).evaluate(TYPE_OVER, str(turn))
        replaced |= {text for text in typed if text in shown}
        typed.add(str(turn))
        page.clock.run_for(2000)
        expect(page.locator("#saved")).not_to_have_text("Saving…")
    quiz.network.fault = None
    for page in pages * 2:
        with page.expect_response(lambda response: response.ok and "/save" in response.url):
            page.evaluate("dispatchEvent(new Event('online'))")
        says(page, "Draft saved")
    quiz.do("close")
    marked = quiz.marked
    for page in pages:
        for name in names:
            expect(box(page, name)).to_have_value(marked[name])
    offered = "".join(text for page in pages for text in page.locator(".clash").all_inner_texts())
    assert not [text for text in typed - replaced - {*marked.values()} if text not in offered]
