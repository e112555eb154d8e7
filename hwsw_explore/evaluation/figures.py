"""The cycle figures of a design, worked out from its schedule and its host's program."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from hwsw_explore.compile.host_program import Wait, actions
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.cycle_shares import PIPELINE, RECODING
from hwsw_explore.host.timeline import Timeline, steps_timeline, timeline
from hwsw_explore.ir.flow import Digit, DigitLoop
from hwsw_explore.ir.graph import Block
from hwsw_explore.schedule.bounds import Bound, machine_bound
from hwsw_explore.schedule.program import may_overlap
from hwsw_explore.schedule.records import BlockSchedule, Schedule


class Activity(NamedTuple):
    """The cycles in which some unit computes, and those for which each unit is occupied."""

    computing: int
    occupied: Counter[str]


def scalar_timeline(built: Build, scalar: int) -> Timeline:
    return digits_timeline(built, built.digits(scalar))


def digits_timeline(built: Build, digits: Sequence[Digit]) -> Timeline:
    return timeline(built.system, built.resolved.profile, built.resolved.curve.field, digits)


def constant_time(built: Build) -> bool | None:
    """Whether every scalar has as many digits, and every digit runs the same blocks.

    Blocks have no branch, and units take fixed cycles. If a host runs the loop, the answer rests
    with its compiler and its caches, and is not known.
    """
    program = built.system.schedule.program
    if not program.fixed_length or len(set(program.rows)) > 1:
        return False
    return None if built.system.host.flow else True


def operation_cycles(built: Build, block: Block) -> int:
    """The cycles of one group operation by itself, with the host's share if the host takes part."""
    system, request = built.system, built.request
    in_hardware = not system.host.flow
    if all(block.name != each.name for each in system.schedule.program.body):
        alone = replace(
            request.program,
            outputs=tuple(name for name, _ in block.outputs),
            body=(block,),
            flow=(DigitLoop(((block.name,),)),),
            epilogue=Block("finish"),
        )
        if in_hardware:  # the prologue has no bearing on the block, and need not be scheduled
            alone = replace(alone, inputs=alone.state(), prologue=Block("start"))
        unset = sorted(block.reads() - set(alone.state()))  # where a later block begins the loop
        alone = replace(alone, inputs=(*alone.inputs, *unset))
        request = replace(request, program=alone, max_registers=None, whole=None)
        if in_hardware:
            return request.schedule().block(block.name).length
        system = PARTITIONS[str(built.resolved.design.partition)](request)
    if in_hardware:
        return system.schedule.block(block.name).length
    steps = dict(system.host.body)[block.name]
    return steps_timeline(system, built.resolved.profile, built.resolved.curve.field, steps).total


def cycles_bound(built: Build, digits: Sequence[Digit], spent: Timeline) -> Bound:
    """A lower bound on the cycles: the host's and the bus's, plus the least for the datapath."""
    system = built.system
    parts = Counter({"bus": spent.bus_cycles, "host": spent.host_cycles})
    if not system.values_in_host:
        overlap = not system.host.flow
        # `written` and a register limit may keep operations that sharing and fusion would save.
        unrestricted = replace(built.request, scheduler="list", max_registers=None)
        schedules = _schedules(built)
        if unrestricted != built.request:
            schedules.append(unrestricted.schedule(overlap=overlap))
        bounds = [_block_bounds(schedule, overlap) for schedule in schedules]
        for name, times in system.schedule.program.runs(digits).items():
            least = min(each[name] for each in bounds)
            parts[least.cause] += times * least.cycles
        assert system.coprocessor is not None
        starts = sum(
            times * sum(isinstance(action, Wait) for action in actions(steps, 0))
            for steps, times in system.host.runs(digits)
        )
        parts[PIPELINE] = starts * system.coprocessor.run_latency
        parts[RECODING] = system.recoding_cycles(digits) * overlap
    else:
        parts["multiplier"] = spent.datapath
    return Bound(parts.total(), parts.most_common(1)[0][0])


def optimality(built: Build, digits: Sequence[Digit]) -> str | None:
    """The optimality gap of the datapath's cycles, if the scheduler proved a bound."""
    schedule = built.system.schedule
    if built.system.values_in_host:
        return None
    runs, schedules = schedule.program.runs(digits), _schedules(built)
    proofs = {name: [each.block(name).proven for each in schedules] for name in runs}
    if not runs or any(None in each for each in proofs.values()):
        return None
    taken = sum(times * schedule.block(name).interval for name, times in runs.items())
    proven = sum(times * min(each or 0 for each in proofs[name]) for name, times in runs.items())
    return "optimal" if taken == proven else f"gap {ceil(1000 * (taken - proven) / taken) / 10}%"


def activity(built: Build, digits: Sequence[Digit]) -> Activity:
    """How busy the coprocessor's units are during a run of `digits`."""
    system = built.system
    if system.coprocessor is None:
        return Activity(0, Counter())
    by_block = _block_activities(system.schedule, host_adds=system.values_in_host)
    computing, occupied = 0, Counter[str]()
    for name, times in system.schedule.program.runs(digits).items():
        computing += times * by_block[name].computing
        occupied.update({unit: times * cycles for unit, cycles in by_block[name].occupied.items()})
    return Activity(computing, occupied)


def _schedules(built: Build) -> list[Schedule]:
    """The schedule, and that of the knobs' machine if it differs. A bound must hold for both."""
    if built.asked == built.request:
        return [built.system.schedule]
    asked = replace(built.asked, max_registers=None)  # which it may not fit
    return [built.system.schedule, asked.schedule(overlap=not built.system.host.flow)]


@lru_cache(maxsize=32)
def _block_bounds(schedule: Schedule, overlap: bool) -> dict[str, Bound]:
    program, timing = schedule.program, schedule.timing
    return {
        block.name: machine_bound(block, timing, overlap and may_overlap(program, block, timing))
        for block in program.blocks
    }


@lru_cache(maxsize=32)
def _block_activities(schedule: Schedule, host_adds: bool) -> dict[str, Activity]:
    return {each.block.name: _block_activity(each, host_adds) for each in schedule.blocks}


def _block_activity(scheduled: BlockSchedule, host_adds: bool) -> Activity:
    computing, by_unit = 0, Counter[tuple[str, int]]()
    for _, op, start, part, unit, _, _ in scheduled.executions():
        if not (host_adds and op.kind.is_additive):
            first, end = part.compute
            # Plain logic behind a RAM has no cycle of its own, and counts for that of its write.
            computing |= (1 << max(end - first, 1)) - 1 << start + first
            by_unit[unit] += part.without_stages().write + 1 - min(part.reads).first
    occupied = Counter({f"{pool}{member}": cycles for (pool, member), cycles in by_unit.items()})
    one_iteration = (computing | computing >> scheduled.interval) & (1 << scheduled.interval) - 1
    return Activity(one_iteration.bit_count(), occupied)
