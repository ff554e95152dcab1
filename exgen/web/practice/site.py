"""The practice site: topics, fresh variants and their feedback. It stores nothing."""

from functools import lru_cache

from flask import Flask, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from exgen.messages import text
from exgen.practice.library import DIFFICULTIES, Exercise, Library, fresh_seed, topic_title
from exgen.practice.own_numbers import takes_own_numbers
from exgen.practice.progress import AVOIDED_TO_STOP, MASTERY_NAMES
from exgen.practice.targeting import Pick, Targets
from exgen.web.pages import new_app, notice, posted_attempt, previewed
from exgen.web.practice.own_numbers import add_own_pages
from exgen.web.practice.sheets import add_sheet_pages
from exgen.web.practice.visits import sent_progress, worksheet_page
from exgen.web.practice.worker import Busy, Worker
from exgen.web.worksheet import ENGINE, Worksheet

_VARIANT = "/problem/<name>/<int(max=999999999999):seed>"
_NO_SUCH_PRACTICE = text("This site has no other problem in which that mistake would show.")
_BUSY = text("Others' own numbers are being worked. Reload this page in a few seconds.")


@lru_cache(maxsize=2048)  # each preview needs it again
def _worksheet(exercise: Exercise, seed: int) -> Worksheet:
    with ENGINE:
        return Worksheet(exercise.variant(seed))


def _go_to(pick: Pick) -> ResponseReturnValue:
    address = url_for("problem", name=pick.exercise.name, seed=pick.seed, mistake=pick.mistake)
    return redirect(address, 303)


def practice_app(library: Library, worker: Worker | None) -> Flask:
    """Without a `worker`, it works no numbers that a visitor brings."""
    language, targets = library.language, Targets(library)
    app = new_app(lambda: language.plain(text("Practice")), language)
    app.jinja_env.filters["topic"] = lambda topic: language.value(topic_title(topic))
    app.jinja_env.globals.update(
        difficulties=DIFFICULTIES, standings=MASTERY_NAMES, is_solver=bool(worker)
    )
    if worker:
        add_own_pages(app, library, worker)
        add_sheet_pages(app, language, worker)

    def find(name: str) -> Exercise:
        return library.find(name) or abort(404)

    @app.get("/")
    def home() -> str:
        return render_template(
            "web/practice/topics.html", topics=library.topics, progress=sent_progress()
        )

    @app.get("/topic/<path:name>")
    def topic(name: str) -> str:
        members = library.topics.get(name) or abort(404)
        return render_template(
            "web/practice/topic.html", name=name, members=members, progress=sent_progress()
        )

    @app.get("/next/<path:name>")
    def next_in_topic(name: str) -> ResponseReturnValue:
        members = library.topics.get(name) or abort(404)
        left = library.find(request.args.get("after", ""))
        last = Pick(left, request.args.get("seed", 0, int)) if left else None
        with ENGINE:
            return _go_to(targets.next_of(members, sent_progress(), last))

    @app.get("/mistakes")
    def mistakes() -> str:
        with ENGINE:
            habits = [
                (key, targets.known[key].feedback, habit)
                for key, habit in reversed(sent_progress().habits.items())
                if key in targets.known
            ]
        return render_template("web/practice/mistakes.html", habits=habits, needed=AVOIDED_TO_STOP)

    @app.get("/mistake/<key>")
    def practise_mistake(key: str) -> ResponseReturnValue:
        with ENGINE:
            if pick := targets.linked(key, sent_progress()):
                return _go_to(pick)
        return notice(text("Not found"), _NO_SUCH_PRACTICE, 404)

    @app.get("/problem/<name>")
    def start(name: str) -> ResponseReturnValue:
        return _go_to(Pick(find(name), fresh_seed()))

    @app.route(_VARIANT, methods=["GET", "POST"])
    def problem(name: str, seed: int) -> ResponseReturnValue:
        exercise, attempt, progress = find(name), posted_attempt(), sent_progress()
        worksheet = _worksheet(exercise, seed)
        variant, question = worksheet.variant, worksheet.form(attempt)
        with ENGINE:
            if attempt.saw_answers:
                progress.saw_answers(variant)
            if question.score:
                progress.record(exercise, variant, question.outcome)
            mistake = request.args.get("mistake")
            return worksheet_page(
                "problem.html",
                question,
                attempt,
                progress,
                exercise=exercise,
                seed=seed,
                target=targets.known.get(mistake) if mistake else None,
                like=library.like(exercise),
                has_numbers=worker and takes_own_numbers(exercise.problem),
                standing=progress.summary(library.topics[exercise.topic]),
            )

    @app.post(f"{_VARIANT}/preview")
    def preview(name: str, seed: int) -> ResponseReturnValue:
        return previewed(_worksheet(find(name), seed).preview)

    @app.errorhandler(Busy)
    def busy(error: Busy) -> ResponseReturnValue:
        return notice(text("Busy"), _BUSY, 503), {"Retry-After": "5"}

    return app
