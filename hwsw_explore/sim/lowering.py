"""From a netlist to the LLVM IR of a function that simulates it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import pyrtl

from hwsw_explore.errors import CheckError
from hwsw_explore.netlist.order import Netlist
from hwsw_explore.sim import wide
from hwsw_explore.sim.state import FAULT_SLOT, State, Table
from hwsw_explore.sim.wide import Field, Wide
from hwsw_explore.sim.words import ONE, ZERO, Word, WordCode, constant

FUNCTION_NAME = "simulate"

# Simulates from 1 to `limit` cycles, and returns how many. It stops after a cycle that leaves the
# word at `watch`, or the fault word, other than 0.
#
# `optnone` keeps the fast instruction selector at every level of code generation, so that a higher
# level adds only a better register allocator. That gives most of the gain for far less time.
_FUNCTION = """\
define i64 @{name}(ptr %state, i64 %limit, i64 %watch) nounwind noinline optnone {{
entry:
br label %cycle
cycle:
%before = phi i64 [0, %entry], [%done, %cycle]
{body}
%done = add i64 %before, 1
%flag.at = getelementptr i64, ptr %state, i64 %watch
%flag = load i64, ptr %flag.at
%fault.at = getelementptr i64, ptr %state, i64 {fault_slot}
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

Fault = Exception | str
"""Why a run stopped early: an `rtl_assert`'s exception, or what else went wrong."""


@dataclass(frozen=True)
class Lowered:
    """LLVM IR, with the faults that its code can report."""

    text: str
    faults: tuple[Fault, ...]


def lower(netlist: Netlist, state: State) -> Lowered:
    cycle = _Cycle(state)
    for net in netlist.nets:
        cycle.add_net(net)
    for wire, exception in netlist.block.rtl_assert_dict.items():
        cycle.add_assertion(wire, exception)
    body = "\n".join(cycle.finish())
    text = _FUNCTION.format(name=FUNCTION_NAME, body=body, fault_slot=FAULT_SLOT)
    return Lowered(text, tuple(cycle.faults))


class _Cycle:
    """The code of one clock cycle, built from nets in the netlist's order."""

    def __init__(self, state: State) -> None:
        self.faults: list[Fault] = []
        self._state = state
        self._code = WordCode()
        self._values: dict[int, Wide] = {}
        self._fault_number = ZERO

    def add_net(self, net: pyrtl.LogicNet) -> None:
        arguments = list(map(self._value, net.args))
        if net.op == "@":
            self._write_memory(net.op_param[1], *arguments)
            return
        (wire,) = net.dests
        value = wide.truncate(self._operate(net, arguments), wire.bitwidth)
        if net.op == "r":
            self._value(wire)  # later nets need the old value, so load it before it is overwritten
            self._store(wire, value)
        else:
            self._values[id(wire)] = value
            if isinstance(wire, pyrtl.Output):
                self._store(wire, value)

    def add_assertion(self, wire: pyrtl.Output, exception: Exception) -> None:
        self._add_fault(self._code.xor(self._value(wire)[0], ONE), exception)

    def finish(self) -> list[str]:
        self._code.store(FAULT_SLOT, self._fault_number)
        return self._code.lines()

    def _operate(self, net: pyrtl.LogicNet, arguments: list[Wide]) -> Wide:
        code, a, b = self._code, arguments[0], arguments[-1]
        match net.op:
            case "w" | "r":
                return a
            case "s":
                return wide.pick(code, a, net.op_param)
            case "c":
                return wide.join(code, self._fields(net.args))
            case "x":
                pairs = zip(arguments[2], arguments[1], strict=True)
                return [code.select(a[0], if_set, if_clear) for if_set, if_clear in pairs]
            case "^":
                return list(map(code.xor, a, b))
            case "&":
                return list(map(code.and_, a, b))
            case "|":
                return list(map(code.or_, a, b))
            case "~":
                return wide.invert(code, a, len(net.args[0]))
            case "n":
                return wide.invert(code, list(map(code.and_, a, b)), len(net.args[0]))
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
            case "m":
                return self._read_memory(net.op_param[1], a)
        raise CheckError(f"the simulator 'jit' does not know the net type {net.op!r}")

    def _value(self, wire: pyrtl.WireVector) -> Wide:
        value = self._values.get(id(wire))
        if value is None:
            if isinstance(wire, pyrtl.Const):
                value = list(map(constant, wide.split(wire.val, wire.bitwidth)))
            else:
                value = self._load(self._state.slots[wire.name], wire.bitwidth)
            self._values[id(wire)] = value
        return value

    def _fields(self, wires: tuple[pyrtl.WireVector, ...]) -> Iterator[Field]:
        """A concatenation's parts, lowest first, with a sign extension's copies as one."""
        for key, group in groupby(reversed(wires), id):
            copies = list(group)
            value, width = self._values[key], copies[0].bitwidth
            if width == 1:
                yield wide.repeated(self._code, value, 0, len(copies))
            else:
                yield from [(value, 0, width)] * len(copies)

    def _load(self, slot: int, width: int, offset: Word = ZERO) -> Wide:
        masks = wide.word_masks(width)
        return [self._code.load(at, mask, offset) for at, mask in enumerate(masks, slot)]

    def _store(self, wire: pyrtl.WireVector, value: Wide) -> None:
        for slot, word in enumerate(value, self._state.slots[wire.name]):
            self._code.store(slot, word)

    def _row_offset(self, table: Table, row: Word) -> Word:
        return row if table.row_words == 1 else self._code.multiply(row, constant(table.row_words))

    def _read_memory(self, memory: pyrtl.MemBlock, address: Wide) -> Wide:
        table = self._state.tables[memory.id]
        offset = self._row_offset(table, address[0])
        if table.has_holes:
            is_hole = self._code.load(table.slot + table.row_words - 1, 1, offset)
            self._add_fault(is_hole, f"RomBlock {memory.name!r} was read where it has no data")
        return self._load(table.slot, memory.bitwidth, offset)

    def _write_memory(
        self, memory: pyrtl.MemBlock, address: Wide, data: Wide, enable: Wide
    ) -> None:
        # Writing to the spare row saves a branch, which would spill every live value.
        table = self._state.tables[memory.id]
        row = self._code.select(enable[0], address[0], constant(1 << memory.addrwidth))
        offset = self._row_offset(table, row)
        for slot, word in enumerate(data, table.slot):
            self._code.store(slot, word, offset)

    def _add_fault(self, happens: Word, fault: Fault) -> None:
        self.faults.append(fault)
        # Of several in one cycle the first is reported, as in PyRTL.
        is_first = self._code.and_(happens, self._code.equal(self._fault_number, ZERO))
        number = constant(len(self.faults))
        self._fault_number = self._code.select(is_first, number, self._fault_number)
