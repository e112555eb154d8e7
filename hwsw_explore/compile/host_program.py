"""The host's program: one list of steps, which is priced, played on the bus, and printed as C.

A cell is a field element in the host's memory, and a window is one on the coprocessor's bus.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from hwsw_explore.ir.flow import Digit, Flow, block_runs, trace
from hwsw_explore.ir.graph import INVALID, Kind, Literal, Parameter
from hwsw_explore.ir.program import Program

#: The host's routines. Each but the last is the method of that name of the field that it holds.
ADD, SUB, SQR, MUL, REDUCE, COPY = "add", "sub", "sqr", "mul", "reduce", "copy"
#: Those on integers are named after their kinds. `scalar` also recodes what it copies.
ON_INTEGERS = tuple(kind for kind in Kind if kind.on_integers and kind is not Kind.ORDER_INV)


@dataclass(frozen=True)
class Compute:
    """Call one of the host's own field routines. The target may be one of the operands."""

    routine: str
    target: int
    operands: tuple[int, ...]


@dataclass(frozen=True)
class Fetch:
    """Copy the digit's entry of a table, whose cells begin at `first`."""

    target: int
    first: int


@dataclass(frozen=True)
class Guard:
    """Set this bit of the status if the cell is zero, and go on. For "invalid": if it is not."""

    cell: int
    bit: int


@dataclass(frozen=True)
class Conclude:
    """Settle the status by `verdict`, and clear these cells unless the result is a point."""

    cells: tuple[int, ...]


@dataclass(frozen=True)
class Send:
    """Write a cell to a window."""

    window: str
    cell: int


@dataclass(frozen=True)
class Receive:
    """Read a window into a cell."""

    window: str
    cell: int


@dataclass(frozen=True)
class Command:
    """Write a number that is known beforehand: a start, or a word."""

    window: str
    value: int


@dataclass(frozen=True)
class SendScalar:
    """Write the scalar to the core's windows for it, in the form that they take."""

    windows: tuple[str, ...]


@dataclass(frozen=True)
class SendEntry:
    """Write the digit's entry to the core's window for it."""


@dataclass(frozen=True)
class ReadStatus:
    """Read the core's status, and add its flags to those of the host's own guards."""


@dataclass(frozen=True)
class Wait:
    """Let the coprocessor work for so many cycles, or for as long as the scalar's digits take."""

    cycles: int | None


@dataclass(frozen=True)
class Either:
    """One of two steps of equal cost, by the digit's select bit."""

    if_clear: "Step"
    if_set: "Step"


@dataclass(frozen=True)
class RepeatSteps:
    """A counted loop within a block."""

    count: int
    steps: "Steps"


Transfer = Send | Receive | Command | SendScalar | SendEntry | ReadStatus
Action = Compute | Fetch | Guard | Conclude | Transfer | Wait
Step = Action | Either | RepeatSteps
Steps = tuple[Step, ...]


@dataclass(frozen=True)
class HostProgram:
    """The steps that the host takes for one scalar multiplication.

    `setup` runs once for any number of multiplications, and is not timed. With a `flow` the host
    runs that, over `body`, exactly as a `Program` does. Without one it runs only
    `prologue` and `epilogue`, for a scalar without digits too.
    """

    cells: int
    constants: tuple[tuple[int, Literal | Parameter], ...]
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    setup: Steps
    prologue: Steps
    body: tuple[tuple[str, Steps], ...]
    flow: Flow
    epilogue: Steps
    causes: tuple[str, ...]

    def trace(self, digits: Sequence[Digit]) -> Iterator[tuple[Steps, Digit]]:
        """The lists of steps that `digits` run, in order, each with the digit that it sees."""
        if self.flow and not digits:
            return
        body = dict(self.body)
        yield self.prologue, Digit()
        yield from ((body[name], digit) for name, digit in trace(self.flow, digits))
        yield self.epilogue, digits[-1] if digits else Digit()

    def runs(self, digits: Sequence[Digit]) -> list[tuple[Steps, int]]:
        """The lists of steps that `digits` run, each with how often it runs."""
        if self.flow and not digits:
            return []
        body = dict(self.body)
        loop = ((body[name], times) for name, times in block_runs(self.flow, digits).items())
        return [(self.prologue, 1), *loop, (self.epilogue, 1)]

    def actions(self) -> Iterator[Action]:
        """Every action that it may take."""
        for block in (self.setup, self.prologue, *dict(self.body).values(), self.epilogue):
            for select in (0, 1):
                yield from actions(block, select)

    def __str__(self) -> str:
        parts = [
            ("setup", self.setup),
            ("start", self.prologue),
            *self.body,
            ("finish", self.epilogue),
        ]
        lines = [[f"{name}:", *(f"  {step}" for step in steps)] for name, steps in parts if steps]
        return "\n".join(line for part in lines for line in part)


def actions(steps: Steps, select: int) -> Iterator[Action]:
    """The actions that the steps run for one value of the select bit, with loops unrolled."""
    for step in steps:
        if isinstance(step, Either):
            yield from actions((step.if_set if select else step.if_clear,), select)
        elif isinstance(step, RepeatSteps):
            yield from list(actions(step.steps, select)) * step.count
        else:
            yield step


def conclusion(program: Program, outputs: Iterable[int]) -> Steps:
    """The last step of a host that runs the scalar loop, if its program needs one."""
    needed = program.fixed_length or INVALID in program.guards()
    return (Conclude(tuple(outputs)),) if needed else ()


def for_both_selects(make: Callable[[int], Sequence[Step]]) -> Steps:
    """The steps that `make` gives for each select bit, with a choice wherever they differ."""
    pairs = zip(make(0), make(1), strict=True)
    return tuple(low if low == high else Either(low, high) for low, high in pairs)


def with_repeats(instructions: Iterable[Steps]) -> Steps:
    """The instructions' steps in a row, with a loop for each run of equal ones.

    >>> with_repeats([(Wait(1),), (Wait(1),), (Wait(2),)])
    (RepeatSteps(count=2, steps=(Wait(cycles=1),)), Wait(cycles=2))
    """
    steps: list[Step] = []
    for instruction, run in groupby(instructions):
        count = len(list(run))
        steps += [RepeatSteps(count, instruction)] if count > 1 else instruction
    return tuple(steps)
