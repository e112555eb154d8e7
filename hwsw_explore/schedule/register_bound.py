"""A lower bound on the registers of a program, whatever the machine and the scheduler."""

from hwsw_explore.ir.graph import Atom, Block, Input, Temp, atoms
from hwsw_explore.ir.program import Program
from hwsw_explore.schedule.lifetimes import StateRegisters


def register_bound(program: Program) -> int:
    """No schedule of the program, which writes its state in place, has fewer registers."""
    state = program.state()
    needs = (
        _most_live(block, StateRegisters(state, program.live_after(block)))
        for block in program.blocks
    )
    return max(len(state), *needs)


def _most_live(block: Block, state: StateRegisters) -> int:
    """The most values that every schedule holds at the moment when some result is stored.

    They are the result itself, and each value that was there before it and is read after it.
    Only dependences count as before and after, since units may work side by side.
    """
    values: list[Atom] = [*map(Input, state.names), *map(Temp, range(len(block.ops)))]
    bit = {value: 1 << place for place, value in enumerate(values)}
    operands = [[atom for each in op.operands for atom in atoms(each)] for op in block.ops]
    sources = [[atom.index for atom in each if isinstance(atom, Temp)] for each in operands]

    before = [(1 << len(state.names)) - 1] * len(block.ops)
    for index in range(len(block.ops)):
        for source in sources[index]:
            before[index] |= before[source] | bit[Temp(source)]

    outputs = dict(block.outputs)
    lasting = {atom for name in state.live_after for atom in atoms(outputs.get(name, Input(name)))}
    after = [sum(bit.get(atom, 0) for atom in lasting)] * len(block.ops)
    for index in reversed(range(len(block.ops))):
        read = sum(bit.get(atom, 0) for atom in set(operands[index]))
        for source in sources[index]:
            after[source] |= after[index] | read
    return max((1 + (b & a).bit_count() for b, a in zip(before, after, strict=True)), default=0)
