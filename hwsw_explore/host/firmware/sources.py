"""The C files of the firmware library, and a main program that tests it."""

import textwrap
from collections.abc import Iterator, Mapping

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.compile.host_program import (
    MUL,
    SQR,
    Action,
    Command,
    Compute,
    Conclude,
    Guard,
    HostProgram,
    Steps,
    actions,
)
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.crossing import DIRECT, Crossing
from hwsw_explore.host.driver import Multiplication, constant_cells
from hwsw_explore.host.firmware import scalar
from hwsw_explore.host.firmware.platforms import Platform, platform_for
from hwsw_explore.host.firmware.reduction import product_routines
from hwsw_explore.host.firmware.register_map import register_map, status_bits
from hwsw_explore.host.firmware.statements import EITHER, StatementPrinter
from hwsw_explore.host.firmware.text import (
    element_rows,
    function,
    hex_words,
    identifiers,
    indented,
    template,
)
from hwsw_explore.host.firmware.unrolling import linear_routines, port_driver
from hwsw_explore.ir.graph import INVALID
from hwsw_explore.ir.program import Program

#: Every file that a library may have.
C_FILES = (
    "platform.h",
    "coprocessor.h",
    *(f"{stem}.{kind}" for stem in ("firmware", "bus", "field") for kind in "hc"),
)
_STATUS_BITS = 32
_PROJECTIVE = """The outputs are projective, and a zero
 * denominator among them, the identity's or an exceptional case's, sets no status bit."""
_X_ONLY = "The output is the result's x."
_UNCHECKED_X = """
 * The input is not validated, and an x on the curve's twist can give away the key.
 * The caller must check that 0 < x < 2^m and that Tr(x + a + b/x^2) = 0."""


def c_sources(
    system: System,
    field: Field,
    constants: Mapping[str, int],
    cpu: str | None = None,
    crossing: Crossing = DIRECT,
) -> dict[str, str]:
    """The text of each file of a library that multiplies by scalars. `firmware.h` says how.

    Without a `cpu` it is portable C99, and calls two functions of the user's for bus transfers.
    A CPU's delays are counted for the clocks of the `crossing`.
    Raises `InfeasibleError` if the firmware of that CPU cannot drive the design's bus.
    """
    platform = platform_for(cpu)
    if names.FIRST_GUARD_BIT + len(system.host.causes) > _STATUS_BITS:
        raise InfeasibleError(
            f"firmware can tell {_STATUS_BITS - names.FIRST_GUARD_BIT} causes of failure apart,"
            f" and these formulae have {len(system.host.causes)}. The built-in formulae work"
        )
    files = {
        "platform.h": template(f"platform_{platform.name}.h"),
        "firmware.h": _header(system, field, platform),
    }
    if system.coprocessor:
        platform.check_drives(system.coprocessor)
        files["coprocessor.h"] = register_map(system.coprocessor, system.host.causes, crossing)
        files |= _driver(system.host, system.coprocessor.address_map, platform)
    if routines := _routines(system.host):
        arithmetic = field_routines(field, platform, products=bool(routines & {MUL, SQR}))
        files |= {"field.h": template("field.h"), "field.c": arithmetic}
    headers = [name for name in ("bus.h", "field.h", "firmware.h") if name in files]
    address_map = system.coprocessor.address_map if system.coprocessor else None
    printer = StatementPrinter(address_map, system.scalars.fixed_length, crossing)
    parts = [
        "".join(f'#include "{name}"\n' for name in headers),
        _variables(system, platform),
        _setup(system, field, constants, platform, printer),
        _multiplication(system, field, platform, printer),
    ]
    return files | {"firmware.c": "\n".join(parts)}


def main_source(system: System, job: Multiplication, word_bits: int) -> tuple[str, int]:
    """A program that runs one multiplication, and the bytes that its point and scalar take."""
    if recoder := system.scalars.recoder:
        piece, pieces = "word", hex_words(job.scalar, recoder.bits, word_bits)
        size, call = len(pieces) * word_bits // 8, "set_scalar(scalar);"
    else:
        piece, pieces = "uint8_t", [str(row << 1 | select) for row, select in job.digits] or ["0"]
        size, call = len(pieces), f"set_digits(scalar, {len(job.digits)});"
    loads = (f"cell[{cell}][at] = point[{at}][at];" for at, cell in enumerate(system.host.inputs))
    text = template(
        "main.c",
        point=element_rows(job.point, job.field.m, word_bits),
        piece=piece,
        scalar="\n".join(indented(textwrap.wrap(", ".join(pieces), 92))),
        load_point="\n".join(indented(loads, 2)),
        set_scalar=call,
    )
    return text, size + len(job.point) * -(-job.field.m // word_bits) * word_bits // 8


def field_routines(field: Field, platform: Platform, products: bool) -> str:
    """The text of `field.c`, with or without multiplication and squaring."""
    words = -(-field.m // platform.word_bits)
    text = linear_routines(words) if platform.unrolls else template("field_linear.c")
    text += template("field_zero.c")
    return text + product_routines(field, platform.word_bits) if products else text


def _driver(host: HostProgram, address_map: AddressMap, platform: Platform) -> dict[str, str]:
    """The text of `bus.h` and `bus.c`. Commands are written in line, and need no routine."""
    if platform.unrolls:
        moves = (action for action in _actions(host) if not isinstance(action, Command))
        return port_driver(address_map, moves)
    return {f"bus.{kind}": template(f"bus_{platform.driver}.{kind}") for kind in "hc"}


def _actions(host: HostProgram) -> Iterator[Action]:
    for block in (host.setup, host.prologue, *dict(host.body).values(), host.epilogue):
        for select in (0, 1):
            yield from actions(block, select)


def _routines(host: HostProgram) -> set[str]:
    """The field routines that the host's program calls."""
    return {
        action.routine if isinstance(action, Compute) else "guard"
        for action in _actions(host)
        if isinstance(action, Compute | Guard)
    }


def _header(system: System, field: Field, platform: Platform) -> str:
    host, program = system.host, system.schedule.program
    words = -(-field.m // platform.word_bits)
    counts = [2 * words + 1]
    if system.coprocessor:
        address_map = system.coprocessor.address_map
        counts += [address_map.chunks(window.name) for window in address_map.windows]
    elements = [
        f"#define {role}_{name} cell[{cell}]"
        for role, values, cells in (
            ("INPUT", program.inputs, host.inputs),
            ("OUTPUT", map(program.outer_name, program.outputs), host.outputs),
        )
        for name, cell in zip(identifiers(values).values(), cells, strict=True)
    ]
    return template(
        "firmware.h",
        m=field.m,
        polynomial="\n * ".join(textwrap.wrap(field.polynomial_text, 48)),
        counter="uint8_t" if platform.word_bits == 8 and max(counts) < 256 else "unsigned",
        words=words,
        cells=host.cells,
        elements="\n".join(elements),
        status="\n".join(status_bits(host.causes)),
        form=_coordinates_comment(program),
        setter=scalar.setter(system.scalars),
        scalar=scalar.declaration(system.scalars, platform.word_bits),
    )


def _coordinates_comment(program: Program) -> str:
    if not program.aliases:
        return _PROJECTIVE
    if len(program.outputs) > 1:
        return "The outputs are the affine coordinates, in order."
    return _X_ONLY + _UNCHECKED_X * (program.takes_x_alone and INVALID not in program.guards())


def _variables(system: System, platform: Platform) -> str:
    """The variables, and the function that takes the scalar into them."""
    lines = [
        f"RAM word cell[{system.host.cells}][WORDS];",
        "static RAM uint32_t status;",
        "static uint8_t bad_scalar;",
    ]
    taking = scalar.for_host if system.host.table else scalar.for_coprocessor
    return "\n".join([*lines, taking(system.scalars, platform.word_bits)])


def _setup(
    system: System,
    field: Field,
    constants: Mapping[str, int],
    platform: Platform,
    printer: StatementPrinter,
) -> str:
    host, table, body = system.host, "", []
    if host.constants:
        values = (value for _, value in constant_cells(host, constants))
        rows = element_rows(values, field.m, platform.word_bits)
        table = f"static ROM word constants[][WORDS] = {{\n{rows}\n}};\n\n"
        loads = (
            f"cell[{cell}][at] = constants[{row}][at];"
            for row, (cell, _) in enumerate(host.constants)
        )
        body = ["for (counter at = 0; at < WORDS; at++) {", *indented(loads), "}"]
    body.append("bad_scalar = 1; /* until one is set */")
    if system.coprocessor:
        body += ["BUS_SETUP();", *printer.block(host.setup)]
    return table + function("void scalar_multiply_setup(void)", body)


def _multiplication(
    system: System, field: Field, platform: Platform, printer: StatementPrinter
) -> str:
    """A function for each block that has steps, and the loop that calls them."""
    host = system.host
    functions = _status_functions(system)
    refused = ["bad_scalar"]
    if INVALID in system.schedule.program.guards():
        for cell in host.inputs:
            refused += scalar.beyond(f"cell[{cell}]", field.m, platform.word_bits)

    def define(name: str, block: Steps) -> str:
        if not block:
            return ""
        functions.append(function(f"static NOT_INLINED void {name}(void)", printer.block(block)))
        return f"{name}();"

    prologue = define("prologue", host.prologue)
    plain = identifiers(dict(host.body))
    calls = {name: define(f"block_{plain[name]}", block) for name, block in host.body}
    ends = {"prologue": prologue, "epilogue": define("epilogue", host.epilogue)}
    ends["refused"] = "\n        || ".join(refused)
    if not host.table:
        return "\n".join([*functions, template("loop_in_coprocessor.c", **ends)])
    rows = [[calls[name] for name in row if calls[name]] for row in host.table]
    loop = template("loop_in_host.c", round="\n".join(indented(_round(rows), 2)), **ends)
    return "\n".join([*functions, loop])


def _status_functions(system: System) -> list[str]:
    """What decides that a multiplication has no result, and then clears the outputs."""
    host, fixed = system.host, system.scalars.fixed_length
    clears = (f"cell[{cell}][at] = 0;" for cell in host.outputs)
    functions = [template("no_result.c", clear_outputs="\n".join(indented(clears, 2)))]
    functions += [EITHER] * (fixed and bool(host.table))
    for step in host.epilogue:
        if isinstance(step, Conclude):
            flags = "uint8_t" if names.FIRST_GUARD_BIT + len(host.causes) <= 8 else "uint32_t"
            zero = [
                "/* The scalar 0 runs like any other, and a guard that it trips says nothing. */",
                f"failed &= ({flags})-nonzero | STATUS_INVALID;",
                "identity |= nonzero ^ 1;",
            ]
            masks = (f"cell[{cell}][at] &= keep;" for cell in step.cells)
            functions.append(
                template(
                    "verdict.c",
                    flags=flags,
                    zero_scalar="\n".join(indented(zero * fixed)),
                    withhold="\n".join(indented(masks, 2)),
                )
            )
    return functions


def _round(rows: list[list[str]]) -> list[str]:
    """The calls for one digit."""
    if len(rows) == 1:
        return rows[0]
    lines = []
    for number, calls in enumerate(rows):
        test = f"if (digit < DIGIT({number + 1}, 0)) " if number + 1 < len(rows) else ""
        lines += [f"{'} else ' * bool(number)}{test}{{", *indented(calls)]
    return [*lines, "}"]
