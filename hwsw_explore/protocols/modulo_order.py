"""Blocks of operations on integers modulo the group's order."""

from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import INVALID, ONE, ZERO, Kind, Op, Origin, Value


class OrderBuilder(Builder):
    """A builder of such a block. Only a product's second factor may be above the order."""

    def __init__(self, target: str) -> None:
        super().__init__(Origin(target=target))

    def times(self, a: Value, b: Value) -> Value:
        return self.emit(Kind.ORDER_MUL, a, b)

    def residue(self, number: Value) -> Value:
        return self.times(ONE, number)

    def is_zero(self, value: Value) -> Value:
        return self.emit(Kind.IS_ZERO, value)

    def equals(self, a: Value, b: Value) -> Value:
        return self.is_zero(self.emit(Kind.XOR, a, b))

    def or_one(self, value: Value) -> Value:
        """The value, or 1 for 0. A scalar loop then runs as usual, even for a refused input."""
        return self.emit(Kind.XOR, value, self.is_zero(value))

    def test(self, value: Value, guard: str) -> None:
        self.append(Op(Kind.XOR, (value, ZERO), self.origin, guard=guard))

    def refuse_zero(self, value: Value, cause: str) -> None:
        # A guard reads only as many bits as a field element has, so it gets a 0 or a 1.
        self.test(self.is_zero(self.is_zero(value)), cause)

    def in_range(self, number: Value) -> Value:
        """Test that a number is from 1 to the order less one. Returns one that is."""
        value = self.or_one(self.residue(number))
        self.test(self.is_zero(self.equals(value, number)), INVALID)
        return value
