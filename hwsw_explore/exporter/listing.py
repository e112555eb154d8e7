"""The schedule, the microcode and the host's steps, as text to read."""

from collections.abc import Iterable, Iterator

from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.host_program import Action, HostProgram, Steps
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.evaluation.build import Build
from hwsw_explore.ir.flow import Call, DigitLoop, Flow, NextDigit, Repeat, closing_digits, routines
from hwsw_explore.ir.graph import Kind

LISTING = "listing.txt"
_GUARDS = {
    names.IDENTITY_BIT: "is zero, the result is the identity",
    names.INVALID_BIT: "is not zero, the input is invalid",
}
_SCALAR = {
    names.SCALAR: "the scalar",
    names.BLINDING: "new random bits",
    names.DIGITS: "the digits",
    names.DIGIT_COUNT: "their number",
}


def listing(built: Build) -> str:
    """The text of `listing.txt`."""
    assert built.coprocessor is not None
    host = built.system.host
    sections = {
        "Schedule": str(built.coprocessor.schedule),
        "Microcode": str(built.coprocessor.microcode),
        "Host, once after reset": "\n".join(setup_lines(host)),
        "Host, for each multiplication": "\n".join(multiplication_lines(built.system)),
    }
    return "".join(f"\n== {title} ==\n{text}\n" for title, text in sections.items() if text)


def setup_lines(host: HostProgram) -> list[str]:
    """The host's steps after a reset, as pseudocode."""
    constants = [f"{_cell(cell)} = {constant}" for cell, constant in host.constants]
    return [*constants, *_lines(host.setup, 0)]


def multiplication_lines(system: System) -> list[str]:
    """The host's steps for one run, as pseudocode."""
    host, program, lines = system.host, system.program, []
    if host.flow and (expansion := system.scalars.expansion):
        lines.append(f"before it is recoded, a scalar k becomes {expansion_text(expansion)}")
    takes_scalar = host.flow and not system.scalars.computed
    if takes_scalar and system.scalars.recoder:
        lines.append("recode the scalar into digits")
    if takes_scalar and system.scalars.fixed_length:
        lines.append("if the scalar is 0, the result is the identity whatever guard fires: go on")
    elif takes_scalar:
        lines.append("if there are no digits, the result is the identity: stop")
    cells = dict(zip(program.inputs, map(_cell, host.inputs), strict=True))
    point = [cells.pop(name) for name in program.coordinates]
    lines += [f"{', '.join(point)} = the point"] * bool(point)
    lines += [f"{cell} = {name}" for name, cell in cells.items()]
    lines += [*_lines(host.prologue, 0), *_flow_lines(host.flow)]
    lines += [*_lines(host.epilogue, 0), f"the result = {', '.join(map(_cell, host.outputs))}"]
    for routine in routines(host.flow):
        lines += ["", f"routine {routine.name}:", *_indented(_flow_lines(routine.body))]
    for name, block in host.body:
        lines += ["", f"{name}:", *_lines(block, 1)]
    return lines


def expansion_text(expansion: Expansion) -> str:
    """What becomes of a scalar k.

    >>> expansion_text(Expansion(4, cofactor=2, random_bits=3, modulus=11))
    '2 (k + r * 0xb), where r has 3 random bits'
    """
    text = "clamp(k)" if expansion.clamped_bits else "k"
    if expansion.random_bits:
        text += f" + r * {expansion.modulus:#x}"
    if expansion.cofactor != 1:
        text = f"{expansion.cofactor} {f'({text})' if expansion.random_bits else text}"
    if bits := expansion.random_bits:
        text += f", where r has {bits} random bit{'s' * (bits > 1)}"
    if low := expansion.clamped_bits:
        text += f"; clamp clears the lowest {low} bits and sets bit {expansion.bits - 1}"
    return text


def _flow_lines(flow: Flow) -> Iterator[str]:
    for node in flow:
        match node:
            case Repeat(count, body):
                yield from (f"{count} times:", *_indented(_flow_lines(body)))
            case Call(name):
                yield f"call {name}"
            case NextDigit():
                yield "take the next digit"
            case DigitLoop(rows):
                closing = closing_digits(flow)
                yield f"for each further digit but the last{f' {closing}' * (closing > 1)}:"
                for number, row in enumerate(rows):
                    yield from _indented([f"row {number}:", *_indented(_flow_lines(row))])
                yield "take the next digit"
            case _:
                yield node


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _lines(block: Steps, depth: int) -> Iterator[str]:
    indent = "  " * depth
    for step in block:
        if isinstance(step, steps.RepeatSteps):
            yield f"{indent}{step.count} times:"
            yield from _lines(step.steps, depth + 1)
        elif isinstance(step, steps.Either):
            yield f"{indent}if select:"
            yield from _lines((step.if_set,), depth + 1)
            yield f"{indent}else:"
            yield from _lines((step.if_clear,), depth + 1)
        else:
            yield indent + _in_words(step)


def _in_words(action: Action) -> str:
    match action:
        case steps.Send(window, cell):
            return f"write {_cell(cell)} to {window}"
        case steps.Receive(window, cell):
            return f"read {_cell(cell)} from {window}"
        case steps.Command(window, value):
            return f"write {value:#x} to {window}"
        case steps.Wait(cycles):
            return f"wait for done{f' (cycle {cycles})' if cycles else ''}"
        case steps.Compute(Kind.SCALAR, target, operands):
            return f"{_cell(target)} = {_cell(operands[0])}, and recode that scalar into digits"
        case steps.Compute(routine, target, operands):
            return f"{_cell(target)} = {routine} {', '.join(map(_cell, operands))}"
        case steps.Fetch(target, first):
            return f"{_cell(target)} = host[{first} + the digit's entry]"
        case steps.SendEntry():
            return f"write the digit's entry to {names.TABLE_ENTRY}"
        case steps.Guard(cell, bit):
            return f"if {_cell(cell)} {_GUARDS.get(bit, 'is zero, this is an exceptional case')}"
        case steps.Conclude(cells):
            return f"unless the status is 0, clear {', '.join(map(_cell, cells))}"
        case steps.SendScalar(windows):
            return "write " + ", and ".join(f"{_SCALAR[name]} to {name}" for name in windows)
        case steps.ReadStatus():
            return f"read {names.STATUS}, and check its bits"


def _cell(number: int) -> str:
    return f"host[{number}]"
