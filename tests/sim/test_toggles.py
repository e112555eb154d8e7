"""Toggle counts, against counts by hand and against the waveform of PyRTL's own simulator."""

from io import BytesIO

import numpy as np
import pyrtl
import pytest
from vcd.reader import TokenKind, tokenize

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.host.driver import drive
from hwsw_explore.netlist.order import read_netlist
from hwsw_explore.netlist.tags import TaggedBlock
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.interpreted import InterpretedSimulator
from hwsw_explore.sim.toggles import ToggleSimulator, probed_wires

ONES = (1 << 130) - 1


def two_components():
    block = TaggedBlock()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        with block.component("front"):
            held = pyrtl.Register(130, "held")
            held.next <<= pyrtl.Input(130, "data")
            inside, crossing = pyrtl.WireVector(130, "inside"), pyrtl.WireVector(3, "crossing")
            inside <<= ~held
            crossing <<= ~inside[:3]
        with block.component("back"):
            rom = pyrtl.RomBlock(8, 2, [0, 1, 3, 255], asynchronous=True)
            out = pyrtl.Output(1, "out")
            out <<= rom[crossing[:2]][0]
    return block


@pytest.mark.parametrize("expected_cycles", [0, 10**6])
def test_registers_pins_ports_and_crossing_wires_count_and_inner_wires_do_not(expected_cycles):
    simulator = ToggleSimulator(two_components(), expected_cycles)
    simulator.step()
    simulator.drive(data=ONES)
    assert simulator.run_until("out", 9)
    simulator.step()
    assert simulator.components == ("front", "back")
    # The pin; then the register and the crossing wire, and the ROM's address, its data and a pin.
    assert simulator.take_toggles().tolist() == [[0, 0], [130, 0], [130 + 3, 2 + 8 + 1], [0, 0]]
    simulator.drive(data=ONES - 1)
    simulator.step(2)
    assert simulator.take_toggles().tolist() == [[1, 0], [1 + 1, 1 + 6]]
    assert len(simulator.take_toggles()) == 0


def toggles_in(vcd, columns, cycles):
    """The bits that change in each cycle of a waveform, among each column's wires."""
    counts, column_of, values, cycle = np.zeros((cycles, len(columns)), int), {}, {}, 0
    by_name = {name: column for column, names in enumerate(columns) for name in names}
    for token in tokenize(BytesIO(vcd.encode())):
        if token.kind is TokenKind.VAR and token.data.reference in by_name:
            column_of[token.data.id_code] = by_name[token.data.reference]
        elif token.kind is TokenKind.CHANGE_TIME:
            cycle = token.data // 10
        elif token.kind in (TokenKind.CHANGE_SCALAR, TokenKind.CHANGE_VECTOR):
            code, value = token.data.id_code, int(token.data.value)
            if code in column_of:
                counts[cycle, column_of[code]] += (value ^ values.get(code, 0)).bit_count()
                values[code] = value
    assert len(column_of) == len(by_name)
    return counts


@pytest.mark.parametrize("knobs", [{}, {"storage": "ram", "pipeline": 3, "control": "ram"}])
def test_a_whole_core_toggles_as_its_waveform_does(knobs):
    curve = hx.curve(polynomial="x^7 + x + 1", a=1, b=1)
    design = hx.Design(curve=curve, digit=4, **knobs)
    built = build(design)
    block = generate(built.coprocessor)
    probed = probed_wires(block, read_netlist(block))
    wires = [wire for each in probed.values() for wire in each]
    assert {id(each) for each in block.wirevector_subset(pyrtl.Register)} < set(map(id, wires))
    for number, wire in enumerate(wires):
        if not isinstance(wire, pyrtl.Input | pyrtl.Output):
            wire.name = f"probe{number}"

    counting, recording = ToggleSimulator(block, 10**6), InterpretedSimulator(block, record=True)
    for simulator in (counting, recording):
        drive(built.system, built.resolved.profile, built.job(45, curve.base), simulator)
    names = [[wire.name for wire in each] for each in probed.values()]
    expected = toggles_in(recording.vcd(), names, recording.cycle)
    assert np.array_equal(counting.take_toggles(), expected)
    assert expected.any(axis=0).all()
    lines = {line.name for line in hx.evaluate(design).breakdown}
    assert set(counting.components) == lines
