"""The host's steps as C statements."""

from typing import assert_never

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.compile.host_program import Either, Repeat, Step, Steps
from hwsw_explore.host.firmware.register_map import window_names
from hwsw_explore.host.firmware.text import hex_words, indented, split
from hwsw_explore.host.profile import depends_on_select

# The longest delay that every platform's macro can count.
_LONGEST_WAIT = 360_000


class Printer:
    def __init__(self, address_map: AddressMap | None) -> None:
        self.address_map = address_map
        self.windows = window_names(address_map) if address_map else {}

    def block(self, block: Steps) -> list[str]:
        """The select bit is tested once, around all the steps that depend on it."""
        places = [at for at, step in enumerate(block) if depends_on_select(step)]
        if not places:
            return self._steps(block, 0)
        first, end = places[0], places[-1] + 1
        return [
            *self._steps(block[:first], 0),
            "if (digit & 1) {",
            *indented(self._steps(block[first:end], 1)),
            "} else {",
            *indented(self._steps(block[first:end], 0)),
            "}",
            *self._steps(block[end:], 0),
        ]

    def _steps(self, block: Steps, select: int) -> list[str]:
        return [line for step in block for line in self._step(step, select)]

    def _step(self, step: Step, select: int) -> list[str]:
        match step:
            case Either(if_clear, if_set):
                return self._step(if_set if select else if_clear, select)
            case Repeat(count, body):
                kind = "uint_fast8_t" if count < 256 else "uint_fast16_t"
                opening = f"for ({kind} left = {count}; left; left--) {{"
                return [opening, *indented(self._steps(body, select)), "}"]
            case steps.Compute(routine, target, operands):
                cells = ", ".join(f"cell[{cell}]" for cell in (target, *operands))
                return [f"field_{routine}({cells});"]
            case steps.Guard(cell, cause):
                return [f"if (field_is_zero(cell[{cell}]))", f"    status |= STATUS_GUARD_{cause};"]
            case steps.Send(window, cell):
                return [f"SEND({self.windows[window]}, cell[{cell}]);"]
            case steps.Receive(window, cell):
                return [f"RECEIVE({self.windows[window]}, cell[{cell}]);"]
            case steps.Command(window, value):
                return self._command(window, value)
            case steps.SendDigits():
                return [
                    f"SEND({names.DIGITS}, packed_digits);",
                    f"SEND({names.DIGIT_COUNT}, (RAM word *)&digit_count);",
                ]
            case steps.ReadStatus():
                return [f"RECEIVE({names.STATUS}, (RAM word *)&status);"]
            case steps.Wait(cycles):
                if cycles is None:
                    return ["WAIT_UNTIL_IDLE();"]
                rests = range(cycles, 0, -_LONGEST_WAIT)
                return [f"WAIT({min(rest, _LONGEST_WAIT)});" for rest in rests]
        assert_never(step)

    def _command(self, window: str, value: int) -> list[str]:
        assert self.address_map is not None
        name, width = self.windows[window], self.address_map.width
        chunks = split(value, self.address_map.window(window).bits, width)
        first, *rest = (hex_words(each, width, min(width, 32)) for each in chunks)
        later = (f"WRITE_NEXT({name}, {at}, {chunk});" for at, chunk in enumerate(rest, 1))
        return [f"WRITE_FIRST({name}, {first});", *later]
