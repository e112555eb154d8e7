"""The simulator `jit`: the netlist compiled to machine code, with the loop over cycles inside."""

from ctypes import CFUNCTYPE, c_uint64, c_void_p
from operator import index

import pyrtl

from hwsw_explore.errors import CheckError
from hwsw_explore.interrupts import interruptible
from hwsw_explore.netlist.order import read_netlist
from hwsw_explore.sim.base import Simulator
from hwsw_explore.sim.lowering import FUNCTION_NAME, lower
from hwsw_explore.sim.native import NativeCode
from hwsw_explore.sim.state import FAULT_SLOT, NEVER_SLOT, State
from hwsw_explore.sim.wide import split, word_count
from hwsw_explore.sim.words import WORD_BITS

_SIGNATURE = CFUNCTYPE(c_uint64, c_void_p, c_uint64, c_uint64)

# Python handles Ctrl-C only between calls into compiled code. This many LLVM instructions take
# about a tenth of a second, so the larger a design is, the fewer cycles a call simulates.
_INSTRUCTIONS_PER_CALL = 1 << 27

# Level 1 makes the code up to three times as fast. That repaid its compile time after 40k to 260k
# cycles in coprocessors of 83 to 571 bits.
_OPTIMISE_FROM_CYCLES = 100_000


class JitSimulator(Simulator):
    """Slower to set up than the interpreted simulator, and far faster to run.

    Args:
        block: The circuit. It is not changed.
        expected_cycles: Decides how hard LLVM works on the code. Results do not depend on it.
    """

    name = "jit"

    def __init__(self, block: pyrtl.Block, expected_cycles: int = 0) -> None:
        netlist = read_netlist(block)
        super().__init__(netlist)
        state = State(netlist)
        lowered = lower(netlist, state)
        level = 1 if expected_cycles >= _OPTIMISE_FROM_CYCLES else 0
        self._code = interruptible(lambda: NativeCode(lowered.text, level))
        self._simulate = _SIGNATURE(self._code.address(FUNCTION_NAME))
        self._faults = lowered.faults
        self._cycles_per_call = max(1, _INSTRUCTIONS_PER_CALL // lowered.text.count("\n"))
        self._words = memoryview(state.words)  # a view also stops the array from moving
        self._address = state.words.buffer_info()[0]
        self._inputs, self._outputs = (
            {name: (state.slots[name], width) for name, width in widths.items()}
            for widths in (self._input_widths, self._output_widths)
        )

    def drive(self, /, **inputs: int) -> None:
        for name, value in inputs.items():
            port = self._inputs.get(name)
            if port is None or value >> port[1]:
                raise self._drive_error(name, value)
            slot, width = port
            if width <= WORD_BITS:
                self._words[slot] = value
            else:
                for at, word in enumerate(split(index(value), width), slot):
                    self._words[at] = word

    def step(self, cycles: int = 1) -> None:
        if 0 < cycles <= self._cycles_per_call and not self._closed:  # a bus driver's inner loop
            self.cycle += self._simulate(self._address, cycles, NEVER_SLOT)
            if self._words[FAULT_SLOT]:
                raise self._fault()
        else:
            self._run(cycles, NEVER_SLOT)

    def read(self, output: str) -> int:
        port = self._outputs.get(output)
        if port is None or not self.cycle:
            raise self._read_error(output)
        slot, width = port
        if width <= WORD_BITS:
            return self._words[slot]
        value = 0
        for word in reversed(self._words[slot : slot + word_count(width)]):
            value = value << WORD_BITS | word
        return value

    def run_until(self, output: str, limit: int) -> bool:
        self._check_flag(output)
        return self._run(limit, self._outputs[output][0])

    def close(self) -> None:
        super().close()
        self._code.close()

    def _run(self, limit: int, watch: int) -> bool:
        self._check_run(limit)
        end = self.cycle + index(limit)
        while self.cycle < end:
            cycles = min(end - self.cycle, self._cycles_per_call)
            self.cycle += self._simulate(self._address, cycles, watch)
            if self._words[FAULT_SLOT]:
                raise self._fault()
            if self._words[watch]:
                return True
        return False

    def _fault(self) -> Exception:
        self.cycle -= 1  # the cycle that failed does not count
        fault = self._faults[self._words[FAULT_SLOT] - 1]
        return CheckError(f"cycle {self.cycle}: {fault}") if isinstance(fault, str) else fault
