"""Which changes may be suggested: none that alters the job or gives up a protection."""

import pytest

import hwsw_explore as hx
from hwsw_explore.design.design import KNOBS
from hwsw_explore.design.resolve import resolve
from hwsw_explore.evaluation.evaluate import Options, evaluate_resolved
from hwsw_explore.explanations.neighbours import Neighbours, edit_of
from hwsw_explore.explanations.trials import first_edits

STATE_THE_JOB = {
    *("preset", "curve", "constants", "output", "scalar_bits", "scalar_weight"),
    *("target", "host", "bus", "bus_cycles", "clock_mhz", "host_mhz"),
    *("validation", "fixed_length", "recoding", "operation", "blinding", "random_z"),
}


def knobs_of(text):
    return dict(pair.split("=") for pair in text.split())


def around(text):
    design = hx.Design(curve="sect113r1", **knobs_of(text))
    return Neighbours(design, evaluate_resolved(resolve(design), Options(), simulate=False))


def is_allowed(design, change):
    neighbours = around(design)
    resolved = neighbours.admit(edit_of(knobs_of(change)))
    return bool(resolved and neighbours.evaluate(resolved))


def test_every_knob_but_those_of_the_job_is_tried():
    edits = list(first_edits(around("storage=ram")))
    neighbours = around("")
    assert {knob for knob in KNOBS if not neighbours.values(knob)} == STATE_THE_JOB
    idle = {"stages", "latch_overlap", "chain", "forwarding", "host_port"}
    idle |= {"inverter_kind", "inverter_digit", "limb", "lazy", "adder_stages", "window_bits"}
    idle |= {"order_digit"}
    assert {knob for ((knob, _),) in edits} == set(KNOBS) - STATE_THE_JOB - idle
    assert (("scheduler", "exact"),) not in edits


def test_a_comb_and_a_method_that_takes_a_point_never_stand_in_for_each_other():
    def tried(design, knob):
        return {value for ((name, value),) in first_edits(around(design)) if name == knob}

    assert tried("", "method") == {"binary", "binary-rl", "naf", "tnaf", "window"}
    assert tried("method=comb", "method") == set()
    assert tried("method=comb", "window_bits") == {2, 3, 5, 8}
    assert tried("method=window window_bits=4", "window_bits") == {2, 3, 5, 6}


@pytest.mark.parametrize(
    ("design", "change"),
    [
        ("", "method=naf"),
        ("", "formulas=common-z-ladder"),
        ("", "control=ram"),
        ("host=arm7tdmi", "partition=group"),
        ("host=arm7tdmi partition=software", "partition=field"),
        ("fixed_length=false recoding=host", "method=binary"),
        ("host=arm7tdmi partition=field", "partition=software"),
        ("output=x", "method=window"),
        ("output=projective", "method=window"),
    ],
)
def test_a_feasible_change_that_loses_something_is_left_out(design, change):
    changed = hx.Design(curve="sect113r1", **knobs_of(f"{design} {change}"))
    assert evaluate_resolved(resolve(changed), Options(), simulate=False).status == "ok"
    assert not is_allowed(design, change)


@pytest.mark.parametrize(
    ("design", "change"),
    [
        ("", "method=window"),
        ("method=binary", "method=naf"),
        ("method=naf", "method=ladder"),
        ("fixed_length=false", "formulas=common-z-ladder"),
        ("host=arm7tdmi partition=field", "partition=group"),
        ("host=arm7tdmi partition=software", "partition=full"),
        ("control=ram", "control=rom"),
    ],
)
def test_a_change_that_loses_nothing_is_allowed(design, change):
    assert is_allowed(design, change)
