"""Memories as a target would build them: LUT RAM, block RAM, flip-flops or logic."""

from functools import lru_cache
from math import inf
from typing import NamedTuple

from hwsw_explore.cost.record import Item
from hwsw_explore.cost.shapes import Shapes, index_bits
from hwsw_explore.cost.target import Cells, Fabric


class MemoryPrice(NamedTuple):
    """`flip_flops` includes the registers on the read data. `read_ns` is from the address."""

    logic: float
    flip_flops: int
    ram_luts: int
    block_rams: int
    stored_bits: int
    read_ns: float
    write_ns: float
    ram_depth: int = 0

    def item(self, name: str, group: str) -> Item:
        return Item(
            name,
            group,
            self.logic,
            self.flip_flops,
            self.ram_luts,
            self.block_rams,
            self.stored_bits,
            self.ram_depth,
        )


def price_ram(
    shapes: Shapes, depth: int, width: int, reads: int, writes: int, registered: bool
) -> MemoryPrice:
    """A RAM of at least `depth` words.

    Yosys takes flip-flops for a RAM that fills a primitive badly, though they are far larger. Where
    spare words up to a power of two get it the primitive, it has them.
    """
    exact, padded = (
        _price_ram(shapes, words, width, reads, writes, registered)._replace(ram_depth=words)
        for words in (depth, 1 << index_bits(depth))
    )
    return padded if exact.stored_bits and not padded.stored_bits else exact


def _price_ram(
    shapes: Shapes, depth: int, width: int, reads: int, writes: int, registered: bool
) -> MemoryPrice:
    """The lightest form that fits, where a bit in a flip-flop weighs 1.

    Only a RAM with one write port fits a primitive, and only one with `registered` reads a block.
    """
    fabric, address_bits = shapes.target.technology, index_bits(depth)
    read_registers = reads * width * registered
    if isinstance(fabric, Fabric) and writes == 1:
        blocks = reads * _blocks(fabric, depth, width)
        block_weight = blocks * fabric.block_ram.weight if registered else inf
        weight, luts, banks = _lut_ram(fabric, depth, width, reads)
        if block_weight < min(weight, depth * width):
            return MemoryPrice(0.0, 0, 0, blocks, 0, 0.0, 0.0)
        if weight < depth * width:
            bank = shapes.multiplexer(banks)
            address_ns = shapes.fanout_ns(luts / reads)
            read_ns = address_ns + shapes.target.delays.level + bank.ns
            logic = reads * width * bank.size + banks - 1
            return MemoryPrice(logic, read_registers, luts, 0, 0, read_ns, address_ns)

    read, write = shapes.multiplexer(depth), shapes.multiplexer(writes)
    decoder = shapes.gate(address_bits + 1)
    per_bit = reads * read.size + depth * (write.size + shapes.enable.size)
    return MemoryPrice(
        logic=width * per_bit * shapes.target.factors.multiplexers
        + depth * writes * shapes.gate(2).size,
        flip_flops=depth * width + read_registers,
        ram_luts=0,
        block_rams=0,
        stored_bits=depth * width,
        read_ns=shapes.fanout_ns(width * depth / 2) + read.ns,
        write_ns=decoder.ns + shapes.fanout_ns(width * depth / 2) + write.ns + shapes.enable.ns,
    )


@lru_cache(maxsize=64)
def price_rom(shapes: Shapes, words: tuple[int, ...], width: int, hardwired: bool) -> MemoryPrice:
    """A ROM and the register behind it. As logic, equal parts of its columns are built once."""
    technology, address_bits = shapes.target.technology, max(1, index_bits(len(words)))
    varying = [column for column in rom_columns(words, width, hardwired) if column is not None]
    if isinstance(technology, Fabric) and not hardwired:
        # As logic, a ROM weighs as many look-up tables as its bits would fill.
        logic_weight = (len(varying) << address_bits) / (1 << technology.lut_inputs)
        blocks = _blocks(technology, 1 << address_bits, len(varying))
        if blocks * technology.block_ram.weight < logic_weight:
            return MemoryPrice(0.0, 0, 0, blocks, 0, 0.0, 0.0)

    columns = set(varying)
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
    return MemoryPrice(size * shapes.target.factors.rom, len(columns), 0, 0, 0, read_ns, 0.0)


@lru_cache(maxsize=64)
def rom_columns(words: tuple[int, ...], width: int, hardwired: bool) -> tuple[int | None, ...]:
    """The truth table of each bit of the word, from bit 0 up, or None if it is a constant."""
    padded = list(words)
    while len(padded) < 1 << max(1, index_bits(len(words))):
        # A ROM ends in zeros. A tree of multiplexers repeats its last branch instead.
        last_branch = len(padded) & -len(padded)
        padded += padded[-last_branch:] if hardwired else [0] * last_branch
    rows = [f"{word:0{width}b}"[::-1] for word in reversed(padded)]
    columns = (int("".join(column), 2) for column in zip(*rows, strict=True))
    return tuple(column if 0 < column < (1 << len(padded)) - 1 else None for column in columns)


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
