"""From knobs to a program, a machine and a coprocessor."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from hwsw_explore.algebra.field import Field
from hwsw_explore.algorithms.formula_set import constant_values
from hwsw_explore.algorithms.methods import METHODS
from hwsw_explore.algorithms.methods.base import Arithmetic, Method, Recipe
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.compile.partitions.base import Request, System
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.explore.design import Design
from hwsw_explore.explore.resolve import Resolved, resolve
from hwsw_explore.machine.machine import Bus, Machine, share_out
from hwsw_explore.machine.timing import Ram, Timing
from hwsw_explore.units.adder import Adder
from hwsw_explore.units.base import Unit
from hwsw_explore.units.chained import ChainedMultiplier
from hwsw_explore.units.registry import SIZES, make_unit
from hwsw_explore.units.squarer import Squarer

# An elliptic curve's other coefficients are what makes it one, so they are never loadable.
_ELLIPTIC_SHAPE = ("h0", "h1", "f1")


@dataclass(frozen=True)
class Build:
    """A design compiled. `constants` has the value of every curve constant, wired in or not."""

    resolved: Resolved
    method: Method
    recipe: Recipe
    constants: dict[str, int]
    request: Request
    system: System

    @property
    def coprocessor(self) -> Coprocessor | None:
        return self.system.coprocessor


def build(design: Design | Resolved) -> Build:
    """Raises `InfeasibleError` if the knobs cannot be had together."""
    resolved = design if isinstance(design, Resolved) else resolve(design)
    curve, formulas = resolved.curve, resolved.formulas
    if resolved.conflict or formulas is None:
        raise InfeasibleError(resolved.conflict)
    knobs: Any = resolved.design
    constants = constant_values(formulas, curve)
    fixed = constants
    if knobs.constants == "loadable":
        shape = {name: constants[name] for name in _ELLIPTIC_SHAPE if curve.genus == 1}
        fixed = shape | dict(formulas.requires)

    method = METHODS[knobs.method]
    arithmetic = Arithmetic(formulas, curve.field, tuple(sorted(fixed.items())))
    recipe = _recipe(method, arithmetic, knobs.output == "projective")
    max_digits = len(method.recode(method.slowest_scalar(knobs.scalar_bits)))
    machine = _machine(knobs, curve.field, resolved.profile.bus)
    request = Request(recipe.program, machine, knobs.scheduler, knobs.max_registers, max_digits)
    return Build(resolved, method, recipe, constants, request, PARTITIONS[knobs.partition](request))


@lru_cache(maxsize=64)
def _recipe(method: Method, arithmetic: Arithmetic, projective: bool) -> Recipe:
    return method.recipe(arithmetic, projective)


def _machine(knobs: Any, field: Field, usual_bus: Bus) -> Machine:
    """A partition without the knob has one adder, blocking issue and hardwired control."""
    if knobs.multipliers is None:
        return Machine(field, Timing(()), (), "hardwired", usual_bus)
    sizes = {name: getattr(knobs, name) for name in SIZES}
    # In this order, so that an inversion goes to a UMI only if there is nothing better.
    stock: list[tuple[str, int, Unit]] = [
        (name, count, make_unit(knobs.inverter_kind, field, divides, **sizes))
        for name, count, divides in (
            ("inverter", knobs.inverters, False),
            ("divider", knobs.dividers, True),
        )
        if count
    ]
    multiplier = make_unit(knobs.multiplier_kind, field, **sizes)
    if knobs.chain:
        multiplier = ChainedMultiplier(field, multiplier)
    stock += [
        ("multiplier", knobs.multipliers, multiplier),
        ("adder", knobs.adders or 1, Adder(field)),
    ]
    if knobs.squarers:
        stock.append(("squarer", knobs.squarers, Squarer(field)))

    ram = Ram(knobs.read_ports, knobs.write_ports, knobs.access_cycles)
    timing = Timing(
        pools=share_out(stock, knobs.mac),
        ram=ram if knobs.storage == "ram" else None,
        blocking=knobs.issue != "overlapped",
        issue_cycles=knobs.issue_cycles or 0,
        latch_cycles=knobs.latch_cycles,
        latch_overlap=bool(knobs.latch_overlap),
        chain=bool(knobs.chain),
    )
    units = tuple((name, unit) for name, _, unit in stock)
    bus = Bus(knobs.bus, knobs.bus_width, knobs.bus_cycles)
    return Machine(field, timing, units, knobs.control or "hardwired", bus)
