"""`hx.export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hwsw_explore.api.arguments import Source, as_space
from hwsw_explore.api.options import EXPORT_NAME
from hwsw_explore.design.resolve import resolve
from hwsw_explore.exporter.files import write_export


def export(
    design: Source = None,
    out: str | Path = "out",
    *,
    name: str = EXPORT_NAME,
    scalar: int | str | bytes | Path | None = None,
    point: Sequence[int | str] | int | str | Path | None = None,
    digest: bytes | str | None = None,
    nonce: int | str | None = None,
    signature: Sequence[int | str] | str | Path | None = None,
    **knobs: Any,
) -> list[Path]:
    """Check one design, and write its Verilog, testbench, register map, C and datasheet.

    Args:
        design: A `Design`, a design file, a `Result` or a row of results. Keywords add knobs, or
            change them.
        out: The folder. An earlier export in it is replaced, whatever its name was, and nothing
            else is touched.
        name: The Verilog module's name, and the prefix of its submodules, files and C symbols.
        scalar: The testbench's scalar: a number, or hex text. The default is `evaluate`'s.
            It stands in the clear in `testbench.v`, and in no other file.
        point: The testbench's (x, y), or (u0, .., v0, ..). The default is the curve's base.
        digest: The testbench's digest for ECDSA, as bytes or hex text.
        nonce: The testbench's nonce for signing. It stands only where the scalar does.
        signature: The (r, s) that the testbench verifies. For a wrong one it expects a refusal.

    Returns:
        The files that were written.

    Raises:
        DesignError: For bad input, or if a file that is not an earlier export's is in the way.
        ExceptionalInputError: If the formulae do not cover these inputs.
        CheckError: If the design fails in simulation.

    Examples:
        >>> import hwsw_explore as hx
        >>> files = hx.export(curve="sect113r1", out="core", name="ecc")
        >>> [file.name for file in files if file.suffix == ".v"]
        ['ecc.v', 'testbench.v']
    """
    resolved = resolve(as_space(design, knobs, export, scalar is not None).only_design())
    given: dict[str, object] = {"scalar": scalar, "point": point}
    given |= {"digest": digest, "nonce": nonce, "signature": signature}
    return write_export(Path(out), resolved, name, given)
