"""What instructors and assistants see: the choice of what to link to, and a quiz's controls."""

from flask import Flask, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from exgen.errors import InputError
from exgen.lms.lti.linking import answer, link_to
from exgen.lms.lti.network import origin_of
from exgen.lms.lti.standing import standing_of
from exgen.lms.lti.tool import Tool
from exgen.messages import ENGLISH
from exgen.records.lti_store import LmsVisit
from exgen.records.student import SAMPLE
from exgen.web import pages
from exgen.web.lti.offers import VISIT, Offers, QuizOffer
from exgen.web.quiz.deadlines import class_times, student_times
from exgen.web.quiz.extending import extend, extensions
from exgen.web.quiz.releasing import release, site_status
from exgen.web.worksheet import ENGINE

_WISHES = "due", "extra", "timezone"
_WRONG_CODE = "That is not this site's code."


def _carry_out(offer: QuizOffer, action: str) -> None:
    """As the commands `extend`, `grade` and `release` would."""
    folder, student = offer.build.folder, request.form.get("student", "")
    due, extra, zone = (request.form.get(n, "").strip() or None for n in _WISHES)
    results, *others = offer.results()
    with ENGINE:
        if action == "extend":
            extend(folder, student, due=due, extra=extra, timezone=zone)
        elif action == "cancel":
            extend(folder, student, cancel=True)
        elif action == "release" and others:
            cause = f"the class was graded into both {results} and {others[0]}"
            remedy = "choose with `exgen release DIR --results FOLDER`, or delete one of them"
            raise InputError(cause, remedy)
        else:
            if action == "release":
                offer.desk()[0].publish()
            release(folder, action, results=results)


def staff_app(tool: Tool, offers: Offers) -> Flask:
    app, store = pages.new_app(lambda: "exgen", ENGLISH), tool.store

    @app.route("/", methods=["GET", "POST"])
    def home() -> ResponseReturnValue:
        visit: LmsVisit = request.environ[VISIT]
        if visit.purpose == "staff":
            return control(visit) if request.method == "POST" else overview(visit)
        return pick(visit) if request.method == "POST" else choices(visit)

    def is_in_charge(visit: LmsVisit) -> bool:
        """A role is not enough: anyone may teach some course, and Moodle calls its assistants
        instructors."""
        if tool.is_code(request.form.get("code", "")):
            store.add_owner(visit.person)
        return store.is_owner(visit.person)

    def overview(visit: LmsVisit, error: str = "") -> str:
        offer = offers.quizzes[visit.item]
        (build := offer.build).refresh()
        results, *others = offer.results()
        for desk, _ in list(offer.desks.values()):
            desk.write_marks()
        site = site_status(build, None if others else results)
        return render_template(
            "web/lti/overview.html",
            offer=offer,
            site=site,
            results=results,
            times=class_times(site.dates),
            students=sorted(s.student for s in build.sheets if s.student != SAMPLE),
            extended={
                who: student_times(site.dates, own) for who, own in extensions(build).items()
            },
            standing=standing_of(store, offer.identity, build.store.released_scores()),
            needs_code=not store.is_owner(visit.person),
            error=error,
        )

    def control(visit: LmsVisit) -> ResponseReturnValue:
        if not is_in_charge(visit):
            return overview(visit, _WRONG_CODE), 403
        try:
            _carry_out(offers.quizzes[visit.item], request.form.get("do", "status"))
        except InputError as error:
            return overview(visit, f"Not done: {InputError(error.cause, error.remedy)}"), 422
        return redirect(url_for("home"), 303)

    def choices(visit: LmsVisit, error: str = "") -> str:
        return render_template(
            "web/lti/choices.html",
            offers=offers,
            chosen=request.form.get("item"),
            needs_code=not store.is_owner(visit.person),
            error=error,
        )

    def pick(visit: LmsVisit) -> ResponseReturnValue:
        links = []
        if "cancel" not in request.form:
            offer = offers.find(request.form.get("item", "")) or abort(400)
            if not is_in_charge(visit):
                return choices(visit, _WRONG_CODE), 403
            description = f"“{offer.title}” in {visit.course_title or visit.course.id}"
            store.pick(visit.course, offer.item, description)
            links.append(link_to(tool, offer.item, offer.title, offer.marks))
        platform = store.platforms()[visit.course.platform]
        token = answer(tool, platform, visit, links)
        page = render_template("web/lti/picked.html", address=visit.return_url, token=token)
        targets = {origin_of(visit.return_url), *platform.addresses}
        return pages.allow(Response(page), "form-action", *targets)

    return app
