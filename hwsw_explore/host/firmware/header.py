"""`NAME.h`, the header that a program includes, and `firmware.h`, which the library shares."""

import textwrap
from collections.abc import Mapping

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.crossing import Crossing
from hwsw_explore.host.firmware import randomness, scalar
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.memory import Memory
from hwsw_explore.host.firmware.operation import Interface
from hwsw_explore.host.firmware.platforms import Platform
from hwsw_explore.host.firmware.register_map import register_map, status_bits
from hwsw_explore.host.firmware.registers import describe_registers
from hwsw_explore.host.firmware.text import identifiers, template
from hwsw_explore.host.firmware.wording import element_layout, x_test
from hwsw_explore.host.recoding import division_words, expansion_plan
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
    interface: Interface | None,
) -> str:
    """The text of `NAME.h`: the library's interface, and the register map of any core."""
    host, field = system.host, system.field
    sections = []
    if coprocessor := system.coprocessor:
        if not host.flow:
            background = interface.background() if interface else template("background.h")
            sections += [background, template("interrupt.h")]
        sections.append(template(f"wiring_{platform.driver}.h"))
        if host.flow and platform.driver == "mapped":
            sections.append(template("waits_mapped.h"))
        sections.append(register_map(describe_registers(system, constants), coprocessor, crossing))
    common = {
        "field": field.label if field.characteristic == 2 else "GF(p)",
        "modulus": "\n * ".join(textwrap.wrap(field.modulus_text, 48)),
        "status": "\n".join(status_bits(host.causes, system.program)),
        "sections": "\n".join(sections),
    }
    if interface:
        return interface.header(common)
    random = randomness.declaration(system)
    return template(
        "library.h",
        elements=_elements(system, platform, _coordinates_comment(system.program, field)),
        steps="\n".join(_steps(system)),
        scalar=_scalar(system, platform),
        random=random and f"\n{random}",
        **common,
    )


def private_header(system: System, platform: Platform, interface: Interface | None) -> str:
    """The text of `firmware.h`. Its `counter` is the narrowest type for a loop over words."""
    counts = [2 * -(-system.field.bits // platform.word_bits) + 1]
    if system.coprocessor:
        address_map = system.coprocessor.address_map
        counts += [address_map.chunks(window.name) for window in address_map.windows]
    if system.host.flow and (recoder := system.scalars.recoder) and recoder.rewriter:
        counts += division_words(recoder.rewriter, platform.word_bits)
    if system.host.flow and (expansion := system.scalars.expansion):
        counts.append(expansion_plan(expansion, platform.word_bits).words)
    narrow = platform.word_bits == 8 and max(counts) < 256
    on_words = ""
    if interface:
        on_words = template(
            "on_words.h",
            elements=_elements(system, platform, "/* A run overwrites its inputs. */"),
            scalar=_scalar(system, platform),
            key="extern RAM word ${name}_key[${NAME}_SCALAR_WORDS];\n"
            * (not system.scalars.computed),
            background=template("on_words_background.h") * (not system.host.flow),
        )
    return template("firmware.h", on_words=on_words, counter="uint8_t" if narrow else "unsigned")


def _elements(system: System, platform: Platform, remark: str) -> str:
    """The declarations of the elements, and the names of the inputs and outputs among them."""
    host, program = system.host, system.program
    macros = [
        f"#define ${{NAME}}_{role}_{name} ${{name}}_element[{cell}]"
        for role, values, cells in (
            ("INPUT", input_names(program), host.inputs),
            ("OUTPUT", output_names(program), host.outputs),
        )
        for name, cell in zip(values, cells, strict=True)
        if name not in program.random_inputs
    ]
    return template(
        "elements.h",
        element_form=element_layout(system.field),
        word_bits=platform.word_bits,
        ram=f" {platform.ram_qualifier}".rstrip(),
        words=-(-system.value_bits // platform.word_bits),
        cells=Memory(system).elements,
        form=remark,
        elements="\n".join(macros),
    )


def _scalar(system: System, platform: Platform) -> str:
    return scalar.declaration(system.scalars, DigitByte.of(system.program), platform.word_bits)


def input_names(program: Program) -> list[str]:
    return list(identifiers(program.inputs).values())


def output_names(program: Program) -> list[str]:
    return list(identifiers(map(program.outer_name, program.outputs)).values())


def _steps(system: System) -> list[str]:
    steps = [
        *["fill the ${NAME}_INPUT_ elements,"] * bool(system.program.coordinates),
        *["give new random bytes to ${name}_set_random,"] * bool(randomness.lengths(system)),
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
    if not program.coordinates:
        opening = "/* There is no input: P is always the curve's base point."
    return "\n * ".join([opening, *lines]) + " */"
