"""Answers that are words: `undefined`, `tie`, `reject` and `none`."""

from enum import Enum
from typing import NoReturn

from exgen.exact.real import Number, divide


class Special(Enum):
    """Arithmetic on one raises ArithmeticError, which makes the step that tried it `undefined`."""

    UNDEFINED = "undefined"
    TIE = "tie"
    REJECT = "reject"
    NONE = "none"

    def __str__(self) -> str:
        return self.value

    def _refuse(self, *_: object) -> NoReturn:
        raise ArithmeticError(f"`{self.value}` is not a number")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refuse
    __truediv__ = __rtruediv__ = __pow__ = __neg__ = __abs__ = __float__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = as_integer_ratio = _refuse


UNDEFINED, TIE, REJECT, NONE = Special.UNDEFINED, Special.TIE, Special.REJECT, Special.NONE


def ratio(a: Number | Special, b: Number | Special) -> Number | Special:
    """`a / b`, or `undefined`: for one cell that may be 0/0 while the others are fine."""
    if isinstance(a, Special) or isinstance(b, Special) or b == 0:
        return UNDEFINED
    return divide(a, b)
