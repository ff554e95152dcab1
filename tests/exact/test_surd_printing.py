from fractions import Fraction

import sympy

from exgen.exact import Surd, divide, exact_tex, sqrt


def test_small_surds_print_as_sympy_simplifies_them():
    for top in range(1, 200):
        for bottom in (1, 2, 4, 9, 12):
            if isinstance(surd := sqrt(divide(top, bottom)), Surd):
                expected = sympy.latex(sympy.sqrt(Fraction(top, bottom))).replace(" ", "")
                assert exact_tex(surd).replace(" ", "") == expected
                assert exact_tex(-surd).replace(" ", "") == f"-{expected}"
