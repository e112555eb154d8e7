"""`NAME.h`, the header that a program includes, and `firmware.h`, which the library shares."""

import textwrap
from collections.abc import Mapping

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.crossing import Crossing
from hwsw_explore.host.firmware import scalar
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.memory import Memory
from hwsw_explore.host.firmware.platforms import Platform
from hwsw_explore.host.firmware.register_map import register_map, status_bits
from hwsw_explore.host.firmware.registers import describe_registers
from hwsw_explore.host.firmware.text import identifiers, template
from hwsw_explore.host.firmware.wording import element_layout, x_test
from hwsw_explore.host.recoding import division_words
from hwsw_explore.ir.graph import INVALID
from hwsw_explore.ir.program import Program

_PROJECTIVE = (
    "The outputs are projective, and a zero denominator among them, the identity's or an",
    "exceptional case's, sets no status bit.",
)
_UNCHECKED_X = "The input is not validated, and an x on the curve's twist can give away the key."


def public_header(
    system: System,
    constants: Mapping[str, int],
    platform: Platform,
    crossing: Crossing,
) -> str:
    """The text of `NAME.h`: the library's interface, and the register map of any core."""
    host, program, field = system.host, system.schedule.program, system.field
    macros = [
        f"#define ${{NAME}}_{role}_{name} ${{name}}_element[{cell}]"
        for role, values, cells in (
            ("INPUT", input_names(program), host.inputs),
            ("OUTPUT", output_names(program), host.outputs),
        )
        for name, cell in zip(values, cells, strict=True)
    ]
    sections = []
    if coprocessor := system.coprocessor:
        sections += [template("background.h")] * (not host.flow)
        sections.append(template(f"wiring_{platform.driver}.h"))
        if host.flow and platform.driver == "mapped":
            sections.append(template("waits_mapped.h"))
        sections.append(register_map(describe_registers(system, constants), coprocessor, crossing))
    return template(
        "library.h",
        field=field.label if field.characteristic == 2 else "GF(p)",
        element_form=element_layout(field),
        modulus="\n * ".join(textwrap.wrap(field.modulus_text, 48)),
        word_bits=platform.word_bits,
        ram=f" {platform.ram_qualifier}".rstrip(),
        words=-(-field.bits // platform.word_bits),
        cells=Memory(system).elements,
        form=_coordinates_comment(program, field),
        elements="\n".join(macros),
        status="\n".join(status_bits(host.causes, bool(program.inputs))),
        steps="\n".join(_steps(system)),
        scalar=scalar.declaration(system.scalars, DigitByte.of(program), platform.word_bits),
        sections="\n".join(sections),
    )


def private_header(system: System, platform: Platform) -> str:
    """The text of `firmware.h`. Its `counter` is the narrowest type for a loop over words."""
    counts = [2 * -(-system.field.bits // platform.word_bits) + 1]
    if system.coprocessor:
        address_map = system.coprocessor.address_map
        counts += [address_map.chunks(window.name) for window in address_map.windows]
    if system.host.flow and (recoder := system.scalars.recoder) and recoder.rewriter:
        counts += division_words(recoder.rewriter, platform.word_bits)
    narrow = platform.word_bits == 8 and max(counts) < 256
    return template("firmware.h", counter="uint8_t" if narrow else "unsigned")


def input_names(program: Program) -> list[str]:
    return list(identifiers(program.inputs).values())


def output_names(program: Program) -> list[str]:
    return list(identifiers(map(program.outer_name, program.outputs)).values())


def _steps(system: System) -> list[str]:
    steps = [
        *["fill the ${NAME}_INPUT_ elements,"] * bool(system.host.inputs),
        f"call {scalar.setter(system.scalars)} and ${{name}}_scalar_multiply,",
        "if the status is 0, read the ${NAME}_OUTPUT_ elements.",
    ]
    return [f" *   {number}. {step}" for number, step in enumerate(steps, 1)]


def _coordinates_comment(program: Program, field: Field) -> str:
    if not program.aliases:
        lines = [*_PROJECTIVE]
    elif len(program.outputs) > 1:
        lines = ["The outputs are the affine coordinates of the product Q."]
    else:
        unchecked = program.takes_x_alone and INVALID not in program.guards()
        lines = ["The output is the x of the product Q."]
        lines += [_UNCHECKED_X, f"The caller must check {x_test(field)}."] * unchecked
    opening = "/* A multiplication overwrites its inputs, the coordinates of P."
    if not program.inputs:
        opening = "/* There is no input: P is always the curve's base point."
    return "\n * ".join([opening, *lines]) + " */"
