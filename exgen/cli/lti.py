from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from exgen.cli.options import PATH
from exgen.cli.output import tell
from exgen.errors import InputError
from exgen.phrases import count_of

if TYPE_CHECKING:
    from exgen.lms.lti.standing import LmsStanding
    from exgen.lms.lti.tool import Tool

folder_argument = click.argument("folder", type=PATH)


@click.group()
def lti() -> None:
    """Run quizzes inside an LMS, and send marks to its gradebook.

    FOLDER keeps the site's key and its list of LMSs.
    Run `init`, then `admit`, then `exgen serve DIR... --lti FOLDER`.
    """


def _tool(folder: Path) -> "Tool":
    from exgen.lms.lti.tool import opened_tool

    return click.get_current_context().with_resource(opened_tool(folder))


def _describe(tool: "Tool") -> None:
    tell(f"Code for instructors: {tool.code}")
    tell("For an LMS that is set up by hand:")
    tell(f"  Login:                             {tool.address('login')}")
    tell(f"  Launch, redirect and deep linking: {tool.address('launch')}")
    tell(f"  Public keys:                       {tool.address('keys')}")


def _report(standing: "LmsStanding", indent: str) -> None:
    students, stored, waiting, remarks = standing
    counts = (
        f"{count_of(students, 'student')}; {count_of(stored, 'mark')} stored, {waiting} waiting."
    )
    tell(*(indent + line for line in (counts, *remarks)))


@lti.command()
@folder_argument
@click.option("--url", required=True, help="The site's public address: https://quiz.example.edu.")
@click.option("--new-code", is_flag=True, help="Replace the code; instructors are asked again.")
def init(folder: Path, url: str, new_code: bool) -> None:
    """Make the site's signing key, in a folder to keep private."""
    from exgen.lms.lti.tool import set_up

    set_up(folder, url, new_code=new_code)
    _describe(_tool(folder))
    tell(f"Next: exgen lti admit {folder} https://YOUR-LMS")


@lti.command()
@folder_argument
@click.argument("addresses", metavar="LMS_URL...", nargs=-1, required=True)
def admit(folder: Path, addresses: tuple[str, ...]) -> None:
    """Print the address with which one LMS can register."""
    from exgen.lms.lti.tool import INVITATION_DAYS

    address = _tool(folder).admit(addresses)
    tell(f"Give this to the LMS's administrator. It works once, for {INVITATION_DAYS} days.")
    tell(address)


@lti.command()
@folder_argument
@click.option("--issuer", required=True, help="Also called the platform ID.")
@click.option("--client-id", required=True)
@click.option("--auth-url", required=True, help="Where the LMS authenticates a launch.")
@click.option("--token-url", required=True, help="Where it gives access tokens.")
@click.option("--keys-url", required=True, help="Its public key set.")
@click.option("--deployment", "deployments", multiple=True, help="A deployment ID; can repeat.")
@click.option(
    "--address", "addresses", multiple=True, help="Of its pages, if not the issuer; can repeat."
)
@click.option("--audience", default="", help="For access tokens, if not the token URL.")
def add(folder: Path, **details: Any) -> None:
    """Enter an LMS by hand, or change one that is registered."""
    from exgen.records.lti_store import Platform

    _tool(folder).add(Platform(**details))
    tell(f"Registered {details['issuer']}.")


@lti.command()
@folder_argument
@click.argument("number", type=int)
def remove(folder: Path, number: int) -> None:
    """Shut out an LMS, by its number in `status`. Sheets and answers stay."""
    store = _tool(folder).store
    if not (platform := store.platforms().get(number)):
        raise InputError(f"no LMS has the number {number}", "see `exgen lti status`", folder)
    store.remove_platform(number)
    tell(f"Removed {platform.issuer}.")


@lti.command()
@folder_argument
def status(folder: Path) -> None:
    """Show the instructors' code, each LMS, and any unsent marks."""
    from exgen.lms.lti.standing import QUIZ, standing_of

    _describe(tool := _tool(folder))
    if not (platforms := tool.store.platforms()):
        tell("No LMS is registered yet.")
    for number, platform in platforms.items():
        tell(f"{number}. {platform.issuer} (client {platform.client_id})")
        for item, description in tool.store.picks(number):
            tell(f"  {description}")
            if item.startswith(QUIZ):
                _report(standing_of(tool.store, item.removeprefix(QUIZ)), "    ")


@lti.command()
@folder_argument
@click.argument("builds", metavar="DIR...", type=PATH, nargs=-1, required=True)
def send(folder: Path, builds: tuple[Path, ...]) -> None:
    """Send released marks now. A running site does so by itself."""
    from exgen.lms.lti.scores import send_marks
    from exgen.lms.lti.standing import standing_of
    from exgen.records.key import load_key, store_path
    from exgen.records.site_store import opened

    tool, waiting = _tool(folder), 0
    for build in builds:
        identity = load_key(build).identity
        with opened(store_path(build)) as site:
            send_marks(tool, identity, site, at_once=True)
            tell(f"{build}:")
            _report(standing := standing_of(tool.store, identity, site.released_scores()), "  ")
            waiting += standing.waiting
    raise SystemExit(int(waiting > 0))


@lti.command()
@folder_argument
@click.argument("build", metavar="DIR", type=PATH)
@click.argument("held", metavar="ID")
@click.option("--to", metavar="ID", help="Whose sheet it gets. Default: a new one.")
@click.option(
    "--answers", type=click.Choice(["keep", "delete"]), help="What becomes of any on the old sheet."
)
def rematch(folder: Path, build: Path, held: str, to: str | None, answers: str | None) -> None:
    """Move the account that opened ID's sheet to another sheet."""
    from exgen.lms.lti.rematching import rematch

    rematch(_tool(folder).store, build, held, to, answers)
    own = f"the sheet of {to}" if to else "a sheet of its own"
    tell(f"The account is signed out. Its next click opens {own}.")
