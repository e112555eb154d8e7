"""A RAM with tri-state buses and a port for the host."""

import pyrtl
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.rtl.component import build_alone
from hwsw_explore.rtl.dual_port_ram import HostPortAccess
from tests.exporter.exports import export_small, icarus, run, small
from tests.support.designs import design_knobs
from tests.support.tools import require

ONE_PORT = {"storage": "ram", "read_ports": 1, "write_ports": 1, "access_cycles": 2}
ONE_PORT |= {"issue": "blocking", "pipeline": 0}
WIRED = ONE_PORT | {"interconnect": "bus", "host_port": True}
pytestmark = pytest.mark.filterwarnings("ignore::hwsw_explore.HwswWarning")


@pytest.mark.slow
@settings(max_examples=25)
@given(design_knobs(("full", "group", "field")), st.booleans(), st.integers(2, 3))
def test_the_wiring_changes_no_answer_and_no_cycle(knobs, bus, access_cycles):
    plain = knobs | ONE_PORT | {"interconnect": "multiplexers", "host_port": False}
    plain |= {"access_cycles": access_cycles}
    if plain["multiplier_kind"] in ("in-place", "umi2-alu"):
        plain["multiplier_kind"] = "msd"
    wired = plain | {"interconnect": "bus" if bus else "multiplexers", "host_port": True}
    try:
        before = hx.evaluate(plain)
    except hx.InfeasibleError:
        reject()
    after = hx.evaluate(wired)
    assert after.host_port
    assert (after.verified, after.cycles, after.raw) == (True, before.cycles, before.raw)


def test_the_host_stays_within_an_element():
    block, _, outputs = build_alone(HostPortAccess(bits=19, bus_width=8, chunk_bits=3))
    simulation, seen = pyrtl.Simulation(block=block, tracer=None), []
    for chunk in range(8):
        simulation.step({"in_chunk_0": chunk, "in_writes_0": 1, "in_word_0": 0xFF})
        seen.append([simulation.inspect(outputs[port]) for port in ("write", "word")])
    assert seen[:3] == [[1, 0xFF], [1, 0xFF], [1, 0b111]]
    assert not any(write for write, _ in seen[3:])


@pytest.mark.slow
@pytest.mark.parametrize(("target", "floats"), [("virtex-e", True), ("artix7", False)])
def test_only_a_target_with_buffers_gets_tristate_drivers(tmp_path, target, floats):
    require("iverilog", "verilator")
    knobs = WIRED | {"target": target, "bus_width": 4}
    folder = export_small(tmp_path, **knobs)
    assert ("'bz" in (folder / "coprocessor.v").read_text()) == floats
    assert icarus(folder) == f"PASS cycles={hx.evaluate(**small(tmp_path, **knobs)).cycles}\n"
    assert run(folder, "verilator", "--lint-only", "-Wall", "coprocessor.v") == ""


@pytest.mark.slow
@pytest.mark.parametrize(("target", "blocks"), [("virtex-e", 8), ("artix7", 8), ("virtex2", 4)])
def test_yosys_builds_what_is_priced(target, blocks):
    require("yosys")
    knobs = {"preset": "pontow2004/hecc-type3-1mul-d4", "target": target, "scalar_bits": 4}
    estimated, synthesised = hx.evaluate(knobs), hx.evaluate(knobs, synthesize=True)
    assert estimated.brams == synthesised.brams == blocks
    assert estimated.luts == pytest.approx(synthesised.luts, rel=0.07)


def test_the_host_port_says_what_it_needs():
    with pytest.warns(hx.HwswWarning, match="host_port has no effect: it needs storage=ram with"):
        result = hx.evaluate(curve="sect113r1", scalar_bits=4, storage="ram", host_port=True)
    assert result.host_port is None
