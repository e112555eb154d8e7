"""What the C header and an export's pages say differently for binary and for prime fields."""

from hwsw_explore.algebra.field import Field


def element_layout(field: Field) -> str:
    """How a caller lays an element out in the library's words."""
    if field.characteristic == 2:
        return "The coefficient of x^0 is the lowest bit of the first word."
    return "Inputs and outputs are plain integers, the lowest word first."


def x_test(field: Field) -> str:
    """What must be checked of a point that is given as its x alone."""
    if field.characteristic == 2:
        return "that 0 < x < 2^m and that Tr(x + a + b/x^2) = 0"
    return "that x < p and that the curve's equation gives it a y other than 0"
