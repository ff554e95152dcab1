from pathlib import Path

import click

from exgen.cli._shared import PATH
from exgen.errors import InputError


@click.command("release")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--close", is_flag=True, help="Only stop taking answers.")
@click.option("--open", "reopen", is_flag=True, help="Take answers again.")
@click.option("--withdraw", is_flag=True, help="Take released marks down.")
@click.option("--status", is_flag=True, help="Only say how many have submitted.")
@click.option("--results", type=PATH, help="Where `exgen grade` wrote. Default: DIR/results.")
def command(
    folder: Path, close: bool, reopen: bool, withdraw: bool, status: bool, results: Path | None
) -> None:
    """Close a build's site, and show each student the marks that you graded.

    A running `exgen serve DIR` follows at once.
    """
    from exgen.api import release

    flags = {"close": close, "open": reopen, "withdraw": withdraw, "status": status}
    action, *others = [name for name, given in flags.items() if given] or ["release"]
    if others:
        raise InputError(f"both --{action} and --{others[0]} are given", "keep one")
    site = release(folder, action, results=results)
    drafts = f" ({site.from_draft:,} by a draft handed in at closing)" * bool(site.from_draft)
    drafting = f"; {site.drafting:,} more with a draft" * bool(site.drafting)
    click.echo(f"Submissions are {'closed' if site.is_closed else 'open'}.")
    click.echo(f"{site.submitted:,} of {site.students:,} submitted{drafts}{drafting}.")
    if site.released is None:
        click.echo("No marks are released.")
    else:
        click.echo(f"Marks are released to {site.released:,} student{'s' * (site.released != 1)}.")
    if site.withheld:
        more = f" and {len(site.withheld) - 10:,} more" * (len(site.withheld) > 10)
        click.echo(f"Withheld for review: {', '.join(site.withheld[:10])}{more}.")
        click.echo("Settle review.csv, then grade and release again.")
    raise SystemExit(int(action == "release" and bool(site.withheld)))
