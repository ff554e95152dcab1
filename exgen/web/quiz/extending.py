"""The `extend` job: more time for some students, or new dates for the class."""

import re
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from time import time
from typing import NamedTuple

from exgen.errors import InputError
from exgen.files import StrPath
from exgen.issuing.directory import sheets_named
from exgen.reading.times import UnclearTime, read_length, read_moment, read_zone
from exgen.records.site_store import sheet_tag
from exgen.records.timekeeping import Timekeeper
from exgen.records.windows import Allowance, Window
from exgen.spec.schedule import Schedule
from exgen.web.quiz.builds import Build

_PERCENT = re.compile(r"\+?(\d{1,3}) ?%").fullmatch


class _Wishes(NamedTuple):
    """As they were written."""

    opens: str | None = None
    due: str | None = None
    time_limit: str | None = None
    timezone: str | None = None
    extra: str | None = None
    restart: bool = False
    cancel: bool = False


class Extended(NamedTuple):
    dates: Schedule
    """The class's."""
    is_closed: bool
    windows: Mapping[str, Window]
    """Of those who were named or, if none were, of all who have an extension. By id."""


def extend(
    folder: StrPath,
    *ids: str,
    due: object = None,
    extra: object = None,
    opens: object = None,
    restart: bool = False,
    cancel: bool = False,
    everyone: bool = False,
    time_limit: object = None,
    timezone: str | None = None,
    clock: Callable[[], float] = time,
) -> Extended:
    """Give the students with these ids more time on the build's site, or change the dates for
    `everyone`. Dates and lengths are written as in a quiz file. A fault changes nothing."""
    start, end, limit, more = (
        None if given is None else str(given) for given in (opens, due, time_limit, extra)
    )
    wishes = _Wishes(start, end, limit, timezone, more, restart, cancel)
    _check(wishes, bool(ids), everyone)
    with closing(Build(Path(folder), clock)) as build, build.store.transaction():
        store, times = build.store, build.store.times
        named = sheets_named(build.key, list(map(str, ids)))
        if any(wishes) and not wishes.cancel and store.is_released:
            cause = "marks and solutions have been released"
            raise InputError(cause, "take them down first, with `exgen release --withdraw`", folder)
        try:
            if wishes.timezone and not everyone and times.dates.zone:
                cause = f"the quiz's times are in {times.dates.zone}"
                raise InputError(cause, "give this one in that zone too, without --timezone")
            if wishes.timezone:
                times.change_dates({"zone": str(read_zone(wishes.timezone))})
            if everyone:
                _change_dates(times, wishes)
            windows = {}
            for sheet in named:
                tag = sheet_tag(sheet)
                times.allow(tag, _allowance(times, times.allowance(tag), wishes))
                windows[sheet.student.id] = window = times.window(tag)
                if wishes.opens:
                    _require_order(times.dates, window.opens, window.due)
        except UnclearTime as error:
            raise InputError(*error.args) from None
        return Extended(times.dates, store.is_closed, windows or extensions(build))


def _check(wishes: _Wishes, has_ids: bool, everyone: bool) -> None:
    if everyone and has_ids:
        raise InputError("both --all and a student are given", "keep one")
    if any(wishes) and not (everyone or has_ids):
        raise InputError("nobody is named", "give a student's id, or --all for the class")
    if everyone and (wishes.extra or wishes.restart or wishes.cancel):
        cause = "--extra, --restart and --cancel are for students whom you name"
        raise InputError(cause, "for the class, give --due or --time-limit")
    if has_ids and wishes.time_limit:
        raise InputError("--time-limit is for the class", "give a student more with --extra")


def extensions(build: Build) -> dict[str, Window]:
    """Of all who have one, by id."""
    times = build.store.times
    tags = {tag for tag, own in times.allowances().items() if own.opens or own.due or own.extra}
    return {s.student.id: times.window(tag) for s in build.sheets if (tag := sheet_tag(s)) in tags}


def _moments(times: Timekeeper, wishes: _Wishes) -> dict[str, float]:
    dates, written = times.dates, {"opens": wishes.opens, "due": wishes.due}
    moments = {
        name: read_moment(text, dates.zone, is_end=name == "due").timestamp()
        for name, text in written.items()
        if text
    }
    if "due" in moments and moments["due"] <= times.clock():
        raise InputError(f"{dates.shown(moments['due'])} has passed", "give a later due date")
    return moments


def _change_dates(times: Timekeeper, wishes: _Wishes) -> None:
    times.change_dates(_moments(times, wishes))
    if wishes.time_limit:
        times.change_dates({"time_limit": read_length(wishes.time_limit)})
    _require_order(times.dates, times.dates.opens, times.dates.due)


def _require_order(dates: Schedule, opens: float | None, due: float | None) -> None:
    if opens and due and due <= opens:
        cause = f"it would open on {dates.shown(opens)}, and be due on {dates.shown(due)}"
        raise InputError(cause, "give both --opens and --due")


def _allowance(times: Timekeeper, own: Allowance, wishes: _Wishes) -> Allowance:
    own = Allowance(own.started) if wishes.cancel else own
    own, dates = own._replace(**_moments(times, wishes)), times.dates
    if wishes.due and own.due and dates.due and own.due < dates.due and times.closed is None:
        cause = f"that is before the class's due date, {dates.shown(dates.due)}"
        raise InputError(cause, "give a later one")
    if wishes.restart:
        own = own._replace(started=None)
    if wishes.extra and (percent := _PERCENT(wishes.extra)):
        if not (limit := dates.time_limit):
            raise InputError("the quiz has no time limit to take a share of", "give it as 15 min")
        return own._replace(extra=round(limit * int(percent[1]) / 100))
    return own._replace(extra=read_length(wishes.extra.lstrip("+"))) if wishes.extra else own
