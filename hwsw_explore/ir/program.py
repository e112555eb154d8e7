"""Programs: a scalar multiplication as a tree of blocks over named state."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hwsw_explore.errors import CheckError
from hwsw_explore.ir import flow as tree
from hwsw_explore.ir.flow import Digit, Flow
from hwsw_explore.ir.graph import (
    IDENTITY,
    INVALID,
    Atom,
    Block,
    ConstantTable,
    Literal,
    Lookup,
    Parameter,
)
from hwsw_explore.ir.liveness import live_after_blocks


@dataclass(frozen=True)
class Program:
    """A scalar multiplication: a prologue, the blocks of `body` as `flow` runs them, an epilogue.

    The scalar 0 has no digits, and nothing runs. With `fixed_length` every scalar has the same
    number of digits, and 0 runs like any other.

    The host writes the state named in `inputs` and reads that in `outputs`. `aliases` has the
    host's name for an output where that differs: the register of a Z may end with the affine y.

    State is field elements, but for the `integers`, on which some blocks work modulo `order`. The
    other blocks convert those that they read or write. `random_inputs` may have any bits.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    prologue: Block
    body: tuple[Block, ...]
    flow: Flow
    epilogue: Block
    aliases: tuple[tuple[str, str], ...] = ()
    fixed_length: bool = False
    order: int = 0
    integers: frozenset[str] = frozenset()
    random_inputs: tuple[str, ...] = ()

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.prologue, *self.body, self.epilogue)

    @property
    def whole_flow(self) -> Flow:
        return (self.prologue.name, *self.flow, self.epilogue.name)

    @property
    def rows(self) -> tuple[Flow, ...]:
        """Those of the loop over the digits."""
        return tree.around_loop(self.flow)[1]

    @cached_property
    def loop_blocks(self) -> tuple[Block, ...]:
        names = {name for row in self.rows for name in tree.block_names(row)}
        return tuple(block for block in self.body if block.name in names)

    @property
    def takes_x_alone(self) -> bool:
        """Whether the input is a point's x without its y."""
        return len(self.coordinates) == 1

    @property
    def coordinates(self) -> tuple[str, ...]:
        """The inputs that are those of a point."""
        return tuple(
            n for n in self.inputs if n not in self.integers and n not in self.random_inputs
        )

    def block(self, name: str) -> Block:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Block]:
        return {block.name: block for block in self.blocks}

    def outer_name(self, state: str) -> str:
        """The name under which the host knows a piece of state."""
        return dict(self.aliases).get(state, state)

    def state(self) -> tuple[str, ...]:
        """The state in the order of its registers, in which an array's elements are neighbours."""
        return self._state

    @cached_property
    def _state(self) -> tuple[str, ...]:
        arrays = [element.name for array in self._arrays for element in array.elements]
        written = (name for block in self.blocks for name, _ in block.outputs)
        names = dict.fromkeys((*arrays, *self.inputs, *written))
        # Idle ports and multiplexers show register 0, so that must not be a key or a nonce.
        return tuple(sorted(names, key=self.integers.__contains__))

    @cached_property
    def _arrays(self) -> tuple[Lookup, ...]:
        operands = (each for block in self.blocks for op in block.ops for each in op.operands)
        return tuple(dict.fromkeys(each for each in operands if isinstance(each, Lookup)))

    @property
    def entries(self) -> int:
        """The length of the arrays and tables in which a digit looks up its entry, or else 1."""
        lengths = [len(array.elements) for array in self._arrays]
        return max([1, *lengths, *(len(table.values) for table in self.constant_tables())])

    def parameters(self) -> tuple[str, ...]:
        return tuple(sorted(atom.name for atom in self._constants if isinstance(atom, Parameter)))

    def literals(self) -> set[Literal]:
        return {atom for atom in self._constants if isinstance(atom, Literal)}

    def constant_tables(self) -> set[ConstantTable]:
        return {atom for atom in self._constants if isinstance(atom, ConstantTable)}

    @cached_property
    def _constants(self) -> set[Atom]:
        used = (atom for block in self.blocks for atom in block.uses())
        return {atom for atom in used if isinstance(atom, Parameter | Literal | ConstantTable)}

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

    def trace(self, digits: Sequence[Digit]) -> Iterator[tuple[Block, Digit]]:
        """The blocks that `digits` run, in order, each with the digit that it sees."""
        for name, digit in tree.trace(self.whole_flow, digits) if digits else ():
            yield self._by_name[name], digit

    def runs(self, digits: Sequence[Digit]) -> Counter[str]:
        """How often `digits` run each block, by its name, in the order of the first runs."""
        return tree.block_runs(self.whole_flow, digits) if digits else Counter()

    def setting_rows(self) -> tuple[int, ...]:
        """The rows that initialise state which the prologue leaves unset. One of them must run."""
        unset = self.live_after(self.prologue) - {*self.inputs, *self.prologue.writes()}
        rows = ([self.block(name) for name in tree.block_names(row)] for row in self.rows)
        return tuple(
            number
            for number, blocks in enumerate(rows)
            if unset
            and not any(unset & block.reads() for block in blocks)
            and unset <= set().union(*(block.writes() for block in blocks))
        )

    def live_after(self, block: Block) -> frozenset[str]:
        """The state that may be read after `block` has run."""
        return self._live_after[block.name]

    @cached_property
    def _live_after(self) -> dict[str, frozenset[str]]:
        return live_after_blocks(self.whole_flow, self._by_name, self.outputs)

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
        if set(tree.block_names(self.flow)) != {block.name for block in self.body}:
            raise CheckError(f"the flow and the blocks of the body differ\n{self}")
        for block in self.blocks:
            block.check()
            known = set(self.inputs) if block is self.prologue else state
            if unknown := block.reads() - known:
                raise CheckError(f"{block.name} reads {sorted(unknown)}, which nothing sets")
        if unknown := set(self.outputs) - state:
            raise CheckError(f"the outputs {sorted(unknown)} are never set")

    def __str__(self) -> str:
        lines = [f"inputs: {', '.join(self.inputs)}", f"outputs: {', '.join(self.outputs)}"]
        lines += tree.outline(self.whole_flow)
        return "\n".join([*lines, *map(str, self.blocks)])
