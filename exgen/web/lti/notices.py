"""Pages that say one thing. They can do nothing, so any LMS may frame them."""

from flask import Response, render_template
from werkzeug import Response as AnyResponse

from exgen.messages import Language, Words, text
from exgen.web.pages import allow

NOT_OPENED = text("This could not be opened")
OPEN_AGAIN = text("Go back to your course and open the activity again.")


def notice(
    language: Language,
    heading: Words,
    *sentences: Words,
    detail: str = "",
    status: int = 403,
    script: str = "",
) -> AnyResponse:
    """`detail` is in English, for whoever runs the site."""
    page = render_template(
        "web/lti/notice.html",
        lang=language.code,
        heading=language.plain(heading),
        sentences=map(language.plain, sentences),
        detail=detail,
        script=script,
    )
    return allow(Response(page, status), "frame-ancestors", "*")
