import pytest

from exgen.exact import UNDEFINED, Fraction, sqrt
from exgen.reading import parse_formula

VALUES = {"a": 3, "b": -2, "x": (1, 2, 6), "y": (1, 2), "mean": 5, "gap": UNDEFINED}


def value_of(text):
    return parse_formula(text, VALUES).evaluate(VALUES)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2 == 0.3", True),
        ("-a^2 + 2^a**2", 503),
        ("2a + 1/a", Fraction(19, 3)),
        ("√(a² + b²)", sqrt(13)),
        ("b < 0 < a <= 3 and not a = b", True),
        ("b < a < 0 or a != 3", False),
        ("1 if a < 0 else 2 if (b > 0) else 3", 3),
        ("if(a > 0, 1, 1/0) + if(a > 0, 1, gap)", 2),
        ("[round(2.5), round(-1/8, 2), floor(-sqrt(2)), ceil(0.1)]", (3, Fraction("-.13"), -2, 1)),
        ("[mod(b, a), 7 % a, 7 mod a, a!, factorial(0), choose(5, 2)]", (1, 1, 1, 6, 1, 10)),
        ("[log2(1/8), log10(1000), ln(e), exp(0), abs(b), root(-8, 3)]", (-3, 3, 1, 1, 2, -2)),
        ("x - mean(x) + mean", (3, 4, 8)),
        ("[sum(x^2), median(x), median(y), len(x)]", (41, 2, Fraction(3, 2), 3)),
        ("[x[a], max(x, 7)]", (6, 7)),
    ],
)  # fmt: skip
def test_values(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(
    "text", ["a/0", "sqrt(b)", "ln(0)", "x[0]", "x[4]", "9^9^9", "500!", "b!", "gap", "gap == 1"]
)
def test_undefined_values(text):
    with pytest.raises(ArithmeticError):
        value_of(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("maen + 1", "did you mean `mean`"),
        ("ab", r"write `a\*b`"),
        ("sqr(a)", "did you mean `sqrt`"),
        ("a(b + 1)", "for a product"),
        ("log(a)", "`ln`, `log2` or `log10`"),
        ("sqrt(a, b)", "give it 1 argument"),
        ("(a + 1", "brackets do not match"),
        ("a +", "stops short"),
        ("1/2a", "under the line"),
        ("1e999", "out of range"),
        ("__import__('os')", "has no meaning"),
        ("a.real", "has no meaning"),
        ("-" * 900 + "a", "levels"),
        ("x + y", "lists of 2 and 3"),
        ("x > 0", "a list stands"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_are_explained(text, message):
    with pytest.raises(ValueError, match=message):
        value_of(text)


def test_names_hide_constants():
    formula = parse_formula("e * pi + a", ["a", "b", "e"])
    assert formula.names == {"a", "e"}
    assert formula.evaluate({"a": 1, "e": 0}) == 1


@pytest.mark.parametrize(
    ("text", "symbols", "numbers"),
    [
        ("a*b", "a b", r"3 \times (-2)"),
        ("b*a - b", "b a - b", r"-2 \times 3 - (-2)"),
        ("((a) + (b*b))", "a + b b", r"3 + (-2 \times (-2))"),
        ("a - (a - b)", "a - (a - b)", "3 - (3 - (-2))"),
        ("-b^2", "-b^{2}", "-(-2)^{2}"),
        ("(a + 1)/(2*a)", r"\frac{a + 1}{2 a}", r"\frac{3 + 1}{2 \times 3}"),
        ("a*(1/a)^2", r"a \left(\frac{1}{a}\right)^{2}", r"3 \left(\frac{1}{3}\right)^{2}"),
        ("a*sqrt(a)", r"a \sqrt{a}", r"3 \sqrt{3}"),
        ("a >= ln(a)", r"a \ge \ln(a)", r"3 \ge \ln(3)"),
    ],
)
def test_tex(text, symbols, numbers):
    formula = parse_formula(text, "ab")
    assert formula.tex({"a": "a", "b": "b"}) == symbols
    assert formula.tex({"a": "3", "b": "-2"}) == numbers


@pytest.mark.parametrize("tex", [r"2\sqrt{5}", r"\frac{1}{3}", r"1 + \sqrt{2}", "s^2", "-1"])
def test_a_compound_value_is_bracketed_under_a_power(tex):
    assert f"({tex}" in parse_formula("a^2", "a").tex({"a": tex})
