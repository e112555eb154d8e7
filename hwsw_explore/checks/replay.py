"""The operands that a run gives to the units, so that a rare fault can be shown again."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.checks.simulation import Vector
from hwsw_explore.errors import ExceptionalInputError
from hwsw_explore.ir.flow import Digit
from hwsw_explore.ir.graph import Kind
from hwsw_explore.ir.interpreter import run_block
from hwsw_explore.ir.program import Program


def vectors_of_run(
    field: Field,
    program: Program,
    digits: Sequence[Digit],
    inputs: Sequence[int],
    constants: Mapping[str, int],
) -> Iterator[Vector]:
    """Each operation of a lowered program, with the operands that it should get."""
    state = dict(zip(program.inputs, inputs, strict=True))
    with suppress(ExceptionalInputError):
        for block, digit in program.trace(digits):
            if block.on_integers:  # no unit of a user's works on those
                state |= run_block(PrimeField(program.order), block, state, constants)
                continue
            taps = (
                (f"{number} {position}", operand)
                for number, op in enumerate(block.ops)
                for position, operand in enumerate(op.operands)
            )
            tapped = replace(block, outputs=(*block.outputs, *taps))
            state |= run_block(field, tapped, state, constants, digit.select, digit.entry)
            for number, op in enumerate(block.ops):
                operands = tuple(state[f"{number} {n}"] for n in range(len(op.operands)))
                if operands[0] or op.kind not in (Kind.INV, Kind.DIV):
                    yield Vector(op.kind, operands)
                if op.kind in (Kind.MUL, Kind.MAC):  # the factors may go to either port
                    yield Vector(op.kind, (operands[1], operands[0], *operands[2:]))
