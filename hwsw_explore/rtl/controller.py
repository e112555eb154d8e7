"""A unit's controller: the counter that steps through its operation's template."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.machine.template import Part, Span
from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.logic import any_of, encode, equals, named, plus
from hwsw_explore.units.wires import hold

#: The cycles of an operation in which something happens.
When = Callable[[Part], Span]


def reading(position: int) -> When:
    return lambda part: part.reads[position] if position < len(part.reads) else Span(0, 0)


def loading(position: int) -> When:
    def when(part: Part) -> Span:
        cycle = part.loads[position] if position < len(part.loads) else max(part.loads)
        return Span(cycle, cycle + 1)

    return when


def _computing(part: Part) -> Span:
    return part.compute


def _last_computing(part: Part) -> Span:
    return Span(max(part.compute.last, part.compute.first), part.compute.end)


def writing(part: Part) -> Span:
    """The last cycle in which the controller serves the operation."""
    return Span(part.write - part.overlap_cycles, part.write - part.overlap_cycles + 1)


def unit_strobes(operands: int) -> dict[str, When]:
    loads = {f"load {position}": loading(position) for position in range(operands)}
    return {"run": _computing, "last": _last_computing, **loads}


@dataclass(frozen=True)
class UnitController(Component):
    """A counter of an operation's cycles, and the strobes that are decoded from it.

    The outputs are `fire`, `write`, `read N` for each operand if it `reads_ram`, and the unit's
    `Controls`: `load N`, `run`, `last`, and `mode N` for each kind of operation.

    Attributes:
        parts: The operations, which have the codes from `first_code` up.
        predicated: Whether a word can mark its operation as `late`. It then runs only if the
            stage predicate is high.
        origin: The template's cycle in which the word fires.
    """

    parts: tuple[Part, ...]
    operands: int
    first_code: int
    code_bits: int
    predicated: bool
    origin: int
    reads_ram: bool

    def inputs(self) -> Widths:
        predicate = dict.fromkeys(("late", "stage_predicate"), int(self.predicated))
        return {"fire": 1, "code": self.code_bits, **predicate}

    def build(
        self,
        name: str,
        fire: WireVector,
        code: WireVector,
        late: WireVector | None,
        stage_predicate: WireVector | None,
    ) -> Outputs:
        if late is not None:
            fire = fire & (stage_predicate | ~late)
        starting = [fire & equals(code, self.first_code + n) for n in range(len(self.parts))]
        counter = _CycleCounter(name, self.parts, self.origin, starting)
        strobes = {**unit_strobes(self.operands), "write": writing}
        if self.reads_ram:
            strobes |= {f"read {position}": reading(position) for position in range(self.operands)}
        outputs = {port: counter.during(when) for port, when in strobes.items()}
        modes = {f"mode {number}": mode for number, mode in enumerate(counter.modes())}
        return {"fire": counter.fire, **outputs, **modes}


class _CycleCounter:
    """The state of a controller: whether an operation is under way, which, and in what cycle.

    Cycle 0 is the one in which the word fires. It needs no register; later cycles do.
    """

    def __init__(
        self, name: str, parts: Sequence[Part], origin: int, starting: list[WireVector]
    ) -> None:
        self.parts, self.origin, self.starting = parts, origin, starting
        self.fire = named(f"{name}_fire", any_of(starting))
        self.ends = ends = [writing(part).first - origin for part in parts]
        self.running: list[WireVector] = []
        if not max(ends):
            return
        chosen = encode(starting)
        part = None if chosen is None else hold(f"{name}_part", self.fire, chosen)
        self.held = [equals(part, number) for number in range(len(ends))]
        active = Register(1, f"{name}_active", reset_value=0)
        self.running = [active & held for held in self.held]
        self.cycle = Const(1, 1)
        if max(ends) > 1:
            self.cycle = Register(max(ends).bit_length(), f"{name}_cycle")
            self.cycle.next <<= select(self.fire, 1, plus(self.cycle, 1))
        ending = any_of(
            held & equals(self.cycle, end) for held, end in zip(self.held, ends, strict=True)
        )
        lasting = any_of(each for each, end in zip(starting, ends, strict=True) if end)
        active.next <<= lasting | active & ~ending

    def during(self, when: When) -> WireVector:
        """High in the cycles that `when` gives for the operation under way."""
        terms = []
        for number, part in enumerate(self.parts):
            first, end = (cycle - self.origin for cycle in when(part))
            if first == 0 < end:
                terms.append(self.starting[number])
            first = max(first, 1)
            if first < end:
                terms.append(
                    self.running[number] & self._between(first, end - 1, self.ends[number])
                )
        return any_of(terms)

    def _between(self, first: int, last: int, final: int) -> WireVector:
        if first == last and final > 1:
            return equals(self.cycle, first)
        inside = Const(1, 1)
        if first > 1:
            inside = self.cycle > first - 1
        if last < final:
            inside = inside & (self.cycle < last + 1)
        return inside

    def modes(self) -> list[WireVector]:
        """A line for each kind of operation, or none if there is only one kind."""
        kinds = dict.fromkeys(part.kind for part in self.parts)
        if len(kinds) == 1:
            return []
        current = self.held if self.running else self.starting
        if self.running and any(min(part.loads) == self.origin for part in self.parts):
            current = [
                select(self.fire, *pair) for pair in zip(self.starting, self.held, strict=True)
            ]
        return [
            any_of(on for on, part in zip(current, self.parts, strict=True) if part.kind == kind)
            for kind in kinds
        ]
