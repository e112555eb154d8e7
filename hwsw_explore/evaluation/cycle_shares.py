"""A run's cycles by where they go: the host, the bus, and the blocks of the program."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.timeline import Timeline
from hwsw_explore.ir.flow import Call, Digit, around_loop, block_names, per_scalar
from hwsw_explore.ir.graph import Kind
from hwsw_explore.ir.passes.merge import merge_independent_blocks
from hwsw_explore.ir.program import Program

HOST, BUS, COPROCESSOR = "host", "bus", "coprocessor"
PROLOGUE, LOOP, EPILOGUE = "prologue", "loop", "epilogue"
#: The cycles that fill and empty the pipeline at each start of the core.
PIPELINE = "pipeline"
#: Those in which the core waits for its recoder, and those in which it fills a table.
RECODING, TABLE = "recoding", "table"
#: The partitions in which the schedule, and not the host, times the operations.
SELF_TIMED = ("group", "full")


class CycleShare(NamedTuple):
    """One line of a run's cycles. A block has its own name, and `inversions` in each run."""

    name: str
    phase: str
    cycles: int
    runs: int = 1
    inversions: int = 0

    @property
    def label(self) -> str:
        return f"{self.name} \N{MULTIPLICATION SIGN} {self.runs}" if self.runs > 1 else self.name


def cycle_shares(
    program: Program, system: System, partition: str, digits: Sequence[Digit], spent: Timeline
) -> tuple[CycleShare, ...]:
    """The lines that add up to `spent`, with blocks where they account for all the core's time.

    `program` is the one that `system` was compiled from, in which an inversion is one operation.
    """
    core = _block_shares(program, system, digits) if partition in SELF_TIMED else []
    if sum(share.cycles for share in core) != spent.datapath:
        core = [CycleShare(COPROCESSOR, COPROCESSOR, spent.datapath)]
    outside = CycleShare(HOST, HOST, spent.host_cycles), CycleShare(BUS, BUS, spent.bus_cycles)
    return tuple(share for share in (*outside, *core) if share.cycles)


def _block_shares(program: Program, system: System, digits: Sequence[Digit]) -> list[CycleShare]:
    schedule, starts_once = system.schedule, not system.host.flow
    runs_of, loops = schedule.program.runs(digits), len(per_scalar(digits))
    looped = {block.name for block in schedule.program.loop_blocks}
    phases = dict.fromkeys(takewhile(lambda name: name not in looped, runs_of), PROLOGUE)
    phases |= dict.fromkeys(looped, LOOP) | {schedule.program.epilogue.name: EPILOGUE}
    inversions = _inversions(program)
    shares = [
        CycleShare(
            name,
            phases.get(name, EPILOGUE),
            runs * block.interval + loops * block.drain,
            runs,
            inversions.get(name, 0),
        )
        for name, runs in runs_of.items()
        if (block := schedule.block(name)).instructions or starts_once
    ]
    starts = 1 if starts_once else sum(share.runs for share in shares)
    return [
        CycleShare(RECODING, PROLOGUE, system.recoding_cycles(digits) * starts_once),
        *_with_one_table(shares, _table_blocks(schedule.program)),
        CycleShare(PIPELINE, PIPELINE, schedule.timing.run_latency() * starts),
    ]


def _table_blocks(program: Program) -> set[str]:
    """The routine that makes each entry before the loop, and the blocks around its calls."""
    before = around_loop(program.flow)[0]
    calls = [place for place, node in enumerate(before) if isinstance(node, Call)]
    return set(block_names(before[calls[0] - 1 : calls[-1] + 2])) if calls else set()


def _with_one_table(shares: list[CycleShare], names: set[str]) -> Iterator[CycleShare]:
    """The shares, with one for all the blocks that fill a table."""
    for fills, group in groupby(shares, lambda share: share.name in names):
        members = list(group)
        cycles = sum(each.cycles for each in members)
        inversions = sum(each.runs * each.inversions for each in members)
        joined = fills and len(members) > 1
        yield from [CycleShare(TABLE, PROLOGUE, cycles, 1, inversions)] if joined else members


@lru_cache(maxsize=32)
def _inversions(program: Program) -> dict[str, int]:
    """How many each block has, under the name that it has in a schedule."""
    blocks = merge_independent_blocks(program).blocks
    return {
        block.name: sum(op.kind in (Kind.INV, Kind.ORDER_INV) for op in block.ops)
        for block in blocks
    }
