"""The C that takes the caller's scalar: as it is, or as digits."""

from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.compile.address_map import ScalarFormat
from hwsw_explore.host.firmware.text import indented, template


def setter(scalars: ScalarFormat) -> str:
    """The name of the C function that takes the scalar."""
    return "${name}_set_scalar" if scalars.recoder else "${name}_set_digits"


def declaration(scalars: ScalarFormat, word_bits: int) -> str:
    """That function's declaration in `NAME.h`."""
    if scalars.recoder:
        bits = scalars.recoder.bits
        return template("set_scalar.h", bits=bits, words=-(-bits // word_bits))
    return template(
        "set_digits.h", count=f"{'at most ' * (not scalars.fixed_length)}{scalars.max_digits}"
    )


def for_coprocessor(scalars: ScalarFormat, word_bits: int) -> str:
    """The C that takes the scalar when the coprocessor runs the scalar loop.

    It sets `bad_scalar`, and a variable `value_of_NAME` for each window of the scalar.
    """
    if scalars.recoder:
        return template("scalar_for_coprocessor.c", too_long=_too_long(scalars.recoder, word_bits))
    counted = not scalars.fixed_length
    return template(
        "digits_for_coprocessor.c",
        count_variable="static RAM word value_of_digit_count[32 / WORD_BITS];\n" * counted,
        bad_count=_bad_count(scalars),
        keep_count=(
            "for (uint8_t at = 0; at < 32 / WORD_BITS; at++)\n"
            "        value_of_digit_count[at] = (word)((uint32_t)count >> at * WORD_BITS);"
        )
        * counted,
    )


def for_host(scalars: ScalarFormat, word_bits: int) -> str:
    """The C that takes the scalar when the host runs the scalar loop.

    It sets `bad_scalar` and the loop's digits, and at a fixed length `nonzero`, to 1 or 0.
    """
    fixed, recoder = scalars.fixed_length, scalars.recoder
    find_zero = ["nonzero = 0;", "while (count--)", "    nonzero |= *digits++ & 1;"] * fixed
    text = template(
        "digits_for_host.c",
        zero_variable="static uint8_t nonzero;\n" * fixed,
        head="static void set_digits" if recoder else "void ${name}_set_digits",
        bad_count=_bad_count(scalars),
        find_zero="\n".join(indented(find_zero)),
    )
    if recoder is None:
        return text
    recode = template(
        "scalar_for_host.c",
        max_digits=scalars.max_digits,
        recode="\n".join(indented(_recoding(recoder))),
        too_long=_too_long(recoder, word_bits),
    )
    return f"{text}\n{recode}"


def beyond(array: str, bits: int, word_bits: int) -> list[str]:
    """The C test for ones above a number's `bits`, if its last word has room for any.

    >>> beyond("x", 163, 32), beyond("x", 160, 32)
    (['x[5] >> 3'], [])
    """
    last, used = divmod(bits, word_bits)
    return [f"{array}[{last}] >> {used}"] if used else []


def _too_long(recoder: Recoder, word_bits: int) -> str:
    return "".join(f"{test} != 0" for test in beyond("scalar", recoder.bits, word_bits)) or "0"


def _bad_count(scalars: ScalarFormat) -> str:
    return f"count {'!=' if scalars.fixed_length else '>'} {scalars.max_digits}u"


def _recoding(recoder: Recoder) -> list[str]:
    """The C statements that do what `Recoder.digits` does."""
    skip_leading_zeros = ["while (left && !bit_at(scalar, left - 1))", "    left--;"]
    lines = [] if recoder.fixed_length else skip_leading_zeros
    if not recoder.differential:
        return [*lines, "while (left)", "    digits[count++] = bit_at(scalar, --left);"]
    if recoder.fixed_length:
        lines.append("digits[count++] = bit_at(scalar, left - 1);")
    below = f"(left ? bit_at(scalar, left - 1) : {int(not recoder.fixed_length)})"
    return [*lines, "while (left--)", f"    digits[count++] = bit_at(scalar, left) ^ {below};"]
