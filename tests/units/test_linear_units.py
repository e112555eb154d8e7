"""The adder and the squarer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.adder import Adder
from hwsw_explore.units.squarer import Squarer
from tests.support.curves import fields
from tests.units import bench

each_unit = pytest.mark.parametrize("unit", [Adder, Squarer])


@each_unit
@settings(max_examples=30, deadline=None)
@given(
    field=fields(2, 70), latching=st.sampled_from([bench.BARE, bench.LATCHED]), seed=st.integers()
)
def test_agrees_with_the_field(unit, field, latching, seed):
    bench.check(unit(field), latching, seed=seed)


@pytest.mark.parametrize(
    "field",
    [bench.HIGH_TAP_63, bench.ALL_ONES_82, bench.GF163, bench.GF233, bench.GF571],
    ids=lambda field: field.m,
)
def test_squarer_is_right_on_a_whole_basis(field):
    bench.check(Squarer(field), bench.BARE, jobs=[(Kind.SQR, (1 << i,)) for i in range(field.m)])


@each_unit
def test_takes_no_compute_cycle(unit):
    (kind,) = unit(bench.GF83).operations
    assert unit(bench.GF83).compute_cycles(kind) == 0


@each_unit
def test_latching_costs_one_register(unit):
    assert bench.flip_flops(bench.build(unit(bench.GF83), bench.BARE)) == 0
    assert bench.flip_flops(bench.build(unit(bench.GF83), bench.LATCHED)) == 83
