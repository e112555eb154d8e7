"""Memories as a target would build them: LUT RAM, block RAM, flip-flops or logic."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from hwsw_explore.cost.record import Item
from hwsw_explore.cost.shapes import Shapes, index_bits
from hwsw_explore.cost.target import Cells, Fabric

# Yosys weighs a bit of RAM in flip-flops as 1, and a bit of ROM in logic as this.
_ROM_BIT_WEIGHT = 1 / 64


class Memory(NamedTuple):
    """`flip_flops` includes the registers on the read data. `read_ns` is from the address."""

    logic: float
    flip_flops: int
    ram_luts: int
    block_rams: int
    stored_bits: int
    read_ns: float
    write_ns: float

    def item(self, name: str, group: str) -> Item:
        return Item(
            name,
            group,
            self.logic,
            self.flip_flops,
            self.ram_luts,
            self.block_rams,
            self.stored_bits,
        )


def price_ram(
    shapes: Shapes, address_bits: int, width: int, reads: int, writes: int, registered: bool
) -> Memory:
    """Only a RAM with one write port fits a primitive, and only with `registered` reads a block."""
    fabric, depth = shapes.target.technology, 1 << address_bits
    read_registers = reads * width * registered
    if isinstance(fabric, Fabric) and writes == 1:
        blocks = reads * _blocks(fabric, depth, width)
        block_weight = blocks * fabric.block_ram.weight if registered else inf
        weight, luts, banks = _lut_ram(fabric, depth, width, reads)
        if block_weight < min(weight, depth * width):
            return Memory(0.0, 0, 0, blocks, 0, 0.0, 0.0)
        if weight < depth * width:
            bank = shapes.multiplexer(banks)
            address_ns = shapes.fanout_ns(luts / reads)
            read_ns = address_ns + shapes.target.delays.level + bank.ns
            logic = reads * width * bank.size + banks - 1
            return Memory(logic, read_registers, luts, 0, 0, read_ns, address_ns)

    read, write = shapes.multiplexer(depth), shapes.multiplexer(writes)
    decoder = shapes.gate(address_bits + 1)
    per_bit = reads * read.size + depth * (write.size + shapes.enable.size)
    return Memory(
        logic=width * per_bit * shapes.target.factors.multiplexers
        + depth * writes * shapes.gate(2).size,
        flip_flops=depth * width + read_registers,
        ram_luts=0,
        block_rams=0,
        stored_bits=depth * width,
        read_ns=shapes.fanout_ns(width * depth / 2) + read.ns,
        write_ns=decoder.ns + shapes.fanout_ns(width * depth / 2) + write.ns + shapes.enable.ns,
    )


@lru_cache(maxsize=256)
def price_rom(shapes: Shapes, words: tuple[int, ...], width: int, hardwired: bool) -> Memory:
    """A ROM and the register behind it. As logic, equal parts of its columns are built once."""
    technology, address_bits = shapes.target.technology, max(1, index_bits(len(words)))
    if isinstance(technology, Fabric) and not hardwired:
        blocks = _blocks(technology, 1 << address_bits, width)
        if blocks * technology.block_ram.weight < (width << address_bits) * _ROM_BIT_WEIGHT:
            return Memory(0.0, 0, 0, blocks, 0, 0.0, 0.0)

    padded = _padded(words, address_bits, hardwired)
    rows = [f"{word:0{width}b}" for word in reversed(padded)]
    columns = {int("".join(column), 2) for column in zip(*rows, strict=True)}
    columns -= {0, (1 << len(padded)) - 1}

    leaf_bits = 1 if isinstance(technology, Cells) else min(technology.lut_inputs, address_bits)
    multiplexers = gates = 0
    functions = columns
    for bits in range(address_bits, leaf_bits, -1):
        half = 1 << bits - 1
        ones = (1 << half) - 1
        halves = [divmod(function, ones + 1) for function in functions]
        choosing = [pair for pair in halves if pair[0] != pair[1]]
        gated = sum(0 in pair or ones in pair for pair in choosing)
        multiplexers, gates = multiplexers + len(choosing) - gated, gates + gated
        functions = {each for pair in halves for each in pair} - {0, ones}

    tree = shapes.multiplexer(1 << address_bits - leaf_bits)
    if isinstance(technology, Cells):
        size = multiplexers * technology.mux_ge + gates * technology.and_ge
    else:
        per_choice = tree.size / max(1, (1 << address_bits - leaf_bits) - 1)
        size = len(functions) + (multiplexers + gates / 2) * per_choice
    read_ns = (
        shapes.fanout_ns(len(functions) + multiplexers / 2) + shapes.target.delays.level + tree.ns
    )
    return Memory(size * shapes.target.factors.rom, len(columns), 0, 0, 0, read_ns, 0.0)


def _padded(words: Sequence[int], address_bits: int, hardwired: bool) -> list[int]:
    """A ROM ends in zeros. A tree of multiplexers repeats its last branch instead."""
    padded = list(words)
    while len(padded) < 1 << address_bits:
        last_branch = len(padded) & -len(padded)
        padded += padded[-last_branch:] if hardwired else [0] * last_branch
    return padded


def _blocks(fabric: Fabric, depth: int, width: int) -> int:
    ram = fabric.block_ram
    return max(-(-width // ram.width), -(-depth * width // ram.bits))


def _lut_ram(fabric: Fabric, depth: int, width: int, reads: int) -> tuple[float, int, int]:
    """The weight, the look-up tables and the banks with the primitive of least weight."""
    options = []
    for ram in fabric.lut_rams:
        banks = -(-depth // ram.depth)
        count = banks * -(-width // ram.width) * -(-reads // ram.reads)
        bank_multiplexers = (banks - 1) * width * reads / 2
        options.append((count * ram.weight + bank_multiplexers, count * ram.luts, banks))
    return min(options)
