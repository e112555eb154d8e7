"""Logic for a small function that is given as a table."""

from collections.abc import Sequence
from functools import cache

from pyrtl import Const, WireVector, concat_list, select


def table_logic(inputs: Sequence[WireVector], rows: Sequence[int], bits: int) -> WireVector:
    """The row that the one-bit `inputs` name, the lowest first. Missing rows repeat the others.

    It is a binary decision diagram, so equal parts of the table are built once.
    """
    rows = [rows[number % len(rows)] for number in range(1 << len(inputs))]

    @cache
    def logic(column: tuple[int, ...]) -> WireVector:
        half = len(column) // 2
        low, high = column[:half], column[half:]
        if len(set(column)) == 1:
            return Const(column[0], 1)
        if low == high:
            return logic(low)
        line = inputs[half.bit_length() - 1]
        if not any(low):
            return line if all(high) else line & logic(high)
        if not any(high):
            return ~line if all(low) else ~line & logic(low)
        if all(a != b for a, b in zip(low, high, strict=True)):
            return line ^ logic(low)
        return select(line, logic(high), logic(low))

    return concat_list([logic(tuple(row >> bit & 1 for row in rows)) for bit in range(bits)])
