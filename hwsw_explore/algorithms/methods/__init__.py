"""Scalar methods: how a scalar becomes digits, and formulae become a program."""

from hwsw_explore.algorithms.methods.base import Method
from hwsw_explore.algorithms.methods.ladder import Ladder
from hwsw_explore.algorithms.methods.left_to_right import Binary, Naf
from hwsw_explore.algorithms.methods.right_to_left import RightToLeft
from hwsw_explore.algorithms.methods.window import SignedWindow

METHODS: dict[str, Method] = {
    "binary": Binary(),
    "binary-rl": RightToLeft(),
    "naf": Naf(),
    "window": SignedWindow(),
    "ladder": Ladder(),
}
