"""The area and the Boolean functions of the cells in a Liberty file."""

import re
from collections.abc import Mapping
from functools import cache, reduce
from operator import and_, or_, xor
from typing import Any, NamedTuple

# Inversion binds tightest, then XOR, then AND, which may be a mere space, then OR.
_GRAMMAR = r"""
?any: all (("+" | "|") all)*
?all: parity (("*" | "&")? parity)*
?parity: negated ("^" negated)*
?negated: "!" negated -> inverse | primed
?primed: primed "'" -> inverse | NAME | "(" any ")"
NAME: /[\w\[\]]+/
%ignore /[\s\\]+/
"""
_OPERATORS = {"any": or_, "all": and_, "parity": xor}
_INVERTED_PIN = re.compile(r"[\s(]*(![\s(]*\w+|\w+[\s)]*')[\s)]*")


class LibraryCell(NamedTuple):
    """A type of cell.

    Attributes:
        functions: The value of each output pin, in Liberty's notation.
        state: What a flip-flop's functions call the last value of its data pin, and the inverse.
    """

    functions: Mapping[str, str]
    area: float = 0.0
    state: tuple[str, ...] = ()


def read_cells(liberty: str) -> dict[str, LibraryCell]:
    """The cells of a library, by name.

    >>> read_cells('cell (INV) { area : 16; pin (A) { } pin (Y) { function : "!A"; } }')
    {'INV': LibraryCell(functions={'Y': '!A'}, area=16.0, state=())}
    """
    cells = {}
    for name, text in _groups("cell", re.sub(r"/\*.*?\*/", "", liberty, flags=re.DOTALL)).items():
        pins = _groups("pin", text).items()
        functions = {pin: found for pin, body in pins if (found := _attribute("function", body))}
        state = re.findall(r"\w+", next(iter(_groups("ff", text)), ""))
        if _INVERTED_PIN.fullmatch(_attribute("next_state", text) or ""):
            state.reverse()
        cells[name] = LibraryCell(functions, float(_attribute("area", text) or 0), tuple(state))
    return cells


def evaluate_function(function: str, values: Mapping[str, int]) -> int:
    """A function of the pins, applied to each bit position of their values.

    >>> bin(evaluate_function("!(A B) ^ C'", {"A": 0b1100, "B": 0b1010, "C": 0}))
    '0b1000'
    """
    return _value(_parse(function), {"0": 0, "1": ~0, **values})


def _groups(kind: str, text: str) -> dict[str, str]:
    """The text from each group of this kind up to the next one, by the group's name."""
    _, *parts = re.split(rf'\b{kind}\s*\(\s*"?([^)]*?)"?\s*\)\s*\{{', text)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _attribute(name: str, text: str) -> str | None:
    found = re.search(rf'\b{name}\s*:\s*(?:"([^"]*)"|([^;\s]+))', text)
    return found and (found[1] or found[2])


@cache
def _parse(function: str) -> Any:
    from lark import Lark  # slow to import, and only synthesis needs it

    return Lark(_GRAMMAR, start="any", parser="lalr").parse(function)


def _value(node: Any, values: Mapping[str, int]) -> int:
    if isinstance(node, str):
        return values[node]
    operands = [_value(child, values) for child in node.children]
    return ~operands[0] if node.data == "inverse" else reduce(_OPERATORS[node.data], operands)
