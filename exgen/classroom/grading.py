"""From a class's submissions to its results folder."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from exgen.classroom.collecting.headings import locate
from exgen.classroom.collecting.submissions import Responses, Submission
from exgen.classroom.likeness.search import find_likenesses
from exgen.classroom.likeness.traces import Trace, traces_of
from exgen.classroom.pen_marking import with_pen_marks
from exgen.classroom.publishing.feedback import FeedbackPages
from exgen.classroom.publishing.last_run import Basis, Run, last_run
from exgen.classroom.publishing.mistakes import slips_in
from exgen.classroom.publishing.page_files import PageFiles, sealed_pages, wants_pages
from exgen.classroom.publishing.results_folder import (
    MARKS,
    changes_since,
    keep_edited_marks,
    publish,
)
from exgen.classroom.reasons import because
from exgen.classroom.register import Entrant, Register
from exgen.classroom.results import (
    IGNORE,
    KEEP,
    OTHER,
    OWN,
    Graded,
    Likeness,
    PartMark,
    Query,
    Result,
    Script,
    State,
)
from exgen.classroom.review import Review, row_ref
from exgen.classroom.scripts import mark_script
from exgen.classroom.waiting import with_gaps_known
from exgen.errors import InputError
from exgen.exact import Fraction, plain, rational_total, within
from exgen.files import drafting
from exgen.marking import CellMark, Marks
from exgen.parallel import Runner
from exgen.records import decisions
from exgen.records.key import Key
from exgen.spec import Quiz

_SECONDS_PER_QUESTION, _SECONDS_PER_PAGED_QUESTION = 0.0004, 0.002
_LMS_ROUNDING = Fraction(1, 100)
_ONE_CORE = Runner()
_DECISIONS = {OWN: OWN, KEEP: KEEP, OTHER: OTHER, IGNORE: OWN}


class _Outcome(NamedTuple):
    result: Result
    findings: list[Query]
    traces: list[Trace]


def grade_class(
    key: Key,
    responses: Responses,
    out: Path,
    *,
    attempts: str | None = None,
    feedback: bool | None = True,
    runner: Runner = _ONE_CORE,
    review: Review | None = None,
    basis: Basis | None = None,
) -> Graded:
    """Mark by the rules of `key.quiz`, and replace the results in `out`. If `feedback` is None,
    there are pages if the last run had them, and only those that would change are made again."""
    review, run = review or Review(out, decisions.Decisions(out / decisions.FILE)), last_run(out)
    register = Register(key, responses, review, attempts)
    _require_old_marks(run, register.entrants, out)
    rubrics = review.decisions.edited_rubrics()
    quiz, look_notes = _with_look_at_hand(key.quiz)
    has_pages = wants_pages(out, run) if feedback is None else feedback
    reusable = {}
    if feedback is None and run and basis and not (quiz.look.templates or quiz.look.logo):
        reusable = sealed_pages(out, run)
    shared = ascii((basis and basis.rules, rubrics))
    with drafting(out, "grading") as draft:
        pages = PageFiles(FeedbackPages(quiz, rubrics), draft, shared, reusable)
        marker = _Marker(quiz, pages if has_pages else None)
        marked = _mark(key, marker, register, review, runner)
        results = tuple(marked.get(bare.student.id, bare) for bare in register.unmarked())
        notes = *responses.notes, *register.notes, *_unanswered(results), *look_notes
        notes += tuple(keep_edited_marks(out, run))
        graded = Graded(quiz, results, out, review.queries(), changes_since(run, results), notes)
        publish(graded, review, draft, basis, has_pages=has_pages)
    return graded


def _require_old_marks(run: Run | None, entrants: Sequence[Entrant], out: Path) -> None:
    """exgen 0.1.0 kept no copy of the responses, so its marks may rest on a file that we lack."""
    marks = out / MARKS
    if run is None or run.written or not marks.exists():
        return
    present = {e.student.id for e in entrants if e.attempts or e.is_held}
    if lost := [who for who in run.scores if who not in present]:
        cause = (
            f"an earlier exgen marked {len(lost):,} here, such as `{lost[0]}`, from responses that "
            "this folder does not hold"
        )
        remedy = f"name that file too or, to let those marks go, delete {MARKS}"
        raise InputError(cause, remedy, marks)


def _with_look_at_hand(quiz: Quiz) -> tuple[Quiz, list[str]]:
    """A build that has left its quiz's templates behind can still be marked."""
    folder = quiz.look.templates
    if folder is None or folder.is_dir():
        return quiz, []
    note = f"The templates are no longer in {folder}, so the pages have the built-in look."
    return replace(quiz, look=replace(quiz.look, templates=None)), [note]


def _mark(
    key: Key, marker: "_Marker", register: Register, review: Review, runner: Runner
) -> dict[str, Result]:
    """The attempt that counts, by its student's id."""
    attempts = (
        with_pen_marks(script, own.pen_rows, marker.quiz, review) if own.pen_rows else script
        for own, script in register.attempts()
        if not own.is_held
    )
    scripts = [script._replace(number=number) for number, script in enumerate(attempts)]
    scripts = _with_columns_renamed(marker.quiz, scripts, review)
    scripts = with_gaps_known(marker.quiz, scripts)
    each = _SECONDS_PER_PAGED_QUESTION if marker.pages else _SECONDS_PER_QUESTION
    seconds = each * max((len(s.questions) for s in scripts), default=1)
    outcomes = list(runner.map("Marking", _Marker.mark, marker, scripts, seconds))
    found = find_likenesses(key, scripts, [outcome.traces for outcome in outcomes], runner)
    alike = [_decided(scripts[number], likeness, review) for number, likeness in found.items()]
    again = runner.map("Marking again", _Marker.mark, marker, alike, seconds)
    for script, outcome in zip(alike, again, strict=True):
        scripts[script.number], outcomes[script.number] = script, outcome
    counted: dict[str, _Outcome] = {}
    passed_over = []
    for script, outcome in zip(scripts, outcomes, strict=True):
        result = outcome.result._replace(student=script.student, script=script)
        outcome = outcome._replace(result=result)
        if rival := counted.get(script.student.id):
            if (result.share or 0) < (rival.result.share or 0):
                outcome, rival = rival, outcome
            outcome.findings.extend(_hopeful(rival, outcome.result))
            passed_over.append(rival.result)
        counted[script.student.id] = outcome
    for outcome in counted.values():
        _query_likeness(outcome.result, review)
    for result in passed_over:
        _query_likeness(result, review, counted[result.student.id].result)
    return _raise_queries(list(counted.values()), review, marker.quiz)


def _likeness_ref(script: Script, likeness: Likeness) -> str:
    answers = sorted((heading.strip(), text) for heading, text in script.answers.items())
    return row_ref("likeness", script.student.id, likeness.name, answers)


def _decided(script: Script, likeness: Likeness, review: Review) -> Script:
    decision = _DECISIONS.get(review.correction(_likeness_ref(script, likeness)).casefold(), "")
    questions = likeness.questions if decision == OTHER else script.questions
    return script._replace(questions=questions, likeness=likeness._replace(decision=decision))


def _query_likeness(result: Result, review: Review, counted: Result | None = None) -> None:
    """An attempt that is not the `counted` one needs a person only if it could yet be the best."""
    script = result.script
    if not (script and (likeness := script.likeness)):
        return
    if not likeness.decision and counted and counted.share == 1:
        return
    questions = ", ".join(f"Q{place + 1}" for place in likeness.shared)
    code = f"sheet.{likeness.decision or 'fits'}"
    reason = because(code, questions=questions, sheet=likeness.name)
    state: State = "settled" if likeness.decision else "open"
    query = Query(reason, _likeness_ref(script, likeness), script.student, script.place)
    review.add(query._replace(state=state, choices=(OWN, KEEP, OTHER)))


def _unanswered(results: Sequence[Result]) -> list[str]:
    """A part that nobody answered more likely lacks its column than defeated the class."""
    is_answered: dict[tuple[int, str], bool] = defaultdict(bool)
    for result in results:
        is_scanned = bool(result.script and result.script.handwriting)
        for part in result.parts:
            if part.max_score:
                is_answered[part.question, part.name] |= is_scanned or not part.is_blank
    names = ", ".join(f"Q{box[0]}.{box[1]}" for box in is_answered if not is_answered[box])
    return [f"Nobody answered {names}: is a column missing, or headed otherwise?"] * bool(names)


def _hopeful(other: _Outcome, best: Result) -> list[Query]:
    """What needs review in an attempt that does not count, if it could then win: an unreadable
    answer may be all that keeps it from being the best."""
    findings = other.findings
    unread = [f for f in findings if f.is_open and f.out_of]
    hope = (other.result.score or 0) + sum(finding.out_of or 0 for finding in unread)
    ruled = [finding for finding in findings if finding.line and finding not in unread]
    return ruled + unread * (hope > (best.score or 0))


class _Marker:
    """Marks scripts and, given `pages`, writes each one's page while its working is at hand. Equal
    cells share one object, in memory and between processes."""

    def __init__(self, quiz: Quiz, pages: PageFiles | None) -> None:
        self.quiz, self.pages = quiz, pages
        self._cells: dict[tuple[Any, ...], CellMark] = {}
        self._parts: dict[PartMark, PartMark] = {}

    def mark(self, script: Script) -> _Outcome:
        marked = mark_script(self.quiz, script)
        seal = self.pages.write(marked) if self.pages else ""
        questions, parts = [], []
        problems = [record["problem"] for record in script.questions]
        worked = list(zip(problems, marked.variants, marked.questions, strict=True))
        for number, (problem, variant, marks) in enumerate(worked, 1):
            cells = {box: self._brief(cell) for box, cell in marks.parts.items()}
            questions.append(Marks(cells, marks.score, marks.max_score))
            for part in variant.setup.parts:
                own = [cells[box] for box in variant.boxes_of[part.name]]
                earned, verdicts = rational_total([c.score for c in own]), {c.verdict for c in own}
                state = "unmarked" in verdicts, verdicts == {"blank"}
                whole = PartMark(number, problem, part.name, earned, part.rule.marks, *state)
                parts.append(self._parts.setdefault(whole, whole))
        score = rational_total([marks.score for marks in questions])
        most = rational_total([marks.max_score for marks in questions])
        result = Result(script.student, "marked", score, most, tuple(questions), tuple(parts))
        traces = [] if script.likeness else traces_of(marked)
        result = result._replace(slips=slips_in(worked), page_seal=seal)
        return _Outcome(result, marked.findings, traces)

    def _brief(self, cell: CellMark) -> CellMark:
        """Without what was typed. Pairs of integers hash many times as fast as fractions."""
        look = cell[:2], cell.score.as_integer_ratio(), cell.max_score.as_integer_ratio(), cell[4:7]
        return self._cells.get(look) or self._cells.setdefault(look, CellMark(*cell[:7]))


def _column_ref(heading: str) -> str:
    return row_ref("column", heading.strip())


def _with_columns_renamed(quiz: Quiz, scripts: list[Script], review: Review) -> list[Script]:
    headings = dict.fromkeys(heading for script in scripts for heading in script.answers)
    renames = {
        heading: to
        for heading in headings
        if (to := review.correction(_column_ref(heading)))
        and (to.casefold() == IGNORE or any(locate(to, s.variants(quiz)) for s in scripts))
    }
    for heading, to in renames.items():
        reason = because("column.ignored" if to.casefold() == IGNORE else "column.renamed", to=to)
        review.add(Query(reason, _column_ref(heading), state="settled", part=heading))

    def renamed(answers: Mapping[str, str]) -> dict[str, str]:
        kept = {heading: text for heading, text in answers.items() if heading not in renames}
        for heading, name in renames.items():
            if heading in answers and name.casefold() != IGNORE:
                while name in kept:
                    name += " "
                kept[name] = answers[heading]
        return kept

    return [s._replace(answers=renamed(s.answers)) for s in scripts] if renames else scripts


def _raise_queries(counted: Sequence[_Outcome], review: Review, quiz: Quiz) -> dict[str, Result]:
    """The results, with the status `review` for those that have an open query."""
    columns = _stray_columns(counted, review)
    doubtful = set()
    for result, findings, _ in counted:
        script = result.script
        assert script
        for finding in findings:
            if finding.line or finding.out_of is not None or finding.part not in columns:
                review.add(finding)
            if finding.is_open:
                doubtful.add(finding.id)
        if not (script.likeness and script.likeness.withholds):
            _compare_with_lms(result, script.submission, review, quiz)
    doubtful.update(query.id for query in review.queries() if query.is_open)
    return {
        r.student.id: r._replace(status="review") if r.student.id in doubtful else r
        for r, _, _ in counted
    }


def _stray_columns(counted: Sequence[_Outcome], review: Review) -> set[str]:
    """A heading that fits nobody's sheet is one query, however many students wrote under it."""
    strays = [f for own in counted for f in own.findings if f.out_of is None and not f.line]
    if not strays:
        return set()
    filled = Counter(h.strip() for r, _, _ in counted if r.script for h in r.script.answers)
    counts = Counter(finding.part for finding in strays)
    columns = {f.part: f for f in strays if 1 < counts[f.part] == filled[f.part]}
    for heading, finding in columns.items():
        reason = because("column.no_box", count=counts[heading], **finding.reason.values)
        review.add(Query(reason, _column_ref(heading), part=heading, answer=finding.answer))
    return set(columns)


def _compare_with_lms(result: Result, given: Submission, review: Review, quiz: Quiz) -> None:
    """Follow-through gives more than an LMS does, so only a lower mark needs a person, and only
    if the LMS's way of marking does not explain it."""
    ours, theirs = result.share, given.lms_share
    if ours is None or theirs is None or within(ours, theirs, _LMS_ROUNDING):
        return
    if any(cell.verdict == "unmarked" for own in result.questions for cell in own.parts.values()):
        return  # our mark is not whole yet
    ref = row_ref("lms", result.student.id, str(ours), str(theirs))
    is_open = ours < theirs and not review.is_ignored(ref)
    if is_open and given.lms_rules:
        is_open = theirs > given.lms_rules(quiz, result) + _LMS_ROUNDING
    reason = because("lms.differs", theirs=plain(100 * theirs, 1), ours=plain(100 * ours, 1))
    review.add(Query(reason, ref, result.student, given.place, "open" if is_open else "note"))
