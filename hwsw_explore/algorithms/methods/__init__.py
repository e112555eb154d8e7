"""Scalar methods: how a scalar becomes digits, and formulae become a program."""

from hwsw_explore.algorithms.formula_set import FormulaSet
from hwsw_explore.algorithms.methods.base import Method
from hwsw_explore.algorithms.methods.ladder import Ladder
from hwsw_explore.algorithms.methods.left_to_right import Binary, Naf
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.algorithms.methods.right_to_left import RightToLeft
from hwsw_explore.algorithms.methods.window import SignedWindow
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.knobs import Derived, Knobs, OneOf, Switch, declare

METHODS: dict[str, Method] = {
    "binary": Binary(),
    "binary-rl": RightToLeft(),
    "naf": Naf(),
    "window": SignedWindow(),
    "ladder": Ladder(),
}


def methods_for(formulas: FormulaSet) -> str:
    """The names of the methods that can run on these formulae, as a list in words."""
    return ", ".join(name for name, method in METHODS.items() if not method.missing(formulas))


def _check_method(knobs: Knobs) -> None:
    formulas = knobs["formulas"]
    if missing := METHODS[knobs["method"]].missing(formulas):
        raise InfeasibleError(
            f"method={knobs['method']} needs {', '.join(missing)}, which the formulae"
            f" {formulas.name!r} lack. Accepted with them: {methods_for(formulas) or 'none'}"
        )


def _is_regular(knobs: Knobs) -> bool:
    return isinstance(METHODS[knobs["method"]], RegularMethod)


def _why_length_varies(knobs: Knobs) -> str | None:
    return METHODS[knobs["method"]].varies_because(knobs["formulas"], knobs["curve"])


def _check_fixed_length(knobs: Knobs) -> None:
    if knobs["fixed_length"] and (cause := _why_length_varies(knobs)):
        raise InfeasibleError(
            f"fixed_length=true cannot be had with method={knobs['method']}: {cause}."
            " fixed_length=false works"
        )


def _check_recoding(knobs: Knobs) -> None:
    if knobs["recoding"] == "hardware" and not _is_regular(knobs):
        raise InfeasibleError(
            f"recoding=hardware needs a recoder, and method={knobs['method']} has none."
            " recoding=host works"
        )


declare(
    "method",
    "The scalar method",
    OneOf(METHODS),
    Derived(
        "ladder if the formulae have one, else window",
        ("curve", "formulas"),
        lambda knobs: "window" if METHODS["ladder"].missing(knobs["formulas"]) else "ladder",
        pinned=True,
    ),
    after="constants",
    check=_check_method,
)
declare(
    "fixed_length",
    "Every scalar takes the same cycles; needs ladder or window",
    Switch(),
    Derived(
        "true if the method and the formulae allow it",
        ("method",),
        lambda knobs: not _why_length_varies(knobs) if "formulas" in knobs else _is_regular(knobs),
    ),
    after="method",
    check=_check_fixed_length,
    tunable=False,
)
declare(
    "recoding",
    "Who makes digits of the scalar: the core and its C library, or their caller",
    OneOf(["hardware", "host"]),
    Derived(
        "hardware with ladder or window, else host",
        ("method",),
        lambda knobs: "hardware" if _is_regular(knobs) else "host",
    ),
    after="fixed_length",
    check=_check_recoding,
    tunable=False,
)
