"""The text of one Verilog module."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pyrtl

from hwsw_explore.errors import DesignError
from hwsw_explore.netlist.ram import SizedRam, depth_of
from hwsw_explore.netlist.verilog.boundaries import FROM_LUTS, TO_LUTS
from hwsw_explore.netlist.verilog.graph import (
    BOUNDARY,
    MEMORY,
    NET,
    ONE,
    READ,
    REGISTER,
    SELECT,
    TRISTATE,
    WIRE,
    Bits,
    Signal,
    SignalGraph,
    Update,
    post_order,
)
from hwsw_explore.netlist.verilog.inline import BitRun, runs_of
from hwsw_explore.netlist.verilog.names import CLOCK, RESET, UNUSED

_LINE_LENGTH = 100
_INDENT = "  "
_MOST_ROM_ADDRESS_BITS = 24
# Vendors' tools look for it on the register, and Yosys on the process.
_KEEP = '(* keep = "true" *) '
_BLOCK_RAM = '(* ram_style = "block", no_rw_check *) '


class Instantiation(NamedTuple):
    """An instance in a module: its `clocking` pins, and what is on each of its other ports."""

    module: str
    instance: str
    clocking: Sequence[str]
    inputs: Mapping[str, Bits]
    outputs: Mapping[str, Signal]


def clocking_of(graph: SignalGraph) -> list[str]:
    """Those of the clock and the reset that a module's own signals need."""
    clocked = any(signal.updates for signal in graph.signals)
    is_reset = any(signal.reset_value is not None for signal in graph.signals)
    return [CLOCK] * clocked + [RESET] * is_reset


class ModuleWriter:
    """Turns a signal graph into the lines of a module."""

    def __init__(
        self,
        graph: SignalGraph,
        names: Mapping[Signal, str],
        initial_blocks: bool,
        bus_buffers: bool,
        boundary_module: str = "",
    ) -> None:
        self.boundary_module = boundary_module
        self.graph, self.names, self.bus_buffers = graph, names, bus_buffers
        roms = {each for each in graph.signals if isinstance(each.source, pyrtl.RomBlock)}
        self.functions = set() if initial_blocks else roms
        self.inlined = set(graph.signals).difference(names)
        self.outputs = set(graph.outputs)

    def lines(
        self, head: str, clocking: Sequence[str], instances: Sequence[Instantiation] = ()
    ) -> Iterator[str]:
        """The module, from the `head` that names it. The `clocking` pins are its first ports."""
        ports = [f"input wire {pin}" for pin in clocking]
        ports += [f"input wire {self.declared(signal)}" for signal in self.graph.inputs]
        for signal in self.graph.outputs:
            kind = "reg" if signal.kind == REGISTER else "wire"
            ports.append(f"{_attributes(signal)}output {kind} {self.declared(signal)}")
        yield from (f"{head} (", *_listed(ports), ");")
        paragraphs = [
            *map(self.nets, instances),
            *self.paragraphs(),
            *map(self.instance, instances),
        ]
        for paragraph in filter(None, (*paragraphs, self.unused(clocking, instances))):
            yield ""
            for line in paragraph:
                yield from _wrap(_INDENT + line)
        yield from ("", "endmodule")

    def paragraphs(self) -> Iterator[list[str]]:
        """The declarations, then each output and each state after the wires that it needs."""
        state = [signal for signal in self.names if signal.is_state]
        registers = (each for each in state if each not in self.functions | self.outputs)
        yield [f"{_attributes(signal)}reg {self.declared(signal)};" for signal in registers]
        nets = (signal for signal in self.names if signal.kind == NET)
        written = {*state, *nets, *self.graph.inputs}
        wires = [each for each in self.graph.signals if each in self.names and not each.is_state]
        outputs = [signal for signal in self.graph.outputs if not signal.is_state]
        # A function must be declared before it is called. The last wires only feed instances.
        functions = [signal for signal in state if signal in self.functions]
        for root in dict.fromkeys((*functions, *outputs, *state, *wires)):
            starts = root.sources() if root.is_state else [root]
            assignments = [
                line
                for start in starts
                for signal in post_order(start, Signal.sources, written)
                if signal not in self.inlined
                for line in self.assignments(signal)
            ]
            yield [*assignments, *self.process(root)]

    def nets(self, each: Instantiation) -> list[str]:
        """The declarations of the wires that an instance drives."""
        nets = (net for net in each.outputs.values() if net not in self.outputs)
        wires = [f"wire {self.declared(net)};" for net in nets]
        return [f"// From {each.instance}", *wires] if wires else []

    def instance(self, each: Instantiation) -> list[str]:
        ports = [f".{pin}({pin})" for pin in each.clocking]
        ports += [f".{port}({self.value(bits)})" for port, bits in each.inputs.items()]
        ports += [f".{port}({self.names[net]})" for port, net in each.outputs.items()]
        return [f"{each.module} {each.instance} (", *_listed(ports), ");"]

    def unused(self, clocking: Sequence[str], instances: Sequence[Instantiation]) -> list[str]:
        """A wire that reads what nothing else does, such as pins that only a protocol asks for."""
        uses = [bits for signal in self.graph.signals for bits in signal.uses()]
        uses += [bits for each in instances for bits in each.inputs.values()]
        read = {bit for bits in uses for bit in bits}
        needed = {*clocking_of(self.graph), *(pin for each in instances for pin in each.clocking)}
        parts = [pin for pin in clocking if pin not in needed]
        for signal in self.names:
            if signal not in self.outputs and signal.kind != MEMORY:
                unread = tuple(bit for bit in signal.bits if bit not in read)
                parts += [self.run(run) for run, _ in runs_of(unread)]
        return [f"wire {UNUSED} = &{{1'b0, {', '.join(parts)}}};"] if parts else []

    def declared(self, signal: Signal) -> str:
        bits = f"[{signal.low + signal.width - 1}:{signal.low}] " if signal.width > 1 else ""
        words = f" [0:{depth_of(signal.source) - 1}]" if signal.kind == MEMORY else ""
        return f"{bits}{self.names[signal]}{words}"

    def assignments(self, signal: Signal) -> Iterator[str]:
        name = self.names[signal]
        if signal.kind == TRISTATE and self.bus_buffers:
            if signal not in self.outputs:
                yield f"wire {self.declared(signal)};"
            yield from (f"assign {name} = {each};" for each in self.drivers(signal, "bz"))
        elif signal.kind == BOUNDARY:
            yield f"wire {self.declared(signal)};"
            yield f"{self.boundary_module} #({signal.width}) u_{name} ("
            yield f"{_INDENT}.{TO_LUTS}({name}), .{FROM_LUTS}({self.value(signal.operands[0])}));"
        elif signal in self.outputs:
            yield f"assign {name} = {self.expression(signal)};"
        else:
            yield f"wire {self.declared(signal)} = {self.expression(signal)};"

    def drivers(self, bus: Signal, otherwise: str) -> Iterator[str]:
        values = map(self.value, bus.operands)
        for enable, value in zip(values, values, strict=True):
            yield f"{enable} ? {value} : {bus.width}'{otherwise}"

    def process(self, signal: Signal) -> list[str]:
        name = self.names[signal]
        if signal in self.functions:
            return self.rom_function(signal)
        if isinstance(signal.source, pyrtl.RomBlock):
            words = enumerate(_rom_words(signal.source))
            return _under(
                "initial", [f"{name}[{n}] = {_number(w, signal.width)};" for n, w in words]
            )
        statements = [self.statement(signal, update) for update in signal.updates]
        always = f"{_KEEP * signal.kept}always @(posedge {CLOCK})"
        if signal.reset_value is not None:
            reset = f"if ({RESET}) {name} <= {_number(signal.reset_value, signal.width)};"
            single = len(statements) == 1
            otherwise = [f"else {statements[0]}"] if single else _under("else", statements)
            return [always, *(_INDENT + each for each in (reset, *otherwise))]
        return _under(always, statements) if statements else []

    def rom_function(self, rom: Signal) -> list[str]:
        name, bits = self.names[rom], rom.source.addrwidth
        cases = [
            f"{_number(address, bits)}: {name} = {_number(word, rom.width)};"
            for address, word in enumerate(_rom_words(rom.source))
            if word
        ]
        cases.append(f"default: {name} = {_number(0, rom.width)};")
        body = [f"case ({name}_index)", *(_INDENT + each for each in cases), "endcase"]
        head = f"function [{rom.width - 1}:0] {name}(input [{bits - 1}:0] {name}_index);"
        return [head, *(_INDENT + line for line in body), "endfunction"]

    def statement(self, signal: Signal, update: Update) -> str:
        if signal.kind == REGISTER:
            target = self.run(BitRun(signal, update.low, len(update.value)))
        else:
            target = f"{self.names[signal]}[{self.value(update.address)}]"
        condition = "" if update.enable == (ONE,) else f"if ({self.value(update.enable)}) "
        return f"{condition}{target} <= {self.value(update.value)};"

    def expression(self, signal: Signal) -> str:
        """The text that computes a signal. It recurses only into inlined ones, which are small."""
        kind, (first, *rest) = signal.kind, signal.operands
        if kind == WIRE:
            return self.value(first)
        if kind == TRISTATE:
            return " | ".join(f"({each})" for each in self.drivers(signal, "d0"))
        if signal.memory is not None:
            name, address = self.names[signal.memory], self.value(first)
            return f"{name}({address})" if signal.memory in self.functions else f"{name}[{address}]"
        if kind == "~":
            return f"~{self.operand(first)}"
        if kind == SELECT:
            condition, if_set, if_clear = (self.operand(bits, "~") for bits in signal.operands)
            return f"{condition} ? {if_set} : {if_clear}"
        chained = [kind] if kind in "&|^" else []
        left, right = self.operand(first, "~", *chained), self.operand(rest[0], "~")
        return f"{left} {'==' if kind == '=' else kind} {right}"

    def operand(self, bits: Bits, *bare_kinds: str) -> str:
        """The value, in parentheses if it is an operator other than those listed."""
        signal = bits[0][0]
        is_expression = signal in self.inlined and signal.width == len(bits)
        if is_expression and signal is not None and signal.kind not in (READ, *bare_kinds):
            return f"({self.value(bits)})"
        return self.value(bits)

    def value(self, bits: Bits) -> str:
        parts = [
            self.run(run) if copies == 1 else f"{{{copies}{{{self.run(run)}}}}}"
            for run, copies in runs_of(bits)
        ]
        return parts[0] if len(parts) == 1 else f"{{{', '.join(parts)}}}"

    def run(self, run: BitRun) -> str:
        signal, start, width = run
        if signal is None:
            return _number(start, width)
        if signal in self.inlined:
            return self.expression(signal)
        if width == signal.width and not signal.low:
            return self.names[signal]
        start += signal.low
        return self.names[signal] + (
            f"[{start + width - 1}:{start}]" if width > 1 else f"[{start}]"
        )


def _attributes(signal: Signal) -> str:
    in_blocks = isinstance(signal.source, SizedRam) and signal.source.in_blocks
    return _KEEP * signal.kept + _BLOCK_RAM * in_blocks


def _number(value: int, width: int) -> str:
    if width == 1:
        return f"1'b{value}"
    return f"{width}'d{value}" if value < 256 else f"{width}'h{value:x}"


def _listed(items: Sequence[str]) -> list[str]:
    return [f"{_INDENT}{item}," for item in items[:-1]] + [_INDENT + item for item in items[-1:]]


def _under(head: str, statements: list[str]) -> list[str]:
    body = [_INDENT + statement for statement in statements]
    return [head, *body] if len(body) == 1 else [f"{head} begin", *body, "end"]


def _wrap(line: str) -> list[str]:
    if len(line) <= _LINE_LENGTH:
        return [line]
    hanging = line.removesuffix(line.lstrip()) + 2 * _INDENT
    return textwrap.wrap(
        line,
        _LINE_LENGTH,
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _rom_words(rom: pyrtl.RomBlock) -> Iterator[int]:
    if rom.addrwidth > _MOST_ROM_ADDRESS_BITS:
        raise DesignError(
            f"ROM {rom.name!r} has {rom.addrwidth} address bits, too many to list its words. "
            f"Accepted: up to {_MOST_ROM_ADDRESS_BITS}"
        )
    for address in range(1 << rom.addrwidth):
        try:
            yield rom._get_read_data(address)
        except pyrtl.PyrtlError as error:
            # Short data without padding: the design promises not to read here.
            if not isinstance(error.__cause__, LookupError):
                raise
            yield 0
