"""The sequencer: it holds the current word, counts out its wait, and fetches the next."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, concat, select

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.word_format import NEXT, REPEAT, WAIT, FieldKey, Next
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.host_access import HostRegister, chunks, shared
from hwsw_explore.rtl.logic import any_of, equals, named, output, plus
from hwsw_explore.rtl.primitives import Hold, Split, arbitrate, multiplex
from hwsw_explore.rtl.ram import MICROCODE, RamArray
from hwsw_explore.rtl.rom import Rom, rom_columns
from hwsw_explore.rtl.scalar_loop import ScalarLoop

DONE, IDLE = "done", "idle"


class WordField(NamedTuple):
    """A field of the current word, and a label for each of its bits.

    Bits that are equal in every word have equal labels, and one that never changes has None.
    """

    net: Driver
    columns: Sequence[Hashable]


@dataclass
class Issue:
    """What the sequencer tells the rest of the core.

    Units take their `fields` when the timer's `fire` is high: in the last issue cycle, or without
    issue cycles in their own first. The other signals are the `ScalarLoop`'s, where there is one.
    """

    fields: dict[FieldKey, WordField]
    timer: Instance
    select: Driver = 0
    stage_predicate: Driver = 0
    zero_scalar: Driver = 0
    bad_digits: Driver = 0


def fire_cycle(issue_cycles: int) -> int:
    """The cycle of a word in which the units take it."""
    return max(issue_cycles - 1, 0)


@dataclass(frozen=True)
class WordTimer(Component):
    """The counters of a word's cycles and repeats, and the flag `busy`.

    A run begins with one of the `starts`. `advance` is high in the last cycle of a word's last
    repeat, and `done` if that word ends the run: without a `next` field, every word does.
    """

    starts: int
    wait_bits: int
    repeat_bits: int
    next_bits: int
    fire_cycle: int

    def inputs(self) -> Widths:
        fields = {"wait": self.wait_bits, "repeat": self.repeat_bits, "next_field": self.next_bits}
        return {"starts": [1] * self.starts, **fields}

    def build(
        self,
        name: str,
        starts: list[WireVector],
        wait: WireVector,
        repeat: WireVector | None,
        next_field: WireVector | None,
    ) -> Outputs:
        busy, elapsed = Register(1, "busy", reset_value=0), Register(self.wait_bits, "elapsed")
        advance = waited = busy & (elapsed == wait)
        elapsed.next <<= select(busy & ~waited, plus(elapsed, 1), 0)
        if repeat is not None:
            repeated = Register(self.repeat_bits, "repeated")
            advance = waited & (repeated == repeat)
            counted = select(waited, plus(repeated, 1), repeated)
            repeated.next <<= select(busy & ~advance, counted, 0)
        start, advance, idle = named("start", any_of(starts)), named("advance", advance), ~busy
        done = advance if next_field is None else advance & equals(next_field, Next.END)
        busy.next <<= start | busy & ~done
        output(DONE, done)
        output(IDLE, idle)
        return {
            "busy": busy,
            "idle": idle,
            "start": start,
            "fire": named("fire", busy & equals(elapsed, self.fire_cycle)),
            "advance": advance,
            "done": done,
            "fetches": start | advance & ~done,
        }


@dataclass(frozen=True)
class ProgramCounter(Component):
    """The address of the current word, and the `following` one.

    While the core is idle, that is `first`. With an `upload_width`, the host sets the address over
    a bus of that width, and it steps on as each `uploaded` word `stores`.
    """

    bits: int
    can_jump: bool
    upload_width: int = 0

    def inputs(self) -> Widths:
        width = self.upload_width
        upload = (
            {"uploaded": 1, "strobes": chunks(self.bits, width), "data": width} if width else {}
        )
        jump = {"jumps": 1, "target": self.bits} if self.can_jump else {}
        return {"busy": 1, "fetches": 1, "first": self.bits, **jump, **upload}

    def build(
        self,
        name: str,
        busy: WireVector,
        fetches: WireVector,
        first: WireVector,
        **more: WireVector,
    ) -> Outputs:
        address = Register(self.bits, "microcode_address")
        following = stepped = plus(address, 1)
        if self.can_jump:
            following = select(more["jumps"], more["target"], stepped)
        following = select(busy, following, first)
        if not self.upload_width:
            address.next <<= select(fetches, following, address)
            return {"following": following}
        stores = Register(1, "upload_pending", reset_value=0)
        stores.next <<= more["uploaded"]
        new = select(stores, stepped, following)
        address.next <<= shared(address, fetches | stores, new, more["strobes"], more["data"])
        return {"following": following, "address": address, "stores": stores}


@dataclass(frozen=True)
class WrittenWord(Component):
    """The word that the host writes, in a core without a program.

    Its later slots, if it has any, are `bundled`. They are empty again once it has run.
    """

    command_bits: int
    bundled_bits: int
    bus_width: int

    def inputs(self) -> Widths:
        strobes = [chunks(n, self.bus_width) for n in (self.command_bits, self.bundled_bits) if n]
        return {"strobes": strobes, "data": self.bus_width, "done": 1}

    def build(
        self, name: str, strobes: list[WireVector], data: WireVector, done: WireVector
    ) -> Outputs:
        command = HostRegister(self.command_bits, self.bus_width)
        word = command.build(windows.COMMAND, strobes[0], data)["out"]
        if not self.bundled_bits:
            return {"out": word}
        bundled = Register(self.bundled_bits, "bundled", reset_value=0)
        bundled.next <<= shared(bundled, done, Const(0, len(bundled)), strobes[1], data)
        return {"out": concat(bundled, word)}


def add_sequencer(core: Composition, design: Coprocessor, slave: Instance) -> Issue:
    microcode, control = design.microcode, design.machine.control
    layout, widths = microcode.format, dict(microcode.format.fields)
    rom = None
    if microcode.words and control != "ram":
        rom = Rom(microcode.words, layout.bits, hardwired=control == "hardwired")
    columns = rom_columns(rom) if rom else range(layout.bits)
    names = [(str(key), width) for key, width in layout.fields]
    word = core.add("program" if microcode.words else "instruction", Split(tuple(names)), "word")
    fields = {
        key: WordField(word[name], columns[low : low + width])
        for (key, low, width), (name, _) in zip(layout.layout(), names, strict=True)
    }

    starts: list[Driver] = [
        slave[f"completes {each.name}"] for each in design.address_map.windows if each.starts
    ]
    bits = widths[WAIT], widths.get(REPEAT, 0), widths[NEXT] if microcode.words else 0
    timer = core.add(
        "sequencer",
        WordTimer(len(starts), *bits, fire_cycle(design.machine.timing.issue_cycles)),
        starts=starts,
        wait=fields[WAIT].net,
        repeat=fields[REPEAT].net if REPEAT in fields else None,
        next_field=fields[NEXT].net if microcode.words else None,
    )
    issue = Issue(fields, timer)
    if not microcode.words:
        word.connect(value=_add_written_word(core, design, slave, timer["done"]))
        return issue

    entries = _add_entries(core, design, slave)
    if design.digits:
        flow = _add_scalar_loop(core, design, slave, issue, entries)
    else:
        flow = {"first": _add_routine_choice(core, design, issue, starts, entries)}
    counter = core.add(
        "program address",
        ProgramCounter(
            microcode.address_bits, "jumps" in flow, 0 if rom else design.machine.bus.width
        ),
        busy=timer["busy"],
        fetches=timer["fetches"],
    )
    counter.connect(**flow)
    if rom:
        memory = core.add(
            "program", rom, "word", address=counter["following"], enable=timer["fetches"]
        )
        word.connect(value=memory["out"])
    else:
        word.connect(value=_add_program_ram(core, design, slave, counter, timer["fetches"]))
    return issue


def _add_upload(core: Composition, design: Coprocessor, slave: Instance, window: str) -> Driver:
    """The register behind one of the windows through which the host uploads the program."""
    register = HostRegister(design.address_map.window(window).bits, design.address_map.width)
    strobes = slave[f"strobes {window}"]
    return core.add("program upload", register, window, strobes=strobes, data=slave["data"])["out"]


def _add_written_word(
    core: Composition, design: Coprocessor, slave: Instance, done: Driver
) -> Driver:
    bits = {window.name: window.bits for window in design.address_map.windows}
    word = WrittenWord(
        bits[windows.COMMAND], bits.get(windows.BUNDLED, 0), design.address_map.width
    )
    names = [name for name in (windows.COMMAND, windows.BUNDLED) if name in bits]
    strobes: list[Driver] = [slave[f"strobes {name}"] for name in names]
    return core.add("instruction", word, strobes=strobes, data=slave["data"], done=done)["out"]


def _add_entries(core: Composition, design: Coprocessor, slave: Instance) -> list[Driver]:
    """The addresses to which the sequencer can be sent: constants, or a table that is uploaded."""
    microcode = design.microcode
    if design.machine.control != "ram":
        return list(microcode.entries)
    table = _add_upload(core, design, slave, windows.ENTRIES)
    fields = tuple((str(n), microcode.address_bits) for n in range(len(microcode.entries)))
    split = core.add("program upload", Split(fields), "entry", value=table)
    return [split[name] for name, _ in fields]


def _add_scalar_loop(
    core: Composition, design: Coprocessor, slave: Instance, issue: Issue, entries: list[Driver]
) -> dict[str, Driver]:
    """Add the loop's signals to `issue`. Returns the program counter's inputs."""
    form, timer, next_field = design.digits, issue.timer, issue.fields[NEXT]
    assert form is not None
    overlaps = any(scheduled.drain for scheduled in design.schedule.blocks)
    loop = core.add(
        "scalar loop",
        ScalarLoop(form, design.address_map.width, len(next_field.columns), overlaps),
        strobes=[slave[f"strobes {window.name}"] for window in form.windows()],
        data=slave["data"],
        next_field=next_field.net,
        start=timer["start"],
        advance=timer["advance"],
        done=timer["done"],
    )
    issue.select, issue.stage_predicate = loop["select"], loop["stage_predicate"]
    issue.zero_scalar, issue.bad_digits = loop["zero_scalar"], loop["bad_digits"]

    def by(signal: str, *options: Driver) -> Driver:
        bits = design.microcode.address_bits
        return multiplex(core, "program address", bits, loop[signal], options)

    first: Driver = 0
    if not form.scalars.fixed_length:
        *entries, no_digits = entries
        first = by("empty", 0, no_digits)
    *rows, after_loop = entries
    target = by("last", by("digit", *rows), after_loop)
    if form.scalars.skips_zeros:
        first, target = 0, by("skipping", target, first)
    return {"first": first, "jumps": loop["jumps"], "target": target}


def _add_routine_choice(
    core: Composition,
    design: Coprocessor,
    issue: Issue,
    strobes: list[Driver],
    entries: list[Driver],
) -> Driver:
    """Add the select bit of the routine that the host starts to `issue`. Returns its address."""
    line = "program address"
    starts = [window.starts for window in design.address_map.windows if window.starts]
    if selecting := [strobe for strobe, each in zip(strobes, starts, strict=True) if each.select]:
        value, _ = arbitrate(core, line, selecting)
        held = core.add(line, Hold(1), "select", enable=issue.timer["start"], value=value)
        issue.select = held["out"]
    _, index = arbitrate(core, line, strobes)
    options = [entries[each.entry] for each in starts]
    return multiplex(core, line, design.microcode.address_bits, index, options)


def _add_program_ram(
    core: Composition, design: Coprocessor, slave: Instance, counter: Instance, fetches: Driver
) -> Driver:
    """The RAM to which the host uploads the program. Returns the current word."""
    counter.connect(
        uploaded=slave[f"completes {windows.UPLOAD_WORD}"],
        strobes=slave[f"strobes {windows.UPLOAD_ADDRESS}"],
        data=slave["data"],
    )
    uploaded = _add_upload(core, design, slave, windows.UPLOAD_WORD)
    depth, bits = len(design.microcode.words), design.microcode.format.bits
    return core.add(
        "program",
        RamArray(depth, bits, reads=1, writes=1, read_registers=("word",), enabled=True),
        MICROCODE,
        read_addresses=[counter["following"]],
        read_enable=fetches,
        write_addresses=[counter["address"]],
        write_data=[uploaded],
        write_enables=[counter["stores"]],
    )["0"]
