"""`hx.export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hwsw_explore.api.arguments import Source, as_space
from hwsw_explore.design.resolve import resolve
from hwsw_explore.exporter.files import write_export


def export(
    design: Source = None,
    out: str | Path = "out",
    *,
    scalar: int | str | Path | None = None,
    point: Sequence[int | str] | int | str | Path | None = None,
    **knobs: Any,
) -> list[Path]:
    """Check one design, and write its Verilog, testbench, register map, C and design file.

    Args:
        design: A `Design`, a design file, a `Result` or a row of results. Keywords add knobs, or
            change them.
        out: The folder. An earlier export in it is replaced, and nothing else is touched.
        scalar: The testbench's scalar: a number, or hex text. The default is `evaluate`'s.
            It stands in the clear in `testbench.v`, and in no other file.
        point: The testbench's (x, y), or (u0, .., v0, ..). The default is the curve's base.

    Returns:
        The files that were written.

    Raises:
        DesignError: For bad input, or if a file that is not an earlier export's is in the way.
        ExceptionalInputError: If the formulae do not cover this scalar and point.
        CheckError: If the design fails in simulation.

    Examples:
        >>> import hwsw_explore as hx
        >>> files = hx.export(curve="sect113r1", out="core")
        >>> [file.name for file in files if file.suffix == ".v"]
        ['coprocessor.v', 'testbench.v']
    """
    resolved = resolve(as_space(design, knobs, export, scalar is not None).only_design())
    return write_export(Path(out), resolved, scalar, point)
