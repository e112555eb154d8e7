"""The register map's section on how a scalar becomes digits."""

from collections.abc import Iterator

from hwsw_explore.compile.address_map import DIGIT_COUNT, DIGITS, DigitFormat
from hwsw_explore.explore.build import Build
from hwsw_explore.exporter.markdown import paragraph, table

RULES = {
    "binary": """Drop the scalar's leading one. Each further bit, from the most significant down,
        gives a digit whose row is that bit. Append one more digit of row 0. No select bit is
        set.""",
    "binary-rl": """Each bit, from the least significant up to the leading one, gives a digit: row
        0 for a zero, row 2 for the lowest one, and row 1 for every other one. Append one more digit
        of row 0. No select bit is set.""",
    "naf": """Write the scalar in non-adjacent form and drop its leading 1. Each further place,
        from the most significant down, gives a digit: row 0 for 0, and row 1 for 1 or -1. The
        select bit is set if the place is not 0 and its sign differs from that of the last such
        place, the leading 1 included. Append one more digit of row 0, with select bit 0.""",
    "ladder": """Write the scalar in binary from its leading one down, and append a 1. Each pair of
        neighbouring bits, from the most significant down, gives a digit of row 0. Its select bit is
        the XOR of the two.""",
}
_SHOWN_SCALARS = (0x1, 0x6, 0xB, 0x1D)


def digit_section(built: Build) -> Iterator[str]:
    assert built.coprocessor is not None
    design, form = built.resolved.design, built.coprocessor.digits
    yield "## Digits"
    yield paragraph(
        f"""The host recodes a scalar of up to {design.scalar_bits} bits for the method
        `{design.method}`. A digit has a row and a select bit.""",
        RULES[str(design.method)],
        "The scalar 0 has no digits, and its result is the identity.",
    )
    if form:
        yield _packing(form)
    rows = []
    for scalar in (k for k in _SHOWN_SCALARS if k.bit_length() <= (design.scalar_bits or 0)):
        digits = built.method.recode(scalar)
        pairs = " ".join(f"({digit.row}, {digit.select})" for digit in digits)
        written = (f"{form.pack(digits):#x}", len(digits)) if form else ()
        rows.append((f"{scalar:#x}", pairs, *written))
    packed = (f"`{DIGITS}`", f"`{DIGIT_COUNT}`") if form else ()
    yield table(("Scalar", "Digits in order, as (row, select)", *packed), rows)


def _packing(form: DigitFormat) -> str:
    parts = ["row"] * bool(form.row_bits) + [f"select * {1 << form.row_bits}"] * form.selects
    return paragraph(
        f"""In the window `{DIGITS}`, a digit is the {form.bits}-bit number
        `{" + ".join(parts) or 0}`. The first digit goes in the lowest bits, and up to
        {form.capacity} fit. Write their number to `{DIGIT_COUNT}`."""
    )
