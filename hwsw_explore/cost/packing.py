"""The pipeline registers that Yosys's default script for Xilinx takes out of the flip-flops."""

from collections import Counter
from math import ceil
from typing import NamedTuple

from hwsw_explore.netlist.expand import Circuit
from hwsw_explore.netlist.gates import PINS
from hwsw_explore.netlist.lut_cover import live_gates

_SHORTEST_SHIFT, _LONGEST_SHIFT = 3, 32
# A DSP48E1 has two registers before each factor, and two behind the product.
_DSP_STAGES = 2


class Packed(NamedTuple):
    """The flip-flops that are left, and the look-up tables that serve as shift registers."""

    flip_flops: int
    shift_luts: int


def pack_registers(circuit: Circuit) -> Packed:
    """Move flip-flops into the DSP blocks beside them, and make shift registers of long chains."""
    nodes = circuit.nodes
    state = [signal for each in circuit.flip_flops for signal in (each.data, *each.pins)]
    live, readers = live_gates(nodes, [*state, *circuit.outputs])
    in_dsps = Counter(nodes[number][1] >> 1 for number in live if nodes[number][0] == PINS)

    # Each flip-flop that only passes its value on to another, with the same enable.
    by_output = {each.output: each for each in circuit.flip_flops}
    before = {
        each.output: earlier
        for each in circuit.flip_flops
        if (earlier := by_output.get(each.data))
        and readers[earlier.output >> 1] == 1
        and earlier.pins == each.pins
    }
    flip_flops = shift_luts = 0
    for output in by_output.keys() - {each.output for each in before.values()}:
        first, length = by_output[output], 1
        while first.output in before:
            first, length = before[first.output], length + 1
        from_dsp = nodes[first.data >> 1][0] == PINS and readers[first.data >> 1] == 1
        to_dsp = in_dsps[output >> 1] == readers[output >> 1]
        length = max(0, length - _DSP_STAGES * (from_dsp + to_dsp))
        if length >= _SHORTEST_SHIFT:
            shift_luts += ceil(length / _LONGEST_SHIFT)
        else:
            flip_flops += length
    return Packed(flip_flops, shift_luts)
