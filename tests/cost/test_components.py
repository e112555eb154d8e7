"""Area and clock follow from the components as they are built and connected."""

from dataclasses import dataclass, replace

import pyrtl
import pytest

from hwsw_explore.cost.estimate import estimate, itemize_core, price_list
from hwsw_explore.cost.mapping import Mapped
from hwsw_explore.cost.target import Factors
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.errors import CheckError
from hwsw_explore.netlist.expand import expand
from hwsw_explore.rtl import storage
from hwsw_explore.rtl.bus_slave import BusSlave
from hwsw_explore.rtl.component import Component, Composition
from hwsw_explore.rtl.functional_unit import FunctionalUnit
from hwsw_explore.rtl.primitives import Delay, Multiplexer
from hwsw_explore.rtl.ram import RamArray
from hwsw_explore.rtl.top import generate
from tests.cost.support import coprocessor

each_target = pytest.mark.parametrize(
    "target", [*map(load_target, ("virtex2", "artix7", "asic"))], ids=lambda target: target.name
)


@pytest.fixture
def change(monkeypatch):
    """Changes a generator. Prices are remembered, so they are forgotten before and after."""

    def patch(*arguments):
        monkeypatch.setattr(*arguments)
        price_list.cache_clear()

    yield patch
    price_list.cache_clear()


def with_logic_behind(component, port):
    """The component's `build`, with an adder behind one output."""
    build = component.build

    def longer(self, name, **ports):
        outputs = build(self, name, **ports)
        value = outputs[port]
        return {**outputs, port: (value + pyrtl.concat(value[0], value[1:]))[: len(value)]}

    return longer


def areas(cost):
    return {line.name: line.area for line in cost.breakdown}


@each_target
def test_hardware_added_on_the_critical_path_costs_area_and_time(target, change):
    design = coprocessor(digit=13)
    before = estimate(design, target)
    assert "multiplier0 > write-back" in before.critical_path
    change(FunctionalUnit, "build", with_logic_behind(FunctionalUnit, "result"))
    after = estimate(design, target)
    assert areas(after)["multiplier0"] > areas(before)["multiplier0"]
    assert after.fmax_mhz < before.fmax_mhz


@each_target
def test_hardware_added_beside_the_critical_path_costs_only_area(target, change):
    design = coprocessor(digit=13)
    before = estimate(design, target)
    change(BusSlave, "build", with_logic_behind(BusSlave, "data"))
    after = estimate(design, target)
    assert {name for name, area in areas(after).items() if area != areas(before)[name]} == {
        "bus slave"
    }
    assert after.area > before.area
    assert (after.fmax_mhz, after.critical_path) == (before.fmax_mhz, before.critical_path)


@each_target
def test_a_register_stage_changes_the_hardware_and_its_price_with_one_edit(target, change):
    design, multiplex, stages = coprocessor(digit=13), storage.multiplex, []
    before, plain = estimate(design, target), generate(design)

    def registered(core, line, bits, *rest):
        value = multiplex(core, line, bits, *rest)
        if not line.endswith("operands"):
            return value
        stages.append(bits)
        return core.add(line, Delay(bits, 1), f"stage{len(stages)}", value=value)["out"]

    change(storage, "multiplex", registered)
    after, added = estimate(design, target), sum(stages)
    built = [sum(map(len, b.wirevector_subset(pyrtl.Register))) for b in (plain, generate(design))]
    assert after.ffs - before.ffs == built[1] - built[0] == added > 0
    assert after.fmax_mhz > before.fmax_mhz
    assert "control" not in after.critical_path


@each_target
@pytest.mark.parametrize(
    "knobs",
    [
        {"multipliers": 2, "method": "naf"},
        {"inverters": 1, "latch_cycles": 2, "latch_overlap": True},
        {"partition": "field", "host": "8051"},
    ],
    ids=str,
)
def test_the_components_add_up_to_the_flat_netlist(knobs, target):
    design = coprocessor(m=23, control="hardwired", **knobs)
    circuit = expand(generate(design), control_pins=target.name != "asic")
    state = [signal for each in circuit.flip_flops for signal in (each.data, *each.pins)]
    flat = Mapped(circuit.nodes, [*state, *circuit.outputs], target).size
    cost = estimate(design, replace(target, factors=Factors(1, 1, 1, 1, 1)))
    logic = cost.luts or cost.area_ge - cost.ffs * target.technology.flip_flop_ge
    assert logic == pytest.approx(flat, rel=0.1)


@dataclass(frozen=True)
class Parity(Component):
    bits: int

    def inputs(self):
        return {"value": self.bits}

    def build(self, name, value):
        return {"out": pyrtl.xor_all_bits(value)}


def test_the_clock_is_the_longest_path_through_the_connections():
    """Four-input tables take the parity of 16 bits in two levels."""
    target, core = load_target("virtex2"), Composition()
    source = core.add("source", Delay(16, 1), "source")
    short = core.add("short", Parity(4), value=core.add("other", Delay(4, 1), value=0)["out"])
    long = core.add("long", Parity(16), value=source["out"])
    choice = core.add("choice", Multiplexer(1, (None, None)), index=0)
    choice.connect(wires=[short["out"], long["out"]])
    source.connect(value=core.add("sink", Delay(1, 1), "sink", value=choice["out"])["out"])
    _, path = itemize_core(core, target)
    assert path.name == "source > long > choice > sink"
    assert path.ns == pytest.approx(target.delays.register + 3 * target.delays.level)


def test_a_loop_without_a_register_is_refused():
    core = Composition()
    first = core.add("first", Parity(2))
    first.connect(value=core.add("second", Parity(2), value=first["out"])["out"])
    with pytest.raises(CheckError, match="'out' leads back to earlier logic without a register"):
        itemize_core(core, load_target("asic"))


def test_a_second_memory_on_one_line_is_not_free():
    def line(*names):
        core = Composition()
        for name in names:
            core.add("RAM", RamArray(16, 12, reads=1, writes=1), name)
            core.instances[-1].connect(**{port: [0] for port in RamArray(16, 12, 1, 1).inputs()})
        (item,), _ = itemize_core(core, load_target("artix7"))
        return item

    assert line("first", "second").ram_luts == 2 * line("first").ram_luts > 0
