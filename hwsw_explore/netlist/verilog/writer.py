"""Verilog-2001 for a PyRTL block.

PyRTL's own writer gives different text for two builds of one design, resets every register, and
recurses through unnamed wires.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

import pyrtl

from hwsw_explore.errors import DesignError
from hwsw_explore.netlist.verilog.boundaries import (
    BOUNDARY_NAMES,
    KEEP_HIERARCHY,
    add_boundaries,
    boundary_module,
)
from hwsw_explore.netlist.verilog.chains import fix_order_of_terms
from hwsw_explore.netlist.verilog.graph import BOUNDARY, Signal, SignalGraph
from hwsw_explore.netlist.verilog.hierarchy import ModuleOf, Submodule, read_hierarchy
from hwsw_explore.netlist.verilog.module import Instantiation, ModuleWriter, clocking_of
from hwsw_explore.netlist.verilog.names import CLOCK, RESET, UNUSED, identifiers, legal_name

MODULE = "coprocessor"

# Tools obey a comment that starts with one of these.
_DIRECTIVE = re.compile(
    r"\W*(verilator|synopsys|synthesis|pragma|cadence|ambit|altera|xilinx|exemplar)", re.IGNORECASE
)
# Verilator wants a file for each module, and says so once, at the first that has none.
_SHARING_A_FILE = (
    "// The submodules share the top's file on purpose. The waiver covers one line.",
    "/* verilator lint_save */ /* verilator lint_off DECLFILENAME */",
    "{}",
    "/* verilator lint_restore */",
)


def to_verilog(
    block: pyrtl.Block,
    module: str = MODULE,
    header: str = "",
    initial_blocks: bool = True,
    bus_buffers: bool = False,
    module_of: ModuleOf | None = None,
    notes: Mapping[str, str] | None = None,
    lut_inputs: int = 0,
    open_chains: bool = False,
) -> str:
    """Write a block as a module, with the same text for every build of the same circuit.

    Its ports are `clk`, `rst` (synchronous, active high), the inputs and the outputs. Only
    registers that have a `reset_value` are reset; the others and the RAMs power up unknown.
    Whatever no output depends on is left out, even if it has a name.

    Args:
        header: Any text, which becomes a comment at the top.
        initial_blocks: Whether a ROM is an array that an `initial` block fills, from which FPGA
            tools infer block RAM. ASIC tools ignore such blocks, so without them a ROM is a
            function with a `case` statement.
        bus_buffers: Whether a bus has tri-state drivers. Otherwise it is an OR of gated values.
        module_of: For a hierarchy, the submodule of each component with which nets are tagged.
            The submodules follow the top, and their names start with `module`.
        notes: Any text for some of the submodules, which becomes a comment above each.
        lut_inputs: If given, Yosys is told to keep the submodules, and those get boundaries at
            the outputs of look-up tables of this size. Other tools see plain wires.
        open_chains: Whether sums are written so that logic merges into a Xilinx carry chain.

    Raises:
        DesignError: If `module` cannot be the module's name, or a ROM is too large to list.
        CheckError: If a wire has no driver or several, or is on a combinational loop.
    """
    if module != legal_name(module):
        raise DesignError(f"{module!r} cannot name a Verilog module. Try {legal_name(module)!r}")
    top, submodules = read_hierarchy(block, module_of)
    pins = (pin.name for pin in (*top.inputs, *top.outputs))
    if module in (CLOCK, RESET, UNUSED, *BOUNDARY_NAMES, *pins):
        raise DesignError(f"{module!r} cannot name the Verilog module, which has a signal so named")
    for each in submodules if lut_inputs else ():
        add_boundaries(each.graph, lut_inputs)
    for each in submodules if open_chains else ():
        fix_order_of_terms(each.graph)
    boundary, keeping = f"{module}_boundary", KEEP_HIERARCHY if lut_inputs else ()
    top_names, *sub_names = declared_names(top, submodules, module)
    instances, definitions = [], list[str]()
    for each, names in zip(submodules, sub_names, strict=True):
        name, clocking = f"{module}_{each.name}", clocking_of(each.graph)
        inputs = {names[port]: each.sources[port] for port in each.graph.inputs}
        outputs = {names[port]: each.nets[port] for port in each.graph.outputs}
        instances.append(Instantiation(name, each.instance, clocking, inputs, outputs))
        writer = ModuleWriter(each.graph, names, initial_blocks, bus_buffers, boundary)
        head, *rest = writer.lines(f"module {name}", clocking)
        heads = [head] if definitions else [line.format(head) for line in _SHARING_A_FILE]
        definitions += ["", *_comment((notes or {}).get(each.name, "")), *keeping, *heads, *rest]
    if any(signal.kind == BOUNDARY for each in submodules for signal in each.graph.signals):
        definitions += ["", *boundary_module(boundary)]
    writer = ModuleWriter(top, top_names, initial_blocks, bus_buffers)
    code = [*writer.lines(f"module {module}", (CLOCK, RESET), instances), *definitions]
    opening = [*_comment(header), ""] if header else []
    return "\n".join([*opening, "`default_nettype none", "", *code, "", "`default_nettype wire\n"])


def declared_names(
    top: SignalGraph, submodules: Sequence[Submodule], module: str
) -> list[dict[Signal, str]]:
    """The identifiers of the top, and then those of each submodule."""
    taken = [module, *(each.instance for each in submodules)]
    inner = [identifiers(each.graph, taken, f"{each.name}_") for each in submodules]
    return [identifiers(top, taken), *inner]


def _comment(text: str) -> Iterator[str]:
    for line in text.splitlines():
        printable = "".join(c if c.isprintable() else " " for c in line.expandtabs()).rstrip()
        # Some preprocessors turn line comments into block comments, or join lines at a backslash.
        safe = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)", " ", printable)
        if _DIRECTIVE.match(safe) or safe.endswith("\\"):
            safe = f'"{safe}"'
        yield f"// {safe}".rstrip()
