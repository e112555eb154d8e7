"""Integers written as expressions, such as 2^255 - 19. Their numbers are decimal, or 0x hex."""

import ast
import operator
import re
from collections.abc import Callable

from hwsw_explore.algebra.prime_field import MAX_PRIME_BITS
from hwsw_explore.errors import DesignError

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

# A little too large a prime is still computed, so that its error can give its length.
_MAX_BITS = 8 * MAX_PRIME_BITS
_MAX_LENGTH = 2000
_AS_PYTHON = str.maketrans(
    SUPERSCRIPTS + "{}\N{MINUS SIGN}\N{EN DASH}\N{MIDDLE DOT}\N{MULTIPLICATION SIGN}",
    "0123456789()--**",
)
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
}


def is_expression(text: str) -> bool:
    """Whether the text has a sign or an operator, and so is no hex number."""
    return bool(re.search(r"[-+*/]", _as_python(text)))


def evaluate(text: str, what: str, prime: int | None = None) -> int:
    """The value of an expression with + - * ^ and brackets, in which p stands for `prime`.

    >>> evaluate("2^7 - 0x10 + 1", "prime"), evaluate("p - 3", "a", prime=113)
    (113, 110)
    """
    source = _as_python(text)
    try:
        if len(source) > _MAX_LENGTH or not re.fullmatch(r"[-+*() 0-9a-fxp]+", source):
            raise SyntaxError
        return _value(ast.parse(source, mode="eval").body, prime)
    except OverflowError:
        raise DesignError(
            f"{what} is far above the limit of {MAX_PRIME_BITS:,} bits for a prime"
        ) from None
    except (SyntaxError, RecursionError, MemoryError):
        raise DesignError(
            f'{what} must be a number, or an expression such as "2^255 - 19" with + - * ^ and'
            " whole numbers, decimal or with 0x"
        ) from None


def _as_python(text: str) -> str:
    text = re.sub(f"[{SUPERSCRIPTS}]+", r"^\g<0>", " ".join(text.lower().split()))
    return text.translate(_AS_PYTHON).replace("^", "**")


def _value(node: ast.expr, prime: int | None) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name(id="p") if prime:
            return prime
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _value(operand, prime) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(op=op) if type(op) in _OPERATORS:
            left, right = _value(node.left, prime), _value(node.right, prime)
            if isinstance(op, ast.Pow) and right < 0:
                raise SyntaxError
            # The size of a power is bounded before it is computed.
            if isinstance(op, ast.Pow) and max(left.bit_length() - 1, 1) * right > _MAX_BITS:
                raise OverflowError
            if (result := _OPERATORS[type(op)](left, right)).bit_length() > _MAX_BITS:
                raise OverflowError
            return result
    raise SyntaxError
