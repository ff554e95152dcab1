"""The pages on which a student enters the numbers of a textbook problem and checks their work."""

from collections.abc import Mapping
from functools import cache, lru_cache, partial
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from exgen.errors import InputError
from exgen.kinds import kind_summary
from exgen.messages import Language
from exgen.practice.library import Library
from exgen.practice.mistakes import short_key
from exgen.practice.own_numbers import Entry, Form, form_for, on_form, open_kinds, takes_own_numbers
from exgen.practice.own_tables import ROLE_NAMES, OwnTable
from exgen.practice.own_variants import own_tables, own_variant
from exgen.spec import Problem
from exgen.web.pages import posted_attempt, previewed
from exgen.web.practice.visits import kept_page, worksheet_page
from exgen.web.practice.worker import Maker, Worker
from exgen.web.worksheet import ENGINE, Attempt

_FORM = "/own/<any(kind,problem):origin>/<name>"


@cache  # loads every kind
def _kinds(language: Language) -> dict[str, Problem]:
    with ENGINE:
        return open_kinds(language)


@lru_cache(maxsize=512)  # draws an example
def _form(problem: Problem) -> Form:
    with ENGINE:
        return form_for(problem) if takes_own_numbers(problem) else abort(404)


def _sent(*starts: str) -> dict[str, str]:
    return {name: text for name, text in request.args.items() if name.startswith(starts)}


def _typed(form: Form) -> dict[str, str]:
    """Roles that were set for another text of the tables would fall on the wrong columns."""
    typed = {entry.name: entry.start for entry in form.entries}
    is_same = request.args.get("seen") in (None, _tables_key(form))
    return typed | {k: v for k, v in _sent(*typed).items() if is_same or k in typed}


def _maker(form: Form) -> Maker:
    return partial(own_variant, form, _typed(form))


def _tables_key(form: Form) -> str:
    tables = [request.args.get(e.name, "").strip() for e in form.entries if e.shape == "table"]
    return short_key(repr(tables))


def _address(endpoint: str, form: Form, answers: Mapping[str, str] = {}) -> str:
    """Of another page for the same numbers. It carries the working, so nothing is stored."""
    fields = _typed(form) | {box: typed for box, typed in answers.items() if typed}
    return f"{url_for(endpoint, **request.view_args or {})}?{urlencode(fields)}"


def _form_page(form: Form, tables: Mapping[Entry, OwnTable], error: str) -> Response:
    return kept_page(
        "own_form.html",
        422 if error else 200,
        form=form,
        typed=_typed(form),
        tables=tables,
        error=error,
        hidden=_sent("Q") | {"seen": _tables_key(form) if tables else ""},
        role_names=ROLE_NAMES,
    )


def add_own_pages(app: Flask, library: Library, worker: Worker) -> None:
    language = library.language
    app.jinja_env.filters["on_form"] = on_form

    def find(origin: str, name: str) -> Form:
        if origin == "kind":
            return _form(_kinds(language).get(name) or abort(404))
        with ENGINE:
            return _form((library.find(name) or abort(404)).problem)

    @app.get("/own")
    def own_kinds() -> str:
        kinds = sorted(
            (language.plain(p.kind.title), name, kind_summary(name))
            for name, p in _kinds(language).items()
        )
        return render_template("web/practice/own_kinds.html", kinds=kinds)

    @app.get(_FORM)
    def own_form(origin: str, name: str) -> ResponseReturnValue:
        """Once it is sent, a table that has not been seen as it was understood is shown first."""
        form, seen, tables = find(origin, name), request.args.get("seen"), {}
        try:
            if request.args:
                tables = worker.call(own_tables, form, _typed(form))
                worker.form(_maker(form), Attempt())
        except InputError as error:
            return _form_page(form, tables, str(error))
        if seen is None or (tables and seen != _tables_key(form)):
            return _form_page(form, tables, "")
        return redirect(_address("own_work", form, _sent("Q")), 303)

    @app.route(f"{_FORM}/work", methods=["GET", "POST"])
    def own_work(origin: str, name: str) -> ResponseReturnValue:
        form = find(origin, name)
        attempt = posted_attempt() if request.method == "POST" else Attempt(_sent("Q"))
        if attempt.pressed == "change":
            return redirect(_address("own_form", form, attempt.answers), 303)
        try:
            question = worker.form(_maker(form), attempt)
        except InputError as error:
            return _form_page(form, {}, str(error))
        preview_url = _address("own_preview", form)
        return worksheet_page("own_work.html", question, attempt, preview_url=preview_url)

    @app.post(f"{_FORM}/preview")
    def own_preview(origin: str, name: str) -> Response:
        return previewed(partial(worker.preview, _maker(find(origin, name))))
