"""How numbers are written in a worked solution."""

import re
from collections.abc import Callable, Iterable, Sequence

from exgen.document import Math
from exgen.exact import Number, Special, exact_tex, fixed, neat_tex, places_of, plain

_NUMERAL = re.compile(r"\d+(?:\.\d+)?")


def given(number: Number) -> str:
    """TeX for a number from the data, in full."""
    return str(number) if isinstance(number, int) else exact_tex(number)


def point(coordinates: Iterable[Number]) -> str:
    """TeX for a point from the data."""
    return "(" + ", ".join(map(given, coordinates)) + ")"


def frac(top: object, bottom: object) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


class Show:
    """Passed to a step's explanation. Every method but `cell` returns TeX."""

    def __init__(
        self,
        working_decimals: int,
        places: Callable[[Number], int] | None = None,
        *,
        wants_exact: bool = False,
    ) -> None:
        self._wants_exact = wants_exact
        self._working = working_decimals
        self._places = places or (lambda number: working_decimals)
        self._rounded: set[str] = set()
        """The decimals written so far that are not the whole of their number."""

    def __call__(self, number: Number | Special) -> str:
        """A number as it is used in working: in full if short, else at the working precision."""
        if isinstance(number, int):
            return str(number)
        if isinstance(number, Special):
            return rf"\text{{{number}}}"
        places = places_of(number)
        if places is not None and places <= self._working:
            return fixed(number, places)
        written = fixed(number, self._working)
        self._rounded.add(written.lstrip("-"))
        return written

    def term(self, number: Number | Special) -> str:
        """The same, bracketed if negative, to follow a sign or precede a power."""
        written = self(number)
        return f"({written})" if written[0] == "-" else written

    def vector(self, numbers: Iterable[Number | Special]) -> str:
        return "(" + ", ".join(map(self, numbers)) + ")"

    def matrix(self, rows: Iterable[Iterable[Number | Special]]) -> str:
        body = r" \\ ".join(" & ".join(map(self, row)) for row in rows)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"

    def sum(self, terms: Iterable[str]) -> str:
        """`a + b + c`, with the middle of a long sum left out."""
        written = list(terms) or ["0"]
        return " + ".join(written if len(written) <= 12 else [*written[:3], r"\dots", written[-1]])

    def answer(self, number: Number | Special) -> str:
        """A result of this step alone, at the precision the sheet asks for."""
        return self(number) if isinstance(number, Special) else plain(number, self._places(number))

    def mean(self, numbers: Sequence[Number]) -> str:
        """Their sum over their count."""
        return frac(self.sum(map(self.term, numbers)), len(numbers))

    def dot(self, a: Iterable[Number], b: Iterable[Number]) -> str:
        """The sum of their products."""
        return self.sum(rf"{self.term(x)} \times {self.term(y)}" for x, y in zip(a, b, strict=True))

    def squares(self, a: Iterable[Number], b: Iterable[Number]) -> str:
        """The sum of their squared differences."""
        return self.sum(f"({self(x)} - {self.term(y)})^2" for x, y in zip(a, b, strict=True))

    def cell(self, *forms: str, value: Number | Special) -> Math:
        """A `chain`, for a table."""
        return Math(self.chain(*forms, value=value))

    def equals(self, *sides: str) -> str:
        """`=`, or `≈` if one of the sides holds a rounded number. With no sides, all that the
        explanation has written counts."""
        return r"\approx" if self._holds_rounded(sides or self._rounded) else "="

    def equation(self, form: str, number: Number) -> str:
        """`form = number`, for a result that is not asked, and so has the working precision."""
        return f"{form} {self.equals(form, self(number))} {self(number)}"

    def _holds_rounded(self, forms: Iterable[str]) -> bool:
        return bool(self._rounded and self._rounded.intersection(_NUMERAL.findall(" ".join(forms))))

    def chain(self, *forms: str, value: Number | Special) -> str:
        """`form = form = exact value ≈ decimal`, each written once.

        If a form holds a rounded number, no exact value is claimed.
        """
        rounded = self._holds_rounded(forms)
        if isinstance(value, Special):
            return " = ".join((*dict.fromkeys(forms), self(value)))
        places, decimal = places_of(value), self.answer(value)
        is_decimal = places is not None and places <= self._places(value)
        if is_decimal and (not rounded or forms[-1:] == (decimal,)):
            return " = ".join(dict.fromkeys((*forms, decimal)))
        if not rounded and (places or 0) <= self._working and (exact := neat_tex(value)):
            # On the way to a decimal, nobody turns √0.08 into √2/5.
            is_detour = r"\sqrt" in exact and r"\frac" in exact and forms and not self._wants_exact
            forms = forms if is_detour else (*forms, exact)
        return " = ".join(dict.fromkeys(f for f in forms if f != decimal)) + rf" \approx {decimal}"
