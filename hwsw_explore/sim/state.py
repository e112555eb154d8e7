"""The array of 64-bit words that compiled code and Python share: ports, registers and memories."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import pyrtl

from hwsw_explore.errors import DesignError
from hwsw_explore.netlist.order import Netlist
from hwsw_explore.sim.wide import split, word_count
from hwsw_explore.sim.words import WORD_BITS

NEVER_SLOT = 0
"""Always 0: what a run watches if it is to stop only at its limit."""

FAULT_SLOT = 1
"""0, or one more than the index of the fault that stopped the run."""

_MAX_MEMORY_MIB = 64


@dataclass(frozen=True)
class Table:
    """Where a memory lies.

    A RAM has a spare row after its last address, which takes the writes that are not enabled.

    Attributes:
        has_holes: It is a ROM with no data at some addresses. Each row then ends in one more word,
            which is 1 at those.
    """

    slot: int
    row_words: int
    has_holes: bool = False


class State:
    """A netlist's state before its first cycle.

    Attributes:
        slots: For each port and register by name, the index of its lowest word.
        tables: For each memory by its id, where it lies.
    """

    def __init__(self, netlist: Netlist) -> None:
        if not memories_fit(netlist.memories):
            raise DesignError(
                f"the simulator 'jit' holds at most {_MAX_MEMORY_MIB} MiB of memories; use 'pyrtl'"
            )
        self.words = array("Q", [0, 0])
        self.slots: dict[str, int] = {}
        for port in (*netlist.inputs, *netlist.outputs):
            self._add_wire(port, 0)
        for register in netlist.registers:
            self._add_wire(register, register.reset_value or 0)
        self.tables: dict[int, Table] = {
            memory.id: self._add_rom(memory)
            if isinstance(memory, pyrtl.RomBlock)
            else self._add_ram(memory)
            for memory in netlist.memories
        }

    def _add_wire(self, wire: pyrtl.WireVector, value: int) -> None:
        self.slots[wire.name] = len(self.words)
        self.words.extend(split(value, len(wire)))

    def _add_ram(self, ram: pyrtl.MemBlock) -> Table:
        table = Table(len(self.words), word_count(ram.bitwidth))
        rows = (1 << ram.addrwidth) + 1
        self.words.frombytes(bytes(rows * table.row_words * self.words.itemsize))
        return table

    def _add_rom(self, rom: pyrtl.RomBlock) -> Table:
        rows = [_rom_word(rom, address) for address in range(1 << rom.addrwidth)]
        has_holes = None in rows
        table = Table(len(self.words), word_count(rom.bitwidth) + has_holes, has_holes)
        for row in rows:
            self.words.extend(split(row or 0, rom.bitwidth))
            if has_holes:
                self.words.append(row is None)
        return table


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
