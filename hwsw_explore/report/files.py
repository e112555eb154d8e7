"""The files that a sweep leaves behind."""

import json
import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.data.output import write_whole
from hwsw_explore.explore.design import shown
from hwsw_explore.explore.space import Space
from hwsw_explore.explore.table import COLUMN_TYPES
from hwsw_explore.report.plot import figure_bytes, plot
from hwsw_explore.version import __version__

RESULTS, PLOT, MANIFEST = "results.csv", "pareto.png", "manifest.json"


def results_csv(table: pd.DataFrame) -> str:
    words = {
        name: table[name].map({True: "true", False: "false"})
        for name in table.columns
        if COLUMN_TYPES.get(name) is bool
    }
    return table.assign(**words).to_csv(index=False, lineterminator="\n")


def write_sweep(
    folder: Path,
    table: pd.DataFrame,
    space: Space,
    settings: Mapping[str, Any],
    tools: Mapping[str, str],
) -> list[Path]:
    """Write the results, their plot, and a manifest that says how to get them again."""
    objectives = list(settings["objectives"])
    x, y = objectives[:2] if len(objectives) > 1 else _with_partner(objectives[0])
    manifest = {
        "version": __version__,
        "space": [
            {k: [shown(value) for value in v] for k, v in grid.items()} for grid in space.grids
        ],
        "settings": settings,
        "rows": {
            str(status): int(count)
            for status, count in sorted(table["status"].value_counts().items())
        },
        "python": platform.python_version(),
        "tools": {name: version(name) for name in ("pyrtl", "llvmlite")} | dict(tools),
    }
    contents = {
        RESULTS: results_csv(table),
        PLOT: figure_bytes(plot(table, x, y), "png"),
        MANIFEST: json.dumps(manifest, indent=2, default=str) + "\n",
    }
    for name, content in contents.items():
        write_whole(folder / name, content)
    return [folder / name for name in contents]


def _with_partner(objective: str) -> tuple[str, str]:
    return ("area", "time_us") if objective == "area" else ("area", objective)
