"""Random calculations, run in our numbers and in mpmath at 400 digits."""

import operator
import random
from decimal import ROUND_HALF_UP, Decimal

import mpmath
import pytest
import sympy

from exgen import exact
from exgen.exact import Fraction, Real, divide, exp, fixed, log, power, sqrt

ORACLE = mpmath.mp.clone()
ORACLE.dps = 400
NOISE = ORACLE.mpf(10) ** -300
BINARY = [(operator.add,) * 2, (operator.sub,) * 2, (operator.mul,) * 2, (divide, operator.truediv)]


def precise(rational):
    return ORACLE.mpf(rational.numerator) / rational.denominator


def calculation(draw, depth):
    """One value, as ours and as the oracle's."""
    if depth == 0:
        number = divide(draw.randint(-12, 12), draw.choice([1, 1, 2, 3, 10]))
        return number, precise(number)
    ours, theirs = calculation(draw, depth - 1)
    step = draw.choice(["sqrt", "sqrt", "power", "exp", "log", *BINARY])
    if step == "sqrt":
        return sqrt(abs(ours)), ORACLE.sqrt(ORACLE.chop(abs(theirs), NOISE))
    if step == "power" and 1e-3 < abs(theirs) < 1e3:
        exponent = divide(draw.randint(-4, 4), draw.randint(1, 3))
        return power(abs(ours), exponent), abs(theirs) ** precise(exponent)
    if step == "exp" and abs(theirs) < 20:
        return exp(ours), ORACLE.exp(theirs)
    if step == "log" and theirs > NOISE:
        return log(ours), ORACLE.log(theirs)
    other = calculation(draw, draw.randrange(depth))
    if step in BINARY and abs(other[1]) > NOISE:
        return step[0](ours, other[0]), step[1](theirs, other[1])
    return ours, theirs


def calculations(seed, count):
    draw = random.Random(seed)
    return [calculation(draw, draw.randint(1, 5)) for _ in range(count)]


def test_the_error_bound_holds():
    for ours, theirs in calculations(1, 3000):
        if isinstance(ours, Real):
            assert abs(ours.approx - theirs) <= ours.error
        assert abs(float(ours) - theirs) <= abs(theirs) * 2e-14 + NOISE


def test_order_is_right_far_below_float_precision():
    for ours, theirs in calculations(2, 400):
        nearest = Fraction(int(ORACLE.nint(theirs * 10**40)), 10**40)
        gap = ORACLE.chop(theirs - precise(nearest), NOISE)
        assert (ours < nearest, ours == nearest, ours > nearest) == (gap < 0, gap == 0, gap > 0)


@pytest.mark.parametrize("places", [-1, 0, 2, 20])
def test_rounding_agrees_with_decimal(places):
    for ours, theirs in calculations(3, 400):
        scaled = Decimal(ORACLE.nstr(theirs * ORACLE.mpf(10) ** places, 200))
        expected = int(scaled.to_integral_value(ROUND_HALF_UP)) / Fraction(10) ** places
        assert exact.round_to(ours, places) == Fraction(fixed(ours, places)) == expected


def test_magnitude():
    for ours, theirs in calculations(4, 600):
        if abs(theirs) > NOISE:
            assert exact.magnitude(ours) == ORACLE.floor(ORACLE.log10(abs(theirs)) + NOISE)


def test_the_printed_form_has_the_same_value():
    for ours, theirs in calculations(5, 200):
        printed = sympy.sympify(exact.exact_text(ours)).evalf(40, chop=1e-100)
        assert abs(ORACLE.mpf(str(printed)) - theirs) <= (abs(theirs) + 1) * 1e-30


def test_a_logarithm_is_printed_as_a_student_must_type_it():
    assert exact.exact_text(log(log(5))) == "ln(ln(5))"


def test_identities_that_floats_miss():
    assert sqrt(2) + sqrt(8) == sqrt(18)
    assert (sqrt(2) + sqrt(3)) ** 2 == 5 + 2 * sqrt(6)
    assert exp(log(Fraction(1, 10)) * 3) == Fraction(1, 1000)
    assert sqrt(10**40 + 1) > 10**20
    assert fixed(sqrt(2) + Fraction(1, 8) - sqrt(2), 2) == "0.13"
    assert fixed(Fraction(-1, 1000), 2) == "0.00"


def test_undefined_results():
    zero = sqrt(8) + sqrt(2) - sqrt(18)
    for undefined in lambda: divide(1, zero), lambda: log(zero), lambda: sqrt(1 - sqrt(2)):
        with pytest.raises(ArithmeticError):
            undefined()
    assert sqrt(zero) == 0
    assert exact.ratio(1, zero) is exact.UNDEFINED
