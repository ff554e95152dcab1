"""The files for Moodle, each small enough to upload, and how to use them."""

from collections.abc import Iterable, Iterator, Sequence
from math import floor

from exgen.lms.export import moodle_xml
from exgen.lms.export.layout import LmsQuestion
from exgen.lms.export.moodle_backup import backup
from exgen.lms.export.moodle_cloze import cloze_of
from exgen.lms.export.moodle_records import records_of
from exgen.lms.export.package import Contents, Drafts, Filled, Target
from exgen.lms.export.spool import Written
from exgen.phrases import count_of

# PHP's stock limit is 2 MiB.
UPLOAD_LIMIT = 2_090_000
# A larger backup is first measured on a sample of this size, before compression.
_SAMPLE = 2_000_000
_MARGIN = 0.97


def items(questions: Sequence[LmsQuestion]) -> Iterator[Written]:
    """A stage at a time, as the questions were made."""
    clozes = list(map(cloze_of, questions))
    drawn = [{text: own.files() for text, own in cloze.pictures.items()} for cloze in clozes]
    for question, cloze, figures in zip(questions, clozes, drawn, strict=True):
        records = records_of(cloze, figures, question.slot, question.number)
        yield {moodle_xml.FILE: moodle_xml.question_xml(cloze, figures), **records}


def _share(slots: Filled, share: float, *, rest: bool = False) -> Filled:
    """Whole rounds, and at least one, so that every set of problems stays as likely."""
    return [
        (slot, [own for n, own in enumerate(questions) if (n % rounds >= kept) == rest])
        for slot, questions in slots
        for rounds in [slot.rounds]
        for kept in [max(1, floor(share * rounds))]
    ]


def _largest_backup(contents: Contents) -> tuple[bytes, float]:
    """One within the upload limit, and the share of the variants that it holds."""

    def size(share: float) -> int:
        chosen = (own for _, questions in _share(contents.slots, share) for own in questions)
        return sum(own[name].size for own in chosen for name in own if name != moodle_xml.FILE)

    def holding(share: float) -> bytes:
        return backup(contents, _share(contents.slots, share))

    share = 1.0
    if (total := size(1)) > _SAMPLE + UPLOAD_LIMIT:
        sample = _SAMPLE / total
        share = min(1, UPLOAD_LIMIT * size(sample) / (len(holding(sample)) * total))
    while len(packed := holding(share)) > UPLOAD_LIMIT and size(share) > size(0):
        share *= _MARGIN * UPLOAD_LIMIT / len(packed)
    return packed, share


def write(drafts: Drafts, contents: Contents) -> Iterator[str]:
    def in_folder(name: str, parts: Iterable[Iterable[bytes]]) -> str:
        paths = [drafts.write(f"{name}/part-{n}.xml", part) for n, part in enumerate(parts, 1)]
        return f"the {count_of(len(paths), 'file')} in {paths[0].parent}"

    packed, share = _largest_backup(contents)
    path = drafts.write("moodle.mbz", [packed])
    whole = drafts.write(moodle_xml.FILE, *moodle_xml.files(contents, contents.slots))
    if len(packed) > UPLOAD_LIMIT:
        yield (
            f"Even with the fewest variants, {path} is over 2 MB. If Moodle refuses it, ask "
            "for a higher upload limit, or split the quiz's largest pool."
        )
    rest = _share(contents.slots, share, rest=True)
    if left := sum(len(questions) for _, questions in rest):
        total = sum(slot.size for slot, _ in rest)
        more = in_folder("moodle-more", moodle_xml.files(contents, rest, "module", UPLOAD_LIMIT))
        yield (
            f"To stay under 2 MB, {path} holds {total - left:,} of the {total:,} questions, and "
            "the quiz works with those. To add the rest, open the restored quiz's Question "
            f"bank > Import, and upload {more}."
        )
    if contents.quiz.schedule.due is None:
        yield (
            "The quiz has no `due` date, so students would never see a mark or solution. Give "
            "it a closing date the first time that you save its settings in Moodle."
        )
    yield f"{whole} has the questions alone, for a quiz that you set up by hand."
    if (parts := moodle_xml.files(contents, contents.slots, limit=UPLOAD_LIMIT))[1:]:
        yield f"If it is too large to upload, use {in_folder('moodle-parts', parts)}."


TARGET = Target(
    moodle_xml.FILE,
    items,
    write,
    seconds_each=0.002,
    steps=(
        "In the course, open More > Course reuse > Restore and upload {file}. Accept each page "
        "that follows as it is.",
        "The quiz allows one attempt, and shows marks and solutions only after its closing date. "
        "Check the dates in its settings, preview it and, if it is hidden, show it.",
        "When the quiz has closed, open Results > Responses, tick “question text”, choose Show "
        "report, download it as CSV and run: exgen grade {folder} FILE.csv",
        "Send those marks back in place of Moodle's own: exgen gradebook moodle {folder}",
    ),
    limits=(
        "give follow-through marks",
        "read a fraction or a root in a box for a number, or a decimal comma where its pages are "
        "in English",
        "recognise rows or exact answers in any but their usual spellings",
    ),
    sometimes=("moodle-more/part-*.xml", "moodle-parts/part-*.xml"),
)
