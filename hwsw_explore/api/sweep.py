"""`hx.sweep`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.api.arguments import Source, as_options, as_space
from hwsw_explore.api.exploring import as_plan, run_and_write
from hwsw_explore.design.space import Space
from hwsw_explore.results.table import OBJECTIVES, parse_objectives
from hwsw_explore.sweeps.evaluator import ALL, Plan, Progress
from hwsw_explore.sweeps.sweep import Findings, run_sweep


def sweep(
    space: Source = None,
    *,
    objectives: str | Sequence[str] = OBJECTIVES,
    verify: str = ALL,
    out: str | Path | None = None,
    store: str | Path | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    executor: object = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
    simulator: str = "auto",
    firmware: bool = False,
    synthesize: bool = False,
    liberty: str | Path | None = None,
    **knobs: Any,
) -> pd.DataFrame:
    """Evaluate every design of a space.

    Args:
        space: A space file, or rows of results. Keywords add knobs or change them, with lists or
            ranges as values.
        objectives: The columns to minimise for the `pareto` column.
        verify: Which designs are simulated: "all", those on the Pareto "front", or "none".
        out: A folder for results.csv, pareto.png and manifest.json. The default writes nothing.
        store: A file of finished rows, so that a rerun computes only what is new. The default is
            store.sqlite in `out`, and without `out` there is none.
        jobs: The number of worker processes. The default is one for each core.
        cluster: The address of a Dask scheduler to run on.
        executor: A Dask client or a `concurrent.futures.Executor` to run on.
        time_limit: The seconds after which a point becomes an `error` row. The default is 600,
            or 3600 with `synthesize`, `firmware` or the simulator "pyrtl".
        progress: A function that is told how many points are done, and how many there are. The
            default is a bar in a notebook or on a terminal.
        simulator, firmware, synthesize, liberty: As for `evaluate`.

    Returns:
        One row for each distinct design. One that cannot be built has a `status` and a `reason`.

    Raises:
        DesignError: For input that no design could accept, or a missing tool.
    """
    options = as_options(simulator, firmware, synthesize, liberty)
    plan = as_plan(options, verify, store, jobs, cluster, executor, time_limit)
    return sweep_space(as_space(space, knobs, sweep), plan, objectives, out, progress).table


def sweep_space(
    space: Space,
    plan: Plan,
    objectives: str | Sequence[str],
    out: str | Path | None,
    progress: Progress | None,
) -> Findings:
    names = parse_objectives(objectives)
    explore = partial(run_sweep, objectives=names)
    return run_and_write(explore, space, plan, {"objectives": names}, out, progress)
