"""The routines by which the host computes in its field, and modulo the group's order."""

import textwrap
from collections.abc import Mapping

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.compile.host_program import ADD, COPY, MUL, REDUCE, SQR, SUB
from hwsw_explore.host.firmware.platforms import Platform
from hwsw_explore.host.firmware.reduction import product_routines
from hwsw_explore.host.firmware.text import hex_words, indented, template
from hwsw_explore.host.firmware.unrolling import unrolled_addition, unrolled_copy

# How the two uses of the templates for a prime differ.
_OF_FIELD = {"set": "field", "qualifier": ""}
_OF_ORDER = {"set": "order", "qualifier": "${on_stack}"}


def field_files(
    field: Field, platform: Platform, products: bool, cell_bits: int = 0
) -> dict[str, str]:
    """The text of `field.h` and `field.c`, with or without multiplication and squaring.

    A prime field comes as the `Residues` in which the host holds it. The routines leave alone any
    word that `cell_bits` add to an element.
    """
    words = -(-field.bits // platform.word_bits)
    if isinstance(field, BinaryField):
        routines = [ADD, MUL, SQR, COPY]
        sums = unrolled_addition(words) if platform.unrolls else template("binary_add.c")
        multiplying = product_routines(field, platform.word_bits) if products else ""
    else:
        assert isinstance(field, Residues)
        routines = [ADD, SUB, REDUCE, *[MUL, SQR] * products, COPY]
        sums = _prime_sums(field, _OF_FIELD, platform.word_bits) + template("prime_differences.c")
        multiplying = ""
        if products:
            multiplying = _montgomery_product(field, _OF_FIELD, platform) + template(
                "prime_square.c"
            )
    copying = unrolled_copy(words) if platform.unrolls else template("field_copy.c")
    head = '#include "field.h"\n'
    if cell_bits > words * platform.word_bits:
        head += (
            f"\n/* Only an integer needs the last word. */\n#undef WORDS\n#define WORDS {words}\n"
        )
    parts = [head, sums, copying, template("field_zero.c"), multiplying]
    return {"field.h": _header(routines), "field.c": "".join(parts)}


def order_files(order: Residues, platform: Platform) -> dict[str, str]:
    """The text of `order.h` and `order.c`."""
    sums = _prime_sums(order, _OF_ORDER, platform.word_bits)
    montgomery = sums.lstrip() + _montgomery_product(order, _OF_ORDER, platform)
    return {"order.h": template("order.h"), "order.c": template("order.c", montgomery=montgomery)}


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


def _prime_sums(field: Residues, names: Mapping[str, str], word_bits: int) -> str:
    words = textwrap.wrap(", ".join(hex_words(field.size, field.bits, word_bits)), 92)
    prime = "\n".join(indented(words))
    return template("prime_sums.c", pair_bits=2 * word_bits, prime=prime, **names)


def _montgomery_product(field: Residues, names: Mapping[str, str], platform: Platform) -> str:
    base = 1 << platform.word_bits
    return template(
        "prime_products.c",
        **names,
        word_product=template(f"word_product_{platform.word_product}.c"),
        radix_bits=field.radix_bits,
        negated_inverse=f"{-pow(field.size, -1, base) % base:#x}",
    )
