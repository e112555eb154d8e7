"""Refusing a search that the knobs of its space already doom."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

from hwsw_explore.cost.target import Cells, Target
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.design.design import FILE_KNOBS, KNOBS, shown
from hwsw_explore.design.effect import without_effect
from hwsw_explore.design.outline import outlines
from hwsw_explore.design.space import Space
from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.evaluate import Options
from hwsw_explore.evaluation.result import OK
from hwsw_explore.host.profile import NO_HOST
from hwsw_explore.results.condition import Condition
from hwsw_explore.results.terms import UNKNOWN

#: With more kinds of design than this, looking at all would delay the search, so it just starts.
_MOST_OUTLINES = 50_000
_DECIDING = ("target", "host", "scheduler")
#: These stay empty unless they are given.
_OPTIONAL = [name for name, knob in KNOBS.items() if knob.optional and not knob.derived]
_PREDICTED = (
    *("cycles_max", "double_cycles", "add_cycles", "cycles_bound", "bottleneck", "optimality"),
    *("host_cycles", "bus_cycles_total", "constant_time"),
)
_OF_FPGAS = ("luts", "slices", "brams", "dsps")
_OF_HARDWARE = (
    *("fmax_mhz", "utilisation", "registers", "route_seeds"),
    *("area_source", "clock_source", "simulator", "power_uw", "energy_uj"),
)


def check_prospects(
    space: Space, minimize: Sequence[str], where: Condition | None, options: Options
) -> None:
    """Check that some design may have the columns and meet the condition, or say why not."""
    parts = where.parts() if where else ()
    columns = list(dict.fromkeys([*minimize, *(where.columns if where else ())]))
    # What has stood in the way of every design so far.
    lacking: dict[str, str] | None = None
    failing = list(parts)
    rows = _rows(space, columns, options)
    for row, empty in islice(rows, _MOST_OUTLINES):
        unmet = [part for part in parts if not part.may_hold(row)]
        if not unmet and not any(name in empty for name in minimize):
            return
        failing = [part for part in failing if part in unmet]
        needs = empty if lacking is None else lacking
        lacking = {name: min(needs[name], empty[name], key=len) for name in needs if name in empty}
    if next(rows, None):
        return
    blamed = [*minimize, *(name for part in failing for name in part.columns)]
    if lacking and (name := next((name for name in blamed if name in lacking), None)):
        problem = f"has {name}, which needs {lacking[name]}"
    elif failing:
        problem = f"can meet {failing[0].text}"
    else:
        problem = f"has {' and '.join(minimize)}"
        problem += f", and can also meet {where.text}" if where else " together"
    raise DesignError(f"the search cannot succeed: no design of this space {problem}")


def _rows(
    space: Space, columns: Sequence[str], options: Options
) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
    """What is known of each kind of design's `columns`, and what the empty ones need."""
    exact = [*_DECIDING, *(name for name in columns if name in KNOBS)]
    target = cache(load_target)
    for grid in space.grids:
        for outline in outlines(grid, exact):
            known = {name: _spelt(name, value) for name, value in outline.items()} | {"status": OK}
            empty = without_effect(outline) | empty_figures(
                known, target(outline["target"]), options
            )
            empty |= {name: f"a value for {name}" for name in _OPTIONAL if name not in outline}
            row = {name: None if name in empty else known.get(name, UNKNOWN) for name in columns}
            yield row, {name: empty[name] for name in columns if name in empty}


def _spelt(knob: str, value: Any) -> Any:
    """The name that a file gets in a row is settled only when it is read."""
    if knob in FILE_KNOBS and isinstance(value, str):
        return FILE_KNOBS[knob].builtin_spelling(value) or UNKNOWN
    return shown(value)


def empty_figures(knobs: Mapping[str, Any], target: Target, options: Options) -> dict[str, str]:
    """The figures that `evaluate_build` leaves empty, with what they need."""
    on_asic, firmware = isinstance(target.technology, Cells), options.firmware
    has_host = knobs.get("host", NO_HOST.name) != NO_HOST.name
    partition = knobs["partition"]
    rules = [
        (("reason",), False, "a design that fails, and none of those can win"),
        (("area_ge", "power_uw", "energy_uj"), on_asic, "target=asic"),
        (_OF_FPGAS, not on_asic, "an FPGA as target, such as target=artix7"),
        (_OF_HARDWARE, partition != "software", "hardware, and partition=software has none"),
        (("route_seeds",), options.routes(target), "--route with target=ecp5"),
        (("core_cycles",), partition == "full", "partition=full"),
        (("optimality",), knobs["scheduler"] == "exact", "scheduler=exact"),
        (("code_bytes", "ram_bytes"), firmware, "--firmware"),
        (("code_bytes", "ram_bytes", "host_source"), has_host, "a host, such as host=arm7tdmi"),
        (_PREDICTED, not (firmware and has_host), "a run without --firmware"),
    ]
    needs: dict[str, list[str]] = {}
    for names, holds, need in rules:
        for name in () if holds else names:
            needs.setdefault(name, []).append(need)
    return {name: " and ".join(each) for name, each in needs.items()}
