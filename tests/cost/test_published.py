import pytest

from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.power import power_uw
from hwsw_explore.cost.target_file import load_target
from tests.benchmarks import cost_published as published
from tests.cost.support import coprocessor


@pytest.mark.parametrize("digit", published.WOLLINGER)
def test_wollingers_multipliers(digit):
    slices, mhz = published.WOLLINGER[digit]
    cost = published.lone_multiplier(published.GF89, digit, load_target("virtex2"))
    assert cost.slices == pytest.approx(slices, rel=0.15)
    assert cost.fmax_mhz == pytest.approx(mhz, rel=0.25)


def test_the_power_is_still_calibrated_on_fans_processor():
    result = published.predicted(published.FAN_TYPE_2)
    assert result.power_uw == pytest.approx(published.FAN_MICROWATTS, rel=0.05)


def test_power_has_a_part_for_leakage_clock_and_activity():
    design, asic = coprocessor(), load_target("asic")
    cost = estimate(design, asic)

    def power(active, mhz):
        return power_uw(design, asic, cost, {"multiplier0": active}, 100, mhz)

    leakage = cost.area * asic.energy.leakage_nw / 1000
    assert power(100, 0) == pytest.approx(leakage)
    assert leakage < power(0, 1) < power(50, 1) < power(100, 1)
    assert power(50, 10) - leakage == pytest.approx(10 * (power(50, 1) - leakage))


def test_an_fpga_has_no_power_figure():
    design, artix = coprocessor(), load_target("artix7")
    assert power_uw(design, artix, estimate(design, artix), {}, 100, 1.0) is None
