"""The price of the sequencer, its program, the scalar loop and the bus slave."""

from collections.abc import Iterator

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.word_format import REPEAT, WAIT
from hwsw_explore.cost.memory import price_ram, price_rom
from hwsw_explore.cost.record import BUS, CONTROL, Item, TimingPath
from hwsw_explore.cost.shapes import Shapes


def price_control(design: Coprocessor, shapes: Shapes) -> Iterator[Item | TimingPath]:
    bits = {window.name: window.bits for window in design.address_map.windows}
    microcode, factor = design.microcode, shapes.target.factors.control
    widths = dict(microcode.format.fields)
    counters = [widths[key] for key in (WAIT, REPEAT) if key in widths]
    address_bits = microcode.address_bits

    choice, enable = shapes.multiplexer(2), shapes.enable
    logic = sum(shapes.counter(n).size + shapes.comparator(n).size for n in counters)
    logic += shapes.counter(address_bits).size + address_bits * (3 * choice.size + enable.size)
    yield Item("sequencer", CONTROL, logic * factor, sum(counters) + address_bits + 1)
    advance_ns = shapes.comparator(sum(counters)).ns + shapes.gate(4).ns
    following_ns = shapes.counter(address_bits).ns + 2 * choice.ns

    if windows.DIGITS in bits:
        digits, count = bits[windows.DIGITS], bits[windows.DIGIT_COUNT]
        overlaps = any(scheduled.drain for scheduled in design.schedule.blocks)
        held = digits + count + design.digits.row_bits + design.digits.selects + 2 * overlaps
        logic = (digits + count) * choice.size + held * enable.size
        logic += (shapes.counter(count).size + 2 * shapes.gate(count).size) * factor
        yield Item("scalar loop", CONTROL, logic, held)
        shift_ns = advance_ns + shapes.fanout_ns(digits) + choice.ns + enable.ns
        yield TimingPath(shift_ns, "sequencer > scalar register")
        following_ns = max(following_ns, shapes.gate(count).ns + 3 * choice.ns)

    width = microcode.format.bits
    if windows.UPLOAD_WORD in bits:
        program = price_ram(shapes, address_bits, width, reads=1, writes=1, registered=True)
        staged = width + bits.get(windows.ENTRIES, 0)
        logic = staged * enable.size + bits.get(windows.ENTRIES, 0) * choice.size * factor
        yield Item("program upload", CONTROL, logic, staged + 1)
    else:
        program = price_rom(shapes, microcode.words, width, design.machine.control == "hardwired")
    yield Item("program", CONTROL, program.logic + width * enable.size, *program[1:5])
    yield TimingPath(
        following_ns + program.read_ns + enable.ns, "sequencer > program > instruction"
    )
    yield TimingPath(advance_ns + shapes.fanout_ns(width) + enable.ns, "sequencer > instruction")


def price_guards(design: Coprocessor, shapes: Shapes) -> Item:
    """The zero tests, and the status bits but for `busy`."""
    flags = design.address_map.window(windows.STATUS).bits - 1
    tests = sum(unit.guarded for unit in design.datapath.units)
    logic = tests * shapes.gate(design.machine.field.m + 1).size
    logic += flags * shapes.gate(3 + 2 * tests).size * shapes.target.factors.control
    return Item("status", CONTROL, logic, flags)


def price_bus(design: Coprocessor, shapes: Shapes) -> Item:
    """The protocol, the address decoders, and the choice of the chunk that is read."""
    address_map, m = design.address_map, design.machine.field.m
    age = (design.machine.bus.cycles - 1).bit_length()
    chunks = [address_map.chunks(window.name) for window in address_map.windows if window.writable]
    decoders = len(address_map.windows) * shapes.gate(address_map.window_bits + 2).size
    decoders += max(chunks, default=0) * shapes.gate(address_map.chunk_bits).size
    decoders += sum(chunks) * shapes.gate(3).size + shapes.counter(age).size + shapes.gate(8).size

    whole, rest = divmod(m, address_map.width)
    # One more gate for each bit, which blanks it while the status is read.
    reading = rest * shapes.gated_multiplexer(whole + 1, 0).size
    reading += (address_map.width - rest) * shapes.gated_multiplexer(whole, rest > 0).size
    factors = shapes.target.factors
    return Item("bus slave", BUS, decoders * factors.control + reading * factors.multiplexers, age)
