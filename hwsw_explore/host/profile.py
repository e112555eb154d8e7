"""Host profiles: the cycles that a processor spends on each step of its program."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.field import Field
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.host_program import Action, Step, Steps
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.errors import DesignError, InfeasibleError, unknown_name
from hwsw_explore.files.names import match_name
from hwsw_explore.files.text import DATA, is_path
from hwsw_explore.host.crossing import DIRECT, Crossing, Cycles
from hwsw_explore.host.profile_file import (
    CPU_NAMES,
    MAX_STEP_CYCLES,
    PRIME_DEFAULTS,
    read_profile,
)
from hwsw_explore.host.recoding import division_words, expansion_plan, places
from hwsw_explore.ir.flow import Call, Digit, Node, Repeat, per_scalar
from hwsw_explore.ir.graph import Kind
from hwsw_explore.machine.assemble import software_radix_bits
from hwsw_explore.machine.machine import Bus
from hwsw_explore.rtl.buses.registry import BUSES

FOLDER = DATA / "profiles"


class CycleModel(NamedTuple):
    """A linear model of a step's cycles: a rate for each of the sizes that `sizes` gives."""

    fixed: float = 0
    per_word: float = 0
    per_word_squared: float = 0
    per_word_and_term: float = 0
    per_round: float = 0
    per_word_and_round: float = 0
    per_bus_word: float = 0
    several_words: float = 0

    def at(self, sizes: Iterable[int] = (1,)) -> int:
        """The cycles for these sizes, with halves rounded up.

        >>> CycleModel(fixed=10, per_word=2.5).at((1, 3))
        18
        """
        cycles = int(sum(rate * size for rate, size in zip(self, sizes, strict=False)) + 0.5)
        if cycles > MAX_STEP_CYCLES:
            raise InfeasibleError(
                f"the host's profile gives one step {cycles:,} cycles in this field."
                f" Accepted: up to {MAX_STEP_CYCLES:,}"
            )
        return cycles


def sizes(field: Field, word_bits: int, bus_words: int = 0) -> tuple[int, ...]:
    """The sizes of a step, in the order of the rates of a `CycleModel`."""
    terms = len(field.exponents) if isinstance(field, BinaryField) else 0
    return _sizes(field.bits, software_radix_bits(field), word_bits, terms, bus_words)


def _sizes(
    bits: int, radix_bits: int, word_bits: int, terms: int = 0, bus_words: int = 0
) -> tuple[int, ...]:
    words, rounds = -(-bits // word_bits), -(-radix_bits // word_bits)
    several = (bus_words or words) > 1
    return 1, words, words**2, words * terms, rounds, words * rounds, bus_words, several


_FREE = CycleModel()


@dataclass(frozen=True)
class CycleModels:
    """A cycle model for each kind of step. The bus's and the coprocessor's cycles come on top.

    A profile may leave out the routines of prime fields.
    """

    mul: CycleModel = _FREE
    sqr: CycleModel = _FREE
    add: CycleModel = _FREE
    prime_mul: CycleModel | None = None
    prime_sqr: CycleModel | None = None
    prime_add: CycleModel | None = None
    prime_sub: CycleModel | None = None
    prime_reduce: CycleModel | None = None
    copy: CycleModel = _FREE
    guard: CycleModel = _FREE
    send: CycleModel = _FREE
    receive: CycleModel = _FREE
    command: CycleModel = _FREE
    digit: CycleModel = _FREE
    branch: CycleModel = _FREE
    block: CycleModel = _FREE
    select: CycleModel = _FREE
    choice: CycleModel = _FREE
    repeat: CycleModel = _FREE
    verdict: CycleModel = _FREE
    withhold: CycleModel = _FREE
    host_loop: CycleModel = _FREE
    core_loop: CycleModel = _FREE
    fetch: CycleModel = _FREE
    fetch_constant: CycleModel = _FREE
    entry: CycleModel = _FREE
    call: CycleModel = _FREE
    round: CycleModel = _FREE
    recoder: CycleModel = _FREE
    unpack: CycleModel = _FREE
    recode: CycleModel = _FREE
    tap: CycleModel = _FREE
    rewrite: CycleModel = _FREE
    tau_rewrite: CycleModel = _FREE
    divide: CycleModel = _FREE
    order_mul: CycleModel = _FREE
    order_add: CycleModel = _FREE
    integer: CycleModel = _FREE
    expand: CycleModel = _FREE


_ALL_FREE = CycleModels()
_COST_OF = {
    steps.Guard: "guard",
    steps.Send: "send",
    steps.SendScalar: "send",
    steps.Receive: "receive",
    steps.ReadStatus: "receive",
    steps.Command: "command",
    steps.SendEntry: "entry",
}


def routine_cost(routine: str, field: Field) -> str:
    """The name of a field routine's cost. Only copying is the same in every kind of field."""
    if routine in steps.ON_INTEGERS:
        return "order_mul" if routine in (Kind.ORDER_MUL, Kind.ORDER_MAC) else "integer"
    return routine if field.characteristic == 2 or routine == steps.COPY else f"prime_{routine}"


def windows_of(action: Action) -> tuple[str, ...]:
    """The windows that an action transfers."""
    match action:
        case steps.Send(window) | steps.Receive(window) | steps.Command(window):
            return (window,)
        case steps.SendScalar(windows):
            return windows
        case steps.ReadStatus():
            return (names.STATUS,)
        case steps.SendEntry():
            return (names.TABLE_ENTRY,)
    return ()


def depends_on_select(step: Step) -> bool:
    if isinstance(step, steps.RepeatSteps):
        return any(map(depends_on_select, step.steps))
    return isinstance(step, steps.Either)


def _choices(block: Steps) -> int:
    return sum(
        step.count * _choices(step.steps)
        if isinstance(step, steps.RepeatSteps)
        else isinstance(step, steps.Either)
        for step in block
    )


@dataclass(frozen=True)
class Profile:
    """A host processor as the cycles that it spends on each kind of step.

    `bus` and `clock_mhz` are the defaults of a design with this host.

    The host can pause only for multiples of `delay_step` cycles. Firmware needs a `cpu`.
    `wait_states` slow down its fetches from program memory.

    The `costs` are in its own cycles. The methods give those of the core, beyond the `crossing`.
    """

    name: str
    clock_mhz: float | None
    bus: Bus
    word_bits: int = 32
    costs: CycleModels = _ALL_FREE
    delay_step: int = 1
    cpu: str | None = None
    wait_states: int = 0
    description: str = ""
    crossing: Crossing = DIRECT

    def cycles(self, action: Action, system: System, field: Field) -> Cycles:
        """The host's own cycles for an action: the bus's and the coprocessor's come on top."""
        period = self.crossing.period
        if isinstance(action, steps.Wait):
            return -action.cycles % (self.delay_step * period) if action.cycles else 0
        if isinstance(action, steps.Conclude):
            each = self.costs.withhold.at(sizes(field, self.word_bits))
            return (self.costs.verdict.at() + len(action.cells) * each) * period
        cost = self._cost(action, system, field)
        if isinstance(action, steps.Compute) and action.routine in steps.ON_INTEGERS:
            assert system.order is not None
            own_sizes = _sizes(system.value_bits, system.order.radix_bits, self.word_bits)
            adding = self.costs.order_add.at(own_sizes) * (action.routine == Kind.ORDER_MAC)
            return (cost.at(own_sizes) + adding) * period
        if not (windows := windows_of(action)):
            return cost.at(sizes(field, self.word_bits)) * period
        assert system.coprocessor is not None
        bus = system.coprocessor.machine.bus
        transfer = self.crossing.transfer(bus)
        if not BUSES[bus.kind].is_mapped:  # nothing holds the host back, so it pauses
            transfer += -transfer % self.delay_step
        lengths = list(map(system.coprocessor.address_map.chunks, windows))
        own = sum(cost.at(sizes(field, self.word_bits, chunks)) for chunks in lengths)
        return (own + sum(lengths) * transfer) * period - sum(lengths) * bus.cycles

    def _cost(self, action: Action, system: System, field: Field) -> CycleModel:
        if isinstance(action, steps.Compute):
            name = routine_cost(action.routine, field)
        elif isinstance(action, steps.Fetch):
            name = "fetch" if action.first < system.schedule.registers else "fetch_constant"
        else:
            name = _COST_OF[type(action)]
        cost: CycleModel | None = getattr(self.costs, name)
        if cost is None:
            raise InfeasibleError(
                f"this partition has the host compute in a prime field, and the profile {self.name}"
                f" gives no {PRIME_DEFAULTS.get(name, name)} under [cycles]."
                " partition=field works, and so does host=arm7tdmi"
            )
        return cost

    def entry_cycles(self, system: System, digits: Sequence[Digit]) -> Cycles:
        """The cycles that a run takes once: its call, any expansion and recoding, its return."""
        costs, recoder, expansion = self.costs, system.scalars.recoder, system.scalars.expansion
        # A random input is copied to its cell.
        own = sum(
            costs.integer.at(_sizes(system.value_bits, 0, self.word_bits))
            for _ in system.program.random_inputs
        )
        if not system.host.flow:
            return (own + costs.core_loop.at()) * self.crossing.period
        lengths = list(map(len, per_scalar(digits)))
        own += sum(self.recoding_cycles(recoder, n) for n in lengths) if recoder else 0
        if expansion:
            own += len(lengths) * costs.expand.at(expansion_plan(expansion, self.word_bits).sizes)
        return (own + costs.host_loop.at()) * self.crossing.period

    def recoding_cycles(self, recoder: Recoder, digits: int) -> int:
        """The host's own cycles to recode a scalar that has so many digits."""
        costs, rewriter = self.costs, recoder.rewriter
        # Reading upwards, it stops at the leading one, but first passes over the zeros above that.
        steps = recoder.steps if recoder.stride > 0 else digits
        work = [(costs.recoder, 1), (costs.recode, steps), (costs.tap, steps * recoder.input_bits)]
        if rewriter and rewriter.degree:
            work.append((costs.tau_rewrite, rewriter.length))
            divisions = division_words(rewriter, self.word_bits).items()
            dividing = sum(n * costs.divide.at((1, words)) for words, n in divisions)
        else:
            work.append((costs.unpack, len(places(recoder)) + recoder.steps - steps))
            work.append((costs.rewrite, rewriter.length if rewriter else 0))
            dividing = 0
        # Not by `at`, whose limit is for a single step.
        return dividing + sum(int(cost.fixed * count + 0.5) for cost, count in work)

    def node_cycles(self, node: Node) -> Cycles:
        """The cycles of a counted loop or a call in the flow, those of its body aside."""
        own = self.costs.call.at() if isinstance(node, Call) else 0
        if isinstance(node, Repeat):
            own = self.costs.round.at([node.count])
        return own * self.crossing.period

    def digit_cycles(self, system: System) -> Cycles:
        """The cycles of one round of the scalar loop, its blocks aside."""
        branches = len(system.schedule.program.rows) > 1
        return (self.costs.digit.at() + branches * self.costs.branch.at()) * self.crossing.period

    def control_cycles(self, block: Steps, system: System) -> Cycles:
        """The cycles of a block's call, its use of the select bit and its loops.

        At a fixed length each step makes its own choice by a mask. Otherwise the block branches.
        """
        costs, rounds = (
            self.costs,
            (step.count for step in block if isinstance(step, steps.RepeatSteps)),
        )
        selecting = any(map(depends_on_select, block)) * costs.select.at()
        if system.scalars.fixed_length:
            selecting = _choices(block) * costs.choice.at()
        own = bool(block) * costs.block.at() + selecting + sum(rounds) * costs.repeat.at()
        return own * self.crossing.period


NO_HOST = Profile("none", None, Bus("apb", 32, 2))


@cache
def profile_names() -> tuple[str, ...]:
    others = sorted({path.stem for path in FOLDER.glob("*.toml")} - set(CPU_NAMES))
    return (NO_HOST.name, *CPU_NAMES, *others)


def builtin_profile_name(name: str) -> str | None:
    return match_name(name, profile_names())


def load_profile(name_or_path: str) -> Profile:
    """A built-in profile, or else a file's, which is named by its path."""
    if name := builtin_profile_name(name_or_path):
        return _builtin(name)
    if not is_path(name_or_path):
        raise DesignError(
            f"{unknown_name('host', name_or_path, profile_names())}, or a profile file"
        )
    return _read(Path(name_or_path), name_or_path)


@cache
def _builtin(name: str) -> Profile:
    return NO_HOST if name == NO_HOST.name else _read(FOLDER / f"{name}.toml", name)


def _read(path: Path, name: str) -> Profile:
    settings, rates = read_profile(path)
    costs = CycleModels(**{cost: CycleModel(**each) for cost, each in rates.items()})
    return Profile(name, costs=costs, **settings)
