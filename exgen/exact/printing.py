"""Numbers as text: decimals, exact strings and TeX."""

import math
from functools import cache, lru_cache
from typing import Any

from exgen.exact.real import (
    Fraction,
    Number,
    Rational,
    Real,
    Surd,
    absolute,
    scaled_round,
    sqrt,
    to_sympy,
)

# Past these sizes an exact form tells a student less than the decimal does.
_NEAT_DENOMINATOR = 1000
_NEAT_RADICAND = 10_000
_MOST_WRITTEN_TERMS = 1000


def fixed(number: Number, places: int) -> str:
    """Exactly `places` decimals. Halves round away from zero, and zero has no sign."""
    scaled = scaled_round(number, places)
    if places <= 0:
        return str(scaled * 10**-places)
    digits = str(abs(scaled)).rjust(places + 1, "0")
    return f"{'-' if scaled < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def places_of(number: Number) -> int | None:
    """How many decimals write the number exactly; None if they never end."""
    if isinstance(number, Real) or pow(10, number.denominator.bit_length(), number.denominator):
        return None
    places = 0
    while 10**places % number.denominator:
        places += 1
    return places


def plain(number: Number, most: int | None = None) -> str:
    """The shortest exact decimal. If there is none within `most` places, round to `most`;
    with no `most`, write a fraction."""
    if isinstance(number, int):
        return str(number)
    places = places_of(number)
    if most is None:
        return exact_text(number) if places is None else fixed(number, places)
    return fixed(number, most if places is None else min(places, most))


def magnitude(number: Number) -> int:
    """The power of ten of the leading digit; 0 for zero."""
    size = absolute(number)
    if not float(size):
        return 0
    guess = math.floor(math.log10(float(size)))
    return guess + (size >= Fraction(10) ** (guess + 1)) - (size < Fraction(10) ** guess)


def _is_unwieldy(number: Number) -> bool:
    pending = [number]
    for _ in range(_MOST_WRITTEN_TERMS):
        if not pending:
            return False
        if isinstance(node := pending.pop(), Real):
            pending += node.operands
    return True


def exact_text(number: Number) -> str:
    """Such as `61/10` or `2*sqrt(5)`; 30 digits where the expression would fill pages."""
    if isinstance(number, Surd):
        return _surd_text(number.signed_square)
    if _is_unwieldy(number):
        return fixed(number, 29 - magnitude(number))
    return str(_printer().doprint(to_sympy(number)) if isinstance(number, Real) else number)


@cache
def _printer() -> Any:
    """Ordering the terms would be most of the cost. Next comes printing the same sum many times."""
    from sympy import StrPrinter

    printer = StrPrinter({"order": "none"})
    printer._print = lru_cache(maxsize=4096, typed=True)(printer._print)
    # As a student must type it: we refuse `log`, whose base is unclear.
    printer._print_log = lambda log: f"ln({printer._print(log.args[0])})"
    return printer


@lru_cache(maxsize=1 << 14)  # sympy is slow
def _surd_text(signed_square: Rational) -> str:
    return "-" * (signed_square < 0) + str(to_sympy(sqrt(absolute(signed_square))))


def exact_tex(number: Number) -> str:
    """The exact value in TeX, however long."""
    if isinstance(number, Real):
        return neat_tex(number) or _sympy_tex(number)
    if places_of(number) is not None:
        return plain(number)
    return rf"{'-' if number < 0 else ''}\frac{{{abs(number.numerator)}}}{{{number.denominator}}}"


def neat_tex(number: Number) -> str | None:
    """The exact value in TeX if a teacher would write it, such as 2√5 or 2/3."""
    if isinstance(number, Surd):
        square = number.signed_square
        neat = abs(square.numerator) * square.denominator**2 < _NEAT_RADICAND
        return _small_surd_tex(square) if neat else None
    if isinstance(number, Real) or number.denominator > _NEAT_DENOMINATOR:
        return None
    return exact_tex(number)


def _small_surd_tex(signed_square: Rational) -> str:
    """What sympy would print. Nearly every solution has such a surd, and importing sympy for it
    would take longer than all the rest of `exgen solve`."""
    radicand = abs(signed_square.numerator) * signed_square.denominator
    outside = next(n for n in range(math.isqrt(radicand), 0, -1) if radicand % (n * n) == 0)
    factor = Fraction(outside, signed_square.denominator)
    top = f"{factor.numerator if factor.numerator > 1 else ''}\\sqrt{{{radicand // outside**2}}}"
    sign = "-" if signed_square < 0 else ""
    return sign + (top if factor.denominator == 1 else rf"\frac{{{top}}}{{{factor.denominator}}}")


def _sympy_tex(number: Number) -> str:
    import sympy

    return str(sympy.latex(to_sympy(number), ln_notation=True)).replace(r" \sqrt", r"\sqrt")
