import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from web.serving import build

from exgen.web.sites import open_site

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """Chromium, or the Firefox whose path is in EXGEN_FIREFOX.

    Leave its pages and contexts to end with it: closing one that is navigating can wait for ever.
    """
    firefox, chromium = os.environ.get("EXGEN_FIREFOX"), shutil.which("chromium")
    if not (firefox or chromium):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        if firefox:
            # Playwright waits for ever for a page that Back takes from memory.
            prefs = {"browser.sessionhistory.max_total_viewers": 0}
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=firefox, firefox_user_prefs=prefs
            )
        else:
            yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def key(tmp_path):
    return build(tmp_path)


@pytest.fixture
def quiz_app(tmp_path, key):
    with open_site([tmp_path]) as site:
        yield site.app


@pytest.fixture(scope="module")
def bank_app():
    with open_site() as site:
        yield site.app
