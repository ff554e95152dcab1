"""The `exgen` command. Each one imports its work late, so that it loads no other's."""

import atexit
import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from exgen.cli import authoring, issuing, lti, marking, serving, working
from exgen.cli.output import tell
from exgen.errors import InputError, InputWarning

_INTERRUPTED = 130


class _BadInput(click.ClickException):
    exit_code = 2


@contextmanager
def _notices() -> Iterator[None]:
    """Prints once each thing that is said about how a file was read."""
    said: set[str] = set()
    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is not InputWarning:
            show_others(message, category, *place, **more)
        elif (text := str(message)) not in said:
            said.add(text)
            tell(text, err=True)

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show
        yield


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> Any:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _notices():
                return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(str(error)) from None
        except KeyboardInterrupt:
            # Click would exit with 1, which here means that the job is done.
            click.echo("\nStopped before the end. Run the command again to finish.", err=True)
            ctx.exit(_INTERRUPTED)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise _BadInput("the disk is full: make room, and run the command again") from None
            if error.filename is None:
                raise
            remedy = "check the path and its permissions, and close the file if it is open"
            raise _BadInput(
                f"{error.filename2 or error.filename}: {error.strerror}: {remedy}"
            ) from None


_IN_ORDER_OF_USE = [
    *(issuing.demo, authoring.list_bank, authoring.new, authoring.lint, authoring.schema),
    *(authoring.preview, working.solve, working.check, issuing.build, marking.scan, marking.grade),
    *(marking.desk, issuing.export, marking.gradebook, working.practice, serving.serve),
    *(serving.extend, serving.release, lti.lti, marking.term),
]


@click.group(
    cls=_Commands,
    commands=_IN_ORDER_OF_USE,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="exgen-knn")
def main() -> None:
    """Make and mark exercises on nearest-neighbour learning. Start with `exgen demo`."""
    # We make many small values and few cycles, so searching for cycles is mostly wasted.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)
    # We use numpy for random numbers alone, and starting its threads is slow.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # To find its plugins, pydantic would read the records of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows cannot otherwise take √, and a file's name may not be valid text.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
