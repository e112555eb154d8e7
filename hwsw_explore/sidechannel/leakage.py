"""The record that `leakage` returns, and how it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from tabulate import tabulate

from hwsw_explore.sidechannel.phases import KEY, LOOP, RESULT
from hwsw_explore.sidechannel.welch import Values


class Peak(NamedTuple):
    """The largest |t| of a component in a phase, its cycle, and how many cycles leak."""

    component: str
    leaks: bool
    max_t: float
    cycle: int
    leaking_cycles: int


class TracePhase(NamedTuple):
    """The cycles from `start` to before `stop`, and each component's peak, the highest first."""

    start: int
    stop: int
    leaks: bool
    max_t: float
    components: tuple[Peak, ...]


@dataclass(frozen=True, repr=False, eq=False)
class Leakage:
    """The outcome of a fixed-against-random test.

    Attributes:
        traces: Those of the two classes together. The control takes half as many more.
        threshold: The |t| above which a sample leaks.
        constant_time: Whether every key takes the same cycles.
        shortest, longest: The cycles of the traces.
        checked: How many of the core's answers were compared with the reference.
        loop: The cycles of the scalar loop, with the fixed key.
        names: The components.
        t: Welch's t of fixed against random, by cycle and component.
        control: The largest |t| of random against random, by cycle.
    """

    traces: int
    threshold: float
    constant_time: bool
    shortest: int
    longest: int
    checked: int
    loop: range
    names: tuple[str, ...]
    t: Values
    control: Values

    @cached_property
    def phases(self) -> dict[str, TracePhase]:
        """Loading the "key", the scalar "loop", and producing the "result"."""
        return {
            KEY: self._phase(0, self.loop.start),
            LOOP: self._phase(self.loop.start, self.loop.stop),
            RESULT: self._phase(self.loop.stop, len(self.t)),
        }

    @property
    def leaks(self) -> bool:
        """Whether the scalar loop leaks, by its toggles or by its time."""
        return self.phases[LOOP].leaks or not self.constant_time

    @property
    def max_t(self) -> float:
        return self.phases[LOOP].max_t

    @property
    def components(self) -> tuple[Peak, ...]:
        return self.phases[LOOP].components

    @property
    def control_t(self) -> float:
        return float(self.control.max())

    @property
    def control_passed(self) -> bool:
        return self.control_t <= self.threshold

    @property
    def verdict(self) -> str:
        """The finding in one sentence."""
        if not self.control_passed:
            return "The control failed: random keys differ from random keys, so trust no verdict"
        if not self.constant_time:
            return "The scalar loop leaks by its time, which depends on the key"
        if self.leaks:
            return f"The scalar loop leaks, most in {self.components[0].component}"
        return f"No leak was found in the scalar loop with {self.traces:,} traces"

    def __repr__(self) -> str:
        phases = [
            (
                name,
                f"{phase.start}..{phase.stop - 1}" if phase.stop > phase.start else "",
                f"{phase.max_t:.1f}",
                phase.components[0].component if phase.leaks else "",
            )
            for name, phase in self.phases.items()
        ]
        leaking = [
            (each.component, f"{each.max_t:.1f}", each.cycle, each.leaking_cycles)
            for each in self.components
            if each.leaks
        ]
        parts = [
            self._summary(),
            _table(("phase", "cycles", "max_t", "leaks most"), phases, "<>><"),
        ]
        if leaking:
            header = ("in the loop", "max_t", "at cycle", "leaking cycles")
            parts.append(_table(header, leaking, "<>>>"))
        return "\n\n".join(parts)

    def _summary(self) -> str:
        lines = [
            f"{self.verdict}.",
            f"Largest |t| {self.max_t:.1f}, threshold {self.threshold:.1f},"
            f" control {self.control_t:.1f}."
            f" {self.traces:,} traces, {self.checked} answers checked.",
        ]
        if not self.constant_time:
            lines.append(
                f"Traces took {self.shortest:,} to {self.longest:,} cycles. They are aligned at"
                " their start alone, and the phases are the fixed key's."
            )
        return "\n".join(lines)

    def _phase(self, start: int, stop: int) -> TracePhase:
        peaks = []
        for name, t in zip(self.names, self.t[start:stop].T, strict=True):
            size = np.abs(t)
            leaking = int(np.count_nonzero(size > self.threshold))
            cycle = start + (int(size.argmax()) if stop > start else 0)
            peaks.append(Peak(name, leaking > 0, float(size.max(initial=0)), cycle, leaking))
        peaks.sort(key=lambda peak: -peak.max_t)
        return TracePhase(start, stop, peaks[0].leaks, peaks[0].max_t, tuple(peaks))


def _table(header: Sequence[str], rows: Sequence[Sequence[object]], sides: str) -> str:
    aligned = ["left" if side == "<" else "right" for side in sides]
    return tabulate(rows, header, "plain", disable_numparse=True, colalign=aligned)
