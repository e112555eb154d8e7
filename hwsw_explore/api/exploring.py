"""What `hx.sweep` and `hx.search` share: their plan, and a run that ends in files."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from os.path import realpath
from pathlib import Path
from typing import Any

from hwsw_explore.api.arguments import as_options
from hwsw_explore.api.options import ExploreOptions
from hwsw_explore.design.space import Space
from hwsw_explore.errors import DesignError
from hwsw_explore.files.output import check_set
from hwsw_explore.report.files import RESULT_FILES, STORE, write_findings
from hwsw_explore.report.progress import visible_progress
from hwsw_explore.sweeps.evaluator import Plan, Progress
from hwsw_explore.sweeps.sweep import Findings


def as_plan(given: ExploreOptions, verify: str) -> Plan:
    if given.cluster is not None and given.executor is not None:
        raise DesignError("give cluster or executor, not both")
    return Plan(
        as_options(given),
        str(verify).strip().lower(),
        given.jobs,
        given.executor if given.cluster is None else given.cluster,
        None if given.store is None else Path(given.store),
        given.time_limit,
    )


def run_and_write(
    explore: Callable[[Space, Plan, Progress | None], Findings],
    space: Space,
    plan: Plan,
    settings: Mapping[str, Any],
    out: str | Path | None,
    progress: Progress | None,
) -> Findings:
    """Explore a space and write its files. What would stop that is refused before the work."""
    if out is not None:
        check_set(Path(out), RESULT_FILES)
        store = plan.store or Path(out, STORE)
        if realpath(store) in (realpath(Path(out, name)) for name in RESULT_FILES):
            raise DesignError(f"the store cannot be {store}, which is one of the result files")
        plan = replace(plan, store=store)
    with visible_progress(progress) as watcher:
        findings = explore(space, plan, watcher)
    if out is not None:
        settings = {**settings, "verify": plan.verify, **asdict(plan.options)}
        write_findings(Path(out), findings, space, settings)
    return findings
