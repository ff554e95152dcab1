"""The preview's one page, and the pictures on it."""

from collections.abc import Callable
from hashlib import sha256
from os import fspath
from pathlib import Path

from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from exgen.files import StrPath
from exgen.messages import ENGLISH
from exgen.web.pages import new_app
from exgen.web.preview.draft import Draft
from exgen.web.preview.sample import Selection
from exgen.web.server import run

_LOOPBACK = "127.0.0.1"
_OWN_NAMES = _LOOPBACK, "localhost"


def preview(
    spec: StrPath,
    *,
    language: str | None = None,
    port: int = 8002,
    ready: Callable[[str, str], None] = print,
) -> None:
    """Serve a spec's printed pages to this machine until interrupted, and draw them again after
    each save. `ready` is given the address and a description."""
    app = preview_app(Draft(fspath(spec), language))
    run(app, _LOOPBACK, port, lambda address: ready(address, f"a preview of {fspath(spec)}"))


def preview_app(draft: Draft) -> Flask:
    app = new_app(lambda: Path(draft.spec).name, ENGLISH)

    @app.before_request
    def refuse_other_pages() -> ResponseReturnValue | None:
        """Another site could point its own name at this machine, or embed our pictures."""
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        is_embedded = is_foreign and request.headers.get("Sec-Fetch-Dest") != "document"
        if is_embedded or request.host.partition(":")[0] not in _OWN_NAMES:
            refusal = "Open the address that `exgen preview` printed."
            return Response(refusal, 403, mimetype="text/plain")
        return None

    @app.get("/")
    def home() -> ResponseReturnValue:
        """With `unless`, the stamp of the page that the browser has, it is sent only if new."""
        choice = Selection(request.args.get("seed", 1, int), request.args.get("show") == "solution")
        sample, fault = draft.show(choice)
        stamp = sha256(repr((choice, sample and sample.name, fault)).encode()).hexdigest()[:20]
        if request.args.get("unless") == stamp:
            return "", 204
        return render_template(
            "web/preview/page.html", choice=choice, sample=sample, fault=fault, stamp=stamp
        )

    @app.get("/pages/<name>/<int:index>.png")
    def picture(name: str, index: int) -> Response:
        sample = draft.sample(name)
        if sample is None or index >= len(sample.sizes):
            abort(404)
        return Response(sample.png(index), mimetype="image/png")

    return app
