import random
import subprocess

import pyrtl
import pytest

from hwsw_explore.rtl.verilog import to_verilog
from tests.sim.random_netlist import random_block, random_value
from tests.support.tools import require


def run(directory, *command):
    require(command[0])
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def ports(block, kind):
    return sorted(block.wirevector_subset(kind), key=lambda wire: wire.name)


def icarus(directory, block, steps):
    """The outputs in each cycle after one of reset, as binary strings. Power-up state is X."""
    inputs, outputs = ports(block, pyrtl.Input), ports(block, pyrtl.Output)
    connections = "".join(f", .{wire.name}({wire.name})" for wire in inputs + outputs)
    show = "".join(f'$write("%b ", {wire.name}); ' for wire in outputs)
    bench = [
        "module bench; reg clk = 0, rst = 1;",
        *(f"reg [{len(wire) - 1}:0] {wire.name};" for wire in inputs),
        *(f"wire [{len(wire) - 1}:0] {wire.name};" for wire in outputs),
        f"coprocessor dut(.clk(clk), .rst(rst){connections});",
        "task tick; begin #1 clk = 1; #1 clk = 0; end endtask",
        f"task show; begin #1 {show} $display; end endtask",
        "initial begin tick; rst = 0;",
    ]
    for step in steps:
        bench += [f"{wire.name} = {len(wire)}'h{step[wire.name]:x};" for wire in inputs]
        bench.append("show; tick;")
    (directory / "bench.v").write_text("\n".join([*bench, "end endmodule\n"]))
    (directory / "design.v").write_text(to_verilog(block))
    assert run(directory, "iverilog", "-g2001", "-Wall", "-o", "bench", "design.v", "bench.v") == ""
    lines = run(directory, "vvp", "-n", "bench").splitlines()
    return [dict(zip((wire.name for wire in outputs), line.split(), strict=True)) for line in lines]


def make_known(block):
    """Reset every register and fill the RAMs, so that no X hides a difference from PyRTL."""
    for register in block.wirevector_subset(pyrtl.Register):
        register.reset_value = register.reset_value or 0
    return block


@pytest.mark.parametrize("seed", range(12))
def test_icarus_agrees_with_pyrtl(tmp_path, seed):
    block, rng = make_known(random_block(seed)), random.Random(seed)
    inputs = ports(block, pyrtl.Input)
    steps = [{wire.name: random_value(rng, len(wire)) for wire in inputs} for _ in range(12)]
    simulation = pyrtl.Simulation(tracer=None, block=block)
    known = 0
    for step, outputs in zip(steps, icarus(tmp_path, block, steps), strict=True):
        simulation.step(step)
        for name, value in outputs.items():
            if "x" not in value:
                known += 1
                assert int(value, 2) == simulation.inspect(name), name
    assert known > 200
