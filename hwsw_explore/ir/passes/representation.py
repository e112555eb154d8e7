"""From a program on field elements to one on the numbers that a prime field's units hold.

Its inputs, outputs and loadable constants stay plain integers. In between, every value is below
the representation's bound, which each unit keeps. Only a zero test and an output need more.
"""

from dataclasses import replace

from hwsw_explore.algebra.residues import Residues
from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.graph import (
    INVALID,
    ONE,
    Atom,
    Block,
    ConstantTable,
    Input,
    Kind,
    Literal,
    Op,
    Origin,
    Parameter,
    Value,
)
from hwsw_explore.ir.passes.dead_code import remove_dead_code
from hwsw_explore.ir.program import Program


def represent(program: Program, residues: Residues) -> Program:
    """The program that converts its inputs to `residues`, and its outputs back."""
    # A loadable constant is converted once, into state of its own.
    held = {name: f"curve_{name}_held" for name in program.parameters() if residues.radix_bits}
    constants: dict[Atom, Value] = {Parameter(name): Input(state) for name, state in held.items()}
    constants |= {each: Literal(residues.encode(each.value)) for each in program.literals()}
    for table in program.constant_tables():
        constants[table] = ConstantTable(tuple(map(residues.encode, table.values)))

    def convert(block: Block) -> Block:
        return _with_exact_tests(rewrite(block, known=constants), residues)

    converted = replace(
        program,
        prologue=_entering(convert(program.prologue), program, held, residues),
        body=tuple(map(convert, program.body)),
        epilogue=_leaving(convert(program.epilogue), program, residues),
    )
    converted.check()
    return converted


def _entering(prologue: Block, program: Program, held: dict[str, str], residues: Residues) -> Block:
    """The prologue, after the conversion of the inputs. A host may write any number of n bits."""
    builder, validates = Builder(Origin(target="convert")), INVALID in program.guards()

    def encoded(value: Value) -> Value:
        if not residues.radix_bits:
            return value
        return builder.emit(Kind.MUL, value, Literal(residues.encode(residues.encode(1))))

    entered: dict[str, Value] = {}
    for name in program.inputs:
        value: Value = Input(name)
        if validates or not residues.lazy:
            value = builder.emit(Kind.REDUCE, value)
        if validates:  # the difference is p for a coordinate that is out of range
            builder.test(builder.emit(Kind.SUB, Input(name), value), INVALID)
        entered[name] = encoded(value)
    entered |= {state: encoded(Parameter(name)) for name, state in held.items()}
    outputs = builder.inline(prologue, entered)

    later = {*program.live_after(prologue), *_held_in_use(program, held)}
    kept = {
        name: value for name, value in entered.items() if name in later and value != Input(name)
    }
    return builder.finish(prologue.name, kept | outputs)


def _held_in_use(program: Program, held: dict[str, str]) -> set[str]:
    used = {atom for block in (*program.body, program.epilogue) for atom in block.uses()}
    return {state for name, state in held.items() if Parameter(name) in used}


def _leaving(epilogue: Block, program: Program, residues: Residues) -> Block:
    """The epilogue, and then the conversion of the outputs."""
    builder = Builder(Origin(target="convert"))
    outputs = builder.inline(epilogue, {})
    for name in program.outputs:
        value = outputs.get(name, Input(name))
        if residues.radix_bits:
            value = builder.emit(Kind.MUL, value, ONE)
        if residues.lazy:
            value = builder.emit(Kind.REDUCE, value)
        if value != Input(name):
            outputs[name] = value
    return builder.finish(epilogue.name, outputs)


def _with_exact_tests(block: Block, residues: Residues) -> Block:
    """The block with each guard on a fully reduced value, since a lazy zero may be p."""

    def rule(builder: Builder, _: int, op: Op) -> Value:
        if not op.guard:
            return builder.append(op)
        builder.test(builder.emit(Kind.REDUCE, op.operands[0]), op.guard)
        return builder.append(replace(op, guard=None))

    return remove_dead_code(rewrite(block, rule)) if residues.lazy else block
