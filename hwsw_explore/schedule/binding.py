"""Binding: choosing registers, units and operand order so that the multiplexers are small.

A multiplexer has an input for each connection between a location and a unit's port that some
operation uses. A local search makes each change that lowers the number of connections.

A set of connections is an integer with a bit for each. The bits form a matrix with a row for each
location and a column for each port of each unit. So giving an operation another unit, or a value
another register, shifts its connections. A forwarded value comes from its pool's row instead.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, combinations, cycle, islice
from operator import or_
from typing import TypeVar

from hwsw_explore.ir.graph import Op, Temp, atoms
from hwsw_explore.schedule.dataflow import dataflow
from hwsw_explore.schedule.lifetimes import Lifetimes
from hwsw_explore.schedule.records import BlockSchedule, Location, Schedule

MAX_ROUNDS = 4
#: A unit's ports are its result, then up to five operands.
_PORTS = 6

Item = TypeVar("Item")


def shrink_multiplexers(schedule: Schedule, lifetimes: Sequence[Lifetimes | None]) -> Schedule:
    """Rebind a schedule for flip-flop storage. A block without lifetimes keeps its registers."""
    matrix = _ConnectionMatrix(schedule)
    bindings = [
        _BlockBinding(schedule, scheduled, lives, matrix)
        for scheduled, lives in zip(schedule.blocks, lifetimes, strict=True)
    ]
    moves = (_BlockBinding.swap_operands, _BlockBinding.move_values, _BlockBinding.exchange_units)
    steps = [(binding, move) for binding in bindings for move in moves]
    fewest, fruitless = _union(binding.connections for binding in bindings).bit_count(), 0
    for binding, move in islice(cycle(steps), MAX_ROUNDS * len(steps)):
        others = _union(other.connections for other in bindings if other is not binding)
        move(binding, others)
        count = (others | binding.connections).bit_count()
        fewest, fruitless = count, 0 if count < fewest else fruitless + 1
        if fruitless == len(steps):
            break
    return replace(schedule, blocks=tuple(binding.result() for binding in bindings))


class _ConnectionMatrix:
    """The numbering of a schedule's connections. A spare unit has no column, and so stays spare."""

    def __init__(self, schedule: Schedule) -> None:
        units = {
            (template.pool, members[claims.unit])
            for scheduled in schedule.blocks
            for _, _, template, members in scheduled.instructions
            for claims in template.part_claims
        }
        #: The first column of each unit, and the unit of each such column.
        self.columns = {unit: number * _PORTS for number, unit in enumerate(sorted(units))}
        self.units = {column: unit for unit, column in self.columns.items()}
        self.width = len(units) * _PORTS
        self._registers = schedule.registers + len(schedule.parameters)
        self._others: dict[Location | str, int] = {}

    def row(self, location: Location | str) -> int:
        """The row of a register, a constant or a pool."""
        if isinstance(location, int):
            return location
        return self._others.setdefault(location, self._registers + len(self._others))


class _BlockBinding:
    """One block's choices. Each move improves them, given the connections of the other blocks."""

    def __init__(
        self,
        schedule: Schedule,
        scheduled: BlockSchedule,
        lifetimes: Lifetimes | None,
        matrix: _ConnectionMatrix,
    ) -> None:
        self.schedule, self.scheduled = schedule, scheduled
        self.lifetimes, self.matrix = lifetimes, matrix
        ops, period = scheduled.block.ops, scheduled.interval
        self.reads = dataflow(scheduled.block).result_reads
        self.registers = list(scheduled.registers)
        self.swapped = [False] * len(ops)
        self.commutes = list(map(_commutes, ops))
        #: For each operation, its unit's first column, and the cycles in which it holds the unit.
        self.columns, self.busy = [0] * len(ops), [0] * len(ops)
        for start, numbers, template, members in scheduled.instructions:
            for place, op in enumerate(numbers):
                claim = template.part_claims[place].unit
                pool, offset, length = template.claims[claim]
                self.columns[op] = matrix.columns[pool, members[claim]]
                cycles = (1 << length) - 1 << (start + offset) % period
                self.busy[op] = (cycles | cycles >> period) & (1 << period) - 1
        #: For each operation, the ports and rows of the operands that are no results of the block.
        self.outer_sources = [
            [
                (position, matrix.row(schedule.location(scheduled, atom)))
                for position, operand in enumerate(op.operands)
                if not isinstance(operand, Temp)
                for atom in atoms(operand)
                if not isinstance(atom, Temp)
            ]
            for op in ops
        ]
        #: For each operation, 1 if its result must reach its register, else 0.
        self.stores = [1] * len(ops)
        if schedule.timing.forwarding:
            self._forward()
        self._wire()
        self.connections = self._connections(range(len(ops)))

    def _forward(self) -> None:
        """Take the reads that meet their value's write off the registers."""
        runs = {run.number: run for run in self.scheduled.executions()}
        state = dataflow(self.scheduled.block).writers.values()
        self.reads = [list(reads) for reads in self.reads]
        for op, reads in enumerate(self.reads):
            written = runs[op].start + runs[op].part.write
            for read in list(reads):
                reader = runs[read.op]
                if reader.start + reader.part.reads[read.operand].last == written:
                    reads.remove(read)
                    row = self.matrix.row(runs[op].unit[0])
                    self.outer_sources[read.op].append((read.operand, row))
            self.stores[op] = int(bool(reads) or op in state)

    def swap_operands(self, others: int) -> None:
        """Swap the operands of each commutative operation where that saves a connection."""

        def improve(op: int, current: int, rest: int) -> int:
            swapped = self.wiring[not self.swapped[op]][op] << self.columns[op]
            if self.commutes[op] and (rest | swapped).bit_count() < (rest | current).bit_count():
                self.swapped[op] ^= True
                return swapped
            return current

        ops = range(len(self.swapped))
        current = [self.wiring[self.swapped[op]][op] << self.columns[op] for op in ops]
        self.connections = _improve_each(ops, current, others, improve)

    def move_values(self, others: int) -> None:
        """Move each value to the free register that has most of the connections it needs."""
        if self.lifetimes is None:
            return
        values, reserved, width = self.lifetimes.values, self.lifetimes.reserved, self.matrix.width
        registers, before = self.registers, list(self.registers)
        occupied = [*reserved, *[0] * (self.schedule.registers - len(reserved))]
        for ops, live in values:
            occupied[registers[ops[0]]] |= live

        def improve(value: tuple[tuple[int, ...], int], current: int, rest: int) -> int:
            ops, live = value
            best = old = registers[ops[0]]
            ports, fewest = current >> old * width, (current & ~rest).bit_count()
            for register, taken in enumerate(occupied):
                if not taken & live:
                    missing = (ports & ~(rest >> register * width)).bit_count()
                    if missing < fewest:
                        best, fewest = register, missing
            occupied[old] ^= live
            occupied[best] |= live
            for op in ops:
                registers[op] = best
            return ports << best * width

        fixed = self._connections_of_results(self.lifetimes.pinned)
        for op, sources in enumerate(self.outer_sources):
            for position, row in sources:
                fixed |= 1 << row * width + self._column(op, position)
        current = [self._connections_of_results(ops) for ops, _ in values]
        self.connections = fixed | _improve_each(values, current, others | fixed, improve)
        if registers != before:
            self._wire()

    def exchange_units(self, others: int) -> None:
        """Let two equal units exchange their work in a stretch of time, where that saves."""
        if self.schedule.timing.blocking:
            return  # a product's place in its bundle decides its unit
        work: dict[int, list[int]] = {column: [] for column in self.matrix.units}
        for op, column in enumerate(self.columns):
            work[column].append(op)
        for (pool, one), (other_pool, two) in combinations(self.matrix.columns, 2):
            if pool == other_pool:
                first, second = self.matrix.columns[pool, one], self.matrix.columns[pool, two]
                ops = sorted(work[first] + work[second])
                self._exchange_pair(ops, first ^ second, others)
                for column in (first, second):
                    work[column] = [op for op in ops if self.columns[op] == column]
        self.connections = self._connections(range(len(self.columns)))

    def _exchange_pair(self, ops: Sequence[int], toggle: int, others: int) -> None:
        """Move operations between two units where that saves multiplexer inputs.

        `ops` are all that the two run, and XOR with `toggle` gives the other unit's column.
        """
        columns, swapped, wiring = self.columns, self.swapped, self.wiring

        def improve(stretch: list[int], current: int, rest: int) -> int:
            # The first two operations may also swap their operands as they move.
            choices: list[list[int]] = [[]]
            for op in reversed(stretch[:2]):
                if self.commutes[op]:
                    choices += [[op, *each] for each in choices]
            fewest = (rest | current).bit_count()
            for swaps in choices:
                moved = 0
                for op in stretch:
                    moved |= wiring[swapped[op] ^ (op in swaps)][op] << (columns[op] ^ toggle)
                if (count := (rest | moved).bit_count()) < fewest:
                    current, fewest = moved, count
                    for op in stretch:
                        columns[op] ^= toggle
                        swapped[op] ^= op in swaps
            return current

        stretches = self._stretches(ops)
        _improve_each(stretches, list(map(self._connections, stretches)), others, improve)

    def _stretches(self, ops: Sequence[int]) -> list[list[int]]:
        """The operations in groups, joined wherever two of them hold their units at once."""
        busy = 0
        times: list[int] = []
        stretches: list[list[int]] = []
        for op in ops:
            cycles = self.busy[op]
            joined: list[int] = []
            # Stretches are disjoint, and those that an operation meets are mostly the latest.
            place, shared = len(stretches), busy & cycles
            while shared:
                place -= 1
                if times[place] & shared:
                    held = times.pop(place)
                    cycles, shared = cycles | held, shared & ~held
                    joined += stretches.pop(place)
            joined.append(op)
            stretches.append(joined)
            times.append(cycles)
            busy |= cycles
        return stretches

    def result(self) -> BlockSchedule:
        ops = tuple(
            Op(op.kind, (*op.operands[1::-1], *op.operands[2:]), op.origin, op.step) if swap else op
            for op, swap in zip(self.scheduled.block.ops, self.swapped, strict=True)
        )
        instructions = []
        for instruction in self.scheduled.instructions:
            _, numbers, template, members = instruction
            for place, op in enumerate(numbers):
                claim, (_, member) = (
                    template.part_claims[place].unit,
                    self.matrix.units[self.columns[op]],
                )
                if member != members[claim]:
                    members = (*members[:claim], member, *members[claim + 1 :])
                    instruction = instruction._replace(members=members)
            instructions.append(instruction)
        return replace(
            self.scheduled,
            block=replace(self.scheduled.block, ops=ops),
            instructions=tuple(instructions),
            registers=tuple(self.registers),
        )

    def _wire(self) -> None:
        """Work out each operation's connections on the first unit, as written and swapped."""
        width = self.matrix.width
        results = [1 << register * width for register in self.registers]
        straight = [result * stores for result, stores in zip(results, self.stores, strict=True)]
        crossed = list(straight)
        for result, reads in zip(results, self.reads, strict=True):
            for op, position in reads:
                straight[op] |= result << 1 + position
                crossed[op] |= result << 1 + (position ^ (position < 2))
        for op, sources in enumerate(self.outer_sources):
            for position, row in sources:
                straight[op] |= 1 << row * width + 1 + position
                crossed[op] |= 1 << row * width + 1 + (position ^ (position < 2))
        self.wiring = straight, crossed

    def _column(self, op: int, position: int) -> int:
        return self.columns[op] + 1 + (position ^ (self.swapped[op] and position < 2))

    def _connections(self, ops: Iterable[int]) -> int:
        """The connections that these operations use."""
        found = 0
        for op in ops:
            found |= self.wiring[self.swapped[op]][op] << self.columns[op]
        return found

    def _connections_of_results(self, ops: Iterable[int]) -> int:
        """The connections over which these operations' results are written and read."""
        found = 0
        for op in ops:
            ports = self.stores[op] << self.columns[op]
            for reader, position in self.reads[op]:
                ports |= 1 << self._column(reader, position)
            found |= ports << self.registers[op] * self.matrix.width
        return found


def _improve_each(
    items: Sequence[Item],
    connections: Sequence[int],
    fixed: int,
    improve: Callable[[Item, int, int], int],
) -> int:
    """Improve the items in turn, and return the union of their new connections.

    `improve` takes an item, its connections and those of everything else, and returns its new ones.
    """
    later = list(accumulate(reversed(connections), or_, initial=fixed))
    later.pop()
    earlier = 0
    for item, current in zip(items, connections, strict=True):
        rest = earlier | later.pop()
        # An item that shares all its connections has none to save.
        earlier |= current if current & rest == current else improve(item, current, rest)
    return earlier


def _commutes(op: Op) -> bool:
    """Whether swapping the operands is allowed, and a change. A guard tests the first."""
    return op.kind.commutes and not op.guard and op.operands[0] != op.operands[1]


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
