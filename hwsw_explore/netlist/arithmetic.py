"""Integer sums and products in the forms for which an FPGA has dedicated hardware."""

from pyrtl import Const, LogicNet, WireVector, concat, working_block


class CarryChain(WireVector):  # type: ignore[misc]  # PyRTL has no annotations
    """The result of a `+` net that is part of a data path, and is priced as one carry chain."""


def carry_chain(
    a: WireVector, b: WireVector | None, carry_in: WireVector | None = None
) -> WireVector:
    """a + b + carry_in, one bit longer than the longer term. Without `b`, it is an incrementer.

    >>> import pyrtl
    >>> with pyrtl.set_working_block(pyrtl.Block(), no_sanity_check=True):
    ...     len(carry_chain(pyrtl.Input(8), pyrtl.Input(5), pyrtl.Input(1)))
    9
    """
    terms = [a, Const(0, 1) if b is None else b]
    if carry_in is not None:
        # A third term would make a second adder. In an extra low place, c + c carries c.
        terms = [concat(term, carry_in) for term in terms]
    width = max(map(len, terms))
    total = _add_net("+", CarryChain(width + 1), terms)
    return total if carry_in is None else total[1:]


def dsp_product(a: WireVector, b: WireVector) -> WireVector:
    """The unsigned product of two factors that fit one DSP block, as long as both together."""
    return _add_net("*", WireVector(len(a) + len(b)), [a, b])


def _add_net(op: str, result: WireVector, operands: list[WireVector]) -> WireVector:
    """PyRTL wants operands of one width. Synthesis and the estimate both drop the padding."""
    width = max(map(len, operands))
    padded = (
        each if len(each) == width else concat(Const(0, width - len(each)), each)
        for each in operands
    )
    working_block().add_net(LogicNet(op, None, tuple(padded), (result,)))
    return result
