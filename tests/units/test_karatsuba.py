import pytest

from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.karatsuba import KaratsubaMultiplier
from tests.support.curves import next_field
from tests.units import bench


@pytest.mark.parametrize("latching", bench.LATCHINGS, ids=str)
@pytest.mark.parametrize("stages", [1, 2, 3, 4, 7])
def test_pipelined_products(stages, latching):
    for field in (next_field(5), next_field(25), bench.HIGH_TAP_63):
        bench.check(KaratsubaMultiplier(field, stages), latching, seed=stages)


@pytest.mark.parametrize("field", [bench.ALL_ONES_82, bench.GF163], ids=lambda field: field.m)
def test_several_halvings(field):
    bench.check(KaratsubaMultiplier(field, 3), bench.BARE)


def test_one_stage_has_no_registers():
    block = bench.build(KaratsubaMultiplier(bench.GF83, 1), bench.BARE, (Kind.MUL,))
    assert bench.flip_flops(block) == 0
