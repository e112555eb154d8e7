import gc
import tracemalloc

import pytest
from hypothesis import given, settings

import hwsw_explore as hx
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.evaluation.build import build
from hwsw_explore.rtl import component
from hwsw_explore.rtl.primitives import Delay
from hwsw_explore.rtl.top import generate
from tests.support.designs import design_knobs


@pytest.mark.slow
@settings(max_examples=settings.default.max_examples // 8)
@given(design_knobs(("full", "group", "field", "multiplier")))
def test_copied_components_are_those_that_pyrtl_builds(knobs):
    try:
        built = build(hx.Design(**knobs))
    except hx.InfeasibleError:
        return
    core, target = built.coprocessor, built.resolved.target
    block = generate(core)
    assert all(wire._block is block for net in block.logic for wire in (*net.args, *net.dests))
    copied = verilog_for(core, target, "")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(component, "_stencil", lambda *_: None)
        assert verilog_for(core, target, "") == copied


@pytest.mark.slow
def test_large_components_do_not_pile_up_in_memory(monkeypatch):
    monkeypatch.setattr(component, "_MOST_CACHED_NETS", 500)

    def bytes_held_after(lengths):
        for cycles in lengths:
            core = component.Composition()
            core.add("pipeline", Delay(8, cycles), "stage", value=0)
            core.elaborate()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        one, many = bytes_held_after([600]), bytes_held_after(range(601, 610))
    finally:
        tracemalloc.stop()
    assert many < 2 * one
