"""The price of the sequencer, its program, the scalar loop and the bus slave."""

from collections.abc import Iterator

from hwsw_explore.compile.address_map import ENTRIES, DigitFormat
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.word_format import REPEAT, WAIT
from hwsw_explore.cost.memory import price_ram, price_rom
from hwsw_explore.cost.record import BUS, CONTROL, Item, TimingPath
from hwsw_explore.cost.shapes import Shapes


def price_control(design: Coprocessor, shapes: Shapes) -> Iterator[Item | TimingPath]:
    widths, factor = dict(design.microcode.format.fields), shapes.target.factors.control
    counters = [widths[key] for key in (WAIT, REPEAT) if key in widths]
    logic = sum(shapes.counter(n).size + shapes.comparator(n).size for n in counters)
    yield Item("sequencer", CONTROL, logic * factor, sum(counters) + 1)
    advance_ns = shapes.comparator(sum(counters)).ns + shapes.gate(4).ns

    width = design.microcode.format.bits
    loading_ns = shapes.fanout_ns(width) + shapes.enable.ns
    yield TimingPath(advance_ns + loading_ns, "sequencer > instruction")
    if not design.microcode.words:
        yield Item("instruction", CONTROL, width * shapes.enable.size, width)
        return
    if design.digits:
        yield from _scalar_loop(design, design.digits, advance_ns, shapes)
    yield from _program(design, shapes)


def _scalar_loop(
    design: Coprocessor, form: DigitFormat, advance_ns: float, shapes: Shapes
) -> Iterator[Item | TimingPath]:
    digits, count = form.windows()[0].bits, form.scalars.max_digits.bit_length()
    choice, enable = shapes.multiplexer(2), shapes.enable
    overlaps = any(scheduled.drain for scheduled in design.schedule.blocks)
    recoder = form.scalars.recoder
    previous = recoder is not None and (recoder.differential or not recoder.fixed_length)
    # The last two say that the scalar is not zero, and that the loop has set its state.
    held = digits + count + form.row_bits + form.selects + previous + 2 * overlaps + 1
    held += bool(form.setting_rows)
    counting = shapes.counter(count).size + 2 * shapes.gate(count).size
    logic = (digits + count) * choice.size + held * (enable.size + shapes.reset.size)
    yield Item("scalar loop", CONTROL, logic + counting * shapes.target.factors.control, held)
    shift_ns = advance_ns + shapes.fanout_ns(digits) + choice.ns + enable.ns
    yield TimingPath(shift_ns, "sequencer > scalar register")


def _program(design: Coprocessor, shapes: Shapes) -> Iterator[Item | TimingPath]:
    """The address, the memory of words and the register that holds the current one."""
    microcode, factor = design.microcode, shapes.target.factors.control
    bits, width = microcode.address_bits, microcode.format.bits
    choice, enable = shapes.multiplexer(2), shapes.enable
    choices = 3 if design.digits else 1
    following = shapes.counter(bits).size + bits * (choices * choice.size + enable.size)
    selects = any(each.starts and each.starts.select for each in design.address_map.windows)
    yield Item("program address", CONTROL, following * factor, bits + selects)

    if design.machine.control == "ram":
        memory = price_ram(shapes, len(microcode.words), width, reads=1, writes=1, registered=True)
        entries = design.address_map.window(ENTRIES).bits
        logic = (width + entries) * enable.size + entries * choice.size * factor
        yield Item("program upload", CONTROL, logic, width + entries + 1)
    else:
        memory = price_rom(shapes, microcode.words, width, design.machine.control == "hardwired")
    yield memory.item("program", CONTROL)._replace(logic=memory.logic + width * enable.size)
    ns = shapes.counter(bits).ns + choices * choice.ns + memory.read_ns + enable.ns
    yield TimingPath(ns, "sequencer > program > instruction")


def price_guards(design: Coprocessor, shapes: Shapes) -> Item:
    """The zero tests and their sticky flags, and what keeps a failed run's result off the bus."""
    program, layout = design.schedule.program, design.address_map
    flags = len(program.guards())
    tests = sum(unit.guarded for unit in design.datapath.units)
    control = flags * shapes.gate(3 + 2 * tests).size
    if design.digits:
        # A bit for each chunk of the point, three for the run's state, and one for a long scalar.
        written = sum(map(layout.chunks, program.inputs))
        state = 3 + bool(design.digits.scalars.recoder)
        control += (written + state + flags) * shapes.gate(4).size + shapes.gate(written).size
        control += shapes.gate(layout.width).size + shapes.gate(flags + layout.chunk_bits + 3).size
        flags += written + state
    logic = tests * shapes.gate(design.machine.field.m + 1).size
    return Item("guards", CONTROL, logic + control * shapes.target.factors.control, flags)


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
    flip_flops = age
    if design.machine.bus.kind == "ports":
        # It keeps the strobe, counts the chunks, and holds the data that was read.
        held = min(m, address_map.width)
        flip_flops += 1 + address_map.chunk_bits + held
        decoders += (2 + 2 * address_map.chunk_bits) * shapes.multiplexer(2).size
        reading += held * (shapes.multiplexer(2).size + shapes.reset.size)
    factors = shapes.target.factors
    logic = decoders * factors.control + reading * factors.multiplexers
    return Item("bus slave", BUS, logic, flip_flops)
