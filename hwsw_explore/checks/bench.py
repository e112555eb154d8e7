"""A test bench for one unit: its ports, and the waveforms that its contract allows on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyrtl

from hwsw_explore.errors import CheckError
from hwsw_explore.ir.graph import Operation
from hwsw_explore.units.base import Controls, Latching, Unit

RESULT = "result"


class Arrival(NamedTuple):
    """The cycle of each operand's load, and the first compute cycle. The first load is cycle 0.

    A latched result must stay until cycle `store`. In the `overlap` cycles that end there, the
    unit may be at its next operation.
    """

    loads: tuple[int, ...]
    start: int
    store: int = 0
    overlap: int = 0


class Stimulus(NamedTuple):
    """One operation to drive, after `idle` cycles in which the unit has nothing to do."""

    kind: Operation
    arrival: Arrival
    idle: int = 0


class BenchCycle(NamedTuple):
    """What the contract fixes in one cycle. Every other input may have any value.

    Attributes:
        controls: The value of each control input, by name.
        operands: For each operand input that is valid, the numbers of the stimulus and the operand.
        due: The number of the stimulus whose result must be on the output, if any.
    """

    controls: dict[str, int]
    operands: dict[str, tuple[int, int]]
    due: int | None = None


@dataclass(frozen=True)
class UnitBench:
    """A unit as a design instantiates it: with this latching, and for these operations only."""

    unit: Unit
    latching: Latching
    kinds: tuple[Operation, ...]

    @property
    def positions(self) -> range:
        """The numbers of the operand inputs."""
        return range(max(kind.arity for kind in self.kinds))

    def block(self) -> pyrtl.Block:
        """A new block that has the unit between ports."""
        m = self.unit.operand_bits
        block = pyrtl.Block()
        with pyrtl.set_working_block(block, no_sanity_check=True):
            modes = [pyrtl.Input(1, name) for name in self._mode_inputs] or [pyrtl.Const(1, 1)]
            controls = Controls(
                operands=[pyrtl.Input(m, f"operand{n}") for n in self.positions],
                loads=[pyrtl.Input(1, f"load{n}") for n in self.positions],
                run=pyrtl.Input(1, "run"),
                last=pyrtl.Input(1, "last"),
                modes=dict(zip(self.kinds, modes, strict=True)),
            )
            result = self.unit.build(controls, self.latching, "unit")
            if len(result) not in (m, self.unit.representation.register_bits):
                raise CheckError(
                    f"{type(self.unit).__name__}.build must return {m} bits, not {len(result)}"
                )
            port = pyrtl.Output(len(result), RESULT)
            port <<= result
        return block

    def waveform(self, stimuli: Iterable[Stimulus]) -> list[BenchCycle]:
        """The cycles that drive `stimuli` in turn, up to the last one's result."""
        inputs: list[BenchCycle] = []
        due: list[int | None] = [None] * self.unit.pipeline_cycles
        held = None
        for number, stimulus in enumerate(stimuli):
            cycles = self._operation(number, stimulus)
            inputs += [*(self._idle() for _ in range(stimulus.idle)), *cycles]
            if self.latching.output:
                # A latched result stays up to and including the cycle of the next load.
                due += [held] * (stimulus.idle + 1) + [None] * (len(cycles) - 1)
                held = number
            else:
                due += [None] * (stimulus.idle + len(cycles) - 1) + [number]
        if self.latching.output:
            due.append(held)
        inputs += [self._idle() for _ in due[len(inputs) :]]
        return [cycle._replace(due=number) for cycle, number in zip(inputs, due, strict=True)]

    def until_stored(self, kind: Operation, arrival: Arrival) -> list[BenchCycle]:
        """The cycles of one operation, in which nothing is fixed once the next may begin."""
        cycles = self.waveform([Stimulus(kind, arrival)])
        cycles += [self._idle() for _ in range(arrival.store + 1 - len(cycles))]
        return cycles[: len(cycles) - arrival.overlap] + [BenchCycle({}, {})] * arrival.overlap

    @property
    def _mode_inputs(self) -> Sequence[str]:
        """A unit that is built for one operation has none: its mode is a constant."""
        return [f"mode{n}" for n in range(len(self.kinds))] if len(self.kinds) > 1 else []

    def _idle(self) -> BenchCycle:
        return BenchCycle({"run": 0, "last": 0} | {f"load{n}": 0 for n in self.positions}, {})

    def _operation(self, number: int, stimulus: Stimulus) -> list[BenchCycle]:
        kind, (loads, start, *_), _ = stimulus
        computing = self.unit.compute_cycles(kind.core)
        cycles = [self._idle() for _ in range(max(max(loads) + 1, start + computing))]
        modes = {name: int(self.kinds[n] == kind) for n, name in enumerate(self._mode_inputs)}
        for time, cycle in enumerate(cycles):
            cycle.controls.update(modes, run=int(start <= time < start + computing))
        if computing:
            cycles[start + computing - 1].controls["last"] = 1
        streams = self.unit.streams_operands
        for position in self.positions:
            load = loads[position] if position < kind.arity else max(loads)
            cycles[load].controls[f"load{position}"] = 1
            if position < kind.arity:
                stays = self.unit.reads_in_place or (streams and position == 1 and computing)
                for cycle in cycles[load : start + computing if stays else load + 1]:
                    cycle.operands[f"operand{0 if streams else position}"] = (number, position)
        return cycles
