"""An `Expansion` as the C function `expand`, for a host that runs the scalar loop."""

from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.host.firmware.platforms import Platform
from hwsw_explore.host.firmware.text import array, hex_words, indented, template
from hwsw_explore.host.recoding import expansion_plan


def expansion_source(expansion: Expansion, platform: Platform) -> str:
    """The C that fills `expanded` from `value_of_scalar` and any `value_of_blinding`."""
    word_bits = platform.word_bits
    plan, key_words = expansion_plan(expansion, word_bits), -(-expansion.bits // word_bits)
    first = "0" if plan.of_key else f"at < {key_words} ? value_of_scalar[at] : 0"
    steps = [f"do expanded[at] = {first}; while (++at < {plan.words});"]
    if low := expansion.clamped_bits:
        assert not plan.of_key
        last, top = divmod(expansion.bits - 1, word_bits)
        steps += [
            f"expanded[0] &= (word)~{(1 << low) - 1}u;",
            f"expanded[{last}] |= {1 << top:#x}u;",
        ]
    constants = []
    for name, factor, product in (
        ("cofactor", "scalar", plan.of_key),
        ("group_order", "blinding", plan.of_random),
    ):
        if product:
            words = hex_words(product.constant, product.length * word_bits, word_bits)
            constants.append(array(f"ROM word {name}[]", words))
            steps.append(
                f"add_product({name}, {product.length}, value_of_{factor}, {product.rows});"
            )
    products = template(
        "expansion_product.c",
        pair_bits=2 * word_bits,
        word_product=template(f"word_product_{platform.word_product}.c"),
        constants="\n".join(constants),
    )
    terms = [f"the {'clamped ' * bool(low)}scalar{' times the cofactor' * bool(plan.of_key)}"]
    terms += ["a random multiple of the order"] * bool(plan.of_random)
    return template(
        "expansion.c",
        formula=", plus\n * ".join(terms),
        words=plan.words,
        products=products * bool(constants),
        steps="\n".join(indented(steps)),
    )
