"""The assembler: it lays out the words of a whole program in the control store."""

from collections.abc import Iterable
from dataclasses import dataclass

from hwsw_explore.compile.datapath import Datapath
from hwsw_explore.compile.encode import Encoder, Words
from hwsw_explore.compile.word_format import NEXT, REPEAT, WAIT, Next, Word, WordFormat, word_format
from hwsw_explore.schedule.records import BlockSchedule, Schedule


@dataclass(frozen=True)
class Microcode:
    """The contents of the control store. `entries` are the sequencer's jump targets."""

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


class _Listing:
    """Words and labels, in the order of their addresses."""

    def __init__(self, schedule: Schedule, datapath: Datapath) -> None:
        self.schedule, self.datapath = schedule, datapath
        self.encoder = Encoder(schedule, datapath)
        self.words: list[Word] = []
        self.labels: list[tuple[int, str]] = []

    def put(self, label: str, words: Words, then: Next) -> int:
        address = len(self.words)
        if words:
            self.labels.append((address, label))
            ending = 1 if then is Next.STEP else self.schedule.timing.shortest_block
            words = _at_least(ending, words)
            words[-ending] = words[-ending] | {NEXT: then}
            self.words += words
        return address

    def put_pause(self, label: str, then: Next) -> int:
        """Add the shortest block, which does nothing."""
        return self.put(label, [{}] * self.schedule.timing.shortest_block, then)

    def put_block(self, name: str, then: Next) -> int:
        return self.put(name, self.encoder.block_words(self.schedule.block(name)), then)

    def finish(self, entries: Iterable[int]) -> Microcode:
        addresses = tuple(entries)
        layout = word_format(self.datapath, self.words)
        return Microcode(
            layout, tuple(map(layout.encode, self.words)), addresses, tuple(self.labels)
        )


def _at_least(count: int, words: Words) -> Words:
    """The same cycles in at least so many words, so that a jump can have its delay slots."""
    words = list(words)
    while len(words) < count:
        place, word = next((n, each) for n, each in enumerate(words) if each[REPEAT] or each[WAIT])
        key = REPEAT if word[REPEAT] else WAIT
        rest = word | {REPEAT: 0} if word[REPEAT] else {WAIT: 0, REPEAT: 0}
        words[place : place + 1] = word | {key: word[key] - 1}, rest
    return words


def assemble_routines(
    schedule: Schedule, datapath: Datapath, routines: Iterable[BlockSchedule]
) -> Microcode:
    """The microcode of blocks that the host starts one at a time, with an entry for each."""
    listing = _Listing(schedule, datapath)
    return listing.finish(listing.put_block(routine.block.name, Next.END) for routine in routines)


def assemble_loop(schedule: Schedule, datapath: Datapath, skips_zeros: bool) -> Microcode:
    """The microcode of the whole program, which starts at address 0.

    There is an entry for each row of its table, then one for after the loop, then one for a scalar
    without digits, if there can be such a one.
    """
    program, listing = schedule.program, _Listing(schedule, datapath)
    if skips_zeros:
        listing.put_pause("leading zeros", Next.SKIP_ZEROS)
    listing.put_block(program.prologue.name, Next.LOOP)
    entries: dict[tuple[str, ...], int] = {}
    for row in sorted(program.table, key=len, reverse=True):
        if row in entries:
            continue
        # Rows share words where one ends like another, or where row 0 is how another begins.
        shortcut = len(program.table[0]) if row[: len(program.table[0])] == program.table[0] else 0
        for done, name in enumerate(row, 1):
            then = Next.LOOP_IF_ZERO if done == shortcut else Next.STEP
            address = listing.put_block(name, Next.LOOP if done == len(row) else then)
            entries.setdefault(row[done - 1 :], address)
        if shortcut:
            entries.setdefault(program.table[0], entries[row])
    after_loop = len(listing.words)
    for scheduled in schedule.blocks:
        drain = listing.encoder.drain_words(scheduled)
        listing.put(f"last {scheduled.block.name}", drain, Next.STEP)
    listing.put_block(program.epilogue.name, Next.END)
    no_digits = [] if program.fixed_length else [listing.put_pause("identity", Next.END)]
    return listing.finish([*(entries[row] for row in program.table), after_loop, *no_digits])
