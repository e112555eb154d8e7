"""Helpers that the Gantt chart and the dataflow graph share."""

from collections import Counter
from collections.abc import Iterable

from matplotlib.patches import Patch

from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.files.markup import plot_text
from hwsw_explore.files.names import match_name
from hwsw_explore.ir.flow import around_loop, block_names
from hwsw_explore.ir.graph import Block, Kind, Op, Temp
from hwsw_explore.report.plots.captions import cut
from hwsw_explore.report.plots.figure import INK, OPERATION_COLOURS
from hwsw_explore.report.plots.legend import Entry
from hwsw_explore.schedule.records import BlockSchedule, Schedule

_SHORTEST_RUN = 3
_PRODUCTS = (Kind.MUL, Kind.ORDER_MUL)


def chosen_blocks(schedule: Schedule, name: str | None) -> list[BlockSchedule]:
    """The named block, or those of the loop."""
    if name is None:
        program = schedule.program
        body = [block.name for block in program.body if block.ops]
        if program.order:  # ECDSA's body has its whole program
            looped = {each for row in around_loop(program.flow)[1] for each in block_names(row)}
            body = [each for each in body if each in looped]
        return [schedule.block(each) for each in body]
    names = [each.block.name for each in schedule.blocks if each.block.ops]
    if (known := match_name(str(name), names)) is None:
        raise DesignError(unknown_name("block", name, names))
    return [schedule.block(known)]


def squaring_runs(block: Block) -> list[list[int]]:
    """The operations' numbers, grouped for drawing: a run of squarings, or one operation."""
    uses = Counter(block.uses())
    run_of: dict[int, list[int]] = {}
    runs = []
    for number, op in enumerate(block.ops):
        source = op.operands[0]
        continues = _squares(op) and isinstance(source, Temp) and uses[source] == len(op.operands)
        if continues and isinstance(source, Temp) and _squares(block.ops[source.index]):
            run_of[number] = run_of[source.index]
        else:
            run_of[number] = []
            runs.append(run_of[number])
        run_of[number].append(number)
    split = ([run] if len(run) >= _SHORTEST_RUN else [[each] for each in run] for run in runs)
    return sorted((run for parts in split for run in parts), key=lambda run: run[-1])


def _squares(op: Op) -> bool:
    return op.kind is Kind.SQR or (op.kind in _PRODUCTS and op.operands[0] == op.operands[1])


def value_name(block: Block, op: Op) -> str:
    """The name that the formula gives an operation's result. A Python function gives none."""
    return "" if op.origin.target == block.name else plot_text(cut(op.origin.target, 12))


def operation_legend(blocks: Iterable[Block]) -> list[Entry]:
    kinds = {op.kind.core for block in blocks for op in block.ops}
    return [
        (Patch(facecolor=colour, edgecolor=INK, linewidth=0.4), str(kind))
        for kind, colour in OPERATION_COLOURS.items()
        if kind in kinds
    ]
