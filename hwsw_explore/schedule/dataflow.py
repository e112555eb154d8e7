"""A block's def-use chains: which operations read and write each value."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from hwsw_explore.ir.graph import Block, Input, Temp, atoms


class Read(NamedTuple):
    """One use of a value: the operation's number, and the operand's position in it."""

    op: int
    operand: int


class Dataflow:
    """The def-use chains of a block. Instances are shared, and must not be changed."""

    def __init__(self, block: Block) -> None:
        results: dict[int, list[Read]] = defaultdict(list)
        self._state_reads: dict[str, list[Read]] = defaultdict(list)
        for index, op in enumerate(block.ops):
            for position, operand in enumerate(op.operands):
                for atom in atoms(operand):
                    if isinstance(atom, Temp):
                        results[atom.index].append(Read(index, position))
                    elif isinstance(atom, Input):
                        self._state_reads[atom.name].append(Read(index, position))
        #: The true dependences: an operation, and a read of its result.
        self.dependences = [(writer, read) for writer, reads in results.items() for read in reads]
        #: For each operation, the reads of its result.
        self.result_reads = [results[index] for index in range(len(block.ops))]
        #: The operation that writes each state variable, if the block writes its state in place.
        self.writers = {name: new.index for name, new in block.outputs if isinstance(new, Temp)}
        #: The antidependences: a read of a state variable, and the operation that overwrites it.
        self.antidependences = [
            (read, writer)
            for name, writer in self.writers.items()
            for read in self.state_reads(name)
            if read.op != writer
        ]

    def state_reads(self, name: str) -> list[Read]:
        """The reads of the value that a state variable has when the block starts."""
        return self._state_reads.get(name, [])


@lru_cache(maxsize=64)
def dataflow(block: Block) -> Dataflow:
    return Dataflow(block)
