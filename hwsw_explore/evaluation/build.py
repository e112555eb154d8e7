"""From knobs to a program, a machine and a coprocessor."""

import random
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from hwsw_explore.algebra.curve import Element
from hwsw_explore.algorithms.formula_set import constant_values
from hwsw_explore.algorithms.methods import make_method, method_class
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic
from hwsw_explore.algorithms.methods.base import Method, Output, recoder_of
from hwsw_explore.algorithms.methods.recipe import Recipe
from hwsw_explore.compile.address_map import ScalarFormat
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.partitions import PARTITIONS, placed
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.design.design import Design
from hwsw_explore.design.resolve import Resolved, resolve
from hwsw_explore.design.scalars import average_weight, default_scalar
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.arguments import seeded_signature, with_random_bits
from hwsw_explore.evaluation.limits import fastest_within
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.timeline import timeline
from hwsw_explore.ir.flow import Digit, fewest_digits, joined
from hwsw_explore.machine.assemble import machine_of
from hwsw_explore.protocols.base import Arguments, CurveOperation
from hwsw_explore.protocols.random_z import with_random_z
from hwsw_explore.protocols.registry import OPERATIONS
from hwsw_explore.schedule.program import SCHEDULERS, TooFewRegistersError

# An elliptic curve's other coefficients are what makes it one, so they are never loadable.
_ELLIPTIC_SHAPE = ("h0", "h1", "f1")


@dataclass(frozen=True)
class Build:
    """A compiled design. `constants` has the value of every curve constant, wired in or not.

    `asked` has the machine of the knobs. `request` has the one that `system` is built on, which is
    a smaller one if that is faster. `arguments` are those of its runs, and begin as seeded ones.
    """

    resolved: Resolved
    method: Method
    recipe: Recipe
    constants: dict[str, int]
    asked: CompileRequest
    request: CompileRequest
    system: System
    operation: CurveOperation
    arguments: Arguments

    @property
    def coprocessor(self) -> Coprocessor | None:
        return self.system.coprocessor

    def digits(self, scalar: int) -> tuple[Digit, ...]:
        """The digits of every scalar that a run multiplies by."""
        return _digits(self.operation, self.method, self.system.scalars, scalar, self.arguments)

    def slowest_digits(self) -> tuple[Digit, ...]:
        count = len(self.operation.scalars(1, self.arguments))
        return joined([self.method.slowest_digits()] * count)

    def job(
        self, scalar: int, point: Element, arguments: Arguments | None = None
    ) -> Multiplication:
        if arguments:
            return replace(self, arguments=arguments).job(scalar, point)
        field, inputs = self.resolved.curve.field, self.inputs(point, scalar)
        expansion, digits = self.system.scalars.expansion, self.digits(scalar)
        if expansion and expansion.clamped_bits:
            scalar %= 1 << expansion.bits
        return Multiplication(
            field, scalar, digits, inputs, self.constants, self.arguments.blinding
        )

    def inputs(self, point: Element, scalar: int = 0) -> tuple[int, ...]:
        """The values of the program's inputs.

        A protocol's may be invalid in any way. What is too long even to be handed over becomes
        zeros, which are turned down just as surely.
        """
        program, operation = self.recipe.program, self.operation
        coordinates = point[: len(program.coordinates)]
        integers = operation.integers(scalar, self.arguments)
        if operation.may_turn_down:
            coordinates = operation.decoded(coordinates)
            bits = self.resolved.curve.field.bits
            if any(each >> self._room(bits) for each in coordinates):
                coordinates = (0,) * len(coordinates)
            room = self._room(max(bits, program.order.bit_length()))
            integers = {name: 0 if each >> room else each for name, each in integers.items()}
        values = dict(zip(program.coordinates, coordinates, strict=True)) | integers
        return tuple(values.get(name, self.arguments.random_z) for name in program.inputs)

    def _room(self, bits: int) -> int:
        """How long an input of so many bits can be. A core that runs the loop sees whole chunks."""
        if self.coprocessor is None or self.system.host.flow:
            return bits
        machine = self.coprocessor.machine
        return -(-machine.value_bits // machine.bus.width) * machine.bus.width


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

    operation = OPERATIONS[knobs.operation](curve, knobs.validation, bool(knobs.blinding))
    blinding, output = knobs.blinding or 0, operation.output or Output(knobs.output)
    wanted = operation.expansion(knobs.scalar_bits, blinding, method_class(dict(knobs)).fixed_base)
    expansion = None if wanted.changes_nothing else wanted
    given = {"curve": curve, "formulas": formulas, "output": output, "scalar_bits": wanted.length}
    method = make_method(dict(knobs) | given)
    arithmetic = Arithmetic(formulas, curve, tuple(sorted(fixed.items())))
    recipes = _recipes(operation, method, arithmetic, output, bool(knobs.random_z))
    if SCHEDULERS[knobs.scheduler].as_written:
        recipes = recipes[:1]
    program = recipes[0].program
    scalars = ScalarFormat(
        len(method.slowest_digits()),
        method.fixed_length,
        recoder_of(method) if knobs.recoding == "hardware" else None,
        fewest_digits(program.flow),
        expansion,
        operation.computes_scalars,
    )
    bus, dsp = resolved.profile.bus, resolved.target.dsp_bits
    machine = machine_of(dict(knobs), curve.field, bus, dsp, program.order)
    arguments = seeded_signature(curve)[2] if operation.computes_scalars else Arguments()
    arguments = with_random_bits(arguments, curve, blinding, random.Random(0))
    # The hardware must not depend on the scalar of a run, nor on its weight.
    scalar = default_scalar(knobs.scalar_bits, average_weight(knobs.scalar_bits))
    typical = _digits(operation, method, scalars, scalar, arguments)
    partition, profile = PARTITIONS[knobs.partition], resolved.profile

    builds, failures = [], []
    for recipe in recipes:
        request = CompileRequest(
            recipe.program, machine, knobs.scheduler, knobs.max_registers, scalars
        )
        request = placed(request, knobs.partition)
        try:
            chosen, system = fastest_within(request, partition, profile, typical)
        except TooFewRegistersError as failure:
            failures.append(failure)
        else:
            builds.append(
                Build(
                    resolved,
                    method,
                    recipe,
                    constants,
                    request,
                    chosen,
                    system,
                    operation,
                    arguments,
                )
            )
    if not builds:
        raise min(failures, key=lambda failure: failure.needed)
    if len(builds) == 1:
        return builds[0]
    return min(builds, key=lambda each: timeline(each.system, profile, curve.field, typical).total)


def _digits(
    operation: CurveOperation,
    method: Method,
    scalars: ScalarFormat,
    scalar: int,
    arguments: Arguments,
) -> tuple[Digit, ...]:
    each = operation.scalars(scalar, arguments)
    if expansion := scalars.expansion:
        each = tuple(expansion.apply(key, arguments.blinding) for key in each)
    return method.recode(each[0]) if len(each) == 1 else joined(map(method.recode, each))


@lru_cache(maxsize=64)
def _recipes(
    operation: CurveOperation,
    method: Method,
    arithmetic: Arithmetic,
    output: Output,
    random_z: bool,
) -> tuple[Recipe, ...]:
    """The recipe as written, and then with its invariants hoisted if it has any.

    Hoisting needs registers and lengthens the prologue, so only compiling both shows if it pays.
    """
    written = method.recipe(arithmetic, output)
    recipes = [*filter(None, (written, method.hoisted(written, arithmetic.curve.field)))]
    if random_z:
        recipes = [with_random_z(each, arithmetic) for each in recipes]
    return tuple(
        replace(each, program=operation.program(each.program, arithmetic)) for each in recipes
    )
