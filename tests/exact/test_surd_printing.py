from fractions import Fraction

import sympy

from exgen.exact import Surd, divide, neat_tex, sqrt


def test_small_surds_print_as_sympy_simplifies_them():
    for top in range(1, 200):
        for bottom in (1, 2, 9, 12, 100):
            if isinstance(surd := sqrt(divide(top, bottom)), Surd):
                expected = sympy.latex(sympy.sqrt(Fraction(top, bottom))).replace(" ", "")
                assert (neat_tex(surd), neat_tex(-surd)) == (expected, f"-{expected}")
