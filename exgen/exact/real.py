"""Irrational numbers that compare exactly at nearly the speed of floats.

A `Real` holds a float, a bound on that float's error, and the operations that made it. The float
settles a comparison when the gap exceeds the bound. Otherwise the operations are run again in
interval arithmetic. The same operations give the sympy form for printing.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction as Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

Rational: TypeAlias = int | Fraction

_ROUNDING = 2.0**-51
_UNDERFLOW = 1e-300
_FLOAT_ACCURACY = 1e-14
# Values that agree to this many digits are equal.
_DIGITS = 250


class Real:
    """A number that may be irrational. Make one with `sqrt`, `power`, `exp` or `log`."""

    __slots__ = ("approx", "error", "interval", "operands", "operation")
    interval: Any
    """Kept once worked out, as many results may share one long sum."""

    def __init__(self, approx: float, error: float, operation: str, *operands: Number) -> None:
        self.approx = approx
        self.error = error + abs(approx) * _ROUNDING + _UNDERFLOW
        self.operation = operation
        self.operands = operands

    def __add__(self, other: Number) -> Number:
        return total((self, other)) if isinstance(other, _NUMBERS) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __neg__(self) -> Number:
        return self * -1

    def __abs__(self) -> Number:
        return -self if compare(self, 0) < 0 else self

    def __mul__(self, other: Number) -> Number:
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        if not isinstance(other, Real) and other in (0, 1):
            return self if other else 0
        value, error = _estimate(other)
        spread = abs(self.approx) * error + (abs(value) + error) * self.error
        return Real(self.approx * value, spread, "product", self, other)

    def __rmul__(self, other: Number) -> Number:
        return self * other

    def __truediv__(self, other: Number) -> Number:
        return divide(self, other)

    def __rtruediv__(self, other: Number) -> Number:
        return divide(other, self)

    def __pow__(self, exponent: Number) -> Number:
        return power(self, exponent)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _NUMBERS) and compare(self, other) == 0

    def __lt__(self, other: Number) -> bool:
        if isinstance(other, Real) and abs(self.approx - other.approx) > self.error + other.error:
            return self.approx < other.approx  # sorting spends its time here
        return compare(self, other) < 0

    def __le__(self, other: Number) -> bool:
        return compare(self, other) <= 0

    def __gt__(self, other: Number) -> bool:
        return compare(self, other) > 0

    def __ge__(self, other: Number) -> bool:
        return compare(self, other) >= 0

    def __bool__(self) -> bool:
        return compare(self, 0) != 0

    def __float__(self) -> float:
        if self.error <= abs(self.approx) * _FLOAT_ACCURACY:
            return self.approx
        return float(_interval(self).mid) if self else 0.0

    def __repr__(self) -> str:
        return f"Real({self.approx})"


class Surd(Real):
    """A rational multiple of one square root. Its square is rational, so it orders exactly."""

    __slots__ = ("coefficient", "radicand")

    def __init__(self, coefficient: Rational, radicand: Rational) -> None:
        self.coefficient, self.radicand = coefficient, radicand
        self.approx = approx = float(coefficient) * math.sqrt(radicand)
        self.error = abs(approx) * 4 * _ROUNDING + _UNDERFLOW
        self.operation, self.operands = "surd", (coefficient, radicand)

    @property
    def signed_square(self) -> Rational:
        return self.coefficient * absolute(self.coefficient) * self.radicand

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Surd):
            if other.radicand == self.radicand:
                return self.coefficient * other.coefficient * self.radicand
            return sqrt(self.radicand * other.radicand) * (self.coefficient * other.coefficient)
        if isinstance(other, (int, Fraction)):
            return Surd(self.coefficient * other, self.radicand) if other else 0
        return super().__mul__(other)


Number: TypeAlias = int | Fraction | Real
_NUMBERS = (Real, int, Fraction)
_N = TypeVar("_N", bound=Number)

if TYPE_CHECKING:
    # `abs`, typed so that it keeps a union of number types.
    def absolute(number: _N, /) -> _N: ...
else:
    absolute = abs


def _float(number: Number) -> float:
    """`float`, which on a fraction takes three times as long."""
    if isinstance(number, Real):
        return float(number)
    top, bottom = number.as_integer_ratio()
    return top / bottom


def _estimate(number: Number) -> tuple[float, float]:
    if isinstance(number, Real):
        return number.approx, number.error
    value = _float(number)
    return value, abs(value) * _ROUNDING + _UNDERFLOW


def float_within(number: Number, error: float) -> float:
    """Like `float`, which is slow where it must work to get the last digits right."""
    return number.approx if isinstance(number, Real) and number.error <= error else float(number)


def _float_gap(a: Number, b: Number) -> tuple[float, float]:
    """`a - b` and its error bound. Every comparison starts here, so `_estimate` is not called."""
    if isinstance(a, Real):
        x, error = a.approx, a.error
    else:
        top, bottom = a.as_integer_ratio()
        x, error = top / bottom, _UNDERFLOW
    if isinstance(b, Real):
        y, error = b.approx, error + b.error
    else:
        top, bottom = b.as_integer_ratio()
        y = top / bottom
    return x - y, error + (abs(x) + abs(y)) * _ROUNDING


def compare(a: Number, b: Number) -> int:
    """-1, 0 or 1 as `a` is below, equal to or above `b`."""
    if a is b:
        return 0
    gap, error = _float_gap(a, b)
    if abs(gap) > error:
        return 1 if gap > 0 else -1
    squares = _signed_square(a), _signed_square(b)
    if squares[0] is not None and squares[1] is not None:
        return (squares[0] > squares[1]) - (squares[0] < squares[1])
    between = _interval(a) - _interval(b)
    return int(between.a > 0) - int(between.b < 0)


def _signed_square(number: Number) -> Rational | None:
    if isinstance(number, Real):
        return number.signed_square if isinstance(number, Surd) else None
    return number * absolute(number)


def within(a: Number, b: Number, margin: Number) -> bool:
    """Whether `a` and `b` are at most `margin` apart."""
    gap, error = _float_gap(a, b)
    limit = _float(margin)
    excess = abs(gap) - limit
    if abs(excess) > error + limit * 2 * _FLOAT_ACCURACY:
        return excess < 0
    return a == b or absolute(a - b) <= margin


def rational_total(numbers: Iterable[Rational]) -> Rational:
    """`sum`, several times as fast on fractions because it reduces once, not at every term."""
    top, bottom = 0, 1
    for number in numbers:
        numerator, denominator = number.as_integer_ratio()
        if bottom % denominator:
            factor = denominator // math.gcd(bottom, denominator)
            top, bottom = top * factor, bottom * factor
        top += numerator * (bottom // denominator)
    return Fraction(top, bottom) if top % bottom else top // bottom


def total(numbers: Iterable[Number]) -> Number:
    """The sum. Prefer it to `sum` for irrationals: it makes one node, not one per term."""
    terms = list(numbers)
    if not (reals := [term for term in terms if isinstance(term, Real)]):
        return rational_total(terms)  # type: ignore[arg-type]
    rational = rational_total([term for term in terms if not isinstance(term, Real)])
    if not rational:
        first = reals[0]
        if len(reals) == 1:
            return first
        if isinstance(first, Surd):
            alike = [r for r in reals if isinstance(r, Surd) and r.radicand == first.radicand]
            if len(alike) == len(reals):
                coefficient = sum(surd.coefficient for surd in alike)
                return Surd(coefficient, first.radicand) if coefficient else 0
    value, error = _estimate(rational)
    for real in reals:
        value += real.approx
        error += real.error + abs(value) * _ROUNDING
    return Real(value, error, "sum", *reals, rational)


def divide(a: Number, b: Number) -> Number:
    """`a / b`, exact for two ints too. Raises ZeroDivisionError."""
    if isinstance(b, Surd):
        return a * Surd(Fraction(1) / (b.coefficient * b.radicand), b.radicand)
    if isinstance(b, Real):
        return a * power(b, -1)
    if isinstance(a, int) and isinstance(b, int):
        return Fraction(a, b) if a % b else a // b
    return a * (Fraction(1) / b) if isinstance(a, Real) else a / b  # type: ignore[return-value]


def sqrt(number: Number) -> Number:
    """The square root. Raises ArithmeticError below zero."""
    if isinstance(number, (int, Fraction)):
        return ratio_sqrt(*number.as_integer_ratio())
    return power(number, Fraction(1, 2))


@lru_cache(maxsize=1 << 16)  # a large table's equal distances are then one object, and tie at once
def ratio_sqrt(numerator: int, denominator: int) -> Number:
    """The root of a fraction that is in its lowest terms, or whose denominator is a square."""
    if numerator < 0:
        raise ArithmeticError("the root of a negative number")
    top = math.isqrt(numerator)
    if top * top == numerator and (bottom := math.isqrt(denominator)) ** 2 == denominator:
        return divide(top, bottom)
    return Surd(1, divide(numerator, denominator))  # type: ignore[arg-type]


def power(base: Number, exponent: Number) -> Number:
    """`base` to any power. The caller bounds the exponent. Raises ArithmeticError if not real."""
    if not isinstance(exponent, Real):
        top, bottom = exponent.numerator, exponent.denominator
        if top == bottom:
            return base
        if top == 0:
            return 1
        if isinstance(base, Surd) and bottom == 1:
            squares = power(absolute(base.signed_square), top // 2)
            return squares * base if top % 2 else squares
        if isinstance(base, (int, Fraction)):
            if bottom == 1:
                return base**top if top > 0 else divide(1, base**-top)
            if (root := sqrt(base) if bottom == 2 else _rational_root(base, bottom)) is not None:
                return power(root, top)
    sign = compare(base, 0)
    if sign == 0:
        return 0 if exponent > 0 else divide(1, 0)
    if sign < 0:
        if isinstance(exponent, Real) or exponent.denominator != 1:
            raise ArithmeticError("a fractional power of a negative number")
        return power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    (x, x_error), (y, y_error) = _estimate(base), _estimate(exponent)
    if x_error < x * 1e-6:
        drift = 2 * (abs(y) * x_error / x + abs(math.log(x)) * y_error)
        if drift < 1e-3:
            value = math.pow(x, y)
            return Real(value, value * drift, "power", base, exponent)
    return _by_intervals("power", base, exponent)


def _rational_root(number: Rational, degree: int) -> Number | None:
    if number < 0 or max(number.numerator, number.denominator).bit_length() > 1000:  # past floats
        return None
    top, bottom = (round(n ** (1 / degree)) for n in (number.numerator, number.denominator))
    exact = top**degree == number.numerator and bottom**degree == number.denominator
    return divide(top, bottom) if exact else None


def exp(number: Number) -> Number:
    if number == 0:
        return 1
    x, error = _estimate(number)
    if error > 1e-6:
        return _by_intervals("exp", number)
    value = math.exp(x)
    return Real(value, 2 * value * error, "exp", number)


def log(number: Number) -> Number:
    """The natural logarithm. Raises ArithmeticError at or below zero."""
    if number <= 0:
        raise ArithmeticError("the logarithm of a number that is not positive")
    if number == 1:
        return 0
    x, error = _estimate(number)
    if error > x * 1e-6:
        return _by_intervals("log", number)
    return Real(math.log(x), 2 * error / x, "log", number)


PI = Real(math.pi, 0, "pi")


def _by_intervals(operation: str, *operands: Number) -> Real:
    """For operands whose floats are too blurred to compute with."""
    interval = _interval(Real(0, 0, operation, *operands))
    return Real(float(interval.mid), float(interval.delta), operation, *operands)


def _replay(
    number: Number, library: Any, rational: Callable[[Rational], Any], add: Any, keeps: bool = False
) -> Any:
    """Run the operations behind `number` in mpmath or sympy, without recursion."""
    operations: dict[str, Callable[..., Any]] = {
        "surd": lambda coefficient, radicand: coefficient * library.sqrt(radicand),
        "sum": add,
        "product": operator.mul,
        "power": operator.pow,
        "exp": library.exp,
        "log": library.log,
        "pi": lambda: +library.pi,
    }
    done: dict[int, Any] = {}
    pending = [number]
    while pending:
        node = pending[-1]
        if not isinstance(node, Real):
            done[id(pending.pop())] = rational(node)
        elif keeps and hasattr(node, "interval"):
            done[id(pending.pop())] = node.interval
        elif missing := [operand for operand in node.operands if id(operand) not in done]:
            pending += missing
        else:
            operands = (done[id(operand)] for operand in node.operands)
            done[id(pending.pop())] = value = operations[node.operation](*operands)
            if keeps:
                node.interval = value
    return done[id(number)]


@cache
def _intervals() -> Any:
    from mpmath.ctx_iv import MPIntervalContext

    context = MPIntervalContext()
    context.dps = _DIGITS
    return context


def _interval(number: Number) -> Any:
    context = _intervals()
    return _replay(
        number,
        context,
        lambda q: context.mpf(q.numerator) / q.denominator,
        lambda *xs: sum(xs),
        keeps=True,
    )


def to_sympy(number: Number) -> Any:
    """The number as a sympy expression, with its surds simplified."""
    import sympy  # late: it takes longer to import than most jobs take to run

    return _replay(number, sympy, lambda q: sympy.Rational(q.numerator, q.denominator), sympy.Add)


def scaled_round(number: Number, places: int) -> int:
    """`number * 10**places` to the nearest integer, with halves away from zero."""
    if not isinstance(number, Real):
        top, bottom = number.as_integer_ratio()
        top, bottom = (top * 10**places, bottom) if places >= 0 else (top, bottom * 10**-places)
        size: int = (2 * abs(top) + bottom) // (2 * bottom)
        return size if top >= 0 else -size
    scale = 10.0**places
    scaled = number.approx * scale
    nearest = round(scaled)
    if abs(scaled - nearest) + 4 * number.error * scale < 0.5:
        return nearest
    magnitude = absolute(number) * Fraction(10) ** places
    below = int(_interval(magnitude).a)
    size = below + (magnitude >= below + Fraction(1, 2))
    return size if number > 0 else -size


def round_to(number: Number, places: int) -> Rational:
    """Round to decimal places, with halves away from zero."""
    if isinstance(number, int) and places >= 0:
        return number
    scaled = scaled_round(number, places)
    return Fraction(scaled, 10**places) if places > 0 else scaled * int(10**-places)
