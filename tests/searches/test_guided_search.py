"""The strategy on spaces whose figures are formulae, so that the true answers are known."""

from itertools import product
from math import ceil, log
from operator import le

import pytest

from hwsw_explore.searches.guided_search import GuidedSearch
from hwsw_explore.searches.local_search import LocalSearch, Score
from hwsw_explore.searches.surrogate import Candidate

CORES = {
    "digit": tuple(range(1, 41)),
    "units": (1, 2, 3),
    "storage": ("registers", "ram"),
    "kind": ("plain", "lean", "poor"),
    "squarers": (0, 1),
}
ALL_CORES = list(product(*CORES.values()))
HUGE = dict.fromkeys("abcdefghijkl", tuple(range(1, 11)))


def figures(digit, units, storage, kind, squarers):
    area = 30 * digit * units + 100 * squarers + {"registers": 900, "ram": 300}[storage]
    cycles = ceil(61 / digit) * (10 - 4 * squarers) / units**0.6 + 30 * (storage == "ram") + 9
    size, delay = {"plain": (1, 1), "lean": (0.8, 1.3), "poor": (1.1, 1.05)}[kind]
    return area * size, cycles * delay


def core(*knobs):
    return Score(None, figures(*knobs), 0)


def knobs_at(grid, place):
    return {name: grid[name][choice] for name, choice in zip(grid, place.choices, strict=True)}


def explore(grid, score, budget, seed=0, admit=lambda _: True, group=lambda _: None):
    def look(place):
        knobs = knobs_at(grid, place)
        steps = {"steps": ceil(61 / knobs["digit"])} if "digit" in knobs else {}
        return Candidate(place, group(knobs), knobs | steps) if admit(knobs) else None

    search, tried = GuidedSearch([grid], seed, look, budget), []
    while places := search.propose():
        for place in places:
            tried.append(tuple(knobs_at(grid, place).values()))
            search.tell(place, score(*tried[-1]))
    return tried


def share_found(tried, score=core):
    scores = {knobs: score(*knobs) for knobs in ALL_CORES}
    passing = {knobs: each for knobs, each in scores.items() if each and not each.shortfall}
    front = []
    for each in sorted(set(passing.values()), key=lambda each: each.objectives):
        rivals = (other.objectives for other in front if other.group == each.group)
        if not any(all(map(le, rival, each.objectives)) for rival in rivals):
            front.append(each)
    return len(set(front) & {scores[knobs] for knobs in tried}) / len(front)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_tenth_of_the_space_finds_the_front_that_local_search_misses(seed):
    assert share_found(explore(CORES, core, 144, seed)) >= 0.9

    local, tried = LocalSearch([CORES], seed, lambda _: True, 10**5), []
    for _ in range(144 // 16):
        for place in local.propose(16):
            tried.append(tuple(knobs_at(CORES, place).values()))
            local.tell(place, core(*tried[-1]))
    assert share_found(tried) < 0.8


def test_designs_that_fail_do_not_delay_the_front():
    def score(digit, units, storage, kind, squarers):
        fails = units == 1 or (kind, storage) == ("lean", "ram")
        return None if fails else core(digit, units, storage, kind, squarers)

    # Of all designs, 44% fail. What is left when the front is found goes to probing those.
    tried = explore(CORES, score, 144)[:96]
    assert share_found(tried, score) >= 0.9
    assert sum(score(*knobs) is None for knobs in tried) < len(tried) / 4


def test_the_best_design_under_a_condition_that_few_meet():
    def score(*knobs):
        area, time = figures(*knobs)
        return Score(None, (area,), max(time - 20, 0), (log(time / 20),))

    assert sum(not score(*knobs).shortfall for knobs in ALL_CORES) < len(ALL_CORES) / 10
    assert share_found(explore(CORES, score, 60), score) == 1


@pytest.mark.slow
def test_each_group_has_its_own_front_in_three_objectives():
    def score(digit, units, storage, kind, squarers):
        area, time = figures(digit, units, storage, kind, squarers)
        return Score(kind, (area, time, area * time), 0)

    tried = explore(CORES, score, 200, group=lambda knobs: knobs["kind"])
    assert share_found(tried, score) >= 0.9


@pytest.mark.parametrize("admit", [lambda _: True, lambda knobs: knobs["a"] == knobs["b"] == 1])
def test_the_best_corner_of_a_million_million_points(admit):
    def score(*knobs):
        return Score(None, (sum(weight * knob for weight, knob in enumerate(knobs, 1)) - 100,), 0)

    assert (1,) * 12 in explore(HUGE, score, 200, admit=admit)


@pytest.mark.slow
def test_a_large_budget_is_spent_exactly_and_follows_the_seed():
    def score(*knobs):
        return Score(None, (sum(knobs), sum(1 / knob for knob in knobs)), 0)

    tried = explore(HUGE, score, 3001)
    assert len(set(tried)) == len(tried) == 3001
    assert explore(HUGE, score, 30) == explore(HUGE, score, 30) != explore(HUGE, score, 30, seed=1)


@pytest.mark.parametrize("score", [None, Score(None, (0.0,), 0), Score(None, (1.0,), 1, (1.0,))])
def test_with_nothing_to_learn_it_ends_when_the_designs_do(score):
    tried = explore(CORES, lambda *_: score, 50, admit=lambda knobs: knobs["digit"] == 7)
    assert sorted(tried) == sorted(knobs for knobs in ALL_CORES if knobs[0] == 7)
