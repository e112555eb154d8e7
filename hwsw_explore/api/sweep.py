"""`hx.sweep`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.api.arguments import Source, as_options, as_space
from hwsw_explore.cost.synthesis import tool_versions
from hwsw_explore.data.output import prepare_folder
from hwsw_explore.explore.sweep import Progress, run_sweep
from hwsw_explore.explore.table import OBJECTIVES, parse_objectives
from hwsw_explore.report.files import write_sweep


def sweep(
    space: Source = None,
    *,
    objectives: str | Sequence[str] = OBJECTIVES,
    jobs: int | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
    simulator: str = "auto",
    firmware: bool = False,
    synthesize: bool = False,
    liberty: str | Path | None = None,
    **knobs: Any,
) -> pd.DataFrame:
    """Evaluate every design of a space.

    Args:
        space: A space file. Knobs may also be given as keywords, with lists or ranges as values.
        objectives: The columns to minimise for the `pareto` column.
        jobs: The number of worker processes. The default is one for each core.
        out: A folder for results.csv, pareto.png and manifest.json. The default writes nothing.
        progress: A function that is told how many points are done, and how many there are.
        simulator, firmware, synthesize, liberty: As for `evaluate`.

    Returns:
        One row for each distinct design. One that cannot be built has a `status` and a `reason`.
    """
    options = as_options(simulator, firmware, synthesize, liberty)
    points, objectives = as_space(space, knobs), parse_objectives(objectives)
    if out is not None:
        prepare_folder(Path(out))
    table = run_sweep(points, options, objectives, jobs, progress)
    if out is not None:
        settings = {"objectives": objectives, **asdict(options)}
        write_sweep(Path(out), table, points, settings, tool_versions() if synthesize else {})
    return table
