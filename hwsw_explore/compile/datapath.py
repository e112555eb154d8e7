"""The interconnect: which unit is wired to which register and port."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from hwsw_explore.compile.bypasses import (
    NO_BYPASSES,
    Bypasses,
    RegisterPort,
    UnitKey,
    find_bypasses,
)
from hwsw_explore.ir.graph import ZERO, Kind, Literal, Lookup, Operation, Select, atoms
from hwsw_explore.machine.template import Part, lone, make_template
from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.records import BlockSchedule, Constant, Execution, Location, Schedule


@dataclass(frozen=True)
class OperandWiring:
    """The inputs of an operand's multiplexer, and whether the digit's select bit steers it.

    If it `looks_up`, so does the digit's entry. An array's elements are neighbours in `sources`.
    """

    sources: tuple[Location, ...]
    ports: tuple[int, ...]
    selects: bool
    looks_up: bool = False


@dataclass(frozen=True)
class UnitWiring:
    """One unit's operations and connections. The fields of its `slot` index these tuples."""

    pool: str
    member: int
    slot: int
    parts: tuple[Part, ...]
    operands: tuple[OperandWiring, ...]
    targets: tuple[int, ...]
    write_ports: tuple[int, ...]
    guarded: bool
    #: The number of its registers that serve as storage.
    spares: int = 0

    @property
    def key(self) -> UnitKey:
        return self.pool, self.member

    @property
    def name(self) -> str:
        return f"{self.pool}{self.member}"

    @property
    def kinds(self) -> tuple[Operation, ...]:
        return tuple(dict.fromkeys(part.kind for part in self.parts))


@dataclass(frozen=True)
class Datapath:
    """The storage, the units and the connections between them.

    `registers` includes those of loadable constants. In RAM, `constants` follow them, and the last
    addresses before those lead to the `spares` of a unit.
    """

    registers: int
    constants: tuple[Constant, ...]
    units: tuple[UnitWiring, ...]
    bypasses: Bypasses = NO_BYPASSES

    @property
    def spares(self) -> int:
        return sum(unit.spares for unit in self.units)

    def address(self, register: int) -> int:
        """Where a register is in a RAM."""
        return self.units[0].targets.index(register)

    def operations(self, slot: int) -> list[tuple[UnitWiring, Part]]:
        """What the slot's operation field means, from 1 up. 0 is no operation."""
        return [(unit, part) for unit in self.units if unit.slot == slot for part in unit.parts]

    def stored_by(self, unit: UnitWiring) -> set[int]:
        """The targets that a unit is wired to. Its results for the others are only forwarded."""
        return {n for n in unit.targets if RegisterPort(n, unit.key) not in self.bypasses.needless}

    @property
    def slots(self) -> range:
        return range(1 + max(unit.slot for unit in self.units))


Use = tuple[BlockSchedule, Execution]


def wire_datapath(schedule: Schedule, crossbar: bool, selects: bool = True) -> Datapath:
    """The datapath with just the units, ports and kinds of operation that the schedule uses.

    It has only the connections that are used, or with `crossbar` all that are possible.
    Without `selects`, whoever writes the words has already made each operand's choice.
    """
    timing = schedule.timing
    uses: dict[tuple[str, int], list[Use]] = defaultdict(list)
    for scheduled in schedule.blocks:
        for run in scheduled.executions():
            uses[run.unit].append((scheduled, run))
    program = schedule.program
    constants = _in_order({*program.literals(), *program.constant_tables(), *[ZERO] * crossbar})
    numbers = range(schedule.registers + len(schedule.parameters))
    registers = tuple(sorted(numbers, key=schedule.spares.__contains__))

    runs = [run for each in uses.values() for _, run in each]
    read_ports = tuple(sorted({port for run in runs for port in run.read_ports}))
    write_ports = tuple(sorted({run.write_port for run in runs}))
    cores = {run.op.kind.core for run in runs}

    units: list[UnitWiring] = []
    for pool in timing.pools:
        for member in sorted(member for name, member in uses if name == pool.name):
            slot = len(units) if timing.issues_together else 0
            if timing.blocking and Kind.MUL in pool.kinds:
                slot = member
            unit = _used_wiring(schedule, pool.name, member, slot, uses[pool.name, member])
            if crossbar:
                kinds = [kind for kind in pool.kinds if kind in cores]
                unit = _with_every_operation(unit, timing, kinds, read_ports, selects)
                unit = replace(unit, write_ports=write_ports)
            if crossbar or timing.ram:
                operands = (replace(o, sources=(*registers, *constants)) for o in unit.operands)
                unit = replace(unit, operands=tuple(operands), targets=registers)
            units.append(replace(unit, spares=pool.spares.registers))
    wired = tuple(each for each in constants if not isinstance(each, int))
    return Datapath(len(registers), wired, tuple(units), find_bypasses(schedule, crossbar))


def _used_wiring(
    schedule: Schedule, pool: str, member: int, slot: int, uses: Sequence[Use]
) -> UnitWiring:
    positions = range(max(len(run.op.operands) for _, run in uses))
    sources: list[set[Location]] = [set() for _ in positions]
    ports: list[set[int]] = [set() for _ in positions]
    forms: list[set[type]] = [set() for _ in positions]
    for scheduled, run in uses:
        for position, operand in enumerate(run.op.operands):
            forms[position].add(type(operand))
            for atom in atoms(operand):
                sources[position].add(schedule.location(scheduled, atom))
        for position, port in enumerate(run.read_ports):
            ports[position].add(port)
    operands = (
        OperandWiring(
            _in_order(sources[at]),
            tuple(sorted(ports[at])),
            Select in forms[at],
            Lookup in forms[at],
        )
        for at in positions
    )
    return UnitWiring(
        pool,
        member,
        slot,
        parts=tuple(dict.fromkeys(run.part for _, run in uses)),
        operands=tuple(operands),
        targets=tuple(sorted({scheduled.registers[run.number] for scheduled, run in uses})),
        write_ports=tuple(sorted({run.write_port for _, run in uses})),
        guarded=any(run.op.guard for _, run in uses),
    )


def _with_every_operation(
    unit: UnitWiring,
    timing: Timing,
    kinds: Sequence[Kind],
    read_ports: tuple[int, ...],
    selects: bool,
) -> UnitWiring:
    lone_parts = (make_template(timing, lone(kind)).parts[0] for kind in kinds)
    parts = tuple(dict.fromkeys((*lone_parts, *unit.parts)))
    selecting = {position for position, operand in enumerate(unit.operands) if operand.selects}
    looking = {position for position, operand in enumerate(unit.operands) if operand.looks_up}
    return replace(
        unit,
        parts=parts,
        operands=tuple(
            OperandWiring((), read_ports, selects and position in selecting, position in looking)
            for position in range(max((part.kind.arity for part in parts), default=0))
        ),
    )


def _in_order(locations: Iterable[Location]) -> tuple[Location, ...]:
    def rank(at: Location) -> tuple[int, ...]:
        if isinstance(at, int):
            return 0, at
        return (1, at.value) if isinstance(at, Literal) else (2, *at.values)

    return tuple(sorted(locations, key=rank))
