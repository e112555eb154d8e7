import pytest
from hypothesis import given, settings

import hwsw_explore as hx
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.evaluation.build import build
from hwsw_explore.rtl import component
from hwsw_explore.rtl.top import generate
from tests.support.designs import design_knobs


@settings(max_examples=25)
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
