"""Exact numbers: `int`, `Fraction`, and `Real` for the rest. No float ever decides anything.

Use `divide` rather than `/`, which makes a float of two ints.
"""

from exgen.exact.printing import exact_tex, exact_text, fixed, magnitude, neat_tex, places_of, plain
from exgen.exact.real import (
    PI,
    Fraction,
    Number,
    Rational,
    Real,
    Surd,
    absolute,
    divide,
    exp,
    log,
    power,
    ratio_sqrt,
    rational_total,
    round_to,
    sqrt,
    to_sympy,
    total,
    within,
)
from exgen.exact.special import NONE, REJECT, TIE, UNDEFINED, Special, ratio

__all__ = [
    "NONE",
    "PI",
    "REJECT",
    "TIE",
    "UNDEFINED",
    "Fraction",
    "Number",
    "Rational",
    "Real",
    "Special",
    "Surd",
    "absolute",
    "divide",
    "exact_tex",
    "exact_text",
    "exp",
    "fixed",
    "log",
    "magnitude",
    "neat_tex",
    "places_of",
    "plain",
    "power",
    "ratio",
    "ratio_sqrt",
    "rational_total",
    "round_to",
    "sqrt",
    "to_sympy",
    "total",
    "within",
]  # fmt: skip
