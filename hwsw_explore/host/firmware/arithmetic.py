"""`field.h` and `field.c`: the routines by which the host computes in its field."""

import textwrap

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.compile.host_program import ADD, COPY, MUL, REDUCE, SQR, SUB
from hwsw_explore.host.firmware.platforms import Platform
from hwsw_explore.host.firmware.reduction import product_routines
from hwsw_explore.host.firmware.text import hex_words, indented, template
from hwsw_explore.host.firmware.unrolling import unrolled_addition, unrolled_copy


def field_files(field: Field, platform: Platform, products: bool) -> dict[str, str]:
    """The text of both files, with or without multiplication and squaring.

    A prime field comes as the `Residues` in which the host holds it.
    """
    words = -(-field.bits // platform.word_bits)
    if isinstance(field, BinaryField):
        routines = [ADD, MUL, SQR, COPY]
        sums = unrolled_addition(words) if platform.unrolls else template("binary_add.c")
        multiplying = product_routines(field, platform.word_bits) if products else ""
    else:
        assert isinstance(field, Residues)
        routines = [ADD, SUB, REDUCE, *[MUL, SQR] * products, COPY]
        sums = _prime_sums(field, platform.word_bits)
        multiplying = _montgomery_products(field, platform) if products else ""
    copying = unrolled_copy(words) if platform.unrolls else template("field_copy.c")
    parts = ['#include "field.h"\n', sums, copying, template("field_zero.c"), multiplying]
    return {"field.h": _header(routines), "field.c": "".join(parts)}


def _header(routines: list[str]) -> str:
    def declaration(routine: str) -> str:
        operands = "ab" if routine in (ADD, SUB, MUL) else "a"
        arguments = "".join(f", RAM const word *{each}" for each in operands)
        return f"void field_{routine}(RAM word *result{arguments});"

    linked = (f"#define field_{each} ${{name}}_field_{each}" for each in routines)
    return template(
        "field.h",
        linked_names="\n".join(linked),
        declarations="\n".join(map(declaration, routines)),
    )


def _prime_sums(field: Residues, word_bits: int) -> str:
    words = textwrap.wrap(", ".join(hex_words(field.size, field.bits, word_bits)), 92)
    return template("prime_sums.c", pair_bits=2 * word_bits, prime="\n".join(indented(words)))


def _montgomery_products(field: Residues, platform: Platform) -> str:
    base = 1 << platform.word_bits
    return template(
        "prime_products.c",
        word_product=template(f"word_product_{platform.word_product}.c"),
        radix_bits=field.radix_bits,
        negated_inverse=f"{-pow(field.size, -1, base) % base:#x}",
    )
