"""A self-checking testbench: the host's program as Verilog tasks that go through the bus."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain
from textwrap import indent, wrap

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.address_map import DigitFormat
from hwsw_explore.compile.host_program import Action, Steps
from hwsw_explore.evaluation.build import Build
from hwsw_explore.exporter.example import Example
from hwsw_explore.exporter.testbench_tasks import (
    BINARY_ROUTINES,
    CLOCK,
    COPY_ROUTINE,
    ORDER_ROUTINES,
    PRIME_ROUTINES,
    WINDOWS,
)
from hwsw_explore.host.crossing import Cycles
from hwsw_explore.host.driver import constant_cells
from hwsw_explore.host.firmware.statements import integer_routine
from hwsw_explore.host.firmware.text import identifiers
from hwsw_explore.ir.flow import (
    Call,
    DigitLoop,
    Flow,
    NextDigit,
    Repeat,
    closing_digits,
    per_scalar,
    routines,
)
from hwsw_explore.ir.graph import Kind
from hwsw_explore.rtl.buses.protocol import Pin
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.interrupt import IRQ
from hwsw_explore.rtl.top import DONE, IDLE

_INDENT = "  "
_HEX_DIGITS_PER_LINE = 64
_HEAD = """\
// Plays the host for one run, through the coprocessor's ports only.
// It prints PASS and the cycles that it counted, or a line that starts with FAIL and then exits
// with an error. This file holds the {secrets} in the clear, and no other file of the export does.
//   iverilog -o testbench.vvp testbench.v {name}.v && vvp testbench.vvp

// verilator lint_off WIDTH
module {name}_testbench;
"""


def testbench(built: Build, example: Example, name: str) -> str:
    """The text of `testbench.v`, which runs the example and checks its outputs and cycles."""
    parts = filter(None, _TestbenchWriter(built, example).parts(name))
    body = "\n\n".join(indent(part.rstrip(), _INDENT) for part in parts)
    secrets = "secrets" if built.operation.computes_scalars else "scalar"
    return f"{_HEAD.format(name=name, secrets=secrets)}{body}\nendmodule\n"


class _TestbenchWriter:
    """Translates the host's program and a test vector to the parts of a Verilog module."""

    def __init__(self, built: Build, example: Example) -> None:
        assert built.coprocessor is not None
        self.hardware, built = built.coprocessor, replace(built, arguments=example.arguments)
        self.built, self.example, self.job = (
            built,
            example,
            built.job(example.scalar, example.point),
        )
        self.host, self.field = built.system.host, built.resolved.curve.field
        self.profile = built.resolved.profile
        self.parts_of_a_cycle = self.profile.crossing.period.denominator
        self.digits, self.scalars = self.job.digits, built.system.scalars
        self.format = self.hardware.digits or replace(
            DigitFormat.of(built.system.schedule.program, built.system.scalars), selects=True
        )
        self.routines = _identifiers("routine_", (each.name for each in routines(self.host.flow)))
        self.windows = _identifiers("W_", (each.name for each in self.hardware.address_map.windows))
        program = built.system.program
        self.inputs = [
            f"POINT{n}" if name in program.coordinates else name.upper()
            for n, name in enumerate(program.inputs)
        ]
        self.blocks = _identifiers("run_", dict(self.host.body))

    def parts(self, module: str) -> Iterator[str]:
        protocol = BUSES[self.hardware.machine.bus.kind]
        pins = [Pin(name, "out", 1, "") for name in (DONE, IDLE, IRQ)]
        pins += protocol.pins(self.hardware.address_map)
        ports = ", ".join(
            f".{port}({port})" for port in ("clk", "rst", *(pin.name for pin in pins))
        )
        handshake = f"{{{', '.join(protocol.handshake)}}}" if protocol.handshake else 0
        yield "\n".join(self._example())
        yield "\n".join(self._interface())
        yield "\n".join(["reg clk = 0, rst = 1;", *map(_declaration, pins)])
        yield "\n".join(_under(f"{module} core (", wrap(ports, 90), ");"))
        yield CLOCK.format(handshake=handshake, read_data=protocol.read_data)
        yield from (protocol.testbench_task, WINDOWS)
        if self.built.system.values_in_host:
            yield BINARY_ROUTINES if isinstance(self.field, BinaryField) else PRIME_ROUTINES
            yield COPY_ROUTINE
        if self.host.flow and (order := self.built.system.order):
            yield _constant("ORDER", order.size, self.built.system.value_bits)
            yield ORDER_ROUTINES.format(radix_bits=order.radix_bits)
        yield (
            "// The host's memory, and its program.\n"
            f"reg [WIDEST-1:0] host [0:{self.host.cells - 1}];\n"
            "reg [WIDEST-1:0] got;\nreg [63:0] status = 0, counted;"
        )
        if self.host.flow:
            yield self._digit_task()
        if self.host.flow and self.scalars.computed:
            yield self._scalar_task()
        yield self._task("setup", self.host.setup)
        yield self._task("start", self.host.prologue)
        yield from (self._task(self.blocks[name], block) for name, block in self.host.body)
        yield self._task("finish", self.host.epilogue)
        for routine in routines(self.host.flow):
            yield _task(self.routines[routine.name], self._flow(routine.body))
        yield "\n".join(_under("initial begin", self._main()))

    def _example(self) -> Iterator[str]:
        example, m = self.example, self.field.bits
        system, operation = self.built.system, self.built.operation
        if "scalar" in operation.takes:
            yield from ("// The scalar, in hex:", *_comment(example.scalar))
        yield f"localparam M = {m};"
        yield from [f"localparam V = {system.value_bits};"] * bool(system.order)
        modulus = self.field.modulus if isinstance(self.field, BinaryField) else self.field.size
        yield _constant("MODULUS", modulus, m + 1)
        if self.hardware.digits and self.scalars.recoder:
            contents = self.format.contents(self.job.scalar, self.digits, self.job.blinding)
            for window in self.format.windows():
                yield _constant(window.name.upper(), contents[window.name], window.bits)
        else:
            digits = list(chain(*per_scalar(self.digits)))
            yield f"localparam DIGIT_COUNT = {len(digits)}, DIGIT_BITS = {self.format.bits};"
            yield _constant(
                "DIGITS", self.format.pack(digits), max(len(digits), 1) * self.format.bits
            )
        for name, value in zip(self.inputs, self.job.inputs, strict=True):
            yield _constant(name, value, max(system.value_bits, value.bit_length()))
        if operation.may_turn_down:
            yield "// The result, from the standard. There is none if it turns the input down."
        elif example.outputs == example.answer:
            yield "// The result, from the group law. The identity has no coordinates."
        else:
            yield "// The result, from the formulae. Its affine form is the group law's:"
            yield from (line for value in example.answer for line in _comment(value))
        for n, value in enumerate(example.outputs):
            yield _constant(f"RESULT{n}", value, system.value_bits)
        yield f"localparam [63:0] CYCLES = 64'd{example.cycles};"

    def _interface(self) -> Iterator[str]:
        layout, slave = self.hardware.address_map, self.hardware.machine.bus
        widest = max(map(layout.chunks, self.windows)) * slave.width
        widest = max(widest, self.built.system.value_bits)
        yield f"localparam BUS_WIDTH = {slave.width}, BUS_CYCLES = {slave.cycles};"
        if stride := BUSES[slave.kind].stride(slave.width):
            yield f"localparam CHUNK_BITS = {layout.chunk_bits}, STRIDE = {stride};"
        yield f"localparam [63:0] PARTS = {_count(self.parts_of_a_cycle)};"
        if constants := BUSES[slave.kind].verilog_constants.items():
            yield f"localparam {', '.join(f'{name} = {value}' for name, value in constants)};"
        yield f"localparam WIDEST = {widest};"
        yield from (f"localparam {name} = {n};" for n, name in enumerate(self.windows.values()))
        yield ""
        cases = [f"{self.windows[each.name]}: bits_of = {each.bits};" for each in layout.windows]
        choice = _under("case (window)", [*cases, "default: bits_of = 0;"], "endcase")
        yield from _under("function integer bits_of(input integer window);", choice, "endfunction")

    def _main(self) -> Iterator[str]:
        host = self.host
        yield from ("tick(0);", "rst = 0;", "tick(0);")
        for cell, value in constant_cells(host, self.built.constants):
            yield f"host[{cell}] = {_number(value, self.built.system.value_bits)};"
        yield from ("setup;", "", "clocked = 0;", "unclocked = 0;")
        yield from self._spend(self.profile.entry_cycles(self.built.system, self.digits))
        yield from (
            f"host[{n}] = {name};" for n, name in zip(host.inputs, self.inputs, strict=True)
        )
        if host.flow:
            run = ["start;", *self._flow(host.flow), "finish;"]
            yield from _under("if (DIGIT_COUNT > 0) begin", run)
        else:
            yield from ("start;", "finish;")
        yield ""
        yield from self._checks()
        yield "counted = clocked + cycles_of(unclocked);"
        yield 'if (counted != CYCLES) fail("the cycles differ from the reported ones");'
        yield from ("check_interrupt;", '$display("PASS cycles=%0d", counted);', "stop;")

    def _spend(self, cycles: Cycles) -> list[str]:
        return [f"spend({_count(int(cycles * self.parts_of_a_cycle))});"] if cycles else []

    def _checks(self) -> Iterator[str]:
        host, outputs = self.host, self.example.outputs
        if host.flow and self.built.system.program.is_zero(self.digits):
            yield "// The host knows that the scalar is 0, whatever guards that trips."
            yield f'check("status", status[{names.INVALID_BIT}], 0);'
        elif self.built.operation.may_turn_down and not outputs:
            yield 'if (status == 0) fail("the input was not turned down");'
        else:
            yield f'check("status", status, {(not outputs) << names.IDENTITY_BIT});'
        for n, cell in enumerate(host.outputs if outputs or not host.flow else ()):
            program = self.built.system.program
            what = program.outputs[n] if program.order else f"coordinate {n}"
            yield f'check("{what}", host[{cell}], {f"RESULT{n}" if outputs else 0});'

    def _digit_task(self) -> str:
        fields = ["entry"] * bool(self.format.entry_bits) + ["select"]
        fields += ["row"] * bool(self.format.row_bits)
        sizes = {"row": self.format.row_bits, "entry": self.format.entry_bits}
        take = f"{{{', '.join(fields)}}} = DIGITS[place*DIGIT_BITS +: DIGIT_BITS];"
        lines = [
            "// The digit that was taken last.",
            "integer place = 0, digits_end = DIGIT_COUNT;",
            "reg select = 0;",
        ]
        lines += [f"reg [{max(bits, 1) - 1}:0] {name} = 0;" for name, bits in sizes.items()]
        return "\n".join([*lines, _task("next_digit", [take, "place = place + 1;"])])

    def _scalar_task(self) -> str:
        """What stands for the host's recoder: its scalars must be those that DIGITS are made of."""
        scalars = self.built.operation.scalars(self.example.scalar, self.example.arguments)
        bits = self.built.system.value_bits
        ends = list(accumulate(map(len, per_scalar(self.digits))))
        cases = (
            f'{start}: begin check("scalar", value, {_number(scalar, bits)});'
            f" digits_end = {end}; end"
            for start, end, scalar in zip([0, *ends], ends, scalars, strict=False)
        )
        body = _under("case (place)", [*cases, 'default: fail("digits are left");'], "endcase")
        return _task("take_scalar(input [V-1:0] value)", body)

    def _flow(self, flow: Flow) -> Iterator[str]:
        for node in flow:
            own = self._spend(self.profile.node_cycles(node))
            each_digit = ["next_digit;", *self._spend(self.profile.digit_cycles(self.built.system))]
            match node:
                case Repeat(count, body):
                    yield from (*own, *_under(f"repeat ({count}) begin", self._flow(body)))
                case Call(name):
                    yield from (*own, f"{self.routines[name]};")
                case NextDigit():
                    yield from each_digit
                case DigitLoop(rows):
                    cases = (_under(f"{n}: begin", self._flow(row)) for n, row in enumerate(rows))
                    choice = _under("case (row)", [*chain(*cases), "default: ;"], "endcase")
                    head = f"while (place < digits_end - {closing_digits(flow)}) begin"
                    yield from (*_under(head, [*each_digit, *choice]), "next_digit;")
                case _:
                    yield f"{self.blocks[node]};"

    def _task(self, name: str, block: Steps) -> str:
        own = self._spend(self.profile.control_cycles(block, self.built.system))
        return _task(name, [*own, *self._steps(block)])

    def _steps(self, block: Steps) -> Iterator[str]:
        for step in block:
            if isinstance(step, steps.RepeatSteps):
                yield from _under(f"repeat ({step.count}) begin", self._steps(step.steps))
            elif isinstance(step, steps.Either):
                yield from _under("if (select) begin", self._steps((step.if_set,)), "")
                yield from _under("end else begin", self._steps((step.if_clear,)))
            else:
                own = self.profile.cycles(step, self.built.system, self.field)
                yield " ".join([self._action(step), *self._spend(own)])

    def _action(self, action: Action) -> str:
        windows = self.windows
        match action:
            case steps.Send(window, cell):
                return f"write({windows[window]}, host[{cell}]);"
            case steps.Receive(window, cell):
                return f"read({windows[window]}, got); host[{cell}] = got;"
            case steps.Command(window, value):
                bits = self.hardware.address_map.window(window).bits
                return f"write({windows[window]}, {_number(value, bits)});"
            case steps.Wait(cycles):
                scheduled = cycles or self.built.system.run_cycles(self.digits)
                return f"await_done({_count(scheduled)});"
            case steps.Compute(Kind.SCALAR, target, operands):
                return f"host[{target}] = host[{operands[0]}]; take_scalar(host[{target}]);"
            case steps.Compute(routine, target, operands):
                routine = integer_routine(routine) if routine in steps.ON_INTEGERS else routine
                return f"host[{target}] = {routine}({', '.join(f'host[{n}]' for n in operands)});"
            case steps.Fetch(target, first):
                return f"host[{target}] = host[{first} + entry];"
            case steps.SendEntry():
                return f"write({windows[names.TABLE_ENTRY]}, entry);"
            case steps.Guard(cell, bit):
                comparison = "!=" if bit == names.INVALID_BIT else "=="
                return f"if (host[{cell}] {comparison} 0) status[{bit}] = 1;"
            case steps.Conclude(cells):
                return f"if (status != 0) begin {' '.join(f'host[{n}] = 0;' for n in cells)} end"
            case steps.SendScalar(sent):
                return " ".join(f"write({windows[name]}, {name.upper()});" for name in sent)
            case steps.ReadStatus():
                return f"read({windows[names.STATUS]}, got); status = status | got;"


def _identifiers(prefix: str, texts: Iterable[str]) -> dict[str, str]:
    """A distinct Verilog name for each text, which may be a user's name for a coordinate."""
    return {text: prefix + name for text, name in identifiers(texts).items()}


def _task(name: str, body: Iterable[str]) -> str:
    return "\n".join(_under(f"task {name};", _under("begin", body), "endtask"))


def _under(head: str, body: Iterable[str], tail: str = "end") -> list[str]:
    return [head, *(indent(line, _INDENT) for line in body), *filter(None, [tail])]


def _declaration(pin: Pin) -> str:
    """The testbench's signal for one of the core's ports."""
    signal = f"[{pin.bits - 1}:0] " * (pin.bits > 1) + pin.name
    return f"reg {signal} = 0;" if pin.direction == "in" else f"wire {signal};"


def _count(cycles: int) -> str:
    """A Verilog literal for a count. A large one has a size, or it might be cut to 32 bits."""
    return f"{max(64, cycles.bit_length())}'d{cycles}" if cycles >> 31 else str(cycles)


def _constant(name: str, value: int, bits: int) -> str:
    return f"localparam [{bits - 1}:0] {name} = {_number(value, bits)};"


def _number(value: int, bits: int) -> str:
    """A sized hexadecimal literal. A long one is split, since simulators limit a token's length."""
    step = 4 * _HEX_DIGITS_PER_LINE
    pieces = [
        f"{min(step, bits - low)}'h{value >> low & (1 << step) - 1:x}"
        for low in reversed(range(0, bits, step))
    ]
    return pieces[0] if len(pieces) == 1 else "\n".join(_under("{", [",\n".join(pieces)], "}"))


def _comment(value: int) -> list[str]:
    return [f"//   {line}" for line in wrap(f"{value:x}", _HEX_DIGITS_PER_LINE)]
