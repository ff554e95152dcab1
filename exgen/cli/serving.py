"""Running a site for students."""

from pathlib import Path
from typing import Any

import click

import exgen
from exgen.cli.options import PATH, build_argument, host_option, language_option, port_option
from exgen.cli.output import announce, tell
from exgen.errors import InputError
from exgen.phrases import count_of, first_few


@click.command()
@click.argument("sources", metavar="[DIR... | SPEC...]", nargs=-1)
@port_option(8000)
@host_option
@language_option
@click.option("--lti", type=PATH, metavar="FOLDER", help="Also let an LMS in: see `exgen lti`.")
def serve(
    sources: tuple[str, ...], port: int, host: str, language: str | None, lti: Path | None
) -> None:
    """Start a site where students practise, or answer their sheets.

    With folders that `exgen build` wrote, students sign in once, with the private code on any of
    their sheets. With problem files or a folder of them, or with nothing for the bank, anyone
    practises.
    """
    exgen.serve(*sources, host=host, port=port, language=language, lti=lti, ready=announce)


@click.command()
@build_argument
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--due", metavar="WHEN", help='A new deadline, such as "2027-03-12 17:00".')
@click.option("--extra", metavar="LENGTH", help="Extra time, such as 15min or 25%.")
@click.option("--opens", metavar="WHEN", help="A new opening time.")
@click.option("--restart", is_flag=True, help="Let them start the time limit afresh.")
@click.option("--cancel", is_flag=True, help="Take their extension back.")
@click.option("--all", "everyone", is_flag=True, help="Change the class's dates.")
@click.option("--time-limit", metavar="LENGTH", help="With --all: a new time limit.")
@click.option("--timezone", metavar="NAME", help="If the quiz has none, such as Europe/Berlin.")
def extend(folder: Path, ids: tuple[str, ...], **wishes: Any) -> None:
    """Give students more time on a build's site, or change its dates.

    With no option, it shows the dates and extensions. A running site follows at once.
    """
    from exgen.web.quiz.deadlines import class_times, student_times

    dates, is_closed, windows = exgen.extend(folder, *ids, **wishes)
    tell(f"The class: {class_times(dates) or 'no dates'}.")
    if is_closed:
        tell("It is closed, except under an extension.")
        if wishes["everyone"] and wishes["due"]:
            tell("To open it until the new date, run `exgen release DIR --open`.")
    for who, window in windows.items():
        tell(f"{who}: {student_times(dates, window)}.")


@click.command()
@build_argument
@click.option("--close", is_flag=True, help="Only stop taking answers, except under an extension.")
@click.option("--open", "reopen", is_flag=True, help="Take answers again.")
@click.option("--withdraw", is_flag=True, help="Take released marks down.")
@click.option("--status", is_flag=True, help="Only say how many have submitted.")
@click.option("--results", type=PATH, help="Where `exgen grade` wrote. Default: DIR/results.")
def release(
    folder: Path, close: bool, reopen: bool, withdraw: bool, status: bool, results: Path | None
) -> None:
    """Close a build's site, and show each student their marks.

    A running `exgen serve DIR` follows at once.
    """
    from exgen.web.quiz.deadlines import class_times

    flags = {"close": close, "open": reopen, "withdraw": withdraw, "status": status}
    action, *others = [name for name, given in flags.items() if given] or ["release"]
    if others:
        raise InputError(f"both --{action} and --{others[0]} are given", "keep one")
    site = exgen.release(folder, action, results=results)
    drafts = f" ({site.from_draft:,} by a draft handed in at closing)" * bool(site.from_draft)
    drafting = f"; {site.drafting:,} more with a draft" * bool(site.drafting)
    phases = {window.phase for window in site.answering.values()}
    state = "closed" if site.is_closed else "not open yet" if phases == {"early"} else "open"
    tell(f"Submissions are {state}.")
    if times := class_times(site.dates):
        tell(f"The class: {times}.")
    if site.is_closed and site.answering:
        tell(f"Still able to answer: {first_few(list(site.answering))}.")
    tell(f"{site.submitted:,} of {site.students:,} submitted{drafts}{drafting}.")
    if site.released is None:
        tell("No marks are released.")
    else:
        tell(f"Marks are released to {count_of(site.released, 'student')}.")
    if site.outdated:
        tell(f"Changed since they were released: {first_few(site.outdated)}. Release again.")
    if site.withheld:
        tell(f"Withheld for review: {first_few(site.withheld)}.")
        tell("Settle review.csv, then grade and release again.")
    raise SystemExit(int(action == "release" and bool(site.withheld)))
