"""`hx.evaluate`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hwsw_explore.api.arguments import Source, as_options, as_space
from hwsw_explore.api.options import MeasureOptions, with_options
from hwsw_explore.design.resolve import resolve
from hwsw_explore.evaluation.evaluate import evaluate_resolved, waveform
from hwsw_explore.evaluation.result import Result
from hwsw_explore.files.output import check_file, write_file


@with_options(MeasureOptions)
def evaluate(
    options: MeasureOptions,
    /,
    design: Source = None,
    *,
    scalar: int | str | Path | None = None,
    point: Sequence[int | str] | int | str | Path | None = None,
    vcd: str | Path | None = None,
    **knobs: Any,
) -> Result:
    """Build one design, simulate a scalar multiplication on it, and check the answer.

    Args:
        design: A `Design`, a design file, a `Result` or a row of results. Keywords add knobs, or
            change them.
        scalar: A number, hex text, or a key file. The default is a seeded scalar of average weight.
        point: (x, y), or (u0, .., v0, ..) for a divisor, an encoded point, or a key file. With
            `output="x"`, also x alone. The default is the curve's base.
        vcd: A file to write the waveform to. It replaces only an earlier, unchanged waveform.

    Returns:
        The result. If the check fails, `verified` is false and `status` is "error".

    Raises:
        DesignError: For bad input, or knobs that cannot be had together.
        ExceptionalInputError: If the formulae do not cover this scalar and point.

    Examples:
        >>> import hwsw_explore as hx
        >>> result = hx.evaluate(curve="K-163", digit=8, scalar=1)
        >>> result.verified, f"{result.result[0]:x}"
        (True, '2fe13c0537bbc11acaa07d793de4e6d5e5c94eee8')
    """
    measuring = as_options(options)
    given = as_space(design, knobs, evaluate, scalar is not None).only_design()
    resolved = resolve(given)
    measuring.check_use([resolved.profile], [resolved.target])
    if vcd is not None:
        check_file(Path(vcd), ".vcd")
    result = evaluate_resolved(resolved, measuring, scalar=scalar, point=point)
    if vcd is not None:
        write_file(Path(vcd), waveform(resolved, scalar, point), ".vcd")
    return replace(result, design=given)
