"""Word-level logic for polynomials over GF(2).

Bit i of a wire is the coefficient of x^i. Working on words keeps netlists to a few hundred nets,
which is what makes them quick to elaborate and to simulate. Padding and masks are constants, so
they cost no gates.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, select, working_block

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.netlist.quick import add_gate


class Term(NamedTuple):
    """The polynomial `wire` times x^`shift`."""

    wire: WireVector
    shift: int = 0


def zeros(width: int) -> WireVector:
    """The constant 0. A block has one of each width, named as PyRTL names its constants."""
    name = f"const_0_zeros{width}"
    known = working_block().wirevector_by_name.get(name)
    return Const(0, width, name) if known is None else known


def choose(condition: WireVector, if_set: WireVector, if_clear: WireVector) -> WireVector:
    """A multiplexer, or none if the condition is a constant."""
    if isinstance(condition, Const):
        return if_set if condition.val else if_clear
    return select(condition, if_set, if_clear)


def decoded_choice(index: WireVector, options: Sequence[WireVector]) -> WireVector:
    """An AND-OR multiplexer behind a decoder. An index beyond the options gives zero."""
    level = [gate(index == number, option) for number, option in enumerate(options)]
    while len(level) > 1:
        pairs = [a | b for a, b in zip(level[::2], level[1::2], strict=False)]
        level = pairs + level[2 * len(pairs) :]
    return level[0]


def gate(bit: WireVector, value: WireVector) -> WireVector:
    """An AND gate on a word: `value` if `bit` is set, else zero.

    It is built as a multiplexer, which simulates far faster than an AND with copies of `bit`.
    """
    nothing = zeros(value.bitwidth)
    if isinstance(bit, Const):
        return value if bit.val else nothing
    return add_gate("x", value.bitwidth, bit, nothing, value)


def resize(value: WireVector, width: int) -> WireVector:
    """Cut `value`, or pad it with zeros, at its upper end."""
    return shift_left(value, 0, width)


def shift_left(value: WireVector, places: int, width: int | None = None) -> WireVector:
    """Multiply `value` by x^`places`, in `width` bits: by default as many as before."""
    width = len(value) if width is None else width
    if places >= width:
        return zeros(width)
    if isinstance(value, Const) and places + value.bitwidth <= width:
        return value if width == value.bitwidth else Const(value.val << places, width)
    padding = width - places - len(value)
    parts = [zeros(padding), value] if padding > 0 else [value[:padding] if padding else value]
    if places:
        parts.append(zeros(places))
    return add_gate("c", width, *parts) if len(parts) > 1 else parts[0]


def shift_right(value: WireVector, places: int) -> WireVector:
    """Drop the lowest `places` bits of `value`, and keep its width."""
    return resize(value[places:], len(value)) if places < len(value) else zeros(len(value))


def sum_terms(terms: Sequence[Term]) -> WireVector:
    """The sum, by a balanced tree of XORs.

    Neighbours are paired level by level, which leaves full subtrees that fill look-up tables.
    The last term has the shortest path, so a signal that comes late belongs there.
    """
    while len(terms) > 1:
        pairs = [_add(terms[i], terms[i + 1]) for i in range(0, len(terms) - 1, 2)]
        terms = [*pairs, *terms[2 * len(pairs) :]]
    wire, shift = terms[0]
    return shift_left(wire, shift, len(wire) + shift)


def _add(left: Term, right: Term) -> Term:
    low = min(left.shift, right.shift)
    width = max(len(left.wire) + left.shift, len(right.wire) + right.shift) - low
    first = shift_left(left.wire, left.shift - low, width)
    second = shift_left(right.wire, right.shift - low, width)
    return Term(add_gate("^", width, first, second), low)


def xor_tree(values: Sequence[WireVector]) -> WireVector:
    """The sum of `values`, as wide as the widest."""
    return sum_terms([Term(value) for value in values])


def partial_products(value: WireVector, digit: WireVector, start: int = 0) -> list[Term]:
    """The terms of `value` times `digit`, one for each bit of `digit` from `start` on."""
    return [Term(gate(digit[i], value), i) for i in range(start, len(digit))]


def product(a: WireVector, b: WireVector) -> WireVector:
    """The product of two polynomials, not reduced."""
    return sum_terms(partial_products(a, b))


def reduce(field: BinaryField, value: WireVector) -> WireVector:
    """Reduce `value` modulo the field's polynomial, in m bits and at logarithmic depth."""
    m = field.m
    excess = len(value) - m
    if excess <= 0:
        return resize(value, m)
    low, high = value[:m], value[m:]
    taps = [exponent for exponent in field.exponents if exponent < m]
    shifts = _quotient_shifts(field, excess)
    if 2 * (len(taps) + len(shifts)) <= excess:
        # A sparse polynomial: the quotient, and its multiple, are a few shifted words each.
        quotient = xor_tree([high[shift:] for shift in shifts])
        multiple = [Term(resize(quotient, min(excess, m - tap)), tap) for tap in taps]
        return sum_terms([*multiple, Term(low)])
    rows = [gate(high[i], Const(field.reduce(1 << (m + i)), bitwidth=m)) for i in range(excess)]
    return xor_tree([*rows, low])


def _quotient_shifts(field: BinaryField, excess: int) -> list[int]:
    """The right shifts of a value's top `excess` bits that sum to its quotient by the modulus.

    They are the terms of the modulus's reciprocal (Barrett), found by long division.
    """
    shifts = []
    remainder = 1 << field.m
    for shift in range(excess):
        if remainder >> field.m:
            shifts.append(shift)
            remainder ^= field.modulus
        remainder <<= 1
    return shifts


def times_x(field: BinaryField, value: WireVector, power: int = 1) -> WireVector:
    """The field element `value` times x^`power`, for a power that is not negative."""
    return reduce(field, shift_left(value, power, len(value) + power))


def over_x(field: BinaryField, value: WireVector) -> WireVector:
    """The field element `value` divided by x."""
    return shift_right(value, 1) ^ gate(value[0], Const(field.modulus >> 1, bitwidth=field.m))


def modulus_tail(field: BinaryField) -> WireVector:
    """The field's polynomial without its leading term."""
    return Const(field.modulus ^ (1 << field.m), bitwidth=field.m)


def square(field: BinaryField, value: WireVector) -> WireVector:
    """The square of the field element `value`."""
    # Bit i moves to 2i, by halves. Each kept bit has one source, so this is wiring only.
    width = 2 * field.m - 1
    spread = resize(value, width)
    for level in reversed(range((field.m - 1).bit_length())):
        run = 1 << level
        mask = sum(1 << (2 * i - i % run) for i in range(field.m))
        spread = (spread | shift_left(spread, run)) & Const(mask, bitwidth=width)
    return reduce(field, spread)


def hold(name: str, enable: WireVector, value: WireVector) -> Register:
    """A register without reset that takes `value` when enabled."""
    register = Register(len(value), name)
    register.next <<= select(enable, value, register)
    return register


def delayed(
    name: str, value: WireVector, cycles: int, reset_value: int | None = None
) -> WireVector:
    """A delay line: `value` after a chain of `cycles` registers, `name_d1` and so on."""
    for cycle in range(cycles):
        register = Register(len(value), f"{name}_d{cycle + 1}", reset_value=reset_value)
        register.next <<= value
        value = register
    return value
