"""The Verilog of a coprocessor for one target. Export and synthesis both take this text."""

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.estimate import itemize
from hwsw_explore.cost.target import Fabric, Target
from hwsw_explore.netlist.verilog.writer import MODULE, to_verilog
from hwsw_explore.rtl.groups import STORAGE
from hwsw_explore.rtl.ram import ELEMENTS, MICROCODE
from hwsw_explore.rtl.top import generate

_LINES_BEFORE_CODE = 12


def verilog_for(design: Coprocessor, target: Target, header: str = "", name: str = MODULE) -> str:
    """The text of the core, whose top module is `name`.

    Each RAM has the depth at which it is priced. Only an FPGA loads an `initial` block.
    """
    block, (items, _) = generate(design), itemize(design, target)
    for item in items:
        if item.ram_depth:
            memory = ELEMENTS if item.group == STORAGE else MICROCODE
            block.get_memblock_by_name(memory, strict=True).depth = item.ram_depth
    on_fabric, buffers = isinstance(target.technology, Fabric), target.has_bus_buffers
    text = to_verilog(block, name, header, initial_blocks=on_fabric, bus_buffers=buffers)
    return _at_a_fixed_line(text) if target.has_router else text


def _at_a_fixed_line(text: str) -> str:
    """Pad the header with blank lines, so that an exported core routes exactly as ours does.

    Yosys names cells after their lines, and another order of names acts like another seed.
    """
    start = text.index("\n`default_nettype") + 1 if text.startswith("//") else 0
    # An exported file gets one more line, its checksum.
    taken = text.count("\n", 0, start) + 1 if start else 0
    return text[:start] + "\n" * (_LINES_BEFORE_CODE - taken) + text[start:]
