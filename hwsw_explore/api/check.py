"""`hx.check`."""

from typing import Any

from hwsw_explore.api.arguments import Source, as_space
from hwsw_explore.checks.report import CheckReport
from hwsw_explore.checks.units import check_units
from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.build import build


def check(design: Source = None, **knobs: Any) -> CheckReport:
    """Test each arithmetic unit of one design against its model, and prove it where possible.

    Args:
        design: A `Design`, a design file, a `Result` or a row of results. Keywords add knobs, or
            change them.

    Returns:
        A record with `passed`, `failures` and `checks`. There is a check for each operation of
        each unit, with `unit`, `operation`, `verdict` ("proved", "tested" or "failed"), `vectors`,
        `note` and `counterexample`. A counterexample has `operands`, `expected` and `actual`.

    Raises:
        DesignError: For bad input, knobs that cannot be had together, or a design without hardware.

    Examples:
        >>> import hwsw_explore as hx
        >>> hx.check(curve="sect113r1", digit=16)
        multiplier0 mul: proved
        adder0 add: proved
        squarer0 sqr: proved
    """
    coprocessor = build(as_space(design, knobs, check).only_design()).coprocessor
    if coprocessor is None:
        raise DesignError("check needs hardware, and partition=software has none")
    return check_units(coprocessor)
