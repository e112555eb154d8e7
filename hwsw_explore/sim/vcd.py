"""Waveforms: a record of value changes, and its text as a Value Change Dump."""

import re
from collections.abc import Mapping, Sequence

_HALF_PERIOD_NS = 5
_FIRST_CODE, _CODES = ord("!"), 94  # VCD identifiers are written in printable ASCII


class Waveform:
    """The values of some wires over time. Only changes are kept."""

    def __init__(self, widths: Mapping[str, int]) -> None:
        self._widths = dict(widths)
        self._last: Sequence[int | None] = [None] * len(widths)
        # For each cycle, wire number and value in turn: pairs would take four times the memory.
        self._changes: list[tuple[int, ...]] = []

    def add_cycle(self, values: Sequence[int]) -> None:
        """Record the next cycle's values, given in the order of `widths`."""
        changes: list[int] = []
        if values != self._last:
            for number, (old, new) in enumerate(zip(self._last, values, strict=True)):
                if old != new:
                    changes += number, new
            self._last = values
        self._changes.append(tuple(changes))

    def vcd(self) -> str:
        """The dump. Cycle n starts with the clock's rising edge at 10 n nanoseconds."""
        widths = list(self._widths.values())
        clock, *codes = (_code(number) for number in range(len(widths) + 1))
        *names, clock_name = _identifiers([*self._widths, "clk"])
        parts = ["$timescale 1ns $end\n$scope module top $end\n"]
        parts.append(f"$var wire 1 {clock} {clock_name} $end\n")
        for width, code, name in zip(widths, codes, names, strict=True):
            bits = f" [{width - 1}:0]" if width > 1 else ""
            parts.append(f"$var wire {width} {code} {name}{bits} $end\n")
        parts.append("$upscope $end\n$enddefinitions $end\n")

        for cycle, changes in enumerate(self._changes):
            values = f"1{clock}\n" + "".join(
                f"b{value:b} {codes[number]}\n"
                if widths[number] > 1
                else f"{value}{codes[number]}\n"
                for number, value in zip(changes[::2], changes[1::2], strict=True)
            )
            if cycle == 0:
                values = f"$dumpvars\n{values}$end\n"
            start = 2 * _HALF_PERIOD_NS * cycle
            parts.append(f"#{start}\n{values}#{start + _HALF_PERIOD_NS}\n0{clock}\n")
        parts.append(f"#{2 * _HALF_PERIOD_NS * len(self._changes)}\n")
        return "".join(parts)


def _code(number: int) -> str:
    code = chr(_FIRST_CODE + number % _CODES)
    while number := number // _CODES:
        code += chr(_FIRST_CODE + number % _CODES)
    return code


def _identifiers(names: Sequence[str]) -> list[str]:
    """Distinct names without the spaces and brackets that a viewer would take for syntax."""
    legal: dict[str, None] = {}
    for name in names:
        identifier = re.sub(r"\W", "_", name, flags=re.ASCII)
        while identifier in legal or (identifier != name and identifier in names):
            identifier += "_"
        legal[identifier] = None
    return list(legal)
