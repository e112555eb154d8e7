"""Seeded random circuits that use every net type, with widths around the 64-bit word boundaries."""

import operator
import random

import pyrtl

from hwsw_explore.netlist.tags import TaggedBlock

WIDTHS = (1, 1, 2, 3, 7, 31, 32, 33, 63, 64, 65, 83, 127, 128, 129, 163, 192, 283, 571)
BINARY = (
    *(operator.and_, operator.or_, operator.xor, pyrtl.WireVector.nand),
    *(operator.add, operator.sub, operator.eq, operator.lt, operator.gt),
)


def random_value(rng, width):
    """Often a value that sends a carry through whole words, or that equals another."""
    ones = (1 << width) - 1
    bit = 1 << rng.randrange(width)
    return rng.choice([0, 1, ones, bit, ones ^ bit, bit - 1, *[rng.getrandbits(width)] * 6])


def random_block(seed, operations=40):
    """Half the seeds scatter the nets over components, which the JIT compiles apart."""
    block, rng = TaggedBlock(), random.Random(seed)
    with pyrtl.set_working_block(block, no_sanity_check=True), block.component("a"):
        _Builder(rng).build(operations)
    if seed % 2:
        block.component_of = {net: rng.choice("aaabc") for net in block.component_of}
    return block


class _Builder:
    def __init__(self, rng):
        self.rng = rng
        self.wires = [pyrtl.Input(self.width(), f"in{i}") for i in range(5)]

    def build(self, operations):
        rng = self.rng
        registers = [
            pyrtl.Register(width, reset_value=rng.choice([None, random_value(rng, width)]))
            for width in rng.choices(WIDTHS, k=4)
        ]
        self.wires += registers
        ram = pyrtl.MemBlock(
            self.width(), 2, max_read_ports=None, max_write_ports=None, asynchronous=True
        )
        self.memories = [ram, self.rom()]
        kinds = [self.binary] * 4 + [self.select, self.concat, self.slice] * 2
        kinds += [self.invert, self.multiply, self.extend, self.read, self.read, self.narrow]
        for _ in range(operations):
            self.wires.append(rng.choice(kinds)()[:600])
        for register in registers:
            register.next <<= self.wire(len(register))
        address = self.wire(2)
        for port in range(rng.randint(1, 3)):  # distinct addresses: PyRTL leaves a clash undefined
            ram[address ^ port] <<= ram.EnabledWrite(self.wire(ram.bitwidth), self.wire(1))
        self.wires.append(pyrtl.as_wires(ram[address]))
        for number, wire in enumerate(self.wires):
            output = pyrtl.Output(len(wire), f"out{number}")
            output <<= wire

    def width(self):
        return self.rng.choice(WIDTHS) if self.rng.random() < 0.8 else self.rng.randint(1, 571)

    def wire(self, width=None):
        if self.rng.random() < 0.12:
            width = width or self.width()
            return pyrtl.Const(random_value(self.rng, width), width)
        wire = self.rng.choice(self.wires)
        if width is None:
            return wire
        if width >= len(wire):
            return wire.zero_extended(width)
        low = self.rng.choice([0, self.rng.randint(0, len(wire) - width)])
        return wire[low : low + width]

    def rom(self):
        width = self.width()
        words = [random_value(self.rng, width) for _ in range(8)]
        data = self.rng.choice([words[:5], {6: words[6]}, lambda address: words[address]])
        return pyrtl.RomBlock(
            width, 3, data, max_read_ports=None, asynchronous=True, pad_with_zeros=True
        )

    def binary(self):
        a = self.wire()
        b = self.rng.choice(
            [a, a ^ self.wire(1), self.wire(), self.wire(len(a)), self.wire(len(a))]
        )
        return self.rng.choice(BINARY)(*self.rng.sample([a, b], 2))

    def select(self):
        choices = [self.wire(), self.rng.choice([0, self.wire()])]
        return pyrtl.select(self.wire(1), *self.rng.sample(choices, 2))

    def concat(self):
        parts = [self.wire(self.rng.choice([None, 1, 5])) for _ in range(3)]
        return pyrtl.concat(*self.rng.choices(parts, k=self.rng.randint(2, 6)))

    def slice(self):
        wire, positions = self.wire(), []
        for _ in range(self.rng.randint(1, 4)):
            first, stride = self.rng.randrange(len(wire)), self.rng.choice([-1, 0, 1, 1, 2])
            positions += [(first + stride * i) % len(wire) for i in range(self.rng.randint(1, 90))]
        return self.net("s", tuple(positions), (wire,), len(positions))

    def invert(self):
        return ~self.wire()

    def multiply(self):
        return self.wire()[:200] * self.wire()[:200]

    def extend(self):
        wire = self.wire()
        return wire.sign_extended(len(wire) + self.width())

    def read(self):
        memory = self.rng.choice(self.memories)
        return pyrtl.as_wires(memory[self.wire(memory.addrwidth)])

    def narrow(self):
        """A net that drops its high bits: legal, though PyRTL's operators never make one."""
        a = self.wire()
        b = self.wire(len(a))
        op = self.rng.choice("w~&n+-xcs")
        arguments = (a,) if op in "w~s" else (self.wire(1), a, b) if op == "x" else (a, b)
        positions = tuple(reversed(range(len(a)))) if op == "s" else None
        return self.net(op, positions, arguments, self.rng.randint(1, len(a)))

    def net(self, op, parameter, arguments, width):
        result = pyrtl.WireVector(width)
        pyrtl.working_block().add_net(pyrtl.LogicNet(op, parameter, arguments, (result,)))
        return result
