"""QTI 2.1: an item with several boxes for each variant, and a test that draws from them."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from exgen.document import Figure, Illustration, Table
from exgen.lms.export.answer_boxes import Gap, KnownAnswer
from exgen.lms.export.archive import Archive, Resource, png_pictures
from exgen.lms.export.layout import WITH_A_POINT, LmsQuestion, Style, filled, layout
from exgen.lms.export.package import Contents, Drafts, Target, xml, xml_text
from exgen.lms.export.spool import Written
from exgen.render.formats.html import HtmlWriter
from exgen.render.maths.mathml import APPLY, mathml

_MATHML = "http://www.w3.org/1998/Math/MathML"
# A float has a point, whatever the language.
_STYLE = Style(table="<div><table>", line="<div>", decimals=WITH_A_POINT)
_PRESENTATION = re.compile(r' (?:style|border|cellpadding|displaystyle|scriptlevel)="[^"]*"')
_MARKED_ROW = re.compile(r'(<tr class="marked">)(.*?)(</tr>)')
_CELL = re.compile(r"<td>(.*?)</td>")


class _QtiWriter(HtmlWriter):
    """QTI's own subset of XHTML, which has no styles."""

    def maths(self, tex: str, display: bool = False) -> str:
        written = _PRESENTATION.sub("", mathml(tex, display)).replace("&ApplyFunction;", APPLY)
        start = f'<math xmlns="{_MATHML}" display="{"block" if display else "inline"}">'
        return start + written.partition(">")[2]

    def equation(self, tex: str) -> str:
        return f"<p>{self.maths(tex, display=True)}</p>"

    def table(self, table: Table) -> str:
        def embolden(row: re.Match[str]) -> str:
            return row[1] + _CELL.sub(r"<td><strong>\1</strong></td>", row[2]) + row[3]

        return _MARKED_ROW.sub(embolden, _PRESENTATION.sub("", super().table(table)))

    def figure(self, figure: Figure | Illustration) -> str:
        return f"<p>{self.image(figure)}</p>"


def item(question: LmsQuestion) -> Written:
    gaps = question.gaps
    pictures = png_pictures(question.code)
    writer = _QtiWriter(pictures)
    boxes = [_interaction(f"BOX{number}", gap) for number, gap in enumerate(gaps, 1)]
    notes = (a.feedback for gap in gaps for a in _recognised(gap) if a.feedback)
    written = xml(
        "qti-item",
        question=question,
        gaps=list(zip(gaps, question.worths, map(_recognised, gaps), strict=True)),
        body=filled(layout(question, writer, _STYLE), boxes),
        solution=writer.blocks(question.solution()),
        notes={note: f"NOTE{n}" for n, note in enumerate(dict.fromkeys(notes), 1)},
    )
    return {f"item-{question.code}.xml": "".join(written).encode(), **pictures.files()}


def _recognised(gap: Gap) -> Sequence[KnownAnswer]:
    return () if gap.part.answer.is_marked_by_hand else gap.options or gap.spans or gap.texts


def _interaction(name: str, gap: Gap) -> str:
    if gap.part.answer.is_marked_by_hand:
        lines = gap.part.answer.box_lines
        return f'<extendedTextInteraction responseIdentifier="{name}" expectedLines="{lines}"/>'
    if not gap.options:
        length = 8 if gap.spans else 20
        return f'<textEntryInteraction responseIdentifier="{name}" expectedLength="{length}"/>'
    options = "".join(
        f'<inlineChoice identifier="{name}_{number}">{xml_text(option.match)}</inlineChoice>'
        for number, option in enumerate(gap.options, 1)
    )
    start = f'<inlineChoiceInteraction responseIdentifier="{name}" shuffle="false">'
    return f"{start}{options}</inlineChoiceInteraction>"


def write(drafts: Drafts, contents: Contents) -> Iterator[str]:
    resources, sections = [], []
    with drafts.open(TARGET.file_name) as file, Archive(file, "w") as archive:
        for slot, items in contents.slots:
            for own in items:
                for name, piece in own.items():
                    archive.add(name, [contents.read(piece)])
                name = next(iter(own)).removesuffix(".xml")
                resources.append(Resource(name, "imsqti_item_xmlv2p1", tuple(own)))
            sections.append((slot, [own.identifier for own in resources[-slot.size :]]))
        test, title = f"test-{contents.tag}", contents.quiz.title
        archive.add("test.xml", xml("qti-test", id=test, title=title, sections=sections))
        needs = tuple(resource.identifier for resource in resources)
        resources.insert(0, Resource(test, "imsqti_test_xmlv2p1", ("test.xml",), needs))
        archive.add_manifest(contents.tag, resources)
    if contents.quiz.instructions:
        yield "The quiz's instructions are not in the package: paste them into its description."
    if any(section.shuffle for section in contents.quiz.sections):
        yield "The package does not shuffle the questions: use the quiz's settings for that."
    schedule = contents.quiz.schedule
    if schedule.opens or schedule.due or schedule.time_limit:
        yield "The quiz's dates and time limit are not in the package: enter them in its settings."


TARGET = Target(
    "qti.zip",
    partial(map, item),
    write,
    seconds_each=0.04,
    steps=(
        "Import {file} as a QTI 2.1 test or content package, and preview it.",
        "If the system imports only the items, make a test that draws one at random for each "
        "question listed above.",
    ),
    limits=(
        "give follow-through marks",
        "read fractions or roots, or rows in any but their usual spellings",
        "be marked again by `exgen grade`, which reads only Moodle's and Canvas's downloads",
    ),
)
