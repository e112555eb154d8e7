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
    scalar: int | str | bytes | Path | None = None,
    point: Sequence[int | str] | int | str | Path | None = None,
    digest: bytes | str | None = None,
    nonce: int | str | None = None,
    signature: Sequence[int | str] | str | Path | None = None,
    vcd: str | Path | None = None,
    **knobs: Any,
) -> Result:
    """Build one design, simulate its operation, and check the answer.

    Args:
        design: A `Design`, a design file, a `Result` or a row of results. Keywords add knobs, or
            change them.
        scalar: A number, hex text, or a key file. The default is a seeded scalar of average weight.
        point: (x, y), or (u0, .., v0, ..) for a divisor, an encoded point, or a key file. With
            `output="x"`, also x alone. The default is the curve's base. X25519 takes both as the
            32 bytes of RFC 7748, their hex text, or the little-endian number in them.
        digest: ECDSA's digest, as bytes or hex text. It is truncated to the order's length.
        nonce: The nonce for signing. The default is RFC 6979's, from the key and the digest.
        signature: The (r, s) to verify, or DER as bytes, hex text or a file.
        vcd: A file to write the waveform to. It replaces only an earlier, unchanged waveform.

    Returns:
        The result. If the check fails, `verified` is false and `status` is "error". If a protocol
        turns its input down, as it should a wrong signature, `accepted` is false.

    Raises:
        DesignError: For bad input, or knobs that cannot be had together.
        ExceptionalInputError: If the formulae do not cover these inputs.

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
    inputs: dict[str, Any] = {"scalar": scalar, "point": point}
    inputs |= {"digest": digest, "nonce": nonce, "signature": signature}
    result = evaluate_resolved(resolved, measuring, **inputs)
    if vcd is not None:
        write_file(Path(vcd), waveform(resolved, **inputs), ".vcd")
    return replace(result, design=given)
