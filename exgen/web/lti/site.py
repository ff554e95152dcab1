"""A site with LTI in front of it, and the thread that delivers its marks."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from wsgiref.types import WSGIApplication

from flask import Flask

from exgen.errors import InputError
from exgen.lms.lti.scores import send_marks
from exgen.lms.lti.tool import Tool, opened_tool
from exgen.practice.library import Library
from exgen.web.lti.offers import Offers
from exgen.web.lti.visits import Doors
from exgen.web.quiz.builds import Build

LOOK_EVERY_SECONDS = 3.0


@contextmanager
def behind_lti(
    folder: Path, site: WSGIApplication, builds: Mapping[Build, Flask], library: Library
) -> Iterator[Doors]:
    with opened_tool(folder) as tool, closing(Offers(builds, library, tool.store)) as offers:
        stopping = threading.Event()
        sender = threading.Thread(target=_keep_sending, args=(tool, offers, stopping), daemon=True)
        sender.start()
        try:
            yield Doors(site, tool, offers)
        finally:
            stopping.set()
            sender.join()


def _keep_sending(tool: Tool, offers: Offers, stopping: threading.Event) -> None:
    log, said = logging.getLogger(__name__), set()
    while not stopping.wait(LOOK_EVERY_SECONDS):
        for offer in offers.quizzes.values():
            try:
                offer.build.refresh()
                store = offer.build.store
                send_marks(tool, offer.identity, store, goes_on=lambda: not stopping.is_set())
            except Exception as error:  # No fault may stop other builds' marks, or later ones.
                if str(error) not in said:
                    said.add(str(error))
                    is_ours = not isinstance(error, InputError | OSError)
                    log.error("Marks are not being sent. %s", error, exc_info=is_ours)
