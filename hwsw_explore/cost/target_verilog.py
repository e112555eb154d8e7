"""The Verilog of a coprocessor for one target. Export and synthesis both take this text."""

from collections import defaultdict

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.estimate import itemize
from hwsw_explore.cost.target import Fabric, Target
from hwsw_explore.netlist.verilog.origins import Origins, find_origins
from hwsw_explore.netlist.verilog.writer import MODULE, to_verilog
from hwsw_explore.rtl.groups import STORAGE, module_of
from hwsw_explore.rtl.legend import legend
from hwsw_explore.rtl.ram import ELEMENTS, MICROCODE
from hwsw_explore.rtl.top import compose

_LINES_BEFORE_CODE = 12


def verilog_for(design: Coprocessor, target: Target, header: str = "", name: str = MODULE) -> str:
    """The text of the core, whose top module is `name`, with a submodule for each component.

    Each RAM has the depth at which it is priced. Only an FPGA loads an `initial` block.
    """
    block, (items, _) = compose(design).elaborate(labelled=True), itemize(design, target)
    built, notes = set(block.component_of.values()), defaultdict[str, str](str)
    for component, note in legend(design).items():
        if component in built:
            notes[module_of(component)] += f"{note}\n"
    for item in items:
        if item.ram_depth:
            memory = ELEMENTS if item.group == STORAGE else MICROCODE
            block.get_memblock_by_name(memory, strict=True).depth = item.ram_depth
    on_fabric, buffers = isinstance(target.technology, Fabric), target.has_bus_buffers
    mapping = target.kept_lut_inputs, target.has_open_chains
    text = to_verilog(block, name, header, on_fabric, buffers, module_of, notes, *mapping)
    return _at_a_fixed_line(text) if target.has_router else text


def origins_for(design: Coprocessor) -> Origins:
    """The component behind each identifier of that text."""
    return find_origins(compose(design).elaborate(labelled=True), module_of)


def _at_a_fixed_line(text: str) -> str:
    """Pad the header with blank lines, so that an exported core routes exactly as ours does.

    Yosys names cells after their lines, and another order of names acts like another seed.
    """
    start = text.index("\n`default_nettype") + 1 if text.startswith("//") else 0
    # An exported file gets one more line, its checksum.
    taken = text.count("\n", 0, start) + 1 if start else 0
    return text[:start] + "\n" * (_LINES_BEFORE_CODE - taken) + text[start:]
