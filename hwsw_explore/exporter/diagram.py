"""The block diagram of one core, drawn with box characters."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.design.design import Design
from hwsw_explore.evaluation.result import Result
from hwsw_explore.files.spelling import spell
from hwsw_explore.rtl.groups import BUS, CONTROL, MULTIPLEXERS, STORAGE
from hwsw_explore.rtl.interrupt import IRQ
from hwsw_explore.units.registry import settings

_BOTH_WAYS = "<─>"
_GAP = len(_BOTH_WAYS)
#: A box is this much wider than its text.
_FRAME = len("│  │")
_KIND_KNOBS = {
    "multiplier": "multiplier_kind",
    "inverter": "inverter_kind",
    "divider": "inverter_kind",
}
_PROGRAM_MEMORIES = {
    "rom": "in ROM",
    "ram": "in RAM, uploaded by the host",
    "hardwired": "as logic",
}


def block_diagram(hardware: Coprocessor, design: Design, result: Result) -> list[str]:
    """The lines of the diagram: the bus slave, and beside it the control above the datapath.

    Each block has its share of the result's area.
    """
    areas = Counter[str]()
    for line in result.breakdown:
        areas.update({line.group: line.area} | {line.name: line.area})

    def size(*parts: str) -> str:
        area = sum(areas[part] for part in parts)
        return f"{area:,} GE" if result.area_ge is not None else _counted(area, "LUT")

    units = [
        [f"{title}: {size(*members)}", *details]
        for title, members, details in _pools(hardware, design)
    ]
    ram = hardware.machine.timing.ram
    interconnect = "tri-state buses" if ram and ram.buses else "multiplexers"
    columns = [
        [[*_storage(hardware, result), size(STORAGE)]],
        [[interconnect, size(MULTIPLEXERS)]],
        units,
    ]
    height = max(len(_stack(column)) for column in columns)
    stacks = [_stack(column, height) for column in columns]
    unit_rows = [row + 1 for row, line in enumerate(stacks[-1][:-1]) if not line.startswith("│")]
    datapath = _beside(_beside(stacks[0], stacks[1], [1]), stacks[2], unit_rows)

    width = len(datapath[0]) - _FRAME
    texts = (f"control: {size(CONTROL)}", *_control(hardware, result))
    control = _stack([[line.ljust(width) for text in texts for line in wrap(text, width)]])
    arrows = (" " * _GAP).join("v".center(len(stack[0])) for stack in stacks)
    control[-1] = "".join("┬" if a == "v" else c for a, c in zip(arrows, control[-1], strict=True))
    inside = [*control, arrows, *datapath]

    bus = hardware.machine.bus
    slave = _stack(
        [["bus slave", f"{bus.width} bits", "", "interrupt", "", size(BUS)]], len(inside)
    )
    core = _beside(slave, inside, [1, len(control) + 2])
    pins = {1: f"{bus.kind} {_BOTH_WAYS}", 4: f"{IRQ} <──"}
    margin = max(map(len, pins.values()))
    return [pins.get(row, "").rjust(margin) + line for row, line in enumerate(core)]


def _pools(hardware: Coprocessor, design: Design) -> Iterator[tuple[str, list[str], list[str]]]:
    """For each kind of unit that is built: its title, its members' names and its description."""
    units = hardware.datapath.units
    for pool in dict.fromkeys(unit.pool for unit in units):
        members = [unit for unit in units if unit.pool == pool]
        details = []
        if pool in _KIND_KNOBS:
            kind = getattr(design, _KIND_KNOBS[pool])
            values = (f"{each}={spell(x)}" for each, x in settings(kind, dict(design)).items())
            details.append(" ".join([str(kind), *values]))
        operations = sorted({str(kind.core) for unit in members for kind in unit.kinds})
        if len(operations) > 1:
            details.append(", ".join(operations))
        yield _counted(len(members), pool), [unit.name for unit in members], details


def _storage(hardware: Coprocessor, result: Result) -> Iterator[str]:
    assert result.registers is not None
    ram, units = hardware.machine.timing.ram, hardware.datapath.units
    if ram:
        reads = {port for unit in units for operand in unit.operands for port in operand.ports}
        writes = {port for unit in units for port in unit.write_ports}
        yield f"RAM, {len(reads)}R {len(writes)}W{' + host' * ram.host_port}"
    yield _counted(result.registers, "variable" if ram else "register")
    if loadable := len(hardware.schedule.parameters):
        yield f"and {_counted(loadable, 'constant')}"
    yield f"of {hardware.machine.field.register_bits} bits"


def _control(hardware: Coprocessor, result: Result) -> Iterator[str]:
    built = {line.name for line in result.breakdown}
    parts: list[str] = [name for name in ("scalar loop", "sequencer", "guards") if name in built]
    timing, microcode = hardware.machine.timing, hardware.microcode
    parts += [f"pipeline={timing.pipeline}"] * bool(timing.pipeline)
    yield ", ".join([*parts, *["forwarding"] * timing.forwarding])
    if microcode.words:
        words = f"{_counted(len(microcode.words), 'word')} of {microcode.format.bits} bits"
        yield f"program: {words}, {_PROGRAM_MEMORIES[hardware.machine.control]}"
    else:
        yield "no program: the host writes each instruction"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _stack(boxes: Sequence[Sequence[str]], height: int = 0) -> list[str]:
    """Boxes of text, one on another. The last is stretched to make `height` lines in all.

    >>> _stack([["a"], ["bc"]])
    ['┌────┐', '│ a  │', '├────┤', '│ bc │', '└────┘']
    """
    width = max(len(line) for box in boxes for line in box)
    rule, lines = "─" * (width + 2), list[str]()
    for box in boxes:
        lines += [f"├{rule}┤" if lines else f"┌{rule}┐", *(f"│ {line:{width}} │" for line in box)]
    return [*lines, *[f"│ {'':{width}} │"] * (height - len(lines) - 1), f"└{rule}┘"]


def _beside(left: Sequence[str], right: Sequence[str], joined: Iterable[int]) -> list[str]:
    """Two drawings of one height, with an arrow between them in the `joined` rows."""
    gaps = dict.fromkeys(joined, _BOTH_WAYS)
    pairs = enumerate(zip(left, right, strict=True))
    return [first + gaps.get(row, " " * _GAP) + second for row, (first, second) in pairs]
