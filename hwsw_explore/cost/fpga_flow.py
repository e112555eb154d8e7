"""Synthesis of a Verilog module for an FPGA family."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any, NamedTuple

from hwsw_explore.cost.attribution import AttributedCell, cells_by_instance
from hwsw_explore.cost.cache import cached
from hwsw_explore.cost.scripts import (
    ROUTER_INPUT,
    SYNTHESIS,
    WRITE_FLATTENED,
    WRITE_NETLISTS,
    fpga_script,
    run_script,
)
from hwsw_explore.cost.target import ECP5, Fabric
from hwsw_explore.cost.workspace import cells_by_component, folder_with
from hwsw_explore.cost.yosys_netlist import YosysNetlist
from hwsw_explore.netlist.verilog.origins import Origins
from hwsw_explore.netlist.verilog.writer import MODULE
from hwsw_explore.tools import YOSYS

# The look-up tables in each shift register, and each LUT RAM whose name does not give its shape.
# The ECP5's has four that store, and its write port takes the place of two more.
_WIDE_RAM_LUTS = {"RAM32M": 4, "RAM64M": 4, "TRELLIS_DPR16X4": 6, "SRL16E": 1, "SRLC32E": 1}
_NARROW_RAM = re.compile(r"RAM(\d+)X(\d+)([SD])")
_FLIP_FLOP = r".*DFF.*|FD.*|TRELLIS_FF"
_DSP = r"DSP48.*|MULT18X18.*"


class FpgaCounts(NamedTuple):
    """The resources that a component takes on an FPGA.

    Attributes:
        memory_flip_flops: Those of the flip-flops that hold the words of a memory.
        block_rams: In 18-kilobit blocks, so a 36-kilobit block counts as two.
    """

    logic_luts: int
    ram_luts: int
    flip_flops: int
    memory_flip_flops: int
    block_rams: int
    dsps: int = 0


class FpgaReport(NamedTuple):
    """The resources of each component, and what a router needs.

    Attributes:
        netlist: Yosys's JSON, or nothing for a family without a router.
        owners: The component of each cell of that netlist, by the cell's name.
    """

    components: dict[str, FpgaCounts]
    netlist: bytes
    owners: dict[str, str]


def run_fpga_flow(verilog: str, origins: Origins, fabric: Fabric, dsps: bool = False) -> FpgaReport:
    """Map a module to an FPGA's look-up tables, and count what each component takes."""
    script = fpga_script(fabric, MODULE, dsps)
    files = {f"{MODULE}.v": verilog.encode(), SYNTHESIS: script.encode()}

    def compute() -> dict[str, Any]:
        with folder_with(files) as folder:
            if fabric.has_default_flow:
                run_script(folder, SYNTHESIS, *WRITE_FLATTENED)
                found = cells_by_instance(YosysNetlist(folder / "mapped.json", {}), origins)
            else:
                run_script(folder, SYNTHESIS, *WRITE_NETLISTS)
                found = cells_by_component(folder, origins, {})
            netlist = (folder / ROUTER_INPUT).read_bytes() if fabric.family == ECP5 else b""
        owners = {cell.name: name for name, cells in found.items() for cell in cells if netlist}
        return {
            "counts": {name: _counts(cells, fabric.lut_inputs) for name, cells in found.items()},
            "netlist": _compress(netlist),
            "owners": _compress(json.dumps(owners).encode()),
        }

    answer = cached([*files.values(), json.dumps([origins, YOSYS.version()]).encode()], compute)
    return FpgaReport(
        {name: FpgaCounts(*counts) for name, counts in answer["counts"].items()},
        _decompress(answer["netlist"]),
        json.loads(_decompress(answer["owners"])),
    )


def _compress(content: bytes) -> str:
    return b64encode(zlib.compress(content)).decode()


def _decompress(text: str) -> bytes:
    return zlib.decompress(b64decode(text))


def _counts(cells: list[AttributedCell], lut_inputs: int) -> FpgaCounts:
    return FpgaCounts(
        logic_luts=_count(cells, r"\$lut|LUT\d|INV") + 2 * _count(cells, "CCU2C"),
        ram_luts=sum(_ram_luts(cell.type, lut_inputs) for cell in cells),
        flip_flops=_count(cells, _FLIP_FLOP),
        memory_flip_flops=_count((cell for cell in cells if cell.in_memory), _FLIP_FLOP),
        block_rams=_count(cells, "RAMB.*|DP16KD|PDPW16KD") + _count(cells, "RAMB36.*"),
        dsps=_count(cells, _DSP),
    )


def _count(cells: Iterable[AttributedCell], types: str) -> int:
    return sum(bool(re.fullmatch(types, cell.type)) for cell in cells)


def _ram_luts(cell: str, lut_inputs: int) -> int:
    if narrow := _NARROW_RAM.match(cell):
        copies = int(narrow[2]) * (2 if narrow[3] == "D" else 1)
        return copies * max(1, int(narrow[1]) >> lut_inputs)
    return _WIDE_RAM_LUTS.get(cell, 0)
