"""The guards, and what the host can read: the status, and the elements that are its to see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from pyrtl import Const, Register, WireVector, concat_list, select

from hwsw_explore.compile.address_map import (
    ALWAYS_SERVED,
    BLINDING,
    FIRST_GUARD_BIT,
    INVALID_BIT,
    SCALAR,
    STATUS,
    status_bit,
)
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.ir.graph import INVALID
from hwsw_explore.machine.timing import GUARD_STAGES
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.host_access import ChunkedComponent, chunks, read_chunk
from hwsw_explore.rtl.interrupt import add_interrupt
from hwsw_explore.rtl.logic import any_of, equals, flag, named
from hwsw_explore.rtl.sequencer import Issue
from hwsw_explore.rtl.unit_control import ControlledUnit
from hwsw_explore.units.wires import delayed, gate, resize

# Two levels of the smallest look-up tables.
_PIECE_BITS = 16


@dataclass(frozen=True)
class ZeroTest(Component):
    """Whether a field element is zero. If `staged`, its pieces are tested a cycle before it.

    The answer is then registered too, and so comes `GUARD_STAGES` cycles late.
    """

    bits: int
    staged: bool = False

    def inputs(self) -> Widths:
        return {"value": self.bits}

    def build(self, name: str, value: WireVector) -> Outputs:
        if not self.staged:
            return {"out": equals(value, 0)}
        pieces = (value[low : low + _PIECE_BITS] for low in range(0, self.bits, _PIECE_BITS))
        nonzero = delayed(f"{name}_pieces", concat_list([~equals(each, 0) for each in pieces]), 1)
        return {"out": delayed(name, equals(nonzero, 0), GUARD_STAGES - 1)}


@dataclass(frozen=True)
class GuardFlags(Component):
    """A sticky flag for each guard. The outputs are named by the guards' numbers, from 1 up.

    Each unit that tests its operand says when it `loads` it, whether it is `zero`, and for which
    guard. The `invalid` guard fires on an operand that is not zero, and the others on one that is.
    """

    guards: int
    invalid: int | None
    tests: int

    def inputs(self) -> Widths:
        lines, numbers = [1] * self.tests, [self.guards.bit_length()] * self.tests
        return {"loads": lines, "zero": lines, "numbers": numbers, "clear": 1}

    def build(
        self,
        name: str,
        loads: list[WireVector],
        zero: list[WireVector],
        numbers: list[WireVector],
        clear: WireVector,
    ) -> Outputs:
        flags = {}
        for guard in range(1, self.guards + 1):
            fires = any_of(
                load & (~is_zero if guard == self.invalid else is_zero) & equals(number, guard)
                for load, is_zero, number in zip(loads, zero, numbers, strict=True)
            )
            flags[str(guard)] = flag(f"guard{guard}", fires, clear)
        return flags


@dataclass(frozen=True)
class Overrun(Component):
    """The status's `invalid` bit, which a `lost` transfer also sets until it is cleared.

    A host that counts its waits would not otherwise learn that the core was still busy.
    """

    def inputs(self) -> Widths:
        return {"lost": 1, "clear": 1, "invalid": 1}

    def build(self, name: str, lost: WireVector, clear: WireVector, invalid: WireVector) -> Outputs:
        return {"invalid": invalid | flag("transfer_lost", lost, clear)}


@dataclass(frozen=True)
class InputCheck(Component):
    """Whether a run is `refused`: it began with too long a scalar, or without a whole new point.

    A run keeps secrets in the registers of its point, and the next one must not start from those.

    Attributes:
        coordinates: The name of each window that a run needs, its bits, and those of its value.
        validates: Whether a coordinate that is too long does not count as written.
        scalar_bits: Those of the scalar's window, or 0 if the host writes digits.
        stages: The cycles by which the strobes come later than the data.
    """

    bus_width: int
    coordinates: tuple[tuple[str, int, int], ...]
    validates: bool
    scalar_bits: int
    stages: int = 0

    def inputs(self) -> Widths:
        return {
            "start": 1,
            "data": self.bus_width,
            "strobes": [chunks(bits, self.bus_width) for _, bits, _ in self.coordinates],
            "scalar_written": int(self.scalar_bits > 0),
        }

    def build(
        self,
        name: str,
        start: WireVector,
        data: WireVector,
        strobes: list[WireVector],
        scalar_written: WireVector | None,
    ) -> Outputs:
        @cache
        def overflows(window_bits: int, bits: int) -> WireVector:
            """High if the data, as a window's last chunk, has ones beyond a value's `bits`."""
            used = bits - (chunks(window_bits, self.bus_width) - 1) * self.bus_width
            if used == self.bus_width:
                return Const(0, 1)
            name = f"data_beyond_{bits}_bits" + f"_of_{window_bits}" * (window_bits != bits)
            return delayed(name, named(name, ~equals(data[used:], 0)), self.stages)

        faults = []
        for (window, *bits), strobe in zip(self.coordinates, strobes, strict=True):
            written = Register(len(strobe), f"{window}_written", reset_value=0)
            marks = written | strobe
            if self.validates:
                last = select(strobe[-1], ~overflows(*bits), written[-1])
                marks = concat_list([marks[:-1], last] if len(marks) > 1 else [last])
            written.next <<= gate(~start, marks)
            faults.append(~equals(written, (1 << len(written)) - 1))
        if self.scalar_bits:
            too_long = Register(1, "scalar_too_long", reset_value=0)
            beyond = overflows(self.scalar_bits, self.scalar_bits)
            too_long.next <<= ~start & select(scalar_written, beyond, too_long)
            faults.append(too_long)
        refused = Register(1, "input_refused")
        refused.next <<= select(start, any_of(faults), refused)
        return {"refused": refused}


@dataclass(frozen=True)
class Verdict(Component):
    """The status's flags, and whether a result is `valid`, as `address_map.verdict` has them.

    They are shown only after the run, since the time at which a guard fired would tell of the key.
    The inputs `flags` and the numbered outputs are the status's bits from bit 1 up.
    """

    exceptions: int

    def inputs(self) -> Widths:
        lines = ("start", "done", "acknowledged", "zero_scalar", "bad_digits", "refused")
        return {"flags": [1] * (2 + self.exceptions), **dict.fromkeys(lines, 1)}

    def build(self, name: str, flags: list[WireVector], **lines: WireVector) -> Outputs:
        start, done, zero_scalar = lines["start"], lines["done"], lines["zero_scalar"]
        identity, invalid, *exceptions = flags
        invalid = named("invalid", invalid | lines["bad_digits"] | lines["refused"])
        failures = [invalid, *(each & ~invalid & ~zero_scalar for each in exceptions)]
        failed = named("failed", any_of(failures))
        identity = named("identity", (identity | zero_scalar) & ~failed)
        finished = flag("finished", done, start)
        reported = flag("reported", done, start | lines["acknowledged"])
        shown = [finished & identity, *(reported & each for each in failures)]
        valid = named("result_valid", finished & ~failed & ~identity)
        return {"valid": valid, **{str(number): bit for number, bit in enumerate(shown)}}


@dataclass(frozen=True)
class ReadData(ChunkedComponent):
    """The chunk that the host addresses, of a control window or of an element of so many `bits`.

    The control windows are the status and the interrupt's two, of which `interrupt` has the bit.

    Attributes:
        results: In a core that holds a key, the number of windows that show the result. They read
            as zero unless it is `valid`, and so does every other address. None shows everything.
        registered: Whether the element is that of the last cycle's address, as from a RAM.
        narrow: Whether `element` is only the addressed chunk, as from a RAM's port for the host.
    """

    status_bits: int
    chunk_bits: int
    results: int | None
    registered: bool
    narrow: bool = False

    def inputs(self) -> Widths:
        return {
            "chunk": self.chunk_bits,
            "status": [1] * self.status_bits,
            "interrupt": 1,
            "at_controls": [1] * len(ALWAYS_SERVED),
            "refused": 1,
            "element": self.bus_width if self.narrow else self.bits,
            "at_results": [1] * (self.results or 0),
            "valid": int(self.results is not None),
        }

    def build(
        self,
        name: str,
        chunk: WireVector,
        status: list[WireVector],
        interrupt: WireVector,
        at_controls: list[WireVector],
        refused: WireVector,
        element: WireVector,
        at_results: list[WireVector],
        valid: WireVector | None,
    ) -> Outputs:
        def within(bits: int) -> WireVector:
            count = chunks(bits, self.bus_width)
            return Const(1, 1) if count >> self.chunk_bits else chunk < count

        control = gate(at_controls[0], concat_list(status)) | resize(interrupt, self.status_bits)
        of_control = read_chunk(control, chunk, self.bus_width)
        of_control = gate(within(self.status_bits), of_control)
        of_element = element if self.narrow else read_chunk(element, chunk, self.bus_width)
        if valid is None:
            return {"out": of_control | gate(~(any_of(at_controls) | refused), of_element)}
        visible = valid & any_of(at_results) & within(self.bits)
        if self.registered:
            visible = visible & delayed("result_visible", visible, 1)
        return {"out": of_control | gate(visible & ~refused, of_element)}


def add_readout(
    core: Composition,
    design: Coprocessor,
    slave: Instance,
    issue: Issue,
    tested: Sequence[tuple[ControlledUnit, Driver]],
    element: Driver,
) -> Driver:
    """Returns the bus's read data. `tested` has each unit with guards, and its first operand."""
    layout, timing = design.address_map, design.machine.timing
    flags: list[Driver] = [0] * (FIRST_GUARD_BIT - 1)
    if design.schedule.program.guards():
        # A core that holds a key clears its guards itself, so that no write can hide one.
        clear = issue.timer["start"] if design.digits else slave[f"writes {STATUS}"]
        flags = _add_guards(core, design, tested, clear)
    results: list[Driver] = []
    valid = None
    if design.digits:
        verdict = _add_verdict(core, design, slave, issue, flags)
        guards, causes = design.schedule.program.guards(), design.schedule.program.causes()
        names = ["identity", "invalid", *(f"guard{guards.index(each) + 1}" for each in causes)]
        flags = [core.label(verdict[str(n)], f"status_{name}") for n, name in enumerate(names)]
        valid = verdict["valid"]
        shown = (w.name for w in layout.windows if w.readable and w.register is not None)
        results = [slave[f"at {name}"] for name in shown]
    else:
        lines = {"lost": slave["lost"], "clear": slave[f"writes {STATUS}"]}
        overrun = core.add("bus slave", Overrun(), "", invalid=flags[INVALID_BIT - 1], **lines)
        flags[INVALID_BIT - 1] = core.label(overrun["invalid"], "status_invalid")
    interrupt = add_interrupt(core, slave, issue.timer["done"])
    return core.add(
        "host access",
        ReadData(
            design.machine.value_bits,
            layout.width,
            status_bits=1 + len(flags),
            chunk_bits=layout.chunk_bits,
            results=len(results) if design.digits else None,
            registered=bool(timing.ram and (timing.ram.access_cycles > 1 or timing.operand_stages)),
            narrow=timing.has_host_port,
        ),
        chunk=slave["chunk"],
        status=[issue.timer["busy"], *flags],
        interrupt=interrupt,
        at_controls=[slave[f"at {name}"] for name in ALWAYS_SERVED],
        refused=slave["refused"],
        element=element,
        at_results=results,
        valid=valid,
    )["out"]


def _add_guards(
    core: Composition,
    design: Coprocessor,
    tested: Sequence[tuple[ControlledUnit, Driver]],
    clear: Driver,
) -> list[Driver]:
    """Returns the guards' flags in the order of the status's bits, from bit 1 up."""
    guards = design.schedule.program.guards()
    test = ZeroTest(design.machine.field.register_bits, staged=design.machine.timing.pipeline > 0)
    causes = design.schedule.program.causes()
    invalid = 1 + guards.index(INVALID) if INVALID in guards else None
    flags = core.add(
        "guards",
        GuardFlags(len(guards), invalid, len(tested)),
        loads=[unit.guard.tests for unit, _ in tested],
        zero=[
            core.add("guards", test, f"{unit.wiring.name}_zero", value=operand)["out"]
            for unit, operand in tested
        ],
        numbers=[unit.guard.number for unit, _ in tested],
        clear=clear,
    )
    bits: list[Driver] = [0] * (FIRST_GUARD_BIT + len(causes))
    for number, guard in enumerate(guards, 1):
        bits[status_bit(causes, guard)] = flags[str(number)]
    return bits[1:]


def _add_verdict(
    core: Composition, design: Coprocessor, slave: Instance, issue: Issue, flags: list[Driver]
) -> Instance:
    program, layout, timer = design.schedule.program, design.address_map, issue.timer
    windows = {window.name: window.bits for window in layout.windows}
    assert design.digits is not None
    needed = dict.fromkeys(program.inputs, design.machine.field.bits)
    needed |= {name: windows[name] for name in needed if name in program.integers}
    needed |= {BLINDING: windows[BLINDING]} if BLINDING in windows else {}
    expansion = design.digits.scalars.expansion
    scalar_bits = windows.get(SCALAR, 0)
    if expansion and expansion.clamped_bits:
        # Clamping drops what a key has above its top bit, and would make a valid key of none.
        needed[SCALAR], scalar_bits = layout.chunks(SCALAR) * layout.width, 0
    check = core.add(
        "guards",
        InputCheck(
            layout.width,
            tuple((name, windows[name], bits) for name, bits in needed.items()),
            validates=INVALID in program.guards(),
            scalar_bits=scalar_bits,
            stages=design.machine.timing.control_stages,
        ),
        start=timer["start"],
        data=slave["pin data"],
        strobes=[slave[f"strobes {name}"] for name in needed],
        scalar_written=slave[f"completes {SCALAR}"] if scalar_bits else None,
    )
    return core.add(
        "guards",
        Verdict(exceptions=len(flags) - 2),
        flags=flags,
        # The result must go as the core turns busy, when a RAM stops taking the host's address.
        start=slave["starting"] if design.machine.timing.pipeline else timer["start"],
        done=timer["done"],
        acknowledged=slave[f"writes {STATUS}"],
        zero_scalar=issue.zero_scalar,
        bad_digits=issue.bad_digits,
        refused=check["refused"],
    )
