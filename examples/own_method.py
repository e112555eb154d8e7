"""A recoding of your own. Try it beside the built-in ones:

hwsw sweep curve=B-163 method=naf,examples/own_method.py:MutualOpposite window_bits=2..4
"""

from dataclasses import dataclass

import hwsw_explore as hx


@dataclass(frozen=True)
class MutualOpposite(hx.Method):
    """A sliding window on the mutual opposite form (wMOF), after Okeya et al. 2004.

    Place i of that form holds bit i - 1 minus bit i. Its windows are as sparse as those of a NAF,
    but are found from the top down, so the core need not rewrite the scalar first.
    """

    window_bits: int = 3

    def recoder(self):
        width = self.window_bits

        def step(waiting, seen):
            """From the digits that wait and the width + 1 bits in view, this place's digit."""
            if not waiting and seen >> width - 1 in (0b01, 0b10):
                value = seen % (1 << width) - (seen >> 1)
                zeros = (value & -value).bit_length() - 1
                waiting = (0,) * (width - 1 - zeros) + (value >> zeros,) + (0,) * zeros
            return (waiting[0], waiting[1:]) if waiting else (0, ())

        return hx.Recoder.signed(step, self.scalar_bits, lookahead=width, start=())
