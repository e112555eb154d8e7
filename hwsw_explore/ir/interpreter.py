"""The interpreter, which runs blocks and programs on plain integers."""

from collections.abc import Mapping, Sequence

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.errors import ExceptionalInputError
from hwsw_explore.ir.flow import Digit
from hwsw_explore.ir.graph import (
    IDENTITY,
    INVALID,
    Block,
    ConstantTable,
    Input,
    Kind,
    Literal,
    Lookup,
    Parameter,
    Select,
    Temp,
    Value,
)
from hwsw_explore.ir.program import Program
from hwsw_explore.ir.semantics import compute


def run_block(
    field: Field,
    block: Block,
    inputs: Mapping[str, int],
    parameters: Mapping[str, int],
    select: int = 0,
    entry: int = 0,
) -> dict[str, int]:
    """Run a block and return its outputs.

    A guard that fires raises `ExceptionalInputError` with its text.
    """
    results: list[int] = []

    def value_of(value: Value) -> int:
        match value:
            case Temp(index):
                return results[index]
            case Input(name):
                return inputs[name]
            case Parameter(name):
                return parameters[name]
            case Literal(constant):
                return constant
            case Select(if_clear, if_set):
                return value_of(if_set if select else if_clear)
            case Lookup(elements):
                return value_of(elements[entry])
            case ConstantTable(values):
                return values[entry]

    for op in block.ops:
        operands = [value_of(operand) for operand in op.operands]
        if op.guard and bool(operands[0]) == (op.guard == INVALID):
            raise ExceptionalInputError(op.guard)
        inverts_zero = operands[0] == 0 and op.kind in (Kind.INV, Kind.DIV)
        results.append(0 if inverts_zero else compute(field, op.kind, operands))
    return {name: value_of(value) for name, value in block.outputs}


def run_program(
    field: Field,
    program: Program,
    digits: Sequence[Digit],
    inputs: Sequence[int],
    parameters: Mapping[str, int],
) -> tuple[int, ...]:
    """Run a program on a scalar's digits. Returns its outputs, or () for the identity."""
    state = dict(zip(program.inputs, inputs, strict=True))
    zero, order = program.is_zero(digits), PrimeField(program.order) if program.order else field
    coordinates = (state[name] for name in program.coordinates)
    if INVALID in program.guards() and any(each >= field.size for each in coordinates):
        raise ExceptionalInputError(INVALID)
    try:
        for block, digit in program.trace(digits):
            own = order if block.on_integers else field
            state |= run_block(own, block, state, parameters, digit.select, digit.entry)
    except ExceptionalInputError as error:
        if str(error) == IDENTITY or (zero and str(error) != INVALID):
            return ()
        raise
    return () if zero else tuple(state[name] for name in program.outputs)
