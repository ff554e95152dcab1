"""Assignment and Grade Services: keeping each gradebook equal to the released marks.

`exgen release` stores the marks inside the gate. Whatever differs from what the LMS last
accepted is sent, so a retry, a restart, a regrade and a withdrawal are all the same case.
"""

import json
import secrets
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from itertools import groupby
from time import time
from typing import Any
from urllib.parse import urlsplit

from exgen.exact import Fraction
from exgen.lms.lti.network import LmsFailure, call, call_for_json
from exgen.lms.lti.tool import Tool
from exgen.records.locking import taking_turn
from exgen.records.lti_store import UNSURE, LmsGrade, Platform
from exgen.records.site_store import Store

SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 5, 900
_TOO_MANY_REQUESTS = 429


def send_marks(
    tool: Tool,
    build: str,
    site: Store,
    *,
    at_once: bool = False,
    goes_on: Callable[[], bool] = lambda: True,
) -> None:
    """`at_once` does not wait for a failed mark's next try."""

    def due() -> list[LmsGrade]:
        released = site.released_scores()
        return sorted(
            cell
            for cell in (stored.wanting(released) for stored in tool.store.grades(build))
            if cell.is_waiting and (at_once or cell.retry <= time())
        )

    if not due():
        return
    # Two senders could each deliver a mark, the older one last.
    with taking_turn(tool.store.path.parent):
        cells = [cell._replace(sent=UNSURE) for cell in due()]
        tool.store.save_grades(*cells)
        times = {row.sheet: row.time for row in site.submissions()}
        platforms = tool.store.platforms()
        for number, own in groupby(cells, lambda cell: cell.platform):
            if number in platforms:
                _send_to(tool, platforms[number], list(own), times, goes_on)


def _send_to(
    tool: Tool,
    platform: Platform,
    cells: list[LmsGrade],
    times: Mapping[str, float],
    goes_on: Callable[[], bool],
) -> None:
    token = ""
    for done, cell in enumerate(cells):
        if not goes_on():
            return
        try:
            token = token or _access_token(tool, platform)
            _post(cell, times.get(cell.sheet), token)
        except LmsFailure as failure:
            # One student who has left the course must not hold up the rest.
            if token and failure.status not in (None, _TOO_MANY_REQUESTS):
                tool.store.save_grades(_failed(cell, failure))
                continue
            tool.store.save_grades(*(_failed(waiting, failure) for waiting in cells[done:]))
            return
        tool.store.save_grades(cell._replace(sent=cell.wanted, failures=0, retry=0, error=""))


def _failed(cell: LmsGrade, failure: LmsFailure) -> LmsGrade:
    wait = min(_FIRST_WAIT_SECONDS * 2 ** min(cell.failures, 20), _LONGEST_WAIT_SECONDS)
    return cell._replace(failures=cell.failures + 1, retry=time() + wait, error=str(failure))


def _access_token(tool: Tool, platform: Platform) -> str:
    claims = {"sub": platform.client_id, "jti": secrets.token_urlsafe(24)}
    asked = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": tool.sign(platform, platform.audience or platform.token_url, claims),
        "scope": SCOPE,
    }
    if not (token := call_for_json("POST", platform.token_url, data=asked).get("access_token")):
        raise LmsFailure(f"{platform.token_url} gave no access token")
    return str(token)


def _stamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")


def _post(cell: LmsGrade, submitted: float | None, token: str) -> None:
    """The LMS scales the score to its own maximum. One with no `scoreGiven` clears the grade."""
    score: dict[str, Any] = {
        "userId": cell.user,
        "timestamp": _stamp(time()),
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded" if cell.wanted else "Pending",
    }
    if cell.wanted:
        given, most = (float(Fraction(number)) for number in cell.wanted.split())
        score |= {"scoreGiven": given, "scoreMaximum": most}
    # Canvas would otherwise take the work to have come in now, and apply its late penalty.
    if submitted:
        score["submission"] = {"submittedAt": _stamp(submitted)}
    else:
        score["https://canvas.instructure.com/lti/submission"] = {"new_submission": False}
    item = urlsplit(cell.line_item)
    call(
        "POST",
        item._replace(path=item.path.rstrip("/") + "/scores").geturl(),
        token,
        data=json.dumps(score),
        headers={"Content-Type": "application/vnd.ims.lis.v1.score+json", "Accept": "*/*"},
    )
