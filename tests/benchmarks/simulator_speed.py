"""Four simulators side by side, each from the same netlist to a checked answer.

The same driver plays the host's program on each. Times are CPU seconds, compilers included.
It needs Verilator, make, gcc and g++.
"""

import ctypes
import resource
import statistics
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pyrtl

from hwsw_explore import Design
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.figures import scalar_timeline
from hwsw_explore.evaluation.inputs import choose_scalar
from hwsw_explore.evaluation.verify import verify
from hwsw_explore.netlist.order import read_netlist
from hwsw_explore.netlist.verilog.names import CLOCK, RESET
from hwsw_explore.netlist.verilog.writer import to_verilog
from hwsw_explore.rtl.top import DONE, generate
from hwsw_explore.sim.base import Simulator
from hwsw_explore.sim.code_cache import clear_code_caches
from hwsw_explore.sim.select import make_simulator
from tests.benchmarks.harness import at_least, few, finish

DESIGNS = [
    {"multipliers": 2, "digit": 28},
    {"multipliers": 1, "digit": 3},
    {"multipliers": 1, "digit": 1, "squarers": 0},
]

HARNESS = """
#include "Vcoprocessor.h"
static Vcoprocessor *top;
extern "C" void start() {{
    top = new Vcoprocessor(new VerilatedContext);
    top->{reset} = 1;
    top->{clock} = 0; top->eval();
    top->{clock} = 1; top->eval();
    top->{reset} = 0;
}}
extern "C" int run(const uint64_t *in, uint64_t *out, int limit, int watch) {{
    {drive}
    for (int cycle = 1; cycle <= limit; cycle++) {{
        top->{clock} = 0; top->eval();
        {sample}
        top->{clock} = 1; top->eval();
        if (watch >= 0 && out[watch]) return cycle;
    }}
    return limit;
}}
"""


class Verilator(Simulator):
    """Built as a library, with the loop over cycles in C++."""

    name = "verilator"

    def __init__(self, block):
        super().__init__(read_netlist(block))
        self.inputs, self.outputs = list(self._input_widths), list(self._output_widths)
        harness = HARNESS.format(
            clock=CLOCK,
            reset=RESET,
            drive=" ".join(f"top->{name} = in[{n}];" for n, name in enumerate(self.inputs)),
            sample=" ".join(f"out[{n}] = top->{name};" for n, name in enumerate(self.outputs)),
        )
        with TemporaryDirectory() as folder:
            Path(folder, "coprocessor.v").write_text(to_verilog(block))
            Path(folder, "harness.cpp").write_text(harness)
            command = "verilator --cc --exe --build -O3 -CFLAGS -fPIC -LDFLAGS -shared -o model.so"
            subprocess.run(
                [*command.split(), "coprocessor.v", "harness.cpp"],
                cwd=folder,
                check=True,
                stdout=subprocess.DEVNULL,
            )
            self.model = ctypes.CDLL(str(Path(folder, "obj_dir/model.so")))
        self.driven = (ctypes.c_uint64 * len(self.inputs))()
        self.sampled = (ctypes.c_uint64 * len(self.outputs))()
        self.model.start()

    def drive(self, /, **inputs):
        for name, value in inputs.items():
            self.driven[self.inputs.index(name)] = value

    def step(self, cycles=1):
        self.cycle += self.model.run(self.driven, self.sampled, cycles, -1)

    def read(self, output):
        return self.sampled[self.outputs.index(output)]

    def run_until(self, output, limit):
        self.cycle += self.model.run(self.driven, self.sampled, limit, self.outputs.index(output))
        return bool(self.read(output))


class Compiled(Simulator):
    """PyRTL's CompiledSimulation, at its best: the long wait is a single call."""

    name = "compiled"

    def __init__(self, block):
        super().__init__(read_netlist(block))
        self.inputs = dict.fromkeys(self._input_widths, 0)
        with pyrtl.set_working_block(block, no_sanity_check=True):
            tracer = pyrtl.SimulationTrace(list(block.wirevector_subset(pyrtl.Output)))
            self.simulation = pyrtl.CompiledSimulation(tracer, block=block)

    def drive(self, /, **inputs):
        self.inputs |= inputs

    def step(self, cycles=1):
        # Only a call of one cycle records the right outputs.
        for count in filter(None, (cycles - 1, 1) if cycles else ()):
            self.simulation.run([self.inputs] * count)
        self.cycle += cycles

    def read(self, output):
        return self.simulation.inspect(output)

    def run_until(self, output, limit):
        for cycles in [limit] if output == DONE else (1 for _ in range(limit)):
            self.step(cycles)
            if self.read(output):
                return True
        return False


def cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def compare(knobs):
    built = build(Design(curve="B-163", **knobs))
    point, block = built.resolved.curve.base, generate(built.coprocessor)
    scalar = choose_scalar(built, None, point)
    expected = scalar_timeline(built, scalar)

    def seconds(start):
        before = cpu_seconds()
        found = verify(built, scalar, point, expected, start(block))
        assert found["verified"], found
        return cpu_seconds() - before

    def ours(block):
        clear_code_caches()  # the others compile the whole design too
        return make_simulator(block, "auto", expected.total)

    seconds(ours)  # imports llvmlite, and works out the group law's answer for all that follow
    times = {
        "auto": statistics.median(seconds(ours) for _ in range(5)),
        "Verilator": seconds(Verilator),
        "FastSimulation": seconds(lambda block: make_simulator(block, "pyrtl")),
        "CompiledSimulation": seconds(Compiled),
    }
    ratios = {name: time / times["auto"] for name, time in times.items()}
    cells = (f"{name} {time:.3f} s ({ratios[name]:.0f}x)" for name, time in times.items())
    print(f"{expected.total:,} cycles: {', '.join(cells)}", flush=True)
    return ratios


def main():
    ratios = [compare(knobs) for knobs in few(DESIGNS, 1)]
    finish(
        [
            at_least("times Verilator's speed", min(each["Verilator"] for each in ratios), 20),
            at_least("times FastSimulation's, on the longest", ratios[-1]["FastSimulation"], 50),
        ]
    )


if __name__ == "__main__":
    main()
