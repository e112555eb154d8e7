"""Choosing a simulator for a run."""

import pyrtl

from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.sim.base import Simulator
from hwsw_explore.sim.interpreted import InterpretedSimulator

SIMULATORS = ("auto", "pyrtl", "jit")


def make_simulator(
    block: pyrtl.Block, choice: str = "auto", expected_cycles: int = 10_000
) -> Simulator:
    """A simulator of `block`. `expected_cycles` affects only the speed, and is not a limit."""
    if choice not in SIMULATORS:
        raise DesignError(unknown_name("simulator", choice, SIMULATORS))
    if choice == "jit":
        raise DesignError("the simulator 'jit' is not available yet")
    return InterpretedSimulator(block)
