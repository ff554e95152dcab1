"""Choosing the site for what was named: builds to answer, or problems to practise."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from time import time
from typing import Any, NamedTuple
from wsgiref.types import WSGIApplication

from flask import Flask
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from exgen.errors import InputError
from exgen.files import StrPath
from exgen.phrases import count_of
from exgen.practice.library import Library, bank_library, own_library
from exgen.records.key import is_build
from exgen.spec.loading import require_language
from exgen.web.practice.site import practice_app
from exgen.web.practice.worker import Worker
from exgen.web.quiz.builds import Build, open_builds
from exgen.web.quiz.leaks import Leaks
from exgen.web.quiz.listing import listing_app
from exgen.web.quiz.sign_in import Visits
from exgen.web.quiz.site import sheet_app
from exgen.web.server import THREADS, run

_MOST_NEWCOMERS = 500
"""Each holds a thread until their sheet is dealt, and others must still be able to save."""


class Site(NamedTuple):
    app: WSGIApplication
    description: str
    builds: Mapping[Build, Flask] = {}
    library: Library | None = None


def _quiz_site(builds: Sequence[Build]) -> Site:
    visits, leaks, is_several = Visits(builds), Leaks(builds), len(builds) > 1
    apps = {build: sheet_app(build, visits, leaks, is_listed=is_several) for build in builds}
    lines = [
        f"“{b.quiz.title}” ({b.quiz.spec.mode}), with answers kept in {b.store.path}"
        + " (closed)" * b.store.is_closed
        for b in builds
    ]
    if not is_several:
        return Site(apps[builds[0]], lines[0], apps)
    app = listing_app(builds, visits)
    mounts: dict[str, Any] = {f"/{b.name}".encode().decode("latin-1"): apps[b] for b in builds}
    app.wsgi_app = DispatcherMiddleware(app.wsgi_app, mounts)  # type: ignore[method-assign]
    listed = "".join(f"\n  /{b.name}/ {line}" for b, line in zip(builds, lines, strict=True))
    return Site(app, f"{len(builds)} quizzes:{listed}", apps)


def serve(
    *sources: StrPath,
    host: str = "127.0.0.1",
    port: int = 8000,
    language: str | None = None,
    lti: StrPath | None = None,
    ready: Callable[[str, str], None] = print,
) -> None:
    """Serve builds, or practice on specs or the bank, until interrupted. `ready` is given the
    site's address and description. A script needs the `if __name__ == "__main__"` guard."""
    with open_site(sources, language, lti=lti) as site:
        threads = THREADS + _MOST_NEWCOMERS * bool(lti)
        run(site.app, host, port, lambda address: ready(address, site.description), threads)


@contextmanager
def open_site(
    sources: Sequence[StrPath] = (),
    language: str | None = None,
    clock: Callable[[], float] = time,
    lti: StrPath | None = None,
) -> Iterator[Site]:
    """The site of some builds, or practice on specs or, with no sources, on the bank. `lti` is
    the folder from `exgen lti init`."""
    with _own_site(list(map(Path, sources)), language, clock) as site:
        if lti is None:
            yield site
            return
        from exgen.web.lti.site import behind_lti

        library = site.library or bank_library(language=next(iter(site.builds)).quiz.language.code)
        with behind_lti(Path(lti), site.app, site.builds, library) as app:
            yield site._replace(app=app)


@contextmanager
def _own_site(
    sources: Sequence[Path], language: str | None, clock: Callable[[], float]
) -> Iterator[Site]:
    if folders := list(filter(is_build, sources)):
        if others := [source for source in sources if source not in folders]:
            remedy = "name only folders that `exgen build` wrote, or serve it on another site"
            raise InputError("is not a build, as the others are", remedy, others[0])
        with open_builds(folders, clock) as builds:
            for build in builds:
                require_language(build.quiz.language, language)
            yield _quiz_site(builds)
        return
    library = own_library(sources, language) if sources else bank_library(language=language)
    problems = count_of(len(library.exercises), "problem")
    with closing(Worker(library.language)) as worker:
        description = f"{problems} for practice, with solutions open to all"
        yield Site(practice_app(library, worker), description, library=library)
