"""Choosing a simulator for a run."""

import pyrtl

from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.sim.base import Simulator
from hwsw_explore.sim.interpreted import InterpretedSimulator
from hwsw_explore.sim.state import memories_fit
from hwsw_explore.sim.wide import word_count

SIMULATORS = ("auto", "pyrtl", "jit")

# Microseconds, fitted once to coprocessors of 83 to 571 bits. Only their ratios matter. Nothing is
# timed at run time, because the same input must give the same choice on every machine.
_PYRTL_SETUP_PER_NET = 30
_PYRTL_PER_CYCLE = 10
_PYRTL_PER_NET_AND_CYCLE = 0.05
_JIT_SETUP = 10_000  # with a share of importing llvmlite
_JIT_SETUP_PER_WIRE_WORD = 20
_JIT_SETUP_PER_ROM_ROW = 4


def make_simulator(
    block: pyrtl.Block, choice: str = "auto", expected_cycles: int = 10_000
) -> Simulator:
    """A simulator of `block`.

    Args:
        block: The circuit. It is not changed.
        choice: One of `SIMULATORS`. "auto" takes the one that should finish the run first.
        expected_cycles: Roughly how long the run is. It affects only the speed, and is no limit.

    >>> block = pyrtl.Block()
    >>> with pyrtl.set_working_block(block, no_sanity_check=True):
    ...     total, out = pyrtl.Register(8), pyrtl.Output(8, "out")
    ...     total.next <<= total + pyrtl.Input(8, "step")
    ...     out <<= total
    >>> with make_simulator(block) as simulator:
    ...     simulator.drive(step=3)
    ...     simulator.step(5)
    ...     simulator.read("out")
    12
    """
    if choice not in SIMULATORS:
        raise DesignError(unknown_name("simulator", choice, SIMULATORS))
    if choice == "jit" or (choice == "auto" and _jit_is_faster(block, expected_cycles)):
        from hwsw_explore.sim.jit import JitSimulator  # llvmlite takes a while to import

        return JitSimulator(block, expected_cycles)
    return InterpretedSimulator(block)


def _jit_is_faster(block: pyrtl.Block, cycles: int) -> bool:
    memories = {net.op_param[1] for net in block.logic if net.op in "m@"}
    if not memories_fit(memories):
        return False
    rom_rows: int = sum(1 << rom.addrwidth for rom in memories if isinstance(rom, pyrtl.RomBlock))
    wire_words = sum(word_count(wire.bitwidth) for net in block.logic for wire in net.dests)
    jit = _JIT_SETUP + _JIT_SETUP_PER_WIRE_WORD * wire_words + _JIT_SETUP_PER_ROM_ROW * rom_rows

    nets = len(block.logic)
    per_cycle = _PYRTL_PER_CYCLE + _PYRTL_PER_NET_AND_CYCLE * nets
    return jit < _PYRTL_SETUP_PER_NET * nets + per_cycle * cycles
