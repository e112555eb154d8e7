"""Formula sets by name: built-in ones, files and EFD folders, and the default for a curve."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.algorithms import efd
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_set import FormulaSet, check_holds_for
from hwsw_explore.errors import DesignError, FormulaError, InfeasibleError, brief, unknown_name
from hwsw_explore.files.names import match_name
from hwsw_explore.files.text import DATA, is_path, read_text

MAX_EXTENDS = 16

# Within a genus and a form, the cheaper sets come first.
_PREFERENCE = (
    "montgomery-ladder",
    "lopez-dahab",
    "ec-affine",
    "g2-fan",
    "g2-f1f0-affine",
    "g2-hx-affine",
    "kummer",
    "g2-general-affine",
    "g3-h1-affine",
    "g3-general-affine",
    "complete-a0",
    "complete-a3",
    "complete",
    "prime-affine",
    "weierstrass-ladder",
    "xz-ladder",
    "montgomery-affine",
)
# What a binary set's name means on a prime curve: the first of these that holds.
_COUNTERPARTS = {
    "jacobian": ("prime-jacobian-a3", "prime-jacobian"),
    "montgomery-ladder": ("xz-ladder", "weierstrass-ladder"),
    "ec-affine": ("prime-affine", "montgomery-affine"),
}


def load_formulas(spec: str | Path | FormulaSet, folder: Path = Path()) -> FormulaSet:
    """The set that `spec` names: a built-in one, a formula file, or a folder of the EFD.

    A relative path starts from `folder`.
    """
    if isinstance(spec, FormulaSet):
        return spec
    if not isinstance(spec, str | Path):
        raise DesignError(f"formulas must be a name, a file or a formula set, not {brief(spec)}")
    return _load(spec, folder, ())


@cache
def builtin_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in (DATA / "formulas").glob("*.txt")))


def builtin_formulas() -> tuple[FormulaSet, ...]:
    """The built-in sets, by form, then by genus, and then by name."""
    every = map(_builtin, builtin_names())
    return tuple(sorted(every, key=lambda each: (list(CurveForm).index(each.form), each.genus)))


def is_builtin(formulas: FormulaSet) -> bool:
    """Whether the set is one of the package's own, by content and not just by name."""
    return formulas.name in builtin_names() and formulas == _builtin(formulas.name)


def default_formulas(
    curve: Curve, needs: Callable[[FormulaSet], bool] = lambda formulas: True
) -> FormulaSet:
    """The preferred built-in set among those that hold for the curve and satisfy `needs`."""
    holding = []
    for formulas in holding_for(curve, _PREFERENCE):
        if needs(formulas):
            return formulas
        holding.append(formulas.name)
    if holding:
        raise InfeasibleError(
            f"none of the default formulas for this curve ({', '.join(holding)}) suits the design"
        )
    raise InfeasibleError(
        f"no built-in formulas hold for this curve of genus {curve.genus}; "
        "give your own with formulas=FILE"
    )


def counterpart(formulas: FormulaSet, curve: Curve) -> FormulaSet:
    """The built-in set of the same kind for the curve's form, if there is one, or else the set."""
    if formulas.form == curve.form or not is_builtin(formulas):
        return formulas
    return next(holding_for(curve, _COUNTERPARTS.get(formulas.name, ())), formulas)


def holding_for(curve: Curve, names: Iterable[str]) -> Iterator[FormulaSet]:
    """Those of the named built-in sets that hold for the curve."""
    for formulas in map(_builtin, names):
        try:
            check_holds_for(formulas, curve)
        except InfeasibleError:
            continue
        yield formulas


@cache
def _builtin(name: str) -> FormulaSet:
    path = DATA / "formulas" / f"{name}.txt"
    return parse_formulas(read_text(path), name, _builtin, file=path.name)


def _ladder(form: CurveForm) -> FormulaSet:
    ladders = map(_builtin, ("montgomery-ladder", *_COUNTERPARTS["montgomery-ladder"]))
    return next(each for each in ladders if each.form is form)


def _load(spec: str | Path, folder: Path, extending: tuple[str, ...]) -> FormulaSet:
    """Load a set, with paths relative to `folder`. `extending` has the files that extend it."""
    if isinstance(spec, str) and (name := match_name(spec, builtin_names())):
        return _builtin(name)
    prefixed = isinstance(spec, str) and spec.lower().startswith(efd.PREFIX)
    if prefixed or efd.names_folder(spec, folder):
        return efd.load_efd(str(spec), folder, _ladder)
    if not is_path(spec, folder):
        raise DesignError(
            f"{unknown_name('formulas', str(spec), builtin_names())}, a formula file, an EFD folder"
        )
    path = folder / spec
    text = read_text(path)
    real = os.path.realpath(path)
    if real in extending:
        cycle = (*extending[extending.index(real) :], real)
        raise FormulaError(f"extends runs in a cycle: {' -> '.join(map(os.path.basename, cycle))}")
    if len(extending) > MAX_EXTENDS:
        raise FormulaError(f"extends may go at most {MAX_EXTENDS} files deep")
    return parse_formulas(
        text, str(spec), lambda parent: _load(parent, path.parent, (*extending, real)), str(path)
    )
