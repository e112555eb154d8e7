"""The general components: multiplexers, decoders, encoders and registers."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyrtl import Const, WireVector, select

from hwsw_explore.rtl.component import Component, Composition, Driver, Outputs, Widths
from hwsw_explore.rtl.logic import any_of, choose, encode, equals, index_bits, named
from hwsw_explore.units.wires import decoded_choice, delayed, gate, hold, resize


@dataclass(frozen=True)
class Multiplexer(Component):
    """A choice by `index`. Each of the `options` is a constant, or None for the next of `wires`.

    Multiplexers differ from design to design, so `cost.shapes` prices them by one bit's slice.
    """

    bits: int
    options: tuple[int | None, ...]

    def inputs(self) -> Widths:
        wires = [self.bits] * self.options.count(None)
        return {"index": index_bits(len(self.options)), "wires": wires}

    def build(self, name: str, index: WireVector, wires: list[WireVector]) -> Outputs:
        waiting = iter(wires)
        options = [next(waiting) if n is None else Const(n, self.bits) for n in self.options]
        return {"out": choose(index, options)}


@dataclass(frozen=True)
class AndOrMultiplexer(Multiplexer):
    """A multiplexer that decodes its index once, and ORs the options under their lines.

    In standard cells it is smaller than a tree, but the decoder makes the index slower.
    """

    def build(self, name: str, index: WireVector, wires: list[WireVector]) -> Outputs:
        waiting = iter(wires)
        options = [next(waiting) if n is None else Const(n, self.bits) for n in self.options]
        return {"out": decoded_choice(index, options)}


@dataclass(frozen=True)
class Decoder(Component):
    """One line for each value of `index`, which is high while `enable` is."""

    lines: int

    def inputs(self) -> Widths:
        return {"enable": 1, "index": index_bits(self.lines)}

    def build(self, name: str, enable: WireVector, index: WireVector) -> Outputs:
        return {str(line): enable & equals(index, line) for line in range(self.lines)}


@dataclass(frozen=True)
class OneHotEncoder(Component):
    """Whether `any` line is high, and the `index` of the one that is, counted from `first`."""

    lines: int
    first: int = 0

    def inputs(self) -> Widths:
        return {"lines": [1] * self.lines}

    def build(self, name: str, lines: list[WireVector]) -> Outputs:
        return {"any": any_of(lines), "index": encode(lines, self.first)}


@dataclass(frozen=True)
class Hold(Component):
    """A register that takes `value` when enabled. With `bypass`, it shows it in the same cycle."""

    bits: int
    bypass: bool = False

    def inputs(self) -> Widths:
        return {"enable": 1, "value": self.bits}

    def build(self, name: str, enable: WireVector, value: WireVector) -> Outputs:
        held = hold(f"{name}_held" if self.bypass else name, enable, value)
        return {"out": select(enable, value, held) if self.bypass else held}


@dataclass(frozen=True)
class Delay(Component):
    """Pipeline registers: `value` as it was so many cycles ago."""

    bits: int
    cycles: int
    reset_value: int | None = None

    def inputs(self) -> Widths:
        return {"value": self.bits}

    def build(self, name: str, value: WireVector) -> Outputs:
        return {"out": delayed(name, value, self.cycles, self.reset_value)}


@dataclass(frozen=True)
class ArrayIndex(Component):
    """A source: the `first` of an array plus an `entry` if it is `indexed`, else just the first."""

    bits: int
    entry_bits: int

    def inputs(self) -> Widths:
        return {"first": self.bits, "indexed": 1, "entry": self.entry_bits}

    def build(
        self, name: str, first: WireVector, indexed: WireVector, entry: WireVector
    ) -> Outputs:
        return {"out": resize(first + gate(indexed, entry), self.bits)}


@dataclass(frozen=True)
class Split(Component):
    """Wiring that cuts `value` into fields, each with a name and a width, from bit 0 up."""

    fields: tuple[tuple[str, int], ...]

    def inputs(self) -> Widths:
        return {"value": sum(width for _, width in self.fields)}

    def build(self, name: str, value: WireVector) -> Outputs:
        fields, low = {}, 0
        for field, width in self.fields:
            fields[field] = named(f"{name}_{field}", value[low : low + width])
            low += width
        return fields


def multiplex(
    core: Composition,
    line: str,
    bits: int,
    index: Driver | None,
    options: Sequence[Driver],
    label: str,
    form: type[Multiplexer] = Multiplexer,
) -> Driver:
    """The option that `index` chooses. A lone option takes no hardware."""
    if len(options) == 1:
        return options[0]
    wires: list[Driver] = [each for each in options if not isinstance(each, int)]
    constants: tuple[int | None, ...] = (None,) * len(wires)
    if len(wires) < len(options):
        constants = tuple([each if isinstance(each, int) else None for each in options])
    multiplexer = core.add(line, form(bits, constants), index=index, wires=wires)
    return core.label(multiplexer["out"], label)


def delay(
    core: Composition,
    line: str,
    name: str,
    value: Driver,
    cycles: int,
    bits: int = 1,
    reset_value: int | None = None,
) -> Driver:
    """The value behind a `Delay`. No cycles take no hardware, and nor does a constant."""
    if not cycles or isinstance(value, int):
        return value
    return core.add(line, Delay(bits, cycles, reset_value), name, value=value)["out"]


def decode(
    core: Composition, line: str, enable: Driver, index: Driver | None, labels: Sequence[str]
) -> list[Driver]:
    """The lines of a `Decoder`, one for each of the `labels`. A lone line takes no hardware."""
    if len(labels) == 1:
        return [enable]
    decoder = core.add(line, Decoder(len(labels)), enable=enable, index=index)
    return [core.label(decoder[str(number)], label) for number, label in enumerate(labels)]


def arbitrate(
    core: Composition, line: str, lines: list[Driver], label: str, first: int = 0
) -> tuple[Driver, Driver]:
    """The `any` and the `index` of a `OneHotEncoder`. A lone line takes no hardware.

    They are labelled `label` and `label_source`.
    """
    if len(lines) < 2:
        active = lines[0] if lines else 0
        return active, active if first else 0
    encoder = core.add(line, OneHotEncoder(len(lines), first), lines=lines)
    return core.label(encoder["any"], label), core.label(encoder["index"], f"{label}_source")
