"""Correcting which sheet an account of the LMS has."""

from pathlib import Path

from exgen.errors import InputError
from exgen.issuing.directory import sheets_named
from exgen.records.key import load_key, store_path
from exgen.records.lti_store import LtiStore, Seat
from exgen.records.site_store import opened, sheet_tag


def rematch(
    store: LtiStore, folder: Path, held: str, instead: str | None, answers: str | None
) -> None:
    """The account that has the sheet `held` gets the sheet `instead`, or else a new one.
    `answers` is `keep` or `delete`: the site does not know who typed those on the sheet."""
    key = load_key(folder)
    old, *new = sheets_named(key, [held, instead] if instead else [held])
    tag, seat = sheet_tag(old), next((Seat(s.student.id, sheet_tag(s)) for s in new), None)
    with opened(store_path(folder)) as site, store.transaction():
        if not (person := store.holder(key.identity, tag)):
            cause = f"no account has opened the sheet of `{old.student.id}`"
            raise InputError(cause, "name the sheet that the account has now", folder)
        if seat and store.holder(key.identity, seat.sheet):
            cause = f"an account has the sheet of `{seat.student}` already"
            raise InputError(cause, "rematch that one first", folder)
        if not answers and site.has_answers(tag):
            remedy = "give `--answers keep` to count them for that id, or `--answers delete`"
            raise InputError(f"the sheet of `{old.student.id}` has answers", remedy, folder)
        if answers == "delete":
            site.wipe(tag)
        store.reseat(key.identity, person, seat)
