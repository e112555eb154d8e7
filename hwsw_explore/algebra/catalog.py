"""Curves by name: the built-in ones, and users' curve files."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algebra.curve_file import curve_to_toml, read_curve
from hwsw_explore.data import DATA, is_path, match_name
from hwsw_explore.errors import DesignError, unknown_name

__all__ = ["builtin_curves", "builtin_name", "builtin_names", "curve_to_toml", "load_curve"]

_FOLDER = DATA / "curves"

# The SEC 2 names of the NIST curves. sect163r1 is a different curve from B-163.
_ALIASES = {
    "sect163k1": "K-163",
    "sect163r2": "B-163",
    "sect233k1": "K-233",
    "sect233r1": "B-233",
    "sect283k1": "K-283",
    "sect283r1": "B-283",
    "sect409k1": "K-409",
    "sect409r1": "B-409",
    "sect571k1": "K-571",
    "sect571r1": "B-571",
}


def load_curve(name_or_path: str | Path) -> Curve:
    """The built-in curve of this name, or else the curve in this file, named by its path."""
    given = str(name_or_path)
    if name := builtin_name(given):
        return _builtin(name)
    if not is_path(given):
        accepted = [*builtin_names(), *_ALIASES]
        raise DesignError(f"{unknown_name('curve', given, accepted)}, or a curve file")
    return read_curve(Path(given), given)


def builtin_name(name: str) -> str | None:
    """The canonical name of the built-in curve that `name` means, if it means one."""
    known = match_name(name, [*builtin_names(), *_ALIASES])
    return None if known is None else _ALIASES.get(known, known)


def builtin_curves() -> tuple[Curve, ...]:
    """All built-in curves, by genus, then field size."""
    return tuple(
        sorted(map(_builtin, builtin_names()), key=lambda curve: (curve.genus, curve.field.m))
    )


@cache
def builtin_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@cache
def _builtin(name: str) -> Curve:
    # The tests check these orders, so that loading takes only milliseconds.
    curve = read_curve(_FOLDER / f"{name}.toml", name, check_order=False)
    return replace(curve, aliases=tuple(a for a, meant in _ALIASES.items() if meant == name))
