"""Finding, writing and trying out specs."""

import json
import os
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

import exgen
from exgen.cli.options import PATH, json_option, language_option, port_option
from exgen.cli.output import announce, echo_json, tell
from exgen.errors import InputError
from exgen.files import write_whole
from exgen.kinds import kind_names, kind_summary

if TYPE_CHECKING:
    from exgen.authoring.linting import LintReport, Spread

_MOST_REJECTIONS = 4
_WIDEST_ANSWER = 24


@click.command("list")
@click.argument("words", nargs=-1)
@click.option("--tag", "tags", multiple=True, help="A tag, topic, kind or difficulty to require.")
@json_option
def list_bank(words: tuple[str, ...], tags: tuple[str, ...], as_json: bool) -> None:
    """List the problem kinds and the bank, or what matches WORDS."""
    entries = exgen.list_bank(" ".join(words), tags)
    if as_json:
        for entry in entries:
            echo_json({**entry._asdict(), "path": str(entry.path)})
        return
    kinds = {name: kind_summary(name) for name in kind_names() if not tags}
    lines = [
        f"  {name:34}{summary}"
        for name, summary in kinds.items()
        if all(word.casefold() in f"{name} {summary}".casefold() for word in words)
    ]
    groups = [["Kinds (start your own with `exgen new KIND`)", *lines]] if lines else []
    for topic, own in groupby(entries, lambda entry: entry.topic):
        groups.append([f"Bank: {topic}"])
        for entry in own:
            minutes = f"{entry.minutes} min" if entry.minutes else ""
            about = ", ".join(filter(None, (entry.difficulty, minutes)))
            groups[-1].append(f"  {entry.name:33} {entry.title}" + f" ({about})" * bool(about))
    click.echo("\n\n".join(map("\n".join, groups)) or "Nothing matches.")


@click.command()
@click.argument("kind")
@click.option("--out", type=PATH, help="Write it to this new file. Default: print it.")
def new(kind: str, out: Path | None) -> None:
    """Start a problem file: a commented spec that runs as it is.

    KIND is one of those in `exgen list`. A name from the bank gives a copy of that problem or quiz.
    """
    text = exgen.new_spec(kind)
    if out is None:
        click.echo(text, nl=False)
        return
    if os.path.lexists(out):
        raise InputError("exists already", "name a new file", out)
    write_whole(out, text)
    tell(f"Wrote {out}. Edit it, then try it with `exgen solve` and `exgen lint`.")


@click.command()
@click.argument("specs", nargs=-1, required=True)
@click.option(
    "--seeds",
    type=click.IntRange(1, 10_000),
    default=100,
    show_default=True,
    help="How many variants of each problem to try.",
)
@json_option
def lint(specs: tuple[str, ...], seeds: int, as_json: bool) -> None:
    """Test specs over many seeds, and report what a class would get.

    Each of SPECS is a problem file, a quiz file or a name from `exgen list`. The exit status is
    0 if all are sound, 1 if a variant has a fault, and 2 if a spec cannot be used.
    """
    status = 0
    for spec in specs:
        try:
            reports = exgen.lint(spec, seeds)
        except InputError as error:
            status = 2
            click.echo(f"Error: {error}", err=True)
            if as_json:
                echo_json({"spec": spec, "sound": False, "error": str(error)})
            continue
        for report in reports:
            status = max(status, int(not report.sound))
            if as_json:
                echo_json({"spec": spec, **report.to_json()})
                continue
            verdict = "sound" if report.sound else "NOT SOUND"
            tell(f"{spec}: {report.title} ({report.kind}): {verdict}")
            tell(*(f"  {label:14}{line}" for label, line in _lines(report)), "")
    raise SystemExit(status)


def _lines(report: "LintReport") -> Iterator[tuple[str, str]]:
    if report.fixed:
        yield "variants", "fixed data"
    else:
        yield "variants", f"{report.distinct} distinct in {report.seeds} seeds"
        yield "accepted", f"{report.acceptance:.1%} of draws"
        draws = report.seeds + sum(report.rejections.values())
        for reason, count in list(report.rejections.items())[:_MOST_REJECTIONS]:
            yield "rejected", f"{count / draws:.1%} {reason}"
        for name, spread in report.answers.items():
            yield "answers", f"{name}: {_spread(spread, report.seeds)}"
    if sitting := report.without_work:
        chance = "" if sitting.chance is None else f", and chance earns {sitting.chance:.0%}"
        yield "without work", f"the limit is {sitting.limit:.0%}{chance}"
        for name, earning in sitting.strategies.items():
            yield "", f"{earning.share:3.0%} {name}"
    if report.hidden_mistakes:
        yield "never shown", ", ".join(report.hidden_mistakes)
    yield "time", f"{report.ms_per_variant:.1f} ms a variant"
    yield from (("warning", warning) for warning in report.warnings)
    yield from (("fault", fault) for fault in report.faults)


def _spread(spread: "Spread", seeds: int) -> str:
    commonest = spread.commonest
    if spread.distinct == len(commonest) and max(map(len, commonest)) <= _WIDEST_ANSWER:
        return " | ".join(f"{answer} ({n / seeds:.0%})" for answer, n in sorted(commonest.items()))
    return f"{spread.distinct} different, the commonest in {max(commonest.values()) / seeds:.0%}"


@click.command()
@click.option("--markdown", is_flag=True, help="Give the reference page of kinds instead.")
@click.option("--out", type=PATH, help="Write it to this file. Default: print it.")
def schema(markdown: bool, out: Path | None) -> None:
    """Print a JSON Schema of problem and quiz files, for editors."""
    from exgen.authoring.reference import reference_page

    text = reference_page() if markdown else json.dumps(exgen.spec_schema(), indent=1) + "\n"
    if out is None:
        click.echo(text, nl=False)
    else:
        write_whole(out, text)


@click.command()
@click.argument("spec")
@language_option
@port_option(8002)
def preview(spec: str, language: str | None, port: int) -> None:
    """See the printed pages in a browser while you write.

    SPEC is a quiz file, a problem file or a name from `exgen list`. The sheet and its solution are
    drawn again whenever you save it or a file that it uses. Nothing is written.
    """
    exgen.preview(spec, language=language, port=port, ready=announce)
