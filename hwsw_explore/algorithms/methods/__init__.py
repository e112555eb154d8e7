"""Scalar methods: how a scalar becomes digits, and formulae become a program."""

from dataclasses import fields

from hwsw_explore.algorithms.formula_set import FormulaSet
from hwsw_explore.algorithms.methods.base import Method
from hwsw_explore.algorithms.methods.comb import Comb
from hwsw_explore.algorithms.methods.ladder import Ladder
from hwsw_explore.algorithms.methods.left_to_right import Binary
from hwsw_explore.algorithms.methods.naf import Naf
from hwsw_explore.algorithms.methods.plugged import plugged_method
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.algorithms.methods.right_to_left import RightToLeft
from hwsw_explore.algorithms.methods.tau_naf import TauNaf
from hwsw_explore.algorithms.methods.window import SignedWindow
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.knobs import (
    Count,
    Derived,
    Knobs,
    NameOrPlugin,
    OneOf,
    Redoes,
    Requirement,
    Switch,
    declare,
)
from hwsw_explore.plugins.plugin import Plugin

METHODS: dict[str, type[Method]] = {
    "binary": Binary,
    "binary-rl": RightToLeft,
    "naf": Naf,
    "tnaf": TauNaf,
    "window": SignedWindow,
    "comb": Comb,
    "ladder": Ladder,
}
#: A table of 128 entries, whose digits still fit a byte.
MAX_WINDOW_BITS = 8
#: A wider window's table takes longer to compute than it saves, with scalars of the usual lengths.
_WIDEST_TRIED = 6


def method_class(knobs: Knobs) -> type[Method]:
    method = knobs["method"]
    return plugged_method(method) if isinstance(method, Plugin) else METHODS[method]


def make_method(knobs: Knobs) -> Method:
    """The design's method, with the values of the knobs that its fields are named after."""
    kind = method_class(knobs)
    return kind(**{each.name: knobs[each.name] for each in fields(kind) if each.init})


def _usual_window_bits(knobs: Knobs) -> int | None:
    return getattr(method_class(knobs), "window_bits", None)


def methods_for(formulas: FormulaSet) -> str:
    """The names of the methods that can run on these formulae, as a list in words."""
    return ", ".join(name for name, method in METHODS.items() if not method.missing(formulas))


def _methods_for_the_same_job(knobs: Knobs) -> list[str]:
    """The built-in methods that take a point if the design's does, and else those that do not."""
    fixed_base = bool(knobs["method"]) and method_class(knobs).fixed_base
    return [name for name, method in METHODS.items() if method.fixed_base == fixed_base]


def _widths_worth_trying(knobs: Knobs) -> range:
    in_rom = knobs["method"] and method_class(knobs).fixed_base
    return range(1, 1 + (MAX_WINDOW_BITS if in_rom else _WIDEST_TRIED))


def _check_method(knobs: Knobs) -> None:
    formulas = knobs["formulas"]
    if missing := method_class(knobs).missing(formulas):
        raise InfeasibleError(
            f"method={knobs['method']} needs {', '.join(missing)}, which the formulae"
            f" {formulas.name!r} lack. Accepted with them: {methods_for(formulas) or 'none'}"
        )
    method_class(knobs).check(knobs)


def _is_regular(knobs: Knobs) -> bool:
    return issubclass(method_class(knobs), RegularMethod)


def _why_length_varies(knobs: Knobs) -> str | None:
    return method_class(knobs).varies_because(knobs["formulas"], knobs["curve"])


def _check_fixed_length(knobs: Knobs) -> None:
    if knobs["fixed_length"] and (cause := _why_length_varies(knobs)):
        raise InfeasibleError(
            f"fixed_length=true cannot be had with method={knobs['method']}: {cause}."
            " fixed_length=false works"
        )


def _check_window_bits(knobs: Knobs) -> None:
    if issubclass(method_class(knobs), Naf) and knobs["window_bits"] < 2:
        raise InfeasibleError(
            f"method={knobs['method']} needs a zero between its digits, and so a wider window than"
            " window_bits=1. window_bits=2 works"
        )


declare(
    "method",
    "The scalar method",
    NameOrPlugin(METHODS, base=Method, defaults=("window_bits",)),
    Derived(
        "ladder if the formulae have one, else window",
        ("curve", "formulas"),
        lambda knobs: "window" if METHODS["ladder"].missing(knobs["formulas"]) else "ladder",
        pinned=True,
    ),
    after="constants",
    check=_check_method,
    worth_trying=_methods_for_the_same_job,
)
declare(
    "window_bits",
    "The width of a method's window, or a comb's teeth",
    Count(1, MAX_WINDOW_BITS),
    Derived("1 for window, 2 for naf and tnaf, 4 for comb", ("method",), _usual_window_bits),
    after="method",
    requires=Requirement(
        "method=window, comb, naf or tnaf",
        ("method",),
        lambda knobs: "method" not in knobs or _usual_window_bits(knobs) is not None,
    ),
    check=_check_window_bits,
    redoes=Redoes.PROGRAM,
    worth_trying=_widths_worth_trying,
)
declare(
    "fixed_length",
    "Every scalar takes the same cycles; needs ladder, window or comb",
    Switch(),
    Derived(
        "true if the method and the formulae allow it",
        ("method",),
        lambda knobs: not _why_length_varies(knobs) if "formulas" in knobs else _is_regular(knobs),
    ),
    after="window_bits",
    # A comb's columns span the whole scalar, so a short one would save nothing.
    adapt=lambda knobs: knobs["fixed_length"] or knobs.get("method") == "comb",
    check=_check_fixed_length,
    tunable=False,
)
declare(
    "recoding",
    "Who makes digits of the scalar: the core and its C library, or their caller",
    OneOf(["hardware", "host"]),
    "hardware",
    after="fixed_length",
    tunable=False,
)
