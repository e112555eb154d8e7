"""A digit as one byte of the C: its row, above its entry, above its select bit."""

from typing import NamedTuple

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.flow import Digit
from hwsw_explore.ir.program import Program


class DigitByte(NamedTuple):
    """The byte of a program with so many rows in its loop and entries in its table.

    >>> DigitByte(rows=2, entries=4).code(Digit(row=1, select=1, entry=2))
    13
    """

    rows: int
    entries: int

    @classmethod
    def of(cls, program: Program) -> "DigitByte":
        byte = cls(len(program.rows), program.entries)
        if byte.rows << byte.row_shift > 256:
            raise InfeasibleError(
                f"firmware holds a digit in one byte, and {byte.rows} rows with {byte.entries}"
                " entries do not fit. The built-in methods work"
            )
        return byte

    @property
    def has_entry(self) -> bool:
        return self.entries > 1

    @property
    def row_shift(self) -> int:
        return 1 + (self.entries - 1).bit_length()

    def code(self, digit: Digit) -> int:
        return digit.row << self.row_shift | digit.entry * self.has_entry << 1 | digit.select

    def arguments(self, digit: Digit) -> tuple[int, ...]:
        """Those of the macro that `macro` defines."""
        return digit[: 2 + self.has_entry]

    def macro(self) -> str:
        """The definition of `NAME_DIGIT`."""
        if not self.has_entry:
            return "#define ${NAME}_DIGIT(row, select) ((row) << 1 | (select))"
        # As a sum, so that too large an entry carries into a row that does not exist.
        return (
            "/* A row or an entry that the method does not have gives that status too. */\n"
            f"#define ${{NAME}}_TABLE_ENTRIES {self.entries}\n"
            "#define ${NAME}_DIGIT(row, select, entry)"
            f" (((row) << {self.row_shift}) + ((entry) << 1 | (select)))"
        )

    def entry(self, byte: str) -> str:
        """The C expression for the entry in a byte."""
        return f"(uint8_t)({byte} >> 1 & {(1 << self.row_shift - 1) - 1})"

    def faults(self, byte: str) -> list[str]:
        """The C tests for a byte that names no entry of a table."""
        if not self.has_entry:
            return []
        end, full = self.rows << self.row_shift, self.entries == 1 << self.row_shift - 1
        tests = [f"{byte} >= {end}"] * (end < 256)
        return tests + [f"{self.entry(byte)} >= {self.entries}"] * (not full)
