"""Where a result's cycles, area and clock go."""

import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.overview import overview


def lines_of(result):
    return dict(overview(result.row(), result.cycle_shares, result.breakdown, result.critical_path))


@pytest.mark.parametrize(
    ("partition", "phases"),
    [
        ("software", {"host"}),
        ("field", {"host", "bus", "coprocessor"}),
        ("group", {"host", "bus", "prologue", "loop", "epilogue"}),
        ("full", {"host", "bus", "prologue", "loop", "epilogue"}),
    ],
)
def test_the_shares_add_up_to_the_simulated_cycles(partition, phases):
    result = hx.evaluate(curve="sect113r1", scalar_bits=9, host="arm7tdmi", partition=partition)
    assert result.verified
    assert sum(each.cycles for each in result.cycle_shares) == result.cycles
    assert {each.phase for each in result.cycle_shares} == phases


def test_the_ladder_runs_once_for_each_bit_and_inverts_at_the_end():
    result = hx.evaluate(curve="sect113r1", scalar_bits=20, clock_mhz=50)
    lines = lines_of(result)
    # Six products of ceil(113 / 16) cycles in each step.
    assert f"step {20 * 6 * 8} (20 runs), finish " in lines["blocks"]
    assert lines["blocks"].endswith(" (1 inversion)")
    assert f"loop {960 / result.cycles:.1%}" in lines["cycles"]
    assert lines["bottleneck"].startswith("multiplier; ")
    assert lines["largest"].startswith(f"multiplier0 {result.breakdown[0].area:,}, ")
    assert lines["clock"] == f"fixed at 50 MHz; fmax is {result.fmax_mhz} MHz, estimated"


def test_affine_formulae_invert_in_the_loop():
    result = hx.evaluate(curve="sect113r1", scalar_bits=9, formulas="ec-affine", method="binary")
    assert lines_of(result)["blocks"].count("runs, 1 inversion each)") == 2


def test_an_addition_beside_a_doubling_has_both_inversions():
    result = hx.evaluate(curve="sect113r1", scalar_bits=9, formulas="ec-affine", method="binary-rl")
    assert {each.name: each.inversions for each in result.cycle_shares}["add_and_double"] == 2
