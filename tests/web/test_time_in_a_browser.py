"""The site's clock and the page's both stand still until the test moves them."""

import threading
from contextlib import ExitStack

from playwright.sync_api import expect
from web.browsing import PHONE
from werkzeug.serving import make_server

import exgen
from exgen.records.windows import GRACE_SECONDS
from exgen.web.sites import open_site


def test_the_last_keystroke_counts_and_late_work_waits_for_an_extension(browser, tmp_path):
    quiz = {"time_limit": "2 min", "problems": [{"kind": "distance"}]}
    [sheet] = exgen.build(quiz, tmp_path, variants=1, formats=["md"]).key.sheets
    now = 1e9

    def wait(seconds):
        nonlocal now
        now += seconds
        page.clock.fast_forward(round(1000 * seconds))

    with ExitStack() as stack:
        site = stack.enter_context(open_site([tmp_path], clock=lambda: now))
        server = make_server("127.0.0.1", 0, site.app, threaded=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        stack.callback(server.shutdown)
        page = browser.new_context(viewport=PHONE).new_page()
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto(f"http://127.0.0.1:{server.port}/")
        page.get_by_label("Private code").fill(sheet.private_code)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Start the clock").click()
        left, saved, box = map(page.locator, ("#left", "#saved", "[name='Q1.distance']"))
        expect(left).to_have_text("Time left: 02:00.")

        with page.expect_response("**/save"):
            wait(119.6)
        box.fill("1")
        wait(0.5)
        expect(left).to_have_text("Time is up.")
        expect(box).to_be_disabled()
        expect(saved).to_contain_text("Draft saved")

        exgen.extend(tmp_path, "1", extra="1 min", clock=lambda: now)
        wait(5)
        expect(left).to_have_text("Time left: 00:55.")
        page.context.set_offline(True)
        box.fill("2")
        wait(55 + GRACE_SECONDS)
        expect(saved).to_contain_text("Not saved")
        page.context.set_offline(False)
        expect(saved).to_contain_text("handed in. Boxes marked “Too late” were not saved.")

        exgen.extend(tmp_path, "1", extra="10 min", clock=lambda: now)
        wait(5)
        expect(saved).to_contain_text("Draft saved")
        assert next(iter(site.builds)).store.standing(sheet).answers == {"Q1.distance": "2"}
