"""The part of the field routines that depends on the polynomial: word-wise reduction."""

from collections import defaultdict

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.host.firmware.text import indented, template, wrapped


def product_routines(field: BinaryField, word_bits: int) -> str:
    """Multiplication and squaring, in C."""
    words = -(-field.m // word_bits)
    spare = words * word_bits - field.m
    # The word at `words` is never read again, so it need not be cleared.
    whole_word = [*_correct(field, word_bits), *_add_multiple(field, word_bits, spare, words)]
    last_bits = []
    if spare:
        last_bits = [
            f"quotient = low[{words - 1}] >> {word_bits - spare};",
            *_correct(field, spare),
            *_add_multiple(field, word_bits, 0, words, spare),
        ]
    return template(
        "binary_products.c",
        whole_word="\n".join(indented(whole_word, 2)),
        last_bits="\n".join(indented(last_bits)),
    )


def _correct(field: BinaryField, bits: int) -> list[str]:
    """C that turns the top bits into their quotient by the polynomial (Barrett).

    The two are equal unless the polynomial has a second term within `bits` of its first.
    """
    shifts, rest = [], 1 << field.m
    for shift in range(bits):
        if rest >> field.m:
            rest ^= field.modulus
            shifts.append(shift)
        rest <<= 1
    terms = " ^ ".join(f"(quotient >> {shift})" for shift in shifts[1:])
    return wrapped(f"quotient ^= {terms};") if terms else []


def _add_multiple(
    field: BinaryField, word_bits: int, offset: int, words: int, quotient_bits: int | None = None
) -> list[str]:
    """C that adds quotient * polynomial * x^offset to the first `words` words."""
    parts = defaultdict(list)
    for exponent in reversed(field.exponents):
        word, shift = divmod(exponent + offset, word_bits)
        parts[word].append(f"(word)(quotient << {shift})" if shift else "quotient")
        if shift + (quotient_bits or word_bits) > word_bits:
            parts[word + 1].append(f"(word)(quotient >> {word_bits - shift})")
    sums = (f"low[{word}] ^= {' ^ '.join(parts[word])};" for word in sorted(parts) if word < words)
    return [line for text in sums for line in wrapped(text)]
