"""Synthesis of a Verilog module, for an FPGA family or for a cell library."""

import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from hwsw_explore.cost.cache import cached
from hwsw_explore.cost.target import Fabric
from hwsw_explore.errors import CheckError, DesignError
from hwsw_explore.files.text import read_whole
from hwsw_explore.tools import OPENSTA, YOSYS

# With -nocleanup, ABC works in our folder. Otherwise Yosys hands TMPDIR to a shell, unquoted.
# The stock script spends most of its time in ABC, for about the same count of look-up tables.
_FPGA_SCRIPT = """
read_verilog design.v
hierarchy -check -auto-top
synth_xilinx -family {family} -noiopad -noclkbuf -nowidelut -nosrl -nodsp -run prepare:map_luts
opt_expr -mux_undef -noclkinv
abc -nocleanup -lut {lut_inputs} -script +strash;if,-a,-K,{lut_inputs}
opt_clean
tee -q -o design.json stat -json
"""

# Two lone gates go through the mapper first. The NAND's area is the library's gate equivalent.
# The inverter stands for a flip-flop's drive: without it ABC puts no buffers behind registers.
_PROBE_SCRIPT = """
read_verilog gates.v
techmap
abc -nocleanup -liberty cells.lib -script +strash;map,-a
tee -q -o nand.txt stat -liberty cells.lib nand_gate
tee -q -o design.json stat -json inverter
"""
_GATES = """
module nand_gate(input a, input b, output y); assign y = ~(a & b); endmodule
module inverter(input a, output y); assign y = ~a; endmodule
"""
_ASIC_SCRIPT = """
read_verilog design.v
synth -auto-top -noabc
tee -q -o design.json stat -json
rename -wire t:$_*DFF*
dfflibmap -liberty cells.lib
abc -nocleanup -liberty cells.lib -constr drive.txt -script mapping.abc
opt_clean -purge
tee -q -o area.txt stat -liberty cells.lib
rename -top mapped
splitnets
opt_clean -purge
write_verilog -noattr -noexpr mapped.v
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

# The look-up tables in each LUT RAM primitive, for four and for six inputs.
_WIDE_RAM_LUTS = {"RAM32M": 4, "RAM64M": 4}
_NARROW_RAM = re.compile(r"RAM(\d+)X(\d+)([SD])")


class FpgaCounts(NamedTuple):
    """`block_rams` counts a 36-kilobit block as two."""

    logic_luts: int
    ram_luts: int
    flip_flops: int
    block_rams: int


class AsicCounts(NamedTuple):
    gate_equivalents: float
    flip_flops: int
    period_ns: float
    path: str


def run_fpga_flow(verilog: str, fabric: Fabric) -> FpgaCounts:
    script = _FPGA_SCRIPT.format(family=fabric.family, lut_inputs=fabric.lut_inputs)
    files = {"design.v": verilog.encode(), "synthesis.ys": script.encode()}

    def compute() -> dict[str, int]:
        with _folder_with(files) as folder:
            YOSYS.run(folder, "-q", "-s", "synthesis.ys")
            return _cell_counts(folder)

    cells = cached([*files.values(), YOSYS.version().encode()], compute)
    return FpgaCounts(
        logic_luts=_count(cells, r"\$lut|LUT\d|INV"),
        ram_luts=sum(count * _ram_luts(cell, fabric.lut_inputs) for cell, count in cells.items()),
        flip_flops=_count(cells, r".*DFF.*|FD.*"),
        block_rams=_count(cells, "RAMB.*") + _count(cells, "RAMB36.*"),
    )


def run_asic_flow(verilog: str, liberty: Path) -> AsicCounts:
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
        with _folder_with(files) as folder:
            YOSYS.run(folder, "-q", "-s", "probe.ys")
            drive = f"set_driving_cell {min(_cell_counts(folder))}\nset_load 10\n"
            (folder / "drive.txt").write_text(drive, encoding="utf-8")
            YOSYS.run(folder, "-q", "-s", "synthesis.ys")
            nand, area = (_chip_area(folder / each, liberty) for each in ("nand.txt", "area.txt"))
            report = OPENSTA.run(folder, "-no_init", "-no_splash", "-exit", "timing.tcl")
            flip_flops = _count(_cell_counts(folder), ".*DFF.*")
            return AsicCounts(area / nand, flip_flops, *_worst_path(report))._asdict()

    versions = (tool.version().encode() for tool in (YOSYS, OPENSTA))
    return AsicCounts(**cached([*files.values(), *versions], compute))


def _read_liberty(path: Path) -> bytes:
    text = read_whole(path)
    if not re.search(rb"\blibrary\s*\(", text):
        raise DesignError(f"{path} is not a Liberty file: it has no library(...) group")
    return text


@contextmanager
def _folder_with(files: Mapping[str, bytes]) -> Iterator[Path]:
    """Yosys gives ABC whole paths, and ABC fails on one with spaces or quotes."""
    usual = os.path.realpath(tempfile.gettempdir())
    awkward = re.search(r"[^\w./+-]", usual, re.ASCII) and os.access("/tmp", os.W_OK)
    with tempfile.TemporaryDirectory(prefix="hwsw-", dir="/tmp" if awkward else usual) as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        yield Path(folder)


def _cell_counts(folder: Path) -> dict[str, int]:
    # Older versions write a log line before the JSON, and a stray comma near its end.
    text = (folder / "design.json").read_text(encoding="utf-8")
    statistics = json.loads(re.sub(r",(\s*})", r"\1", text[text.index("{") :]))
    (module,) = statistics["modules"].values()
    return dict(module["num_cells_by_type"])


def _count(cells: Mapping[str, int], pattern: str) -> int:
    return sum(count for cell, count in cells.items() if re.fullmatch(pattern, cell))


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
    """With a clock period of zero, the slack is minus the shortest period that works."""
    found = re.search(r"-([\d.]+)\s+slack", report)
    if found is None or re.search(r"^Error", report, re.MULTILINE):
        raise CheckError(f"OpenSTA could not time the design:\n{report.strip()[:1000]}")
    registers = re.findall(r"^(?:Start|End)point: (\w+)", report, re.MULTILINE)
    return float(found[1]), " > ".join(registers[:2])
