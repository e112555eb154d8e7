"""The search for a smaller machine that is faster. Counts of units and ports are upper limits.

The schedulers are heuristics, fusing operations can lengthen a path, and a wider command costs the
host time, so more hardware alone can be slower. The search therefore starts with the machine that
a design asks for, and moves to any machine within its counts that is more than 1% faster.

It ends at most 1% above the fewest cycles of all these machines. Raising a count only adds
machines to choose from, and hence costs at most 1%.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.limits.blocking import try_blocking_machines
from hwsw_explore.evaluation.limits.incumbent import Incumbent
from hwsw_explore.evaluation.limits.overlapped import try_overlapped_machines
from hwsw_explore.host.profile import Profile
from hwsw_explore.ir.flow import Digit
from hwsw_explore.ir.graph import Kind
from hwsw_explore.machine.machine import MAC, Machine
from hwsw_explore.schedule.program import TooFewRegistersError


def fastest_within(
    request: CompileRequest,
    partition: Callable[[CompileRequest], System],
    profile: Profile,
    digits: Sequence[Digit],
) -> tuple[CompileRequest, System]:
    """The request for the machine to build, and its system, judged by a run of `digits`."""
    whole = request.machine
    request, asked = _first_that_fits(request, partition)
    if asked.coprocessor is None:
        return request, asked
    incumbent = Incumbent(request, asked, partition, profile, digits)
    search = try_blocking_machines if asked.schedule.timing.blocking else try_overlapped_machines
    search(incumbent, list(_instruction_sets(whole)))
    return incumbent.best


def _first_that_fits(
    request: CompileRequest, partition: Callable[[CompileRequest], System]
) -> tuple[CompileRequest, System]:
    """The whole machine compiled, or else the first `_instruction_sets` that fits the registers."""
    try:
        return request, partition(request)
    except TooFewRegistersError as failure:
        for machine in islice(_instruction_sets(request.machine), 1, None):
            with suppress(InfeasibleError):
                smaller = replace(request, machine=machine)
                return smaller, partition(smaller)
        raise failure from None


def _instruction_sets(machine: Machine) -> Iterator[Machine]:
    """The machine with each subset of its optional units and `mac`, the whole one first."""
    counts = machine.counts()
    needed = {Kind.MUL, Kind.ADD, Kind.ORDER_MUL, Kind.XOR}
    essential = {pool.name for pool in machine.timing.pools if needed & {*pool.kinds}}
    names = [*(pool.name for pool in machine.timing.pools), MAC]
    optional = [name for name in names if name not in essential and counts[name]]
    for chosen in product(*((counts[name], 0) for name in optional)):
        yield machine.with_counts(dict(zip(optional, chosen, strict=True)))
