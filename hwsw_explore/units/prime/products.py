"""Integer products as bit heaps: in one cycle, or one word of a factor after another."""

from pyrtl import Const, Register, WireVector, concat, select

from hwsw_explore.algebra.signed_digits import fewest_powers
from hwsw_explore.netlist.arithmetic import carry_chain, dsp_product
from hwsw_explore.units.prime.heap import BitHeap
from hwsw_explore.units.prime.stages import CHAIN, DSP, GATE, Stager
from hwsw_explore.units.wires import delayed, gate, hold, resize

#: The widths of a DSP block's unsigned factors. None is a target without such blocks.
DspBits = tuple[int, int] | None
# A narrower piece of a factor is not worth a DSP block.
_THINNEST = 5
# At Xilinx, Yosys builds a shorter one of look-up tables.
_SHORTEST_PRODUCT = 9
# What a DSP block is worth in the bits of AND rows, for choosing which way round to lay them.
_DSP_WORTH = 200


def product(
    stager: Stager, factor: WireVector | int, word: WireVector, dsp: DspBits, width: int
) -> BitHeap:
    """The product modulo 2^`width`, in DSP blocks and AND rows.

    Without DSP blocks, a constant factor takes one term for each of its signed powers of two.
    """
    heap = BitHeap()
    if isinstance(factor, int) and not dsp:
        for exponent, sign in fewest_powers(factor):
            heap.add(word, exponent, sign)
        return heap
    lengths = factor.bit_length() if isinstance(factor, int) else len(factor), len(word)
    sides = min(dsp, dsp[::-1], key=lambda each: _tiling_cost(lengths, each)) if dsp else lengths
    delay = GATE
    for low in range(0, lengths[1], sides[1]):
        piece = word[low : low + sides[1]]
        for other in range(0, min(lengths[0], width - low), sides[0]):
            if isinstance(factor, int):
                room = width - low - other
                tile = factor >> other & (1 << min(sides[0], room)) - 1
                takes_dsp = _add_constant_tile(heap, tile, piece, low + other, room)
            else:
                tile = factor[other : other + sides[0]]
                takes_dsp = _add_tile(heap, tile, piece, low + other, bool(dsp))
            delay = DSP if takes_dsp else delay
    del heap.columns[width:]
    stager.end_heap_layer(delay, heap)
    return heap


def _tiling_cost(lengths: tuple[int, int], sides: tuple[int, int]) -> int:
    pieces = [
        [min(side, length - low) for low in range(0, length, side)]
        for length, side in zip(lengths, sides, strict=True)
    ]
    return sum(a * b if min(a, b) < _THINNEST else _DSP_WORTH for a in pieces[0] for b in pieces[1])


def _add_tile(heap: BitHeap, a: WireVector, b: WireVector, shift: int, has_dsp: bool) -> bool:
    """Returns whether it took a DSP block."""
    narrow, wide = sorted((a, b), key=len)
    if takes_dsp := has_dsp and len(narrow) >= _THINNEST:
        heap.add(dsp_product(a, b), shift)
    else:
        for place in range(len(narrow)):
            heap.add(gate(narrow[place], wide), shift + place)
    return takes_dsp


def _add_constant_tile(heap: BitHeap, constant: int, b: WireVector, shift: int, room: int) -> bool:
    """Returns whether it took a DSP block. Only the lowest `room` bits of the product are read."""
    places = [place for place in range(constant.bit_length()) if constant >> place & 1]
    is_dense = len(places) > 2 and room - places[0] >= _SHORTEST_PRODUCT
    if is_dense and min(places[-1] - places[0] + 1, len(b)) >= _THINNEST:
        heap.add(dsp_product(Const(constant >> places[0]), b), shift + places[0])
        return True
    for place in places:
        heap.add(b, shift + place)
    return False


class Accumulator:
    """A running sum in carry-save form, so that no carry travels within its loop."""

    def __init__(self, stager: Stager, bits: int, step: str, first: str) -> None:
        """The strobes say in which cycles it takes a `step`, and which step is the `first`."""
        self.stager, self.step, self.first = stager, step, first
        self.rows = [Register(bits, stager.fresh_name(word)) for word in ("sum", "carry")]

    def so_far(self, start: WireVector, dropped: int = 0) -> BitHeap:
        """The sum without its lowest `dropped` bits, or in the first step `start`."""
        first, (x, y) = self.stager.strobe(self.first), (row[dropped:] for row in self.rows)
        return BitHeap(select(first, resize(start, len(x)), x), gate(~first, y))

    def take(self, heap: BitHeap) -> None:
        bits = len(self.rows[0])
        layers = len(list(heap.compress(bits)))
        for register, row in zip(self.rows, heap.rows(bits), strict=True):
            register.next <<= select(self.stager.strobe(self.step), row, register)
        self.stager.pass_register((1 + layers) * GATE)


def add_rows(
    stager: Stager, row: BitHeap, word_bits: int, largest: int, step: str, first: str
) -> tuple[WireVector, BitHeap]:
    """Sum up the rows of a product, lowest first. Each is a word times a factor up to `largest`.

    Returns the product's next word after each step, and what lies above those after the last.
    """
    # Complements put (2^word_bits - 1) * bias into each row. With the bias as a start, those add
    # up to one bias above the last word.
    bias = -row.take_constant() // ((1 << word_bits) - 1)
    bits = word_bits + (largest + bias).bit_length()
    accumulator = Accumulator(stager, bits, step, first)
    row.merge(accumulator.so_far(Const(bias), word_bits))
    accumulator.take(row)

    x, y = accumulator.rows
    carry = Register(1, stager.fresh_name("word_carry"))
    total = carry_chain(x[:word_bits], y[:word_bits], carry & ~stager.strobe(first))
    carry.next <<= select(stager.strobe(step), total[-1], carry)
    above = BitHeap(x[word_bits:], y[word_bits:], total[-1])
    above.constant = -bias
    return total[:-1], above


#: The cycles by which `serial_product` ends later than its last limb.
SERIAL_CYCLES = 2


def serial_product(
    stager: Stager, limbs: list[WireVector], limb: int, word: WireVector, dsp: DspBits
) -> BitHeap:
    """The product of `word` and a factor of which each cycle takes one of the `limbs`.

    They are `limb` bits apart, and the last may be longer. The word stays throughout.
    """
    bits = max(map(len, limbs))
    index = limb_index(stager.fresh_name("limb"), stager.strobe("row_starts"), len(limbs))
    options = [resize(each, bits) for each in limbs]
    for place in range(len(index)):
        pairs = zip(options[::2], options[1::2], strict=False)
        odd = options[len(options) & ~1 :]
        options = [*(select(index[place], high, low) for low, high in pairs), *odd]
    chosen, word = stager.end_layer((1 + len(index) // 2) * GATE, options[0], word)

    row = product(stager, chosen, word, dsp, bits + len(word))
    stager.compress(row, bits + len(word), height=3)
    largest = (1 << len(word) + bits - limb) - 1
    low, above = add_rows(stager, row, limb, largest, "run", "row_starts")
    collected = Register(limb * len(limbs), stager.fresh_name("row"))
    collected.next <<= select(stager.strobe("run"), concat(low, collected[limb:]), collected)
    above.pass_through(lambda bits: delayed(stager.fresh_name("row_top"), bits, 1))
    stager.pass_register(CHAIN)
    heap = BitHeap(collected)
    heap.merge(above, len(collected))
    return heap


def limb_index(name: str, starts: WireVector, limbs: int) -> WireVector:
    """A count of the cycles since `starts` was high."""
    following = Register((limbs - 1).bit_length(), name)
    index = gate(~starts, following)
    following.next <<= (index + 1)[:-1]
    return index


def held_for_row(stager: Stager, word: WireVector, limbs: int) -> WireVector:
    """A word that comes at the end of one row, held for the whole of a row that follows it."""
    held = hold(stager.fresh_name("word"), stager.strobe("row_ends"), word)
    stager.pass_register(0, cycles=limbs)
    return held
