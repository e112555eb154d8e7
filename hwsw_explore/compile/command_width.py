"""A lower bound on the width of the host's commands, for machines that are not yet compiled."""

from collections.abc import Collection

from hwsw_explore.ir.graph import ZERO, Kind
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.template import Shape, lone, make_template
from hwsw_explore.machine.timing import Timing
from hwsw_explore.schedule.bundle import PRODUCTS


class CommandWidth:
    """The least width of the commands for a lowered program with instructions of these `shapes`."""

    def __init__(self, program: Program, shapes: Collection[Shape], registers: int) -> None:
        self.shapes, self.slots = shapes, max(map(len, shapes))
        self.kinds = {kind for shape in shapes for kind, _ in shape}
        self.targets = registers + len(program.parameters())
        self.sources = self.targets + len({ZERO, *program.literals()})
        guards = program.guards()
        in_first_slot = [
            1 + guards.index(op.guard)
            for block in program.blocks
            for op in block.ops
            if op.guard and (self.slots == 1 or op.kind.core not in PRODUCTS)
        ]
        self.guard_bits = max(in_first_slot, default=0).bit_length()

    def least_bits(self, fewest: Timing, most: Timing) -> tuple[int, int]:
        """The bits of a word's first slot with its wait, and those of all later slots together.

        No blocking machine has fewer that uses ports in the range from `fewest` to `most`.
        """
        source, target = _index_bits(self.sources), _index_bits(self.targets)
        if fewest.ram:
            source += _index_bits(fewest.ram.read_ports)
            target += _index_bits(fewest.ram.write_ports)
        templates = [make_template(most, shape) for shape in self.shapes]
        products = [kind for kind in self.kinds if most.pool_for(kind) == most.pool_for(Kind.MUL)]
        widths = []
        for slot in range(self.slots):
            offered = products if slot else self.kinds
            codes = {make_template(most, lone(kind)).parts[0] for kind in offered}
            if fewest == most:  # each timing of an operation within a bundle has a code of its own
                codes |= {each.parts[slot] for each in templates if len(each.parts) > slot}
            operands = max(kind.arity for kind in offered)
            widths.append(len(codes).bit_length() + operands * source + target)
        wait_bits = max(1, _index_bits(max(each.length for each in templates)))
        return widths[0] + wait_bits + self.guard_bits, sum(widths[1:])


def _index_bits(options: int) -> int:
    return (options - 1).bit_length()
