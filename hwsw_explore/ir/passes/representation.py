"""From a program on field elements to one on the numbers that a prime field's units hold.

Its inputs, outputs and loadable constants stay plain integers. In between, every value is below
the representation's bound, which each unit keeps. Only a zero test and an output need more.
"""

from dataclasses import replace
from functools import partial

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
        if block.on_integers:
            return block
        block = _with_exact_tests(rewrite(block, known=constants), residues)
        return _with_plain_integers(block, program, residues)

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

    encoded = partial(_encoded, builder, residues)
    entered: dict[str, Value] = {}
    for name in (name for name in program.inputs if name not in program.integers):
        value: Value = Input(name)
        tested = validates and name not in program.random_inputs
        if tested or not residues.lazy:
            value = builder.emit(Kind.REDUCE, value)
        if tested:  # the difference is p for a coordinate that is out of range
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
    for name in (name for name in program.outputs if name not in program.integers):
        value = _decoded(builder, residues, outputs.get(name, Input(name)))
        if value != Input(name):
            outputs[name] = value
    return builder.finish(epilogue.name, outputs)


def _with_plain_integers(block: Block, program: Program, residues: Residues) -> Block:
    """The block, converting the integers that it reads and writes. They are below the prime."""
    if program.integers.isdisjoint(block.reads() | block.writes()):
        return block
    builder, taken = Builder(Origin(target="convert")), sorted(program.integers & block.reads())
    outputs = builder.inline(block, {n: _encoded(builder, residues, Input(n)) for n in taken})
    for name in sorted(program.integers & block.writes()):
        outputs[name] = _decoded(builder, residues, outputs[name])
    return builder.finish(block.name, outputs)


def _encoded(builder: Builder, residues: Residues, value: Value) -> Value:
    if not residues.radix_bits:
        return value
    return builder.emit(Kind.MUL, value, Literal(residues.encode(residues.encode(1))))


def _decoded(builder: Builder, residues: Residues, value: Value) -> Value:
    if residues.radix_bits:
        value = builder.emit(Kind.MUL, value, ONE)
    return builder.emit(Kind.REDUCE, value) if residues.lazy else value


def _with_exact_tests(block: Block, residues: Residues) -> Block:
    """The block with each guard on a fully reduced value, since a lazy zero may be p."""

    def rule(builder: Builder, _: int, op: Op) -> Value:
        if not op.guard:
            return builder.append(op)
        builder.test(builder.emit(Kind.REDUCE, op.operands[0]), op.guard)
        return builder.append(replace(op, guard=None))

    return remove_dead_code(rewrite(block, rule)) if residues.lazy else block
