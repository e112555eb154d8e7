"""Choosing registers, units and operand order so that the multiplexers are small.

A multiplexer has an input for each connection that some operation uses. Starting from any valid
schedule, each change that lowers the number of connections is made, until none is left.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product

from hwsw_explore.ir.graph import Temp, atoms
from hwsw_explore.schedule.lifetimes import Lifetimes
from hwsw_explore.schedule.records import BlockSchedule, Schedule
from hwsw_explore.schedule.state import readers

#: The operations that a change touches, and a function that makes it and, called again, undoes it.
Change = tuple[Iterable[int], Callable[[], None]]
MAX_ROUNDS = 4


def shrink_multiplexers(schedule: Schedule, lifetimes: Sequence[Lifetimes | None]) -> Schedule:
    """Rebind a schedule for flip-flop storage. A block without lifetimes keeps its registers."""
    connections: Counter[Hashable] = Counter()
    bindings = [
        _Binding(schedule, scheduled, lives, connections)
        for scheduled, lives in zip(schedule.blocks, lifetimes, strict=True)
    ]
    for _ in range(MAX_ROUNDS):
        before = len(connections)
        for binding in bindings:
            binding.improve()
        if len(connections) == before:
            break
    return replace(schedule, blocks=tuple(binding.result() for binding in bindings))


class _Binding:
    """One block's choices, and their share in the count of connections."""

    def __init__(
        self,
        schedule: Schedule,
        scheduled: BlockSchedule,
        lifetimes: Lifetimes | None,
        connections: Counter[Hashable],
    ) -> None:
        self.schedule, self.scheduled, self.lifetimes = schedule, scheduled, lifetimes
        self.connections = connections
        self.runs = sorted(scheduled.executions())
        self.registers = list(scheduled.registers)
        self.units = [run.unit for run in self.runs]
        # A spare unit stays spare, so that it need not be built.
        self.built = sorted({run.unit for each in schedule.blocks for run in each.executions()})
        self.swapped = [False] * len(self.runs)
        self.reads = readers(scheduled.block)
        self.sources = [
            [
                (position, atom if isinstance(atom, Temp) else schedule.location(scheduled, atom))
                for position, operand in enumerate(run.op.operands)
                for atom in atoms(operand)
            ]
            for run in self.runs
        ]
        self._count(range(len(self.runs)), 1)

    def improve(self) -> None:
        for changes in (self._operand_swaps, self._register_moves, self._unit_moves):
            for ops, toggle in changes():
                self._try(set(ops), toggle)

    def result(self) -> BlockSchedule:
        ops = tuple(
            replace(op, operands=(op.operands[1], op.operands[0], *op.operands[2:])) if swap else op
            for op, swap in zip(self.scheduled.block.ops, self.swapped, strict=True)
        )
        instructions = []
        for instruction in self.scheduled.instructions:
            members = list(instruction.members)
            for op, claims in zip(instruction.ops, instruction.template.part_claims, strict=True):
                members[claims.unit] = self.units[op][1]
            instructions.append(instruction._replace(members=tuple(members)))
        return replace(
            self.scheduled,
            block=replace(self.scheduled.block, ops=ops),
            instructions=tuple(instructions),
            registers=tuple(self.registers),
        )

    def _try(self, ops: set[int], toggle: Callable[[], None]) -> None:
        """Make a change, and undo it unless it saves a connection."""
        before = len(self.connections)
        for _ in range(2):
            self._count(ops, -1)
            toggle()
            self._count(ops, 1)
            if len(self.connections) < before:
                return

    def _count(self, ops: Iterable[int], sign: int) -> None:
        connections, registers = self.connections, self.registers
        for op in ops:
            unit, swap = self.units[op], self.swapped[op]
            keys: list[Hashable] = [(unit, registers[op])]
            for position, source in self.sources[op]:
                location = registers[source.index] if isinstance(source, Temp) else source
                keys.append((unit, position ^ (swap and position < 2), location))
            for key in keys:
                connections[key] += sign
                if not connections[key]:
                    del connections[key]

    def _commutes(self, op: int) -> bool:
        operation = self.runs[op].op
        differ = len(set(operation.operands[:2])) > 1
        return operation.kind.commutes and differ and not operation.guard

    def _operand_swaps(self) -> Iterator[Change]:
        for op in filter(self._commutes, range(len(self.runs))):
            yield [op], partial(self._exchange, [], [op])

    def _register_moves(self) -> Iterator[Change]:
        if self.lifetimes is None:
            return
        values, reserved = self.lifetimes.values, self.lifetimes.reserved
        occupied = [*reserved, *[0] * (self.schedule.registers - len(reserved))]
        for ops, mask in values:
            occupied[self.registers[ops[0]]] |= mask
        for ops, mask in values:
            occupied[self.registers[ops[0]]] ^= mask
            touched = [*ops, *(read.op for read in self.reads[Temp(ops[-1])])]
            for register, times in enumerate(occupied):
                if not times & mask and register != self.registers[ops[0]]:
                    yield touched, partial(self._move, ops, register ^ self.registers[ops[0]])
            occupied[self.registers[ops[0]]] |= mask

    def _move(self, ops: Sequence[int], difference: int) -> None:
        for op in ops:
            self.registers[op] ^= difference

    def _unit_moves(self) -> Iterator[Change]:
        """Exchange what two equal units do during a stretch that no operation reaches out of."""
        if self.schedule.timing.blocking:
            return  # a product's place in its bundle decides its unit
        for pool in self.schedule.timing.pools:
            for pair in combinations([unit for unit in self.built if unit[0] == pool.name], 2):
                for ops in self._stretches(pair):
                    options = [(False, True) if self._commutes(op) else (False,) for op in ops[:2]]
                    for swaps in product(*options):
                        swapped = [op for op, swap in zip(ops, swaps, strict=False) if swap]
                        yield ops, partial(self._exchange, [(op, pair) for op in ops], swapped)

    def _stretches(self, pair: tuple[tuple[str, int], ...]) -> list[list[int]]:
        """Groups of the pair's operations, joined wherever two of them hold their units at once."""
        period, busy = self.scheduled.interval, 0
        stretches: list[tuple[int, list[int]]] = []
        for op, run in enumerate(self.runs):
            if self.units[op] in pair:
                first = run.part.reads[0].first
                length = run.part.write + 1 - run.part.overlap_cycles - first
                cycles = (1 << length) - 1 << (run.start + first) % period
                cycles = (cycles | cycles >> period) & (1 << period) - 1
                joined: list[int] = []
                # Stretches are disjoint, and those that an operation meets are mostly the latest.
                place, shared = len(stretches), busy & cycles
                while shared:
                    place -= 1
                    if stretches[place][0] & shared:
                        held, ops = stretches.pop(place)
                        cycles, shared, joined = cycles | held, shared & ~held, joined + ops
                stretches.append((cycles, [*joined, op]))
                busy |= cycles
        return [ops for _, ops in stretches]

    def _exchange(
        self, moved: Sequence[tuple[int, tuple[tuple[str, int], ...]]], swapped: Sequence[int]
    ) -> None:
        for op, pair in moved:
            self.units[op] = pair[self.units[op] == pair[0]]
        for op in swapped:
            self.swapped[op] = not self.swapped[op]
