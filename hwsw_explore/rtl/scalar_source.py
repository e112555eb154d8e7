"""The ways into a recoder's register beside the bus: from the datapath, and by an `Expansion`."""

from pyrtl import Const, Register, WireVector, concat, select

from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.compile.address_map import ScalarFormat
from hwsw_explore.netlist.arithmetic import carry_chain
from hwsw_explore.rtl.host_access import spread, update
from hwsw_explore.rtl.logic import equals, flag, index_bits, plus
from hwsw_explore.rtl.truth_table import table_logic
from hwsw_explore.units.wires import gate, resize, zeros

#: A carry runs through no more places than these, and two more.
LIMB_BITS = 16


class ScalarSource:
    """What brings a scalar into the recoder's register, from `start` until it is `ready`.

    With a `value`, that is taken at `start`. `random` has the strobes and the data with which the
    host writes the bits of a blinding.
    """

    def __init__(
        self,
        scalars: ScalarFormat,
        start: WireVector,
        done: WireVector,
        value: WireVector | None,
        random: tuple[WireVector, WireVector] | None,
    ) -> None:
        self.start, self.done, self.value, self.random = start, done, value, random
        self.expansion, self.ready = scalars.expansion, start
        #: The places that the host writes.
        self.written = 0 if scalars.computed else scalars.bits
        if self.expansion:
            self.count = Register(max(1, index_bits(self.expansion.length)), "expansion_count")
            ends = equals(self.count, self.expansion.length - 1)
            self.busy = flag("expanding", start, ends)
            self.count.next <<= gate(self.busy, plus(self.count, 1))
            self.ready = self.busy & ends

    def next_value(self, old: WireVector, following: WireVector) -> WireVector:
        """The next value of the register `old`, which would otherwise be `following`."""
        if expansion := self.expansion:
            length, bit = expansion.length, self._expanded(expansion, self.busy & old[0])
            shifted = concat(bit, old[1:length]) if length > 1 else bit
            following = select(self.busy, resize(shifted, len(old)), following)
        if self.value is not None:
            following = select(self.start, resize(self.value, len(old)), following)
        return following

    def _expanded(self, expansion: Expansion, bit: WireVector) -> WireVector:
        """The result's next bit, from the key's. The sums have all run out by the last step."""
        if expansion.clamped_bits:
            top = self.busy & equals(self.count, expansion.bits - 1)
            bit = top | bit & (self.count >= expansion.clamped_bits)
        if self.random:
            bit = self._blinded(expansion, bit, *self.random)
        if expansion.cofactor > 1:
            carry = Register(expansion.cofactor.bit_length(), "cofactor_carry", reset_value=0)
            total = carry + gate(bit, Const(expansion.cofactor))
            carry.next <<= total[1:]
            bit = total[0]
        return bit

    def _blinded(
        self, expansion: Expansion, bit: WireVector, strobes: WireVector, data: WireVector
    ) -> WireVector:
        """Add the random number times the modulus, one bit of that at a time.

        Each limb of the sum is halved by itself, and the bit that it drops goes to the limb below.
        """
        random = Register(expansion.random_bits, "blinding", reset_value=0)
        written = update(random, spread(data, len(random)), None, strobes, len(data))
        random.next <<= gate(~self.done, written)
        # The modulus is read a place ahead, which keeps its table out of the sums' paths.
        ahead = [expansion.modulus >> 1 + place & 1 for place in range(1 << len(self.count))]
        adds, dropped = Register(1, "blinding_adds", reset_value=0), zeros(1)
        first = self.start if expansion.modulus & 1 else zeros(1)
        adds.next <<= first | self.busy & table_logic(list(self.count), ahead, 1)
        for low in reversed(range(0, len(random), LIMB_BITS)):
            part = random[low : low + LIMB_BITS]
            limb = Register(len(part) + 1, f"blinding_sum{low // LIMB_BITS}", reset_value=0)
            total = carry_chain(limb, gate(adds, part), None if low else bit)
            top = resize(total[len(part) :] + dropped, 2)
            limb.next <<= concat(top, total[1 : len(part)]) if len(part) > 1 else top
            dropped = total[0]
        return dropped
