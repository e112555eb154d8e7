"""The firmware's files."""

import textwrap
from collections.abc import Mapping, Sequence

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.host_program import MUL, SQR, Compute, Guard, HostProgram, Steps, actions
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.driver import constant_cells
from hwsw_explore.host.firmware.platforms import Platform, platform_for
from hwsw_explore.host.firmware.reduction import product_routines
from hwsw_explore.host.firmware.register_map import register_map, status_bits
from hwsw_explore.host.firmware.statements import Printer
from hwsw_explore.host.firmware.text import element_rows, function, identifiers, indented, template
from hwsw_explore.ir.program import Digit

#: Every file that a library may have.
C_FILES = (
    "platform.h",
    "coprocessor.h",
    *(f"{stem}.{kind}" for stem in ("firmware", "bus", "field") for kind in "hc"),
)
_STATUS_BITS = 32


def c_sources(
    system: System, field: Field, constants: Mapping[str, int], cpu: str | None = None
) -> dict[str, str]:
    """The text of each file of a library that multiplies by scalars. `firmware.h` says how.

    Without a `cpu` it is portable C99, and calls two functions of the user's for bus transfers.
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
        files["coprocessor.h"] = register_map(system.coprocessor, system.host.causes)
        files |= {f"bus.{kind}": template(f"bus_{platform.bus}.{kind}") for kind in "hc"}
    if routines := _routines(system.host):
        products = product_routines(field, platform.word_bits) if routines & {MUL, SQR} else ""
        files |= {"field.h": template("field.h"), "field.c": template("field_linear.c") + products}
    headers = [name for name in ("bus.h", "field.h", "firmware.h") if name in files]
    parts = [
        "".join(f'#include "{name}"\n' for name in headers),
        _variables(system),
        _setup(system, field, constants, platform),
        _multiplication(system),
    ]
    return files | {"firmware.c": "\n".join(parts)}


def main_source(
    host: HostProgram, field: Field, point: Sequence[int], digits: Sequence[Digit], word_bits: int
) -> str:
    """A program that runs one multiplication."""
    codes = ", ".join(str(digit.row << 1 | digit.select) for digit in digits or [Digit()])
    loads = (f"cell[{cell}][at] = point[{at}][at];" for at, cell in enumerate(host.inputs))
    return template(
        "main.c",
        point=element_rows(point, field.m, word_bits),
        digits="\n".join(indented(textwrap.wrap(codes, 92))),
        load_point="\n".join(indented(loads, 2)),
        count=len(digits),
    )


def _routines(host: HostProgram) -> set[str]:
    blocks = (host.prologue, *dict(host.body).values(), host.epilogue)
    return {
        action.routine if isinstance(action, Compute) else "guard"
        for block in blocks
        for action in actions(block, 0)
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
            ("OUTPUT", program.outputs, host.outputs),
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
    )


def _variables(system: System) -> str:
    lines = [f"RAM word cell[{system.host.cells}][WORDS];", "static RAM uint32_t status;"]
    if system.host.table:
        lines.append("static uint8_t digit;")
    else:
        lines += [
            f"static RAM word packed_digits[(BITS_{names.DIGITS} + WORD_BITS - 1) / WORD_BITS];",
            "static RAM uint32_t digit_count;",
        ]
    return "\n".join([*lines, ""])


def _printer(system: System) -> Printer:
    return Printer(system.coprocessor.address_map if system.coprocessor else None)


def _setup(system: System, field: Field, constants: Mapping[str, int], platform: Platform) -> str:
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
    if system.coprocessor:
        body += ["BUS_SETUP();", *_printer(system).block(host.setup)]
    return table + function("void scalar_multiply_setup(void)", body)


def _multiplication(system: System) -> str:
    """A function for each block that has steps, and the loop that calls them."""
    host, printer = system.host, _printer(system)
    functions: list[str] = []

    def define(name: str, block: Steps) -> str:
        if not block:
            return ""
        functions.append(function(f"static NOT_INLINED void {name}(void)", printer.block(block)))
        return f"{name}();"

    prologue = define("prologue", host.prologue)
    plain = identifiers(dict(host.body))
    calls = {name: define(f"block_{plain[name]}", block) for name, block in host.body}
    ends = {"prologue": prologue, "epilogue": define("epilogue", host.epilogue)}
    if not host.table:
        return "\n".join([*functions, template("loop_in_coprocessor.c", **ends)])
    rows = [[calls[name] for name in row if calls[name]] for row in host.table]
    loop = template("loop_in_host.c", round="\n".join(indented(_round(rows), 2)), **ends)
    return "\n".join([*functions, loop])


def _round(rows: list[list[str]]) -> list[str]:
    """The calls for one digit."""
    if len(rows) == 1:
        return rows[0]
    lines = []
    for number, calls in enumerate(rows):
        test = f"if (digit < DIGIT({number + 1}, 0)) " if number + 1 < len(rows) else ""
        lines += [f"{'} else ' * bool(number)}{test}{{", *indented(calls)]
    return [*lines, "}"]
