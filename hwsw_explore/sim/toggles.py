"""A compiled simulator that counts, for each cycle and component, the bits that change."""

from array import array
from collections.abc import Iterable

import numpy as np
import pyrtl
from numpy.typing import NDArray

from hwsw_explore.interrupts import interruptible
from hwsw_explore.netlist.order import Netlist
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.sim.jit import JitSimulator
from hwsw_explore.sim.native import NativeCode
from hwsw_explore.sim.state import State
from hwsw_explore.sim.wide import word_count

Toggles = NDArray[np.uint32]
"""Counts of changed bits, with a row for each cycle and a column for each component."""

# An entry of a call list. Its arguments are the state, and a record of the address of the next row
# of counts followed by the words as they were a cycle ago.
_COUNTER = """\
define ptr @{name}(ptr %call) nounwind {{
%state.at = getelementptr i64, ptr %call, i64 1
%state = load ptr, ptr %state.at
%record.at = getelementptr i64, ptr %call, i64 2
%record = load ptr, ptr %record.at
%row = load ptr, ptr %record
{body}
%following = getelementptr i32, ptr %row, i64 {columns}
store ptr %following, ptr %record
%next = getelementptr i64, ptr %call, i64 3
ret ptr %next
}}
"""
_WORD = """\
%new{n}.at = getelementptr i64, ptr %state, i64 {slot}
%old{n}.at = getelementptr i64, ptr %record, i64 {n}
%new{n} = load i64, ptr %new{n}.at
%old{n} = load i64, ptr %old{n}.at
store i64 %new{n}, ptr %old{n}.at
%changed{n} = xor i64 %new{n}, %old{n}
%ones{n} = call i64 @llvm.ctpop.i64(i64 %changed{n})
%sum{n} = add i64 %ones{n}, {total}"""
_COLUMN = """\
%count{n} = trunc i64 {total} to i32
%count{n}.at = getelementptr i32, ptr %row, i64 {n}
store i32 %count{n}, ptr %count{n}.at"""
_DECLARATION = "declare i64 @llvm.ctpop.i64(i64)\n"


def probed_wires(block: TaggedBlock, netlist: Netlist) -> dict[str, list[pyrtl.WireVector]]:
    """The wires whose toggles count, by component.

    They are the registers, the pins, the ports of memories, and the wires between components.
    Each counts once: for the component that drives it, or if it is an input, for the first one.
    """
    tags = {id(net): name for net, name in block.component_of.items()}
    owners = {id(wire): tags.get(id(net), "") for net in netlist.nets for wire in net.dests}
    probed: dict[str, dict[int, pyrtl.WireVector]] = {
        name: {} for name in block.component_of.values()
    }
    owners |= dict.fromkeys(map(id, netlist.inputs), next(iter(probed), ""))
    for net in netlist.nets:
        component, is_port = tags.get(id(net), ""), net.op in "m@"
        for wire in (*net.args, *net.dests):
            if isinstance(wire, pyrtl.Const):
                continue
            owner = owners[id(wire)]
            is_pin = isinstance(wire, pyrtl.Input | pyrtl.Output)
            if is_port or is_pin or owner != component or isinstance(wire, pyrtl.Register):
                probed.setdefault(owner, {})[id(wire)] = wire
    return {name: list(wires.values()) for name, wires in probed.items() if wires}


class ToggleSimulator(JitSimulator):
    """A simulator that counts the bits of `probed_wires` that differ from the cycle before.

    Before the first cycle they are all taken as 0.

    Attributes:
        components: The names of the columns of the counts.

    >>> block = TaggedBlock()
    >>> with pyrtl.set_working_block(block, no_sanity_check=True), block.component("counter"):
    ...     count = pyrtl.Register(8)
    ...     count.next <<= count + 1
    >>> simulator = ToggleSimulator(block)
    >>> simulator.step(9)
    >>> simulator.take_toggles()[:, 0].tolist()
    [0, 1, 2, 1, 3, 1, 2, 1, 4]
    """

    def __init__(self, block: TaggedBlock, expected_cycles: int = 0) -> None:
        self._block = block
        super().__init__(block, expected_cycles)
        self._rows: Toggles = np.empty((0, len(self.components)), np.uint32)
        self._first_cycle = 0

    def step(self, cycles: int = 1) -> None:
        self._reserve(cycles)
        super().step(cycles)

    def run_until(self, output: str, limit: int) -> bool:
        self._reserve(limit)
        return super().run_until(output, limit)

    def take_toggles(self) -> Toggles:
        """The counts since the last call. Further cycles overwrite them."""
        taken, self._first_cycle = self._rows[: self.cycle - self._first_cycle], self.cycle
        return taken

    def _reserve(self, cycles: int) -> None:
        """Make room for so many more rows, and show the compiled code where they go."""
        used = self.cycle - self._first_cycle
        if used + cycles > len(self._rows):
            rows = np.empty((2 * used + cycles, len(self.components)), np.uint32)
            rows[:used] = self._rows[:used]
            self._rows = rows
        self._record[0] = self._rows.ctypes.data + used * self._rows.strides[0]

    def _lay_out(self, netlist: Netlist) -> State:
        state, probed = State(netlist), probed_wires(self._block, netlist)
        self.components = tuple(probed)
        # A wire that has a slot is stored there in every cycle.
        even, odd = (
            [list(_slots(state, wires, parity)) for wires in probed.values()] for parity in (0, 1)
        )
        self._record = array("Q", [0] * (1 + sum(map(len, even))))
        self._code = NativeCode(2, for_this_cpu=True)  # which may count bits in one instruction
        text = _DECLARATION + _counter("even", even) + _counter("odd", odd)
        self._counters = interruptible(lambda: self._code.compile(text, ["even", "odd"]))
        return state

    def _last_calls(self, parity: int, base: int) -> list[int]:
        return [self._counters[parity], base, self._record.buffer_info()[0]]


def _slots(state: State, wires: Iterable[pyrtl.WireVector], parity: int) -> Iterable[int]:
    for wire in wires:
        first = state.slots_of(wire)[parity]
        yield from range(first, first + word_count(len(wire)))


def _counter(name: str, columns: list[list[int]]) -> str:
    """The LLVM function that writes one row of counts, from the slots of each column."""
    lines, words = [], 0
    for column, slots in enumerate(columns):
        total = "0"
        for slot in slots:
            words += 1
            lines.append(_WORD.format(n=words, slot=slot, total=total))
            total = f"%sum{words}"
        lines.append(_COLUMN.format(n=column, total=total))
    return _COUNTER.format(name=name, body="\n".join(lines), columns=len(columns))
