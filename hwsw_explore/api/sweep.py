"""`hx.sweep`, and what it shares with `hx.search`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import partial
from os.path import realpath
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.api.arguments import Source, as_options, as_space
from hwsw_explore.data.output import check_set
from hwsw_explore.errors import DesignError
from hwsw_explore.explore.evaluate import Options
from hwsw_explore.explore.evaluator import ALL, Plan, Progress
from hwsw_explore.explore.space import Space
from hwsw_explore.explore.sweep import Findings, run_sweep
from hwsw_explore.explore.table import OBJECTIVES, parse_objectives
from hwsw_explore.report.files import RESULT_FILES, STORE, write_findings
from hwsw_explore.report.progress import visible_progress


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
        space: A space file. Knobs may also be given as keywords, with lists or ranges as values.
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
    return sweep_space(as_space(space, knobs), plan, objectives, out, progress).table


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


def as_plan(
    options: Options,
    verify: str,
    store: str | Path | None,
    jobs: int | None,
    cluster: str | None,
    executor: object,
    time_limit: float | None,
) -> Plan:
    if cluster is not None and executor is not None:
        raise DesignError("give cluster or executor, not both")
    return Plan(
        options,
        str(verify).strip().lower(),
        jobs,
        executor if cluster is None else cluster,
        None if store is None else Path(store),
        time_limit,
    )


def run_and_write(
    explore: Callable[[Space, Plan, Progress | None], Findings],
    space: Space,
    plan: Plan,
    settings: Mapping[str, Any],
    out: str | Path | None,
    progress: Progress | None,
) -> Findings:
    """What would stop the files from being written is refused before the work."""
    if out is not None:
        check_set(Path(out), RESULT_FILES)
        store = plan.store or Path(out, STORE)
        if realpath(store) in (realpath(Path(out, name)) for name in RESULT_FILES):
            raise DesignError(f"the store cannot be {store}, which is one of the result files")
        plan = replace(plan, store=store)
    with nullcontext(progress) if progress else visible_progress() as watcher:
        findings = explore(space, plan, watcher)
    if out is not None:
        settings = {**settings, "verify": plan.verify, **asdict(plan.options)}
        write_findings(Path(out), findings, space, settings)
    return findings
