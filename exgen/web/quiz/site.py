"""A build's site: each student signs in with their private code and answers their own sheet."""

import logging
import re
from base64 import b64encode
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from flask import Flask, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from exgen.errors import InputError
from exgen.issuing.papers import paper
from exgen.messages import text
from exgen.practice.boxes import Preview
from exgen.records.key import Sheet
from exgen.records.site_store import Outcome, Released, Standing, sheet_tag
from exgen.render.formats.html import html_blocks
from exgen.spec import Quiz
from exgen.web import pages
from exgen.web.quiz.builds import Build
from exgen.web.quiz.deadlines import TimeTeller
from exgen.web.quiz.leaks import Leaks
from exgen.web.quiz.sign_in import ADMITTED, Visits, held_fields
from exgen.web.quiz.status import posted_sheet, seen, status
from exgen.web.worksheet import ENGINE, Attempt, QuestionForm, Worksheet

_MOST_CACHED = 2000
_STYLE = re.compile(r"<style>(.*?)</style>", re.DOTALL)
_AFTER_BODY_TAG = re.compile(r"<body[^>]*>|\Z")


class _Paper(NamedTuple):
    quiz: Quiz
    worksheets: list[Worksheet]
    marks: str
    instructions: Markup
    formulas: Markup

    @property
    def boxes(self) -> list[str]:
        return [box for worksheet in self.worksheets for box in worksheet.boxes]

    def questions(self, attempt: Attempt) -> list[QuestionForm]:
        return [worksheet.form(attempt) for worksheet in self.worksheets]

    def preview(self, box: str, typed: str) -> Preview | None:
        return next(filter(None, (own.preview(box, typed) for own in self.worksheets)), None)


def sheet_app(build: Build, visits: Visits, leaks: Leaks, *, is_listed: bool) -> Flask:
    """A build that `is_listed` lies one step below the list of a student's quizzes."""

    def list_address() -> str:
        is_shown = is_listed and ADMITTED not in request.environ
        return f"{request.script_root.rpartition('/')[0]}/" if is_shown else ""

    def onward() -> ResponseReturnValue:
        if visits.poster(build):
            # A 307 has the browser send the held answers on, to where the sheet's own form goes.
            return redirect(url_for("answer"), 307)
        return _go("home") if visits.sheet(build) else redirect(list_address() or "./", 303)

    def refresh() -> None:
        if request.endpoint not in ("static", "style"):
            build.refresh()
            leaks.refuse(build)

    app = pages.new_app(lambda: build.quiz.title, build.quiz.language)
    app.jinja_env.globals.update(list_address=list_address)
    site = _Site(build, visits)
    visits.guard(app, onward)
    app.before_request(refresh)
    app.register_error_handler(InputError, out_of_order)
    app.get("/")(site.home)
    app.post("/")(site.answer)
    for view in (site.receipt, site.marks, site.stamp):
        app.get(f"/{view.__name__}")(view)
    for view in (site.start, site.save, site.preview, site.sign_out):
        app.post(f"/{view.__name__.replace('_', '-')}")(view)
    return app


def _go(endpoint: str) -> ResponseReturnValue:
    return redirect(url_for(endpoint), 303)


def out_of_order(error: InputError) -> ResponseReturnValue:
    logging.getLogger(__name__).error("%s", error)
    return render_template("web/quiz/out_of_order.html", held=held_fields()), 503


class _Site:
    def __init__(self, build: Build, visits: Visits) -> None:
        self._build, self._store, self._visits = build, build.store, visits
        self._language = build.quiz.language
        self._papers: dict[str, _Paper] = {}

    @property
    def _teller(self) -> TimeTeller:
        return TimeTeller(self._store.times.dates, self._language)

    def _times(self, standing: Standing) -> dict[str, object]:
        window = standing.window
        left = window.left if window.phase == "open" else None
        return {"deadline": self._teller.deadline(window), "left": left}

    def _status(self, standing: Standing) -> str:
        return self._language.plain(status(standing, is_practice=self._build.is_practice))

    def _is_over(self, standing: Standing) -> bool:
        """A closed practice sheet can still be checked."""
        has_begun = (standing.window.opens or 0) <= self._store.times.clock()
        is_shut = standing.is_closed and not (self._build.is_practice and has_begun)
        return standing.is_released or standing.window.is_ahead or is_shut

    def _paper(self, sheet: Sheet) -> _Paper:
        quiz, tag = self._build.quiz, sheet_tag(sheet)
        if (known := self._papers.get(tag)) and known.quiz is quiz:
            return known
        with ENGINE:
            if len(self._papers) >= _MOST_CACHED:
                del self._papers[next(iter(self._papers))]
            variants = sheet.variants(quiz)
            printed = paper(quiz, sheet, variants, solved=False)
            worksheet = partial(Worksheet, is_coached=self._build.is_practice)
            made = self._papers[tag] = _Paper(
                quiz,
                list(map(worksheet, variants, printed.questions)),
                printed.marks,
                html_blocks(printed.instructions),
                html_blocks(printed.formula_sheet),
            )
        return made

    def _sheet_page(self, sheet: Sheet, outcome: Outcome, attempt: Attempt) -> str:
        standing, made = outcome.standing, self._paper(sheet)
        if standing.is_closed:
            attempt = attempt._replace(answers={**standing.answers, **outcome.unsaved})
        else:
            attempt = attempt._replace(answers=standing.answers, overruled=outcome.unsaved)
        return render_template(
            "web/quiz/sheet.html",
            student=sheet.student,
            tag=sheet_tag(sheet),
            visit=self._visits.current,
            seen=seen(standing, made.boxes),
            paper=made,
            questions=made.questions(attempt),
            attempt=attempt,
            refusal=self._language.value(outcome.refusal),
            status=self._status(standing),
            coached=self._build.is_practice,
            has_receipt=standing.has_submitted and not self._build.is_practice,
            **self._times(standing),
        )

    def _waiting_page(self, sheet: Sheet, standing: Standing) -> str:
        is_ready = standing.window.phase == "ready"
        return render_template(
            "web/quiz/waiting.html",
            student=sheet.student,
            tag=sheet_tag(sheet),
            stamp=self._stamp(sheet, standing),
            is_ready=is_ready,
            instructions=self._paper(sheet).instructions if is_ready else "",
            **self._times(standing),
        )

    def home(self) -> ResponseReturnValue:
        if not (sheet := self._visits.sheet(self._build)):
            return self._visits.sign_in_page()
        standing = self._store.standing(sheet)
        if standing.window.is_ahead:
            return self._waiting_page(sheet, standing)
        if self._is_over(standing):
            return _go("receipt")
        return self._sheet_page(
            sheet, Outcome(standing, {}), Attempt(checked=self._build.is_practice)
        )

    def start(self) -> ResponseReturnValue:
        if sheet := self._visits.poster(self._build):
            self._store.times.start(sheet_tag(sheet))
        return _go("home")

    def sign_out(self) -> ResponseReturnValue:
        """The sheet's button sends its form, so that signing out loses nothing typed."""
        try:
            if sheet := self._visits.poster(self._build):
                self._save(sheet)
        finally:
            self._visits.end()
        return _go("home")

    def _save(self, sheet: Sheet) -> Outcome:
        submit = request.form.get("do") == "submit" and not self._build.is_practice
        sent = posted_sheet(self._paper(sheet).boxes)
        return self._store.save(sheet, sent, submit=submit, is_practice=self._build.is_practice)

    def answer(self) -> ResponseReturnValue:
        """The sheet's form, as a browser sends it."""
        if not (sheet := self._visits.poster(self._build)):
            if self._visits.was_ended:
                return _go("home")
            error = text("Your latest changes are not saved, because you are not signed in.")
            return self._visits.sign_in_page(error, holds_answers=True), 403
        outcome = self._save(sheet)
        if outcome.standing.window.is_ahead:
            return _go("home")
        if self._is_over(outcome.standing):
            return (self._receipt_page(sheet, outcome), 409) if outcome.unsaved else _go("receipt")
        if self._build.is_practice:
            return self._sheet_page(sheet, outcome, pages.posted_attempt())
        if outcome.unsaved or outcome.refusal:
            return self._sheet_page(sheet, outcome, Attempt()), 409
        return _go("receipt" if request.form.get("do") == "submit" else "home")

    def save(self) -> ResponseReturnValue:
        """The same form, as the page's script sends it. The reply brings the page up to date."""
        if not (sheet := self._visits.poster(self._build)):
            return {"ended": self._visits.was_ended}, 403
        standing, unsaved, refusal = self._save(sheet)
        return {
            "seen": seen(standing, self._paper(sheet).boxes),
            "unsaved": list(unsaved),
            "refusal": self._language.value(refusal),
            "status": self._status(standing),
            "closed": standing.window.phase != "open",
            "over": self._is_over(standing),
            "submitted": standing.has_submitted and not self._build.is_practice,
            **self._times(standing),
        }

    def preview(self) -> ResponseReturnValue:
        sheet = self._visits.poster(self._build) or abort(403)
        if self._store.times.window(sheet_tag(sheet)).is_ahead:
            abort(403)
        return pages.previewed(self._paper(sheet).preview)

    def _stamp(self, sheet: Sheet, standing: Standing) -> str:
        times = standing.window.phase, self._teller.deadline(standing.window)
        shown = sheet_tag(sheet), standing.latest, bool(standing.draft), times
        return sha256(repr((shown, self._released(sheet, standing))).encode()).hexdigest()

    def _released(self, sheet: Sheet, standing: Standing) -> Released | None:
        return self._store.released(sheet) if standing.is_released else None

    def stamp(self) -> ResponseReturnValue:
        """Changes whenever the receipt or the marks would, so that an open one can catch up."""
        sheet = self._visits.sheet(self._build)
        return {"stamp": sheet and self._stamp(sheet, self._store.standing(sheet))}

    def _receipt_page(self, sheet: Sheet, outcome: Outcome) -> str:
        standing = outcome.standing
        # Until the site closes again, a draft that it once handed in is only a draft.
        counts = standing.latest if standing.has_submitted or standing.is_closed else None
        counts = counts if counts and counts.answers else None
        attempt = Attempt(counts.answers if counts else {}, overruled=outcome.unsaved)
        return render_template(
            "web/quiz/receipt.html",
            student=sheet.student,
            stamp=self._stamp(sheet, standing),
            status=self._status(standing),
            standing=standing,
            counts=counts,
            late=outcome.unsaved,
            teller=self._teller,
            questions=self._paper(sheet).questions(attempt) if counts or outcome.unsaved else (),
            released=self._released(sheet, standing),
        )

    def receipt(self) -> ResponseReturnValue:
        sheet = self._visits.sheet(self._build)
        if not sheet or (standing := self._store.standing(sheet)).window.is_ahead:
            return _go("home")
        return self._receipt_page(sheet, Outcome(standing, {}))

    def marks(self) -> ResponseReturnValue:
        sheet = self._visits.sheet(self._build)
        released = sheet and self._store.released(sheet)
        if not (sheet and released and released.page):
            return _go("receipt")
        stamp = self._stamp(sheet, self._store.standing(sheet))
        bar = render_template("web/quiz/marks_bar.html", stamp=stamp)
        page = _AFTER_BODY_TAG.sub(lambda tag: tag[0] + bar, released.page, count=1)
        digests = (sha256(style.encode()).digest() for style in _STYLE.findall(released.page))
        hashes = (f"'sha256-{b64encode(digest).decode()}'" for digest in digests)
        return pages.allow(Response(page), "style-src", *hashes)
