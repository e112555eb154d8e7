"""Main programs for the library: the harness that `--firmware` times."""

import textwrap

from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.firmware.naming import DEFAULT_NAME, with_name
from hwsw_explore.host.firmware.text import element_rows, hex_words, indented, template


def harness_source(system: System, job: Multiplication, word_bits: int) -> tuple[str, int]:
    """A program that runs one multiplication, and the bytes that its point and scalar take."""
    if recoder := system.scalars.recoder:
        piece, pieces = "word", hex_words(job.scalar, recoder.bits, word_bits)
        size, call = len(pieces) * word_bits // 8, "${name}_set_scalar(scalar);"
    else:
        piece, pieces = "uint8_t", [str(row << 1 | select) for row, select in job.digits] or ["0"]
        size, call = len(pieces), f"${{name}}_set_digits(scalar, {len(job.digits)});"
    inputs = enumerate(system.host.inputs)
    loads = (f"element[{cell}][at] = point[{at}][at];" for at, cell in inputs)
    text = template(
        "harness.c",
        point=element_rows(job.point, job.field.m, word_bits),
        piece=piece,
        scalar="\n".join(indented(textwrap.wrap(", ".join(pieces), 92))),
        load_point="\n".join(indented(loads, 2)),
        set_scalar=call,
    )
    size += len(job.point) * -(-job.field.m // word_bits) * word_bits // 8
    return with_name(text, DEFAULT_NAME), size
