"""Dead-code elimination, of operations and of state."""

from dataclasses import replace

from hwsw_explore.ir.builder import rewrite
from hwsw_explore.ir.graph import Block, Input, Kind, Temp, atoms
from hwsw_explore.ir.program import Program


def remove_dead_code(block: Block) -> Block:
    """Keep the operations that lead to an output, carry a guard or give the loop its scalar."""
    needed = {atom for _, value in block.outputs for atom in atoms(value)}
    for index, op in reversed(list(enumerate(block.ops))):
        if op.guard or op.kind is Kind.SCALAR or Temp(index) in needed:
            needed.add(Temp(index))
            needed.update(atom for operand in op.operands for atom in atoms(operand))
    return rewrite(block, drop={i for i in range(len(block.ops)) if Temp(i) not in needed})


def remove_dead_state(program: Program) -> Program:
    """Drop the assignments that change nothing or that no block reads, and their operations."""

    def trim(block: Block) -> Block:
        live = program.live_after(block)
        kept = tuple(
            (name, value) for name, value in block.outputs if name in live and value != Input(name)
        )
        return remove_dead_code(replace(block, outputs=kept))

    trimmed = program.transform(trim)
    # What only a dropped operation read is dead in its turn.
    return trimmed if trimmed == program else remove_dead_state(trimmed)
