"""Programs: a scalar multiplication as a loop of blocks over named state."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from hwsw_explore.errors import CheckError
from hwsw_explore.ir.graph import IDENTITY, INVALID, Atom, Block, Literal, Parameter


class Digit(NamedTuple):
    """One digit of a recoded scalar: the row of the program's table, and its select bit."""

    row: int = 0
    select: int = 0


def loop_runs(table: Sequence[Sequence[str]], digits: Sequence[Digit]) -> Counter[str]:
    """How often a loop over all digits but the last runs each block that its table names."""
    runs: Counter[str] = Counter()
    for digit, times in Counter(digits[:-1]).items():
        for name in table[digit.row]:
            runs[name] += times
    return runs


@dataclass(frozen=True)
class Program:
    """A scalar multiplication: a prologue, a loop over the scalar's digits, and an epilogue.

    Each digit runs the blocks of its row in `table`. The last digit belongs to the epilogue, which
    takes only its select bit. The scalar 0 has no digits, and nothing runs. With `fixed_length`
    every scalar has the same number of digits, and 0 runs like any other.

    The host writes the state named in `inputs` and reads that in `outputs`. `aliases` has the
    host's name for an output where that differs: the register of a Z may end with the affine y.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    prologue: Block
    body: tuple[Block, ...]
    table: tuple[tuple[str, ...], ...]
    epilogue: Block
    aliases: tuple[tuple[str, str], ...] = ()
    fixed_length: bool = False

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.prologue, *self.body, self.epilogue)

    @property
    def takes_x_alone(self) -> bool:
        """Whether the input is a point's x without its y."""
        return len(self.inputs) == 1

    def block(self, name: str) -> Block:
        return next(block for block in self.blocks if block.name == name)

    def outer_name(self, state: str) -> str:
        """The name under which the host knows a piece of state."""
        return dict(self.aliases).get(state, state)

    def state(self) -> tuple[str, ...]:
        written = (name for block in self.blocks for name, _ in block.outputs)
        return tuple(dict.fromkeys((*self.inputs, *written)))

    def parameters(self) -> tuple[str, ...]:
        return tuple(sorted(atom.name for atom in self._constants if isinstance(atom, Parameter)))

    def literals(self) -> set[Literal]:
        return {atom for atom in self._constants if isinstance(atom, Literal)}

    @cached_property
    def _constants(self) -> set[Atom]:
        used = (atom for block in self.blocks for atom in block.uses())
        return {atom for atom in used if isinstance(atom, Parameter | Literal)}

    def guards(self) -> tuple[str, ...]:
        """The distinct texts of the guards, in program order."""
        return self._guards

    @cached_property
    def _guards(self) -> tuple[str, ...]:
        guards = (op.guard for block in self.blocks for op in block.ops)
        return tuple(dict.fromkeys(guard for guard in guards if guard))

    def causes(self) -> tuple[str, ...]:
        """The guards that mark an exceptional case."""
        return tuple(guard for guard in self.guards() if guard not in (INVALID, IDENTITY))

    def is_zero(self, digits: Sequence[Digit]) -> bool:
        """Whether the digits are those of the scalar 0. Its result is the identity."""
        return not any(map(any, digits)) if self.fixed_length else not digits

    def trace(self, digits: Sequence[Digit]) -> Iterator[tuple[Block, int]]:
        """The blocks that `digits` run, in order, each with its select bit."""
        if not digits:
            return
        rows = [[self.block(name) for name in row] for row in self.table]
        yield self.prologue, 0
        for digit in digits[:-1]:
            for block in rows[digit.row]:
                yield block, digit.select
        yield self.epilogue, digits[-1].select

    def runs(self, digits: Sequence[Digit]) -> Counter[str]:
        """How often `digits` run each block, by its name, in the order of the first runs."""
        if not digits:
            return Counter()
        looped = loop_runs(self.table, digits)
        return Counter({self.prologue.name: 1, **looped, self.epilogue.name: 1})

    def setting_rows(self) -> tuple[int, ...]:
        """The rows that initialise state which the prologue leaves unset. One of them must run."""
        unset = self.live_after(self.prologue) - {*self.inputs, *self.prologue.writes()}
        rows = ([self.block(name) for name in row] for row in self.table)
        return tuple(
            number
            for number, blocks in enumerate(rows)
            if unset
            and not any(unset & block.reads() for block in blocks)
            and unset <= set().union(*(block.writes() for block in blocks))
        )

    def live_after(self, block: Block) -> frozenset[str]:
        """The state that may be read after `block` has run."""
        if block.name == self.epilogue.name:
            return frozenset(self.outputs)
        return self._live_in_loop

    @cached_property
    def _live_in_loop(self) -> frozenset[str]:
        live = set(self.outputs) - self.epilogue.writes()
        for later in (*self.body, self.epilogue):
            live |= later.reads()
        return frozenset(live)

    def transform(self, change: Callable[[Block], Block]) -> "Program":
        """The program with a pass applied to every block, checked."""
        changed = replace(
            self,
            prologue=change(self.prologue),
            body=tuple(map(change, self.body)),
            epilogue=change(self.epilogue),
        )
        changed.check()
        return changed

    def check(self) -> None:
        """Raise `CheckError` unless the blocks are well formed and fit together."""
        state = set(self.state())
        if {name for row in self.table for name in row} != {block.name for block in self.body}:
            raise CheckError(f"the table and the blocks of the loop differ\n{self}")
        for block in self.blocks:
            block.check()
            known = set(self.inputs) if block is self.prologue else state
            if unknown := block.reads() - known:
                raise CheckError(f"{block.name} reads {sorted(unknown)}, which nothing sets")
        if unknown := set(self.outputs) - state:
            raise CheckError(f"the outputs {sorted(unknown)} are never set")

    def __str__(self) -> str:
        lines = [f"inputs: {', '.join(self.inputs)}", f"outputs: {', '.join(self.outputs)}"]
        lines += [f"digit {row}: {', '.join(names)}" for row, names in enumerate(self.table)]
        return "\n".join([*lines, *map(str, self.blocks)])
