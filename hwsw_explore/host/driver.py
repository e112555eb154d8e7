"""An interpreter of the host's program: transfers use the simulated bus, routines run in Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.host_program import Action, HostProgram, Steps, actions
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.errors import CheckError
from hwsw_explore.host.crossing import Cycles
from hwsw_explore.host.profile import Profile
from hwsw_explore.host.timeline import flow_cycles
from hwsw_explore.ir.flow import Digit, per_scalar
from hwsw_explore.ir.graph import INVALID, Kind, Literal
from hwsw_explore.ir.semantics import compute
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.top import DONE
from hwsw_explore.sim.base import Simulator


@dataclass(frozen=True)
class Multiplication:
    """The inputs of one run: the program's own, in their order, and the scalar beside them.

    `constants` has all of the curve's, and `blinding` is the random number of that countermeasure.
    """

    field: Field
    scalar: int
    digits: Sequence[Digit]
    inputs: Sequence[int]
    constants: Mapping[str, int]
    blinding: int = 0


@dataclass(frozen=True)
class RunOutcome:
    """The result of a run as the host sees it, and its cycles. The identity has no `outputs`.

    `causes` has the guards that fired, which may include `INVALID`.
    `on_time` says that the core finished each run in exactly the scheduled cycle.
    """

    outputs: tuple[int, ...]
    causes: tuple[str, ...]
    cycles: int
    on_time: bool


def drive(
    system: System, profile: Profile, job: Multiplication, simulator: Simulator | None
) -> RunOutcome:
    """Run the host's program against the simulated coprocessor, through its ports alone.

    `simulator` is None for a design that is all software.
    """
    return _HostInterpreter(system, profile, job, simulator).run()


def constant_cells(host: HostProgram, constants: Mapping[str, int]) -> list[tuple[int, int]]:
    """The cells that the host fills once, each with its value."""
    return [
        (cell, each.value if isinstance(each, Literal) else constants[each.name])
        for cell, each in host.constants
    ]


def read_status(host: HostProgram, status: int) -> tuple[bool, tuple[str, ...]]:
    """Whether the result is the identity, and the causes of the guards that fired."""
    flags = [(names.INVALID_BIT, INVALID), *enumerate(host.causes, names.FIRST_GUARD_BIT)]
    causes = tuple(cause for bit, cause in flags if status >> bit & 1)
    return bool(status >> names.IDENTITY_BIT & 1), causes


_TimedBlock = tuple[Cycles, list[tuple[Action, Cycles]]]
"""A block's cycles of control overhead, and its actions, each with the host's cycles for it."""


class _HostInterpreter:
    """The host's memory cells and clock during one run."""

    def __init__(
        self, system: System, profile: Profile, job: Multiplication, simulator: Simulator | None
    ) -> None:
        self.system, self.profile, self.job = system, profile, job
        self.timed: dict[tuple[int, int], _TimedBlock] = {}
        self.cells = [0] * system.host.cells
        self.status = 0
        self.digit = Digit()
        self.scalars = iter(per_scalar(job.digits))
        self.skipped_cycles: Cycles = 0
        self.on_time = True
        self.simulator = simulator
        if system.coprocessor and simulator:
            master = BUSES[system.coprocessor.machine.bus.kind].master
            self.master = master(system.coprocessor, simulator)

    def run(self) -> RunOutcome:
        host, digits = self.system.host, self.job.digits
        for cell, value in constant_cells(host, self.job.constants):
            self.cells[cell] = value
        self._run_block(host.setup, 0)

        begun = self._now()
        self._spend(self.profile.entry_cycles(self.system, digits))
        for cell, value in zip(host.inputs, self.job.inputs, strict=True):
            self.cells[cell] = value
        for block, self.digit in host.trace(digits):
            self._run_block(block, self.digit.select)
        self._spend(flow_cycles(self.system, self.profile, digits))

        identity, causes = read_status(host, self._verdict())
        return RunOutcome(
            () if identity else tuple(self.cells[cell] for cell in host.outputs),
            causes,
            ceil(self._now() - begun),
            self.on_time,
        )

    def _verdict(self) -> int:
        return names.verdict(self.status, self.system.schedule.program.is_zero(self.job.digits))

    def _now(self) -> Cycles:
        return self.skipped_cycles + (self.simulator.cycle if self.simulator else 0)

    def _spend(self, cycles: Cycles) -> None:
        """Let time pass. An idle core does not change, so only a late one is simulated."""
        if self.simulator and not self.on_time:
            self.simulator.step(ceil(cycles))
        else:
            self.skipped_cycles += cycles

    def _run_block(self, block: Steps, select: int) -> None:
        # By identity, because hashing a block's steps takes as long as running them.
        if (key := (id(block), select)) not in self.timed:
            self.timed[key] = self._time_block(block, select)
        control_cycles, timed_actions = self.timed[key]
        self._spend(control_cycles)
        for action, cycles in timed_actions:
            self._execute(action)
            self._spend(cycles)

    def _time_block(self, block: Steps, select: int) -> _TimedBlock:
        profile, system, field = self.profile, self.system, self.job.field
        own_cycles = cache(lambda action: profile.cycles(action, system, field))
        timed = [(action, own_cycles(action)) for action in actions(block, select)]
        return profile.control_cycles(block, system), timed

    def _execute(self, action: Action) -> None:
        cells, digits = self.cells, self.job.digits
        match action:
            case steps.Send(window, cell):
                self.master.write(window, cells[cell])
            case steps.Receive(window, cell):
                cells[cell] = self.master.read(window)
            case steps.Command(window, value):
                self.master.write(window, value)
            case steps.Wait(cycles):
                self._wait(cycles or self.system.run_cycles(digits))
            case steps.Compute(routine, target, operands) if routine in steps.ON_INTEGERS:
                cells[target] = self._on_integers(Kind(routine), [cells[n] for n in operands])
            case steps.Compute(routine, target, operands):
                values = [cells[cell] for cell in operands]
                copies = routine == steps.COPY
                cells[target] = (
                    values[0] if copies else getattr(self.system.field, routine)(*values)
                )
            case steps.Fetch(target, first):
                cells[target] = cells[first + self.digit.entry]
            case steps.SendEntry():
                self.master.write(names.TABLE_ENTRY, self.digit.entry)
            case steps.Guard(cell, bit):
                self.status |= (bool(cells[cell]) == (bit == names.INVALID_BIT)) << bit
            case steps.Conclude(outputs):
                for cell in outputs if self._verdict() else ():
                    cells[cell] = 0
            case steps.SendScalar():
                assert self.system.coprocessor is not None
                assert self.system.coprocessor.digits is not None
                contents = self.system.coprocessor.digits.contents(
                    self.job.scalar, digits, self.job.blinding
                )
                for window, value in contents.items():
                    self.master.write(window, value)
            case steps.ReadStatus():
                self.status |= self.master.read(names.STATUS)

    def _on_integers(self, kind: Kind, values: list[int]) -> int:
        order, scalars = self.system.order, self.system.scalars
        assert order is not None
        assert scalars.recoder is not None
        if kind is Kind.SCALAR:
            scalar, expansion = values[0], scalars.expansion
            scalar = expansion.apply(scalar, self.job.blinding) if expansion else scalar
            if scalars.recoder.digits(scalar) != tuple(next(self.scalars)):
                raise CheckError("the host computed another scalar than the standard's")
        return compute(order, kind, values)

    def _wait(self, cycles: int) -> None:
        simulator = self.master.simulator
        due = simulator.cycle + cycles
        if not simulator.run_until(DONE, cycles) or simulator.cycle < due:
            self.on_time = False
            simulator.step(due - simulator.cycle)
