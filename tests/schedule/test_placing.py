"""Passes that are reused from other machines give what a fresh pass would."""

import random
from itertools import product

import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.schedule import placing
from hwsw_explore.schedule.list_scheduler import ListScheduler
from hwsw_explore.schedule.problem import Problem
from hwsw_explore.schedule.task_graph import task_graph


@pytest.mark.parametrize("storage", ["registers", "ram"])
def test_a_placement_does_not_depend_on_the_machines_placed_before(storage):
    built = build(hx.Design(curve="g2-f1f0-89", method="binary", digit=30, storage=storage))
    block = built.system.schedule.program.block("add")
    counts = list(product((1, 2, 3, 5, 9, 12), (1, 2, 6)))
    random.Random(1).shuffle(counts)

    def place(multipliers, adders):
        timing = built.asked.machine.with_counts(
            {"multiplier": multipliers, "adder": adders}
        ).timing
        problem = Problem(task_graph(block, timing, 1), timing)
        return ListScheduler().place(problem), problem.usage

    in_a_row = [place(*each) for each in counts]
    assert len({placement.length for placement, _ in in_a_row}) > 1
    for each, found in zip(counts, in_a_row, strict=True):
        placing._results.cache_clear()
        assert place(*each) == found
