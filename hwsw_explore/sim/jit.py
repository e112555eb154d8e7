"""The simulator `jit`: the netlist compiled to machine code, with the loop over cycles inside."""

from array import array
from operator import index

import pyrtl

from hwsw_explore.errors import CheckError
from hwsw_explore.netlist.order import Netlist, read_netlist
from hwsw_explore.sim.base import Simulator
from hwsw_explore.sim.code_cache import code_cache
from hwsw_explore.sim.segments import cut
from hwsw_explore.sim.state import FAULT_SLOT, NEVER_SLOT, State
from hwsw_explore.sim.wide import split, word_count
from hwsw_explore.sim.words import WORD_BITS

# Python handles Ctrl-C only between calls into compiled code. This many LLVM instructions take
# about a tenth of a second, so the larger a design is, the fewer cycles a call simulates.
_INSTRUCTIONS_PER_CALL = 1 << 27

# Level 1 makes the code up to three times as fast. That repaid its compile time after 40k to 260k
# cycles in coprocessors of 83 to 571 bits.
_OPTIMISE_FROM_CYCLES = 100_000


class JitSimulator(Simulator):
    """A simulator that compiles the netlist with LLVM: slower to set up than PyRTL, and far faster.

    Args:
        block: The circuit. It is not changed.
        expected_cycles: Decides how hard LLVM works on the code. Results do not depend on it.
    """

    name = "jit"

    def __init__(self, block: pyrtl.Block, expected_cycles: int = 0) -> None:
        netlist = read_netlist(block)
        super().__init__(netlist)
        is_long = expected_cycles >= _OPTIMISE_FROM_CYCLES
        state = self._lay_out(netlist)
        # A long run repays compiling the whole, which keeps more values in CPU registers.
        segments = cut(netlist, state, by_component=not is_long)
        self._cache = code_cache(int(is_long))  # the machine code lives as long as this does
        functions = self._cache.functions([segment.body for segment in segments])
        self._loop = self._cache.loop
        instructions = sum(function.instructions for function in functions)
        self._cycles_per_call = max(1, _INSTRUCTIONS_PER_CALL // max(1, instructions))

        self._faults = state.faults
        self._words = memoryview(state.words)  # a view also stops the array from moving
        base, size = state.words.buffer_info()[0], state.words.itemsize
        self._call_lists = array("Q"), array("Q")
        for parity, calls in enumerate(self._call_lists):
            for function, segment in zip(functions, segments, strict=True):
                calls.append(function.address)
                calls.extend([base + size * slots[parity] for slots in segment.arguments])
            calls.extend([*self._last_calls(parity, base), 0])
        even, odd = (calls.buffer_info()[0] for calls in self._call_lists)
        self._addresses = (base, even, odd), (base, odd, even)
        self._inputs, self._outputs = (
            {port.name: (state.slots_of(port).even, port.bitwidth) for port in ports}
            for ports in (netlist.inputs, netlist.outputs)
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
            self.cycle += self._loop(*self._addresses[self.cycle & 1], cycles, NEVER_SLOT)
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
        if not self._closed:
            del self._cache
        super().close()

    def _lay_out(self, netlist: Netlist) -> State:
        return State(netlist)

    def _last_calls(self, parity: int, base: int) -> list[int]:
        """Further entries of the call list of even or odd cycles. The state lies at `base`."""
        return []

    def _run(self, limit: int, watch: int) -> bool:
        self._check_run(limit)
        end = self.cycle + index(limit)
        while self.cycle < end:
            cycles = min(end - self.cycle, self._cycles_per_call)
            self.cycle += self._loop(*self._addresses[self.cycle & 1], cycles, watch)
            if self._words[FAULT_SLOT]:
                raise self._fault()
            if self._words[watch]:
                return True
        return False

    def _fault(self) -> Exception:
        self.cycle -= 1  # the cycle that failed does not count
        fault = self._faults[self._words[FAULT_SLOT] - 1]
        self._words[FAULT_SLOT] = 0
        return CheckError(f"cycle {self.cycle}: {fault}") if isinstance(fault, str) else fault
