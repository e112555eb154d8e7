"""`firmware.c`: the variables, the set-up and the scalar multiplication."""

from collections.abc import Mapping

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.host_program import Conclude, Steps, Wait
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.crossing import Crossing
from hwsw_explore.host.driver import constant_cells
from hwsw_explore.host.firmware import randomness, scalar
from hwsw_explore.host.firmware.control import FlowPrinter
from hwsw_explore.host.firmware.memory import Memory
from hwsw_explore.host.firmware.platforms import Platform
from hwsw_explore.host.firmware.statements import EITHER, StatementPrinter
from hwsw_explore.host.firmware.text import (
    element_rows,
    function,
    identifiers,
    indented,
    lines_of,
    template,
)
from hwsw_explore.ir.flow import NextDigit
from hwsw_explore.ir.graph import INVALID


def multiplication_source(
    system: System, constants: Mapping[str, int], platform: Platform, crossing: Crossing
) -> str:
    """The text of `firmware.c` below its includes."""
    word_bits = platform.word_bits
    printer = StatementPrinter(system, crossing, word_bits)
    loop = _loop_in_host if system.host.flow else _loop_in_coprocessor
    parts = [
        _variables(system, platform, printer),
        _tables(system, constants, word_bits, printer.memory),
        _setup(system, constants, word_bits, printer),
        _bad_input(system, word_bits),
        *_status_functions(system),
        *loop(system, printer),
    ]
    return "\n".join(part for part in parts if part)


def _variables(system: System, platform: Platform, printer: StatementPrinter) -> str:
    """The variables, and the function that takes the scalar into them."""
    lines = [
        f"RAM word element[{printer.memory.elements}][WORDS];",
        "static RAM uint32_t status;",
        f"static uint8_t {'is_ready' if system.scalars.computed else 'bad_scalar'};",
    ]
    if not system.host.flow:
        lines += [
            "/* Whether the core has a run of _start whose result has not been fetched yet. */",
            "static volatile uint8_t started;",
        ]
    lines += filter(None, [randomness.source(system, platform.word_bits)])
    if system.host.flow:
        lines.append(scalar.for_host(system.scalars, printer.byte, platform))
    else:
        lines.append(scalar.for_coprocessor(system.scalars, printer.byte, platform.word_bits))
    return "\n".join(lines)


def _tables(system: System, constants: Mapping[str, int], word_bits: int, memory: Memory) -> str:
    """The constant tables, and the function that copies an entry from them."""
    if not memory.rom:
        return ""
    values = dict(constant_cells(system.host, constants))
    rows = element_rows((values[cell] for cell in memory.rom), system.field.bits, word_bits)
    return f"static ROM word tables[][WORDS] = {{\n{rows}\n}};\n\n{template('load_entry.c')}"


def _setup(
    system: System,
    constants: Mapping[str, int],
    word_bits: int,
    printer: StatementPrinter,
) -> str:
    host, table, body = system.host, "", []
    filled = constant_cells(host, constants)
    if values := {cell: value for cell, value in filled if cell not in printer.memory.rom}:
        rows = element_rows(values.values(), system.value_bits, word_bits)
        table = f"static ROM word constants[][WORDS] = {{\n{rows}\n}};\n\n"
        loads = (
            f"{printer.element([cell])}[at] = constants[{row}][at];"
            for row, cell in enumerate(values)
        )
        body = ["for (counter at = 0; at < WORDS; at++) {", *indented(loads), "}"]
    computed = system.scalars.computed
    body.append("is_ready = 1;" if computed else "bad_scalar = 1; /* until one is set */")
    if system.coprocessor:
        idle = "WAIT_UNTIL_IDLE(); /* a run may have outlived a restart of the processor */"
        body += ["BUS_SETUP();", idle, *["started = 0;"] * (not host.flow)]
        body += printer.block(host.setup)
    return table + function("void ${name}_scalar_multiply_setup(void)", body)


def _bad_input(system: System, word_bits: int) -> str:
    tests = ["!take_random()"] * bool(randomness.lengths(system))
    tests.append("!is_ready" if system.scalars.computed else "bad_scalar")
    program = system.program
    for name, cell in zip(program.inputs, system.host.inputs, strict=False):
        if name in program.coordinates and INVALID in program.guards():
            tests += scalar.beyond(f"element[{cell}]", system.field.bits, word_bits)
    return "#define BAD_INPUT (" + " \\\n    || ".join(tests) + ")\n"


def _status_functions(system: System) -> list[str]:
    """What decides that a multiplication has no result, and then clears the outputs."""
    host, fixed = system.host, system.scalars.fixed_length
    clears = (f"element[{cell}][at] = 0;" for cell in host.outputs)
    functions = [template("no_result.c", clear_outputs="\n".join(indented(clears, 2)))]
    functions += [EITHER] * (fixed and bool(host.flow))
    for step in host.epilogue:
        if isinstance(step, Conclude):
            flags = "uint8_t" if names.FIRST_GUARD_BIT + len(host.causes) <= 8 else "uint32_t"
            zero = [
                "/* The scalar 0 runs like any other, and a guard that it trips says nothing. */",
                f"failed &= ({flags})-nonzero | ${{NAME}}_STATUS_INVALID;",
                "identity |= nonzero ^ 1;",
            ]
            masks = (f"element[{cell}][at] &= keep;" for cell in step.cells)
            functions.append(
                template(
                    "verdict.c",
                    flags=flags,
                    zero_scalar="\n".join(indented(zero * fixed)),
                    withhold="\n".join(indented(masks, 2)),
                )
            )
    return functions


def _routine(name: str, block: Steps, printer: StatementPrinter) -> tuple[str, str]:
    """The function that runs a block, and a call of it. Both are empty for an empty block."""
    if not block:
        return "", ""
    return function(f"static NOT_INLINED void {name}(void)", printer.block(block)), f"{name}();"


def _loop_in_coprocessor(system: System, printer: StatementPrinter) -> list[str]:
    """The blocking multiplication, and the same in the background."""
    host = system.host
    running, run = _routine("send_and_run", host.prologue, printer)
    fetching, fetch = _routine("fetch_result", host.epilogue, printer)
    send = printer.block(tuple(step for step in host.prologue if not isinstance(step, Wait)))
    return [
        running,
        fetching,
        template("loop_in_coprocessor.c", first=run, last=fetch),
        template("background.c", send="\n".join(indented(send)), fetch=fetch),
    ]


def _loop_in_host(system: System, printer: StatementPrinter) -> list[str]:
    """A function for each block that has steps, and the flow that calls them."""
    host = system.host
    plain = identifiers(dict(host.body))
    before, first = _routine("before_loop", host.prologue, printer)
    body = {name: _routine(f"block_{plain[name]}", block, printer) for name, block in host.body}
    after, last = _routine("after_loop", host.epilogue, printer)
    calls, computed = {name: call for name, (_, call) in body.items()}, system.scalars.computed
    flow = FlowPrinter(host.flow, calls, printer.byte, computed)
    variables, recode, outside = [], [], []
    if not computed:
        recodes = system.scalars.recoder is not None
        variables = [
            f"RAM const uint8_t *next = {'places' if recodes else 'first_digit'};",
            f"uint16_t left{'' if recodes else ' = digit_count'};",
            "",
        ]
        recode = ["left = recode();"] * recodes
        recode += ["if (!left)", "    return no_result(${NAME}_STATUS_IDENTITY);"]
        outside = [f"left -= {count};"] if (count := host.flow.count(NextDigit())) else []
    loop = template(
        "loop_in_host.c",
        variables=lines_of(variables),
        recode=lines_of(recode),
        run="\n".join(indented(filter(None, [*outside, first, *flow.statements(host.flow), last]))),
    )
    return [before, *(text for text, _ in body.values()), after, *flow.functions(), loop]
