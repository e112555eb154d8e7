import json
import shlex

import pandas as pd
import pytest

import hwsw_explore as hx
from hwsw_explore.results.condition import parse_condition
from hwsw_explore.searches.local_search import LocalSearch, Score
from tests.support.cli import hwsw
from tests.support.sweeps import TINY, Spy, curve_file

SMALL = {"curve": TINY, "digit": [1, 3, 6, 11], "multipliers": [1, 2]}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("search") / "store"


@pytest.fixture(scope="module")
def everything(store):
    return hx.sweep(**SMALL, store=store, jobs=1)


def test_a_space_within_the_budget_gives_the_true_answer(everything, store):
    front = hx.search(**SMALL, minimize="area,time_us", store=store)
    true_front = everything[everything["pareto"]].sort_values("area", ignore_index=True)
    pd.testing.assert_frame_equal(front, true_front.fillna({"winner": True}))

    limit = everything["area"].median()
    best = hx.search(**SMALL, minimize="cycles", where=f"area <= {limit}", store=store)
    assert best["cycles"].tolist() == [everything[everything["area"] <= limit]["cycles"].min()]
    assert best["verified"].tolist() == [True]


def test_a_tie_in_the_one_objective_goes_to_the_smallest(everything, store):
    best = hx.search(**SMALL, minimize="bus_cycles_total", store=store)
    assert best["area"].tolist() == [everything["area"].min()]


def test_nothing_meets_the_condition(everything, store, tmp_path):
    with pytest.warns(hx.HwswWarning, match="The nearest miss has area"):
        assert hx.search(**SMALL, minimize="area", where="area < 1", store=store).empty
    space = ("curve=B-163", "partition=field", "digit=1..50")
    run = hwsw("search", *space, "--minimize", "area", "--budget", 5, "--out", tmp_path)
    assert run.status == 1
    assert "5 infeasible: partition=field needs a host" in run.out
    assert run.err.endswith("hwsw: no design that was evaluated has area\n")


@pytest.mark.slow
def test_a_huge_and_mostly_infeasible_space(tmp_path, monkeypatch):
    spy = Spy(tmp_path, monkeypatch)
    curve = curve_file(tmp_path / "my curve.toml")
    command = (
        *("search", f"curve={curve}", "digit=1..11", "multipliers=1..4", "mac=false,true"),
        *("bus_width=1..2000", "bus_cycles=2..1000", "partition=full,group,field,multiplier"),
        *("--minimize", "time_us", "--where", "area < 5000 and digit > 3", "--budget", 24),
    )
    runs = [hwsw(*command, "--jobs", jobs, "--out", tmp_path / str(jobs)) for jobs in (1, 2)]
    assert [run.status for run in runs] == [0, 0]
    assert len({(tmp_path / jobs / "results.csv").read_bytes() for jobs in "12"}) == 1
    table = pd.read_csv(tmp_path / "1/results.csv")
    assert len(table) == 24
    assert set(table["partition"]) == {"full"}
    assert min(spy.digits()) > 3
    assert sum(simulated for *_, simulated, _ in spy.calls()) == 2

    (winner,) = table[table["pareto"]].to_dict("records")
    assert winner["verified"] is True
    assert winner["time_us"] == table[table["area"] < 5000]["time_us"].min()
    again = json.loads(hwsw("run", *shlex.split(runs[0].out.splitlines()[-1]), "--json").out)
    assert (again["area"], again["time_us"]) == (winner["area"], winner["time_us"])


def test_a_machine_that_cannot_be_built_costs_no_budget(tmp_path):
    kinds = {"multiplier_kind": "in-place", "storage": ["registers", "ram"]}
    hx.search(curve=TINY, digit="1..30", **kinds, minimize="area", budget=10, jobs=1, out=tmp_path)
    assert pd.read_csv(tmp_path / "results.csv")["status"].tolist() == ["ok"] * 10


@pytest.mark.slow
def test_the_store_changes_nothing_in_a_search_of_unlike_grids(store, tmp_path):
    space = tmp_path / "space.toml"
    space.write_text(
        'digit = "1..11"\n[[designs]]\ntarget = "asic"\nsquarers = [0, 1]\n'
        '[[designs]]\nstorage = "ram"\nread_ports = [1, 2]\n'
    )
    shared = {"curve": TINY, "verify": "none", "store": store, "jobs": 1}
    goal = {"minimize": "area*time_us", "where": "cycles > 300", "budget": 24}
    hx.search(space, **goal, **shared, out=tmp_path / "cold")
    table = hx.sweep(space, **shared).query("cycles > 300")
    best = hx.search(space, **goal, **shared, out=tmp_path / "warm")
    assert len({(tmp_path / run / "results.csv").read_bytes() for run in ("cold", "warm")}) == 1
    least = (table["area"] * table["time_us"]).groupby(table["target"]).min()
    assert (best["area"] * best["time_us"]).tolist() == least.tolist()


def climb(score, seed, budget=600):
    search = LocalSearch([dict.fromkeys("abcd", tuple(range(40)))], seed, lambda _: True, 10**5)
    tried = []
    while len(tried) < budget:
        for place in search.propose(16):
            search.tell(place, score(*place.choices))
            tried.append(place.choices)
    return tried


def test_local_search_finds_the_bottom_of_a_bowl_and_follows_its_seed():
    def bowl(*choices):
        return Score(None, (sum((choice - 13) ** 2 for choice in choices),), 0)

    tried = climb(bowl, seed=0)
    assert (13, 13, 13, 13) in tried
    assert len(set(tried)) == len(tried)
    assert climb(bowl, seed=0) == tried != climb(bowl, seed=1)


def test_local_search_is_led_to_a_condition_that_few_designs_meet():
    where = parse_condition("area <= 6")

    def score(*choices):
        return Score(None, (-choices[0],), where.shortfall({"area": sum(choices)}))

    assert any(sum(choices) <= 6 for choices in climb(score, seed=0))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"minimize": "time"}, "Did you mean 'time_us'"),
        ({"budget": 0}, "budget=0 is not accepted"),
        ({"seed": "x"}, "seed=x is not accepted"),
        ({"where": "verified"}, "where cannot use verified"),
        ({"where": "area <"}, "cannot be read"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.search(curve=TINY, **{"minimize": "area", **arguments})
