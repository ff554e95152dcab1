"""Why a row is in review.csv: a code with named values, and the sentences that tell a person."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple


class _Do(str):
    """A sentence that says what to do, and so is left out once that is done."""


_FITS = "The answers to {questions} fit {sheet} far better than this student's own."
_GIVE_ID = _Do("Correct it to the student's id, or `ignore`.")
_GIVE_PART = _Do("Correct it to a part's name, or `ignore`."), _Do("Did you mean `{close}`?")
_OR_IGNORE = "or correct this to `ignore`."
# A sentence is also left out if one of its values is not given.
SENTENCES: Mapping[str, tuple[str, ...]] = {
    "answer.unreadable": ("This cannot be read. {why}",),
    "answer.lost_point": (
        "A spreadsheet may have made this of {meant}.",
        _Do("Correct it, or `ignore`."),
    ),
    "answer.no_box": ("This student's sheet has no such box.", *_GIVE_PART),
    "answer.written": ("A written answer needs a mark.",),
    "answer.elsewhere": (
        "Nobody's answer to this was in these responses.",
        _Do("If it is on paper, give its mark."),
    ),
    "answer.handwriting": (
        "{doubt}",
        "As read: {verdict}.",
        "Check this reading: the mark for {lost} rests on it.",
        "The key has {key}.",
    ),
    "entry.applied": ("Your entry was applied.",),
    "entry.needs_mark": ("This still needs a mark.",),
    "entry.unreadable": ("This still cannot be read. {why}",),
    "entry.lost_point": (
        "A spreadsheet may have made the correction of {meant}. Retype it, or enter a mark.",
    ),
    "entry.overlaps": ("Not applied: another row rules on {other}. Keep one.",),
    "entry.needs_part": ("Not applied: a correction needs a part's name.",),
    "entry.too_high": ("Not applied: the mark is more than `out_of`.",),
    "entry.stale": (
        "Not applied: the answer has changed since this was entered, or is no longer marked.",
        _Do("Delete this row, or clear `ref` to apply it to the present answer."),
    ),
    "entry.no_target": ("Not applied: no marked student has this id and part.",),
    "entry.unused": ("Not applied: this is not in the responses that were marked.",),
    "entry.outdated": ("Not applied: what this was about has changed, or is no longer marked.",),
    "column.no_box": (
        "{count:,} students answered under this heading, which names no box.",
        *_GIVE_PART,
    ),
    "column.renamed": ("Marked as `{to}`.",),
    "column.ignored": ("Not marked.",),
    "id.retyped": ("Taken to be `{id}`.",),
    "id.corrected": ("Marked as `{id}`.",),
    "id.missing": ("This row has no id.", _GIVE_ID),
    "id.unknown": ("No student has this id.", _GIVE_ID),
    "id.doubtful": ("{doubt}", "This could be {candidates}.", _GIVE_ID),
    "version.swapped": ("Marked as version {given}, although {issued} was issued.",),
    "version.missing": ("No version is given.", _Do("Correct it to one of {letters}.")),
    "version.unknown": ("There is no version `{given}`.", _Do("Correct it to one of {letters}.")),
    "row.blank": ("No answers.",),
    "row.faulty": ("{fault}",),
    "row.doubled": (
        "This student has {count} attempts ({places}).",
        "The {rule} counts.",
        _Do("Correct all but one to `ignore`, or give --attempts best, last or first."),
    ),
    "row.two_sources": (
        "This student is in {sources}.",
        _Do("Correct all but one to `ignore`."),
        _Do("If a whole file is out of date, grade with --withdraw FILE."),
    ),
    "row.same_twice": ("This student is in {sources}. The answers are the same, and count once.",),
    "row.unread": (
        "This student seems to have a row {where}, which was not read.",
        _Do(f"Give it a row of the table, {_OR_IGNORE}"),
    ),
    "row.dropped": (
        "This file no longer has this student's answers.",
        _Do(f"Put them back from the earlier version, {{copy}}, {_OR_IGNORE}"),
    ),
    "row.replaced": ("Not marked: {file} replaces this row.",),
    "row.renamed": ("Not marked: {file} has these answers under `{id}`.",),
    "sheet.fits": (
        _FITS,
        _Do(
            "Rows, sheets or version letters may have been mixed up. For now, those questions earn "
            "no follow-through, and nothing for answers that fit both. Correct this to `own` to "
            "mark as usual, `keep` to keep these marks, or `other` to give this student the marks "
            "that the answers earn there. If the row is someone else's, change its id in the "
            "responses."
        ),
    ),
    "sheet.own": (_FITS, "Marked as usual, against the student's own sheet."),
    "sheet.keep": (_FITS, "The reduced marks were kept."),
    "sheet.other": (_FITS, "Marked against that sheet."),
    "file.changed": (
        "This has changed since it was marked, and the marks follow the earlier version.",
        _Do(f"Name it to `{{command}}` to use the change, {_OR_IGNORE}"),
    ),
    "file.quiz_edited": (
        "This quiz file was edited, but the marks still follow the earlier rules.",
        _Do(f"Grade with --quiz to use the edit, {_OR_IGNORE}"),
        "Edit {seal}: {changes}.",
    ),
    "site.other_build": ("This answers a sheet from another build, which this key cannot mark.",),
    "site.handed_in": ("Never submitted: the draft was handed in when the site closed.",),
    "site.later_draft": (
        "Changes typed after the last submission were not submitted, and do not count.",
    ),
    "site.only_draft": (
        "There is a draft but no submission. It is handed in when their quiz closes.",
    ),
    "lms.no_attempt": ("No attempt.",),
    "lms.unsubmitted": ("This attempt was not submitted ({state}), so has no mark.",),
    "lms.missing_problems": (
        "The export sets {dealt} problems, but the marks cover only {most}.",
        _Do("Check that no column is missing, and that each question has its “Variant” line."),
    ),
    "lms.differs": (
        "The LMS gave {theirs}% and exgen gives {ours}%.",
        _Do("Correct it to `ignore` to accept exgen's mark."),
    ),
    "pen.replaces": ("This mark replaces the one in {file}.",),
    "pen.no_part": (
        "This student's sheet has no such question or part. Mend the heading, or `ignore`.",
    ),
    "pen.not_a_mark": (
        "This is not a mark from 0 to {most}. Correct it to the mark, or `ignore`.",
    ),
    "pen.overlaps": (
        "{file} also marks `{part}`. Retype this mark to use it instead, or `ignore`.",
    ),
    "pen.no_answers": (
        "This student has marks but no answers, so the rest would count as blank.",
        _Do(f"Grade again with their answers, {_OR_IGNORE}"),
    ),
    "page.nameless": ("Whose is this page {number} of version {version}?", _GIVE_ID),
    "page.unplaced": (
        "`{entered}` names no page.",
        "{fault}",
        _Do("Correct it to the student's id and the page's number, as in `{id} 1`, or `ignore`."),
        _Do(
            "Correct it to the student's id, the version and the page's number, as in "
            "`1234 {version} 1`, or `ignore`."
        ),
    ),
    "page.doubled": (
        "This page {number} does not agree with this student's {others}.",
        _Do("Correct the one that should not count to `ignore`."),
    ),
    "page.missing": (
        "Page {number} was not scanned.",
        _Do("Scan it or, if it was not handed in, correct this to `blank`."),
    ),
}
ON_A_SCAN = {
    "not_found": "The box was not found in its place.",
    "beside": "There is writing beside the box. Look at the whole page.",
    "speck": "There is a faint or small mark.",
    "struck": "This may be crossed out, written over, or on two lines.",
    "unsure": "The reading is unsure.",
    "ticks": "The ticks are not clear.",
    "written": "This is a written answer.",
    "no_model": "There was no model to read it.",
    "one_code": "Only one of the page's corner codes could be read.",
    "no_print": "Its print file is lost, so writing beside the box could not be looked for.",
    "named_by_hand": "A person named this page, so its boxes were not read.",
    "no_code": "No corner code could be read on this page.",
    "foreign": "This page is from another quiz.",
    "misfit": "The corner codes of this page do not fit together.",
}
"""For each doubt about a box, and each fault of a page."""
# In a review.csv of exgen 0.1.0, these rows' `ref` is a digest of these words. Never edit them.
_SEALED_AS = {
    "site.other_build": "This answers a sheet from another build, which this key cannot mark.",
    "site.handed_in": "Never submitted: the draft was handed in when the site closed.",
    "site.later_draft": (
        "Changes typed after the last submission were not submitted, and do not count."
    ),
    "site.only_draft": (
        "There is a draft but no submission. `exgen release DIR --close` hands it in."
    ),
    "lms.no_attempt": "No attempt.",
    "lms.unsubmitted": "This attempt was not submitted ({state}), so has no mark.",
    "file.quiz_edited": (
        "This quiz file was edited, but the marks still follow the earlier rules. Grade with "
        "--quiz to use the edit, or correct this to `ignore`. Edit {seal}: {changes}."
    ),
}


class Reason(NamedTuple):
    code: str
    values: Mapping[str, object] = {}

    def in_words(self, *, with_remedy: bool) -> str:
        given = {name: value for name, value in self.values.items() if value is not None}
        said = []
        for sentence in SENTENCES[self.code]:
            if with_remedy or not isinstance(sentence, _Do):
                with suppress(KeyError):
                    said.append(sentence.format_map(given))
        return " ".join(said)

    @property
    def identity(self) -> object:
        """What a `ref` rests on, so that an entry outlasts any change of wording."""
        sealed = _SEALED_AS.get(self.code)
        return (
            sealed.format_map(self.values) if sealed else (self.code, sorted(self.values.items()))
        )


def because(code: str, /, **values: object) -> Reason:
    assert code in SENTENCES, code
    return Reason(code, values)


APPLIED = because("entry.applied")
