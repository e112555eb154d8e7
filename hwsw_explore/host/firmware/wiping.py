"""The C function that clears what a protocol's run has left in the library's variables."""

from collections.abc import Collection

from hwsw_explore.compile.host_program import MUL
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.firmware import randomness
from hwsw_explore.host.firmware.memory import Memory
from hwsw_explore.host.firmware.text import indented, template
from hwsw_explore.ir.graph import Kind


def wipe_source(system: System, routines: Collection[str]) -> str:
    """The function `NAME_wipe` of `firmware.c`, for a program that calls these routines."""
    host, scalars, memory = system.host, system.scalars, Memory(system)
    constants = dict(host.constants)
    cells = [f"element[{memory.index(n)}]" for n in range(host.cells) if n not in constants]
    arrays = [*cells, *(f"value_of_{name}" for name in randomness.lengths(system))]
    steps = ["has_random = 0;"] * bool(randomness.lengths(system))
    arrays += ["${name}_key"] * (not scalars.computed)
    if host.flow:
        assert scalars.recoder is not None
        divides = bool(scalars.recoder.rewriter and scalars.recoder.rewriter.degree)
        arrays += ["places", *["expanded"] * bool(scalars.expansion), *["number"] * divides]
        steps.append("digit = 0;")
    steps += [f"clear({each}, sizeof {each});" for each in arrays]
    products = [("field_mul", 3)] * (MUL in routines) + [("order_mac", 4)] * (
        Kind.SCALAR in routines
    )
    steps += ["/* A product of zeros leaves only zeros in its own variables. */"] * bool(products)
    steps += [f"{name}({', '.join(cells[:1] * operands)});" for name, operands in products]
    key = "RAM word ${name}_key[${NAME}_SCALAR_WORDS];\n\n" * (not scalars.computed)
    return key + template("wipe.c", steps="\n".join(indented(steps)))
