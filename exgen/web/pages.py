"""What every page of every site shares: its headers, limits, forms and error pages."""

from collections.abc import Callable, Sequence

from flask import Flask, Response, abort, jsonify, render_template, request
from jinja2 import StrictUndefined
from werkzeug import Response as AnyResponse
from werkzeug.exceptions import HTTPException

from exgen.marking.verdicts import VERDICT_NAMES
from exgen.messages import Language, Words, text
from exgen.practice.boxes import Preview
from exgen.practice.coaching import VERDICT_SIGNS
from exgen.render.templates import built_in, speak
from exgen.web.worksheet import Attempt

LARGEST_REQUEST = 512 * 1024
LONGEST_ANSWER = 5000
_POLICY = "Content-Security-Policy"
_HEADERS = {
    # Typeset tables and maths carry style attributes. With no other source, they load nothing.
    _POLICY: "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_REFUSED = text("Not accepted")
_ERRORS = {
    400: (_REFUSED, text("The site could not use what was sent. Go back and try again.")),
    403: (_REFUSED, text("This form came from another site, so it was not accepted.")),
    404: (text("Not found"), text("There is no such page.")),
    413: (
        _REFUSED,
        text(
            "A box takes up to %(most)s characters. Go back and shorten the text.",
            most=LONGEST_ANSWER,
        ),
    ),
    500: (
        text("Something went wrong"),
        text("The fault is the site's, not yours. Go back and try again, or tell your instructor."),
    ),
}
_STYLE_SECONDS = 600


def new_app(title: Callable[[], str], language: Language, posted_to: Sequence[str] = ()) -> Flask:
    """`posted_to` names the endpoints that take forms from other sites."""
    app = Flask(__name__, template_folder=built_in(), static_folder=built_in() / "web" / "static")
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, SEND_FILE_MAX_AGE_DEFAULT=_STYLE_SECONDS)
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    speak(app.jinja_env, language)
    app.jinja_env.globals.update(
        site_title=title, signs=VERDICT_SIGNS, verdicts=VERDICT_NAMES, longest=LONGEST_ANSWER
    )

    @app.get("/site.css")
    def style() -> Response:
        cache = {"Cache-Control": f"max-age={_STYLE_SECONDS}"}
        return Response(render_template("web/site.css"), mimetype="text/css", headers=cache)

    @app.before_request
    def refuse_other_sites() -> None:
        if request.method == "POST" and request.endpoint not in posted_to and _is_cross_site():
            abort(403)

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        code = error.code or 500
        return notice(*_ERRORS.get(code) or _ERRORS[code // 100 * 100], code)

    return app


def notice(heading: Words, message: Words, status: int) -> Response:
    return Response(render_template("web/notice.html", heading=heading, message=message), status)


def allow(response: AnyResponse, rule: str, *sources: str) -> AnyResponse:
    """Widens one rule of the page's content security policy."""
    policy = response.headers.get(_POLICY, _HEADERS[_POLICY]).replace(f"{rule} 'none'", rule)
    response.headers[_POLICY] = policy.replace(rule, " ".join((rule, *sources)), 1)
    return response


def _is_cross_site() -> bool:
    """Browsers send `Sec-Fetch-Site` to HTTPS and loopback sites, and `Origin` to any."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    return request.origin is not None and request.origin.partition("://")[2] != request.host


def typed_answers() -> dict[str, str]:
    """The posted boxes. Ticked options are joined, as a student would type them."""
    answers = {
        name: ", ".join(filter(None, map(str.strip, texts))).replace("\r\n", "\n")
        for name, texts in request.form.lists()
        if name.startswith("Q")
    }
    if any(len(typed) > LONGEST_ANSWER for typed in answers.values()):
        abort(413)
    return answers


def posted_attempt() -> Attempt:
    """For practice, where every button but `preview` checks what has been typed."""
    pressed = request.form.get("do", "check")
    if request.method != "POST":
        return Attempt()
    asked: Sequence[str] = (*request.form.getlist("shown"), pressed)
    shown = frozenset(name for name in asked if name.startswith(("hint:", "step:", "solution:")))
    return Attempt(typed_answers(), pressed != "preview", shown, pressed)


def previewed(preview: Callable[[str, str], Preview | None]) -> Response:
    """How the one posted box is read."""
    if len(answers := typed_answers()) != 1:
        abort(400)
    return jsonify((preview(*answers.popitem()) or abort(404))._asdict())
