import pickle
import subprocess
import sys

import pyrtl
import pytest

from hwsw_explore.cost.estimate import estimate, itemize
from hwsw_explore.cost.target_file import load_target, target_names
from hwsw_explore.errors import DesignError
from hwsw_explore.netlist.ram import depth_of
from hwsw_explore.rtl.groups import group_of
from hwsw_explore.rtl.top import generate
from tests.cost.support import coprocessor

ARTIX, VIRTEX2, ASIC = map(load_target, ("artix7", "virtex2", "asic"))
DESIGNS = {
    "default": {},
    "ram": {"storage": "ram", "access_cycles": 2, "issue": "blocking", "issue_cycles": 2},
    "uploaded": {"control": "ram", "latch_cycles": 2, "latch_overlap": True, "method": "naf"},
    "umi": {"multiplier_kind": "umi1", "mac": True, "control": "hardwired", "multipliers": 2},
    "multiplier": {"partition": "multiplier", "host": "arm7tdmi"},
    "field": {"partition": "field", "host": "avr", "storage": "ram"},
    "bundles": {"partition": "field", "host": "8051", "multipliers": 2, "issue": "blocking"},
    "group": {"partition": "group", "host": "8051"},
}


def test_targets_load_by_any_spelling():
    assert target_names() == ("artix7", "asic", "ecp5", "virtex-e", "virtex2", "virtex4")
    assert load_target("Virtex_E").name == "virtex-e"
    with pytest.raises(DesignError, match=r"unknown target 'artix8'\. Did you mean 'artix7'"):
        load_target("artix8")


def test_targets_load_without_pyrtl():
    code = "import sys, hwsw_explore.cost.target; sys.exit('pyrtl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("target", target_names())
@pytest.mark.parametrize("name", DESIGNS)
def test_the_breakdown_adds_up(name, target):
    cost = estimate(coprocessor(**DESIGNS[name]), load_target(target))
    parts = cost.breakdown
    assert {part.group for part in parts} <= {"units", "storage", "multiplexers", "control", "bus"}
    assert len({part.name for part in parts}) == len(parts)
    assert min(part.area for part in parts) >= 0
    assert (cost.area, cost.ffs) == (sum(p.area for p in parts), sum(p.ffs for p in parts))
    if target == "asic":
        assert (cost.luts, cost.slices, cost.brams, cost.area_ge) == (None, None, None, cost.area)
    else:
        assert (cost.luts, cost.area_ge) == (sum(part.luts for part in parts), None)
    assert pickle.loads(pickle.dumps(cost)) == cost


@pytest.mark.parametrize("name", DESIGNS)
def test_every_net_is_tagged_with_its_line_of_the_breakdown(name):
    design = coprocessor(**DESIGNS[name])
    block, (items, _) = generate(design), itemize(design, ASIC)
    assert set(block.component_of) == block.logic
    tagged = {(name, group_of(name)) for name in block.component_of.values()}
    assert tagged <= {(item.name, item.group) for item in items}


@pytest.mark.parametrize("name", DESIGNS)
def test_flip_flops_follow_the_generator(name):
    design = coprocessor(m=41, **DESIGNS[name])
    block = generate(design)
    memories = {net.op_param[1] for net in block.logic_subset("@")}
    declared = sum(map(len, block.wirevector_subset(pyrtl.Register)))
    declared += sum(memory.bitwidth * depth_of(memory) for memory in memories)
    # Synthesis drops the few that are constant or equal, and so does the estimate.
    assert 0.96 * declared <= estimate(design, ASIC).ffs <= declared


@pytest.mark.parametrize("target", [ARTIX, VIRTEX2, ASIC], ids=lambda target: target.name)
@pytest.mark.parametrize(
    ("faster", "slower"),
    [
        ({"digit": 2}, {"digit": 41}),
        ({"inverters": 1, "inverter_digit": 1}, {"inverters": 1, "inverter_digit": 8}),
        ({"digit": 16, "latch_cycles": 2}, {"digit": 16, "latch_cycles": 0}),
        ({"digit": 16, "control": "hardwired"}, {"digit": 16, "control": "ram"}),
    ],
    ids=["digit", "unrolling", "latching", "multiplexers"],
)
def test_the_clock_answers_to_the_design(faster, slower, target):
    first, second = (estimate(coprocessor(m=41, **knobs), target) for knobs in (faster, slower))
    assert first.fmax_mhz > second.fmax_mhz


def test_the_critical_path_names_its_unit():
    design = coprocessor(inverters=1, inverter_digit=12, latch_cycles=2)
    assert "inverter0" in estimate(design, ARTIX).critical_path
    assert estimate(coprocessor(m=41, digit=41), ARTIX).critical_path.endswith(
        "multiplier0 operands > multiplier0 > write-back > registers"
    )


@pytest.mark.parametrize(
    ("target", "knobs", "form"),
    [
        (ARTIX, {"storage": "registers"}, "flip-flops"),
        (ARTIX, {"storage": "ram", "access_cycles": 2}, "LUT RAM"),
        (ARTIX, {"storage": "ram", "write_ports": 2, "read_ports": 4}, "flip-flops"),
        (VIRTEX2, {"storage": "ram", "access_cycles": 1}, "LUT RAM"),
        (VIRTEX2, {"storage": "ram", "access_cycles": 2}, "block RAM"),
    ],
)
def test_no_form_of_storage_is_free(target, knobs, form):
    design = coprocessor(curve="g2-f1f0-81", control="hardwired", multipliers=2, **knobs)
    cost = estimate(design, target)
    (storage,) = (part for part in cost.breakdown if part.group == "storage")
    in_flip_flops = storage.ffs >= design.datapath.registers * 81
    assert form == ("block RAM" if cost.brams else "flip-flops" if in_flip_flops else "LUT RAM")
    assert storage.area > 81
