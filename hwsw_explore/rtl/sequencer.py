"""The sequencer: it holds the current word, counts out its wait, and fetches the next."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, concat, select

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.word_format import NEXT, REPEAT, WAIT, FieldKey, WordFormat
from hwsw_explore.machine.timing import DECODE_STAGES, GUARD_STAGES
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.host_access import HostRegister, chunks, shared
from hwsw_explore.rtl.logic import index_bits, plus
from hwsw_explore.rtl.primitives import Hold, Split, arbitrate, delay, multiplex
from hwsw_explore.rtl.ram import MICROCODE, RamArray
from hwsw_explore.rtl.rom import Rom, rom_columns
from hwsw_explore.rtl.scalar_loop import ScalarLoop
from hwsw_explore.rtl.word_timer import PrefetchTimer, WordTimer

#: With a pipeline, a ROM of up to so many words is logic, since block RAM is slow to read.
_LOGIC_WORDS = 128
#: Logic is read in banks of at least so many words, and one bank is chosen a stage later.
_BANK_WORDS, _MOST_BANKS = 32, 4


class WordField(NamedTuple):
    """A field of the current word, and a label for each of its bits.

    Bits that are equal in every word have equal labels, and one that never changes has None.
    """

    net: Driver
    columns: Sequence[Hashable]


@dataclass
class Issue:
    """What the sequencer tells the rest of the core.

    Controllers take their `fields` when the timer's `fire` is high, in their `Timing.fire_cycle`.
    The other signals are the `ScalarLoop`'s, where there is one.
    """

    fields: dict[FieldKey, WordField]
    timer: Instance
    select: Driver = 0
    stage_predicate: Driver = 0
    zero_scalar: Driver = 0
    bad_digits: Driver = 0


def new_share(columns: Sequence[Hashable], seen: set[Hashable]) -> float:
    """The share of a register's bits that are not among those `seen`, to which they are added."""
    before = len(seen)
    seen.update(columns)
    return (len(seen) - before) / len(columns)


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
            return {"following": following, "address": address}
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
    """The sequencer, with the program and the scalar loop if the design has them."""
    microcode, timing = design.microcode, design.machine.timing
    layout, widths, roms = microcode.format, dict(microcode.format.fields), _roms(design)
    columns: Sequence[Hashable] = range(layout.bits)
    if roms:
        whole = Rom(microcode.words, layout.bits, roms[0].hardwired)
        columns = rom_columns(whole)
    word = core.add("program" if microcode.words else "instruction", _split(layout), "word")
    fields = {
        key: WordField(word[str(key)], columns[low : low + width])
        for key, low, width in layout.layout()
    }

    starts: list[Driver] = [
        slave[f"completes {each.name}"] for each in design.address_map.windows if each.starts
    ]
    bits = widths[WAIT], widths.get(REPEAT, 0), widths[NEXT] if microcode.words else 0
    lag = DECODE_STAGES + GUARD_STAGES if timing.pipeline else 0
    prefetches = bool(timing.pipeline and microcode.words)
    timer = core.add(
        "sequencer",
        PrefetchTimer(len(starts), *bits, lag)
        if prefetches
        else WordTimer(len(starts), *bits, lag, timing.fire_cycle),
        starts=starts,
        starting=slave["starting"] if lag else None,
    )
    issue = Issue(fields, timer)
    if not microcode.words:
        timer.connect(wait=fields[WAIT].net)
        word.connect(value=_add_written_word(core, design, slave, timer["done"]))
        return issue

    counter = _add_program_counter(core, design, slave, issue, starts)
    address = counter["address" if prefetches else "following"]
    reads = timer["advance" if prefetches else "fetches"]
    if roms:
        fetched = _add_roms(core, roms, address, reads)
    else:
        fetched = _add_program_ram(core, design, slave, counter, address, reads)
    timed = word
    if prefetches:
        timed = core.add("program", _split(layout), "fetched", value=fetched)
        issued = [bit for key in fields if key.slot is not None for bit in fields[key].columns]
        for name in ("word_ahead", "word_issued"):
            held = core.add("program", Hold(layout.bits), name, enable=reads, value=fetched)
            held.share, fetched = len(set(issued) - {None}) / layout.bits, held["out"]
    timer.connect(wait=timed[str(WAIT)], repeat=timed[str(REPEAT)], next_field=timed[str(NEXT)])
    word.connect(value=fetched)
    return issue


def _split(layout: WordFormat) -> Split:
    return Split(tuple((str(key), width) for key, width in layout.fields))


def _roms(design: Coprocessor) -> list[Rom]:
    """The banks of the program. There are none if the host uploads or writes the words."""
    words, bits, control = (
        design.microcode.words,
        design.microcode.format.bits,
        design.machine.control,
    )
    if not words or control == "ram":
        return []
    if not design.machine.timing.pipeline or (control == "rom" and len(words) > _LOGIC_WORDS):
        return [Rom(words, bits, hardwired=control == "hardwired")]
    size = max(_BANK_WORDS, (1 << design.microcode.address_bits) // _MOST_BANKS)
    return [Rom(words[n : n + size], bits, hardwired=True) for n in range(0, len(words), size)]


def _add_roms(core: Composition, roms: Sequence[Rom], address: Driver, enable: Driver) -> Driver:
    """Returns the word that was last read."""
    if len(roms) == 1:
        return core.add("program", roms[0], "word", address=address, enable=enable)["out"]
    banks: list[Driver] = [
        core.add("program", rom, f"bank{number}", address=address, enable=enable)["out"]
        for number, rom in enumerate(roms)
    ]
    bank_bits = index_bits(len(roms))
    fields = ("word", roms[0].address_bits), ("bank", bank_bits)
    split = core.add("program", Split(fields), "address", value=address)
    bank = core.add("program", Hold(bank_bits), "bank", enable=enable, value=split["bank"])
    return multiplex(core, "program", roms[0].bits, bank["out"], banks)


def _add_program_counter(
    core: Composition, design: Coprocessor, slave: Instance, issue: Issue, starts: list[Driver]
) -> Instance:
    entries = _add_entries(core, design, slave)
    if design.digits:
        flow = _add_scalar_loop(core, design, slave, issue, entries)
    else:
        flow = {"first": _add_routine_choice(core, design, issue, starts, entries)}
    upload_width = design.machine.bus.width if design.machine.control == "ram" else 0
    counter = core.add(
        "program address",
        ProgramCounter(design.microcode.address_bits, "jumps" in flow, upload_width),
        busy=issue.timer["fetching"],
        fetches=issue.timer["fetches"],
    )
    counter.connect(**flow)
    return counter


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
    form, timer, timing = design.digits, issue.timer, design.machine.timing
    assert form is not None
    next_field, lag = issue.fields[NEXT], min(timing.pipeline, 1)
    overlaps = any(scheduled.drain for scheduled in design.schedule.blocks)
    loop = core.add(
        "scalar loop",
        ScalarLoop(form, design.address_map.width, len(next_field.columns), overlaps, lag),
        strobes=[slave[f"strobes {window.name}"] for window in form.windows()],
        data=slave["data"],
        next_field=timer["next_field"] if lag else next_field.net,
        start=timer["start"],
        advance=timer["advance"],
        done=timer["done"],
    )

    def with_the_word(signal: str) -> Driver:
        """A signal that changes with a jump, held back until the jump's target is issued."""
        value: Driver = loop[signal]
        for stage in range(lag * timing.shortest_block):
            name = f"{signal}_{stage + 1}"
            value = core.add(loop.line, Hold(1), name, enable=timer["advance"], value=value)["out"]
        return value

    issue.select = with_the_word("select") if form.selects else loop["select"]
    issue.stage_predicate = with_the_word("stage_predicate") if overlaps else 0
    issue.zero_scalar, issue.bad_digits = loop["zero_scalar"], loop["bad_digits"]

    bits = design.microcode.address_bits

    def by(signal: str, *options: Driver) -> Driver:
        return multiplex(core, "program address", bits, loop[signal], options)

    first: Driver = 0
    if not form.scalars.fixed_length:
        *entries, no_digits = entries
        first = by("empty", 0, no_digits)
    *rows, after_loop = entries
    target = by("last", by("digit", *rows), after_loop)
    target = delay(core, "program address", "jump_target", target, lag, bits)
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
    core: Composition,
    design: Coprocessor,
    slave: Instance,
    counter: Instance,
    address: Driver,
    enable: Driver,
) -> Driver:
    """The RAM to which the host uploads the program. Returns the word that was last read."""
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
        read_addresses=[address],
        read_enable=enable,
        write_addresses=[counter["address"]],
        write_data=[uploaded],
        write_enables=[counter["stores"]],
    )["0"]
