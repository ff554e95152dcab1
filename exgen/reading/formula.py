"""An author's formula: checked once, then evaluated and typeset. No code is ever run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from exgen.errors import suggest
from exgen.exact import Number, Special
from exgen.reading.arithmetic import (
    CONSTANTS,
    FUNCTIONS,
    Value,
    check_call,
    evaluate,
    numeral_value,
)
from exgen.reading.formula_tex import typeset
from exgen.reading.grammar import Node, parse
from exgen.reading.notation import plain_signs

_LONGEST = 1000


@dataclass(frozen=True)
class Formula:
    """`names` are the variables that it uses."""

    names: frozenset[str]
    tree: Node
    _constants: Mapping[str, Number]

    def evaluate(self, env: Mapping[str, Number | tuple[Number, ...]]) -> Value:
        """Raises ArithmeticError if the value is undefined or past the bounds, and ValueError if
        the author uses a list as a number, or the reverse."""
        return _defined(evaluate(self.tree, _Values(self._constants, env)))

    def tex(self, env: Mapping[str, str]) -> str:
        """The formula in TeX, given the TeX of each name: its symbol, or its value."""
        return typeset(self.tree, {name: env[name] for name in self.names})


class _Values(dict[str, Value]):
    """Looks names up late, so that an undefined one does no harm in a branch not taken."""

    def __init__(self, constants: Mapping[str, Number], env: Mapping[str, Value]) -> None:
        super().__init__(constants)
        self.env = env

    def __missing__(self, name: str) -> Value:
        return _defined(self.env[name])


def _defined(value: Value) -> Value:
    if any(isinstance(x, Special) for x in (value if isinstance(value, tuple) else (value,))):
        raise ArithmeticError("a value that is not a number")
    return value


def parse_formula(text: str, names: Collection[str]) -> Formula:
    """Raises ValueError, with the cause and the remedy. A name hides the constant `e` or `pi`."""
    if len(text) > _LONGEST:
        raise ValueError(f"the formula is over {_LONGEST} characters long: split it into steps")
    tree = parse(plain_signs(text).replace("·", "*"), "formula")
    used, constants = set(), {}
    for node in tree.walk():
        if node.operation == "numeral":
            constants[node.text] = _numeral(node.text)
        elif node.operation == "call":
            _check_function(node, names)
        elif node.operation == "name":
            if node.text in names:
                used.add(node.text)
            elif node.text in CONSTANTS:
                constants[node.text] = CONSTANTS[node.text]
            else:
                raise ValueError(f"`{node.text}` is not defined: {_name_remedy(node.text, names)}")
    return Formula(frozenset(used), tree, constants)


def _numeral(text: str) -> Number:
    try:
        return numeral_value(text)
    except OverflowError:
        raise ValueError(f"`{text}` is out of range: keep between 1e-200 and 1e100") from None


def _name_remedy(name: str, names: Collection[str]) -> str:
    if name in FUNCTIONS:
        return f"to use the function, write `{name}(…)`"
    if all(letter in names for letter in name):
        return f"for a product, write `{'*'.join(name)}`"
    same_letters = [known for known in names if known.lower() == name.lower()]
    return f"did you mean `{same_letters[0]}`?" if same_letters else suggest(name, sorted(names))


def _check_function(call: Node, names: Collection[str]) -> None:
    if call.text in FUNCTIONS:
        check_call(call)
    elif call.text in names or call.text in CONSTANTS:
        raise ValueError(f"`{call.text}` is not a function: for a product, write `{call.text}*(…)`")
    elif call.text == "log":
        raise ValueError("the base of `log` is unclear: write `ln`, `log2` or `log10`")
    else:
        raise ValueError(f"`{call.text}` is not a function: {suggest(call.text, FUNCTIONS)}")
