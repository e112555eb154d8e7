"""An arithmetic unit as a component of the core."""

from dataclasses import dataclass

from pyrtl import Const, WireVector

from hwsw_explore.compile.word_format import OPERAND_LETTERS
from hwsw_explore.ir.graph import Operation
from hwsw_explore.machine.machine import Machine
from hwsw_explore.netlist.kept import KeptRegister
from hwsw_explore.rtl.component import Component, Composition, Driver, Outputs, Widths
from hwsw_explore.rtl.logic import named
from hwsw_explore.rtl.unit_control import ControlledUnit
from hwsw_explore.units.base import Controls, Latching, SparePort, Unit


@dataclass(frozen=True)
class FunctionalUnit(Component):
    """A unit, built for some `kinds` of operation. Its inputs are those of `Controls`.

    If `staged`, the strobes come a cycle early, and each gets a register of its own in the unit.
    With `one_source`, all operands come in turn over one wire, which lets their logic merge.
    The storage writes so many `spares` of its registers, and reads them at the outputs `spare N`.
    """

    unit: Unit
    latching: Latching
    kinds: tuple[Operation, ...]
    staged: bool = False
    one_source: bool = False
    spares: int = 0

    def inputs(self) -> Widths:
        arity = max(kind.arity for kind in self.kinds)
        return {
            "operands": [self.unit.operand_bits] * (1 if self.one_source else arity),
            "loads": [1] * arity,
            "run": 1,
            "last": 1,
            "modes": [1] * len(self.kinds) if len(self.kinds) > 1 else [],
            "spare_writes": [1] * self.spares,
            "spare_data": self.unit.field.bits if self.spares else 0,
        }

    def build(
        self,
        name: str,
        operands: list[WireVector],
        loads: list[WireVector],
        run: WireVector,
        last: WireVector,
        modes: list[WireVector],
        spare_writes: list[WireVector],
        spare_data: WireVector,
    ) -> Outputs:
        if self.one_source:
            operands = operands * len(loads)
        operands = [
            named(f"{name}_operand_{letter}", operand)
            for letter, operand in zip(OPERAND_LETTERS, operands, strict=False)
        ]
        enables: list[WireVector] = []
        if self.staged:
            enables = [_own(f"{name}_enables{n}", load | run) for n, load in enumerate(loads)]
            loads = [_own(f"{name}_loads{n}", load) for n, load in enumerate(loads)]
            modes = [_own(f"{name}_modes{n}", mode) for n, mode in enumerate(modes)]
            run, last = _own(f"{name}_runs", run), _own(f"{name}_finishing", last)
        by_kind = dict(zip(self.kinds, modes or [Const(1, 1)], strict=True))
        ports = [
            SparePort(write, spare_data, WireVector(len(spare_data))) for write in spare_writes
        ]
        controls = Controls(operands, loads, run, last, by_kind, enables, ports)
        result = self.unit.build(controls, self.latching, name)
        spares = {f"spare {number}": port.value for number, port in enumerate(ports)}
        return {"result": named(f"{name}_result", result), **spares}


def _own(name: str, strobe: WireVector) -> WireVector:
    register = KeptRegister(1, name)
    register.next <<= strobe
    return register


def add_unit(
    core: Composition, machine: Machine, unit: ControlledUnit, operands: list[Driver]
) -> Driver:
    """Returns the unit's result."""
    pool, kinds, strobes = unit.wiring.pool, unit.wiring.kinds, unit.strobes
    # Only plain logic gains from it, and other units are too dear to price twice.
    plain = machine.timing.pool_for(kinds[0]).combinational
    one_source = plain and len(operands) > len(set(operands)) == 1
    staged = machine.timing.pipeline > 0
    return core.add(
        unit.wiring.name,
        FunctionalUnit(
            machine.unit(pool),
            machine.latching(pool),
            kinds,
            staged,
            one_source,
            unit.wiring.spares,
        ),
        unit.wiring.name,
        operands=operands[:1] if one_source else operands,
        loads=[strobes[f"load {position}"] for position in range(len(operands))],
        run=strobes["run"],
        last=strobes["last"],
        spare_writes=[],
        modes=[strobes[f"mode {number}"] for number in range(len(kinds)) if len(kinds) > 1],
    )["result"]
