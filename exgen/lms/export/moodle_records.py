"""A Cloze question as a backup holds it: the question, one more for each gap, and its files.

These are most of a backup, so they are written directly. `templates/lms/moodle` has the rest.
"""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from hashlib import sha1
from html import escape
from itertools import chain
from tarfile import BLOCKSIZE, USTAR_FORMAT, TarInfo

from exgen.lms.export.layout import filled
from exgen.lms.export.moodle_cloze import Cloze, ClozeGap, Figures
from exgen.lms.export.package import xml_text

CONTEXT = 3
"""The id of the quiz's context, whose own question bank holds the questions."""
NULL = "$@NULL@$"
QUESTIONS, FILES = "questions.xml", "files.xml"
_ID = "\0"
_LIST_OPTIONS = (
    f'<multichoice id="{_ID}"><layout>0</layout><single>1</single><shuffleanswers>0'
    "</shuffleanswers><correctfeedback/><partiallycorrectfeedback/><incorrectfeedback/>"
    "<answernumbering>none</answernumbering></multichoice>"
)
_TEXT_OPTIONS = f'<shortanswer id="{_ID}"><usecase>0</usecase></shortanswer>'


def category_id(slot: int) -> int:
    """After the bank's top category and the export's own."""
    return slot + 3


def records_of(cloze: Cloze, drawn: Figures, slot: int, number: int) -> dict[str, bytes]:
    """`number` is the question's place in the package, which keeps its ids apart from others'."""
    own, *ids = [f"{number + 1}{place:05}" for place in range(len(cloze.gaps) + 1)]
    category, name = category_id(slot), xml_text(cloze.name)
    text = filled(cloze.pieces, [f"{{#{place}}}" for place in range(1, len(ids) + 1)])
    sequence = f'<multianswer id="{own}"><sequence>{",".join(ids)}</sequence></multianswer>'
    weight = sum(gap.weight for gap in cloze.gaps)
    fields = _fields("multianswer", text, cloze.solution, weight, f"<answers/>{sequence}")
    if cloze.essay:
        options = (
            f"{cloze.essay}<graderinfo><![CDATA[{cloze.solution}]]></graderinfo>"
            "<graderinfoformat>1</graderinfoformat>"
        )
        fields = _fields("essay", text, cloze.solution, 1, f'<essay id="{own}">{options}</essay>')
    entries = [_entry(own, "0", category, name, fields)]
    for child, gap in zip(ids, cloze.gaps, strict=True):
        entries.append(_entry(child, own, category, name, _gap_fields(gap).replace(_ID, child)))
    files: list[str] = []
    figures = {}
    for area, named in drawn.items():
        for file_name, content in named.items():
            digest = sha1(content, usedforsecurity=False).hexdigest()
            path = f"files/{digest[:2]}/{digest}"
            figures[path] = b"".join(in_tar(path, len(content), [content]))
            files.append(
                f'<file id="{own}{len(files):03}"><contenthash>{digest}</contenthash>'
                f"<contextid>{CONTEXT}</contextid><component>question</component>"
                f"<filearea>{area}</filearea><itemid>{own}</itemid><filepath>/</filepath>"
                f"<filename>{file_name}</filename><userid>0</userid><source/><author/>"
                "<license>unknown</license><sortorder>0</sortorder></file>\n"
            )
    return {QUESTIONS: b"".join(entries), FILES: "".join(files).encode(), **figures}


def in_tar(name: str, size: int, pieces: Iterable[bytes]) -> Iterator[bytes]:
    """In pieces, since `tarfile` wants each file whole, and one is tens of megabytes."""
    entry = TarInfo(name)
    entry.size = size
    return chain([entry.tobuf(USTAR_FORMAT)], pieces, [bytes(-size % BLOCKSIZE)])


def _entry(own: str, parent: str, category: int, name: str, fields: str) -> bytes:
    return (
        f'<question_bank_entry id="{own}"><questioncategoryid>{category}</questioncategoryid>'
        f'<ownerid>0</ownerid><question_version><question_versions id="{own}"><version>1</version>'
        f'<status>ready</status><questions><question id="{own}"><parent>{parent}</parent>'
        f"<name>{name}</name><stamp>exgen+{own}</stamp>{fields}</question></questions>"
        "</question_versions></question_version></question_bank_entry>\n"
    ).encode()


def _fields(qtype: str, text: str, solution: str, weight: int, details: str) -> str:
    return (
        f"<questiontext><![CDATA[{text}]]></questiontext><questiontextformat>1</questiontextformat>"
        f"<generalfeedback><![CDATA[{solution}]]></generalfeedback>"
        "<generalfeedbackformat>1</generalfeedbackformat><penalty>0</penalty>"
        "<createdby>0</createdby><modifiedby>0</modifiedby>"
        f"<defaultmark>{weight}</defaultmark><qtype>{qtype}</qtype>"
        f"<plugin_qtype_{qtype}_question>{details}</plugin_qtype_{qtype}_question>"
    )


@lru_cache(maxsize=4096)  # variants share many gaps
def _gap_fields(gap: ClozeGap) -> str:
    text_format = "<answerformat>1</answerformat>" * (gap.type == "multichoice")
    answers = "".join(
        f'<answer id="{_ID}{place:04}"><answertext>{escape(text)}</answertext>{text_format}'
        f"<fraction>{Decimal(percent).scaleb(-2).normalize():f}</fraction>"
        f"<feedback>{escape(feedback)}</feedback><feedbackformat>1</feedbackformat></answer>"
        for place, (text, percent, feedback, _) in enumerate(gap.answers)
    )
    if gap.type == "numerical":
        tolerances = "".join(
            f'<numerical_record id="{_ID}{place:04}"><answer>{_ID}{place:04}</answer>'
            f"<tolerance>{answer.tolerance}</tolerance></numerical_record>"
            for place, answer in enumerate(gap.answers)
        )
        options = f"<numerical_records>{tolerances}</numerical_records>"
    else:
        options = _LIST_OPTIONS if gap.type == "multichoice" else _TEXT_OPTIONS
    return _fields(gap.type, gap.source, "", gap.weight, f"<answers>{answers}</answers>{options}")
