"""Which of the four axioms of a metric a table of distances breaks."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Inline, Items, Math, Paragraph, Strong, say, series, text
from exgen.exact import Rational
from exgen.method import Case, Draw, Kind, Options, Points, Settings, Unusable, given, step
from exgen.toolkit.pairwise import limit_rows, pair_tex, symmetric
from exgen.toolkit.tables import named_rows, numbers, symbols

MAX_OBJECTS = 60
Distances = tuple[tuple[Rational, ...], ...]
Witnesses = dict[str, tuple[int, ...] | None]

# By the word that a student answers with, which is in the catalogue too: its name and its rule.
_AXIOMS: dict[str, tuple[Inline, Inline]] = {
    text("non_negativity").id: (text("Non-negativity"), Math(r"d(x, y) \geq 0")),
    text("identity").id: (
        text("Identity"),
        text("$d(x, y) = 0$ exactly when $x$ and $y$ are the same object"),
    ),
    text("symmetry").id: (text("Symmetry"), Math("d(x, y) = d(y, x)")),
    text("triangle").id: (text("Triangle inequality"), Math(r"d(x, z) \leq d(x, y) + d(y, z)")),
}
# A negative distance always breaks the triangle inequality too, unless symmetry fails widely.
_OUTCOMES = (
    (),
    ("identity",),
    ("symmetry",),
    ("triangle",),
    ("identity", "symmetry"),
    ("identity", "triangle"),
    ("symmetry", "triangle"),
    ("non_negativity", "triangle"),
)


class AxiomsData(method.Data):
    matrix: Points = Field(description="A square table: the distance from each row to each column.")

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        height, width = len(self.matrix), len(self.matrix[0])
        if height != width:
            cause = f"`matrix` has {height} rows and {width} columns"
            said = text("Give one row and one column for each object, with both halves filled in.")
            raise Unusable(cause, "give one row and one column per object", ("matrix",), said=said)
        limit_rows(self.matrix, "matrix", MAX_OBJECTS)
        return self


class AxiomsShape(method.Shape):
    rows: int = Field(4, ge=3, le=8, description="How many objects.")


_CASES = {
    "is_metric": ("All four axioms hold.", ()),
    "only_identity": ("Only identity fails.", ("identity",)),
    "only_symmetry": ("Only symmetry fails.", ("symmetry",)),
    "only_triangle": ("Only the triangle inequality fails.", ("triangle",)),
}


def draw(stream: Draw, shape: AxiomsShape, settings: Settings) -> AxiomsData:
    """A true metric, then spoilt in the ways aimed at."""
    aim = next((_CASES[case][1] for case in stream.cases), stream.aim(_OUTCOMES))
    objects = range(shape.rows)
    d = [list(row) for row in symmetric(shape.rows, lambda i, j: stream.integer(2, 12) * (i != j))]
    for via, i, j in product(objects, repeat=3):
        d[i][j] = min(d[i][j], d[i][via] + d[via][j])
    i, j, k = stream.sample(objects, 3)
    if "identity" in aim and stream.uniform() < 0.5:
        d[k][k] = stream.integer(1, 3)
    elif "identity" in aim:  # two objects coincide
        for other in objects:
            d[k][other] = d[other][k] = 0 if other in (j, k) else d[j][other]
    if "non_negativity" in aim:
        d[i][j] = d[j][i] = -stream.integer(1, 3)
    elif "triangle" in aim:
        detour = min(d[i][via] + d[via][j] for via in objects if via not in (i, j))
        d[i][j] = d[j][i] = detour + stream.integer(1, 3)
    if "symmetry" in aim:
        start, end = stream.sample(objects, 2)
        d[start][end] += stream.choice((-2, -1, 1, 2))
    return AxiomsData(matrix=tuple(map(tuple, d)))


def question(data: AxiomsData, settings: Settings) -> Iterator[Block]:
    names = symbols("P", len(data.matrix))
    yield say("The table gives $d$ from the object in each row to the object in each column.")
    yield named_rows(("", *names), names, map(numbers, data.matrix))
    yield say("A metric meets four axioms, for all objects $x$, $y$ and $z$, different or not:")
    rules = (Paragraph((Strong(name), ": ", rule, ".")) for name, rule in _AXIOMS.values())
    yield Items(tuple((rule,) for rule in rules))


def _shortcuts(d: Distances, triples: Iterator[tuple[int, ...]]) -> Iterator[tuple[int, ...]]:
    return ((x, y, z) for x, y, z in triples if d[x][z] > d[x][y] + d[y][z])


@step()
def witnesses(data: AxiomsData) -> Witnesses:
    """For each axiom, the first objects that break it."""
    d, objects = data.matrix, range(len(data.matrix))
    pairs = list(product(objects, repeat=2))
    repeating = (t for x, y in pairs for t in ((x, y, x), (x, x, y), (x, y, y)))
    return {
        "non_negativity": next(((x, y) for x, y in pairs if d[x][y] < 0), None),
        "identity": next(((x, y) for x, y in pairs if (d[x][y] == 0) != (x == y)), None),
        "symmetry": next(((x, y) for x, y in pairs if d[x][y] != d[y][x]), None),
        "triangle": next(_shortcuts(d, permutations(objects, 3)), None)
        or next(_shortcuts(d, repeating), None),
    }


@step(
    Options(lambda data, settings: tuple(_AXIOMS)),
    title="Checking the axioms",
    prompt="Which axioms does $d$ break? Name every one, or answer “none”.",
    balance=lambda data, settings: _OUTCOMES,
    hint=text(
        "Look at the signs, the zeros and the two halves of the matrix. Then look for a detour "
        "through a third object that is shorter than the direct way."
    ),
)
def violated(witnesses: Witnesses) -> tuple[str, ...]:
    return tuple(axiom for axiom, witness in witnesses.items() if witness)


@violated.ill_posed("degenerate_triangle", "only a triangle with a repeated corner fails")
def _needs_repeat(witnesses: Witnesses) -> bool:
    return len(set(witnesses["triangle"] or range(3))) < 3


def _entry(d: Distances, x: int, y: int) -> str:
    return f"d({pair_tex(x, y)}) = {given(d[x][y])}"


def _detour(d: Distances, x: int, y: int, z: int) -> str:
    second = f"({given(d[y][z])})" if d[y][z] < 0 else given(d[y][z])
    terms = f"d({pair_tex(x, y)}) + d({pair_tex(y, z)})"
    return f"{terms} = {given(d[x][y])} + {second} = {given(d[x][y] + d[y][z])}"


def _breach(d: Distances, axiom: str, witness: tuple[int, ...]) -> Inline:
    entry = _entry(d, x := witness[0], z := witness[-1])
    if axiom == "non_negativity":
        return text("$%(entry)s$ is below 0.", entry=entry)
    if axiom == "identity" and x == z:
        return text("$%(entry)s$, between an object and itself.", entry=entry)
    if axiom == "identity":
        return text("$%(entry)s$, between two different objects.", entry=entry)
    if axiom == "symmetry":
        return text("$%(entry)s$ but $%(reverse)s$.", entry=entry, reverse=_entry(d, z, x))
    return text("$%(entry)s$ is more than $%(detour)s$.", entry=entry, detour=_detour(d, *witness))


def _reason_it_holds(d: Distances, axiom: str) -> Inline:
    reason = {
        "non_negativity": text("No entry is below 0."),
        "identity": text("The diagonal is all 0, and no other entry is."),
        "symmetry": text("The table is its own mirror image in the diagonal."),
        "triangle": text("No detour is shorter than the direct way."),
    }[axiom]
    if axiom != "triangle" or len(d) < 3:
        return reason
    triples = permutations(range(len(d)), 3)
    _, x, y, z = min((d[x][y] + d[y][z] - d[x][z], x, y, z) for x, y, z in triples)
    entry, detour = _entry(d, x, z), _detour(d, x, y, z)
    closest = text("The closest is $%(entry)s$ against $%(detour)s$.", entry=entry, detour=detour)
    return reason, " ", closest


def _finding(d: Distances, axiom: str, witness: tuple[int, ...] | None) -> Inline:
    name = _AXIOMS[axiom][0]
    if witness:
        return Strong(text("%(axiom)s fails.", axiom=name)), " ", _breach(d, axiom, witness)
    return Strong(text("%(axiom)s holds.", axiom=name)), " ", _reason_it_holds(d, axiom)


@violated.explain
def _explain(data: AxiomsData, witnesses: Witnesses, violated: tuple[str, ...]) -> Iterator[Block]:
    yield Items(tuple((Paragraph(_finding(data.matrix, *each)),) for each in witnesses.items()))
    if violated:
        broken = series([_AXIOMS[axiom][0] for axiom in violated])
        yield say("So $d$ is not a metric. It breaks: %(axioms)s.", axioms=broken)
    else:
        yield say("No axiom is broken, so $d$ is a metric on these objects.")


def _case(description: str, outcome: tuple[str, ...]) -> Case:
    return Case(description, lambda work: work["violated"] == outcome, allows=("balance",))


KIND = Kind(
    title="Is it a metric?",
    steps=(witnesses, violated),
    ask=("violated",),
    draw=draw,
    question=question,
    cases={name: _case(*case) for name, case in _CASES.items()},
)
