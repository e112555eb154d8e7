"""Logic for polynomials over GF(2), for the authors of units. It is public as `hx.wires`."""

from hwsw_explore.units.wires import (
    gate,
    hold,
    over_x,
    product,
    reduce,
    resize,
    square,
    times_x,
    xor_tree,
)

__all__ = [
    "gate",
    "hold",
    "over_x",
    "product",
    "reduce",
    "resize",
    "square",
    "times_x",
    "xor_tree",
]
