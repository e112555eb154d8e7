"""The interface of a scalar multiplication method, and the program that a recoding gets."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import ClassVar

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algebra.field import Field
from hwsw_explore.algorithms.formula_set import FormulaSet, Role, affine_names
from hwsw_explore.algorithms.methods.arithmetic import NEGATION, Arithmetic, assign, read
from hwsw_explore.algorithms.methods.multiples import Precomputation, odd_multiples
from hwsw_explore.algorithms.methods.recipe import Recipe, accumulating
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import Digit, DigitLoop, NextDigit
from hwsw_explore.ir.graph import Block
from hwsw_explore.ir.passes.dead_code import remove_dead_state
from hwsw_explore.ir.passes.hoisting import hoist_invariants
from hwsw_explore.ir.program import Program
from hwsw_explore.knobs import Knobs, OneOf, declare


class Output(StrEnum):
    """The coordinates of a scalar multiplication's result."""

    AFFINE = "affine"
    PROJECTIVE = "projective"
    X = "x"


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A scalar method: a recoder, and the program of group operations that runs on its digits.

    A field that is named after a knob gets that knob's value. Unless a method has a program of its
    own, that is left-to-right double-and-add on signed odd digits. The core first computes the
    multiples of the point up to the recoder's largest digit.
    """

    scalar_bits: int
    fixed_length: bool = False

    #: The formulae that it needs: one role from each group.
    needs: ClassVar[tuple[tuple[Role, ...], ...]] = ((Role.DOUBLE,), (Role.MIXED_ADD, Role.ADD))
    #: Whether it multiplies the curve's base point alone, and so takes no point.
    fixed_base: ClassVar[bool] = False
    #: Whether its hardware holds for one curve alone.
    wires_curve: ClassVar[bool] = False

    @abstractmethod
    def recoder(self) -> Recoder:
        """What turns a scalar into the program's digits."""

    @property
    def recoding(self) -> str:
        """A description of the digits in words, for those who write a driver."""
        return f"Take the method's signed digits from the leading one down. {SIGNED_DIGITS}"

    @classmethod
    def varies_because(cls, formulas: FormulaSet, curve: Curve) -> str | None:
        """The reason why the method cannot have a fixed length with these formulae, or None."""
        return "its operations depend on the scalar's digits"

    @classmethod
    def missing(cls, formulas: FormulaSet) -> list[str]:
        """The roles that the method needs and the set lacks."""
        have = formulas.by_role
        return [" or ".join(group) for group in cls.needs if not have.keys() & set(group)]

    @classmethod
    def check(cls, knobs: Knobs) -> None:
        """Raise `InfeasibleError` if the method does not suit the curve or the formulae."""
        if cls.wires_curve and knobs["constants"] == "loadable":
            raise InfeasibleError(
                f"method={knobs['method']} is built for one curve, so none can be loaded."
                " constants=fixed works"
            )

    def recode(self, scalar: int) -> tuple[Digit, ...]:
        """The scalar's digits, in the order of their use."""
        return _digits(self, scalar)

    def slowest_digits(self) -> tuple[Digit, ...]:
        """Digits than which those of no scalar take longer."""
        return _slowest_digits(self)

    def recipe(self, arithmetic: Arithmetic, output: Output) -> Recipe:
        """The method's simplified program. Projective output leaves out the last inversion."""
        recipe = self._recipe(arithmetic, output is Output.PROJECTIVE)
        program = recipe.program.transform(arithmetic.simplify)
        if self.fixed_base:
            program = replace(program, inputs=())
        if output is Output.X:
            program = _without_unread_y(remove_dead_state(self._x_only(arithmetic, program)))
        program = replace(remove_dead_state(program), fixed_length=self.fixed_length)
        if output is not Output.PROJECTIVE:
            affine = (f"Q_{name}" for name in affine_names(arithmetic.formulas.genus))
            pairs = zip(program.outputs, affine, strict=False)
            program = replace(
                program, aliases=tuple(p for p in pairs if p[0] not in program.inputs)
            )
        return replace(recipe, program=program, operations=self._operations(program))

    def hoisted(self, recipe: Recipe, field: Field) -> Recipe | None:
        """The recipe with the loop's invariants in the prologue, or None if it has none."""
        program = hoist_invariants(recipe.program, field)
        if program is recipe.program:
            return None
        return replace(recipe, program=program, operations=self._operations(program))

    def _x_only(self, arithmetic: Arithmetic, program: Program) -> Program:
        """A simplified program with affine output, changed to return x alone."""
        return replace(program, outputs=program.outputs[:1])

    def _operations(self, program: Program) -> tuple[Block, ...]:
        return program.block("double"), program.block("add")

    def _doubling(self, arithmetic: Arithmetic) -> Block:
        """The block that multiplies Q by the radix."""
        total = arithmetic.point("Q")
        return arithmetic.block("double", Role.DOUBLE, total, total)

    def _multiples(self, arithmetic: Arithmetic) -> Precomputation:
        return odd_multiples(arithmetic, recoder_of(self).entries)

    def _recipe(self, arithmetic: Arithmetic, projective: bool) -> Recipe:
        total, double = arithmetic.point("Q"), self._doubling(arithmetic)
        table, start, setup, blocks = self._multiples(arithmetic)
        load, add = Builder(NEGATION), Builder(NEGATION)
        first = table.form.lifted(load, table.signed_entry(load, when=1))
        result = table.form.add(add, read(total), table.signed_entry(add, when=1))
        blocks += (
            load.finish("load", assign(total, first)),
            double,
            add.finish("add", assign(total, result)),
        )
        loop = DigitLoop(((double.name,), (double.name, "add")))
        flow = (*setup, NextDigit(), "load", loop)
        return accumulating(arithmetic, projective, start, flow, blocks)


SIGNED_DIGITS = """A place that is 0 gives row 0. One that is d gives row 1, the entry
    (|d| - 1) / 2, and a select bit that is set if d is negative. Append one more digit of row 0."""


@lru_cache(maxsize=64)
def recoder_of(method: Method) -> Recoder:
    return method.recoder()


@lru_cache(maxsize=64)
def _digits(method: Method, scalar: int) -> tuple[Digit, ...]:
    return recoder_of(method).digits(scalar)


@lru_cache(maxsize=64)
def _slowest_digits(method: Method) -> tuple[Digit, ...]:
    return recoder_of(method).slowest_digits()


def _without_unread_y(program: Program) -> Program:
    """The program with x as its only input, if it never reads y."""
    if len(program.inputs) != 2:
        return program
    x, y = program.inputs
    if any(y in block.reads() for block in program.blocks):
        return program
    return replace(program, inputs=(x,))


declare(
    "constants",
    "Whether the curve is wired in, or written by the host",
    OneOf(["fixed", "loadable"]),
    "fixed",
    after="curve",
    tunable=False,
)


def _check_output(knobs: Knobs) -> None:
    if knobs["output"] == "projective" and knobs["formulas"].is_affine:
        raise InfeasibleError(
            f"output=projective needs projective formulae, and {knobs['formulas'].name!r} are"
            " affine. output=affine works"
        )
    if knobs["output"] == "x" and (genus := knobs["formulas"].genus) > 1:
        raise InfeasibleError(
            f"output=x needs an elliptic curve, and this one has genus {genus}. output=affine works"
        )


declare(
    "output",
    "The result's coordinates. With x, a ladder also takes the point as its x alone",
    OneOf([each.value for each in Output]),
    "affine",
    after="formulas",
    check=_check_output,
    tunable=False,
)
