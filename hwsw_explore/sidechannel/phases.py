"""The three phases of a trace: loading the key, the scalar loop, and producing the result."""

from collections.abc import Sequence

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.ir.flow import Digit, Flow, around_loop, block_runs
from hwsw_explore.machine.timing import GUARD_STAGES

KEY, LOOP, RESULT = "key", "loop", "result"


def loop_cycles(system: System, digits: Sequence[Digit]) -> range:
    """The cycles of the scalar loop, counted from the start of the core's run."""
    schedule = system.schedule
    before, _, after = around_loop(schedule.program.whole_flow)

    def cycles(flow: Flow) -> int:
        runs = block_runs(flow, digits).items()
        return sum(times * schedule.block(name).interval for name, times in runs)

    end = system.run_cycles(digits) - (GUARD_STAGES if schedule.timing.pipeline else 0)
    return range(end - schedule.cycles(digits) + cycles(before), end - cycles(after))
