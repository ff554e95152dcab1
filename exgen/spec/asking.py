"""Which of a variant's answers a problem asks for, and the rules of each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from exgen.errors import suggest
from exgen.exact import Fraction
from exgen.method import Data, Kind, Plan, Step, Unusable
from exgen.method.branching import Branch
from exgen.method.checking import check_ask
from exgen.method.model import as_word
from exgen.spec.rules import USUAL_DECIMALS, PartSpec, Rule, RuleSpec
from exgen.spec.setup import Setup
from exgen.spec.source import Source

_NO_RULES = PartSpec.model_construct()


class Asking:
    def __init__(self, source: Source, spec: RuleSpec, kind: Kind) -> None:
        self._source, self._spec, self._kind = source, spec, kind
        self._asked = _asked(source)
        self._by_word = {as_word(written): entry for written, entry in self._asked.items()}
        self.marks = kind.marks if spec.marks is None and not self._asked else spec.marks
        """The problem's total, if it is set and not left to the parts."""

    def names(self, branches: Sequence[Branch], data: Data) -> tuple[str, ...]:
        """As the spec spells them, or else as the kind does."""
        if self._asked:
            return tuple(self._asked)
        if not callable(usual := self._kind.ask):
            return tuple(usual)
        each = (name for branch in branches for name in usual(branch.data(data), branch.settings))
        return tuple(dict.fromkeys(each))

    def require(self, plan: Plan, names: tuple[str, ...]) -> None:
        """Every student gets each part that the spec names. Raises `Unusable`."""
        for written, (key, _) in self._asked.items():
            if not _answers_named(plan, written):
                cause = f"`{written}` is not an answer of this problem"
                raise Unusable(cause, suggest(written, plan.answers), ("ask", key))
        if not self._asked and not any(_answers_named(plan, name) for name in names):
            raise Unusable("there is nothing to ask", suggest("", plan.answers), ("ask",))

    def own_rules(self, step: Step) -> PartSpec:
        return self._entry(step)[1]

    def _entry(self, step: Step) -> tuple[str | int, PartSpec]:
        """A branch's own rules go on top of those for its answer in every branch."""
        key, rules = self._named(step.origin) or (step.name, _NO_RULES)
        if step.fork and (own := self._named(step.name)):
            return own[0], rules.under(own[1])
        return key, rules

    def _named(self, name: str) -> tuple[str | int, PartSpec] | None:
        """Spelling matters only where it tells two answers apart, as with `s` and `S`."""
        return self._asked.get(name) or self._by_word.get(as_word(name))

    def setup(self, plan: Plan, names: tuple[str, ...], places: Mapping[str, int]) -> Setup:
        if not self._asked and not callable(self._kind.steps):
            check_ask(names, self._kind.steps)
        suited = {
            name: count
            for name, count in places.items()
            if name in plan.rounded
            and not (self._spec.sets_places or self.own_rules(plan.steps[name]).sets_places)
        }
        rules = {}
        for written in names:
            for name in _answers_named(plan, written):
                rules[name] = self._rule(plan, name, places.get(name, USUAL_DECIMALS))
        return Setup(plan, self._scaled(rules), suited)

    def _rule(self, plan: Plan, name: str, suited: int) -> Rule:
        (key, own), answer = self._entry(plan.steps[name]), plan.answers[name]
        if own.choices and not answer.is_number:
            cause = f"`{name}` is not a number, so it cannot take `choices`"
            raise self._source.error(cause, "remove it", "ask", key)
        return Rule.of(self._spec, own, answer, suited)

    def _scaled(self, rules: dict[str, Rule]) -> dict[str, Rule]:
        if self.marks is None:
            return rules
        whole = sum(rule.marks for rule in rules.values())
        if not whole and self.marks:
            raise self._source.error("every part is worth 0", "give a part marks", "marks")
        scale = Fraction(self.marks) / (whole or 1)
        return {name: replace(rule, marks=rule.marks * scale) for name, rule in rules.items()}


def _answers_named(plan: Plan, written: str) -> list[str]:
    """One, or that answer in every branch."""
    if written in plan.answers:
        return [written]
    word = as_word(written)
    return [n for n in plan.answers if word in (as_word(n), as_word(plan.steps[n].origin))]


def _asked(source: Source) -> dict[str, tuple[str | int, PartSpec]]:
    """Each asked name, with its key in `ask` and its own rules."""
    ask = source.at("ask")
    if ask.value is None:
        return {}
    if not ask.value:
        raise ask.error("`ask` is empty", "name an answer, or remove the key")
    if isinstance(ask.value, (list, tuple)):
        if not all(isinstance(name, str) for name in ask.value):
            remedy = "to set rules, write a mapping: `ask: {label: {marks: 2}}`"
            raise ask.error("`ask` lists something that is not a name", remedy)
        return {name: (index, _NO_RULES) for index, name in enumerate(ask.value)}
    if not isinstance(ask.value, Mapping):
        return {name.strip(): (0, _NO_RULES) for name in str(ask.value).split(",")}
    asked: dict[str, tuple[str | int, PartSpec]] = {}
    for name in ask.value:
        own = ask.at(name, {})
        if not isinstance(own.value, Mapping):
            own = Source({"marks": own.value}, own.places)
        asked[name] = name, own.validate(PartSpec)
    return asked
