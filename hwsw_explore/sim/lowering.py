"""LLVM IR for each segment, and for the loop that calls the segments cycle after cycle."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from hwsw_explore.errors import CheckError
from hwsw_explore.sim import wide
from hwsw_explore.sim.segments import Statement
from hwsw_explore.sim.state import FAULT_SLOT
from hwsw_explore.sim.wide import BitField, Wide
from hwsw_explore.sim.words import ALL_BITS, ZERO, Word, WordCode, constant

LOOP_NAME = "simulate"

# Simulates from 1 to `limit` cycles, and returns how many. It stops after a cycle that leaves the
# word at `watch`, or the fault word, other than 0.
#
# A call list has each segment's function followed by its arguments, and ends in 0. There is one for
# even cycles and one for odd ones. A function returns where its arguments end.
LOOP = f"""\
define i64 @{LOOP_NAME}(ptr %state, ptr %first, ptr %second, i64 %limit, i64 %watch) nounwind {{
entry:
%flag.at = getelementptr i64, ptr %state, i64 %watch
%fault.at = getelementptr i64, ptr %state, i64 {FAULT_SLOT}
br label %cycle
cycle:
%before = phi i64 [0, %entry], [%done, %edge]
%calls = phi ptr [%first, %entry], [%other, %edge]
%other = phi ptr [%second, %entry], [%calls, %edge]
br label %fetch
fetch:
%at = phi ptr [%calls, %cycle], [%next, %call]
%function = load ptr, ptr %at
%ended = icmp eq ptr %function, null
br i1 %ended, label %edge, label %call
call:
%next = call ptr %function(ptr %at)
br label %fetch
edge:
%done = add i64 %before, 1
%flag = load i64, ptr %flag.at
%fault = load i64, ptr %fault.at
%event = or i64 %flag, %fault
%quiet = icmp eq i64 %event, 0
%last = select i1 %quiet, i64 %limit, i64 0
%again = icmp ult i64 %done, %last
br i1 %again, label %cycle, label %exit
exit:
ret i64 %done
}}
"""

# `optnone` keeps the fast instruction selector at every level of code generation, so that a higher
# level adds only a better register allocator. That gives most of the gain for far less time.
_FUNCTION = """\
define ptr @{name}(ptr %call) nounwind noinline optnone {{
{body}
%next = getelementptr i64, ptr %call, i64 {length}
ret ptr %next
}}
"""


def lower(name: str, body: Sequence[Statement]) -> str:
    """The LLVM function that runs a segment's body. Nothing but the body goes into it."""
    function = _FunctionWriter()
    for statement in body:
        function.add(*statement)
    lines = "\n".join(function.code.lines())
    return _FUNCTION.format(name=name, body=lines, length=function.arguments + 1)


class _FunctionWriter:
    """Turns statements on wires of any width into code on words."""

    def __init__(self) -> None:
        self.code = WordCode()
        self.arguments = 0
        self._values: list[Wide] = []
        self._widths: list[int] = []

    def add(self, operation: str, parameter: Any, width: int, operands: list[int]) -> None:
        values = [self._values[operand] for operand in operands]
        result: Wide = []
        match operation:
            case "const":
                result = list(map(constant, wide.split(parameter, width)))
            case "load":
                result = self._load(width, ZERO)
            case "m":
                result = self._load(width, values[0][0])
            case "store":
                self._store(values[0], ZERO)
            case "@":
                (address,), data, (enable,) = values
                # Writing to the spare row saves a branch, which would spill every live value.
                self._store(data, self.code.select(enable, address, constant(1 << parameter)))
            case "fault":
                self._report(values[0][0], constant(parameter))
            case _:
                result = wide.truncate(self._compute(operation, parameter, operands, values), width)
        self._values.append(result)
        self._widths.append(width)

    def _compute(
        self, operation: str, parameter: Any, operands: list[int], values: list[Wide]
    ) -> Wide:
        code, a, b = self.code, values[0], values[-1]
        match operation:
            case "w" | "r":
                return a
            case "s":
                return wide.pick(code, a, parameter)
            case "c":
                return wide.join(code, self._fields(operands))
            case "x":
                pairs = zip(b, values[1], strict=True)
                return [code.select(a[0], if_set, if_clear) for if_set, if_clear in pairs]
            case "^":
                return list(map(code.xor, a, b))
            case "&":
                return list(map(code.and_, a, b))
            case "|":
                return list(map(code.or_, a, b))
            case "~":
                return wide.invert(code, a, self._widths[operands[0]])
            case "n":
                return wide.invert(code, list(map(code.and_, a, b)), self._widths[operands[0]])
            case "=":
                return [wide.equal(code, a, b)]
            case "<":
                return [wide.less(code, a, b)]
            case ">":
                return [wide.less(code, b, a)]
            case "+":
                return wide.add(code, a, b)
            case "-":
                return wide.subtract(code, a, b)
            case "*":
                return wide.multiply(code, a, b)
        raise CheckError(f"the simulator 'jit' does not know the net type {operation!r}")

    def _fields(self, operands: list[int]) -> Iterator[BitField]:
        """A concatenation's parts, lowest first, with a sign extension's copies as one."""
        for operand, group in groupby(reversed(operands)):
            value, width, copies = self._values[operand], self._widths[operand], len(list(group))
            if width == 1:
                yield wide.repeated(self.code, value, 0, copies)
            else:
                yield from [(value, 0, width)] * copies

    def _row(self, row: Word, row_words: int) -> str:
        """A pointer to one row of the array that is the next argument."""
        self.arguments += 1
        offset = row if row_words == 1 else self.code.multiply(row, constant(row_words))
        return self.code.advance(self.code.argument(self.arguments), offset)

    def _load(self, width: int, row: Word) -> Wide:
        masks = wide.word_masks(width)
        pointer = self._row(row, len(masks))
        return [self.code.load(pointer, at, mask) for at, mask in enumerate(masks)]

    def _store(self, value: Wide, row: Word) -> None:
        pointer = self._row(row, len(value))
        for at, word in enumerate(value):
            self.code.store(pointer, at, word)

    def _report(self, happens: Word, rank: Word) -> None:
        """Raise the fault word to `rank` if the fault happens."""
        code, pointer = self.code, self._row(ZERO, 1)
        highest = code.load(pointer, 0, ALL_BITS)
        outranks = code.and_(happens, code.less(highest, rank))
        code.store(pointer, 0, code.select(outranks, rank, highest))
