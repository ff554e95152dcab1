"""The pages that a practice sheet's QR code or check code opens."""

from functools import partial

from flask import Flask, redirect, request, url_for
from flask.typing import ResponseReturnValue

from exgen.errors import InputError
from exgen.messages import Language
from exgen.practice.codes import as_one_word, read_code
from exgen.web.pages import posted_attempt, previewed
from exgen.web.practice.visits import kept_page, worksheet_page
from exgen.web.practice.worker import Worker


def add_sheet_pages(app: Flask, language: Language, worker: Worker) -> None:
    @app.get("/check")
    def enter_code() -> ResponseReturnValue:
        if code := request.args.get("code", "").strip():
            return redirect(url_for("check_code", code=as_one_word(code)), 303)
        return kept_page("code_form.html", code="", error="")

    @app.route("/check/<code>", methods=["GET", "POST"])
    def check_code(code: str) -> ResponseReturnValue:
        attempt = posted_attempt()
        try:
            question = worker.form(partial(read_code, code, language), attempt)
        except InputError as error:
            return kept_page("code_form.html", 422, code=code.replace("-", " "), error=str(error))
        return worksheet_page("code_work.html", question, attempt, code=code)

    @app.post("/check/<code>/preview")
    def code_preview(code: str) -> ResponseReturnValue:
        return previewed(partial(worker.preview, partial(read_code, code, language)))
