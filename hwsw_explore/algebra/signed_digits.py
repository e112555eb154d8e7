"""Integers as sums of few signed powers of two."""


def signed_powers(number: int) -> list[tuple[int, int]]:
    """The terms of the non-adjacent form, lowest first, each as its exponent and its sign.

    >>> signed_powers(7), signed_powers(-19)
    ([(0, -1), (3, 1)], [(0, 1), (2, -1), (4, -1)])
    """
    terms = []
    while number:
        exponent = (number & -number).bit_length() - 1
        sign = 2 - (number >> exponent) % 4
        terms.append((exponent, sign))
        number -= sign << exponent
    return terms
