"""The host's steps as C statements."""

from collections.abc import Sequence
from typing import Any, assert_never

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.host_program import Action, RepeatSteps, Steps, actions
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.crossing import Crossing
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.memory import Memory
from hwsw_explore.host.firmware.register_map import status_macros, window_names
from hwsw_explore.host.firmware.text import counted_loop, hex_words, indented, split
from hwsw_explore.host.profile import depends_on_select

# The longest delay that every platform's macro can count.
_LONGEST_WAIT = 360_000


EITHER = """\
/* One of two numbers by the digit's select bit, without a branch. */
#define EITHER(if_clear, if_set) ((if_clear) ^ (((if_clear) ^ (if_set)) & -(digit & 1)))
"""


class StatementPrinter:
    """Writes the steps of the host's program as C.

    At a fixed length the code is `branch_free`: the same instructions run whatever the digits and
    the values are.
    """

    def __init__(self, system: System, crossing: Crossing, word_bits: int) -> None:
        self.address_map = system.coprocessor.address_map if system.coprocessor else None
        self.branch_free, self.crossing = system.scalars.fixed_length, crossing
        self.windows = window_names(self.address_map) if self.address_map else {}
        self.guards_in_host = system.values_in_host or system.whole is not None
        self.counts_waits = bool(system.host.flow)
        self.memory, self.byte = Memory(system), DigitByte.of(system.schedule.program)
        self.flags = status_macros(system.host.causes)
        self.field_bits, self.word_bits = system.field.bits, word_bits
        self.is_wide = system.value_bits > system.field.bits
        homes = enumerate(system.schedule.homes if system.values_in_host else ())
        self.integers = {cell for cell, name in homes if name in system.program.integers}

    def block(self, block: Steps) -> list[str]:
        """The statements of a block.

        One branch on the select bit encloses all the steps that depend on it.
        """
        places = [at for at, step in enumerate(block) if depends_on_select(step)]
        if not places or self.branch_free:
            return self._steps(block, (0, 1))
        first, end = places[0], places[-1] + 1
        return [
            *self._steps(block[:first], (0,)),
            "if (digit & 1) {",
            *indented(self._steps(block[first:end], (1,))),
            "} else {",
            *indented(self._steps(block[first:end], (0,))),
            "}",
            *self._steps(block[end:], (0,)),
        ]

    def _steps(self, block: Steps, selects: tuple[int, ...]) -> list[str]:
        """The statements of some steps, where the select bit has one of the values in `selects`."""
        lines = []
        for step in block:
            if isinstance(step, RepeatSteps):
                lines += counted_loop("left", step.count, self._steps(step.steps, selects))
            else:
                lines += self._action([next(actions((step,), select)) for select in selects])
        return lines

    def _action(self, choices: Sequence[Any]) -> list[str]:
        """One action, which may differ by the select bit in its cells, its window or its value."""
        action: Action = choices[0]
        match action:
            case steps.Compute(routine, target):
                operands = zip(*(each.operands for each in choices), strict=True)
                arguments = ", ".join(map(self.element, ([target], *operands)))
                if routine in steps.ON_INTEGERS:
                    return [f"{integer_routine(routine)}({arguments});"]
                return [
                    f"field_{routine}({arguments});",
                    *self._trim(target, target in self.integers),
                ]
            case steps.Fetch(target, first):
                in_rom = first in self.memory.rom
                copy, array = ("load_entry", "tables") if in_rom else ("field_copy", "element")
                source = f"({array} + {self.memory.index(first)})[{self.byte.entry('digit')}]"
                return [f"{copy}({self.element([target])}, {source});"]
            case steps.Guard(_, bit):
                test = f"field_is_zero({self.element([each.cell for each in choices])})"
                if bit == names.INVALID_BIT:
                    test = f"!{test}"
                elif self.branch_free:
                    return [f"status |= {self.flags[bit]} & -(uint32_t){test};"]
                return [f"if ({test})", f"    status |= {self.flags[bit]};"]
            case steps.Conclude():
                return ["conclude();"]
            case steps.Send(window):
                chosen = self.element([each.cell for each in choices])
                return [f"SEND({self.windows[window]}, {chosen});"]
            case steps.Receive(window, cell):
                assert self.address_map is not None
                is_element = self.address_map.window(window).bits == self.field_bits
                receive = f"RECEIVE({self.windows[window]}, {self.element([cell])});"
                return [receive, *self._trim(cell, is_element)]
            case steps.Command():
                return self._command(choices)
            case steps.SendScalar(windows):
                return [f"SEND({window}, value_of_{window});" for window in windows]
            case steps.SendEntry():
                return self._send_entry()
            case steps.ReadStatus():
                return self._read_status()
            case steps.Wait(cycles):
                if cycles is None:
                    return ["WAIT_UNTIL_IDLE();"]
                rests = range(self.crossing.host_cycles(cycles), 0, -_LONGEST_WAIT)
                return [f"WAIT({min(rest, _LONGEST_WAIT)});" for rest in rests]
        assert_never(action)

    def element(self, cells: Sequence[int]) -> str:
        """A cell, or one of two by the select bit."""
        return f"element[{_either(list(map(self.memory.index, cells)))}]"

    def _trim(self, cell: int, needed: bool) -> list[str]:
        """Clears the bit above a field element, which an integer may have left in its cell."""
        last, used = divmod(self.field_bits, self.word_bits)
        return [f"{self.element([cell])}[{last}] &= {(1 << used) - 1:#x}u;"] * (
            needed and self.is_wide
        )

    def _send_entry(self) -> list[str]:
        assert self.address_map is not None
        name, entry, width = names.TABLE_ENTRY, self.byte.entry("digit"), self.address_map.width
        chunks = [entry]
        if (count := self.address_map.chunks(name)) > 1:
            chunks = [f"{entry} >> {at * width} & {(1 << width) - 1}" for at in range(count)]
        return _writes(name, chunks)

    def _read_status(self) -> list[str]:
        lines = [f"RECEIVE({names.STATUS}, (RAM word *)&status);"]
        if self.guards_in_host:
            receive = f"RECEIVE({names.STATUS}, (RAM word *)&core_status);"
            lines = ["static RAM uint32_t core_status;", receive, "status |= core_status;"]
        late = [
            "if (status & ${NAME}_STATUS_BUSY) /* the core is slower than the waits assume */",
            f"    status = {self.flags[names.INVALID_BIT]};",
        ]
        return lines + late * self.counts_waits

    def _command(self, choices: Sequence[steps.Command]) -> list[str]:
        assert self.address_map is not None
        name, other = (self.windows[choices[at].window] for at in (0, -1))
        width, bits = self.address_map.width, self.address_map.window(choices[0].window).bits

        def chunk(values: Sequence[int]) -> str:
            words = (hex_words(value, width, min(width, 32)) for value in values)
            return ", ".join(map(_either, zip(*words, strict=True)))

        chunks = (split(each.value, bits, width) for each in choices)
        first, *rest = map(chunk, zip(*chunks, strict=True))
        if name != other:  # two starts, of one chunk each
            return [f"WRITE_EITHER({name}, {other}, {first});"]
        return _writes(name, [first, *rest])


def integer_routine(routine: str) -> str:
    """The function of a routine on integers, in C or Verilog."""
    return routine if routine.startswith("order") else f"integer_{routine}"


def _writes(window: str, chunks: Sequence[str]) -> list[str]:
    later = (f"WRITE_NEXT({window}, {at}, {text});" for at, text in enumerate(chunks[1:], 1))
    return [f"WRITE_FIRST({window}, {chunks[0]});", *later]


def _either(values: Sequence[object]) -> str:
    return str(values[0]) if values[0] == values[-1] else f"EITHER({values[0]}, {values[-1]})"
