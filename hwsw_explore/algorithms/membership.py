"""Validation of the base point or divisor, as a transformation of a program."""

from dataclasses import replace

from hwsw_explore.algorithms.methods.base import Arithmetic, read
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import INVALID, ONE, ZERO, Block, Kind, Origin, Parameter, Value
from hwsw_explore.ir.program import Program


def with_validation(program: Program, arithmetic: Arithmetic) -> Program:
    """The program with a prologue that first tests its input.

    It also clears the state that only the loop sets. Otherwise digits that no scalar gives could
    make a result of what an earlier run left there.
    """
    builder = Builder()
    builder.inline(arithmetic.simplify(_membership_test(arithmetic)), {})
    outputs = builder.inline(program.prologue, {})
    unset = program.live_after(program.prologue) - {*program.inputs, *outputs}
    outputs |= {name: ZERO for name in program.state() if name in unset}
    validated = replace(program, prologue=builder.finish("start", outputs).without_steps())
    validated.check()
    return validated


def _membership_test(arithmetic: Arithmetic) -> Block:
    """(u, v) is on the curve if u divides v^2 + h v + f. For a point, u = X + x and v = y."""
    genus, builder = arithmetic.formulas.genus, Builder(Origin(target="validate"))
    u, v = read(arithmetic.base[:genus]), read(arithmetic.base[genus:])
    # Elliptic formulae know f0 and f2 as b and a, and a loadable constant is loaded by its name.
    names = {"f0": "b", "f2": "a"} if genus == 1 else {}
    terms: list[Value] = [Parameter(names.get(f"f{n}", f"f{n}")) for n in range(2 * genus + 1)]
    terms.append(ONE)

    def add_to(degree: int, value: Value) -> None:
        terms[degree] = builder.emit(Kind.ADD, terms[degree], value)

    for degree, coefficient in enumerate(v):
        add_to(2 * degree, builder.emit(Kind.SQR, coefficient))
        for shift in range(genus + 1):
            add_to(degree + shift, builder.emit(Kind.MUL, Parameter(f"h{shift}"), coefficient))
    while len(terms) > genus:
        leading = terms.pop()
        for degree, coefficient in enumerate(u, len(terms) - genus):
            add_to(degree, builder.emit(Kind.MUL, leading, coefficient))
    for remainder in terms:
        builder.test(remainder, INVALID)
    return builder.finish("validate", {})
