"""Evaluating every design of a space."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from loky import cpu_count, get_reusable_executor

from hwsw_explore.errors import CheckError, DesignError, ExceptionalInputError, InfeasibleError
from hwsw_explore.explore.evaluate import Options, evaluate_resolved
from hwsw_explore.explore.resolve import Resolved, resolve
from hwsw_explore.explore.result import ERROR, INFEASIBLE, Result
from hwsw_explore.explore.space import Space
from hwsw_explore.explore.table import OBJECTIVES, as_table

MAX_POINTS = 1_000_000
#: Worker processes take about a second to start, which a few points do not repay.
_POINTS_PER_JOB = 8

#: Told how many points are done, and how many there are.
Progress = Callable[[int, int], None]


def run_sweep(
    space: Space,
    options: Options,
    objectives: Sequence[str] = OBJECTIVES,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """One row for each distinct design, in the space's order."""
    if space.size > MAX_POINTS:
        raise DesignError(f"the space has {space.size:,} points, and a sweep takes {MAX_POINTS:,}")
    if jobs is not None and jobs < 1:
        raise DesignError(f"jobs={jobs} is not accepted. Accepted: a whole number from 1")
    points = list(dict.fromkeys(map(resolve, space)))
    jobs = jobs or min(cpu_count(), 1 + len(points) // _POINTS_PER_JOB)
    mapper = map if jobs == 1 else get_reusable_executor(jobs).map
    rows = []
    for row in mapper(evaluate_row, points, [options] * len(points)):
        rows.append(row)
        if progress:
            progress(len(rows), len(points))
    return as_table(rows, objectives)


def evaluate_row(resolved: Resolved, options: Options, simulate: bool = True) -> dict[str, Any]:
    """A design's row, whether or not it can be built."""
    try:
        return evaluate_resolved(resolved, options, simulate).row()
    except InfeasibleError as error:
        return Result(resolved.design, INFEASIBLE, str(error)).row()
    except (CheckError, ExceptionalInputError) as error:
        return Result(resolved.design, ERROR, str(error)).row()
