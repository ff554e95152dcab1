"""How numbers are written in a worked solution."""

from collections.abc import Callable, Iterable

from exgen.exact import Number, Special, exact_tex, fixed, neat_tex, places_of, plain


def given(number: Number) -> str:
    """TeX for a number from the data, in full."""
    return str(number) if isinstance(number, int) else exact_tex(number)


def point(coordinates: Iterable[Number]) -> str:
    """TeX for a point from the data."""
    return "(" + ", ".join(map(given, coordinates)) + ")"


class Show:
    """Passed to a step's explanation. Every method returns TeX."""

    def __init__(
        self, working_decimals: int, places: Callable[[Number], int] | None = None
    ) -> None:
        self._working = working_decimals
        self._places = places or (lambda number: working_decimals)
        self._has_rounded = False

    def __call__(self, number: Number | Special) -> str:
        """A number as it is used in working: in full if short, else at the working precision."""
        if isinstance(number, int):
            return str(number)
        if isinstance(number, Special):
            return rf"\text{{{number}}}"
        places = places_of(number)
        if places is not None and places <= self._working:
            return fixed(number, places)
        self._has_rounded = True
        return fixed(number, self._working)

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

    def equals(self) -> str:
        """`=`, or `≈` if any number written since the last chain or sign was rounded."""
        rounded, self._has_rounded = self._has_rounded, False
        return r"\approx" if rounded else "="

    def chain(self, *forms: str, value: Number | Special) -> str:
        """`form = form = exact value ≈ decimal`, each written once.

        If numbers written since the last chain were rounded, no exact value is claimed.
        """
        rounded = self.equals() != "="
        if isinstance(value, Special):
            return " = ".join((*dict.fromkeys(forms), self(value)))
        places, decimal = places_of(value), self.answer(value)
        is_decimal = places is not None and places <= self._places(value)
        if is_decimal and (not rounded or forms[-1:] == (decimal,)):
            return " = ".join(dict.fromkeys((*forms, decimal)))
        if not rounded and (places or 0) <= self._working and (exact := neat_tex(value)):
            forms = (*forms, exact)
        return " = ".join(dict.fromkeys(f for f in forms if f != decimal)) + rf" \approx {decimal}"
