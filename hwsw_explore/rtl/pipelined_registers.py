"""The registers of a pipelined core: every select and enable comes straight from a register.

An access passes the `DECODE_STAGES`. The first is its controller's. The second holds it decoded
to lines. The third, beside the datapath, holds what is left once reads and writes have been
compared for forwarding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from pyrtl import WireVector

from hwsw_explore.compile.bypasses import RegisterPort
from hwsw_explore.compile.word_format import OPERAND_LETTERS
from hwsw_explore.rtl.component import Component, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.host_access import Spread
from hwsw_explore.rtl.logic import any_of
from hwsw_explore.rtl.one_hot import StagedDecoder, select_ahead
from hwsw_explore.rtl.primitives import Delay, arbitrate, delay
from hwsw_explore.rtl.storage import RegisterStorage
from hwsw_explore.rtl.unit_control import ControlledUnit
from hwsw_explore.schedule.records import Location

#: A line that is high a cycle ahead, and the value that it chooses.
Choice = tuple[Driver, Driver]


class _OperandChoice(NamedTuple):
    """An operand's multiplexer. The sources with the numbers `unwired` are only ever forwarded."""

    place: Driver | None
    sources: tuple[Location, ...]
    meetings: tuple[tuple[int, int], ...]
    unwired: frozenset[int]


@dataclass(frozen=True)
class RegisterForwarding(Component):
    """The lines of one operand's multiplexer, from those of its `reads` and of the `writes`.

    Each of the `meetings` has the numbers of a read's line and of a unit that may write the same
    register, and has a line in `writes`. The outputs are `register N` and `unit N`.
    """

    sources: int
    meetings: tuple[tuple[int, int], ...]

    def inputs(self) -> Widths:
        return {"reads": [1] * self.sources, "writes": [1] * len(self.meetings)}

    def build(self, name: str, reads: list[WireVector], writes: list[WireVector]) -> Outputs:
        met = list(zip(self.meetings, writes, strict=True))
        lines = {
            f"register {number}": read & ~any_of(on for (n, _), on in met if n == number)
            for number, read in enumerate(reads)
        }
        for unit in sorted({unit for _, unit in self.meetings}):
            lines[f"unit {unit}"] = any_of(reads[n] & on for (n, by), on in met if by == unit)
        return lines


class PipelinedRegisters(RegisterStorage):
    """Registers behind one-hot multiplexers, with the operand and result registers around them."""

    def add_reads(self, units: Sequence[ControlledUnit], idle: Driver) -> list[list[Driver]]:
        self.units, self.idle = units, idle
        self._add_registers()
        self.write_lines = [self._decode_write(unit) for unit in units]
        # Operands that are chosen alike share their multiplexer, and their register.
        self.operands: dict[_OperandChoice, Instance] = {}
        values: dict[_OperandChoice, Driver] = {}
        choices = [[self._choice(unit, n) for n in range(len(unit.reads))] for unit in units]
        for unit, row in zip(units, choices, strict=True):
            for letter, choice in zip(OPERAND_LETTERS, row, strict=False):
                if choice in values:
                    continue
                line, name = f"{unit.wiring.name} operands", f"{unit.wiring.name}_read_{letter}"
                if self.timing.operand_stages:
                    register = self.core.add(line, Delay(self.m, 1), name)
                    self.operands[choice], values[choice] = register, register["out"]
                else:
                    values[choice] = self._add_operand(line, name, choice, ())
        return [[values[choice] for choice in row] for row in choices]

    def add_writes(self, units: Sequence[ControlledUnit], results: Sequence[Driver]) -> Driver:
        core, stages = self.core, self.timing.result_stages
        results = [
            delay(core, "write-back", f"{unit.wiring.name}_result", result, stages, self.m)
            for unit, result in zip(units, results, strict=True)
        ]
        for choice, register in self.operands.items():
            register.connect(value=self._add_operand(register.line, register.name, choice, results))

        spread = core.add(
            "host access", Spread(self.window_bits, self.bus_width), data=self.slave["data"]
        )
        for number, register in self.registers.items():
            writers = [
                (lines[number], result)
                for unit, lines, result in zip(units, self.write_lines, results, strict=True)
                if number in self.design.datapath.stored_by(unit.wiring)
            ]
            writes, _ = arbitrate(
                core, "write decoders", [line for line, _ in writers], f"r{number}_write"
            )
            host = [(self.idle, spread["out"])] if self.strobes[number] else []
            register.connect(
                enable=delay(core, "write decoders", f"r{number}_enable", writes, 1, reset_value=0),
                value=select_ahead(core, "write-back", f"r{number}_source", self.m, host + writers),
            )
        return self._shown_element()

    def _decode_write(self, unit: ControlledUnit) -> dict[int, Driver]:
        """The line of each of a unit's targets."""
        targets, (active, place, _) = unit.wiring.targets, unit.write
        name, stages = f"{unit.wiring.name}_writes", 1 + self.timing.result_stages
        decoder = StagedDecoder(len(targets), stages, reset_value=0)
        lines = self.core.add("write decoders", decoder, name, enable=active, index=place)
        return {target: lines[str(number)] for number, target in enumerate(targets)}

    def _choice(self, unit: ControlledUnit, position: int) -> _OperandChoice:
        bypasses, sources = self.design.datapath.bypasses, unit.wiring.operands[position].sources
        reads = {
            number: RegisterPort(source, unit.wiring.key, position)
            for number, source in enumerate(sources)
            if isinstance(source, int)
        }
        meetings = tuple(
            (number, writer)
            for number, read in reads.items()
            for writer, other in enumerate(each.wiring for each in self.units)
            if read.register in other.targets
            and bypasses.joins(read, RegisterPort(read.register, other.key))
        )
        unwired = frozenset(n for n, read in reads.items() if read in bypasses.needless)
        return _OperandChoice(unit.reads[position].place, sources, meetings, unwired)

    def _add_operand(
        self, line: str, name: str, choice: _OperandChoice, results: Sequence[Driver]
    ) -> Driver:
        core, (place, sources, meetings, unwired) = self.core, choice
        lines: list[Driver] = [1]
        if len(sources) > 1:
            decoder = core.add(
                "read decoders", StagedDecoder(len(sources)), name, index=place, enable=1
            )
            lines = [decoder[str(number)] for number in range(len(sources))]
        options: list[Choice] = []
        if meetings:
            forwarding = core.add(
                "read decoders",
                RegisterForwarding(len(sources), meetings),
                f"{name}_from",
                reads=lines,
                writes=[
                    self.write_lines[unit][cast(int, sources[number])] for number, unit in meetings
                ],
            )
            lines = [forwarding[f"register {number}"] for number in range(len(sources))]
            writers = sorted({unit for _, unit in meetings})
            options = [(forwarding[f"unit {unit}"], results[unit]) for unit in writers]
        wired = [
            (
                lines[n],
                self.registers[source]["out"]
                if isinstance(source, int)
                else self.constants[source],
            )
            for n, source in enumerate(sources)
            if n not in unwired
        ]
        # Results come latest, and the last options have the shortest path.
        return select_ahead(core, line, name, self.m, wired + options)
