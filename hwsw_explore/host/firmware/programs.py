"""Main programs for the library: an export's example, and the harness that `--firmware` times."""

import textwrap
from collections.abc import Sequence

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.header import input_names, output_names
from hwsw_explore.host.firmware.naming import DEFAULT_NAME, with_name
from hwsw_explore.host.firmware.platforms import PORTABLE, Platform, platform_for
from hwsw_explore.host.firmware.text import element_rows, hex_words, indented, template
from hwsw_explore.rtl.buses.registry import BUSES


def example_source(
    system: System,
    job: Multiplication,
    expected: Sequence[int],
    cpu: str | None = None,
    name: str = DEFAULT_NAME,
) -> str:
    """A program that uses the library as a user would, and checks the `expected` outputs.

    It holds the job's scalar in the clear. With no `expected` outputs, it expects the identity.
    """
    platform, program = platform_for(cpu), system.schedule.program
    inputs, outputs = input_names(program), output_names(program)
    values = {f"given_{each}": value for each, value in zip(inputs, job.inputs, strict=True)}
    results = zip(outputs, expected or [0] * len(outputs), strict=True)
    values |= {f"expected_{each}": value for each, value in results}
    arrays = (
        _array("${name}_word", f"{array}[]", hex_words(value, job.field.bits, platform.word_bits))
        for array, value in values.items()
    )
    if recoder := system.scalars.recoder:
        piece, call = "${name}_word", "${name}_set_scalar(scalar);"
        words = hex_words(job.scalar, recoder.bits, platform.word_bits)
        scalar = _array(piece, "example[]", words)
    else:
        piece, call = "uint8_t", f"${{name}}_set_digits(scalar, {len(job.digits)});"
        arguments = map(DigitByte.of(program).arguments, job.digits)
        digits = [f"D({','.join(map(str, each))})" for each in arguments] or ["0"]
        scalar = "#define D ${NAME}_DIGIT\n" + _array(piece, "example[]", digits)
    fill = (f"copy(${{NAME}}_INPUT_{each}, given_{each});" for each in inputs)
    tests = (f"if (!equal(${{NAME}}_OUTPUT_{each}, expected_{each}))" for each in outputs)
    text = template(
        "example.c",
        transfers=_transfers(system, platform),
        elements="\n".join(arrays),
        scalar_text="\n * ".join(["", *textwrap.wrap(f"{job.scalar:#x}", 92)]),
        scalar=scalar,
        piece=piece,
        given="The point P and the expected result" if inputs else "The expected result",
        copy=f"{template('example_copy.c')}\n" * bool(inputs),
        fill="\n".join(indented(fill)),
        set_scalar=call,
        status=0 if expected else "${NAME}_STATUS_IDENTITY",
        compare="\n".join(indented(line for test in tests for line in (test, "    return 1;"))),
    )
    return with_name(text, name)


def _array(kind: str, declarator: str, items: Sequence[str]) -> str:
    lines = indented(textwrap.wrap(", ".join(items), 92))
    return "\n".join([f"static const {kind} {declarator} = {{", *lines, "};"])


def _transfers(system: System, platform: Platform) -> str:
    """The two transfer functions that portable C needs, or what to write in their place."""
    if platform is not PORTABLE or system.coprocessor is None:
        return ""
    bus = system.coprocessor.machine.bus
    if BUSES[bus.kind].is_mapped and bus.width in (8, 16, 32):
        return template("example_mapped.c", width=bus.width)
    return template("example_unmapped.c")


def harness_source(system: System, job: Multiplication, word_bits: int) -> tuple[str, int]:
    """A program that runs one multiplication, and the bytes that its point and scalar take."""
    if recoder := system.scalars.recoder:
        piece, pieces = "word", hex_words(job.scalar, recoder.bits, word_bits)
        size, call = len(pieces) * word_bits // 8, "${name}_set_scalar(scalar);"
    else:
        codes = map(DigitByte.of(system.schedule.program).code, job.digits)
        piece, pieces = "uint8_t", list(map(str, codes)) or ["0"]
        size, call = len(pieces), f"${{name}}_set_digits(scalar, {len(job.digits)});"
    inputs = enumerate(system.host.inputs)
    loads = (f"element[{cell}][at] = point[{at}][at];" for at, cell in inputs)
    load = ["for (counter at = 0; at < WORDS; at++) {", *indented(loads), "}"] * bool(job.inputs)
    rows = element_rows(job.inputs, job.field.bits, word_bits)
    text = template(
        "harness.c",
        point=f"static ROM word point[][WORDS] = {{\n{rows}\n}};\n" * bool(job.inputs),
        piece=piece,
        scalar="\n".join(indented(textwrap.wrap(", ".join(pieces), 92))),
        load_point="".join(f"{line}\n" for line in indented(load)),
        set_scalar=call,
    )
    size += len(job.inputs) * -(-job.field.bits // word_bits) * word_bits // 8
    return with_name(text, DEFAULT_NAME), size
