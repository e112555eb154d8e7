"""Synthesis of a Verilog module, for an FPGA family or for a cell library."""

import json
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import fsum, isclose
from pathlib import Path
from typing import Any, NamedTuple

from hwsw_explore.cost.attribution import AttributedCell, attribute
from hwsw_explore.cost.cache import cached
from hwsw_explore.cost.liberty import LibraryCell, read_cells
from hwsw_explore.cost.target import Fabric
from hwsw_explore.cost.yosys_netlist import YosysNetlist
from hwsw_explore.errors import CheckError, DesignError
from hwsw_explore.files.text import read_whole
from hwsw_explore.netlist.verilog.origins import Origins
from hwsw_explore.tools import OPENSTA, YOSYS

# With -nocleanup, ABC works in our folder. Otherwise Yosys hands TMPDIR to a shell, unquoted.
# The gates are saved and written last, so that writing them cannot change the mapping.
# The stock script spends most of its time in ABC, for about the same count of look-up tables.
_FPGA_SCRIPT = """
read_verilog design.v
hierarchy -check -auto-top
synth_xilinx -family {family} -noiopad -noclkbuf -nowidelut -nosrl -nodsp -run prepare:map_luts
opt_expr -mux_undef -noclkinv
design -save gates
abc -nocleanup -lut {lut_inputs} -script +strash;if,-a,-K,{lut_inputs}
opt_clean
json -o mapped.json A:top
design -load gates
json -o gates.json A:top
"""

# Two lone gates go through the mapper first. The NAND's area is the library's gate equivalent.
# The inverter stands for a flip-flop's drive: without it ABC puts no buffers behind registers.
_PROBE_SCRIPT = """
read_verilog gates.v
techmap
abc -nocleanup -liberty cells.lib -script +strash;map,-a
json -o nand.json nand_gate
json -o inverter.json inverter
"""
_GATES = """
module nand_gate(input a, input b, output y); assign y = ~(a & b); endmodule
module inverter(input a, output y); assign y = ~a; endmodule
"""
_ASIC_SCRIPT = """
read_verilog design.v
synth -auto-top -noabc
rename -wire t:$_*DFF*
design -save gates
dfflibmap -liberty cells.lib
abc -nocleanup -liberty cells.lib -constr drive.txt -script mapping.abc
opt_clean -purge
tee -q -o area.txt stat -liberty cells.lib
design -save cells
rename -top mapped
splitnets
opt_clean -purge
write_verilog -noattr -noexpr mapped.v
design -load cells
json -o mapped.json A:top
design -load gates
json -o gates.json A:top
"""
_MAPPING_SCRIPT = """
strash; balance; &get -n; &nf -R 10000; &put
topo; buffer -p; upsize; dnsize
"""

# The ports have no constraints, so the worst path runs from register to register.
_TIMING_SCRIPT = """
read_liberty cells.lib
set_cmd_units -time ns
read_verilog mapped.v
link_design mapped
create_clock -name clk -period 0 [get_ports clk]
report_checks -path_delay max -digits 3
"""

# The look-up tables in each of the LUT RAM primitives whose names do not give their shape.
_WIDE_RAM_LUTS = {"RAM32M": 4, "RAM64M": 4}
_NARROW_RAM = re.compile(r"RAM(\d+)X(\d+)([SD])")
_FLIP_FLOP = r".*DFF.*|FD.*"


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


class CellCounts(NamedTuple):
    """The area of a component's standard cells, and how many of them are flip-flops."""

    gate_equivalents: float
    flip_flops: int


class AsicReport(NamedTuple):
    """The cells of each component, the shortest clock period, and the path that sets it."""

    components: dict[str, CellCounts]
    period_ns: float
    path: str


def run_fpga_flow(verilog: str, origins: Origins, fabric: Fabric) -> dict[str, FpgaCounts]:
    """Map a module to an FPGA's look-up tables, and count what each component takes."""
    script = _FPGA_SCRIPT.format(family=fabric.family, lut_inputs=fabric.lut_inputs)
    files = {"design.v": verilog.encode(), "synthesis.ys": script.encode()}

    def compute() -> dict[str, Any]:
        with _folder_with(files) as folder:
            YOSYS.run(folder, "-q", "-s", "synthesis.ys")
            components = _cells_by_component(folder, origins, {})
        return {name: _fpga_counts(cells, fabric.lut_inputs) for name, cells in components.items()}

    key = [*files.values(), json.dumps([origins, YOSYS.version()]).encode()]
    return {name: FpgaCounts(*counts) for name, counts in cached(key, compute).items()}


def run_asic_flow(verilog: str, origins: Origins, liberty: Path) -> AsicReport:
    """Map a module to a library's cells, add up those of each component, and time it."""
    files = {
        "design.v": verilog.encode(),
        "cells.lib": _read_liberty(liberty),
        "gates.v": _GATES.encode(),
        "probe.ys": _PROBE_SCRIPT.encode(),
        "mapping.abc": _MAPPING_SCRIPT.encode(),
        "synthesis.ys": _ASIC_SCRIPT.encode(),
        "timing.tcl": _TIMING_SCRIPT.encode(),
    }

    def compute() -> dict[str, Any]:
        library = read_cells(files["cells.lib"].decode("latin-1"))
        with _folder_with(files) as folder:
            YOSYS.run(folder, "-q", "-s", "probe.ys")
            nand = YosysNetlist(folder / "nand.json", library).cells
            inverter = YosysNetlist(folder / "inverter.json", library).cells
            drive = f"set_driving_cell {min(cell.type for cell in inverter)}\nset_load 10\n"
            (folder / "drive.txt").write_bytes(drive.encode())
            YOSYS.run(folder, "-q", "-s", "synthesis.ys")
            total = _chip_area(folder / "area.txt", liberty)
            timing = OPENSTA.run(folder, "-no_init", "-no_splash", "-exit", "timing.tcl")
            components = _cells_by_component(folder, origins, library)

        types = {name: [library[cell.type] for cell in cells] for name, cells in components.items()}
        areas = {name: fsum(cell.area for cell in cells) for name, cells in types.items()}
        if not isclose(fsum(areas.values()), total, rel_tol=1e-5):
            raise CheckError(f"the areas in {liberty} do not add up to Yosys's total of {total}")
        unit = fsum(library[cell.type].area for cell in nand)
        counts = {
            name: CellCounts(areas[name] / unit, sum(bool(cell.state) for cell in cells))
            for name, cells in types.items()
        }
        return AsicReport(counts, *_worst_path(timing))._asdict()

    key = [*files.values(), json.dumps([origins, YOSYS.version(), OPENSTA.version()]).encode()]
    report = AsicReport(**cached(key, compute))
    components = {name: CellCounts(*counts) for name, counts in report.components.items()}
    return report._replace(components=components)


def _read_liberty(path: Path) -> bytes:
    text = read_whole(path)
    if not re.search(rb"\blibrary\s*\(", text):
        raise DesignError(f"{path} is not a Liberty file: it has no library(...) group")
    return text


@contextmanager
def _folder_with(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A temporary folder with these files.

    It is in /tmp if the usual place has spaces or quotes in its path, on which ABC fails.
    """
    usual = os.path.realpath(tempfile.gettempdir())
    awkward = re.search(r"[^\w./+-]", usual, re.ASCII) and os.access("/tmp", os.W_OK)
    with tempfile.TemporaryDirectory(prefix="hwsw-", dir="/tmp" if awkward else usual) as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        yield Path(folder)


def _cells_by_component(
    folder: Path, origins: Origins, library: Mapping[str, LibraryCell]
) -> dict[str, list[AttributedCell]]:
    gates = YosysNetlist(folder / "gates.json", library)
    mapped = YosysNetlist(folder / "mapped.json", library)
    components = defaultdict(list)
    for cell in sorted(attribute(gates, mapped, origins)):
        components[cell.component].append(cell)
    return components


def _fpga_counts(cells: list[AttributedCell], lut_inputs: int) -> FpgaCounts:
    return FpgaCounts(
        logic_luts=_count(cells, r"\$lut|LUT\d|INV"),
        ram_luts=sum(_ram_luts(cell.type, lut_inputs) for cell in cells),
        flip_flops=_count(cells, _FLIP_FLOP),
        memory_flip_flops=_count((cell for cell in cells if cell.in_memory), _FLIP_FLOP),
        block_rams=_count(cells, "RAMB.*") + _count(cells, "RAMB36.*"),
    )


def _count(cells: Iterable[AttributedCell], types: str) -> int:
    return sum(bool(re.fullmatch(types, cell.type)) for cell in cells)


def _ram_luts(cell: str, lut_inputs: int) -> int:
    if narrow := _NARROW_RAM.match(cell):
        copies = int(narrow[2]) * (2 if narrow[3] == "D" else 1)
        return copies * max(1, int(narrow[1]) >> lut_inputs)
    return _WIDE_RAM_LUTS.get(cell, 0)


def _chip_area(report: Path, liberty: Path) -> float:
    found = re.search(r"Chip area for .*: ([\d.]+)", report.read_text(encoding="utf-8"))
    if found is None or not float(found[1]):
        raise DesignError(f"{liberty} gives no areas for its cells")
    return float(found[1])


def _worst_path(report: str) -> tuple[float, str]:
    """The shortest clock period in OpenSTA's report, and the registers at the ends of its path."""
    # The clock was given a period of zero, so the slack is minus the shortest period that works.
    found = re.search(r"-([\d.]+)\s+slack", report)
    if found is None or re.search(r"^Error", report, re.MULTILINE):
        raise CheckError(f"OpenSTA could not time the design:\n{report.strip()[:1000]}")
    registers = re.findall(r"^(?:Start|End)point: (\w+)", report, re.MULTILINE)
    return float(found[1]), " > ".join(registers[:2])
