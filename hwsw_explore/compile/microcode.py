"""The words of a whole program, laid out with its scalar loop."""

from collections.abc import Sequence
from dataclasses import dataclass

from hwsw_explore.compile.datapath import Datapath
from hwsw_explore.compile.encode import Words, block_words, drain_words
from hwsw_explore.compile.word_format import NEXT, Next, Word, WordFormat, word_format
from hwsw_explore.schedule.records import Schedule


@dataclass(frozen=True)
class Microcode:
    """The prologue starts at address 0.

    `entries` has the address for each row of the program's table, then the address after the
    loop, then that for a scalar without digits.
    """

    format: WordFormat
    words: tuple[int, ...]
    entries: tuple[int, ...]
    labels: tuple[tuple[int, str], ...]

    @property
    def address_bits(self) -> int:
        return max(1, (len(self.words) - 1).bit_length())

    def __str__(self) -> str:
        layout = ", ".join(f"{key}:{width}" for key, width in self.format.fields)
        lines = [f"{len(self.words)} words of {self.format.bits} bits, from bit 0: {layout}"]
        labels = dict(self.labels)
        for address, word in enumerate(self.words):
            if address in labels:
                lines.append(f"\n{labels[address]}:")
            decoded = self.format.decode(word)
            shown = [
                Next(value).name.lower() if key == NEXT else f"{key}={value}"
                for key, value in decoded.items()
                if value
            ]
            lines.append(f"  {address:4}  {word:0{-(-self.format.bits // 4)}x}  {' '.join(shown)}")
        return "\n".join(lines)


def assemble(schedule: Schedule, datapath: Datapath) -> Microcode:
    program = schedule.program
    words: list[Word] = []
    labels: list[tuple[int, str]] = []

    def put(label: str, more: Words, then: Next) -> int:
        address = len(words)
        if more:
            labels.append((address, label))
            words.extend([*more[:-1], more[-1] | {NEXT: then}])
        return address

    def put_block(name: str, then: Next) -> int:
        return put(name, block_words(schedule, schedule.block(name), datapath), then)

    put_block(program.prologue.name, Next.LOOP)
    entries: dict[Sequence[str], int] = {}
    for row in sorted(program.table, key=len, reverse=True):
        if row in entries:
            continue
        # Rows share words where one ends like another, or where row 0 is how another begins.
        shortcut = len(program.table[0]) if row[: len(program.table[0])] == program.table[0] else 0
        for done, name in enumerate(row, 1):
            then = Next.LOOP_IF_ZERO if done == shortcut else Next.STEP
            address = put_block(name, Next.LOOP if done == len(row) else then)
            entries.setdefault(row[done - 1 :], address)
        if shortcut:
            entries.setdefault(program.table[0], entries[row])
    after_loop = len(words)
    for scheduled in schedule.blocks:
        put(f"last {scheduled.block.name}", drain_words(schedule, scheduled, datapath), Next.STEP)
    put_block(program.epilogue.name, Next.END)
    no_digits = put("identity", [{}], Next.END)

    layout = word_format(datapath, words)
    return Microcode(
        layout,
        tuple(map(layout.encode, words)),
        (*(entries[row] for row in program.table), after_loop, no_digits),
        tuple(labels),
    )
