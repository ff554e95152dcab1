"""How one part is printed and marked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, PlainValidator, WithJsonSchema, model_validator

from exgen.exact import (
    Fraction,
    Number,
    Rational,
    Real,
    absolute,
    magnitude,
    places_of,
    round_to,
    within,
)
from exgen.method import AnswerType, Exact, Model, Unusable, to_rational

# Keys and check codes that name no places for an answer mean these, so this never changes.
USUAL_DECIMALS = 2
FIGURES = 3
"""How many significant figures a small answer shows."""
_MOST_SUITED_DECIMALS = 10


class Tolerance(NamedTuple):
    size: Rational
    relative: bool


class Band(NamedTuple):
    """Both ends are included."""

    low: Number
    high: Number


def _amount(value: object) -> Tolerance:
    written = str(value).strip()
    relative = written.endswith("%")
    size = to_rational(written.removesuffix("%"))
    if size < 0:
        raise Unusable("the value is negative", "give 0 or more")
    return Tolerance(Fraction(size, 100) if relative else size, relative)


def _credit(value: object) -> Rational:
    if (share := _amount(value).size) > 1:
        raise Unusable("the credit is above 1", "give a share from 0 to 1, or a percentage")
    return share


def _checked_prompt(prompt: str) -> str:
    if not prompt.strip():
        raise Unusable("the prompt is empty", "write one, or remove the key")
    return prompt


_NUMBER_OR_TEXT = WithJsonSchema({"type": ["number", "string"]})
Marks = Annotated[Exact, AfterValidator(lambda marks: _amount(marks).size)]
Credit = Annotated[Rational, PlainValidator(_credit), _NUMBER_OR_TEXT]


class RuleSpec(Model):
    """The keys that a part may set, and that its problem may set for all of its parts."""

    marks: Marks | None = Field(None, description="A part's marks (1), or a problem's total.")
    decimals: int | None = Field(
        None, ge=0, le=15, description="Decimal places asked for (2, or more if small)."
    )
    significant_figures: int | None = Field(
        None, ge=1, le=15, description="In place of `decimals`."
    )
    tolerance: Annotated[Tolerance, PlainValidator(_amount), _NUMBER_OR_TEXT] | None = Field(
        None, description="Inclusive; `1%` is relative. Default: one unit of the last place."
    )
    form: Literal["any", "decimal", "exact"] = Field(
        "any", description="`decimal` refuses 2√5; `exact` refuses 4.47."
    )
    follow_through: Credit = Field(1, description="The share earned by following through.")
    mistake_credit: Credit | None = Field(
        None, description="The share earned by a named mistake (0.5; 0 in multiple choice)."
    )
    choices: int | None = Field(
        None, ge=2, le=8, description="Ask numbers as multiple choice, with this many options."
    )
    working_lines: int | None = Field(
        None, ge=0, le=20, description="Lines of room for working on paper. Default: by the part."
    )

    @model_validator(mode="after")
    def _one_precision(self) -> Self:
        if self.decimals is not None and self.significant_figures:
            raise Unusable(
                "both `decimals` and `significant_figures` are set", "keep one", ("decimals",)
            )
        return self

    @property
    def sets_places(self) -> bool:
        return self.decimals is not None or self.significant_figures is not None

    def under(self, own: "RuleSpec") -> Self:
        """With the keys that `own` sets on top. Its precision replaces one of either sort."""
        changes = {key: getattr(own, key) for key in own.model_fields_set}
        if changes.keys() & {"decimals", "significant_figures"}:
            changes = {"decimals": None, "significant_figures": None, **changes}
        return self.model_copy(update=changes)


class PartSpec(RuleSpec):
    prompt: Annotated[str, AfterValidator(_checked_prompt)] | None = Field(
        None, max_length=2000, description="The instruction, in Markdown with $maths$."
    )


@dataclass(frozen=True)
class Rule:
    marks: Rational
    decimals: int
    significant_figures: int | None
    tolerance: Tolerance | None
    form: Literal["any", "decimal", "exact"]
    follow_through: Rational
    mistake_credit: Rational
    choices: int | None
    count: bool

    @classmethod
    def of(cls, problem: RuleSpec, part: RuleSpec, answer: AnswerType, suited: int) -> Self:
        """`suited` is the decimal places to ask for if neither spec says."""
        spec, numeric = problem.under(part), answer.is_number
        figures = spec.significant_figures
        if spec.decimals is None and not figures and spec.tolerance and spec.tolerance.relative:
            # Fixed places cannot meet a relative tolerance for every size of answer.
            figures = min(15, max(3, 1 - magnitude(spec.tolerance.size)))
        if spec.decimals is None and not figures and suited > _MOST_SUITED_DECIMALS:
            figures = FIGURES
        choices = spec.choices if numeric else None
        # Most options are mistakes, so credit for one would reward guessing.
        usual_credit = 0 if choices else Fraction(1, 2)
        return cls(
            answer.usual_marks if part.marks is None else part.marks,
            suited if spec.decimals is None else spec.decimals,
            figures,
            spec.tolerance,
            spec.form if numeric and not choices else "any",
            spec.follow_through,
            usual_credit if spec.mistake_credit is None else spec.mistake_credit,
            choices,
            numeric and not answer.is_rounded,
        )

    def places(self, value: Number) -> int:
        """How many decimal places the sheet asks for in this answer."""
        if self.significant_figures and not self.count:
            return self.significant_figures - 1 - magnitude(value)
        return self.decimals

    def round(self, value: Number) -> Rational:
        return round_to(value, self.places(value))

    @cached_property
    def _unit(self) -> Rational:
        return Fraction(1, 10**self.decimals)

    def margin(self, value: Number) -> Number:
        """How far from `value` an answer may be."""
        if self.count and not isinstance(value, Real) and value.denominator == 1:
            return 0
        if self.tolerance:
            size, relative = self.tolerance
            return size * absolute(value) if relative else size
        if self.significant_figures:
            return Fraction(10) ** -self.places(value) if value != 0 else 0
        return self._unit

    def half_unit(self, written: Number) -> Rational:
        """How far a number may be from those that round to it, as written or as asked."""
        if self.count or (places := places_of(written)) is None:
            return 0
        return Fraction(1, 2 * 10 ** max(places, self.places(written)))

    def accepts(self, answer: Number, value: Number) -> bool:
        return within(answer, value, self.margin(value))

    def hand_bands(self, right: Number, results: tuple[object, object]) -> list[Band]:
        """What is accepted for a cell's `Variant.hand_results`. Between the key and the fully
        rounded working lie those who rounded only some steps."""
        reached = (
            [*ends, result, self.round(result)]
            for result, ends in zip(results, ([right], []), strict=True)
            if isinstance(result, Number)
        )
        return [Band(min(own), max(own)) for own in reached]

    def tells_apart(self, a: Number, b: Number) -> bool:
        """Whether no answer could pass for both."""
        return not within(a, b, 2 * self.margin(b))
