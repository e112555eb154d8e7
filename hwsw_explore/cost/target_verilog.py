"""The Verilog of a coprocessor for one target. Export and synthesis both take this text."""

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.estimate import itemize
from hwsw_explore.cost.target import Fabric, Target
from hwsw_explore.netlist.verilog.writer import to_verilog
from hwsw_explore.rtl.groups import STORAGE
from hwsw_explore.rtl.ram import ELEMENTS, MICROCODE
from hwsw_explore.rtl.top import generate


def verilog_for(design: Coprocessor, target: Target, header: str = "") -> str:
    """Each RAM has the depth at which it is priced. Only an FPGA loads an `initial` block."""
    block, (items, _) = generate(design), itemize(design, target)
    for item in items:
        if item.ram_depth:
            name = ELEMENTS if item.group == STORAGE else MICROCODE
            block.get_memblock_by_name(name, strict=True).depth = item.ram_depth
    return to_verilog(block, header=header, initial_blocks=isinstance(target.technology, Fabric))
