"""Solving an equation for one name, as the EFD's relations such as x = X/Z require."""

from collections.abc import Mapping

from hwsw_explore.errors import FormulaError
from hwsw_explore.ir.expression import (
    MAX_EXPONENT,
    Expression,
    InfixRun,
    Name,
    Power,
    Root,
    names_in,
)
from hwsw_explore.ir.graph import ONE, ZERO

_INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}


def substituted(expression: Expression, meanings: Mapping[str, Expression]) -> Expression:
    """The expression with each name in `meanings` replaced by its meaning."""
    match expression:
        case Name(text):
            return meanings.get(text, expression)
        case Power(base, exponent):
            return Power(substituted(base, meanings), exponent)
        case Root(square):
            return Root(substituted(square, meanings))
        case InfixRun(first, rest):
            operands = ((operator, substituted(each, meanings)) for operator, each in rest)
            return InfixRun(substituted(first, meanings), tuple(operands))
    return expression


def solve(
    left: Expression, right: Expression, unknown: str, roots: bool = False, signed: bool = False
) -> Expression:
    """Solve left = right for `unknown`, which must occur once.

    `roots` allows square roots. Unless the equation is `signed`, minus is plus.
    """
    refusal = FormulaError(f"cannot solve {left} = {right} for {unknown}")
    if _occurrences(left, unknown) + _occurrences(right, unknown) != 1:
        raise refusal
    if _occurrences(right, unknown):
        left, right = right, left
    power = 1
    while not isinstance(left, Name):
        match left:
            case Power(base, exponent) if roots and exponent > 0 and exponent.bit_count() == 1:
                power *= exponent
                if power > MAX_EXPONENT:  # each root nests the result one deeper
                    raise refusal
                for _ in range(exponent.bit_length() - 1):
                    right = Root(right)
                left = base
            case InfixRun():
                left, right = _isolate(left, right, unknown, signed)
            case _:
                raise refusal
    return right


def _occurrences(expression: Expression, name: str) -> int:
    return sum(used.text == name for used in names_in(expression))


def _isolate(
    chain: InfixRun, value: Expression, unknown: str, signed: bool
) -> tuple[Expression, Expression]:
    """One step of solving chain = value: the operand with the unknown, and what it equals."""
    terms = [("+" if chain.rest[0][0] in "+-" else "*", chain.first), *chain.rest]
    operator, operand = next(term for term in terms if _occurrences(term[1], unknown))
    inverse = _INVERSE if signed else _INVERSE | {"+": "+"}
    others = ((inverse[how], term) for how, term in terms if not _occurrences(term, unknown))
    moved = InfixRun(value, tuple(others))
    if operator in "+*":
        return operand, moved
    return operand, InfixRun(ONE if operator == "/" else ZERO, ((operator, moved),))
