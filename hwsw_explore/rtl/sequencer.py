"""The sequencer: it holds the current word, counts out its wait, and fetches the next."""

from dataclasses import dataclass

from pyrtl import Const, MemBlock, Register, RomBlock, WireVector, concat_list, select

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.word_format import NEXT, REPEAT, WAIT, FieldKey, Next
from hwsw_explore.netlist.ram import SizedRam
from hwsw_explore.rtl.host_access import HostAccess
from hwsw_explore.rtl.logic import any_of, choose, choose_active, component, equals, named, plus
from hwsw_explore.rtl.ram import MICROCODE
from hwsw_explore.rtl.scalar_loop import Flow, build_scalar_loop
from hwsw_explore.units.wires import hold


@dataclass(frozen=True)
class Issue:
    """The current word as the units see it.

    They take their fields when `fire` is high: in the last issue cycle, or without issue cycles
    in their own first. `stage_predicate` says that an iteration came before this one.
    """

    fields: dict[FieldKey, WireVector]
    fire: WireVector
    select: WireVector
    stage_predicate: WireVector


@dataclass(frozen=True)
class Sequencer:
    issue: Issue
    start: WireVector
    done: WireVector
    zero_scalar: WireVector
    bad_digits: WireVector


def fire_cycle(issue_cycles: int) -> int:
    return max(issue_cycles - 1, 0)


def build_sequencer(design: Coprocessor, host: HostAccess, busy: Register) -> Sequencer:
    microcode = design.microcode
    word = WireVector(microcode.format.bits)
    fields = {
        key: named(f"word_{key}", word[low : low + width])
        for key, low, width in microcode.format.layout()
    }
    starts = [
        (host.completes(window.name), window.starts)
        for window in design.address_map.windows
        if window.starts is not None
    ]
    start = named("start", any_of(strobe for strobe, _ in starts))
    elapsed = Register(len(fields[WAIT]), "elapsed")
    advance = named("advance", _count_out(fields, busy, elapsed))
    done = advance & equals(fields[NEXT], Next.END) if microcode.words else advance
    busy.next <<= start | busy & ~done
    fire = named("fire", busy & equals(elapsed, fire_cycle(design.machine.timing.issue_cycles)))

    never = Const(0, 1)
    if not microcode.words:
        with component("instruction"):
            word <<= _written_word(host, done)
        return Sequencer(Issue(fields, fire, never, never), start, done, never, never)

    with component("program upload"):
        entries = _entries(design, host)
    if design.digits:
        overlaps = any(scheduled.drain for scheduled in design.schedule.blocks)
        with component("scalar loop"):
            flow = build_scalar_loop(
                design.digits, host, entries, fields[NEXT], start, advance, done, overlaps
            )
    else:
        selected = [strobe for strobe, (_, chosen) in starts if chosen]
        with component("program address"):
            first = choose_active([(strobe, entries[entry]) for strobe, (entry, _) in starts])
            choice = hold("select", start, any_of(selected)) if selected else never
        flow = Flow(first, never, first, choice, never, never, never)
    address = Register(microcode.address_bits, "microcode_address")
    with component("program address"):
        following = select(busy, select(flow.jumps, flow.target, plus(address, 1)), flow.first)
    fetches = start | advance & ~done
    with component("program"):
        word <<= hold("word", fetches, _fetch(design, host, address, fetches, following))
    return Sequencer(
        Issue(fields, fire, flow.select, flow.stage_predicate),
        start,
        done,
        flow.zero_scalar,
        flow.bad_digits,
    )


def _count_out(
    fields: dict[FieldKey, WireVector], busy: WireVector, elapsed: Register
) -> WireVector:
    """High in the last cycle of the word's last repeat."""
    waited = busy & (elapsed == fields[WAIT])
    elapsed.next <<= select(busy & ~waited, plus(elapsed, 1), 0)
    if REPEAT not in fields:
        return waited
    repeated = Register(len(fields[REPEAT]), "repeated")
    advance = waited & (repeated == fields[REPEAT])
    repeated.next <<= select(busy & ~advance, select(waited, plus(repeated, 1), repeated), 0)
    return advance


def _written_word(host: HostAccess, done: WireVector) -> WireVector:
    """The word that the host wrote. Its later slots are empty again once it has run."""
    parts = [host.register(windows.COMMAND)]
    if any(window.name == windows.BUNDLED for window in host.address_map.windows):
        bundled = Register(host.address_map.window(windows.BUNDLED).bits, "bundled", reset_value=0)
        bundled.next <<= host.shared(windows.BUNDLED, bundled, done, Const(0, len(bundled)))
        parts.append(bundled)
    return concat_list(parts)


def _entries(design: Coprocessor, host: HostAccess) -> list[WireVector]:
    bits = design.microcode.address_bits
    if design.machine.control != "ram":
        return [Const(entry, bits) for entry in design.microcode.entries]
    table = host.register(windows.ENTRIES)
    return [table[first : first + bits] for first in range(0, len(table), bits)]


def _fetch(
    design: Coprocessor,
    host: HostAccess,
    address: Register,
    fetches: WireVector,
    following: WireVector,
) -> WireVector:
    """The word at the `following` address, from wherever `control` keeps the words."""
    words, bits = design.microcode.words, design.microcode.format.bits
    if design.machine.control == "ram":
        memory = SizedRam(bits, len(words), MICROCODE)
        stores = Register(1, "upload_pending", reset_value=0)
        with component("program upload"):
            stores.next <<= host.completes(windows.UPLOAD_WORD)
            uploaded = host.register(windows.UPLOAD_WORD)
        memory[address] <<= MemBlock.EnabledWrite(uploaded, stores)
        with component("program address"):
            stepped = select(stores, plus(address, 1), following)
            address.next <<= host.shared(windows.UPLOAD_ADDRESS, address, fetches | stores, stepped)
        return memory[following]
    with component("program address"):
        address.next <<= select(fetches, following, address)
    if design.machine.control == "rom":
        rom = RomBlock(bits, len(address), words, MICROCODE, asynchronous=True, pad_with_zeros=True)
        return rom[following]
    return choose(following, [Const(word, bits) for word in words])
