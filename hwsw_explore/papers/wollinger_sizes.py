"""The register files and the memory of Wollinger's three types.

The slides give one size for each type, and not its coordinates. We take the affine designs, since
Fan et al. (Table 5) quote the same memory for the affine Type 3.
"""

from dataclasses import replace

from hwsw_explore.ir.graph import Block, Input, Parameter, Value
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.timing import Timing
from hwsw_explore.papers.bench import Bench
from hwsw_explore.papers.figure import Basis, Figure
from hwsw_explore.schedule.program import SCHEDULERS, TooFewRegistersError, schedule_program

#: The block that each unit of Type 1 runs, and its share of the three multipliers.
_GROUP_UNITS = {"type1-adder": ("add", 2), "type1-doubler": ("double", 1)}
_MEMORY_WORD_BITS = 32


def size(bench: Bench, design: str) -> Figure:
    """The registers of a design such as type1-adder or type2, or the memory's bits for type3."""
    if design in _GROUP_UNITS:
        return _group_unit(bench, *_GROUP_UNITS[design])
    return _shared_file(bench) if design == "type2" else _memory(bench)


def _group_unit(bench: Bench, name: str, multipliers: int) -> Figure:
    """The registers of a group operation that runs alone, on a file of its own."""
    built = bench.built("affine-type1", multipliers=multipliers, inverters=1)
    block, timing = built.recipe.program.block(name), built.asked.machine.timing
    written, fewest = _registers_alone(block, timing)
    note = (
        f"The formula alone, with its {len(block.reads())} operands in its own file. We assume that"
        f" it has {multipliers} of the multipliers and an inverter. The slides give no order of"
        f" operations: this is the written one, and the best that we find needs {fewest}. Our"
        f" Type 1 has one file of {bench.number('affine-type1', 'registers')} for both units."
    )
    if block.reads() == block.writes():
        return _figure(written, note, fewest)
    note += " The adder may also read the doubled divisor from the doubler's file."
    return _figure(written, note, fewest, *_registers_alone(_addend_outside(block), timing))


def _registers_alone(block: Block, timing: Timing) -> tuple[int, int]:
    """A block's registers in its written order, and the fewest that the search finds."""
    operands, results = tuple(sorted(block.reads())), tuple(sorted(block.writes()))
    alone = Program(operands, results, Block("start"), (), (), block)
    written = schedule_program(alone, timing, SCHEDULERS["written"]).registers
    try:
        schedule_program(alone, timing, SCHEDULERS["written"], max_registers=1)
    except TooFewRegistersError as error:
        return written, error.needed
    return written, 1


def _addend_outside(block: Block) -> Block:
    """The block with the state that it only reads as parameters, which are not counted."""
    outside: dict[Value, Value] = {
        Input(name): Parameter(name) for name in block.reads() - block.writes()
    }
    ops = (
        replace(op, operands=tuple(outside.get(each, each) for each in op.operands))
        for op in block.ops
    )
    return replace(block, ops=tuple(ops))


def _shared_file(bench: Bench) -> Figure:
    design = "affine-type2"
    written, fewest = int(bench.number(design, "registers")), bench.fewest_registers(design)
    base = len(bench.built(design).recipe.program.inputs)
    note = (
        f"The sum, the temporaries and the base divisor's {base} coordinates; the formulae read no"
        " curve constant. The slides do not say whether the base divisor is in the file, nor give"
        f" the order of operations: the best that we find needs {fewest}. Our projective design"
        f" has {bench.number('projective-type2', 'registers')}."
    )
    return _figure(written, note, fewest, written - base, fewest - base)


def _memory(bench: Bench) -> Figure:
    design = "affine-type3"
    written, fewest = int(bench.number(design, "registers")), bench.fewest_registers(design)
    m = bench.built(design).resolved.curve.field.bits
    width = -(-m // _MEMORY_WORD_BITS) * _MEMORY_WORD_BITS
    depth = 1 << (written - 1).bit_length()
    note = (
        f"{written} elements of {m} bits, the base divisor included, or {fewest} in the best order"
        f" that we find. His figure is no multiple of {m}, so it is a capacity, whose shape the"
        f" slides do not give. Whole {_MEMORY_WORD_BITS}-bit words and a depth that is a power of"
        f" two make ours {depth} x {width} bits, but that reading was found from his figure."
    )
    return _figure(written * m, note, fewest * m, written * width, depth * width)


def _figure(value: int, note: str, *readings: int) -> Figure:
    return Figure(value, Basis.DERIVED, note, readings=tuple(sorted(set(readings) - {value})))
