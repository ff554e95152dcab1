"""Writing out what a problem's spec only refers to: its shorthand keys, and its tables' files."""

from collections.abc import Mapping
from functools import partial

from exgen.method import Kind, Settings, TableFields
from exgen.method.model import as_word
from exgen.spec.source import Source


def _in_its_section(source: Source, key: str, section: str) -> Source:
    """The key in its own section, wherever it was written. A section left empty is dropped."""
    found = [source.at(key)] if key in source.value else []
    source = source.without(key)
    for name in ("settings", "generate", "data"):
        holder = source.at(name)
        spellings = holder.value if isinstance(holder.value, Mapping) else ()
        for written in [written for written in spellings if as_word(written) == key]:
            found.append(holder.at(written))
            holder = holder.without(written)
            source = source.put(name, holder) if holder.value else source.without(name)
    if found[1:]:
        raise found[1].error(f"`{key}` is given twice", "remove one")
    if not found:
        return source
    return source.put(section, source.section(section).put(key, found[0]))


def without_shorthand(source: Source, kind: Kind) -> Source:
    """The spec with its shorthand keys in their sections."""
    for key, section in kind.shorthand.items():
        source = _in_its_section(source, key, section)
    return source


def with_tables(source: Source, fields: TableFields, settings: list[Settings]) -> Source:
    """The spec with any table's file read in."""
    has_file, has_sample = source.at("data").has("csv"), source.at("generate").has("sample")
    if not (has_file or has_sample):
        return source
    columns = fields.labels, fields.targets, *fields.number_columns, *fields.word_columns
    if not (fields.rows or any(columns)):
        at = ("data", "csv") if has_file else ("generate", "sample")
        raise source.error("this kind takes no table", "type its numbers under `data`", *at)
    from exgen.spec.instructors_table import TableSpec, read_own_table  # late: few specs have one

    read = partial(
        read_own_table,
        fields=fields,
        takes_words=all(own.takes_words for own in settings),
        takes_gaps=all(own.takes_gaps for own in settings),
    )
    if has_file:
        data, keys = source.section("data"), TableSpec.model_fields
        source = source.put("data", data.without(*keys).updated(Source(read(data.only(*keys)))))
    if has_sample:
        generate = source.section("generate")
        sample = generate.at("sample")
        if not isinstance(sample.value, Mapping):
            sample = Source({"csv": sample.value}, sample.places)
        if "csv" in sample.value:
            table = read(sample, is_sample=True)
            source = source.put("generate", generate.put("sample", Source(table, sample.places)))
    return source
