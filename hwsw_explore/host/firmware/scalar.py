"""The C that takes the caller's scalar: as it is, or as digits."""

from hwsw_explore.compile.address_map import ScalarFormat
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.expansion import expansion_source
from hwsw_explore.host.firmware.platforms import Platform
from hwsw_explore.host.firmware.recoder import recoder_source
from hwsw_explore.host.firmware.text import indented, template


def setter(scalars: ScalarFormat) -> str:
    """The name of the C function that takes the scalar."""
    return "${name}_set_scalar" if scalars.recoder else "${name}_set_digits"


def declaration(scalars: ScalarFormat, byte: DigitByte, word_bits: int) -> str:
    """That function's declaration in `NAME.h`."""
    if scalars.computed:
        return ""
    if scalars.recoder:
        bits = scalars.bits
        return template("set_scalar.h", bits=bits, words=-(-bits // word_bits))
    count = f"{'at most ' * (not scalars.fixed_length)}{scalars.max_digits}"
    if scalars.min_digits > 1 and not scalars.fixed_length:
        count = f"0 or {scalars.min_digits} to {scalars.max_digits}"
    return template("set_digits.h", count=count, macro=byte.macro())


def for_coprocessor(scalars: ScalarFormat, byte: DigitByte, word_bits: int) -> str:
    """The C that takes the scalar when the coprocessor runs the scalar loop.

    It sets `bad_scalar`, and a variable `value_of_NAME` for each window of the scalar.
    """
    if scalars.recoder:
        return "" if scalars.computed else _set_scalar(scalars.bits, word_bits)
    code = [
        f"digits[at] >> {byte.row_shift}",
        "(digits[at] & ${NAME}_DIGIT_HAS_SELECT) << ${NAME}_DIGIT_ROW_BITS",
    ]
    if byte.has_entry:
        shift = "(${NAME}_DIGIT_ROW_BITS + ${NAME}_DIGIT_HAS_SELECT)"
        code.append(f"{byte.entry('digits[at]')} << {shift}")
    counted = not scalars.fixed_length
    return template(
        "digits_for_coprocessor.c",
        count_variable="static RAM word value_of_digit_count[32 / WORD_BITS];\n" * counted,
        bad_count=_bad_count(scalars),
        code="\n            | ".join(code),
        check="".join(f"{line}\n" for line in indented(_check(byte, "digits[at]"), 2)),
        keep_count=(
            "for (uint8_t at = 0; at < 32 / WORD_BITS; at++)\n"
            "        value_of_digit_count[at] = (word)((uint32_t)count >> at * WORD_BITS);"
        )
        * counted,
    )


def for_host(scalars: ScalarFormat, byte: DigitByte, platform: Platform) -> str:
    """The C that takes the scalar when the host runs the scalar loop.

    It sets `bad_scalar`, and either the loop's digits or what `recode` makes them of. At a fixed
    length, `nonzero` becomes 1 or 0 along with the digits. A computed scalar comes to
    `integer_scalar` instead.
    """
    fixed, recoder = scalars.fixed_length, scalars.recoder
    zero_variable = "static uint8_t nonzero;\n" * fixed
    if recoder:
        expansion, word_bits = scalars.expansion, platform.word_bits
        given = _set_scalar(scalars.bits, word_bits)
        if scalars.computed:
            given = "static RAM const word *value_of_scalar;\n"
        parts = [
            f"static uint8_t digit;\n{zero_variable}{given}",
            *([expansion_source(expansion, platform)] if expansion else ()),
            recoder_source(recoder, byte, word_bits, fixed, expands=expansion is not None),
            *[template("take_scalar.c")] * scalars.computed,
        ]
        return "\n".join(parts)
    inspect = []
    if check := _check(byte, "digits[at]"):
        inspect += ["for (uint16_t at = 0; at < count; at++)", *indented(check)]
    if fixed:
        bit = "(uint8_t)((*digits++ + 255u) >> 8)" if byte.has_entry else "*digits++ & 1"
        inspect += ["nonzero = 0;", "while (count--)", f"    nonzero |= {bit};"]
    return template(
        "digits_for_host.c",
        zero_variable=zero_variable,
        bad_count=_bad_count(scalars),
        inspect="\n".join(indented(inspect)),
    )


def beyond(array: str, bits: int, word_bits: int) -> list[str]:
    """The C test for ones above a number's `bits`, if its last word has room for any.

    >>> beyond("x", 163, 32), beyond("x", 160, 32)
    (['x[5] >> 3'], [])
    """
    last, used = divmod(bits, word_bits)
    return [f"{array}[{last}] >> {used}"] if used else []


def _set_scalar(bits: int, word_bits: int) -> str:
    tests = (f"{test} != 0" for test in beyond("scalar", bits, word_bits))
    return template("set_scalar.c", too_long="".join(tests) or "0")


def _bad_count(scalars: ScalarFormat) -> str:
    if scalars.fixed_length:
        return f"count != {scalars.max_digits}u"
    too_few = f" || (count && count < {scalars.min_digits}u)" * (scalars.min_digits > 1)
    return f"count > {scalars.max_digits}u{too_few}"


def _check(byte: DigitByte, digit: str) -> list[str]:
    faults = " || ".join(byte.faults(digit))
    return [f"if ({faults})", "    bad_scalar = 1;"] if faults else []
