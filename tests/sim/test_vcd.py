import pyrtl
import pytest

from hwsw_explore.errors import HwswError
from hwsw_explore.sim.interpreted import InterpretedSimulator
from hwsw_explore.sim.vcd import Waveform
from tests.sim.blocks import counter, new_block, output

EXPECTED = """\
$timescale 1 ns $end
$scope module top $end
$var wire 1 ! clk $end
$var wire 1 " full $end
$var wire 2 # stride [1:0] $end
$var wire 3 $ sum [2:0] $end
$var wire 2 % total [1:0] $end
$upscope $end
$enddefinitions $end
#0
$dumpvars
1!
0"
b10 #
b11 $
b1 %
$end
#5
0!
#10
1!
1"
b0 #
b11 %
#15
0!
#20
1!
#25
0!
#30
"""


def test_dump_holds_the_changes_of_ports_and_named_wires():
    with new_block() as block:
        total = pyrtl.Register(2, "total", reset_value=1)
        result = total + pyrtl.Input(2, "stride")
        result.name = "sum"
        total.next <<= result
        output("full", total == 3)
    wires = len(block.wirevector_set)
    sim = InterpretedSimulator(block, record=True)
    sim.drive(stride=2)
    sim.step()
    sim.drive(stride=0)
    sim.run_until("full", 5)
    sim.step()
    assert sim.vcd() == EXPECTED
    assert len(block.wirevector_set) == wires


def test_names_and_codes_are_legal_and_distinct():
    names = ["a b", "a_b", "clk", *(f"w[{i}]" for i in range(200))]
    lines = Waveform(dict.fromkeys(names, 1)).vcd().splitlines()
    variables = [line.split() for line in lines if line.startswith("$var")]
    assert [fields[4] for fields in variables[:5]] == ["clk_", "a_b_", "a_b", "clk", "w_0_"]
    assert len({fields[3] for fields in variables}) == len(names) + 1


def test_no_dump_without_recording():
    with pytest.raises(HwswError, match="record=True"):
        InterpretedSimulator(counter()).vcd()
