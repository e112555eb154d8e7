"""Curves by name: the built-in ones, and those in users' files of any format."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from hwsw_explore.algebra import openssl
from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algebra.curve_file import curve_from_table, curve_from_toml
from hwsw_explore.algebra.standards import ALIASES, why_not_accepted
from hwsw_explore.errors import DesignError, brief, unknown_name
from hwsw_explore.files.text import DATA, is_path, read_text
from hwsw_explore.files.toml import parse_toml
from hwsw_explore.knobs import NameOrFile, Redoes, declare

#: How the default name of a curve from `hx.curve` starts.
MADE_IN_PYTHON = "hx-curve-"

_FOLDER = DATA / "curves"
_IN_DATABASE = re.compile(r"(.*\.json):(.*)", re.IGNORECASE | re.DOTALL)
_JSON_START = re.compile(r"\s*(?:\{|\[\s*\{)")
# A curve file may have OpenSSL's text in its strings.
_CURVE_FILE = re.compile(
    r"""^[^\S\n]*["']?(?:polynomial|prime)["']?\s*=""", re.IGNORECASE | re.MULTILINE
)
_SCRIPT = re.compile(r"""^[^#"'\n]*\b(?:GF|FiniteField|(?:E|Hypere)llipticCurve)\(""", re.MULTILINE)


def load_curve(name_or_path: str | Path) -> Curve:
    """The built-in curve of this name, or else the curve in this file, named by its path."""
    given = str(name_or_path)
    if name := builtin_name(given):
        return _builtin(name)
    if "-----BEGIN" in given or "priv:" in given:
        raise DesignError("curve takes the name of a file, not its contents")
    if is_path(given):
        return _from_file(given)
    if given.startswith(MADE_IN_PYTHON):
        raise DesignError(f"the curve {given} was made by hx.curve. Give it again, as curve=")
    unknown = f"{unknown_name('curve', given, [*builtin_names(), *ALIASES])}, or a curve file"
    raise DesignError(why_not_accepted(given) or unknown)


def builtin_name(name: str) -> str | None:
    """The canonical name of the built-in curve that `name` means, if it means one."""
    return _NAME_OR_FILE.builtin_spelling(name)


def builtin_curves() -> tuple[Curve, ...]:
    """All built-in curves, by genus, then binary before prime, then by field size."""
    curves = map(_builtin, builtin_names())
    return tuple(sorted(curves, key=lambda c: (c.genus, c.field.characteristic > 2, c.field.bits)))


@cache
def builtin_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


def is_curve_file(text: str) -> bool:
    """Whether the text looks like a curve in TOML, or like the database's JSON."""
    return bool(_CURVE_FILE.search(text) or _JSON_START.match(text))


def curve_from_parameters(parameters: openssl.Parameters, name: str) -> Curve:
    """The curve that OpenSSL's `parameters` describe, with the given `name`."""
    if parameters.name is None:
        return curve_from_table(parameters.table, name, parameters.lines)
    if known := builtin_name(parameters.name):
        return replace(_builtin(known), name=name, aliases=())
    line = "".join(f"line {number}: " for number in parameters.lines.values())
    cause = why_not_accepted(parameters.name) or (
        f"the curve {brief(parameters.name)} is not built in."
        " Write out its parameters with OpenSSL's -param_enc explicit"
    )
    raise DesignError(f"{name}: {line}{cause}")


@contextmanager
def prefix_errors(file: str) -> Iterator[None]:
    """Put the name of a file in front of the message of any `DesignError`."""
    try:
        yield
    except DesignError as error:
        raise DesignError(f"{file}: {error}") from None


def _from_file(given: str) -> Curve:
    """Read a curve file of any format. The contents tell which, but .json means the database."""
    split = None if os.path.exists(given) else _IN_DATABASE.fullmatch(given)
    path, wanted = (Path(split[1]), split[2].strip()) if split else (Path(given), None)
    contents = openssl.read_der_or_text(path)
    if isinstance(contents, bytes):
        return _from_openssl(contents, given)
    if not contents.strip():
        raise DesignError(f"{path} is empty")
    if split or not _CURVE_FILE.search(contents):
        # Where the start of a file is damaged, its suffix tells whose message will help.
        if path.suffix.lower() == ".json" or _JSON_START.match(contents):
            return _from_database(contents, path, wanted, given)
        if path.suffix.lower() in (".pem", ".der", ".key") or openssl.is_openssl(contents):
            return _from_openssl(contents, given)
        if _SCRIPT.search(contents):
            raise DesignError(
                f"{path} looks like a Sage or Magma script, and a curve file is TOML. Write the"
                ' keys polynomial, a and b, each on its line: polynomial = "z^4 + z + 1",'
                ' a = "z^3", b = "z^3 + 1". For a higher genus, write h and f in place of a and b.'
                ' For a prime field, write prime = "2^255 - 19" in place of polynomial'
            )
    return curve_from_toml(parse_toml(contents, path), contents, given)


def _from_openssl(contents: bytes | str, name: str) -> Curve:
    with prefix_errors(name):
        parameters = openssl.read_parameters(contents)
    return curve_from_parameters(parameters, name)


def _from_database(text: str, path: Path, wanted: str | None, name: str) -> Curve:
    from hwsw_explore.algebra.database import read_entry  # its models take time to build

    with prefix_errors(str(path)):
        table, line = read_entry(text, wanted)
    return curve_from_table(table, name, dict.fromkeys(table, line))


@cache
def _builtin(name: str) -> Curve:
    path = _FOLDER / f"{name}.toml"
    text = read_text(path)
    # The tests check these orders, so that loading takes only milliseconds.
    curve = curve_from_toml(parse_toml(text, path), text, name, check_order=False)
    return replace(curve, aliases=tuple(a for a, meant in ALIASES.items() if meant == name))


_NAME_OR_FILE = NameOrFile(
    "a name, a curve file, an OpenSSL file, FILE.json:NAME or hx.curve(...)",
    load_curve,
    builtin_names,
    Curve,
    ALIASES,
)
declare("curve", "The curve", _NAME_OR_FILE, after="preset", redoes=Redoes.PROGRAM, tunable=False)
