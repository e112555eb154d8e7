"""`hx.leakage`."""

from pathlib import Path
from typing import Any

from hwsw_explore.api.arguments import Source, as_space
from hwsw_explore.api.options import LEAKAGE_PLOT, TRACES
from hwsw_explore.evaluation.build import build
from hwsw_explore.files.output import check_file, write_file
from hwsw_explore.sidechannel.assessment import assess
from hwsw_explore.sidechannel.leakage import Leakage


def leakage(
    design: Source = None, *, traces: int = TRACES, out: str | Path | None = None, **knobs: Any
) -> Leakage:
    """Test whether one design's toggles depend on its key, and name the components whose do.

    Args:
        design: A `Design`, a design file, a `Result` or a row of results. Keywords add knobs, or
            change them.
        traces: The runs that are compared: half with one key, and half with random ones.
        out: A folder for the plot of t over time, `leakage.png`.

    Returns:
        A record that prints as text. `leaks`, `max_t` and `components` cover the scalar loop.
        Each component, the highest first, has `component`, `leaks`, `max_t`, its `cycle` and
        `leaking_cycles`. `phases` has the same for "key", "loop" and "result". The record also has
        `threshold`, `control_t`, `control_passed`, `constant_time`, and the array `t` by cycle and
        component, whose columns are `names`.

    Raises:
        DesignError: For bad input, or a design whose core does not run a loop over a secret.
        CheckError: If the design fails in simulation.

    Examples:
        >>> import hwsw_explore as hx
        >>> toy = hx.curve(polynomial="x^17 + x^3 + 1", a=1, b=0x1B7)
        >>> found = hx.leakage(curve=toy, traces=200)
        >>> found.leaks, found.control_passed
        (True, True)
    """
    built = build(as_space(design, knobs, leakage).only_design())
    if out is None:
        return assess(built, traces)
    from hwsw_explore.report.plots.figure import figure_bytes  # slow to import
    from hwsw_explore.report.plots.leakage import draw_leakage

    path = Path(out) / LEAKAGE_PLOT
    check_file(path, path.suffix)
    found = assess(built, traces)
    write_file(path, figure_bytes(draw_leakage(found), "png"), path.suffix)
    return found
