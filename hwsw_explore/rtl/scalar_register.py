"""A register that the host writes, and that a run shifts out."""

from typing import NamedTuple

from pyrtl import WireVector, concat_list

from hwsw_explore.netlist.kept import KeptRegister
from hwsw_explore.rtl.host_access import chunks, shared
from hwsw_explore.rtl.one_hot import LANE_BITS


class Shifter(NamedTuple):
    """The enables of the scalar's register, whose `head` holds the next digit.

    The head `shifts` at once. The rest may lie across the chip, and follows `lag` cycles later.
    """

    shifts: WireVector
    strobes: WireVector
    data: WireVector
    lag: int

    def next_value(
        self, old: WireVector, shifted: WireVector, head: range, at_once: WireVector | None = None
    ) -> WireVector:
        """The register's next value. All of it takes `shifted` while `at_once` is high."""

        def enabled(shifts: WireVector) -> WireVector:
            return shifts if at_once is None else shifts | at_once

        prompt = shared(old, enabled(self.shifts), shifted, self.strobes, self.data)
        if not self.lag:
            return prompt
        width, lanes = len(self.data), []
        step = chunks(LANE_BITS, width)
        for first in range(0, len(self.strobes), step):
            copy = KeptRegister(1, f"scalar_lane{first // step}", reset_value=0)
            copy.next <<= self.shifts
            bits = slice(first * width, (first + step) * width)
            strobes = self.strobes[first : first + step]
            lanes.append(shared(old[bits], enabled(copy), shifted[bits], strobes, self.data))
        rest = concat_list(lanes)
        pieces = (rest, range(head.start)), (prompt, head), (rest, range(head.stop, len(old)))
        return concat_list([value[bits.start : bits.stop] for value, bits in pieces if bits])
