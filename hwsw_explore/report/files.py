"""The output files of a sweep or a search."""

import json
import platform
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.design.design import shown
from hwsw_explore.design.space import Space
from hwsw_explore.files.mark import marked
from hwsw_explore.files.output import write_set
from hwsw_explore.report.tables.csv_file import results_csv
from hwsw_explore.results.condition import parse_condition
from hwsw_explore.results.parameters import parameter_columns
from hwsw_explore.sweeps.sweep import Findings
from hwsw_explore.version import __version__

RESULTS, PLOT, MANIFEST, STORE = "results.csv", "pareto.png", "manifest.json", "store.sqlite"
RESULT_FILES = (RESULTS, PLOT, MANIFEST)


def write_findings(
    folder: Path, findings: Findings, space: Space, settings: Mapping[str, Any]
) -> None:
    """Write the results, their plot, and a manifest that says how to get them again."""
    table = findings.table
    csv = results_csv(table).encode(errors="backslashreplace")  # a path may not be UTF-8
    picture = _picture(table, settings["objectives"], settings.get("where"))
    contents = {RESULTS: csv, PLOT: marked(picture, ".png", csv)}
    manifest = {
        "tool": "hwsw_explore",
        "version": __version__,
        "code": findings.code,
        "space": [
            {k: [shown(value) for value in v] for k, v in grid.items()} for grid in space.grids
        ],
        "settings": settings,
        "rows": {
            str(status): int(count)
            for status, count in sorted(table["status"].value_counts().items())
        },
        "python": platform.python_version(),
        "tools": dict(findings.tools),
        "files": {name: sha256(content).hexdigest() for name, content in contents.items()},
    }
    text = json.dumps(manifest, indent=2, default=str) + "\n"
    write_set(folder, contents | {MANIFEST: marked(text, ".json", csv)})


def _picture(table: pd.DataFrame, objectives: tuple[str, ...], where: str | None) -> bytes:
    """The Pareto plot of the designs that meet `where`, as PNG."""
    # matplotlib takes a while to import.
    from hwsw_explore.report.plots.captions import Note, cut
    from hwsw_explore.report.plots.figure import figure_bytes
    from hwsw_explore.report.plots.page import PageOptions
    from hwsw_explore.report.plots.plot import draw_table

    if len(objectives) == 1:
        objectives = ("area", "time_us") if "area" in objectives else ("area", *objectives)
    passing = (
        table[parse_condition(where, table[parameter_columns(table)]).mask(table)]
        if where
        else table
    )
    rows = table if passing.empty else passing
    page = draw_table(PageOptions(), rows, objectives[0], objectives[1])
    if where:
        which = "No design has" if passing.empty else "Only the designs with"
        page.add_notes([Note(f"{which} {cut(where, 200)}.")])
    return figure_bytes(page.finish(), "png")
