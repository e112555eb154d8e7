"""Runs blocks and programs on plain integers."""

from collections.abc import Mapping, Sequence

from hwsw_explore.algebra.field import Field
from hwsw_explore.errors import ExceptionalInputError
from hwsw_explore.ir.graph import (
    IDENTITY,
    INVALID,
    Block,
    ChainedProduct,
    Input,
    Kind,
    Literal,
    Operation,
    Parameter,
    Select,
    Temp,
    Value,
)
from hwsw_explore.ir.program import Digit, Program


def compute(field: Field, kind: Operation, operands: Sequence[int]) -> int:
    """The value of one operation. Inverting zero raises `ZeroDivisionError`."""
    match kind:
        case ChainedProduct():
            factors = list(operands[:2])
            for position, squarings in enumerate(kind.squarings):
                if kind.sums[position]:
                    summand = operands[ChainedProduct.FIRST_SUMMAND + position]
                    factors[position] = field.add(factors[position], summand)
                for _ in range(squarings):
                    factors[position] = field.sqr(factors[position])
            result = field.add(field.mul(*factors), operands[2] if kind.adds else 0)
            return field.sqr(result) if kind.squares else result
        case Kind.ADD:
            return field.add(*operands)
        case Kind.MUL:
            return field.mul(*operands)
        case Kind.SQR:
            return field.sqr(*operands)
        case Kind.INV:
            return field.inv(*operands)
        case Kind.MAC:
            return field.add(field.mul(operands[0], operands[1]), operands[2])
        case Kind.DIV:
            return field.mul(operands[1], field.inv(operands[0]))


def run_block(
    field: Field,
    block: Block,
    inputs: Mapping[str, int],
    parameters: Mapping[str, int],
    select: int = 0,
) -> dict[str, int]:
    """The block's outputs. A guard that fires raises `ExceptionalInputError` with its text."""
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
    """The program's outputs, or none for the identity."""
    state = dict(zip(program.inputs, inputs, strict=True))
    zero = program.is_zero(digits)
    try:
        for block, select in program.trace(digits):
            state |= run_block(field, block, state, parameters, select)
    except ExceptionalInputError as error:
        if str(error) == IDENTITY or (zero and str(error) != INVALID):
            return ()
        raise
    return () if zero else tuple(state[name] for name in program.outputs)
