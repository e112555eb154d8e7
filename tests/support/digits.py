"""Signed digits as the textbook makes them (Hankerson, Menezes and Vanstone 2004, 3.35)."""


def non_adjacent_form(scalar, width=2):
    """The most significant digit comes first."""
    digits = []
    while scalar:
        half = 1 << width - 1
        digits.append((scalar + half) % (2 * half) - half if scalar % 2 else 0)
        scalar = (scalar - digits[-1]) // 2
    return digits[::-1]
