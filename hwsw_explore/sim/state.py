"""The simulator's state: an array of 64-bit words that compiled code and Python share."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import pyrtl

from hwsw_explore.errors import DesignError
from hwsw_explore.netlist.order import Netlist
from hwsw_explore.sim.wide import split, word_count
from hwsw_explore.sim.words import WORD_BITS

NEVER_SLOT = 0
"""A word that is always 0. A run that stops only at its limit watches this one."""

FAULT_SLOT = 1
"""A word that is 0, or the highest rank among the faults that stopped the run."""

_MAX_MEMORY_MIB = 64

Fault = Exception | str
"""Why a run stopped early: an `rtl_assert`'s exception, or what else went wrong."""


class SlotPair(NamedTuple):
    """A value's slot, which is the index of its lowest word, in even cycles and in odd ones.

    The two differ for a register, which is double-buffered: a cycle reads one copy and writes the
    other, so the order of its reads and its write does not matter.
    """

    even: int
    odd: int

    def next_cycle(self) -> "SlotPair":
        return SlotPair(self.odd, self.even)


class State:
    """A netlist's ports, registers and memories, with their values before the first cycle.

    Attributes:
        wires: The slots of ports, registers and wires between segments, by `id`.
        memories: Each memory's rows, by its number. A RAM has a spare row after its last address,
            which takes the writes that are not enabled.
        holes: For a ROM that lacks data at some addresses, a table of words that are 1 there.
        faults: What can stop a run. A fault's rank is its position, counted from 1.
        assertion_ranks: The rank of each assertion, by its wire's `id`.
        hole_ranks: The rank of reading a hole, by the ROM's number.
    """

    def __init__(self, netlist: Netlist) -> None:
        if not memories_fit(netlist.memories):
            raise DesignError(
                f"the simulator 'jit' holds at most {_MAX_MEMORY_MIB} MiB of memories; use 'pyrtl'"
            )
        self.words = array("Q", [0, 0])
        self.wires: dict[int, SlotPair] = {}
        for port in (*netlist.inputs, *netlist.outputs):
            self.slots_of(port)
        for register in netlist.registers:
            words = split(register.reset_value or 0, register.bitwidth)
            self.wires[id(register)] = SlotPair(self._append(words).even, self._append(words).odd)

        # As in PyRTL, a hole outranks an assertion, and an assertion outranks the later ones.
        self.faults: list[Fault] = []
        assertions = reversed(netlist.block.rtl_assert_dict.items())
        self.assertion_ranks = {id(wire): self._rank(exception) for wire, exception in assertions}
        self.hole_ranks: dict[int, int] = {}
        self.holes: dict[int, SlotPair] = {}
        self.memories: dict[int, SlotPair] = {
            memory.id: self._add_rom(memory)
            if isinstance(memory, pyrtl.RomBlock)
            else self._append([0] * ((1 << memory.addrwidth) + 1) * word_count(memory.bitwidth))
            for memory in reversed(netlist.memories)
        }

    def slots_of(self, wire: pyrtl.WireVector) -> SlotPair:
        """Where a wire's value is kept. Words are allocated on first use."""
        if id(wire) not in self.wires:
            self.wires[id(wire)] = self._append([0] * word_count(wire.bitwidth))
        return self.wires[id(wire)]

    def _append(self, words: Iterable[int]) -> SlotPair:
        slot = len(self.words)
        self.words.extend(words)
        return SlotPair(slot, slot)

    def _rank(self, fault: Fault) -> int:
        self.faults.append(fault)
        return len(self.faults)

    def _add_rom(self, rom: pyrtl.RomBlock) -> SlotPair:
        rows = [_rom_word(rom, address) for address in range(1 << rom.addrwidth)]
        if None in rows:
            self.holes[rom.id] = self._append(row is None for row in rows)
            fault = f"RomBlock {rom.name!r} was read where it has no data"
            self.hole_ranks[rom.id] = self._rank(fault)
        return self._append(word for row in rows for word in split(row or 0, rom.bitwidth))


def memories_fit(memories: Iterable[pyrtl.MemBlock]) -> bool:
    """Whether the memories are small enough to be laid out whole. PyRTL's own are sparse."""
    words: int = sum(word_count(memory.bitwidth) << memory.addrwidth for memory in memories)
    return words * WORD_BITS // 8 <= _MAX_MEMORY_MIB << 20


def _rom_word(rom: pyrtl.RomBlock, address: int) -> int | None:
    try:
        # PyRTL's own reader, so that lists, dictionaries, functions and padding mean the same.
        return int(rom._get_read_data(address))
    except pyrtl.PyrtlError:
        return None
