"""The front of a site with several builds: one sign-in, then a list of the student's quizzes."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from exgen.errors import InputError
from exgen.messages import Words, text
from exgen.records.key import Sheet
from exgen.web import pages
from exgen.web.quiz.builds import Build
from exgen.web.quiz.deadlines import TimeTeller
from exgen.web.quiz.sign_in import Visits
from exgen.web.quiz.site import out_of_order
from exgen.web.quiz.status import status


class _ListedQuiz(NamedTuple):
    title: str
    address: str
    status: Words
    deadline: str = ""


def listing_app(builds: Sequence[Build], visits: Visits) -> Flask:
    language = builds[0].quiz.language

    def title() -> str:
        courses = {build.quiz.look.course for build in builds}
        return (courses.pop() if len(courses) == 1 else "") or language.plain(text("Quizzes"))

    def to_list() -> ResponseReturnValue:
        return redirect(url_for("home"), 303)

    app = pages.new_app(title, language)
    visits.guard(app, to_list)
    app.register_error_handler(InputError, out_of_order)

    def entry(build: Build, signed_in: tuple[Build, Sheet]) -> _ListedQuiz | None:
        address = f"{url_for('home')}{build.name}/"
        try:
            build.refresh()
            if not (sheet := build.counterpart(*signed_in)):
                return None
            standing, dates = build.store.standing(sheet), build.store.times.dates
            released = standing.is_released and build.store.released(sheet)
        except InputError:
            return _ListedQuiz(build.quiz.title, address, text("The site is out of order"))
        if released and released.page:
            return _ListedQuiz(build.quiz.title, f"{address}marks", text("Your marks are ready."))
        said = status(standing, is_practice=build.is_practice)
        deadline = TimeTeller(dates, language).deadline(standing.window)
        return _ListedQuiz(build.quiz.title, address, said, deadline)

    @app.get("/")
    def home() -> ResponseReturnValue:
        if not (signed_in := visits.signed_in()):
            return visits.sign_in_page()
        entries = filter(None, (entry(build, signed_in) for build in builds))
        return render_template("web/quiz/list.html", student=signed_in[1].student, entries=entries)

    @app.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        visits.end()
        return to_list()

    @app.route("/", methods=["POST"], defaults={"page": ""})
    @app.route("/<any(save, start, preview, receipt, marks, stamp):page>", methods=["GET", "POST"])
    def moved(page: str) -> ResponseReturnValue:
        """Bookmarks and open sheets from when one build was served alone."""
        for build in builds:
            if build.tagged(request.form.get("sheet", "")):
                return redirect(f"{url_for('home')}{build.name}/{page}", 307)
        return to_list()

    return app
