"""The check code on a practice sheet: one question's method and numbers, and no seed."""

import json
import re
import zlib
from base64 import b32decode, b32encode
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, Field, ValidationError, field_validator

from exgen.errors import InputError
from exgen.files import MEGABYTE, decode, read_bytes
from exgen.messages import ENGLISH, Language, Message, text
from exgen.method.model import as_word
from exgen.spec import Problem, Source
from exgen.spec.rules import USUAL_DECIMALS, RuleSpec
from exgen.spec.soundness import check_problem, trial_data
from exgen.variants import Variant
from exgen.variants.variant import Choice

START = "EXG1"
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_LOOK_ALIKES = str.maketrans("018", "OIB")
_GROUP = 7
_SCANNED_PIXELS = 2800
_CARRIED = ("kind", "language", "ask", "symbols", *RuleSpec.model_fields)
_PRINTED_GROUP = re.compile(rf"\b[A-Z2-7]{{{_GROUP + 1}}}\b")
_PRINTED_START = re.compile(rf"\b{START}[\s-]")
_AT_START = re.compile(rf"(?i)\A\s*(?:https?://\S*/check/)?{START}")
# Words for compression to refer to. Printed codes rest on every byte: a change needs a new START.
_COMMON = (
    b'"choices":{"cells":["right":false,"mistake":null,"feedback":"statements":[{"statement":"'
    b'","reason":"","true":true"variables":{"steps":{"expression":"prompt":"mistakes":{"step":"'
    b"similarity_transform attribute_proximity distance_matrix metric_axioms exemplars choose_k "
    b"kd_tree locally_weighted_regression rbf_network classifier_metrics regression_metrics "
    b"binary_similarity set_similarity nearest_centroid radius_neighbours fuzzy_knn knn_regression"
    b'"tolerance":"decimals":"marks":"prototypes":[["actual":["predicted":["matrix":[["a":["b":['
    b'"scaling":"min_max","z_score","weights":"inverse_square","metric":"manhattan","euclidean",'
    b'"prediction"]],"targets":[{"kind":"knn_classification","ask":["distances","neighbours",'
    b'"votes","label"],"settings":{"k":"3"},"data":{"rows":[[]],"labels":["A","B"],"classes":["'
    b'"],"query":[]},"working_decimals":4}'
)


_Places = Annotated[int, Field(ge=0, le=100)]


class _Option(BaseModel, defer_build=True):
    """A stored `Choice`. Whatever else a code holds for it, such as feedback, is not needed."""

    cells: tuple[str, ...]
    right: bool
    mistake: str | None


class _Contents(BaseModel, extra="forbid", defer_build=True):
    """Anyone can make a code and give it to a site, so it may hold numbers but name no file."""

    settings: dict[str, Any]
    data: dict[str, Any]
    working_decimals: _Places
    places: dict[str, _Places] = {}
    options: dict[str, tuple[_Option, ...]] = {}

    @field_validator("data")
    @classmethod
    def _names_no_file(cls, data: dict[str, Any]) -> dict[str, Any]:
        if "csv" in map(as_word, data):
            raise ValueError("a table's file is named")
        return data


def check_code(variant: Variant) -> str:
    packer = zlib.compressobj(9, wbits=-15, zdict=_COMMON)
    written = json.dumps(_spec(variant), ensure_ascii=False, separators=(",", ":"), default=str)
    packed = packer.compress(written.encode()) + packer.flush()
    letters = b32encode(_checksum(packed) + packed).decode().rstrip("=")
    letters += "A" * (-len(letters) % _GROUP)
    groups = (letters[at : at + _GROUP] for at in range(0, len(letters), _GROUP))
    return " ".join((START, *(g + _check_letter(n, g) for n, g in enumerate(groups))))


def check_link(variant: Variant, site: str | None) -> str:
    """What a sheet's QR code holds: the question's address on the open site, or its code alone."""
    code = as_one_word(check_code(variant))
    return f"{site}/check/{code}" if site else code


def _spec(variant: Variant) -> dict[str, Any]:
    problem = variant.problem
    settings = {
        key: value for case in problem.cases.values() for key, value in case.settings.items()
    }
    settings |= {**problem.source.section("settings").value, **problem.picks[variant.option]}
    fields = type(variant.data).model_fields
    # The sheet has the column headings, and the code is shorter without them. A prompt's Jinja
    # may name them.
    are_needed = problem.table.needs_headings or re.search("{[{%]", str(problem.raw.get("ask")))
    spare = () if are_needed else problem.table.headings
    headings = {key for key in spare if not fields[key].is_required()}
    data = problem.form.write(variant.data, exclude_none=True, exclude=headings)
    spec = {key: problem.raw[key] for key in _CARRIED if key in problem.raw}
    spec |= {"settings": settings, "data": data, "working_decimals": variant.working_decimals}
    if places := {name: n for name, n in problem.places.items() if n != USUAL_DECIMALS}:
        spec["places"] = places
    return spec | ({"options": variant.to_record()["choices"]} if variant.choices else {})


def _checksum(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(4)[:2]


def _check_letter(place: int, group: str) -> str:
    """Odd weights, so that one wrong letter always shows, and in which group."""
    weighted = sum((2 * at + 1) * _LETTERS.index(letter) for at, letter in enumerate(group))
    return _LETTERS[(weighted + place) % len(_LETTERS)]


def is_code(typed: str) -> bool:
    return bool(_AT_START.match(typed))


def as_one_word(code: str) -> str:
    """For an address. It may be given as printed, as typed, or within a link."""
    return "-".join((START, *re.findall(r"\w+", _AT_START.sub("", code).upper())))


def _refusal(language: Language, said: Message, path: Path | None = None) -> InputError:
    return InputError(language.plain(said), file=path)


def read_code(code: str, language: Language = ENGLISH) -> Variant:
    """From a code or a link that holds one. `language` is that of the errors."""
    letters = ""
    for place, typed in enumerate(as_one_word(code).split("-")[1:]):
        group = typed.translate(_LOOK_ALIKES)
        if not _PRINTED_GROUP.fullmatch(group) or group[-1] != _check_letter(place, group[:-1]):
            said = text(
                "In the check code, group %(number)s (“%(typed)s”) is mistyped or misplaced. "
                "Compare it with the sheet.",
                number=place + 1,
                typed=typed[:20],
            )
            raise _refusal(language, said)
        letters += group[:-1]
    whole = b32decode(letters + "A" * (-len(letters) % 8))
    unpacker = zlib.decompressobj(-15, zdict=_COMMON)
    try:
        written = unpacker.decompress(whole[2:], MEGABYTE)
        packed = whole[2 : len(whole) - len(unpacker.unused_data)]
        spec = json.loads(written) if unpacker.eof and _checksum(packed) == whole[:2] else None
    except (zlib.error, ValueError, RecursionError):
        spec = None
    if not isinstance(spec, dict):
        said = text("The check code is incomplete or mistyped. Give every group of it.")
        raise _refusal(language, said)
    try:
        return _variant(spec)
    except (InputError, ValidationError):
        said = text("This check code cannot be opened. It may come from a newer version of exgen.")
        raise _refusal(language, said) from None


def _variant(spec: dict[str, Any]) -> Variant:
    contents = _Contents.model_validate({k: v for k, v in spec.items() if k not in _CARRIED})
    own = {key: spec[key] for key in (*_CARRIED, "settings", "data") if key in spec}
    check_problem(problem := Problem(Source(own), contents.places))
    choices = {
        name: tuple(Choice(**dict(option)) for option in options)
        for name, options in contents.options.items()
    }
    return Variant(problem, 0, trial_data(problem), contents.working_decimals, choices)


def codes_on_sheet(path: Path, language: Language = ENGLISH) -> list[str]:
    """The check codes in a sheet's file, in the order of its questions."""
    content = read_bytes(path, 50 * MEGABYTE)
    if content.startswith(b"%PDF"):
        written = _in_pdf(content, path, language)
    else:
        written = decode(_in_word(content), path)
    if not (found := _PRINTED_START.split(written)[1:]):
        said = text("This sheet has no check codes. Only practice sheets have them.")
        raise _refusal(language, said, path)
    return [" ".join((START, *_groups_in(printed))) for printed in found]


def _groups_in(printed: str) -> list[str]:
    """A page may break inside a code, which puts its footer and header among the groups.
    A stray group after its end does no harm."""
    groups: list[str] = []
    for group in _PRINTED_GROUP.findall(printed):
        if group[-1] == _check_letter(len(groups), group[:-1]):
            groups.append(group)
    return groups


def _in_word(content: bytes) -> bytes:
    """The text of a Word file. Any other content comes back as it is."""
    try:
        with ZipFile(BytesIO(content)) as archive, archive.open("word/document.xml") as part:
            return re.sub(rb"<[^<>]*>", b"", part.read(50 * MEGABYTE).replace(b"</w:p>", b"\n"))
    except (BadZipFile, KeyError, RuntimeError, EOFError, zlib.error):
        return content


def _in_pdf(content: bytes, path: Path, language: Language) -> str:
    """Its text if that has codes, and else what its QR codes hold."""
    import pypdfium2

    try:
        pages = pypdfium2.PdfDocument(content)
        printed = "\n".join(page.get_textpage().get_text_bounded() for page in pages)
        return printed if START in printed else "\n".join(map(_in_qr_codes, pages))
    except pypdfium2.PdfiumError:
        raise _refusal(
            language, text("This PDF cannot be read. Download it again."), path
        ) from None


def _in_qr_codes(page: Any) -> str:
    import zxingcpp

    image = page.render(_SCANNED_PIXELS / max(page.get_size()), grayscale=True).to_numpy()
    found = zxingcpp.read_barcodes(image)
    return "\n".join(code.text for code in sorted(found, key=lambda c: c.position.top_left.y))
