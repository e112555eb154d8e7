"""The sequencer: it holds the current word, counts out its wait, and fetches the next."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, concat, select

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.microcode import JumpKind
from hwsw_explore.compile.word_format import NEXT, REPEAT, WAIT, FieldKey, WordFormat
from hwsw_explore.machine.timing import DECODE_STAGES, GUARD_STAGES
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.flow_control import FlowControl
from hwsw_explore.rtl.host_access import HostRegister, chunks, shared
from hwsw_explore.rtl.logic import index_bits, plus
from hwsw_explore.rtl.primitives import Hold, Split, arbitrate, delay, multiplex
from hwsw_explore.rtl.program_memory import add_host_register, add_program_ram, add_roms, rom_banks
from hwsw_explore.rtl.rom import Rom, rom_columns
from hwsw_explore.rtl.scalar_loop import ScalarLoop
from hwsw_explore.rtl.word_timer import PrefetchTimer, WordTimer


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
    entry_bits: int = 0
    entry: Driver = 0
    stage_predicate: Driver = 0
    zero_scalar: Driver = 0
    bad_digits: Driver = 0
    loop: Instance | None = None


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
    layout, widths, roms = microcode.format, dict(microcode.format.fields), rom_banks(design)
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
    issue = Issue(fields, timer, entry_bits=index_bits(design.schedule.program.entries))
    if any(window.name == windows.TABLE_ENTRY for window in design.address_map.windows):
        issue.entry = add_host_register(core, design, slave, windows.TABLE_ENTRY, "sequencer")
    if not microcode.words:
        timer.connect(wait=fields[WAIT].net)
        word.connect(value=_add_written_word(core, design, slave, timer["done"]))
        return issue

    counter = _add_program_counter(core, design, slave, issue, starts)
    address = counter["address" if prefetches else "following"]
    reads = timer["advance" if prefetches else "fetches"]
    if roms:
        fetched = add_roms(core, roms, address, reads)
    else:
        fetched = add_program_ram(core, design, slave, counter, address, reads)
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


def _add_program_counter(
    core: Composition, design: Coprocessor, slave: Instance, issue: Issue, starts: list[Driver]
) -> Instance:
    entries, sites = _add_entries(core, design, slave), design.microcode.jumps
    control = None
    if design.digits:
        of_loop = len(entries) - sum(site.kind is not JumpKind.RETURN for site in sites)
        flow = _add_scalar_loop(core, design, slave, issue, entries[:of_loop])
        if sites:
            control = core.add(
                "program address",
                FlowControl(sites, len(issue.fields[NEXT].columns), design.microcode.address_bits),
                next_field=_next_field(design, issue),
                advance=issue.timer["advance"],
                jumps=flow["jumps"],
                target=flow["target"],
                entries=entries[of_loop:],
            )
            flow |= {port: control[port] for port in ("jumps", "target")}
    else:
        flow = {"first": _add_routine_choice(core, design, slave, issue, starts, entries)}
    upload_width = design.machine.bus.width if design.machine.control == "ram" else 0
    counter = core.add(
        "program address",
        ProgramCounter(design.microcode.address_bits, "jumps" in flow, upload_width),
        busy=issue.timer["fetching"],
        fetches=issue.timer["fetches"],
    )
    counter.connect(**flow)
    if control:
        control.connect(address=counter["address"])
    return counter


def _next_field(design: Coprocessor, issue: Issue) -> Driver:
    """The code of the jump that is due, which a sequencer that prefetches sees early."""
    return issue.timer["next_field"] if design.machine.timing.pipeline else issue.fields[NEXT].net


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
    table = add_host_register(core, design, slave, windows.ENTRIES, "program upload")
    fields = tuple((str(n), microcode.address_bits) for n in range(len(microcode.entries)))
    split = core.add("program upload", Split(fields), "entry", value=table)
    return [split[name] for name, _ in fields]


def _add_scalar_loop(
    core: Composition, design: Coprocessor, slave: Instance, issue: Issue, entries: list[Driver]
) -> dict[str, Driver]:
    """Add the loop's signals to `issue`. Returns the program counter's inputs."""
    form, timer, timing = design.digits, issue.timer, design.machine.timing
    assert form is not None
    next_field, lag = issue.fields[NEXT], timing.control_stages
    overlaps = any(scheduled.drain for scheduled in design.schedule.blocks)
    loop = core.add(
        "scalar loop",
        ScalarLoop(form, design.address_map.width, len(next_field.columns), overlaps, lag),
        strobes=[slave[f"strobes {window.name}"] for window in form.windows()],
        data=slave["data"],
        next_field=_next_field(design, issue),
        start=None if form.scalars.computed else timer["launch"],
        advance=timer["advance"],
        done=timer["done"],
    )

    def with_the_word(signal: str, bits: int = 1) -> Driver:
        """A signal that changes with a jump, held back until the jump's target is issued."""
        value: Driver = loop[signal]
        for stage in range(lag * timing.shortest_block):
            name = f"{signal}_d{stage + 1}"
            value = core.add(loop.line, Hold(bits), name, enable=timer["advance"], value=value)[
                "out"
            ]
        return value

    issue.select = with_the_word("select") if form.selects else loop["select"]
    issue.entry = with_the_word("entry", form.entry_bits) if form.entry_bits else 0
    issue.stage_predicate = with_the_word("stage_predicate") if overlaps else 0
    issue.loop = loop
    issue.zero_scalar, issue.bad_digits = loop["zero_scalar"], loop["bad_digits"]

    bits = design.microcode.address_bits

    def by(signal: str, label: str, *options: Driver) -> Driver:
        return multiplex(core, "program address", bits, loop[signal], options, label)

    first: Driver = 0
    if form.scalars.skips_zeros:
        *entries, first = entries
    if not form.scalars.fixed_length:
        *entries, no_digits = entries
        first = by("empty", "first_address", first, no_digits)
    *rows, after_loop = entries
    target = by("last", "jump_target", by("digit", "digit_entry", *rows), after_loop)
    target = delay(core, "program address", "jump_target", target, lag, bits)
    if form.scalars.skips_zeros:
        first, target = 0, by("skipping", "jump_or_skip_target", target, first)
    return {"first": first, "jumps": loop["jumps"], "target": target}


def _add_routine_choice(
    core: Composition,
    design: Coprocessor,
    slave: Instance,
    issue: Issue,
    strobes: list[Driver],
    entries: list[Driver],
) -> Driver:
    """Add the select bit of the routine that the host starts to `issue`. Returns its address."""
    line = "program address"
    starts = [window.starts for window in design.address_map.windows if window.starts]
    if selecting := [strobe for strobe, each in zip(strobes, starts, strict=True) if each.select]:
        value, _ = arbitrate(core, line, selecting, "starts_selected")
        held = core.add(line, Hold(1), "select", enable=issue.timer["start"], value=value)
        issue.select = held["out"]
    bits, lag = design.microcode.address_bits, design.machine.timing.control_stages
    # The address comes long before its strobe. With a pipeline it is gone by then.
    early: list[Driver] = [slave[f"at {w.name}"] for w in design.address_map.windows if w.starts]
    _, index = arbitrate(core, line, strobes if lag else early, "routine")
    options = [entries[each.entry] for each in starts]
    entry = multiplex(core, line, bits, index, options, "routine_entry")
    return delay(core, line, "routine_entry", entry, lag, bits)
