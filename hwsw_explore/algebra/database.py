"""Curves in the JSON files of the std-curves database: a category of curves, or one curve."""

import json
import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError

from hwsw_explore.algebra.binary_field import MAX_DEGREE
from hwsw_explore.algebra.standards import normal_basis
from hwsw_explore.errors import DesignError, brief, unknown_name
from hwsw_explore.files.names import match_name


def _number(value: object) -> object:
    """Parse a number of the database: hex with 0x, decimal without, and "" for unknown."""
    if isinstance(value, str):
        return int(value, 16 if "0x" in value.lower() else 10) if value else None
    return value


_Number = Annotated[int | None, BeforeValidator(_number)]


class _PolynomialTerm(BaseModel):
    power: int
    coeff: _Number


class _Element(BaseModel):
    raw: _Number = None
    poly: list[_PolynomialTerm] | None = None

    def value(self) -> int | None:
        if self.poly is None:
            return self.raw
        powers = _powers(self.poly)
        if not all(0 <= power <= MAX_DEGREE for power in powers):
            raise DesignError(f"a power must be 0 to {MAX_DEGREE}")
        return sum(1 << power for power in set(powers))


class _BinaryFieldEntry(BaseModel):
    poly: list[_PolynomialTerm]
    basis: str


class _PrimeFieldEntry(BaseModel):
    p: _Number


class _Coefficients(BaseModel):
    a: _Element
    b: _Element


class _PointEntry(BaseModel):
    x: _Element
    y: _Element


class _Entry(BaseModel):
    form: str
    params: _Coefficients
    generator: _PointEntry | None = None
    order: _Number = None
    cofactor: _Number = None


class _BinaryEntry(_Entry):
    field: _BinaryFieldEntry


class _PrimeEntry(_Entry):
    field: _PrimeFieldEntry


def read_entry(text: str, wanted: str | None) -> tuple[dict[str, object], int]:
    """Find the curve named `wanted`. Returns it as the keys of a curve file, and its line."""
    entry = _choose(_entries(text), wanted)
    named = re.search(rf'"name"\s*:\s*"{re.escape(entry["name"])}"', text)
    line = text.count("\n", 0, named.start() if named else 0) + 1
    try:
        return _table(entry), line
    except DesignError as error:
        raise DesignError(f"line {line}: {error}") from None


def _entries(text: str) -> list[dict[str, Any]]:
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise DesignError(f"line {error.lineno}: this is not valid JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise DesignError("it is nested too deeply, or has thousands of digits in a row") from None
    listed = content.get("curves", [content]) if isinstance(content, dict) else content
    entries = [
        entry
        for entry in (listed if isinstance(listed, list) else [])
        if isinstance(entry, dict) and isinstance(entry.get("name"), str)
    ]
    if not entries:
        raise DesignError('it has no "curves" with a "name", as the std-curves database has')
    return entries


def _choose(entries: list[dict[str, Any]], wanted: str | None) -> dict[str, Any]:
    names = [entry["name"] for entry in entries]
    if not wanted:
        if len(entries) == 1:
            return entries[0]
        raise DesignError(
            f"it has {len(entries)} curves. Name one after a colon, such as :{names[0][:80]}"
        )
    known: dict[str, dict[str, Any]] = dict(zip(names, entries, strict=True))
    for entry in entries:
        for alias in aliases if isinstance(aliases := entry.get("aliases"), list) else ():
            # An alias starts with its category, as in nist/B-163.
            known.setdefault(str(alias), entry)
            known.setdefault(str(alias).rpartition("/")[2], entry)
    if (name := match_name(wanted, known)) is None:
        raise DesignError(unknown_name("curve", wanted, names))
    if names.count(name) > 1:
        raise DesignError(f"it has {names.count(name)} curves named {brief(name)}")
    return known[name]


def _validated(raw: dict[str, Any], name: str) -> _BinaryEntry | _PrimeEntry:
    kind = raw["field"].get("type") if isinstance(raw.get("field"), dict) else None
    if kind == "Extension":
        raise DesignError(f"{name} is over an extension field. Accepted: GF(2^m) and GF(p)")
    # The form comes first, since other forms have other params.
    forms = ("Weierstrass", "Montgomery") if kind == "Prime" else ("Weierstrass",)
    if raw.get("form", forms[0]) not in forms:
        accepted = " and ".join(map(repr, forms))
        raise DesignError(f"{name} has the form {brief(raw['form'])}. Accepted: {accepted}")
    try:
        return (_PrimeEntry if kind == "Prime" else _BinaryEntry).model_validate(raw)
    except ValidationError as error:
        first = error.errors()[0]
        cause = "is missing" if first["type"] == "missing" else f"cannot be {brief(first['input'])}"
        raise DesignError(f"in {name}, {'.'.join(map(str, first['loc']))} {cause}") from None


def _table(raw: dict[str, Any]) -> dict[str, object]:
    name = raw["name"][:80]
    entry = _validated(raw, name)
    a, b = entry.params.a.value(), entry.params.b.value()
    table: dict[str, object]
    if isinstance(entry, _PrimeEntry):
        table = {"prime": (p := entry.field.p), "form": entry.form}
        # Some entries have coefficients as a hash gave them, longer than the prime.
        a, b = (each % p if each and p else each for each in (a, b))
    elif entry.field.basis == "poly":
        table = {"polynomial": _powers(entry.field.poly)}
    elif entry.field.basis == "normal":
        raise DesignError(normal_basis(name))
    else:
        raise DesignError(f"{name} has the basis {brief(entry.field.basis)}. Accepted: 'poly'")
    table |= {"a": a, "b": b}
    base = [entry.generator.x.value(), entry.generator.y.value()] if entry.generator else []
    if any(coordinate is not None for coordinate in base):
        table |= {"base": base, "order": entry.order, "cofactor": entry.cofactor}
    elif entry.order and entry.cofactor:
        table["order"] = entry.order * entry.cofactor  # a random base needs the whole group's
    return {key: value for key, value in table.items() if value is not None}


def _powers(terms: list[_PolynomialTerm]) -> list[int]:
    if any(term.coeff not in (0, 1) for term in terms):
        raise DesignError("a coeff over GF(2) must be 0 or 1")
    return [term.power for term in terms if term.coeff]
