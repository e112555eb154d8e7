"""The instruction word: for each slot an operation and its registers, then what comes next."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from hwsw_explore.compile.datapath import Datapath

OPERAND_LETTERS = "abcde"


class Next(IntEnum):
    """Where the sequencer goes when a word is over. With a pipeline, two more words come first."""

    STEP = 0
    END = 1
    LOOP = 2  # take the next digit and go to its entry
    LOOP_IF_ZERO = 3  # the same if this digit is row 0, else step
    SKIP_ZEROS = 4  # run again for each leading zero of the scalar, then step
    TAKE = 5  # take the next digit, and step
    JUMP = 6  # this code and those after it are the microcode's `jumps`


class FieldKey(NamedTuple):
    """A field's name, and the slot and operand that it belongs to, if any."""

    name: str
    slot: int | None = None
    operand: int | None = None

    def __str__(self) -> str:
        slot = "" if self.slot is None else f"s{self.slot}_"
        operand = "" if self.operand is None else OPERAND_LETTERS[self.operand].upper()
        return f"{slot}{self.name}{operand}"


# Fields of a slot. A `late` operation belongs to the iteration before, and is skipped if there
# was none. `guard` is the number of the guard that tests the first operand, from 1 up.
OPERATION, TARGET, TARGET_PORT, GUARD, LATE = "op", "to", "to_port", "guard", "late"
# Fields of an operand. The alternative replaces the source if the digit's select bit is set. The
# digit's entry is added to a source that is indexed.
SOURCE, ALTERNATIVE, INDEXED, SOURCE_PORT = "from", "alt", "indexed", "port"
# Fields of the word: it lasts `wait` + 1 cycles, and runs `repeat` + 1 times.
WAIT, REPEAT, NEXT = FieldKey("wait"), FieldKey("repeat"), FieldKey("next")

Word = Mapping[FieldKey, int]


@dataclass(frozen=True)
class WordFormat:
    """The layout of a word: each field's width, from bit 0 up. One that is always 0 is left out.

    >>> bin(WordFormat(((WAIT, 3), (NEXT, 2))).encode({WAIT: 5, NEXT: Next.LOOP}))
    '0b10101'
    """

    fields: tuple[tuple[FieldKey, int], ...]

    @property
    def bits(self) -> int:
        return sum(width for _, width in self.fields)

    def layout(self) -> Iterator[tuple[FieldKey, int, int]]:
        """Each field with its lowest bit and its width."""
        position = 0
        for key, width in self.fields:
            yield key, position, width
            position += width

    def encode(self, word: Word) -> int:
        bits, places = 0, self._places
        for key, value in word.items():
            if value:
                position, width = places[key]
                assert not value >> width
                bits |= value << position
        return bits

    @cached_property
    def _places(self) -> dict[FieldKey, tuple[int, int]]:
        return {key: (position, width) for key, position, width in self.layout()}

    def decode(self, bits: int) -> dict[FieldKey, int]:
        return {key: bits >> position & (1 << width) - 1 for key, position, width in self.layout()}


def word_format(datapath: Datapath, words: list[Word]) -> WordFormat:
    """The narrowest format that holds all the datapath's choices and all values in `words`."""
    largest: dict[FieldKey, int] = {}

    def allow(key: FieldKey, value: int) -> None:
        largest[key] = max(largest.get(key, 0), value)

    for slot in datapath.slots:
        allow(FieldKey(OPERATION, slot), len(datapath.operations(slot)))
        for unit in (unit for unit in datapath.units if unit.slot == slot):
            for position, operand in enumerate(unit.operands):
                allow(FieldKey(SOURCE, slot, position), len(operand.sources) - 1)
                allow(
                    FieldKey(ALTERNATIVE, slot, position),
                    (len(operand.sources) - 1) * operand.selects,
                )
                allow(FieldKey(SOURCE_PORT, slot, position), len(operand.ports) - 1)
            allow(FieldKey(TARGET, slot), len(unit.targets) - 1)
            allow(FieldKey(TARGET_PORT, slot), len(unit.write_ports) - 1)
    allow(WAIT, 1)
    for word in words:
        for key, value in word.items():
            if value > largest.get(key, -1):
                largest[key] = value
    return WordFormat(tuple((key, top.bit_length()) for key, top in largest.items() if top))
