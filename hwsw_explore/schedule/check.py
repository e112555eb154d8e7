"""An independent checker of finished schedules, by symbolic execution.

It plays each block's reads and writes in time order on registers that hold the names of values,
and compares what every operand finds with what it wants.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache, partial
from itertools import pairwise
from operator import itemgetter

from hwsw_explore.errors import CheckError
from hwsw_explore.ir.graph import Atom, Input, Parameter, Temp, atoms
from hwsw_explore.machine.template import make_template
from hwsw_explore.schedule.bundle import shape_of
from hwsw_explore.schedule.records import BlockSchedule, Schedule


def check_schedule(schedule: Schedule) -> None:
    """Raise `CheckError` unless the hardware that follows `schedule` computes its program."""
    for scheduled in schedule.blocks:
        _check_instructions(schedule, scheduled)
        iterations = (1, 2, 3) if scheduled.drain else (1,)
        _check_resources(schedule, scheduled, iterations[-1])
        for count in iterations:
            _check_values(schedule, scheduled, count)


def _fail(scheduled: BlockSchedule, problem: str) -> CheckError:
    return CheckError(f"the schedule of {scheduled.block.name!r} is wrong: {problem}")


def _check_instructions(schedule: Schedule, scheduled: BlockSchedule) -> None:
    block = scheduled.block
    issued = sorted(op for instruction in scheduled.instructions for op in instruction.ops)
    if issued != list(range(len(block.ops))):
        raise _fail(scheduled, "it does not run every operation once")
    if not all(0 <= register < schedule.registers for register in scheduled.registers):
        raise _fail(scheduled, "it writes to a register that does not exist")
    alone = schedule.program.rows == ((block.name,),)
    if scheduled.drain and (not alone or scheduled.drain > scheduled.interval):
        raise _fail(scheduled, "only two iterations of a loop's one block may overlap")
    if scheduled.interval < schedule.timing.shortest_block:
        raise _fail(scheduled, "it is too short for the delay slots of its jump")
    template_of = cache(partial(make_template, schedule.timing))
    for start, ops, template, _ in scheduled.instructions:
        if template != template_of(shape_of(block, ops)):
            raise _fail(scheduled, f"%{ops[0]} does not keep to the machine's timing")
        if start < 0 or start + template.length > scheduled.length:
            raise _fail(scheduled, f"%{ops[0]} lies outside the block")
        if start >= scheduled.interval and any(block.ops[op].reads_digit for op in ops):
            raise _fail(scheduled, f"%{ops[0]} needs a digit that has already gone")


def _check_resources(schedule: Schedule, scheduled: BlockSchedule, iterations: int) -> None:
    capacities = schedule.timing.capacities()
    held: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    for start, _, template, members in scheduled.instructions:
        for (resource, offset, length), member in zip(template.claims, members, strict=True):
            if not 0 <= member < capacities[resource]:
                raise _fail(scheduled, f"there is no {resource} {member}")
            for iteration in range(iterations):
                first = iteration * scheduled.interval + start + offset
                held[resource, member].append((first, first + length))
    for (resource, member), spans in held.items():
        for (_, end), (first, _) in pairwise(sorted(spans)):
            if first < end:
                raise _fail(scheduled, f"{resource} {member} is used twice in cycle {first}")


def _check_values(schedule: Schedule, scheduled: BlockSchedule, iterations: int) -> None:
    outputs, count = dict(scheduled.block.outputs), len(scheduled.block.ops)

    def name(atom: Atom, iteration: int) -> Hashable:
        """A result's name is its number, counted over all iterations."""
        if isinstance(atom, Temp):
            return iteration * count + atom.index
        if isinstance(atom, Input) and iteration and atom.name in outputs:
            new = outputs[atom.name]
            return name(new, iteration - 1) if isinstance(new, Temp) else (new, iteration - 1)
        return atom

    # Within a cycle, a read sees the old value, or with forwarding the new one.
    read, reclaim, write = (2, 1, 0) if schedule.timing.forwarding else (0, 1, 2)
    needed_for: dict[int, int] = {}
    events: list[tuple[int, int, int, Hashable, int]] = []
    for iteration in range(iterations):
        for number, op, start, part, _, _, _ in scheduled.executions():
            start += iteration * scheduled.interval
            for operand, (first, end) in zip(op.operands, part.reads, strict=True):
                for atom in atoms(operand):
                    register = schedule.location(scheduled, atom)
                    if isinstance(register, int):
                        wanted = name(atom, iteration)
                        events.append((start + first, read, register, wanted, number))
                        if end - 1 > first:
                            events.append((start + end - 1, read, register, wanted, number))
            if op.kind in schedule.timing.pool_for(op.kind).spares.reclaimed_by:
                taken = part.reads[0].last
                needed_for[number] = part.write - taken
                events += [(start + taken, reclaim, at, None, number) for at in schedule.spares]
            result, register = iteration * count + number, scheduled.registers[number]
            events.append((start + part.write, write, register, result, number))
    events.sort(key=itemgetter(0, 1, 2))

    holds: dict[int, Hashable] = dict(enumerate(map(Input, schedule.homes)))
    holds |= dict(enumerate(map(Parameter, schedule.parameters), schedule.registers))
    last_write, unit_has_until = None, dict[int, int]()
    for cycle, action, register, value, number in events:
        if action == reclaim:
            holds[register], unit_has_until[register] = None, cycle + needed_for[number]
        elif action == write:
            if cycle < unit_has_until.get(register, 0):
                raise _fail(scheduled, f"%{number} writes r{register} while its unit needs it")
            if last_write == (cycle, register):
                raise _fail(scheduled, f"r{register} is written twice in cycle {cycle}")
            holds[register], last_write = value, (cycle, register)
        elif holds.get(register) != value:
            raise _fail(scheduled, f"%{number} does not find its operand in r{register}")
    for state in sorted(schedule.program.live_after(scheduled.block)):
        if holds[schedule.homes.index(state)] != name(Input(state), iterations):
            raise _fail(scheduled, f"{state} is not in its register at the end")
