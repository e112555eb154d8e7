"""A rough estimate of an ASIC's power. It knows sizes and busy cycles, not switching data."""

from collections.abc import Mapping

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.cost.record import Cost
from hwsw_explore.cost.target import Cells, Target
from hwsw_explore.rtl.groups import UNITS


def power_uw(
    design: Coprocessor,
    target: Target,
    cost: Cost,
    active_cycles: Mapping[str, int],
    cycles: int,
    clock_mhz: float,
) -> float | None:
    """The mean power over a run of `cycles`, or None if the target has no energy figures.

    `active_cycles` says, by a unit's name, for how many cycles its operations occupy it.
    """
    energy, cells = target.energy, target.technology
    if energy is None or not isinstance(cells, Cells):
        return None
    busy = {name: min(1.0, active / max(cycles, 1)) for name, active in active_cycles.items()}
    # Storage, multiplexers and control change once in an operation, however long that takes.
    starts = sum(
        busy.get(unit.name, 0.0)
        / min(part.without_stages().write + 1 - part.reads[0].first for part in unit.parts)
        for unit in design.datapath.units
    )
    switching_ge = sum(
        part.area * (busy.get(part.name, 0.0) if part.group == UNITS else min(1.0, starts))
        for part in cost.breakdown
    )
    # No clock is gated, so every flip-flop draws in every cycle.
    clocked_ge = cost.ffs * cells.flip_flop_ge
    cycle_fj = switching_ge * energy.switching_fj + clocked_ge * energy.clock_fj
    return (cycle_fj * clock_mhz + cost.area * energy.leakage_nw) / 1000
