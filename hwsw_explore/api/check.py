"""`hx.check`."""

from typing import Any

from hwsw_explore.api.arguments import Source, as_space
from hwsw_explore.checks.report import CheckReport
from hwsw_explore.checks.units import check_units
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.method_check import check_method


def check(design: Source = None, **knobs: Any) -> CheckReport:
    """Test one design's units against their models, and its method against the group law.

    A unit is also proved where that is possible.

    Args:
        design: A `Design`, a design file, a `Result` or a row of results. Keywords add knobs, or
            change them.

    Returns:
        A record with `passed`, `failures`, `checks` and `method`. There is a check for each
        operation of each unit, with `unit`, `operation`, `verdict` ("proved", "tested" or
        "failed"), `vectors`, `note` and `counterexample`. A counterexample has `operands`,
        `expected` and `actual`.
        `method` is a check too, whose counterexample has a `scalar` in place of `operands`.

    Raises:
        DesignError: For bad input, or knobs that cannot be had together.

    Examples:
        >>> import hwsw_explore as hx
        >>> hx.check(curve="sect113r1", digit=16)
        multiplier0 mul: proved
        adder0 add: proved
        squarer0 sqr: proved
        method ladder: tested
    """
    built = build(as_space(design, knobs, check).only_design())
    units = check_units(built.coprocessor).checks if built.coprocessor else ()
    return CheckReport(units, check_method(built))
