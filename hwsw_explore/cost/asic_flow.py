"""Synthesis of a Verilog module for a cell library, and its static timing."""

import json
import re
from math import fsum, isclose
from pathlib import Path
from typing import Any, NamedTuple

from hwsw_explore.cost.cache import cached
from hwsw_explore.cost.liberty import read_cells
from hwsw_explore.cost.scripts import (
    LIBERTY,
    LONE_GATES,
    SYNTHESIS,
    TIMING,
    WRITE_NETLISTS,
    cell_scripts,
    run_script,
)
from hwsw_explore.cost.workspace import cells_by_component, folder_with
from hwsw_explore.cost.yosys_netlist import YosysNetlist
from hwsw_explore.errors import CheckError, DesignError
from hwsw_explore.files.text import read_whole
from hwsw_explore.netlist.verilog.origins import Origins
from hwsw_explore.netlist.verilog.writer import MODULE
from hwsw_explore.tools import OPENSTA, YOSYS


class CellCounts(NamedTuple):
    """The area of a component's standard cells, and how many of them are flip-flops."""

    gate_equivalents: float
    flip_flops: int


class AsicReport(NamedTuple):
    """The cells of each component, the shortest clock period, and the path that sets it."""

    components: dict[str, CellCounts]
    period_ns: float
    path: str


def run_asic_flow(verilog: str, origins: Origins, liberty: Path) -> AsicReport:
    """Map a module to a library's cells, add up those of each component, and time it."""
    files = {f"{MODULE}.v": verilog.encode(), LIBERTY: _read_liberty(liberty)}

    def compute() -> dict[str, Any]:
        library = read_cells(files[LIBERTY].decode("latin-1"))
        with folder_with(files | {"gates.ys": LONE_GATES.encode()}) as folder:
            run_script(
                folder, "gates.ys", "json -o nand.json nand_gate", "json -o not.json inverter"
            )
            nand = YosysNetlist(folder / "nand.json", library).cells
            inverter = min(cell.type for cell in YosysNetlist(folder / "not.json", library).cells)
            for name, script in cell_scripts(MODULE, inverter).items():
                (folder / name).write_bytes(script.encode())
            run_script(
                folder, SYNTHESIS, f"tee -o area.txt stat -liberty {LIBERTY}", *WRITE_NETLISTS
            )
            total = _chip_area(folder / "area.txt", liberty)
            timing = OPENSTA.run(folder, "-no_init", "-no_splash", "-exit", TIMING)
            components = cells_by_component(folder, origins, library)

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

    settings = [cell_scripts(MODULE), origins, YOSYS.version(), OPENSTA.version()]
    key = [*files.values(), json.dumps(settings).encode()]
    report = AsicReport(**cached(key, compute))
    components = {name: CellCounts(*counts) for name, counts in report.components.items()}
    return report._replace(components=components)


def _read_liberty(path: Path) -> bytes:
    text = read_whole(path)
    if not re.search(rb"\blibrary\s*\(", text):
        raise DesignError(f"{path} is not a Liberty file: it has no library(...) group")
    return text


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
    registers = re.findall(r"^(?:Start|End)point: ([\w.]+)", report, re.MULTILINE)
    return float(found[1]), " > ".join(registers[:2])
