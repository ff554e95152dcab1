"""A validated problem spec."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from math import isfinite
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator

from exgen.document import Block, Inline, Paragraph
from exgen.document.markdown import ByName
from exgen.document.tex import checked_tex
from exgen.errors import InputError, suggest
from exgen.exact import UNDEFINED, Number, Real
from exgen.kinds import find_kind, kind_names
from exgen.messages import ENGLISH, Language, find_language
from exgen.method import Case, Data, Draw, Kind, Plan, Settings, Shape, Step, Text, Unusable, Work
from exgen.method.branching import Branch
from exgen.method.model import as_word, queries_of
from exgen.method.step import Way
from exgen.method.work import PastLimits
from exgen.spec.asking import Asking
from exgen.spec.carried import CarriedSpec, DataForm, row_names
from exgen.spec.expanding import with_tables, without_shorthand
from exgen.spec.pictures import kept_pictures, with_pictures
from exgen.spec.precision import numbers_in, suited_places
from exgen.spec.rules import RuleSpec
from exgen.spec.sampling import Sampler
from exgen.spec.setup import Setup
from exgen.spec.source import Source, explain
from exgen.spec.story import tell
from exgen.spec.ways import branching, chosen, in_each, offered
from exgen.toolkit.tables import table_fields

_MOST_SETUPS = 1024
_PILOT_DRAWS = 400
_PILOT_OPTIONS = 12
_SYMBOL = re.compile(r"[A-Za-z]|\\[A-Za-z]+|\\(?:hat|bar|tilde|vec)\{[A-Za-z]\}")


class ProblemSpec(RuleSpec):
    kind: str = Field(description="What sort of problem it is.")
    title: Text | None = Field(None, description="Default: the kind's own.")
    language: str = Field("en", description="Such as de or es. In a quiz, the quiz's holds.")
    story: str = Field("", max_length=20_000, description="Markdown, $maths$ and Jinja.")
    pictures: dict[str, str] = Field({}, description="Filled in from the story's picture files.")
    settings: Any = Field(
        None, description="Each a value; `{choose: [...]}` draws one, and `{each: [...]}` asks all."
    )
    generate: Any = Field(None, description="How to draw the numbers.")
    data: Any = Field(None, description="Fixed numbers, in place of `generate`.")
    ask: Any = Field(None, description="A list of answers, or a mapping of each to its rules.")
    working_decimals: int | None = Field(
        None, ge=0, le=30, description="Places to keep in working. Default: as many as are safe."
    )
    figure: bool = Field(True, description="Whether to draw figures.")
    symbols: dict[str, str] = Field(
        {}, max_length=50, description="Your own TeX for our symbols, such as `{Q: x_0}`."
    )
    conventions: Literal["all", "needed"] = Field(
        "all", description="`needed` leaves out rules, as for ties, that cannot matter."
    )
    tags: tuple[Text, ...] = Field((), description="Words to find it by.")
    topic: Text | None = Field(None, description="For `exgen term`. Default: the kind's title.")
    difficulty: Literal["easy", "medium", "hard"] = Field("medium", description="For listings.")
    minutes: int | None = Field(None, ge=1, description="How long it takes by hand.")

    @field_validator("symbols")
    @classmethod
    def _are_maths(cls, symbols: dict[str, str]) -> dict[str, str]:
        checked = {}
        for ours, own in symbols.items():
            try:
                checked[checked_tex(ours.strip("$"))] = checked_tex(own.strip("$"))
            except ValueError as error:
                raise Unusable(str(error), "write a symbol in TeX, such as x_0", (ours,)) from None
            if not _SYMBOL.fullmatch(ours.strip("$")):
                remedy = r"give a letter or a command, such as Q, \mu or \hat{y}"
                raise Unusable(f"`{ours}` is not one symbol", remedy, (ours,))
        return checked


class Problem:
    """One problem, from which variants are drawn. `raw` is its spec with any table read in.

    One that has been issued is given the `places` that it was issued with.
    """

    def __init__(self, source: Source, places: Mapping[str, int] | None = None) -> None:
        self.is_issued = places is not None
        self._places = places
        source = source.mapping("a problem")
        self.kind_name, self.kind = _kind_of(source)
        self.table = table_fields(self.kind)
        self.form = DataForm(self.kind, self.table)
        source = without_shorthand(source, self.kind)
        _refuse_stray_keys(source, self.kind)
        if not self.is_issued:  # so neither a key nor a check code ever has a file read
            source = with_pictures(source)
        self.spec = source.validate(ProblemSpec)
        self.language = language_of(source) or ENGLISH
        self.cases = _cases(source.section("generate"), self.kind)
        self.allowed = frozenset(code for case in self.cases.values() for code in case.allows)
        """The fairness rules that its cases lift."""
        defaults = {k: v for case in self.cases.values() for k, v in case.settings.items()}
        picks, sections = zip(*chosen(source.section("settings"), defaults), strict=True)
        self.picks: tuple[dict[str, Any], ...] = picks
        """For each way of choosing settings, the values chosen."""
        each = [in_each(self.kind, section) for section in sections]
        every = [settings for own in each for settings in own.values()]
        self.source = source = with_tables(source, self.table, every)
        self.raw: Mapping[str, Any] = source.value
        if self.language is not ENGLISH:
            self.language = self.language.sparing(str(self.raw))
        self.data: Data | None = None
        self.shapes: tuple[Shape, ...] = ()
        self._sampler: Sampler | None = None
        self._carried = CarriedSpec.model_construct()
        if self.spec.data is None:
            self._read_generate(source.section("generate"))
        elif self.spec.generate is not None:
            raise source.error("both `data` and `generate` are given", "keep one", "generate")
        else:
            self.data = self.form.read(source.at("data"))
        count = len(queries_of(self.data)) if self.data else self._carried.queries
        queries = [Way(self.table.query, n, f"q{n}", True) for n in range(1, count + 1)]
        self._branchings = list(map(partial(branching, self.kind, queries), sections, each))
        self.settings = tuple(own.branches[0].settings for own in self._branchings)
        """For each way of choosing, the settings: with `each`, those of the first branch."""
        self._asking = Asking(source, self.spec, self.kind)
        self._setups = lru_cache(_MOST_SETUPS)(self._setup)
        self._fixed_keys: dict[int, Work] = {}

    def _read_generate(self, generate: Source) -> None:
        for key in offered(generate, "each"):
            remedy = "use `choose` to draw one value, or `queries: 2` for two queries"
            raise generate.error("`each` has no meaning in `generate`", remedy, key)
        self._carried, rest = self.form.split(generate, "names", "queries")
        defaults = {k: v for case in self.cases.values() for k, v in case.shape.items()}
        sections = chosen(rest.without("case", "sample"), defaults)
        self.shapes = tuple(section.validate(self.kind.shape) for _, section in sections)
        if generate.value.get("sample"):
            self._sampler = Sampler(generate.at("sample"), self.kind.data, self.table)

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem, (self.source, self._places)

    def branches(self, option: int) -> tuple[Branch, ...]:
        """What `each` asks for; without it, the only one."""
        return self._branchings[option].branches

    def varied(self, option: int) -> dict[str, tuple[Any, ...]]:
        """The values of each setting that has several."""
        ways = (own for own in self._branchings[option].varied if not own[0].is_query)
        return {own[0].key: tuple(way.value for way in own) for own in ways}

    def written_settings(self, option: int, **options: Any) -> dict[str, Any]:
        """As a spec would give them. A default that follows a varied setting is left out."""
        each = [branch.settings for branch in self.branches(option)]
        first, *others = (own.model_dump(mode="json", by_alias=True, **options) for own in each)
        written = {k: v for k, v in first.items() if all(own.get(k) == v for own in others)}
        for key in self.varied(option):
            values = {getattr(own, key): own.model_dump(mode="json")[key] for own in each}
            written[key] = {"each": list(values.values())}
        return written

    def working_lines(self, step: Step) -> int | None:
        """The room for its working, if the spec sets any."""
        own = self._asking.own_rules(step).working_lines
        return self.spec.working_lines if own is None else own

    @property
    def title(self) -> str:
        return self.spec.title or self.language.plain(self.kind.title)

    @cached_property
    def question(self) -> dict[str, Any]:
        """What decides the numbers that a student gets, however the spec spells it."""

        def dump(model: Any) -> Any:
            return model and model.model_dump(mode="json", exclude_defaults=True, by_alias=True)

        def unnamed(table: Any) -> Any:
            return table and {key: value for key, value in table.items() if key != "names"}

        options = range(len(self.settings))
        return {
            "kind": self.kind_name,
            "settings": [self.written_settings(n, exclude_defaults=True) for n in options],
            "generate": [
                *map(dump, self.shapes or [None]),
                sorted(self.cases),
                self._sampler and unnamed(self.raw["generate"]["sample"]),
                *[self._carried.queries] * (self._carried.queries > 1),
            ],
            "data": unnamed(self.data and self.form.write(self.data, exclude_defaults=True)),
        }

    @cached_property
    def identity(self) -> str:
        return sha256(json.dumps(self.question, sort_keys=True, default=str).encode()).hexdigest()

    def error(self, unusable: Unusable) -> InputError:
        at = unusable.at
        if self.data is None and at[:1] in ((), ("data",)):
            at = ("generate",)
        return self.source.error(unusable.cause, unusable.remedy, *at)

    def _past_limits(self, overflow: OverflowError) -> InputError:
        named = overflow if isinstance(overflow, PastLimits) else PastLimits("the method", ())
        cause = f"{named.what} needs a number too large, too small or too long to work with"
        remedy = "use less extreme numbers, ranges or settings"
        return self.source.error(cause, remedy, *named.at or ("settings",))

    def check_limits(self, setup: Setup, key: Work) -> None:
        """An overflow makes a step `undefined`, which suits a student's numbers but not a key."""
        for step in setup.steps:
            try:
                value = key[step.name]
                if value is UNDEFINED and all(key[n] is not UNDEFINED for n in step.recipe.needs):
                    key.call(step.recipe)
                elif step.answer and not all(map(_is_finite, numbers_in(value))):
                    raise OverflowError
            except OverflowError:
                raise self._past_limits(PastLimits(f"`{step.name}`", ())) from None
            except ArithmeticError:  # it really has no value
                continue

    def stream(self, *names: object) -> Draw:
        return Draw(*names, cases=tuple(self.cases), language=self.language)

    def candidate(self, stream: Draw, option: int, *, to_issue: bool = True) -> Data:
        """The fixed data or a draw, checked against the settings. Raises `Unusable`."""
        branches = self.branches(option)
        drawn_for = _most_demanding(branches)
        try:
            data = self.data or self._draw_all(stream, drawn_for.settings)
        except ValidationError as failure:
            raise explain(failure) from None
        except OverflowError as overflow:
            raise self._past_limits(overflow) from None
        try:
            for branch in branches if self.data else dict.fromkeys((drawn_for, *branches)):
                if self.kind.validate:
                    self.kind.validate(branch.data(data), branch.settings)
        except Unusable as fault:
            is_own_table = self.data or self._sampler
            if is_own_table or branch.settings == drawn_for.settings or fault.at[:1] != ("data",):
                raise
            cause = f"one draw must suit every value of `each`, but {fault.cause}"
            remedy = "use `choose` in its place, or give `data` that suit them all"
            raise Unusable(cause, remedy, ("settings",)) from None
        except OverflowError as overflow:
            if to_issue or not self.is_issued:
                raise self._past_limits(overflow) from None
        plan = self._branchings[option].plan(data)
        self._asking.require(plan, self._asking.names(branches, data))
        return data

    def _draw_all(self, stream: Draw, settings: Settings) -> Data:
        data = self._draw(stream, settings)
        if self._carried.queries > 1:
            further = [
                self._draw(stream.aside(), settings) for _ in range(1, self._carried.queries)
            ]
            data = self.form.with_queries(
                [data, *(self.form.with_query_of(data, d) for d in further)]
            )
        return self.form.named(data, self._carried.names)

    def _draw(self, stream: Draw, settings: Settings) -> Data:
        shape = stream.choice(self.shapes) if self.shapes[1:] else self.shapes[0]
        if self._sampler:
            return self._sampler.draw(stream, shape)
        return self.kind.draw(stream, shape, settings)

    def key(self, option: int, data: Data) -> Work:
        """The exact value of any step. Fixed data are solved once, however many get them."""
        plan = self._branchings[option].plan(data)
        if data is not self.data:
            return Work(plan, data)
        if option not in self._fixed_keys:
            self._fixed_keys[option] = Work(plan, data, shared=True)
        return self._fixed_keys[option]

    def setup(self, option: int, data: Data) -> Setup:
        """Variants with the same plan and parts get the same one."""
        plan = self._branchings[option].plan(data)
        return self._setups(plan, self._asking.names(self.branches(option), data))

    def _setup(self, plan: Plan, names: tuple[str, ...]) -> Setup:
        return self._asking.setup(plan, names, self.places)

    @property
    def places(self) -> Mapping[str, int]:
        """By step, the decimal places that suit its numbers. Keys and check codes store them."""
        if self._places is None:
            places: dict[str, int] = {}
            options = range(len(self.settings))
            # With nothing to draw, numpy is never imported.
            for option in Draw("precision").sample(options, _PILOT_OPTIONS) if options[1:] else [0]:
                for step, count in suited_places(self._pilot_keys(option)):
                    # A tolerance was chosen to go with the usual places.
                    if not (self.spec.tolerance or self._asking.own_rules(step).tolerance):
                        places[step.name] = max(count, places.get(step.name, 0))
            self._places = places
        return self._places

    def _pilot_keys(self, option: int) -> Iterator[tuple[Setup, Work]]:
        stream = self.stream("precision")
        for _ in range(1 if self.data else _PILOT_DRAWS):
            with suppress(Unusable):
                key = self.key(option, self.candidate(stream, option))
                names = self._asking.names(self.branches(option), key["data"])
                setup = self._asking.setup(key.plan, names, {})
                self.check_limits(setup, key)
                if self.data or not setup.ill_posed(key, self.allowed):
                    yield setup, key

    @cached_property
    def _pictures(self) -> ByName:
        """A key from before pictures were kept has none, and printed their names."""
        return kept_pictures(self.source) or (None if self.is_issued else {})

    def story(self, option: int, data: Data) -> tuple[Block, ...]:
        if not self.spec.story:
            return ()
        return self._told(self.spec.story, self.branches(option), data, "story")

    def prompt(self, option: int, data: Data, step: Step) -> Inline | None:
        """The author's own, if there is one. Its Jinja sees the part's branch."""
        if not (prompt := self._asking.own_rules(step).prompt):
            return None
        ways = set(step.fork.ways if step.fork else ())
        branches = [branch for branch in self.branches(option) if ways.issubset(branch.ways)]
        match self._told(prompt, branches, data, "ask", step.origin):
            case (Paragraph(content),):
                return content
        remedy = "keep lists, tables and displayed maths for the `story`"
        raise self.source.error("a prompt must be one paragraph", remedy, "ask", step.origin)

    def _told(
        self, written: str, branches: Sequence[Branch], data: Data, *at: str
    ) -> tuple[Block, ...]:
        """A name that has several values in these branches stands for the list of them."""
        seen: dict[str, list[Any]] = {}
        for branch in branches:
            own = branch.data(data)
            for name, value in (branch.settings.story_values(own) | own.story_values()).items():
                if value not in seen.setdefault(name, []):
                    seen[name].append(value)
        values = {name: tuple(each) if each[1:] else each[0] for name, each in seen.items()}
        values |= {"names": row_names(data)} if row_names(data) else {}
        values |= {"data": branches[0].data(data), "settings": branches[0].settings}
        try:
            return tell(written, values, self.language, self._pictures)
        except ValueError as error:
            names = ", ".join(name for name, value in values.items() if value is not None)
            remedy = f"correct it; between {{{{ and }}}} it may use {names}"
            cause = f"the {'prompt' if at[1:] else 'story'} cannot be written ({error})"
            raise self.source.error(cause, remedy, *at) from None


def language_of(source: Source) -> Language | None:
    """The one that a quiz or problem names, if it does."""
    try:
        return find_language(str(code)) if (code := source.value.get("language")) else None
    except InputError as error:
        raise source.error(error.cause, error.remedy, "language") from None


def _is_finite(number: Number) -> bool:
    return isfinite(number.approx if isinstance(number, Real) else number)


def _kind_of(source: Source) -> tuple[str, Kind]:
    if not source.value.get("kind"):
        near = [key for key in source.value if get_close_matches(key.lower(), ["kind"])]
        remedy = "add one from `exgen list` or, for a quiz, list its questions under `problems`"
        if near:
            remedy = f"did you mean `kind` for `{near[0]}`?"
        raise source.error("`kind` is missing", remedy, *near[:1])
    name = as_word(source.value["kind"])
    if (kind := find_kind(name)) is None:
        remedy = suggest(
            name, kind_names(), "see `exgen list`, or install the package that adds it"
        )
        raise source.error(f"unknown kind `{name}`", remedy, "kind")
    return name, kind


def _refuse_stray_keys(source: Source, kind: Kind) -> None:
    for key in (key for key in source.value if key not in ProblemSpec.model_fields):
        if key in kind.settings.model_fields:
            raise source.error(f"unknown key `{key}`", "move it under `settings`", key)
        if kind.shorthand and source.value[key] is not None:  # `ProblemSpec` knows only its own
            known = (*kind.shorthand, *ProblemSpec.model_fields)
            raise source.error(f"unknown key `{key}`", suggest(key, known), key)


def _cases(generate: Source, kind: Kind) -> dict[str, Case]:
    written = generate.value.get("case") or []
    names = [as_word(name) for name in (written if isinstance(written, list) else [written])]
    for name in names:
        if name not in kind.cases:
            raise generate.error(f"unknown case `{name}`", suggest(name, kind.cases), "case")
    return {name: kind.cases[name] for name in names}


def _most_demanding(branches: Sequence[Branch]) -> Branch:
    """Numbers that suit scaling, say, also suit the branch without it."""
    if not branches[1:]:
        return branches[0]
    return max(branches, key=lambda own: len(own.settings.model_dump(exclude_defaults=True)))
