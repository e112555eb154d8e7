"""A scripted bus master for a core's exported Verilog in Icarus, reset included."""

import subprocess
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from pyrtl import Input, Output

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.host_program import Command, Send
from hwsw_explore.host.driver import constant_cells
from hwsw_explore.netlist.verilog.writer import to_verilog
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.top import generate
from tests.support.tools import require


class Script:
    """The inputs of each cycle, written down by a bus master that takes it for a simulator."""

    def __init__(self, built):
        self.built, self.core = built, built.coprocessor
        self.layout, self.bus = self.core.address_map, self.core.machine.bus
        self.protocol = BUSES[self.bus.kind]
        self.stride = self.protocol.stride(self.bus.width)
        self.block = generate(self.core)
        ports = sorted((wire.name, len(wire)) for wire in self.block.wirevector_subset(Input))
        self.inputs = dict([("rst", 1), *ports])
        self.cycles, self.reads = [], {}
        self.reset()

    def drive(self, **inputs):
        self.pins |= inputs

    def step(self, cycles=1):
        self.cycles += [dict(self.pins)] * cycles

    def run_until(self, pin, _):
        early = {"PREADY": 1, "AWREADY": 1, "ARREADY": 1}.get(pin, self.bus.cycles - 1)
        self.step(self.bus.cycles - early)
        return True

    def read(self, _):
        return 0

    def reset(self):
        self.pins = dict.fromkeys(self.inputs, 0)
        self.cycles.append(self.pins | {"rst": 1})
        self.master = self.protocol.master(self.core, self)

    def set_up(self):
        cells = dict(constant_cells(self.built.system.host, self.built.constants))
        for step in self.built.system.host.setup:
            assert isinstance(step, Command | Send)
            self.master.write(
                step.window, cells[step.cell] if isinstance(step, Send) else step.value
            )

    def write_point(self, point):
        for window, value in zip(self.built.recipe.program.inputs, point, strict=False):
            self.master.write(window, value)

    def start(self, scalar=None, digits=None):
        """Returns the cycles of the run."""
        if digits is None:
            digits = self.built.method.recode(scalar or 0)
        if scalar is not None:
            for window, value in self.core.digits.contents(scalar, digits).items():
                self.master.write(window, value)
        self.master.write(names.START, 1)
        return self.built.system.run_cycles(digits)

    def run(self, *arguments):
        self.step(self.start(*arguments))

    def address(self, window, chunk):
        return (window << self.layout.chunk_bits | chunk) * self.stride

    def read_everything(self, label):
        """Every address that the slave decodes, and one window beyond them."""
        windows = 1 << self.layout.window_bits
        windows += self.bus.kind == "ports"
        for window, chunk in product(range(windows), range(1 << self.layout.chunk_bits)):
            if self.protocol.is_mapped:
                self.master.transfer(self.address(window, chunk), 0, 0)
            else:
                self.master._strobe ^= 1
                self.drive(address=window, instruction=self.master._strobe | 4 * (chunk == 0))
                self.step(self.bus.cycles)
            self.reads[label, window, chunk] = len(self.cycles) - 1

    def meddle(self, rng, cycles, writing):
        """Random pins, with no regard for the protocol. Half of them address the status."""
        for _ in range(cycles):
            pins = {name: rng.getrandbits(bits) for name, bits in self.inputs.items()}
            window = rng.choice([0, rng.randrange(len(self.layout.windows))])
            address = self.address(window, rng.getrandbits(self.layout.chunk_bits))
            if self.bus.kind == "apb":
                pins |= {"PADDR": address, "PWRITE": pins["PWRITE"] & writing}
            elif self.bus.kind == "axi-lite":
                pins |= {"AWADDR": address, "ARADDR": address, "WVALID": pins["WVALID"] & writing}
                pins["WSTRB"] = (1 << self.stride) - 1
            else:
                pins |= {"address": window, "instruction": pins["instruction"] & (5 | 2 * writing)}
            self.cycles.append(pins | {"rst": 0})

    def settle(self):
        """After meddling: a transfer may be left half made."""
        self.drive(**{name: 1 for name in ("BREADY", "RREADY") if name in self.inputs})
        self.drive(**{name: 0 for name in ("address", "PSEL") if name in self.inputs})
        if self.bus.kind == "ports":
            self.drive(instruction=self.master._strobe)
        self.step(self.bus.cycles + 1)

    def trace(self, watched=()):
        """The outputs of each cycle, and the `watched` registers, as text."""
        require("iverilog")
        shown = sorted(wire.name for wire in self.block.wirevector_subset(Output)) + list(watched)
        vectors = (
            "".join(f"{c[n]:0{bits}b}" for n, bits in self.inputs.items()) for c in self.cycles
        )
        bench = f"""module bench;
            reg clk = 0;
            {"".join(f"reg [{bits - 1}:0] {name};" for name, bits in self.inputs.items())}
            reg [{sum(self.inputs.values()) - 1}:0] script [1:{len(self.cycles)}];
            integer at;
            coprocessor core (.clk(clk), {", ".join(f".{n}({n})" for n in self.inputs)});
            initial begin
              $readmemb("script.txt", script);
              for (at = 1; at <= {len(self.cycles)}; at = at + 1) begin
                {{{", ".join(self.inputs)}}} = script[at];
                #1 $display("{"%0h " * len(shown)}", {", ".join(f"core.{n}" for n in shown)});
                clk = 1; #1 clk = 0;
              end
            end
            endmodule"""
        files = {
            "bench.v": bench,
            "core.v": to_verilog(self.block),
            "script.txt": "\n".join(vectors),
        }
        with TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text)
            subprocess.run(["iverilog", "bench.v", "core.v"], cwd=folder, check=True)
            lines = subprocess.check_output(["vvp", "a.out"], cwd=folder, text=True).splitlines()
        return [dict(zip(shown, line.split(), strict=True)) for line in lines]

    def found(self, trace, label):
        """What `read_everything` got that is not zero, by window, with the chunks beyond it.

        The interrupt's two bits are left out.
        """
        port, values = self.protocol.read_data, {}
        windows = dict(enumerate(window.name for window in self.layout.windows))
        for (each, window, chunk), cycle in self.reads.items():
            if each == label and (data := int(trace[cycle][port], 16)):
                name = windows.get(window, window)
                values[name] = values.get(name, 0) | data << chunk * self.bus.width
        for name in (names.INTERRUPT_ENABLE, names.INTERRUPT_PENDING):
            assert values.pop(name, 0) in (0, 1)
        return values
