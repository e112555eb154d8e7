"""From knobs to a program, a machine and a coprocessor."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from hwsw_explore.algebra.curve import Element
from hwsw_explore.algorithms.formula_set import constant_values
from hwsw_explore.algorithms.methods import make_method
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic
from hwsw_explore.algorithms.methods.base import Method, Output, recoder_of
from hwsw_explore.algorithms.methods.recipe import Recipe
from hwsw_explore.algorithms.point_validation import with_validation
from hwsw_explore.compile.address_map import ScalarFormat
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.design.design import Design
from hwsw_explore.design.resolve import Resolved, resolve
from hwsw_explore.design.scalars import average_weight, default_scalar
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.limits import fastest_within
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.timeline import timeline
from hwsw_explore.ir.flow import fewest_digits
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.assemble import machine_of
from hwsw_explore.schedule.program import SCHEDULERS, TooFewRegistersError

# An elliptic curve's other coefficients are what makes it one, so they are never loadable.
_ELLIPTIC_SHAPE = ("h0", "h1", "f1")


@dataclass(frozen=True)
class Build:
    """A compiled design. `constants` has the value of every curve constant, wired in or not.

    `asked` has the machine of the knobs. `request` has the one that `system` is built on, which is
    a smaller one if that is faster.
    """

    resolved: Resolved
    method: Method
    recipe: Recipe
    constants: dict[str, int]
    asked: CompileRequest
    request: CompileRequest
    system: System

    @property
    def coprocessor(self) -> Coprocessor | None:
        return self.system.coprocessor

    def job(self, scalar: int, point: Element) -> Multiplication:
        field, digits = self.resolved.curve.field, self.method.recode(scalar)
        return Multiplication(field, scalar, digits, self.inputs(point), self.constants)

    def inputs(self, point: Element) -> tuple[int, ...]:
        """The coordinates of the point that the program takes."""
        return point[: len(self.recipe.program.inputs)]


def build(design: Design | Resolved) -> Build:
    """Compile a design. Raises `InfeasibleError` if its knobs cannot be had together."""
    resolved = design if isinstance(design, Resolved) else resolve(design)
    curve, formulas = resolved.curve, resolved.formulas
    if resolved.conflict or formulas is None:
        raise InfeasibleError(resolved.conflict)
    knobs: Any = resolved.design
    constants = constant_values(formulas, curve)
    fixed = constants
    if knobs.constants == "loadable":
        shape = {
            name: constants[name]
            for name in _ELLIPTIC_SHAPE
            if curve.genus == 1 and name in constants
        }
        fixed = shape | {name: constants[name] for name, _ in formulas.requires}

    method = method_of(resolved)
    arithmetic = Arithmetic(formulas, curve, tuple(sorted(fixed.items())))
    recipes = _recipes(method, arithmetic, Output(knobs.output), knobs.validation)
    if SCHEDULERS[knobs.scheduler].as_written:
        recipes = recipes[:1]
    scalars = _scalar_format(method, recipes[0].program, knobs.recoding)
    machine = machine_of(dict(knobs), curve.field, resolved.profile.bus, resolved.target.dsp_bits)
    # The hardware must not depend on the scalar of a run, nor on its weight.
    typical = method.recode(default_scalar(knobs.scalar_bits, average_weight(knobs.scalar_bits)))
    partition, profile = PARTITIONS[knobs.partition], resolved.profile

    builds, failures = [], []
    for recipe in recipes:
        request = CompileRequest(
            recipe.program, machine, knobs.scheduler, knobs.max_registers, scalars
        )
        try:
            chosen, system = fastest_within(request, partition, profile, typical)
        except TooFewRegistersError as failure:
            failures.append(failure)
        else:
            builds.append(Build(resolved, method, recipe, constants, request, chosen, system))
    if not builds:
        raise min(failures, key=lambda failure: failure.needed)
    if len(builds) == 1:
        return builds[0]
    return min(builds, key=lambda each: timeline(each.system, profile, curve.field, typical).total)


def method_of(resolved: Resolved) -> Method:
    records = {"curve": resolved.curve, "formulas": resolved.formulas}
    return make_method(dict(resolved.design) | records)


def _scalar_format(method: Method, program: Program, recoding: str) -> ScalarFormat:
    recoder = recoder_of(method) if recoding == "hardware" else None
    most, fewest = len(method.slowest_digits()), fewest_digits(program.flow)
    return ScalarFormat(most, method.fixed_length, recoder, fewest)


@lru_cache(maxsize=64)
def _recipes(
    method: Method, arithmetic: Arithmetic, output: Output, validation: bool
) -> tuple[Recipe, ...]:
    """The recipe as written, and then with its invariants hoisted if it has any.

    Hoisting needs registers and lengthens the prologue, so only compiling both shows if it pays.
    """
    written = method.recipe(arithmetic, output)
    recipes = filter(None, (written, method.hoisted(written, arithmetic.curve.field)))
    return tuple(
        replace(each, program=with_validation(each.program, arithmetic)) if validation else each
        for each in recipes
    )
