"""Main programs for the library: an export's example, and the harness that `--firmware` times."""

import textwrap
from collections.abc import Sequence

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.firmware import randomness
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.header import input_names, output_names
from hwsw_explore.host.firmware.naming import DEFAULT_NAME, with_name
from hwsw_explore.host.firmware.operation import Interface
from hwsw_explore.host.firmware.platforms import PORTABLE, Platform, platform_for
from hwsw_explore.host.firmware.text import (
    array,
    element_rows,
    hex_words,
    indented,
    lines_of,
    template,
)
from hwsw_explore.protocols.base import CurveOperation
from hwsw_explore.rtl.buses.registry import BUSES

_SET_RANDOM = "${name}_set_random(random_bytes);"
_NOT_RANDOM = "Draw random_bytes anew for each run, from a cryptographic generator."


def example_source(
    system: System,
    job: Multiplication,
    expected: Sequence[int],
    cpu: str | None = None,
    name: str = DEFAULT_NAME,
    operation: CurveOperation | None = None,
) -> str:
    """A program that uses the library as a user would, and checks the `expected` outputs.

    It holds the job's scalar in the clear. With no `expected` outputs, it expects the identity.
    """
    platform, program = platform_for(cpu), system.program
    if interface := Interface.of(system, operation):
        return with_name(_protocol_example(interface, job, expected, platform), name)
    given, outputs = _given(system, job), output_names(program)
    inputs, random = [each for each, _, _ in given], randomness.random_bytes(system, job)
    values = {f"given_{each}": value for each, _, value in given}
    results = zip(outputs, expected or [0] * len(outputs), strict=True)
    values |= {f"expected_{each}": value for each, value in results}
    arrays = (
        _array("${name}_word", f"{each}[]", hex_words(value, job.field.bits, platform.word_bits))
        for each, value in values.items()
    )
    if system.scalars.recoder:
        piece, call = "${name}_word", "${name}_set_scalar(scalar);"
        words = hex_words(job.scalar, system.scalars.bits, platform.word_bits)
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
        random=f"\n/* {_NOT_RANDOM} */\n{_bytes('random_bytes', random)}\n" * bool(random),
        set_random=lines_of([_SET_RANDOM] * bool(random)),
        status=0 if expected else "${NAME}_STATUS_IDENTITY",
        compare="\n".join(indented(line for test in tests for line in (test, "    return 1;"))),
    )
    return with_name(text, name)


def _protocol_example(
    interface: Interface, job: Multiplication, expected: Sequence[int], platform: Platform
) -> str:
    system, arrays, compare = interface.system, [], []
    values = {"key": job.scalar} | dict(zip(system.program.inputs, job.inputs, strict=True))
    for each in interface.inputs:
        arrays.append(_bytes(each.name, interface.encoded(each, values[each.state or "key"])))
    for each, value in zip(interface.outputs, expected, strict=False):
        arrays.append(_bytes(f"expected_{each.name}", interface.encoded(each, value)))
        compare += [
            f"for (unsigned at = 0; at < sizeof {each.name}; at++)",
            f"    if ({each.name}[at] != expected_{each.name}[at])",
            "        return 1;",
        ]
    random = randomness.random_bytes(system, job)
    warnings = [_NOT_RANDOM] * bool(random)
    warnings += ["A nonce that is known, biased or used twice gives away the key."] * (
        "nonce" in values
    )
    memory = f"{platform.ram_qualifier} ".lstrip()
    buffers = [f"static {memory}uint8_t {each.name}[{each.size}];" for each in interface.outputs]
    names = ", ".join(each.argument for each in (*interface.outputs, *interface.inputs))
    return template(
        "example_operation.c",
        transfers=_transfers(system, platform),
        warning="".join(f"\n * {line}" for line in warnings),
        arrays="\n".join([*arrays, *[_bytes("random_bytes", random)] * bool(random)]),
        outputs=lines_of([*buffers, ""] if buffers else ()),
        set_random=lines_of([_SET_RANDOM] * bool(random)),
        function=interface.function,
        arguments=names.replace("digest_bytes", "sizeof digest"),
        compare="\n".join(indented(compare)),
    )


def _array(kind: str, declarator: str, items: Sequence[str]) -> str:
    return array(f"const {kind} {declarator}", items)


def _bytes(name: str, octets: bytes) -> str:
    return _array("uint8_t", f"{name}[]", [f"{each:#04x}" for each in octets])


def _transfers(system: System, platform: Platform) -> str:
    """The two transfer functions that portable C needs, or what to write in their place."""
    if platform is not PORTABLE or system.coprocessor is None:
        return ""
    bus = system.coprocessor.machine.bus
    if BUSES[bus.kind].is_mapped and bus.width in (8, 16, 32):
        return template("example_mapped.c", width=bus.width)
    return template("example_unmapped.c")


def harness_source(system: System, job: Multiplication, word_bits: int) -> tuple[str, int]:
    """A program that makes one run, and the bytes that its inputs take."""
    data, load, size = [], [], 0
    if given := _given(system, job):
        rows = element_rows((value for _, _, value in given), system.value_bits, word_bits)
        data.append(f"static ROM word point[][WORDS] = {{\n{rows}\n}};")
        loads = (f"element[{each[1]}][at] = point[{at}][at];" for at, each in enumerate(given))
        load += ["for (counter at = 0; at < WORDS; at++) {", *indented(loads), "}"]
        size += len(given) * -(-system.value_bits // word_bits) * word_bits // 8
    if not system.scalars.computed:
        if system.scalars.recoder:
            piece, pieces = "word", hex_words(job.scalar, system.scalars.bits, word_bits)
            call, size = "${name}_set_scalar(scalar);", size + len(pieces) * word_bits // 8
        else:
            codes = map(DigitByte.of(system.program).code, job.digits)
            piece, pieces = "uint8_t", list(map(str, codes)) or ["0"]
            call, size = f"${{name}}_set_digits(scalar, {len(job.digits)});", size + len(pieces)
        data.append(array(f"ROM {piece} stored[]", pieces))
        data.append(f"static RAM {piece} scalar[sizeof stored / sizeof *stored];")
        load.append("for (uint16_t at = 0; at < sizeof stored / sizeof *stored; at++)")
        load += ["    scalar[at] = stored[at];", call]
    if random := randomness.random_bytes(system, job):
        data.append(_bytes("random_bytes", random))
        load.append(_SET_RANDOM)
    text = template("harness.c", data=lines_of(data, 0), load="\n".join(indented(load)))
    return with_name(text, DEFAULT_NAME), size + len(random)


def _given(system: System, job: Multiplication) -> list[tuple[str, int, int]]:
    """The inputs that a caller puts into elements: the C name, the cell and the value of each."""
    program = system.program
    inputs = zip(input_names(program), system.host.inputs, job.inputs, strict=True)
    return [each for each in inputs if each[0] not in program.random_inputs]
