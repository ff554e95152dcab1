"""The desk by itself: whoever has the link may work at it, under a name that they give."""

import getpass
import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from ipaddress import ip_address
from pathlib import Path

from flask import Flask, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from exgen.files import StrPath, takes_encoding
from exgen.phrases import count_of
from exgen.web.desk.marking import Desk
from exgen.web.desk.site import desk_app
from exgen.web.server import run

_NAME = "exgen_desk_name"
_LONGEST_NAME = 60
_YEAR = 365 * 24 * 3600


def _known_name() -> str:
    """Someone at this very computer starts with their login name."""
    if name := request.cookies.get(_NAME):
        return name[:_LONGEST_NAME]
    with suppress(ValueError, KeyError, OSError):
        if ip_address(request.remote_addr or "").is_loopback:
            return getpass.getuser()
    return ""


def _who() -> str:
    if not (name := _known_name()) and request.endpoint != "name":
        abort(redirect(url_for("name"), 303))
    return name


@takes_encoding
def desk(
    folder: StrPath,
    out: StrPath | None = None,
    *,
    host: str = "127.0.0.1",
    port: int = 8001,
    ready: Callable[[str, str], None] = print,
    encoding: str | None = None,
) -> None:
    """Serve the instructor's pages for a build until interrupted, and keep the results in `out`
    up to date. `ready` is given the secret link and a description."""
    with closing(Desk(Path(folder), None if out is None else Path(out))) as own:
        graded, secret = own.publish(), secrets.token_urlsafe(18)
        waiting = count_of(len(graded.open_queries), "thing")
        description = f"the desk for “{graded.quiz.title}”, with {waiting} to settle"
        app = behind_link(own, secret)
        run(app, host, port, lambda address: ready(f"{address}{secret}/", description))


def behind_link(desk: Desk, secret: str) -> Flask:
    """It answers under `/SECRET/`, and nowhere else."""
    app = desk_app(desk, _who)
    app.config["DESK_ASKS_NAMES"] = True

    @app.route("/name", methods=["GET", "POST"])
    def name() -> ResponseReturnValue:
        if not (given := " ".join(request.form.get("name", "").split())[:_LONGEST_NAME]):
            return render_template("web/desk/name.html", longest_name=_LONGEST_NAME)
        response = redirect(url_for("home"), 303)
        response.set_cookie(_NAME, given, _YEAR, httponly=True, samesite="Lax")
        return response

    refusal = NotFound("Open the whole link that `exgen desk` printed. Each start has a new one.")
    app.wsgi_app = DispatcherMiddleware(refusal, {f"/{secret}": app.wsgi_app})  # type: ignore[method-assign]
    return app
