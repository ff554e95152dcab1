"""The addresses that an LMS is told: registering, logging in, launching, and our keys."""

import logging
import secrets

from flask import redirect, request
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from exgen.errors import InputError
from exgen.lms.lti.launches import Launch, Launches, Refused
from exgen.lms.lti.network import LmsFailure, origin_of
from exgen.lms.lti.registering import register
from exgen.lms.lti.tool import ROOT, Tool
from exgen.messages import ENGLISH, text
from exgen.records.lti_store import LmsGrade, LmsVisit
from exgen.web.lti.notices import NOT_OPENED, OPEN_AGAIN, notice
from exgen.web.lti.offers import Offers, QuizOffer
from exgen.web.pages import new_app

COOKIE = "exgen_lti"
VISIT_SECONDS = 12 * 3600
_ASK = text("If this happens again, show this page to your instructor.")
_log = logging.getLogger(__name__)


class Entrance:
    def __init__(self, tool: Tool, offers: Offers) -> None:
        self._tool, self._store, self._offers = tool, tool.store, offers
        self._launches = Launches(tool)
        self.app = app = new_app(lambda: "exgen", offers.language, posted_to=("login", "launch"))
        app.add_url_rule("/keys", "keys", tool.public_keys)
        app.add_url_rule("/register/<invitation>", "register", self.register)
        app.add_url_rule("/login", "login", self.login, methods=["GET", "POST"])
        app.add_url_rule("/launch", "launch", self.launch, methods=["POST"])
        for fault in (Refused, LmsFailure, InputError, HTTPException):
            app.register_error_handler(fault, self._explain)

    def _explain(self, fault: Exception) -> Response:
        language = self._offers.language
        if isinstance(fault, HTTPException):
            return notice(language, NOT_OPENED, OPEN_AGAIN, status=fault.code or 500)
        _log.warning("LTI: %r", str(fault))
        status = 401 if isinstance(fault, Refused) else 503
        # The server's paths are not for visitors.
        detail = fault.cause if isinstance(fault, InputError) else str(fault)
        return notice(language, NOT_OPENED, OPEN_AGAIN, _ASK, detail=detail, status=status)

    def register(self, invitation: str) -> Response:
        named = (request.args.get(n, "") for n in ("openid_configuration", "registration_token"))
        try:
            register(self._tool, invitation, *named)
        except (InputError, LmsFailure) as fault:
            return notice(ENGLISH, "exgen is not registered", detail=str(fault))
        remark = "Activate it in your LMS, so that instructors can use it."
        return notice(ENGLISH, "exgen is registered", remark, status=200, script="registered")

    def login(self) -> ResponseReturnValue:
        """The cookie is a second lock, for browsers that keep one for each framing site."""
        cookie = request.cookies.get(COOKIE) or secrets.token_urlsafe(24)
        response = redirect(self._launches.login(request.values, cookie), 303)
        response.set_cookie(
            COOKIE, cookie, path=ROOT, secure=True, httponly=True, samesite="None", partitioned=True
        )
        return response

    def launch(self) -> ResponseReturnValue:
        launch = self._launches.accept(
            request.form, request.cookies.get(COOKIE, ""), request.origin
        )
        visit = LmsVisit(
            purpose="practice",
            course=launch.course,
            person=launch.person.key,
            name=launch.person.name or launch.person.key,
            item=launch.item,
            browser=launch.browser,
        )
        if launch.role == "other" or (launch.linking and launch.role != "staff"):
            reason = text("Your role in this course does not allow it.")
            return notice(self._offers.language, NOT_OPENED, reason)
        if launch.linking:
            if "ltiResourceLink" not in launch.linking.accept_types:
                raise Refused("the LMS takes no link to an activity in this place")
            origin_of(launch.linking.deep_link_return_url)
            return self._enter(
                visit,
                purpose="picking",
                course_title=launch.course_title,
                return_url=launch.linking.deep_link_return_url,
                return_data=launch.linking.data,
            )
        offer = self._offers.find(launch.item)
        if not (offer and self._store.is_picked(launch.course, launch.item)):
            return self._not_on_offer(launch)
        if not isinstance(offer, QuizOffer):
            return self._enter(visit)
        self._store.give_column(launch.platform.number, launch.line_item, offer.identity)
        if launch.role == "staff":
            return self._enter(visit, purpose="staff")
        return self._seat(launch, visit, offer)

    def _not_on_offer(self, launch: Launch) -> Response:
        detail = "Nothing was picked for this activity in this course. Edit it, and select content."
        if self._store.is_picked(launch.course, launch.item):
            detail = "What was picked is not being served. Name it to `exgen serve`, or pick again."
        reason = text("This activity is not ready. Please tell your instructor.")
        return notice(self._offers.language, NOT_OPENED, reason, detail=detail)

    def _seat(self, launch: Launch, visit: LmsVisit, offer: QuizOffer) -> ResponseReturnValue:
        """A closed quiz still deals sheets, which show no question, so that a latecomer can be
        given an extension."""
        (build := offer.build).refresh()
        if not (seat := offer.seating.seat(launch.person)):
            reason = text("This quiz has closed, and there is no sheet for you.")
            return notice(build.quiz.language, NOT_OPENED, reason)
        if launch.line_item:
            place = launch.platform.number, launch.line_item, launch.user
            self._store.expect_grade(LmsGrade(*place, offer.identity, seat.sheet, seat.student))
        return self._enter(visit, purpose="sheet", sheet=seat.sheet)

    def _enter(self, visit: LmsVisit, **details: object) -> ResponseReturnValue:
        secret = self._store.start_visit(visit.model_copy(update=details), VISIT_SECONDS)
        return redirect(f"{ROOT}/in/{secret}/", 303)
