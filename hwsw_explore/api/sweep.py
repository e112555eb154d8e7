"""`hx.sweep`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.api.arguments import Source, as_space
from hwsw_explore.api.exploring import as_plan, run_and_write
from hwsw_explore.api.options import ExploreOptions, with_options
from hwsw_explore.design.space import Space
from hwsw_explore.results.expression import names_of, parse_objectives
from hwsw_explore.results.parameters import empty_table
from hwsw_explore.results.table import OBJECTIVES
from hwsw_explore.sweeps.evaluator import ALL, Plan, Progress
from hwsw_explore.sweeps.sweep import Findings, run_sweep


@with_options(ExploreOptions)
def sweep(
    options: ExploreOptions,
    /,
    space: Source = None,
    *,
    objectives: str | Sequence[str] = OBJECTIVES,
    verify: str = ALL,
    out: str | Path | None = None,
    **knobs: Any,
) -> pd.DataFrame:
    """Evaluate every design of a space.

    Args:
        space: A space file, rows of results, or a list of designs. Keywords add knobs or change
            them, with lists or ranges as values.
        objectives: The columns or expressions to minimise for the `pareto` column.
        verify: Which designs are simulated: "all", those on the Pareto "front", or "none".
        out: A folder for results.csv, pareto.png and manifest.json. The default writes nothing.

    Returns:
        One row for each distinct design. One that cannot be built has a `status` and a `reason`.

    Raises:
        DesignError: For input that no design could accept, or a missing tool.

    Examples:
        >>> import hwsw_explore as hx
        >>> rows = hx.sweep(curve="sect113r1", digit=[4, 16], jobs=1)
        >>> rows[["digit", "verified", "pareto"]]
           digit  verified  pareto
        0      4      True    True
        1     16      True    True
    """
    plan, designs = as_plan(options, verify), as_space(space, knobs, sweep)
    return sweep_space(designs, plan, objectives, out, options.progress).table


def sweep_space(
    space: Space,
    plan: Plan,
    objectives: str | Sequence[str],
    out: str | Path | None,
    progress: Progress | None,
) -> Findings:
    front = parse_objectives(objectives, empty_table(space))
    explore = partial(run_sweep, objectives=front)
    return run_and_write(explore, space, plan, {"objectives": names_of(front)}, out, progress)
