"""One design through the whole pipeline."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.power import power_uw
from hwsw_explore.cost.record import ROUTED, Cost
from hwsw_explore.cost.synthesis import check_router, routed_cost, synthesize
from hwsw_explore.cost.target import Cells, Target
from hwsw_explore.design.resolve import Resolved
from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation import figures
from hwsw_explore.evaluation.build import Build, build
from hwsw_explore.evaluation.clocks import at_clock, check_clock, core_clock_mhz
from hwsw_explore.evaluation.cycle_shares import cycle_shares
from hwsw_explore.evaluation.inputs import choose_inputs, naming_the_inputs
from hwsw_explore.evaluation.limits.spare import spare_hardware
from hwsw_explore.evaluation.result import ERROR, OK, Result
from hwsw_explore.evaluation.size import check_area, check_run
from hwsw_explore.evaluation.verify import start_simulator, verify
from hwsw_explore.host.profile import NO_HOST, Profile
from hwsw_explore.host.timeline import Timeline
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.interpreted import InterpretedSimulator

MAX_ROUTE_SEEDS = 99
_COST_COLUMNS = ("area", "luts", "ffs", "slices", "brams", "dsps", "area_ge", "fmax_mhz")
_SIGNIFICANT_DIGITS = 6


@dataclass(frozen=True)
class Options:
    """How designs are measured, as opposed to what they are. `route` comes with `synthesize`."""

    simulator: str = "auto"
    firmware: bool = False
    synthesize: bool = False
    liberty: Path | None = None
    route: bool = False
    route_seeds: int = 1

    def __post_init__(self) -> None:
        if self.liberty is not None and not self.synthesize:
            raise DesignError("liberty is only used with synthesize")
        if self.route_seeds != 1 and not self.route:
            raise DesignError("route_seeds is only used with route")

    def routes(self, target: Target) -> bool:
        """Whether designs are routed on this target. In a space, others are only synthesised."""
        return self.route and target.has_router

    def check_use(self, profiles: Iterable[Profile], targets: Collection[Target]) -> None:
        """Refuse an option that none of the designs, with these hosts and targets, would use."""
        if self.firmware and all(profile == NO_HOST for profile in profiles):
            raise DesignError("firmware needs a host, such as host=arm7tdmi")
        if self.liberty and not any(isinstance(each.technology, Cells) for each in targets):
            raise DesignError("liberty needs target=asic")
        if self.route:
            check_router(targets)


def evaluate_resolved(
    resolved: Resolved, options: Options, simulate: bool = True, **given: object
) -> Result:
    """Build, price and simulate a design. A failed check is an `error` result.

    The keywords are those of `choose_inputs`. Raises `InfeasibleError` and `ExceptionalInputError`.
    """
    return evaluate_build(build(resolved), options, simulate, checks_clock=True, **given)


def evaluate_build(
    built: Build,
    options: Options,
    simulate: bool = True,
    *,
    checks_clock: bool = True,
    **given: object,
) -> Result:
    check_area(built.system)
    built, k, base = choose_inputs(built, **given)
    scalar, point = given.get("scalar"), given.get("point")
    firmware = options.firmware and simulate and built.resolved.profile != NO_HOST
    spent = figures.scalar_timeline(built, k)
    if simulate:
        check_run(built.system, built.digits(k), spent.datapath)
    cost = _cost(built, options)
    if checks_clock:
        check_clock(built.resolved.design, cost)
    clock_mhz = core_clock_mhz(built.resolved.design, cost)
    if built.resolved.design.host_mhz:
        built = at_clock(built, clock_mhz)
        spent = figures.scalar_timeline(built, k)

    # Firmware is measured for the one scalar, and a profile's figures beside it would mislead.
    found = {} if firmware else _predictions(built, k, spent)
    if simulate:
        simulator = start_simulator(built, options.simulator, spent)
        with naming_the_inputs(built, scalar, point, base):
            found |= verify(built, k, base, spent, simulator, firmware)
    if built.resolved.profile != NO_HOST:
        found["host_source"] = "firmware" if firmware else "profile"
    if cost and cost.clock_source == ROUTED:
        found["route_seeds"] = options.route_seeds
    if built.coprocessor:
        datapath = built.coprocessor.datapath
        unbuilt = len(datapath.bypasses.unbuilt) + datapath.spares
        found["registers"] = built.coprocessor.schedule.registers - unbuilt
        if built.coprocessor.digits:
            found["core_cycles"] = spent.datapath
    if "cycles" in found:
        found |= _rates(built, k, cost, found["cycles"], clock_mhz)
    # An empty weight marks a row whose scalars are the user's, or follow from what the user gave.
    is_seeded = all(value is None for name, value in given.items() if name != "point")
    weight = built.resolved.design.scalar_weight if is_seeded else None
    return Result(
        built.resolved.design.model_copy(update={"clock_mhz": clock_mhz, "scalar_weight": weight}),
        status=ERROR if "reason" in found else OK,
        scalar=k if "scalar" in built.operation.takes else None,
        not_built=tuple(spare_hardware(built.asked.machine, built.system)),
        schedule=built.system.schedule,
        _is_x25519=built.operation.is_x25519,
        **found,
        **_cost_columns(built, cost),
    )


def waveform(resolved: Resolved, **given: object) -> str:
    """A run as a Value Change Dump. The host's own cycles, in which nothing moves, are left out."""
    built = build(resolved)
    if built.coprocessor is None:
        raise DesignError("vcd needs hardware, and partition=software has none")
    simulator = InterpretedSimulator(generate(built.coprocessor), record=True)
    built, k, base = choose_inputs(built, **given)
    verify(built, k, base, figures.scalar_timeline(built, k), simulator)
    return simulator.vcd()


def _cost(built: Build, options: Options) -> Cost | None:
    if built.coprocessor is None:
        return None
    target = built.resolved.target
    if options.routes(target):
        return routed_cost(built.coprocessor, target, options.route_seeds)
    if options.synthesize:
        return synthesize(built.coprocessor, target, options.liberty)
    return estimate(built.coprocessor, target)


def _cost_columns(built: Build, cost: Cost | None) -> dict[str, Any]:
    if cost is None:
        on_asic = isinstance(built.resolved.target.technology, Cells)
        parts = ("area_ge",) if on_asic else ("luts", "slices", "brams", "dsps")
        return dict.fromkeys(("area", "ffs", *parts), 0)
    names = (*_COST_COLUMNS, "breakdown", "critical_path", "clock_source")
    return {name: getattr(cost, name) for name in names} | {"area_source": cost.source}


def _predictions(built: Build, scalar: int, spent: Timeline) -> dict[str, Any]:
    slowest = figures.digits_timeline(built, built.slowest_digits()).total
    double, add = (figures.operation_cycles(built, block) for block in built.recipe.operations)
    digits, partition = built.digits(scalar), built.resolved.design.partition
    bound = figures.cycles_bound(built, digits, spent)
    return {
        "cycles": spent.total,
        "cycles_max": slowest,
        "double_cycles": double,
        "add_cycles": add,
        "cycles_bound": bound.cycles,
        "bottleneck": bound.cause,
        "optimality": figures.optimality(built, digits),
        "host_cycles": spent.host_cycles,
        "bus_cycles_total": spent.bus_cycles,
        "cycle_shares": cycle_shares(built.recipe.program, built.system, partition, digits, spent),
        "constant_time": figures.constant_time(built),
    }


def _rates(
    built: Build, scalar: int, cost: Cost | None, cycles: int, clock_mhz: float
) -> dict[str, Any]:
    time_us = cycles / clock_mhz
    rates = {"time_us": time_us}
    if built.coprocessor and cost and cycles:
        computing, occupied = figures.activity(built, built.digits(scalar))
        rates["utilisation"] = computing / cycles
        target = built.resolved.target
        power = power_uw(built.coprocessor, target, cost, occupied, cycles, clock_mhz)
        if power is not None:
            rates |= {"power_uw": power, "energy_uj": power * time_us / 1e6}
    return {name: float(f"{value:.{_SIGNIFICANT_DIGITS}g}") for name, value in rates.items()}
