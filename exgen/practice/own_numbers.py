"""A student's own numbers: a form made from a kind's data model."""

import re
from collections.abc import Iterator, Mapping
from inspect import get_annotations
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from exgen.errors import InputError
from exgen.kinds import for_each_kind, kind_summary
from exgen.messages import ENGLISH, Language, Message, text
from exgen.method import OnlyWith, TableFields, Unusable
from exgen.method.step import title_from
from exgen.reading.typed_tables import begins_as_number
from exgen.spec import Problem, Source, load_problem
from exgen.spec.carried import row_names
from exgen.spec.soundness import trial_data
from exgen.toolkit.attributes import MixedTable
from exgen.variants import Variant, draw_variant

Shape = Literal["choice", "value", "list", "text_or_list", "table", "records"]
_Schema = Mapping[str, Any]


class Entry(NamedTuple):
    """One field of the form."""

    section: str
    """`data` or `settings`; empty for a key at the top of the spec."""
    key: str
    shape: Shape
    help: str = ""
    numeric: bool = False
    required: bool = False
    options: tuple[str, ...] = ()
    """A choice's values, or a record's keys."""
    start: str = ""
    """What the field holds at first."""
    example: str = ""
    is_heading: bool = False
    orders_classes: bool = False
    keywords: tuple[str, ...] = ()
    """The fixed words that a record may hold, such as the types of a column."""
    title: str = ""
    """The author's name for it."""
    only_with: tuple[tuple[str, str], ...] = ()
    """Settings and their values, of which one must hold for it to matter."""

    def applies(self, settings: Mapping[str, str]) -> bool:
        return not self.only_with or any(settings.get(key) == to for key, to in self.only_with)

    def role_name(self, column: int) -> str:
        """The name of the field that sets the role of one of its columns."""
        return f"{self.name}.{column + 1}"

    @property
    def name(self) -> str:
        return f"{self.section}.{self.key}".lstrip(".")

    @property
    def is_usual(self) -> bool:
        """Whether to show it at first. Names and orders can be left to their defaults."""
        return self.required or (
            bool(self.example) and not (self.is_heading or self.orders_classes)
        )

    @property
    def label(self) -> Message:
        if self.title:
            return text("%(title)s (%(name)s)", title=self.title, name=self.key)
        return on_form(title_from(self.key))

    @property
    def choices(self) -> dict[str, Message]:
        options = self.keywords or self.options
        return {option: on_form(option.replace("_", " ")) for option in options}


_PLACES = Entry("", "decimals", "value", "How many places your answers have. Default: to suit.")


def on_form(words: str) -> Message:
    """A kind's name or description for one of its fields, as a message."""
    return Message(quoted(words), context="form")


def quoted(words: str) -> str:
    """Words written for authors, with quotation marks for their backticks."""
    return re.sub(r'`"?([^`]*?)"?`', r"“\1”", words)


class Form(NamedTuple):
    title: str
    entries: tuple[Entry, ...]
    fixed: Mapping[str, Any]
    """The rest of the spec, which a visitor cannot touch."""
    table: TableFields
    language: Language
    takes_words: bool
    """Whether the rows may hold words, under a metric that compares them."""


def is_in_words(problem: Problem) -> bool:
    """Whether an answer is picked among statements, or is written out."""
    trial = Variant(problem, 0, trial_data(problem), 0)
    answers = (part.answer for part in trial.setup.parts)
    return any(answer.option_texts(trial) or answer.is_marked_by_hand for answer in answers)


def takes_own_numbers(problem: Problem) -> bool:
    """A form holds one of each setting, and a column's type is what its cells look like."""
    data = trial_data(problem)
    types = data.types or () if isinstance(data, MixedTable) else ()
    is_plain = all(own.type in ("numeric", "nominal") for own in types)
    return is_plain and not (problem.branches(0)[1:] or is_in_words(problem))


def is_authored(problem: Problem) -> bool:
    """Whether its settings define the method itself, and so are the author's alone."""
    return None in _fields(problem.kind.settings, "settings").values()


def open_kinds(language: Language) -> dict[str, Problem]:
    """Those whose numbers and method a student can enter."""

    def if_open(name: str) -> Problem | None:
        problem = load_problem({"kind": name}, language=language.code)
        return problem if not is_authored(problem) and takes_own_numbers(problem) else None

    return {name: problem for name, problem in for_each_kind(if_open).items() if problem}


def form_messages() -> Iterator[Message]:
    """The words that the forms take from the kinds, for the catalogue."""
    entries: list[Entry | None] = [_PLACES]
    for name, problem in open_kinds(ENGLISH).items():
        yield on_form(kind_summary(name))
        entries += _fields(problem.kind.data, "data").values()
        entries += _fields(problem.kind.settings, "settings").values()
    for entry in filter(None, entries):
        words = entry.label, on_form(entry.help), *entry.choices.values()
        words += tuple(map(on_form, entry.options * bool(entry.keywords)))
        yield from (message for message in words if message.id[1:])


def form_for(problem: Problem) -> Form:
    variant, language = draw_variant(problem, "1"), problem.language
    data, settings = map(variant.to_json().__getitem__, ("data", "settings"))
    if row_names(variant.data):
        del data["names"]
    if takes_words := issubclass(problem.kind.data, MixedTable):
        data.pop("types", None)
    for table, classes in problem.table.class_tables.items():
        if table in data and not any(map(begins_as_number, data[classes])):
            data[table] = [data.pop(classes), *data[table]]
    known = _fields(problem.kind.data, "data")
    entries = [
        entry._replace(
            example=_example(entry, data.get(key), language),
            is_heading=key in problem.table.headings,
            orders_classes=key in (problem.table.classes, *problem.table.class_tables.values()),
            title=variant.settings.data_labels().get(key, ""),
        )
        for key in {**known, **data}
        if (entry := known[key] if key in known else _variable(key, data[key]))
    ]
    fixed: dict[str, Any] = {"kind": problem.kind_name, "language": language.code}
    if is_authored(problem):
        own = {**(problem.raw.get("settings") or {}), **problem.picks[variant.option]}
        own = dict(variant.settings.for_any_numbers(own))
        fixed |= {"settings": own, "title": problem.spec.title, "story": problem.spec.story}
        fixed["pictures"] = problem.spec.pictures
    else:
        for entry in _settings(problem, settings):
            # A setting in words names one of the example's classes, so it is no default.
            is_name = entry.shape == "value" and not entry.numeric
            written = _example(entry, settings.get(entry.key), language)
            entries.append(
                entry._replace(example=written) if is_name else entry._replace(start=written)
            )
    title = fixed.get("title") or language.plain(problem.kind.title)
    return Form(title, (*entries, _PLACES), fixed, problem.table, language, takes_words)


def _settings(problem: Problem, example: Mapping[str, Any]) -> list[Entry]:
    """Those that leave a choice, the main ones first, each followed by those that hang on it."""
    model = problem.kind.settings
    # The kind's own settings, such as k, before those that it inherits.
    keys = dict.fromkeys(key for base in model.__mro__ for key in get_annotations(base))
    entries = []
    for entry in filter(None, map(_fields(model, "settings").get, keys)):
        if entry.shape == "choice" and not entry.only_with:
            options = (o for o in entry.options if _takes(problem.kind_name, entry.key, o))
            entry = entry._replace(options=tuple(options))
        entries += [entry] * (entry.shape != "choice" or len(entry.options) > 1)
    main = [entry for entry in entries if not entry.only_with]
    main.sort(key=lambda e: (e.key not in example, e.shape == "choice", -len(e.options)))
    ordered = (
        entry
        for leader in main
        for entry in (leader, *(e for e in entries if e.only_with))
        if entry is leader
        or any(k == leader.key and to in leader.options for k, to in entry.only_with[:1])
    )
    return list(ordered)


def _takes(kind_name: str, key: str, option: str) -> bool:
    """Whether the kind can work with this value of a setting."""
    try:
        problem = Problem(Source({"kind": kind_name, "settings": {key: option}}))
        problem.candidate(problem.stream("trial"), 0)
    except InputError:
        return False
    except Unusable as unusable:
        return unusable.at[:2] != ("settings", key)
    return True


class _WithoutDefaults(GenerateJsonSchema):
    """A default may be a fraction, which JSON cannot hold."""

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])


def _fields(model: type[BaseModel], section: str) -> dict[str, Entry | None]:
    """None for a field that cannot be typed as rows."""
    schema = model.model_json_schema(schema_generator=_WithoutDefaults)
    fields: dict[str, Entry | None] = {}
    for key, field in schema.get("properties", {}).items():
        entry = _entry(Entry(section, key, "value"), field, schema.get("$defs", {}))
        notes = getattr(model.model_fields.get(key), "metadata", ())
        fields[key] = entry and entry._replace(
            help=field.get("description", ""),
            required=key in schema.get("required", ()),
            only_with=tuple(
                p for n in notes if isinstance(n, OnlyWith) for p in n.settings.items()
            ),
        )
    return fields


def _forms(field: _Schema, definitions: _Schema) -> list[_Schema]:
    if "$ref" in field:
        return _forms(definitions[field["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in field:
        return [form for option in field["anyOf"] for form in _forms(option, definitions)]
    return [] if field.get("type") == "null" else [field]


def _entry(entry: Entry, field: _Schema, definitions: _Schema) -> Entry | None:
    first, *others = _forms(field, definitions)
    if first.get("type") == "object":
        return None
    if first.get("type") == "boolean":
        return entry._replace(shape="choice", options=("false", "true"))
    if options := first.get("enum") or [first[key] for key in first.keys() & {"const"}]:
        return entry._replace(shape="choice", options=tuple(map(str, options)))
    if first.get("type") != "array":
        return entry._replace(numeric=_is_numeric(first))
    item = _forms(first.get("items", {}), definitions)[0]
    if item.get("type") == "object":
        parts = item.get("properties", {})
        keywords = tuple(word for part in parts.values() for word in part.get("enum", ()))
        return entry._replace(shape="records", options=tuple(parts), keywords=keywords)
    if item.get("type") == "array":
        cell = _forms(item.get("items", {}), definitions)[0]
        return entry._replace(shape="table", numeric=_is_numeric(cell))
    takes_text = any(other.get("type") == "string" for other in others)
    return entry._replace(shape="text_or_list" if takes_text else "list", numeric=_is_numeric(item))


def _is_numeric(field: _Schema) -> bool:
    return field.get("type") in ("integer", "number", ["number", "string"])


def _variable(key: str, example: Any) -> Entry:
    """A value that the problem's author named."""
    depth = 0
    while isinstance(example, list):
        depth, example = depth + 1, example[0]
    shapes: tuple[Shape, ...] = "value", "list", "table"
    return Entry("data", key, shapes[depth], numeric=not isinstance(example, str), required=True)


def _example(entry: Entry, value: Any, language: Language) -> str:
    if entry.numeric:
        return language.numerals(_written(value))
    if entry.keywords and value:
        words = {key: language.plain(name) for key, name in entry.choices.items()}
        value = [{k: words.get(str(v), v) for k, v in record.items()} for record in value]
    needs_brackets = entry.shape == "text_or_list" and isinstance(value, list)
    return f"[{_written(value)}]" if needs_brackets else _written(value)


def _written(value: Any) -> str:
    """The value as it would be typed."""
    if isinstance(value, dict):
        return "; ".join(map(_written, value.values()))
    if not isinstance(value, list):
        return (
            "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
        )
    takes_lines = any(isinstance(item, (list, dict)) or "," in str(item) for item in value)
    between = "\n" if takes_lines else ", "
    return between.join("?" if item is None else _written(item) for item in value)
