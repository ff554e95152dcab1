"""Pick the true statement, or all the true ones, from options drawn from pools."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import comb
from string import ascii_uppercase
from typing import Literal, Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Inline, Message, Paragraph, Strong, say, text
from exgen.document.inline import unstyled
from exgen.document.markdown import parse_inline
from exgen.kinds.authored._example import WithExample
from exgen.kinds.authored._markdown import Wording
from exgen.method import Draw, Kind, Model, Options, Unusable, step

MAX_OPTIONS = 10
MAX_POOL = 500


class Statement(Model):
    statement: Wording = Field(description="One line of Markdown, with $maths$.")
    reason: Wording = Field(description="Why it is true or false: for solutions and feedback.")


class Option(Statement):
    true: bool = Field(False, description="Whether it is true.")


def _require_different(statements: dict[tuple[str, int], Statement]) -> None:
    seen = set()
    for at, item in statements.items():
        if item.statement in seen:
            raise Unusable("this statement is given twice", "remove one", at)
        seen.add(item.statement)


class ChoiceSettings(method.Settings):
    right: Literal["single", "several"] = Field(
        "single", description="Exactly one option is true, or any number from one to all."
    )
    prompt: Wording | None = Field(None, description="The question. Default: which is true?")
    partial_credit: bool = Field(
        False, description="With `several`, some true options and no false one earn their share."
    )

    @property
    def takes_each(self) -> bool:
        return False

    @model_validator(mode="after")
    def _has_parts_to_credit(self) -> Self:
        if self.partial_credit and self.right == "single":
            cause = "`partial_credit` needs several right options"
            raise Unusable(cause, "add `right: several`", ("partial_credit",))
        return self


class ChoiceData(method.Data):
    statements: tuple[Option, ...] = Field(
        min_length=2, max_length=MAX_OPTIONS, description="The options, in the order printed."
    )

    @model_validator(mode="after")
    def _differ(self) -> Self:
        _require_different({("statements", n): item for n, item in enumerate(self.statements)})
        return self


_SAMPLE = {
    "true": (
        (text("k-NN keeps all its training data."), text("Each query is compared with it.")),
        (text("k-NN serves for regression as well."), text("It averages the neighbours' values.")),
        (text("Units can change the result."), text("They change the distances.")),
        (text("Only the k nearest rows have a vote."), text("The others have no say.")),
    ),
    "false": (
        (
            text("k counts the classes in the data."),
            text("It is the number of neighbours that vote."),
        ),
        (text("k-NN fits a weight to each feature."), text("It fits nothing: it stores the rows.")),
        (text("A larger k is always more accurate."), text("A very large k ignores the query.")),
        (
            text("k-NN can vote without labelled rows."),
            text("The neighbours vote with their labels."),
        ),
        (text("k-NN draws one straight boundary."), text("The boundary bends to follow the rows.")),
    ),
}


def _sample(pool: str, worded: Callable[[Message], str]) -> list[dict[str, str]]:
    return [{"statement": worded(said), "reason": worded(why)} for said, why in _SAMPLE[pool]]


_EXAMPLE = {pool: _sample(pool, lambda message: message.id) for pool in _SAMPLE}


class StatementPools(WithExample, method.Shape):
    example = _EXAMPLE

    true: tuple[Statement, ...] = Field(
        min_length=1,
        max_length=MAX_POOL,
        description="The pool of true statements.",
        examples=[_EXAMPLE["true"]],
    )
    false: tuple[Statement, ...] = Field(
        min_length=1,
        max_length=MAX_POOL,
        description="The pool of false statements.",
        examples=[_EXAMPLE["false"]],
    )
    options: int | None = Field(
        None,
        ge=2,
        le=MAX_OPTIONS,
        description="How many to print. Default: 4, if there are enough.",
    )

    @model_validator(mode="after")
    def _differ(self) -> Self:
        _require_different(
            {(pool, n): item for pool in _EXAMPLE for n, item in enumerate(getattr(self, pool))}
        )
        return self


def draw(stream: Draw, shape: StatementPools, settings: ChoiceSettings) -> ChoiceData:
    most_true = 1 if settings.right == "single" else len(shape.true)
    room = most_true + len(shape.false)
    size = shape.options or min(4, room)
    if size > room:
        cause = f"the pools can fill {room} options, not {size}"
        raise Unusable(cause, "add false statements or lower `options`", ("generate", "options"))
    # Weighted so that every set of letters that the pools allow is equally likely.
    counts = range(max(1, size - len(shape.false)), min(size, most_true) + 1)
    count = stream.choice([count for count in counts for _ in range(comb(size, count))])
    if shape.model_dump(mode="json", include=set(_EXAMPLE)) == _EXAMPLE:
        shape = StatementPools.model_validate({p: _sample(p, stream.worded) for p in _SAMPLE})
    options = [
        Option.model_construct(None, **dict(item), true=pool is shape.true)
        for pool, wanted in ((shape.true, count), (shape.false, size - count))
        for item in stream.sample(pool, wanted)
    ]
    return ChoiceData(statements=tuple(stream.shuffled(options)))


def validate(data: ChoiceData, settings: ChoiceSettings) -> None:
    count = sum(option.true for option in data.statements)
    if not count:
        raise Unusable("no statement is true", "give one `true: true`", ("data", "statements"))
    if count > 1 and settings.right == "single":
        cause = f"{count} statements are true"
        raise Unusable(cause, "keep one, or set `right: several`", ("data", "statements"))


def _lettered(data: ChoiceData) -> dict[str, Option]:
    return dict(zip(ascii_uppercase, data.statements, strict=False))


_OPTIONS = Options(
    lambda data, settings: tuple(_lettered(data)),
    lambda data, settings: [parse_inline(option.statement) for option in data.statements],
    lambda data, settings: {
        letter: unstyled(parse_inline(option.reason)) for letter, option in _lettered(data).items()
    },
)


def _answer(data: ChoiceData, settings: ChoiceSettings) -> Options:
    is_single = settings.right == "single"
    return replace(_OPTIONS, single=is_single, partial_credit=settings.partial_credit)


def _prompt(data: ChoiceData, settings: ChoiceSettings) -> Inline:
    if settings.right == "single":
        usual, how = text("Which statement is true?"), text("Choose one.")
    else:
        usual = text("Which statements are true?")
        how = text("One or more are right: choose them all.")
    asked = parse_inline(settings.prompt) if settings.prompt else usual, " ", how
    rule = text("Some of them earn part of the marks, but any wrong choice earns none.")
    return (*asked, " ", rule) if settings.partial_credit else asked


@step(_answer, title="The statements", prompt=_prompt)
def choice(data: ChoiceData) -> tuple[str, ...]:
    return tuple(letter for letter, option in _lettered(data).items() if option.true)


@choice.explain
def _explain(data: ChoiceData, choice: tuple[str, ...]) -> Iterator[Block]:
    for letter, option in _lettered(data).items():
        right = text("%(letter)s is right.", letter=letter)
        verdict = right if option.true else text("%(letter)s is wrong.", letter=letter)
        yield Paragraph((Strong(verdict), " ", parse_inline(option.reason)))
    yield say("The answer is %(answer)s.", answer=Strong(", ".join(choice)))


KIND = Kind(
    title="Concept question",
    steps=(choice,),
    ask=("choice",),
    draw=draw,
    question=lambda data, settings: (),
    validate=validate,
    shorthand=dict.fromkeys(("prompt", "right", "partial_credit"), "settings")
    | dict.fromkeys(("options", "true", "false"), "generate"),
)
