"""Components, and a core as the components that it is composed of.

A composition is the one description of the hardware. `elaborate` turns it into a PyRTL block, and
`hwsw_explore.cost` finds its area and its longest path without building all of it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any
from weakref import WeakSet

import pyrtl
from pyrtl import Const, WireVector

from hwsw_explore.netlist.quick import QuickBlock
from hwsw_explore.netlist.stencil import Stencil
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.units.wires import resize

#: The width of each input port. An array of ports has a list, and an absent port has 0.
Widths = Mapping[str, int | list[int]]
#: The wire of each output port.
Outputs = Mapping[str, WireVector]
#: An output port of an instance: the instance's number, and the port's name.
Net = tuple[int, str]
#: What drives an input port: a net or a constant. It is cut or padded to the port's width.
Driver = Net | int
Connection = Driver | list[Driver] | None

# These say nothing of what a net holds.
_GENERAL_PORT = re.compile(r"out|any|index|\d+")
# One stencil can take 15 MB, so the cache is also emptied when it has this many nets, about 70 MB.
_MOST_CACHED_NETS = 100_000
_cached_stencils: WeakSet[Stencil] = WeakSet()


@dataclass(frozen=True)
class Component(ABC):
    """A piece of hardware with named ports. Equal records build equal hardware.

    Each different record is built and priced once, so one should hold only what shapes its logic.
    """

    @abstractmethod
    def inputs(self) -> Widths: ...

    @abstractmethod
    def build(self, name: str, *wires: Any, **ports: Any) -> Outputs:
        """Add the hardware to the working block, with registers that are named after `name`.

        Each input port is a keyword argument: a wire, a list of wires, or None if it is absent.
        """


@dataclass(slots=True, eq=False)
class Instance:
    """One use of a component. `instance[port]` is the net of an output.

    Attributes:
        line: The line of the breakdown that it counts towards, and the tag of its nets.
        share: The part of its bits that synthesis keeps, if the rest are constants or copies.
    """

    number: int
    line: str
    name: str
    component: Component
    connections: dict[str, Connection]
    share: float = 1.0

    def __getitem__(self, port: str) -> Net:
        return self.number, port

    def connect(self, **connections: Connection) -> None:
        """Connect inputs that come from instances which were added later."""
        self.connections |= connections


class Composition:
    """Instances in the order in which signals pass through them.

    A connection may lead back to an earlier instance only straight from a register or into one.

    >>> from hwsw_explore.rtl.primitives import Delay
    >>> core = Composition()
    >>> first = core.add("ring", Delay(bits=8, cycles=1), "first")
    >>> second = core.add("ring", Delay(bits=8, cycles=1), "second", value=first["out"])
    >>> first.connect(value=second["out"])
    >>> sorted(wire.name for wire in core.elaborate().wirevector_subset(pyrtl.Register))
    ['first_d1', 'second_d1']
    """

    def __init__(self) -> None:
        self.instances: list[Instance] = []
        self.labels: dict[Net, str] = {}

    def add(
        self, line: str, component: Component, name: str = "", **connections: Connection
    ) -> Instance:
        instance = Instance(len(self.instances), line, name, component, connections)
        self.instances.append(instance)
        return instance

    def label(self, net: Net, label: str) -> Net:
        """Say what a net holds, for readers of the Verilog. Returns the net."""
        self.labels[net] = label
        return net

    def elaborate(self, labelled: bool = False) -> TaggedBlock:
        """The hardware as one PyRTL block, each net tagged with its instance's line.

        If `labelled`, each output of an instance passes a wire that has a label for the Verilog.
        """
        if sum(stencil.net_count for stencil in _cached_stencils) > _MOST_CACHED_NETS:
            _stencil.cache_clear()
        block = TaggedBlock()
        built: list[Outputs] = []
        feedback: list[tuple[str, WireVector, Net]] = []

        def wire(driver: Any, width: int | list[int], line: str) -> Any:
            if isinstance(width, list):
                return [wire(*pair, line) for pair in zip(driver, width, strict=True)]
            if not width:
                return None
            if isinstance(driver, int):
                return Const(driver, width)
            number, port = driver
            if number < len(built):
                return resize(built[number][port], width)
            feedback.append((line, WireVector(width), driver))
            return feedback[-1][1]

        with pyrtl.set_working_block(block, no_sanity_check=True):
            for each in self.instances:
                with block.component(each.line):
                    ports = {
                        port: wire(each.connections.get(port), width, each.line)
                        for port, width in each.component.inputs().items()
                    }
                    outputs = _build(block, each, ports)
                    built.append(self._with_labels(block, each, outputs) if labelled else outputs)
            for line, waiting, (number, port) in feedback:
                with block.component(line):
                    waiting <<= built[number][port]
        return block

    def _with_labels(self, block: TaggedBlock, instance: Instance, outputs: Outputs) -> Outputs:
        labelled = dict(outputs)
        copies: dict[int, WireVector] = {}
        for port, value in outputs.items():
            label = self.labels.get(instance[port]) or _usual_label(instance, port)
            if value is None or not label:
                continue
            if id(value) not in copies:
                copies[id(value)] = copy = WireVector(len(value))
                copy <<= value
                block.labels[copy.name] = label.replace(" ", "_")
            labelled[port] = copies[id(value)]
        return labelled


def _usual_label(instance: Instance, port: str) -> str:
    """An output is called after its instance and its port, if those say anything."""
    if _GENERAL_PORT.fullmatch(port):
        return instance.name if port == "out" else ""
    return f"{instance.name or instance.line}_" + re.sub(r" (?=\d+$)", "", port)


def _build(block: TaggedBlock, instance: Instance, ports: Mapping[str, Any]) -> Outputs:
    """Add an instance to the block. Neighbouring designs share most components, so it is a copy."""
    wires = [wire for port in ports.values() for wire in _listed(port)]
    constants = tuple(wire.val if isinstance(wire, Const) else None for wire in wires)
    if stencil := _stencil(instance.component, instance.name, constants):
        return stencil.copy_into(block, instance.line, wires)
    return instance.component.build(instance.name, **ports)


@lru_cache(maxsize=384)
def _stencil(component: Component, name: str, constants: Sequence[int | None]) -> Stencil | None:
    """A component with some inputs tied to `constants`, or None if it has a memory."""
    block, values, wires = TaggedBlock(), iter(constants), list[WireVector]()

    def wire(width: int) -> WireVector:
        value = next(values)
        wires.append(WireVector(width) if value is None else Const(value, width))
        return wires[-1]

    with pyrtl.set_working_block(block, no_sanity_check=True), block.component(name):
        ports = {port: _shaped(width, wire) for port, width in component.inputs().items()}
        outputs = component.build(name, **ports)
    if block.logic_subset("m@"):
        return None
    _cached_stencils.add(stencil := Stencil(block, wires, outputs))
    return stencil


def _shaped(width: int | list[int], wire: Callable[[int], WireVector]) -> Any:
    """A port's argument: a wire, a list of them, or None."""
    if isinstance(width, list):
        return [_shaped(each, wire) for each in width]
    return wire(width) if width else None


def _listed(port: Any) -> list[WireVector]:
    return [wire for wire in (port if isinstance(port, list) else [port]) if wire is not None]


def build_alone(component: Component) -> tuple[pyrtl.Block, dict[str, list[str]], dict[str, str]]:
    """A component as a block of its own, with the names of its ports' `Input`s and `Output`s."""
    block = QuickBlock()
    inputs: dict[str, list[str]] = {}
    outputs: dict[str, str] = {}

    def wire(port: str, width: int) -> WireVector:
        names = inputs.setdefault(port, [])
        names.append(f"in_{port}_{len(names)}")
        return pyrtl.Input(width, names[-1])

    with pyrtl.set_working_block(block, no_sanity_check=True):
        ports = {
            port: _shaped(width, partial(wire, port)) for port, width in component.inputs().items()
        }
        for port, value in component.build("alone", **ports).items():
            outputs[port] = f"out_{len(outputs)}"
            output = pyrtl.Output(len(value), outputs[port])
            output <<= value
    return block, inputs, outputs
