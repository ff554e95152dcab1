"""The desk's pages. Whoever mounts them says who is there."""

import secrets
from collections.abc import Callable, Iterable
from typing import Any

from flask import Flask, abort, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape
from werkzeug import Response

from exgen.classroom.findings import seal_of
from exgen.classroom.results import MARK_PLACES, Query, Script
from exgen.classroom.review import owner_of
from exgen.document.markdown import parse_markdown
from exgen.errors import InputError
from exgen.exact import plain
from exgen.messages import ENGLISH
from exgen.records.decisions import FROM_THE_QUIZ
from exgen.records.scans import picture_of
from exgen.render.formats.html import html_blocks, html_inline
from exgen.variants import question_text
from exgen.web.desk.cards import NO_POINT, cards_for, decision_from, out_of
from exgen.web.desk.marking import Desk, Overtaken
from exgen.web.desk.queues import BOXES, OTHERS, Claims, batch_size, queues, sample, still_open
from exgen.web.desk.rubrics import WrittenQuestion
from exgen.web.pages import LONGEST_ANSWER, new_app

_SEAT = "exgen_desk_seat"
_TITLES = {OTHERS: "Queries", BOXES: "Handwriting"}
_LINES_A_PAGE = 100
_PICTURE_CACHE = {"Cache-Control": "private, max-age=3600"}


def desk_app(desk: Desk, who: Callable[[], str]) -> Flask:
    """`who` is called in each request. It gives the person's name."""
    app = new_app(lambda: desk.key.quiz.title, ENGLISH)
    app.jinja_env.filters.update(with_code=_with_code, number=lambda n: plain(n, MARK_PLACES))
    app.jinja_env.globals.update(out_of=out_of, no_point=NO_POINT, owner_of=owner_of)
    pages = _Pages(desk)

    @app.before_request
    def admit() -> None:
        if request.endpoint not in ("static", "style"):
            g.who, g.seat = who(), request.cookies.get(_SEAT) or secrets.token_hex(8)
        if any(len(text) > LONGEST_ANSWER for _, text in request.form.items(multi=True)):
            abort(413)

    @app.after_request
    def keep_seat(response: Response) -> Response:
        if "seat" in g and _SEAT not in request.cookies:
            path = request.script_root or "/"
            response.set_cookie(_SEAT, g.seat, path=path, httponly=True, samesite="Lax")
        return response

    @app.errorhandler(InputError)
    @app.errorhandler(OSError)
    @app.errorhandler(Overtaken)
    def explain(error: Exception) -> ResponseReturnValue:
        code = 409 if isinstance(error, Overtaken) else 422
        if _wants_json():
            return jsonify(fault=str(error), cards=[]), code
        return render_template("web/desk/notice.html", message=str(error)), code

    fresh, as_it_is = desk.in_use(), desk.in_use(is_fresh=False)
    app.get("/")(fresh(pages.home))
    app.get("/queue/<name>")(fresh(pages.queue))
    app.get("/sample")(fresh(pages.sample))
    app.get("/marks")(fresh(pages.marks))
    app.get("/script/<seal>")(fresh(pages.script))
    app.get("/picture/<picture>")(pages.picture)
    app.get("/history")(as_it_is(pages.history))
    app.post("/decide")(as_it_is(pages.decide))
    app.post("/undo")(as_it_is(pages.undo))
    app.post("/rubric/<int:problem>")(as_it_is(pages.rubric))
    return app


def _with_code(sentence: str) -> Markup:
    pieces = map(escape, sentence.split("`"))
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if n % 2 else piece
        for n, piece in enumerate(pieces)
    )


def _wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def _back() -> ResponseReturnValue:
    is_ours = (request.referrer or "").startswith(request.url_root)
    return redirect(request.referrer if is_ours else url_for("home"), 303)


def _count(name: str) -> int:
    return max(0, request.args.get(name, 0, type=int))


class _Pages:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._claims = desk, Claims()

    def _waiting(self) -> dict[str, int]:
        """By queue. One that never held anything is left out."""
        found = queues(self._desk).items()
        return {name: len(still_open(own)) for name, own in found if own or name == OTHERS}

    def _title(self, queue: str) -> str:
        return _TITLES.get(queue) or self._desk.key.quiz.problems[_problem_of(queue)].title

    def _page(self, template: str, queries: Iterable[Query] = (), **values: Any) -> str:
        desk, cards = self._desk, cards_for(self._desk, queries)
        problems = {card.query.problem for card in cards} - {None}
        return render_template(
            f"web/desk/{template}.html",
            desk=desk,
            cards=cards,
            rubrics={n: WrittenQuestion.of(desk, n).rubric for n in problems if n is not None},
            queues=[(name, self._title(name), count) for name, count in self._waiting().items()],
            has_scans=any(script.handwriting for script in desk.scripts.values()),
            **values,
        )

    def home(self) -> ResponseReturnValue:
        first = next((name for name, count in self._waiting().items() if count), None)
        return redirect(url_for("queue", name=first) if first else url_for("marks"))

    def queue(self, name: str) -> ResponseReturnValue:
        """`skip` passes over those that were left for later. `all` has the settled ones too."""
        skip, is_all = _count("skip"), "all" in request.args
        if (every := queues(self._desk).get(name)) is None:
            return redirect(url_for("home"))
        waiting = still_open(every)
        if is_all:
            batch = every[skip : skip + batch_size(name)]
        else:
            batch = self._claims.hand_out(g.seat, name, waiting, skip)
        return self._page(
            "queue" if name in _TITLES else "written",
            batch,
            name=name,
            heading=self._title(name),
            skip=skip,
            is_all=is_all,
            waiting=len(waiting),
            total=len(every),
            is_shared=not is_all and self._claims.is_shared(g.seat),
            **({} if name in _TITLES else self._written(_problem_of(name))),
        )

    def _written(self, problem: int) -> dict[str, Any]:
        question = WrittenQuestion.of(self._desk, problem)
        variant, part = question.variant, question.part
        posed = question_text(variant)
        return {
            "question": question,
            "body": html_blocks(posed.body),
            "prompt": html_inline(posed.parts[variant.setup.parts.index(part)].prompt),
            "model": html_blocks(parse_markdown(variant.key[part.name])),
        }

    def sample(self) -> str:
        return self._page("sample", sample(self._desk))

    def marks(self) -> str:
        self._desk.write_marks()
        return self._page("marks", seal_of=seal_of)

    def script(self, seal: str) -> str:
        script = self._desk.scripts.get(seal) or abort(404)
        boxes = self._desk.boxes(script)
        others = (q for q in self._desk.queries.values() if q.id == script.student.id)
        return self._page(
            "script",
            ({query.ref: query for query in others if query.ref not in boxes} | boxes).values(),
            student=script.student,
            score=self._total(script),
        )

    def _total(self, script: Script) -> str:
        marks = self._desk.marked(script).questions
        return out_of(sum(m.score for m in marks), sum(m.max_score for m in marks))

    def history(self) -> str:
        skip = _count("skip")
        lines = self._desk.decisions.lines[::-1]
        made = [line for line in lines if not line.undoes and line.who != FROM_THE_QUIZ]
        older = skip + _LINES_A_PAGE
        return self._page("history", lines=made[skip:older], older=older * (older < len(made)))

    def picture(self, picture: str) -> ResponseReturnValue:
        try:
            content = picture_of(self._desk.folder, picture, whole_page="page" in request.args)
        except KeyError:
            abort(404)
        return Response(content, mimetype="image/jpeg", headers=_PICTURE_CACHE)

    def decide(self) -> ResponseReturnValue:
        desk, ref = self._desk, request.form["ref"]
        decision = decision_from(desk, desk.find(ref), request.form)
        try:
            desk.decide(decision, g.who, request.form["seen"])
        except Overtaken as error:
            if not _wants_json():
                raise
            return self._reply(ref, fault=f"{error} Save again to replace it."), 409
        return self._reply(ref) if _wants_json() else _back()

    def undo(self) -> ResponseReturnValue:
        desk, number = self._desk, request.form.get("undo", 0, type=int)
        if not 0 < number <= len(lines := desk.decisions.lines):
            abort(400)
        if lines[number - 1].who == FROM_THE_QUIZ and lines[number - 1].rubric:
            abort(400)
        desk.undo(number, g.who)
        return self._reply(lines[number - 1].ref) if _wants_json() else _back()

    def _reply(self, ref: str, **more: str) -> Response:
        """With the student's other boxes, which may now follow through, or no longer."""
        desk = self._desk
        script = desk.scripts.get(owner_of(ref))
        changed = desk.boxes(script) if script else {}
        changed |= {ref: desk.queries[ref]} if ref in desk.queries else {}
        if script:
            more["total"] = self._total(script)
        cards = [card.to_json() for card in cards_for(desk, changed.values())]
        return jsonify(cards=cards, waiting=self._waiting(), **more)

    def rubric(self, problem: int) -> ResponseReturnValue:
        rows = zip(*map(request.form.getlist, ("id", "text", "marks")), strict=False)
        try:
            question = WrittenQuestion.of(self._desk, problem)
        except LookupError:
            abort(404)
        question.edit(rows, g.who, request.form["seen"])
        return _back()


def _problem_of(queue: str) -> int:
    return int(queue.rpartition("-")[2]) - 1
