"""The assembler: it lays out the words of a whole program in the control store."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from hwsw_explore.compile.address_map import ScalarFormat
from hwsw_explore.compile.datapath import Datapath
from hwsw_explore.compile.encode import Encoder, Words
from hwsw_explore.compile.word_format import NEXT, REPEAT, WAIT, Next, Word, WordFormat, word_format
from hwsw_explore.ir.flow import Call, DigitLoop, Flow, NextDigit, Node, Repeat, nodes
from hwsw_explore.schedule.records import BlockSchedule, Schedule


class JumpKind(StrEnum):
    AGAIN = "again"  # to the start of a repeat's body, unless that has run its `rounds`
    CALL = "call"
    RETURN = "return"


class Jump(NamedTuple):
    """A jump that depends on no digit. A call and its return have the routine's name."""

    kind: JumpKind
    name: str
    rounds: int = 0


@dataclass(frozen=True)
class Microcode:
    """The contents of the control store. `entries` are the sequencer's jump targets.

    The `jumps` have the codes from `Next.JUMP` up.
    """

    format: WordFormat
    words: tuple[int, ...]
    entries: tuple[int, ...]
    labels: tuple[tuple[int, str], ...]
    jumps: tuple[Jump, ...] = ()

    @property
    def address_bits(self) -> int:
        return max(1, (len(self.words) - 1).bit_length())

    def __str__(self) -> str:
        layout = ", ".join(f"{key}:{width}" for key, width in self.format.fields)
        lines = [f"{len(self.words)} words of {self.format.bits} bits, from bit 0: {layout}"]
        labels = dict(self.labels)
        codes = [code.name.lower() for code in Next if code < Next.JUMP]
        codes += [f"{jump.kind}:{jump.name}" for jump in self.jumps]
        for address, word in enumerate(self.words):
            if address in labels:
                lines.append(f"\n{labels[address]}:")
            decoded = self.format.decode(word)
            shown = [
                codes[value] if key == NEXT else f"{key}={value}"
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

    def put(self, label: str, words: Words, then: int) -> int:
        address = len(self.words)
        if words:
            self.labels.append((address, label))
            ending = 1 if then == Next.STEP else self.schedule.timing.shortest_block
            words = _at_least(ending, words)
            words[-ending] = words[-ending] | {NEXT: then}
            self.words += words
        return address

    def put_pause(self, label: str, then: int) -> int:
        """Add the shortest block, which does nothing."""
        return self.put(label, [{}] * self.schedule.timing.shortest_block, then)

    def put_block(self, name: str, then: int) -> int:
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


def assemble_loop(schedule: Schedule, datapath: Datapath, scalars: ScalarFormat) -> Microcode:
    """The microcode of the whole program, which starts at address 0.

    There is an entry for each row of its loop, and then one for after the loop. If there can be a
    scalar without digits, the next is for that, and then comes the word that skips leading zeros.
    The last entries are those of the `jumps` that have one.
    """
    program, listing = schedule.program, _FlowListing(schedule, datapath, scalars)
    if not scalars.computed:
        listing.put_recoding()
    listing.put_flow(program.whole_flow, Next.END)
    no_digits = [] if program.fixed_length else [listing.put_pause("identity", Next.END)]
    for routine in dict.fromkeys(node for node in nodes(program.flow) if isinstance(node, Call)):
        back = listing.code(Jump(JumpKind.RETURN, routine.name))
        listing.targets[Jump(JumpKind.CALL, routine.name)] = listing.put_flow(routine.body, back)
    targets = (listing.targets[jump] for jump in listing.jumps if jump in listing.targets)
    microcode = listing.finish([*listing.loop_entries, *no_digits, *listing.skip, *targets])
    return replace(microcode, jumps=tuple(listing.jumps))


class _FlowListing(_Listing):
    """A listing of a flow, in which each jump ends the block before it."""

    def __init__(self, schedule: Schedule, datapath: Datapath, scalars: ScalarFormat) -> None:
        super().__init__(schedule, datapath)
        self.scalars = scalars
        self.skip: list[int] = []
        self.loop_entries: list[int] = []
        self.jumps: list[Jump] = []
        self.targets: dict[Jump, int] = {}

    def code(self, jump: Jump) -> int:
        if jump not in self.jumps:
            self.jumps.append(jump)
        return Next.JUMP + self.jumps.index(jump)

    def put_recoding(self) -> None:
        """Add the words that wait for a new scalar's leading digit."""
        if waiting := self.scalars.waiting_cycles(self.schedule.timing):
            self.put("recoding", [{REPEAT: waiting - 1}], Next.STEP)
        if self.scalars.skips_zeros:
            self.skip.append(self.put_pause("leading zeros", Next.SKIP_ZEROS))

    def put_flow(self, flow: Flow, then: int) -> int:
        address = len(self.words)
        for node, following in pairwise([*flow, None]):
            self._put_node(node, then if following is None else self._leading_to(following))
        return address

    def _leading_to(self, node: Node) -> int:
        """The code with which the block before this node ends."""
        if isinstance(node, Call):
            return self.code(Jump(JumpKind.CALL, node.name))
        codes: dict[type, Next] = {NextDigit: Next.TAKE, DigitLoop: Next.LOOP}
        return codes.get(type(node), Next.STEP)

    def _put_node(self, node: Node | None, then: int) -> None:
        if isinstance(node, str):
            self.put_block(node, then)
            if self.schedule.program.block(node).loads_scalar():
                assert then == Next.STEP, "a jump would pass over the recoding"
                self.put_recoding()
            return
        assert then == Next.STEP, "a jump follows no block"
        if isinstance(node, Repeat):
            again = Jump(JumpKind.AGAIN, f"repeat{len(self.jumps)}", node.count)
            self.targets[again] = self.put_flow(node.body, self.code(again))
        elif isinstance(node, DigitLoop):
            self._put_loop(node.rows)

    def _put_loop(self, rows: tuple[Flow, ...]) -> None:
        entries: dict[Flow, int] = {}
        for row in sorted(rows, key=len, reverse=True):
            if row in entries:
                continue
            # Rows share words where one ends like another, or where row 0 is how another begins.
            shortcut = len(rows[0]) if row[: len(rows[0])] == rows[0] else 0
            for done, node in enumerate(row, 1):
                then = Next.LOOP if done == len(row) else self._leading_to(row[done])
                if done == shortcut and then != Next.LOOP:
                    then, shortcut = (then, 0) if then else (Next.LOOP_IF_ZERO, shortcut)
                entries.setdefault(row[done - 1 :], len(self.words))
                self._put_node(node, then)
            if shortcut:
                entries.setdefault(rows[0], entries[row])
        self.loop_entries = [*(entries[row] for row in rows), len(self.words)]
        for scheduled in self.schedule.blocks:
            drain = self.encoder.drain_words(scheduled)
            self.put(f"last {scheduled.block.name}", drain, Next.STEP)
