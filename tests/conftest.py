import faulthandler
import os
import signal
import sys

import pytest

# No test fetches a model, except from a stand-in that it starts itself.
os.environ["HF_HUB_OFFLINE"] = "1"
MOST_SECONDS = 300


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A test that hangs ends its process; under `-n` it fails, and the rest go on.

    Playwright sets no time limit on closing, and cannot be interrupted. The limits of pytest and
    pytest-timeout stop counting when a test fails, and so miss a hang in its fixtures' teardown.
    """

    def give_up(*_):
        item.config.pluginmanager.getplugin("capturemanager").suspend()
        print(f"\n{item.nodeid} hangs:", file=sys.stderr, flush=True)
        faulthandler.dump_traceback()
        os._exit(1)

    if sys.platform == "win32":
        return (yield)
    signal.signal(signal.SIGALRM, give_up)  # A timer's thread would stop `Runner` from forking.
    signal.alarm(MOST_SECONDS)
    try:
        return (yield)
    finally:
        signal.alarm(0)
