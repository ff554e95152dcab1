"""What commands print while they work, and when they are done."""

import json
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Any

import click

from exgen.parallel import Runner, all_cores
from exgen.phrases import for_terminal

_MOST_LISTED = 10
_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


def tell(*lines: str, err: bool = False) -> None:
    for line in lines:
        click.echo(for_terminal(line), err=err)


def announce(address: str, description: str) -> None:
    # So that a service manager's stop closes the files and workers, as Ctrl+C does.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    tell(*f"Serving {description}.".split("\n"), f"Open {address} (Ctrl+C stops it)")


def echo_json(value: Any) -> None:
    sys.stdout.write(json.dumps(value, ensure_ascii=False) + "\n")


def listed(lines: Sequence[str]) -> Iterator[str]:
    """The first few, indented, and how many more there are."""
    for line in lines[:_MOST_LISTED]:
        yield f"  {line[:500]}"
    if len(lines) > _MOST_LISTED:
        yield f"  and {len(lines) - _MOST_LISTED:,} more"


@contextmanager
def running() -> Iterator[Runner]:
    """A job that is killed ends as with Ctrl+C, so it leaves no answers in temporary files."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with _runner() as runner:
            yield runner
    finally:
        signal.signal(signal.SIGTERM, usual)


@contextmanager
def _runner() -> Iterator[Runner]:
    """Every core, with progress bars once the work proves long, and none when piped."""
    if not sys.stderr.isatty():
        yield Runner(all_cores())
        return
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    due = monotonic() + _QUIET_SECONDS

    def report(job: str, done: int, total: int) -> None:
        nonlocal due
        if monotonic() > due or (done == total and job in tasks):
            if job not in tasks:
                tasks[job] = bars.add_task(job, total=total)
            bars.update(tasks[job], completed=done, refresh=True)
            due = monotonic() + _REDRAW_SECONDS

    # No refresh thread: it would rule out forking the workers.
    with Progress(
        console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bars:
        yield Runner(all_cores(), report)
