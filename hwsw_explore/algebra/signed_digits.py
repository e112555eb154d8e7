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


def fewest_powers(number: int) -> list[tuple[int, int]]:
    """The same, or the plain binary terms if those are no more, since sums are cheaper.

    >>> fewest_powers(19), fewest_powers(7)
    ([(0, 1), (1, 1), (4, 1)], [(0, -1), (3, 1)])
    """
    signed = signed_powers(number)
    if number < 0 or number.bit_count() > len(signed):
        return signed
    return [(exponent, 1) for exponent in range(number.bit_length()) if number >> exponent & 1]
