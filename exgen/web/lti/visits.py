"""A visit's pages. Its secret is part of their addresses, since a frame may get no cookie."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import make_response
from werkzeug import Request, Response

from exgen.errors import InputError
from exgen.lms.lti.tool import ROOT, Tool
from exgen.messages import text
from exgen.records.lti_store import LmsVisit, secret_digest
from exgen.web.lti.entrance import COOKIE, Entrance
from exgen.web.lti.notices import OPEN_AGAIN, notice
from exgen.web.lti.offers import VISIT, Offers
from exgen.web.lti.staff import staff_app
from exgen.web.pages import allow
from exgen.web.quiz.sign_in import ADMITTED

_INSIDE = re.compile(rf"{ROOT}/in/([\w-]+)(?=/)", re.ASCII).match


class Doors:
    """Sends each request to the site as it is without LTI, to the entrance, or into its visit."""

    def __init__(self, site: WSGIApplication, tool: Tool, offers: Offers) -> None:
        self._site, self._store, self._offers = site, tool.store, offers
        self._entrance, self._staff = Entrance(tool, offers).app, staff_app(tool, offers)

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        if inside := _INSIDE(path):
            return self._visited(inside[1], _below(inside[0], environ))(environ, start)
        if path.startswith(f"{ROOT}/"):
            return self._entrance(_below(ROOT, environ), start)
        return self._site(environ, start)

    def _visited(self, secret: str, environ: WSGIEnvironment) -> Response:
        sent = Request(environ, populate_request=False)
        try:
            visit, platforms = self._store.visit(secret), self._store.platforms()
        except InputError as error:
            return Response(error.cause, 503)
        if not (
            visit
            and visit.course.platform in platforms
            and visit.browser in ("", secret_digest(sent.cookies.get(COOKIE, "")))
            and (visit.purpose == "picking" or self._offers.find(visit.item))
        ):
            return self._ended(sent)
        response = self._page(visit, {**environ, VISIT: visit, "exgen.is_private": True})
        return allow(
            response, "frame-ancestors", "'self'", *platforms[visit.course.platform].addresses
        )

    def _page(self, visit: LmsVisit, environ: WSGIEnvironment) -> Response:
        """Practice and the desk use cookies, which we hold in the browser's place."""
        app = self._staff
        if visit.purpose == "sheet":
            app, environ[ADMITTED] = self._offers.quizzes[visit.item].app, visit.sheet
        elif visit.purpose == "practice":
            app = self._offers.topics[visit.item].app
        elif visit.purpose == "staff" and environ["PATH_INFO"].startswith("/desk/"):
            app, environ = self._offers.quizzes[visit.item].desk()[1], _below("/desk", environ)
        environ["HTTP_COOKIE"] = self._store.cookies(visit.person)
        response = Response.from_app(app, environ)
        for header in response.headers.getlist("Set-Cookie"):
            self._store.keep_cookie(visit.person, header)
        del response.headers["Set-Cookie"]
        return response

    def _ended(self, sent: Request) -> Response:
        with self._entrance.request_context({**sent.environ, "SCRIPT_NAME": ROOT}):
            if sent.headers.get("Sec-Fetch-Dest") == "empty":
                # An open page's script then loads the page again, and so shows the notice.
                page: Response = make_response({"ended": True}, 403)
            else:
                page = notice(self._offers.language, text("You are signed out"), OPEN_AGAIN)
            return self._entrance.process_response(make_response(page))


def _below(prefix: str, environ: WSGIEnvironment) -> WSGIEnvironment:
    moved = {
        "SCRIPT_NAME": environ.get("SCRIPT_NAME", "") + prefix,
        "PATH_INFO": environ["PATH_INFO"].removeprefix(prefix),
    }
    return environ | moved
