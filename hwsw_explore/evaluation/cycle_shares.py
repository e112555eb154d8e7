"""A run's cycles by where they go: the host, the bus, and the blocks of the program."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.timeline import Timeline
from hwsw_explore.ir.graph import Kind
from hwsw_explore.ir.passes.merge import merge_independent_blocks
from hwsw_explore.ir.program import Digit, Program

HOST, BUS, COPROCESSOR = "host", "bus", "coprocessor"
PROLOGUE, LOOP, EPILOGUE = "prologue", "loop", "epilogue"
#: The cycles that fill and empty the pipeline at each start of the core.
PIPELINE = "pipeline"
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
    schedule, starts_once = system.schedule, not system.host.table
    phases = {schedule.program.prologue.name: PROLOGUE, schedule.program.epilogue.name: EPILOGUE}
    inversions = _inversions(program)
    shares = [
        CycleShare(
            name,
            phases.get(name, LOOP),
            runs * block.interval + block.drain,
            runs,
            inversions[name],
        )
        for name, runs in schedule.program.runs(digits).items()
        if (block := schedule.block(name)).instructions or starts_once
    ]
    starts = 1 if starts_once else sum(share.runs for share in shares)
    return [*shares, CycleShare(PIPELINE, PIPELINE, schedule.timing.run_latency() * starts)]


@lru_cache(maxsize=32)
def _inversions(program: Program) -> dict[str, int]:
    """How many each block has, under the name that it has in a schedule."""
    blocks = merge_independent_blocks(program).blocks
    return {block.name: sum(op.kind is Kind.INV for op in block.ops) for block in blocks}
