"""The register map's section on how a scalar becomes digits."""

from collections.abc import Iterator

from hwsw_explore.compile.address_map import DIGIT_COUNT, DIGITS, DigitFormat
from hwsw_explore.explore.build import Build
from hwsw_explore.exporter.markdown import paragraph, table

_SHOWN_SCALARS = (0x1, 0x6, 0xB, 0x1D)


def digit_section(built: Build) -> Iterator[str]:
    assert built.coprocessor is not None
    design, form = built.resolved.design, built.coprocessor.digits
    yield "## Digits"
    yield paragraph(
        f"""The host recodes a scalar of up to {design.scalar_bits} bits for the method
        `{design.method}`. A digit has a row and a select bit.""",
        built.method.recoding,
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
