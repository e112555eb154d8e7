"""The sizes of Pontow's Type IV programs and of his RAM, and his conclusion on the RAM."""

from collections.abc import Iterator
from typing import NamedTuple

from hwsw_explore.ir.graph import ONE
from hwsw_explore.papers.bench import Bench
from hwsw_explore.papers.figure import Basis, Figure
from hwsw_explore.papers.paper import Finding, Study
from hwsw_explore.papers.pontow_program import SCALAR, AssemblyProgram, translate

METRICS = ("registers", "ram_bits", "program_length", "instruction_bits", "program_bits")
_CURVES = ("ecc", "hecc")
#: His own registers (Section 6.3.1). The text quotes them, and no figure or verdict uses them.
_HIS_REGISTERS = {"ecc": 14, "hecc": 23}
_ORDERS = {"written order": False, "fewest registers": True}


class RamCount(NamedTuple):
    """One way to count the RAM: its registers and their bits."""

    registers: int
    bits: int


def size(bench: Bench, design: str, metric: str) -> Figure:
    """One of the `METRICS`, for a design such as ecc or ecc-type4."""
    curve = design.partition("-")[0]
    program = _program(bench, curve)
    if metric in ("registers", "ram_bits"):
        return _ram_figure(bench, curve, metric)
    if metric == "instruction_bits":
        note = "An opcode and three register numbers."
        return Figure(program.instruction_bits, Basis.DERIVED, note)
    if metric == "program_bits":
        return Figure(program.bits, Basis.DERIVED)
    note = (
        f"Our program in his instructions: {program.field_operations} are the field operations of"
        f" Table 7.9, so only the other {len(program.lines) - program.field_operations} are ours."
        " They start Q and run the loop. He does not list his, and the gap lies among them."
    )
    return Figure(len(program.lines), Basis.DERIVED, note)


def _preset(curve: str) -> str:
    """A Type IV design. The digit size changes neither the program nor the registers."""
    return f"{curve}-type4-d4"


def _program(bench: Bench, curve: str, fewest: bool = False) -> AssemblyProgram:
    limit = {"max_registers": bench.fewest_registers(_preset(curve))} if fewest else {}
    return translate(bench.built(_preset(curve), **limit))


def _element_bits(bench: Bench, curve: str) -> int:
    return bench.built(_preset(curve)).resolved.curve.field.bits


def _counts(bench: Bench, curve: str, fewest: bool) -> dict[str, RamCount]:
    """The RAM under each reading of what it holds. The first is the plain one."""
    program, m = _program(bench, curve, fewest), _element_bits(bench, curve)
    shared = program.registers - (SCALAR in program.named)
    # The host can write Z = 1 itself, but the genus-2 formulae also add 1 in the loop.
    loop = bench.built(_preset(curve)).recipe.program.body
    loop_needs_one = any(ONE in block.uses() for block in loop)
    registers = {
        "Points, temporaries, constants and ECC's scalar": program.registers,
        "ECC's scalar passes through a temporary": shared,
        "The host also writes ECC's Z = 1": shared - (not loop_needs_one),
    }
    return {reading: RamCount(count, count * m) for reading, count in registers.items()}


def _plain(bench: Bench, curve: str, fewest: bool) -> RamCount:
    return next(iter(_counts(bench, curve, fewest).values()))


def _ram_figure(bench: Bench, curve: str, metric: str) -> Figure:
    counts = [each for fewest in (False, True) for each in _counts(bench, curve, fewest).values()]
    value, *others = (each.registers if metric == "registers" else each.bits for each in counts)
    program = _program(bench, curve)
    allocated = bench.result(_preset(curve)).schedule
    assert allocated
    held = "the constant 1" + "".join(f", {name}" for name in allocated.parameters)
    held += " and the scalar" if SCALAR in program.named else ""
    note = (
        f"P, Q and the temporaries take {allocated.registers} registers in the formulae's written"
        f" order, and {bench.fewest_registers(_preset(curve))} in the best order that we find."
        f" The RAM also holds {held}. He gives neither his order nor what each register"
        " holds."
    )
    return Figure(value, Basis.DERIVED, note, readings=tuple(sorted(set(others) - {value})))


def _pairs(bench: Bench, fewest: bool) -> dict[str, tuple[RamCount, RamCount]]:
    ecc, hecc = (_counts(bench, curve, fewest) for curve in _CURVES)
    return {reading: (ecc[reading], hecc[reading]) for reading in ecc}


def ram_finding(bench: Bench) -> Finding:
    """His conclusion of Section 7.4. It has a verdict only if all readings agree."""
    ratios = {
        order: [hecc.bits / ecc.bits for ecc, hecc in _pairs(bench, fewest).values()]
        for order, fewest in _ORDERS.items()
    }
    verdicts = {ratio < 1 for each in ratios.values() for ratio in each}
    written, least = (f"{min(each):.2f} to {max(each):.2f}" for each in ratios.values())
    lean = {curve: _plain(bench, curve, fewest=True) for curve in _CURVES}
    slack = {curve: _HIS_REGISTERS[curve] - lean[curve].registers for curve in _CURVES}
    his_hecc = _HIS_REGISTERS["hecc"] * _element_bits(bench, "hecc")
    ecc, hecc = (lean[each].bits + _program(bench, each, fewest=True).bits for each in _CURVES)
    opening = "" if len(verdicts) == 1 else "It turns on the register allocation. "
    return Finding(
        "HECC needs less RAM than ECC",
        all(verdicts) if len(verdicts) == 1 else None,
        f"{opening}HECC takes {written} times ECC's bits in the formulae's written order, and"
        f" {least} times with the fewest registers that we reach for both. He has {slack['ecc']}"
        f" more than those for ECC, and {slack['hecc']} for HECC. Without that slack ECC takes"
        f" {lean['ecc'].bits:,} bits, against his {his_hecc:,} for HECC. He leaves out Type IV's"
        f" program memory: with it and the fewest registers, HECC takes {hecc:,} bits and ECC"
        f" {ecc:,}.",
    )


def size_studies(bench: Bench) -> Iterator[Study]:
    yield _ram_readings(bench)
    yield _programs(bench)


def _ram_readings(bench: Bench) -> Study:
    lines = [
        (
            order.capitalize(),
            reading,
            *(f"{figure:,}" for figure in (*ecc, *hecc)),
            f"{hecc.bits / ecc.bits:.2f}",
        )
        for order, fewest in _ORDERS.items()
        for reading, (ecc, hecc) in _pairs(bench, fewest).items()
    ]
    return Study(
        "The RAM of Types III and IV under each reading",
        "The first line is the one that is compared with his figures. The fewest registers are"
        " the lowest `max_registers` that our search meets, and no proven minimum. HECC's scalar is"
        " in a register outside the RAM, as his is.",
        (
            *("Allocation", "Contents", "ECC (registers)", "ECC (bits)"),
            *("HECC (registers)", "HECC (bits)", "HECC over ECC"),
        ),
        lines,
    )


def _programs(bench: Bench) -> Study:
    lines = []
    for curve in _CURVES:
        program, coprocessor = _program(bench, curve), bench.built(_preset(curve)).coprocessor
        assert coprocessor
        microcode = coprocessor.microcode
        forms = {
            "His instructions": (len(program.lines), program.instruction_bits),
            "Our microcode": (len(microcode.words), microcode.format.bits),
        }
        lines += [
            (curve.upper(), form, str(words), str(width), f"{words * width:,}")
            for form, (words, width) in forms.items()
        ]
    return Study(
        "Our Type IV programs, in his instructions and as microcode",
        "Both forms have the same operations and registers. A word of our microcode also says how"
        " long to wait and what comes next, and the scalar loop is hardware. So the words are"
        " wider, and none is spent on the loop's branches.",
        ("Curve", "Form", "Words", "Bits in a word", "Bits"),
        lines,
    )
