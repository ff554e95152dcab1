"""Telling a corrected file of responses from another file, by what the two hold."""

from exgen.classroom.collecting.submissions import Responses, Skipped, Submission
from exgen.classroom.reasons import because
from exgen.issuing.directory import loose_id

_Cells = frozenset[tuple[str, str]]
_LEAST_UNCHANGED = 2 / 3


def _cells(submission: Submission) -> _Cells:
    """The answers, apart from what saving in a spreadsheet does to them: 5,10 is 5.1."""

    def settled(text: str) -> str:
        whole, point, places = text.replace(",", ".").partition(".")
        is_decimal = point and whole.lstrip("-").isdecimal() and places.isdecimal()
        return f"{whole}.{places.rstrip('0')}".rstrip(".") if is_decimal else text

    answers = submission.answers.items()
    return frozenset((box.strip().casefold(), settled(text)) for box, text in answers if text)


def _by_student(responses: Responses) -> dict[str, _Cells]:
    found: dict[str, _Cells] = {}
    for submission in responses.submissions:
        if not submission.is_blank:
            who = loose_id(submission.student.id)
            found[who] = found.get(who, frozenset()) | _cells(submission)
    return found


class TwoFiles:
    def __init__(self, earlier: Responses, later: Responses) -> None:
        self._earlier, self._later = earlier, later
        self._old, self._new = _by_student(earlier), _by_student(later)
        # The same answers under an id that is new to the file: the id was corrected.
        arrivals = {cells: who for who, cells in self._new.items() if who not in self._old}
        self._carried = {who for who in self._old if who in self._new}
        self._renamed = {
            who: arrivals.pop(cells)
            for who, cells in self._old.items()
            if who not in self._carried and cells in arrivals
        }

    @property
    def is_unrelated(self) -> bool:
        """Whether the later file holds other students altogether."""
        return bool(self._old and self._new) and not (self._carried or self._renamed)

    @property
    def is_correction(self) -> bool:
        """Whether it has most of the earlier file's students, with mostly the same answers. A
        file that lacks one of their columns is an excerpt, and would lose those answers."""
        same = sum(len(self._old[who] & self._new[who]) for who in self._carried)
        total = sum(len(self._old[who]) for who in self._carried)
        has_most = len(self._carried) > 1 and 2 * len(self._carried) > len(self._old)
        boxes = {box.strip().casefold() for s in self._later.submissions for box in s.answers}
        is_whole = all(box in boxes for who in self._carried for box, _ in self._old[who])
        return has_most and is_whole and same >= _LEAST_UNCHANGED * total

    @property
    def missing(self) -> list[str]:
        """The ids, as written, of those whose answers only the earlier file has."""
        gone = self._old.keys() - self._carried - self._renamed.keys()
        ids = (submission.student.id for submission in self._earlier.submissions)
        return list(dict.fromkeys(who for who in ids if loose_id(who) in gone))

    def remainder(self, name: str) -> tuple[Responses, list[Skipped]]:
        """What the later file, called `name`, leaves of the earlier one, and a note of each row
        that it changes."""
        submissions, changed = [], []
        covered = self._new.keys() | {loose_id(s.who) for s in self._later.skipped}
        skipped = [s for s in self._earlier.skipped if loose_id(s.who) not in covered]
        for submission in self._earlier.submissions:
            who = loose_id(submission.student.id)
            if who in self._renamed:
                reason = because("row.renamed", file=name, id=self._renamed[who])
            elif who not in self._new:
                submissions += [submission] * (not submission.is_blank)
                continue
            elif _cells(submission) <= self._new[who]:
                continue
            else:
                reason = because("row.replaced", file=name)
            changed.append(Skipped(submission.student.id, submission.place, reason, False))
        return self._earlier._replace(submissions=submissions, skipped=skipped, notes=()), changed
