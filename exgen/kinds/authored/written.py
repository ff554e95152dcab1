"""Explain or sketch something: a person marks it, by a rubric."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from exgen import method
from exgen.document import Block, Inline, say, text
from exgen.document.markdown import parse_inline, parse_markdown
from exgen.kinds.authored._markdown import Wording, printed
from exgen.method import Draw, Exact, Kind, Model, Unusable, step
from exgen.method.by_hand import ByHand
from exgen.method.model import IS_WORDS, as_word

MAX_POINTS = 30
_OTHER_WORDS = dict.fromkeys(("text", "criterion", "description"), "point") | {"points": "marks"}
_PROMPT = text("Explain why features are scaled before k-NN is used.")
_MODEL = text("A feature with a wide range would otherwise decide the distances by itself.")
_POINTS = text("Says that k-NN relies on distances"), text("Says that a wide range dominates them")


def _spelt_out(given: Any) -> Any:
    """A point may be its text alone, or `TEXT: MARKS`."""
    if isinstance(given, Model):
        return given
    if not isinstance(given, Mapping):
        return {"point": given}
    named = {_OTHER_WORDS.get(as_word(key), as_word(key)): value for key, value in given.items()}
    if len(given) == 1 and named.keys().isdisjoint(("point", "marks")):
        return dict(zip(("point", "marks"), *given.items(), strict=True))
    return named if len(named) == len(given) else given


class Criterion(Model):
    point: Wording = Field(description="What an answer must do. Students read it.")
    marks: Exact | None = Field(None, description="Below 0 to deduct. Default: an equal share.")


class WrittenData(method.Data):
    prompt: Wording = Field(
        description="The question: one line of Markdown, with $maths$.", examples=[_PROMPT.id]
    )
    model_answer: Annotated[str, IS_WORDS] = Field(
        "", max_length=20_000, description="Markdown, for the solution.", examples=[_MODEL.id]
    )
    rubric: tuple[Annotated[Criterion, BeforeValidator(_spelt_out)], ...] = Field(
        (),
        max_length=MAX_POINTS,
        description="The points that earn marks. The desk starts from these.",
        examples=[[{"point": point.id, "marks": 1} for point in _POINTS]],
    )
    lines: int = Field(
        default=6, ge=1, le=24, description="The height of the box, in lines of writing."
    )

    @field_validator("model_answer", mode="before")
    @classmethod
    def _printable(cls, given: Any) -> Any:
        written = str(given) if isinstance(given, (int, float)) else given
        if isinstance(written, str):
            printed(parse_markdown, written)
        return written

    @field_validator("rubric", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return [{"point": point, "marks": marks} for point, marks in given.items()]
        return [given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _marks_for_all_or_none(self) -> Self:
        if len({criterion.marks is None for criterion in self.rubric}) > 1:
            raise Unusable("only some points have marks", "give marks to all or none", ("rubric",))
        return self


def draw(stream: Draw, shape: method.Shape, settings: method.Settings) -> WrittenData:
    """The example, for a spec with no question of its own."""
    rubric = tuple(Criterion(point=stream.worded(point), marks=1) for point in _POINTS)
    prompt, model = stream.worded(_PROMPT), stream.worded(_MODEL)
    return WrittenData(prompt=prompt, model_answer=model, rubric=rubric)


def _by_hand(data: WrittenData, settings: method.Settings) -> ByHand:
    return ByHand(tuple((each.point, each.marks) for each in data.rubric), data.lines)


def _prompt(data: WrittenData, settings: method.Settings) -> Inline:
    return parse_inline(data.prompt)


@step(_by_hand, title="Model answer", prompt=_prompt)
def answer(data: WrittenData) -> str:
    return data.model_answer


@answer.explain
def _explain(data: WrittenData) -> Iterator[Block]:
    yield from parse_markdown(data.model_answer) or [say("There is no model answer.")]


KIND = Kind(
    title="Written answer",
    steps=(answer,),
    ask=("answer",),
    draw=draw,
    question=lambda data, settings: (),
    shorthand=dict.fromkeys(WrittenData.model_fields, "data"),
)
