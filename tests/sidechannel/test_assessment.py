"""The leakage test as a user meets it."""

import gc
import json
import sys
import tracemalloc
from collections import Counter
from dataclasses import replace
from itertools import count, pairwise
from random import Random

import pytest
from matplotlib.image import imread

import hwsw_explore as hx
from hwsw_explore.algebra.curve_file import curve_to_toml
from hwsw_explore.report.plots.leakage import draw_leakage
from hwsw_explore.sidechannel import assessment, traces
from hwsw_explore.sidechannel.traces import Oscilloscope
from tests.support.cli import hwsw

TOY = hx.curve(polynomial="x^17 + x^3 + 1", a=1, b=0x1B7)


@pytest.fixture(scope="module")
def plain():
    return hx.leakage(curve=TOY, traces=200)


@pytest.fixture
def toy(tmp_path):
    (path := tmp_path / "toy.toml").write_text(curve_to_toml(TOY))
    return f"curve={path}"


def test_the_plain_ladder_leaks_where_the_key_goes_and_nowhere_else(plain):
    assert plain.leaks
    assert plain.constant_time
    assert plain.control_t < plain.threshold < plain.max_t == plain.components[0].max_t
    leaking = {each.component for each in plain.components if each.leaks}
    assert {"registers", "multiplier0", "scalar loop"} <= leaking
    assert not leaking & {"program", "sequencer", "bus slave"}
    assert plain.components[0].component in plain.verdict
    assert all(each.cycle in plain.loop for each in plain.components)


def test_the_key_and_the_result_on_the_bus_are_reported_apart(plain):
    key, loop, result = plain.phases.values()
    assert (key.start, key.stop, loop.stop, result.stop) == (
        0,
        loop.start,
        result.start,
        len(plain.t),
    )
    on_bus = [
        next(each.max_t for each in phase.components if each.component == "bus slave")
        for phase in (key, loop, result)
    ]
    assert on_bus[1] == 0
    assert min(on_bus[0], on_bus[2]) > plain.threshold


def test_the_command_gives_the_same_bytes_each_time(plain, toy, tmp_path):
    folders = tmp_path / "one", tmp_path / "other"
    one, other = (hwsw("leakage", toy, "--traces", 200, "--json", "--out", out) for out in folders)
    assert one == other
    assert one.status == 0
    found = json.loads(one.out, parse_constant=pytest.fail)
    for name in ("leaks", "max_t", "threshold", "control_t"):
        assert found[name] == getattr(plain, name)
    assert found["components"] == [each._asdict() for each in plain.components]
    assert len({(out / "leakage.png").read_bytes() for out in folders}) == 1
    assert imread(folders[0] / "leakage.png").ndim == 3


def test_the_plot_keeps_a_peak_of_one_cycle_in_its_place(plain):
    t = 0 * plain.t.repeat(20, axis=0)
    t[3333, 3] = -500
    found = replace(plain, t=t, control=plain.control.repeat(20))
    axes = draw_leakage(found)
    values, edges, _ = axes.patches[1].get_data()
    assert values.max() == 500
    assert edges[values.argmax()] <= 3333 < edges[values.argmax() + 1]
    rows = axes.figure.axes[1]
    assert [len(row.get_paths()) for row in rows.collections].index(1) == 3
    assert rows.get_yticklabels()[3].get_text() == plain.names[3]


def test_a_users_file_is_not_replaced_by_the_plot(toy, tmp_path):
    (tmp_path / "leakage.png").write_text("mine")
    ran = hwsw("leakage", toy, "--out", tmp_path)
    assert (ran.status, (tmp_path / "leakage.png").read_text()) == (2, "mine")


@pytest.mark.parametrize("knobs", [{"method": "naf"}, {"fixed_length": False}])
def test_a_time_that_depends_on_the_key_is_a_leak(knobs):
    found = hx.leakage(curve=TOY, traces=100, **knobs)
    assert found.shortest < found.longest
    assert "leaks by its time" in found.verdict
    assert "aligned at their start alone" in str(found)
    assert replace(found, t=0 * found.t).leaks


def test_classes_are_interleaved_at_random():
    order = list(assessment.interleaved((1000, 1001, 1000), Random(1)))
    assert Counter(order) == {0: 1000, 1: 1001, 2: 1000}
    assert all(270 < times < 400 for times in Counter(pairwise(order)).values())


def test_what_a_trace_leaves_to_the_next_is_no_leak(monkeypatch):
    """Each trace runs the key that was meant for the one before, so only leftovers have a class."""
    trace, waiting = Oscilloscope.trace, [traces.Secret(1, 1)]

    def late(self, secret, check):
        waiting.append(secret)
        return trace(self, waiting.pop(0), check)

    monkeypatch.setattr(Oscilloscope, "trace", late)
    assert not any(phase.leaks for phase in hx.leakage(curve=TOY, traces=600).phases.values())


def test_a_control_that_fails_is_said_so(monkeypatch, toy, tmp_path):
    """The classes come one after the other, and the bench drifts."""
    trace = Oscilloscope.trace

    def drifting(self, secret, check):
        found = trace(self, secret, check)
        found.toggles[found.loop.start] += self.simulator.cycle // 100
        return found

    def in_turn(sizes, rng):
        return (kind for kind, size in enumerate(sizes) for _ in range(size))

    monkeypatch.setattr(Oscilloscope, "trace", drifting)
    assert hx.leakage(curve=TOY, traces=100).control_passed
    monkeypatch.setattr(assessment, "interleaved", in_turn)
    ran = hwsw("leakage", toy, "--traces", 100, "--out", tmp_path)
    assert ran.status == 1
    assert ran.out.startswith("The control failed")
    assert ran.err.startswith("hwsw: The control failed")


def test_a_core_that_goes_wrong_after_its_first_run_is_caught(monkeypatch, plain):
    drive = traces.drive

    def wrong(system, profile, job, simulator):
        is_first = not simulator.cycle
        outcome = drive(system, profile, job, simulator)
        return outcome if is_first else replace(outcome, outputs=outcome.outputs[::-1])

    assert plain.checked >= 12
    monkeypatch.setattr(traces, "drive", wrong)
    with pytest.raises(hx.CheckError, match="differs"):
        hx.leakage(curve=TOY, traces=100)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_traces(monkeypatch):
    trace, numbers, held = Oscilloscope.trace, count(), []

    def measuring(self, secret, check):
        if next(numbers) in (200, 600):
            gc.collect()
            sys._clear_type_cache()  # it keeps up to 4,096 names from `match`
            held.append(tracemalloc.get_traced_memory()[0])
        return trace(self, secret, check)

    monkeypatch.setattr(Oscilloscope, "trace", measuring)
    tracemalloc.start()
    try:
        found = hx.leakage(curve=TOY, traces=400)
    finally:
        tracemalloc.stop()
    # The 400 traces in between leave less behind than ten would take, at a byte for each sample.
    assert held[1] - held[0] < 10 * found.t.size


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["partition=group", "host=avr"],
            "shows it on the bus. The leakage test needs partition=full",
        ),
        (
            ["partition=field", "host=avr"],
            "with partition=field the host runs the loop over the key",
        ),
        (["partition=software", "host=avr"], "has no core to simulate"),
        (["--traces", 99], "traces=99 is not accepted. Accepted: a whole number from 100 to"),
        (["scalar_bits=1"], "scalar_bits=1 leaves only one key"),
        (["method=comb", "scalar_bits=2", "window_bits=2"], "too short for the loop to run"),
    ],
)
def test_what_cannot_be_tested_gets_one_line(arguments, message, toy, tmp_path):
    ran = hwsw("leakage", toy, *arguments, "--out", tmp_path / "new")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err
    assert not (tmp_path / "new").exists()
