import json
import os
import random
import re
import subprocess
import sys
from functools import reduce
from operator import xor
from pathlib import Path

import pyrtl
import pytest
from pyrtl import Const, Input, MemBlock, Output, Register, RomBlock, WireVector, concat, select

from hwsw_explore.errors import CheckError, DesignError
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.netlist.verilog.names import RESERVED
from hwsw_explore.netlist.verilog.writer import to_verilog
from tests.sim.random_netlist import random_block, random_value
from tests.support.tools import require


@pytest.fixture
def block():
    block = pyrtl.Block()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        yield block


def output(name, value):
    value = pyrtl.as_wires(value)
    port = Output(len(value), name)
    port <<= value


def named(name, value):
    wire = WireVector(len(value), name)
    wire <<= value
    return wire


def statements(block):
    """The module's lines after its ports, without indentation and the wire of unused bits."""
    body = to_verilog(block).split("\n);\n")[1].split("endmodule")[0]
    return [line.strip() for line in body.splitlines() if line and "unused" not in line]


def run(directory, *command):
    require(command[0])
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def ports(block, kind):
    return sorted(block.wirevector_subset(kind), key=lambda wire: wire.name)


def icarus(directory, block, steps, set_up="", module_of=None, **mapping):
    """The outputs in each cycle after one of reset, as binary strings. Power-up state is X."""
    inputs, outputs = ports(block, Input), ports(block, Output)
    connections = "".join(f", .{wire.name}({wire.name})" for wire in inputs + outputs)
    show = "".join(f'$write("%b ", {wire.name}); ' for wire in outputs)
    bench = [
        "module bench; reg clk = 0, rst = 1;",
        *(f"reg [{len(wire) - 1}:0] {wire.name};" for wire in inputs),
        *(f"wire [{len(wire) - 1}:0] {wire.name};" for wire in outputs),
        f"coprocessor dut(.clk(clk), .rst(rst){connections});",
        "task tick; begin #1 clk = 1; #1 clk = 0; end endtask",
        f"task show; begin #1 {show} $display; end endtask",
        f"initial begin tick; rst = 0; {set_up}",
    ]
    for step in steps:
        bench += [f"{wire.name} = {len(wire)}'h{step[wire.name]:x};" for wire in inputs]
        bench.append("show; tick;")
    (directory / "bench.v").write_text("\n".join([*bench, "end endmodule\n"]))
    (directory / "design.v").write_text(to_verilog(block, module_of=module_of, **mapping))
    assert run(directory, "iverilog", "-g2001", "-Wall", "-o", "bench", "design.v", "bench.v") == ""
    lines = run(directory, "vvp", "-n", "bench").splitlines()
    return [dict(zip((wire.name for wire in outputs), line.split(), strict=True)) for line in lines]


def lint(directory, text):
    (directory / "coprocessor.v").write_text(text)
    return run(directory, "verilator", "--lint-only", "-Wall", "coprocessor.v")


def yosys_cells(directory, block, script):
    (directory / "design.v").write_text(to_verilog(block))
    commands = f"read_verilog design.v; {script}; write_json cells.json"
    assert run(directory, "yosys", "-q", "-p", commands) == ""
    modules = json.loads((directory / "cells.json").read_text())["modules"]
    return list(modules["coprocessor"]["cells"].values())


@pytest.mark.parametrize("seed", range(12))
def test_icarus_agrees_with_pyrtl(tmp_path, seed):
    block, rng = random_block(seed), random.Random(seed)
    # PyRTL starts from zeros where Verilog starts from X.
    for register in block.wirevector_subset(Register):
        register.reset_value = register.reset_value or 0
    for write in block.logic_subset("@"):
        write.op_param[1].name = "ram"
    clear_ram = " ".join(f"dut.ram[{address}] = 0;" for address in range(4))

    inputs = ports(block, Input)
    steps = [{wire.name: random_value(rng, len(wire)) for wire in inputs} for _ in range(12)]
    simulation = pyrtl.Simulation(tracer=None, block=block)
    for step, outputs in zip(steps, icarus(tmp_path, block, steps, clear_ram), strict=True):
        simulation.step(step)
        assert {name: int(value, 2) for name, value in outputs.items()} == {
            name: simulation.inspect(name) for name in outputs
        }


@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_boundaries_change_no_output(tmp_path, seed):
    block, rng = random_block(seed, operations=80), random.Random(seed)
    for register in block.wirevector_subset(Register):
        register.reset_value = register.reset_value or 0
    for write in block.logic_subset("@"):
        write.op_param[1].name = "ram"
    clear_ram = " ".join(f"dut.u_a.ram[{address}] = 0;" for address in range(4))

    inputs = ports(block, Input)
    steps = [{wire.name: random_value(rng, len(wire)) for wire in inputs} for _ in range(12)]
    simulation = pyrtl.Simulation(tracer=None, block=block)
    found = icarus(tmp_path, block, steps, clear_ram, str, lut_inputs=4)
    assert ".to_luts(" in (tmp_path / "design.v").read_text()
    for step, outputs in zip(steps, found, strict=True):
        simulation.step(step)
        assert {name: int(value, 2) for name, value in outputs.items()} == {
            name: simulation.inspect(name) for name in outputs
        }


@pytest.mark.parametrize(("inputs", "boundaries"), [(6, 0), (7, 1), (11, 1), (12, 2)])
def test_a_boundary_stands_wherever_a_table_is_full(inputs, boundaries):
    """In a chain of XORs, the first table takes six words, and each other one five more."""
    block = TaggedBlock()
    with pyrtl.set_working_block(block, no_sanity_check=True), block.component("a"):
        output("y", reduce(xor, [Input(16, f"x{n}") for n in range(inputs)]))
    assert to_verilog(block, module_of=str, lut_inputs=6).count("_boundary #(16)") == boundaries
    assert not re.search("boundary|keep_hierarchy", to_verilog(block, module_of=str))


@pytest.mark.parametrize("seed", range(1, 17, 2))
def test_submodules_and_pruned_bits_change_no_output(tmp_path, seed):
    """Nets are scattered over three modules, some wires get names, and few bits are put out."""
    block, rng = random_block(seed), random.Random(seed)
    for register in block.wirevector_subset(Register):
        register.reset_value = register.reset_value or 0
    (memory,) = {write.op_param[1] for write in block.logic_subset("@")}
    memory.name = "ram"
    for net in sorted(block.logic_subset("w"), key=lambda net: net.dests[0].name):
        (value,), (port,) = net.args, net.dests
        if isinstance(port, Output):
            block.logic.remove(net)
            block.remove_wirevector(port)
            if type(value) is WireVector and rng.random() < 0.4:
                value.name = f"value_{port.name}"
            if rng.random() < 0.4:
                bits = rng.choices(range(len(value)), k=6)
                with pyrtl.set_working_block(block, no_sanity_check=True):
                    output(port.name, concat(*(value[n : n + 2] for n in bits)))

    text = to_verilog(block, module_of=str)
    assert text.count("endmodule") > 2
    scopes = re.findall(r"(?s)module coprocessor_(\w) \((?:(?!endmodule).)* ram \[", text)
    clear_ram = " ".join(f"dut.u_{scope}.ram[{n}] = 0;" for scope in scopes for n in range(4))
    inputs = ports(block, Input)
    steps = [{wire.name: random_value(rng, len(wire)) for wire in inputs} for _ in range(12)]
    simulation = pyrtl.Simulation(tracer=None, block=block)
    for step, outputs in zip(steps, icarus(tmp_path, block, steps, clear_ram, str), strict=True):
        simulation.step(step)
        assert {name: int(value, 2) for name, value in outputs.items()} == {
            name: simulation.inspect(name) for name in outputs
        }


def test_whole_text_of_a_small_hierarchy():
    block = TaggedBlock()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        data, load = Input(8, "data"), Input(1, "load")
        with block.component("store"):
            word = Register(8, "store_word")
            word.next <<= select(load, data, word)
            padded = named("padded", concat(Const(0, 2), word[2:6]))
        with block.component("check"):
            output("odd", padded[1] ^ padded[3] ^ padded[2] ^ padded[0] ^ padded[5])
    text = to_verilog(block, "top", module_of=str, notes={"check": "The parity."})
    assert text.split("output wire odd\n);\n", 1)[1] == (
        """
  // From u_store
  wire [3:0] padded;

  top_store u_store (
    .clk(clk),
    .data(data[5:2]),
    .load(load),
    .padded(padded)
  );

  top_check u_check (
    .padded(padded),
    .odd(odd)
  );

  wire unused = &{1'b0, rst, data[7:6], data[1:0]};

endmodule

// The submodules share the top's file on purpose. The waiver covers one line.
/* verilator lint_save */ /* verilator lint_off DECLFILENAME */
module top_store (
/* verilator lint_restore */
  input wire clk,
  input wire [5:2] data,
  input wire load,
  output wire [3:0] padded
);

  reg [5:2] word;

  assign padded = word[5:2];

  always @(posedge clk)
    if (load) word[5:2] <= data[5:2];

endmodule

// The parity.
module top_check (
  input wire [3:0] padded,
  output wire odd
);

  assign odd = padded[1] ^ padded[3] ^ padded[2] ^ padded[0];

endmodule

`default_nettype wire
"""
    )


def test_inlined_operators_keep_their_widths_and_precedence(tmp_path, block):
    """The random netlists export every value, so little of them is inlined."""
    rng = random.Random(1)
    leaves = [Input(width, f"in{width}") for width in (1, 2, 3, 4)]
    operators = [
        *(lambda a, b: a & b, lambda a, b: a | b, lambda a, b: a ^ b, lambda a, b: ~a),
        *(lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, WireVector.nand),
        *(lambda a, b: a == b, lambda a, b: a < b, lambda a, b: a > b, concat),
        *(lambda a, b: select(a[0], b, ~b), lambda a, b: (a - b)[:3], lambda a, b: a[::-1]),
    ]

    def tree(depth):
        if depth == 0:
            return rng.choice([*leaves, Const(rng.randrange(4), 2)])
        return rng.choice(operators)(tree(depth - 1), tree(rng.randrange(depth)))

    for number in range(200):
        output(f"out{number}", tree(3))
    steps = [{wire.name: rng.getrandbits(len(wire)) for wire in leaves} for _ in range(16)]
    simulation = pyrtl.Simulation(tracer=None, block=block)
    for step, outputs in zip(steps, icarus(tmp_path, block, steps), strict=True):
        simulation.step(step)
        for name, value in outputs.items():
            assert int(value, 2) == simulation.inspect(name), name


@pytest.mark.parametrize("seed", [0, 1, 2, 4])
def test_verilator_has_no_warning(tmp_path, seed):
    """Netlist 3 never enables its RAM's write port, and that deserves a warning."""
    assert lint(tmp_path, to_verilog(random_block(seed))) == ""


def test_text_is_the_same_in_every_process():
    script = (
        "from hwsw_explore.netlist.verilog.writer import to_verilog\n"
        "from tests.sim.random_netlist import random_block\n"
        "for seed in range(4): print(to_verilog(random_block(seed)))"
    )
    random_block(99)  # moves this process's counters on
    expected = "".join(to_verilog(random_block(seed)) + "\n" for seed in range(4))
    for hash_seed in ("1", "2"):
        assert expected == subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            text=True,
        )


def test_whole_text_of_a_small_module(block):
    enable, step = Input(1, "enable"), Input(4, "step")
    count, last = Register(4, "count", reset_value=3), Register(4, "last")
    count.next <<= select(enable, count + step, count)
    last.next <<= count
    change = count ^ last
    output("edges", concat(change[0], change[1:], named("wraps", count == 15)))
    assert to_verilog(block, "counter", "A counter.\n\nDo not edit.") == (
        """\
// A counter.
//
// Do not edit.

`default_nettype none

module counter (
  input wire clk,
  input wire rst,
  input wire enable,
  input wire [3:0] step,
  output wire [4:0] edges
);

  reg [3:0] count;
  reg [3:0] last;

  wire wraps = count == 4'd15;
  wire [3:0] edges_xor1 = count ^ last;
  assign edges = {edges_xor1[0], edges_xor1[3:1], wraps};

  always @(posedge clk)
    if (rst) count <= 4'd3;
    else if (enable) count <= count + step;

  always @(posedge clk)
    last <= count;

endmodule

`default_nettype wire
"""
    )


def test_wiring_is_written_by_runs(block):
    a = Input(8, "a")
    output("joined", concat(a[4:], a[2:4], Const(1, 2), Const(0, 2)))
    output("repeated", concat(a, a, a))
    output("widened", a[:4].sign_extended(20))
    assert statements(block) == [
        "assign joined = {a[7:2], 4'd4};",
        "assign repeated = {3{a}};",
        "assign widened = {{16{a[3]}}, a[3:0]};",
    ]


def test_constants_and_dead_logic_are_dropped(block):
    a, b = Input(4, "a"), Input(4, "b")
    unread = Register(4, "unread")
    unread.next <<= unread ^ a
    MemBlock(4, 4, "unread_ram")[a] <<= b
    output("out", select(a < 0, unread, (a & 15) | (b & 0)))
    assert statements(block) == ["assign out = a;"]


def test_slices_have_their_own_clock_enables(tmp_path, block):
    write, keep, data = Input(1, "write"), Input(1, "keep"), Input(4, "data")
    r = Register(10, "r")
    r.next <<= concat(data[:2], select(keep, r[4:8], data), select(write, data, r[:4]))
    output("out", r)
    assert statements(block)[-4:-1] == [
        "if (write) r[3:0] <= data;",
        "if (~keep) r[7:4] <= data;",
        "r[9:8] <= data[1:0];",
    ]
    steps = [{"write": w, "keep": k, "data": d} for w, k, d in [(1, 1, 5), (0, 0, 6), (0, 1, 0)]]
    seen = [outputs["out"] for outputs in icarus(tmp_path, block, steps)]
    assert seen == ["xxxxxxxxxx", "01xxxx0101", "1001100101"]


def test_a_select_of_other_bits_is_no_clock_enable(block):
    load, data, r = Input(1, "load"), Input(4, "data"), Register(4, "r")
    r.next <<= select(load, data, concat(r[:2], r[2:]))
    output("out", r)
    assert statements(block)[-1] == "r <= load ? data : {r[1:0], r[3:2]};"


def test_gates_and_selects_block_an_unknown_register(tmp_path, block):
    low, unknown = Input(1, "low"), Register(1, "unknown")
    unknown.next <<= ~unknown
    output("out", concat(unknown, unknown & low, unknown | ~low, select(low, unknown, 1)))
    assert icarus(tmp_path, block, [{"low": 0}]) == [{"out": "x011"}]


def test_the_last_write_port_wins(tmp_path, block):
    address = Input(1, "address")
    ram = MemBlock(4, 1, max_write_ports=None)
    for value in range(10):
        ram[address] <<= value
    output("out", ram[address])
    assert icarus(tmp_path, block, [{"address": 1}] * 2) == [{"out": "xxxx"}, {"out": "1001"}]


def test_a_long_chain_needs_no_recursion(block):
    a = chain = Input(2, "a")
    for _ in range(3 * sys.getrecursionlimit()):
        chain = chain ^ a
    output("out", chain)
    text = to_verilog(block)
    assert text.count("^") == 3 * sys.getrecursionlimit()
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize(("registered", "primitive"), [(False, "LUTRAM"), (True, "BLOCKRAM")])
def test_yosys_infers_ram(tmp_path, block, registered, primitive):
    address_bits = 9 if registered else 6
    ram = MemBlock(18, address_bits, "ram", asynchronous=True)
    ram[Input(address_bits, "target")] <<= ram.EnabledWrite(Input(18, "data"), Input(1, "write"))
    value = pyrtl.as_wires(ram[Input(address_bits, "source")])
    if registered:
        register = Register(18, "read_data")
        register.next <<= select(Input(1, "read"), value, register)
        value = register
    output("out", value)
    # The steps of synth_xilinx that decide this, without the seconds it takes to load its cells.
    libraries = "-lib +/xilinx/lutrams_xc5v.txt -lib +/xilinx/brams_xc4v.txt -D HAS_SIZE_36"
    script = f"proc; opt; memory -nomap; memory_libmap {libraries}; opt_clean"
    (cell,) = {
        cell["type"] for cell in yosys_cells(tmp_path, block, script) if "XILINX" in cell["type"]
    }
    assert primitive in cell


def test_yosys_finds_a_rom_with_its_contents(tmp_path, block):
    output("out", RomBlock(4, 2, [1, 2, 15], "table")[Input(2, "address")])
    (cell,) = yosys_cells(tmp_path, block, "proc; opt; memory -nomap")
    assert cell["parameters"]["INIT"] == "0000" + "1111" + "0010" + "0001"


def test_names_are_made_legal_and_unique(block):
    value = Input(2, "rst") ^ Input(2, "a.b") ^ Input(2, "a_b")
    for name in ("wire", "2nd", "coprocessor", "not_unit_sum", "my_tmp3"):
        value = named(name, value)
    with pyrtl.name_scope("unit"):
        value = named("sum", value + 1)
    output("out", (~value)[::-1])
    assert [line.split(" = ")[0].split()[-1] for line in statements(block)] == [
        *("wire_", "n2nd", "coprocessor_2", "not_unit_sum", "my_tmp3", "unit_sum"),
        *("not_unit_sum_2", "out"),
    ]
    assert "rst_2 ^ a_b_2 ^ a_b" in to_verilog(block)


def test_hostile_names_and_header_pass_all_tools(tmp_path, block):
    names = [*sorted(RESERVED), "rst", "a b", "a;b", "é", "\\", "$x", "`x", "1", "x" * 5000, "a\nb"]
    output("out", concat(*(Input(1, name) for name in names), Input(1)))
    header = (
        "endmodule\rmodule\x0c`define x\x00 */ wire /* é\nverilator nonsense\n"
        ' synopsys translate_off\nsynthesis translate_off\n`include "absent" \\'
    )
    text = to_verilog(block, header=header)
    assert lint(tmp_path, text) == ""
    assert run(tmp_path, "iverilog", "-g2012", "-o", "design", "coprocessor.v") == ""
    assert run(tmp_path, "yosys", "-q", "-p", "read_verilog coprocessor.v; cd coprocessor") == ""


def test_an_illegal_module_name_is_refused(block):
    with pytest.raises(DesignError, match=r"'b-163' cannot name a Verilog module\. Try 'b_163'"):
        to_verilog(block, "b-163")


def test_a_huge_rom_is_refused(block):
    output("out", RomBlock(1, 32, [1], "rom")[Input(32, "address")])
    with pytest.raises(DesignError, match="ROM 'rom' has 32 address bits"):
        to_verilog(block)


@pytest.mark.parametrize(
    ("drivers", "message"),
    [(0, "is never driven"), (1, "is on a combinational loop"), (2, "has more than one driver")],
)
def test_what_is_not_a_circuit_is_refused(block, drivers, message):
    wire = WireVector(1, "w")
    for _ in range(drivers):
        wire <<= ~wire
    output("out", wire)
    with pytest.raises(CheckError, match=f"wire 'w' {message}"):
        to_verilog(block)
