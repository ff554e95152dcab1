"""A JSON Schema for problem and quiz files, which gives editors completion for each kind."""

from typing import Any, TypeAlias

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from exgen.authoring.describing import answer_names, require_kind, sections
from exgen.bank import bank_files
from exgen.kinds import for_each_kind, kind_summary
from exgen.method import Kind
from exgen.spec.carried import CarriedSpec, DataForm
from exgen.spec.instructors_table import TableSpec
from exgen.spec.problem import ProblemSpec
from exgen.spec.quiz import PoolSpec, QuizSpec, SectionSpec
from exgen.spec.rules import PartSpec
from exgen.toolkit.tables import table_fields

Schema: TypeAlias = dict[str, Any]
_COMMON = (ProblemSpec, QuizSpec, SectionSpec, PoolSpec, PartSpec, TableSpec, CarriedSpec)


class _SchemaGenerator(GenerateJsonSchema):
    # Exact defaults, such as 1/2, have no JSON form, and an editor does without them.
    ignored_warning_kinds = {"non-serializable-default", "skipped-choice"}  # noqa: RUF012

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def spec_schema() -> Schema:
    """The schema of every installed kind. It checks keys and types; `lint` checks the rest."""
    kinds = dict(for_each_kind(require_kind).values())
    models: dict[type[BaseModel], None] = dict.fromkeys(
        (*_COMMON, *(model for kind in kinds.values() for model in sections(kind).values()))
    )
    references, whole = models_json_schema(
        [(model, "validation") for model in models], schema_generator=_SchemaGenerator
    )
    # Each of these is rewritten below, so only the models inside them stay as they are.
    definitions = whole["$defs"]
    own = {
        model: definitions.pop(references[model, "validation"]["$ref"].rpartition("/")[2])
        for model in models
    }
    definitions |= {"rules": own[PartSpec], "table": own[TableSpec], **_quiz_definitions(own)}
    definitions["problem"] = _problem(own[ProblemSpec], kinds)
    common = list(definitions["problem"]["properties"])
    definitions |= {f"kind.{name}": _kind(kind, own, common) for name, kind in kinds.items()}
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": "An exgen problem or quiz",
        **_switch(_has("problems"), _ref("quiz"), _ref("problem")),
        "$defs": definitions,
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _has(*keys: str) -> Schema:
    return {"type": "object", "anyOf": [{"required": [key]} for key in keys]}


def _switch(test: Schema, then: Schema, otherwise: Schema) -> Schema:
    """Unlike `anyOf`, this lets an editor report the error of the branch that was meant."""
    return {"if": test, "then": then, "else": otherwise}


def _list_of(item: Schema) -> Schema:
    return {"type": "array", "minItems": 1, "items": item}


def _listing(model: Schema, key: str, item: Schema) -> Schema:
    properties = model["properties"]
    return {**model, "properties": {**properties, key: {**properties[key], "items": item}}}


def _quiz_definitions(own: dict[type[BaseModel], Schema]) -> dict[str, Schema]:
    member = _switch({"type": "string"}, _ref("reference"), _ref("problem"))
    entry = _switch(_has("pick", "from"), _listing(own[PoolSpec], "from", member), member)
    section = _listing(own[SectionSpec], "problems", _ref("entry"))
    return {
        "reference": {
            "type": "string",
            "description": "A problem file, or a name from the bank.",
            "examples": list(bank_files()),
        },
        "entry": entry,
        "quiz": _listing(
            own[QuizSpec], "problems", _switch(_has("section", "problems"), section, _ref("entry"))
        ),
    }


def _problem(common: Schema, kinds: dict[str, Kind]) -> Schema:
    names = {"enum": list(kinds), "enumDescriptions": list(map(kind_summary, kinds))}
    properties = common["properties"]
    return {
        **_has("kind", "problem"),
        "properties": {
            **properties,
            "kind": {**properties["kind"], **names},
            "problem": _ref("reference"),
        },
        "allOf": [
            {
                "if": {"required": ["kind"], "properties": {"kind": {"const": name}}},
                "then": _ref(f"kind.{name}"),
            }
            for name in kinds
        ],
    }


def _kind(kind: Kind, own: dict[type[BaseModel], Schema], common: list[str]) -> Schema:
    written = {name: own[model] for name, model in sections(kind).items()}
    keys = {name: dict(model["properties"]) for name, model in written.items()}
    for section, words in (("settings", ("choose", "each")), ("generate", ("choose",))):
        keys[section] = {name: _listable(key, *words) for name, key in keys[section].items()}
    form = DataForm(kind, table_fields(kind))
    keys["generate"] |= {name: own[CarriedSpec]["properties"][name] for name in form.keys}
    if form.query:
        keys["data"][form.query] = _listable(keys["data"][form.query], "each")
    shorthand = {name: keys[section][name] for name, section in kind.shorthand.items()}
    keys["data"] = own[TableSpec]["properties"] | keys["data"]
    keys["generate"]["sample"] = {
        "description": "Draw the rows from this table of your own.",
        "anyOf": [{"type": "string"}, _ref("table")],
    }
    if kind.cases:
        meanings = [case.description for case in kind.cases.values()]
        case = {"enum": list(kind.cases), "enumDescriptions": meanings}
        keys["generate"]["case"] = {"anyOf": [case, _list_of(case)]}
    properties: Schema = {
        name: {
            "type": ["object", "null"],
            "properties": shorthand | keys[name],
            "additionalProperties": model.get("additionalProperties", False),
        }
        for name, model in written.items()
    }
    if required := written["data"].get("required"):
        properties["data"] |= {"if": _has("csv", *shorthand), "else": {"required": required}}
    return {
        "propertyNames": {"enum": [*common, *shorthand]},
        "properties": {**shorthand, **properties, "ask": _ask(kind)},
    }


def _listable(key: Schema, *words: str) -> Schema:
    lists = {"properties": dict.fromkeys(words, _list_of(key)), "additionalProperties": False}
    return {"description": key.get("description", ""), **_switch(_has(*words), lists, key)}


def _ask(kind: Kind) -> Schema:
    names = [] if callable(kind.steps) else answer_names(list(kind.steps))
    in_a_branch = f"^({'|'.join(names)})_"
    name = {"type": "string"}
    if names:
        name = _switch({"pattern": in_a_branch}, name, {"enum": names})
    rules = _switch({"type": "object"}, _ref("rules"), {"type": ["number", "string", "null"]})
    return {
        "type": ["array", "object", "string", "null"],
        "items": name,
        "properties": dict.fromkeys(names, rules),
        "patternProperties": {in_a_branch: rules},
        "additionalProperties": False if names else rules,
    }
