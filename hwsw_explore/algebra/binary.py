"""Polynomials and vectors over GF(2), held in integers: bit i is the coefficient of x^i."""

from collections.abc import Iterable


def multiply(a: int, b: int) -> int:
    """The carry-less product, with a window of four bits.

    >>> bin(multiply(0b11, 0b11))  # (x + 1)^2 = x^2 + 1
    '0b101'
    """
    if a < b:
        a, b = b, a
    if b < 2:
        return a * b
    a2, a4, a8 = a << 1, a << 2, a << 3
    a3, a6, a12 = a2 ^ a, a4 ^ a2, a8 ^ a4
    a5, a7 = a4 ^ a, a6 ^ a
    window = (0, a, a2, a3, a4, a5, a6, a7)
    window_high = (a8, a8 ^ a, a8 ^ a2, a8 ^ a3, a12, a12 ^ a, a12 ^ a2, a12 ^ a3)
    multiples = window + window_high
    product = 0
    for byte in b.to_bytes((b.bit_length() + 7) // 8):
        product = (product << 8) ^ (multiples[byte >> 4] << 4) ^ multiples[byte & 15]
    return product


def square(a: int) -> int:
    # Squaring moves bit i to bit 2i, and so does reading the binary digits in base 4.
    return int(f"{a:b}", 4)


def gcd(a: int, b: int) -> int:
    while b:
        while (shift := a.bit_length() - b.bit_length()) >= 0:
            a ^= b << shift
        a, b = b, a
    return a


def exponents_of(a: int) -> tuple[int, ...]:
    """The exponents of the terms, descending."""
    return tuple(i for i in reversed(range(a.bit_length())) if a >> i & 1)


def solve_linear(columns: Iterable[int], target: int) -> int | None:
    """Solve a linear system over GF(2) by Gaussian elimination.

    Bit i of the answer is set if column i is among those whose XOR is `target`. None means that
    there is no solution.

    >>> bin(solve_linear([0b011, 0b110, 0b100], 0b101))
    '0b11'
    """
    pivots: dict[int, tuple[int, int]] = {}

    def eliminate(vector: int, mask: int) -> tuple[int, int]:
        while pivot := pivots.get(vector.bit_length()):
            vector, mask = vector ^ pivot[0], mask ^ pivot[1]
        return vector, mask

    for index, column in enumerate(columns):
        rest, mask = eliminate(column, 1 << index)
        if rest:
            pivots[rest.bit_length()] = rest, mask
    rest, mask = eliminate(target, 0)
    return None if rest else mask
