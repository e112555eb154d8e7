"""The knob `formulas`: which set a design gets by default, and what a user's own must pass."""

from contextlib import suppress
from functools import lru_cache

from hwsw_explore.algebra.catalog import builtin_curves
from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algorithms.catalog import (
    builtin_names,
    counterpart,
    default_formulas,
    holding_for,
    is_builtin,
    load_formulas,
)
from hwsw_explore.algorithms.formula_check import validate, validate_family
from hwsw_explore.algorithms.formula_set import FormulaSet, check_holds_for
from hwsw_explore.algorithms.methods import method_class, methods_for
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.knobs import Derived, Knobs, NameOrFile, declare


def _usual_formulas(knobs: Knobs) -> FormulaSet:
    """The default for the curve, among those that suit the method if the user chose one."""
    usual = default_formulas(knobs["curve"])
    if "method" not in knobs:
        return usual
    method = method_class(knobs)
    if not method.missing(usual):
        return usual
    try:
        return default_formulas(knobs["curve"], lambda formulas: not method.missing(formulas))
    except InfeasibleError:
        raise InfeasibleError(
            f"no built-in formulae for this curve allow method={knobs['method']}."
            f" Accepted: {methods_for(usual)}"
        ) from None


@lru_cache(maxsize=64)
def _only_curve(formulas: FormulaSet) -> str:
    """Advice for a set whose conditions just one built-in curve meets: those, and that curve."""
    suitable = []
    for curve in builtin_curves() if formulas.conditions else ():
        with suppress(InfeasibleError):
            check_holds_for(formulas, curve)
            suitable.append(curve.name)
    if len(suitable) != 1:
        return ""
    return f". They are for curves with {', '.join(formulas.conditions)}. curve={suitable[0]} works"


def _check_formulas(knobs: Knobs) -> None:
    formulas, curve = knobs["formulas"], knobs["curve"]
    try:
        check_holds_for(formulas, curve)
    except InfeasibleError as error:
        if formulas.form == curve.form or curve.form is CurveForm.BINARY:
            raise InfeasibleError(f"{error}{_only_curve(formulas)}") from None
        if formulas.form is CurveForm.BINARY and not is_builtin(formulas):
            raise InfeasibleError(
                f"{error}. Formulae for it must declare 'form: {curve.form}'"
            ) from None
        names = ", ".join(each.name for each in holding_for(curve, builtin_names()))
        raise InfeasibleError(f"{error}{_only_curve(formulas)}. Accepted: {names}") from None
    if not is_builtin(formulas):
        validate(formulas, curve)
        if knobs["constants"] == "loadable":
            validate_family(formulas, curve.field)


declare(
    "formulas",
    "The group formulae",
    NameOrFile(
        "a name, a formula file, an EFD folder or hx.formulas(...)",
        load_formulas,
        builtin_names,
        FormulaSet,
    ),
    Derived(
        "the first built-in set that suits curve and method",
        ("curve",),
        _usual_formulas,
        pinned=True,
    ),
    after="validation",
    adapt=lambda knobs: counterpart(knobs["formulas"], knobs["curve"]),
    check=_check_formulas,
    worth_trying=lambda knobs: [each.name for each in holding_for(knobs["curve"], builtin_names())],
)
