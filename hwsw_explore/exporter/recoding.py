"""The register map's section on how a scalar becomes digits."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hwsw_explore.compile.address_map import DIGIT_COUNT, DIGITS, SCALAR, DigitFormat
from hwsw_explore.evaluation.build import Build
from hwsw_explore.exporter.listing import expansion_text
from hwsw_explore.exporter.markdown import paragraph
from hwsw_explore.files.markup import markdown_text, markup_table
from hwsw_explore.ir.flow import Digit

_SHOWN_SCALARS = (0x1, 0x6, 0xB, 0x1D)
_LONGEST_RUN = 5


def digit_section(built: Build) -> Iterator[str]:
    """The section's heading, paragraphs and table of examples, in Markdown."""
    assert built.coprocessor is not None
    design, form = built.resolved.design, built.coprocessor.digits
    scalars, expanded = built.system.scalars, ""
    zero = "The scalar 0 gives the identity." * (
        not (scalars.computed or built.operation.is_x25519)
    )
    if scalars.expansion:
        becomes = markdown_text(expansion_text(scalars.expansion))
        expanded = f"Before it is recoded, a scalar k becomes {becomes}."
    if form and form.scalars.recoder:
        yield "## The scalar"
        yield paragraph(
            "The core works out its scalars itself."
            if scalars.computed
            else f"Write the scalar as it is, of up to {design.scalar_bits} bits, to `{SCALAR}`.",
            expanded,
            "Every scalar takes the same cycles." * bool(design.fixed_length),
            zero,
        )
        return
    entries = built.system.schedule.program.entries
    entry = f", one of the table's {entries} entries," * (entries > 1)
    fields = Digit._fields[: 2 + (entries > 1)]
    yield "## Digits"
    yield paragraph(
        f"""The host recodes a scalar of up to {built.method.scalar_bits} bits for the method
        `{design.method}`. A digit has a row{entry} and a select bit.""",
        expanded,
        "The C library does this for you." * bool(built.system.scalars.recoder),
        built.method.recoding,
        zero
        if design.fixed_length or not zero
        else "The scalar 0 has no digits, and gives the identity.",
    )
    if form:
        yield _packing(form)
    rows = []
    for scalar in (k for k in _SHOWN_SCALARS if k.bit_length() <= (design.scalar_bits or 0)):
        digits = built.method.recode(scalar)
        contents = form.contents(scalar, digits) if form else {}
        written = (f"{value:#x}" if name == DIGITS else value for name, value in contents.items())
        rows.append((f"{scalar:#x}", _in_order(digits, len(fields)), *written))
    packed = (f"`{window.name}`" for window in form.windows()) if form else ()
    yield markup_table(("Scalar", f"Digits in order, as ({', '.join(fields)})", *packed), rows)


def _in_order(digits: Sequence[Digit], fields: int) -> str:
    runs = ((str(digit[:fields]), len(list(run))) for digit, run in groupby(digits))
    return " ".join(
        f"{count} times {pair}," if count > _LONGEST_RUN else " ".join([pair] * count)
        for pair, count in runs
    )


def _packing(form: DigitFormat) -> str:
    parts = ["row"] * bool(form.row_bits) + [f"select * {1 << form.row_bits}"] * form.selects
    parts += [f"entry * {1 << form.row_bits + form.selects}"] * bool(form.entry_bits)
    most, fewest = form.scalars.max_digits, form.scalars.min_digits
    return paragraph(
        f"""In the window `{DIGITS}`, a digit is the {form.bits}-bit number
        `{" + ".join(parts) or 0}`. The first digit goes in the lowest bits, and""",
        f"there are always {most}."
        if form.scalars.fixed_length
        else f"up to {most} fit. Write their number to `{DIGIT_COUNT}`.",
        f"It must be 0 or at least {fewest}." * (fewest > 1 and not form.scalars.fixed_length),
    )
