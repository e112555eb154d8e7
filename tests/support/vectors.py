"""Known answers from outside the package: tests/data/vectors.json and NIST's CAVP key pairs."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cryptography_vectors

from hwsw_explore.algebra.binary_curve import BinaryCurve
from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.curve import Curve, Element

_FILE = json.loads((Path(__file__).parents[1] / "data" / "vectors.json").read_text())
_GENERIC = {entry["name"]: entry for entry in _FILE["curves"]}
_NON_GENERIC = {entry["name"]: entry for entry in _FILE["non_generic"]}

VECTOR_NAMES = tuple(_GENERIC)
NON_GENERIC_NAMES = tuple(_NON_GENERIC)
NIST_NAMES = tuple(f"{kind}-{m}" for m in (163, 233, 283, 409, 571) for kind in "KB")


class Addition(NamedTuple):
    case: str
    left: Element
    right: Element
    result: Element


class Multiplication(NamedTuple):
    case: str
    base: Element
    scalar: int
    result: Element


class NonGeneric(NamedTuple):
    """Exceptional inputs on a tiny curve, whose `order` is that of the whole group."""

    curve: Curve
    additions: list[Addition]
    multiplications: list[Multiplication]


def vector_names(*genera):
    """The names that `known_multiples` takes, for curves of these genera."""
    return [name for name, entry in _GENERIC.items() if entry["genus"] in genera]


@cache
def known_multiples(name):
    """(curve, [(scalar, scalar times the curve's base)])."""
    entry = _GENERIC[name]
    pairs = [(int(row["scalar"], 16), _element(row["result"])) for row in entry["vectors"]]
    return _curve(entry), pairs


@cache
def non_generic(name):
    entry = _NON_GENERIC[name]
    additions = [
        Addition(row["case"], *(_element(row[key]) for key in ("left", "right", "result")))
        for row in entry["additions"]
    ]
    multiplications = [
        Multiplication(
            row["case"], _element(row["base"]), int(row["scalar"], 16), _element(row["result"])
        )
        for row in entry.get("multiplications", [])
    ]
    return NonGeneric(_curve(entry), additions, multiplications)


@cache
def cavp_key_pairs(name):
    """Twenty of [(private key, public point)] for one of NIST's curves."""
    pairs = []
    for standard in ("FIPS_186-2", "FIPS_186-3"):
        path = f"asymmetric/ECDSA/{standard}/KeyPair.rsp"
        with cryptography_vectors.open_vector_file(path, "r") as file:
            _, *sections = re.split(r"\[([PKB]-\d+)\]", file.read())
        text = dict(zip(sections[::2], sections[1::2], strict=True))[name]
        for d, x, y in re.findall(r"d = (\w+)\s+Qx = (\w+)\s+Qy = (\w+)", text):
            pairs.append((int(d, 16), (int(x, 16), int(y, 16))))
    return pairs


def _curve(entry):
    name, field = entry["name"], BinaryField(tuple(entry["reduction_exponents"]))
    base = _element(entry.get("base"))
    order = entry.get("base_order") or entry["group_order"]
    order = int(order, 16) if order else None
    if entry["genus"] == 1:
        a, b = _numbers([entry["a"], entry["b"]])
        return BinaryCurve(name, field, (0, 1), (b, 0, a, 1), base, order)
    return BinaryCurve(name, field, _numbers(entry["h"]), _numbers(entry["f"]), base, order)


def _element(value):
    if value is None:
        return ()
    if "x" in value:
        return _numbers([value["x"], value["y"]])
    u, v = _numbers(value["u"][:-1]), _numbers(value["v"])
    return u + v + (0,) * (len(u) - len(v))


def _numbers(texts):
    return tuple(int(text, 16) for text in texts)
