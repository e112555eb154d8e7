"""The host's flow as C: loops stay loops, and routines are functions."""

from collections.abc import Iterator, Mapping

from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.text import counted_loop, function, identifiers, indented
from hwsw_explore.ir.flow import Call, DigitLoop, Flow, NextDigit, Repeat, routines


class FlowPrinter:
    """Writes a flow, given the statement that runs each block. That is empty for an empty block.

    The digits are read through the pointer `next`, and `left` is one more than the loop's rounds.
    Both belong to the function that has the loop. A `computed` scalar sets them within the flow.
    """

    def __init__(
        self, flow: Flow, blocks: Mapping[str, str], byte: DigitByte, computed: bool
    ) -> None:
        self.blocks, self.byte, self.routines = blocks, byte, routines(flow)
        self.computed = computed
        self.names = identifiers(each.name for each in self.routines)

    def functions(self) -> Iterator[str]:
        for each in self.routines:
            head = f"static NOT_INLINED void routine_{self.names[each.name]}(void)"
            yield function(head, self.statements(each.body))

    def statements(self, flow: Flow) -> Iterator[str]:
        take = "digit = *next++;"
        places = [at for at, node in enumerate(flow) if isinstance(node, NextDigit | DigitLoop)]
        for place, node in enumerate(flow):
            if self.computed and [place] == places[:1]:
                yield "RAM const uint8_t *next = places;"
                yield f"uint16_t left = digit_count - {flow.count(NextDigit())};"
            match node:
                case Repeat(count, body):
                    yield from counted_loop("rounds", count, self.statements(body))
                case Call(name):
                    yield f"routine_{self.names[name]}();"
                case NextDigit():
                    yield take
                case DigitLoop(rows):
                    yield from ("while (--left) {", *indented([take, *self._rows(rows)]), "}")
                    yield "digit = *next;"
                    take = "digit = *++next;"
                case _ if self.blocks[node]:
                    yield self.blocks[node]

    def _rows(self, rows: tuple[Flow, ...]) -> Iterator[str]:
        if len(rows) == 1:
            yield from self.statements(rows[0])
            return
        for number, row in enumerate(rows):
            test = f"if (digit < ({number + 1} << {self.byte.row_shift})) "
            yield f"{'} else ' * bool(number)}{test * (number + 1 < len(rows))}{{"
            yield from indented(self.statements(row))
        yield "}"
