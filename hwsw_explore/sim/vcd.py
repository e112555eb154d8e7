"""Waveforms in the Value Change Dump (VCD) format."""

import re
from collections.abc import Mapping, Sequence
from io import StringIO

from vcd import VCDWriter

_PERIOD_NS = 10


class Waveform:
    """The values of some wires over time, with a clock. Cycle n starts at 10 n nanoseconds."""

    def __init__(self, widths: Mapping[str, int]) -> None:
        self._text = StringIO()
        self._writer = VCDWriter(self._text, timescale="1 ns", date="")
        *names, clock = _identifiers([*widths, "clk"])
        self._clock = self._writer.register_var("top", clock, "wire", 1)
        self._variables = [
            self._writer.register_var(
                "top", name + f" [{width - 1}:0]" * (width > 1), "wire", width
            )
            for name, width in zip(names, widths.values(), strict=True)
        ]
        self._time_ns = 0

    def add_cycle(self, values: Sequence[int]) -> None:
        """Record the next cycle's values, given in the order of `widths`."""
        change, start = self._writer.change, self._time_ns
        change(self._clock, start, 1)
        for variable, value in zip(self._variables, values, strict=True):
            if value != variable.value:  # most are unchanged, and the call is slow
                change(variable, start, value)
        change(self._clock, start + _PERIOD_NS // 2, 0)
        self._time_ns += _PERIOD_NS

    def vcd(self) -> str:
        """The dump of the cycles so far."""
        self._writer.flush(self._time_ns)
        return self._text.getvalue()


def _identifiers(names: Sequence[str]) -> list[str]:
    """Distinct names without the spaces and brackets that a viewer would take for syntax."""
    legal: dict[str, None] = {}
    for name in names:
        identifier = re.sub(r"\W", "_", name, flags=re.ASCII)
        while identifier in legal or (identifier != name and identifier in names):
            identifier += "_"
        legal[identifier] = None
    return list(legal)
