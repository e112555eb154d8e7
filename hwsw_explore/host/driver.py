"""Playing the host's program: its transfers on the simulated bus, its own routines in Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.host_program import Action, HostProgram, Steps, actions
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.masters import MASTERS
from hwsw_explore.host.profile import Profile
from hwsw_explore.ir.graph import INVALID, Literal
from hwsw_explore.ir.program import Digit
from hwsw_explore.rtl.top import DONE
from hwsw_explore.sim.base import Simulator


@dataclass(frozen=True)
class Multiplication:
    """One multiplication, by a scalar that has these digits. `constants` has all the curve's."""

    field: Field
    scalar: int
    digits: Sequence[Digit]
    point: Sequence[int]
    constants: Mapping[str, int]


@dataclass(frozen=True)
class RunOutcome:
    """What the host ended up with, and after how many cycles. The identity has no `outputs`.

    `causes` has the guards that stand in the way of a result, `INVALID` among them.
    `on_time` says that the core finished each run in the very cycle for which the host waited.
    """

    outputs: tuple[int, ...]
    causes: tuple[str, ...]
    cycles: int
    on_time: bool


def drive(
    system: System, profile: Profile, job: Multiplication, simulator: Simulator | None
) -> RunOutcome:
    """Only the coprocessor's ports are touched. There is no `simulator` if there is none."""
    return _HostInterpreter(system, profile, job, simulator).run()


def patience(system: System, job: Multiplication) -> int:
    """The cycles after which a host may give up on the coprocessor."""
    assert system.coprocessor is not None
    return 2 * system.run_cycles(job.digits) + system.coprocessor.machine.bus.cycles + 100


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


_Priced = tuple[int, list[tuple[Action, int]]]


class _HostInterpreter:
    def __init__(
        self, system: System, profile: Profile, job: Multiplication, simulator: Simulator | None
    ) -> None:
        self.system, self.profile, self.job = system, profile, job
        self.priced: dict[tuple[int, int], _Priced] = {}
        self.cells = [0] * system.host.cells
        self.status = self.unsimulated = 0
        self.on_time = True
        self.simulator = simulator
        if system.coprocessor and simulator:
            master = MASTERS[system.coprocessor.machine.bus.kind]
            self.master = master(system.coprocessor, simulator, patience(system, job))

    def run(self) -> RunOutcome:
        host, digits = self.system.host, self.job.digits
        for cell, value in constant_cells(host, self.job.constants):
            self.cells[cell] = value
        self._play(host.setup, 0)

        begun = self._now()
        for cell, value in zip(host.inputs, self.job.point, strict=True):
            self.cells[cell] = value
        for block, select in host.trace(digits):
            self._play(block, select)
        if host.table:
            self._spend(max(len(digits) - 1, 0) * self.profile.digit_cycles(self.system))

        identity, causes = read_status(host, self._verdict())
        return RunOutcome(
            () if identity else tuple(self.cells[cell] for cell in host.outputs),
            causes,
            self._now() - begun,
            self.on_time,
        )

    def _verdict(self) -> int:
        return names.verdict(self.status, self.system.schedule.program.is_zero(self.job.digits))

    def _now(self) -> int:
        return self.unsimulated + (self.simulator.cycle if self.simulator else 0)

    def _spend(self, cycles: int) -> None:
        """Let time pass. An idle core does not change, so only a late one is simulated."""
        if self.simulator and not self.on_time:
            self.simulator.step(cycles)
        else:
            self.unsimulated += cycles

    def _play(self, block: Steps, select: int) -> None:
        # By identity, because hashing a block's steps takes as long as playing them.
        if (key := (id(block), select)) not in self.priced:
            self.priced[key] = self._price(block, select)
        control_cycles, priced_actions = self.priced[key]
        self._spend(control_cycles)
        for action, cycles in priced_actions:
            self._do(action)
            self._spend(cycles)

    def _price(self, block: Steps, select: int) -> _Priced:
        profile, system, field = self.profile, self.system, self.job.field
        own_cycles = cache(lambda action: profile.cycles(action, system, field))
        priced = [(action, own_cycles(action)) for action in actions(block, select)]
        return profile.control_cycles(block, system), priced

    def _do(self, action: Action) -> None:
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
            case steps.Compute(routine, target, operands):
                values = [cells[cell] for cell in operands]
                copies = routine == steps.COPY
                cells[target] = values[0] if copies else getattr(self.job.field, routine)(*values)
            case steps.Guard(cell, bit):
                self.status |= (bool(cells[cell]) == (bit == names.INVALID_BIT)) << bit
            case steps.Conclude(outputs):
                for cell in outputs if self._verdict() else ():
                    cells[cell] = 0
            case steps.SendScalar():
                assert self.system.coprocessor is not None
                assert self.system.coprocessor.digits is not None
                contents = self.system.coprocessor.digits.contents(self.job.scalar, digits)
                for window, value in contents.items():
                    self.master.write(window, value)
            case steps.ReadStatus():
                self.status = self.master.read(names.STATUS)

    def _wait(self, cycles: int) -> None:
        simulator = self.master.simulator
        due = simulator.cycle + cycles
        if not simulator.run_until(DONE, cycles) or simulator.cycle < due:
            self.on_time = False
            simulator.step(due - simulator.cycle)
