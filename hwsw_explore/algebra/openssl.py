"""Curves and keys in OpenSSL's files: PEM, DER, and the text that `-text` prints.

A file may hold a private key, so no message quotes its contents, nor a library's words about them.
"""

import base64
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hwsw_explore.algebra import notation, x25519
from hwsw_explore.algebra.standards import name_of_oid, normal_basis
from hwsw_explore.errors import DesignError
from hwsw_explore.files.text import read_bytes, read_text

MAX_BYTES = 100_000

# An object identifier, or a sequence that soon has one or an integer. No text has those bytes.
_DER_START = re.compile(rb"\x06|\x30.{1,9}[\x02\x06]", re.DOTALL)
_BEGIN = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----")
_LABELS = {
    "polynomial": "polynomial",
    "prime": "prime",
    "a": "a",
    "b": "b",
    "generator": "base",
    "order": "order",
    "cofactor": "cofactor",
}
# A label is a word or more, or the A or B of the equation, and so is no byte of a number.
_LABEL = re.compile(
    r"^[^\S\n]*(?:([ab]|[a-z][a-z1 -]{2,20}?)(?: \(\w+\))?:|-----)", re.IGNORECASE | re.MULTILINE
)
_MARK = re.compile(
    r"^[^\S\n]*(?:-----BEGIN|(?:EC-Parameters|Private-Key|Field Type|ASN1 OID):"
    r"|Generator(?: \(\w+\))?:|\w+ (?:Private|Public)-Key:"
    # Followed by anything else, this is a curve file with a colon for its equals sign.
    r"|Polynomial:\s*(?:[0-9a-f]{2}:|[0-9]+ \(0x|\Z))",
    re.IGNORECASE | re.MULTILINE,
)
# The heading of a key whose algorithm fixes its curve: X25519, X448, ED25519 or ED448.
_ALGORITHM = re.compile(r"\b((?:X|ED)[0-9]{1,9}) (?:Private|Public)-Key", re.IGNORECASE)
_NORMAL_BASIS, _TRINOMIAL, _PENTANOMIAL = (f"1.2.840.10045.1.2.3.{n}" for n in (1, 2, 3))
_INTEGER, _BITS, _OCTETS, _SEQUENCE = 2, 3, 4, 16


@dataclass(frozen=True)
class Parameters:
    """A curve as OpenSSL gives it: a `name`, or the keys of a curve file and their `lines`."""

    name: str | None = None
    table: Mapping[str, object] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class KeyFile:
    """The contents of a key file: a curve, and any parts of a key.

    `public` is a point as in SEC 1, or for X25519 the bytes of RFC 7748.
    """

    parameters: Parameters
    private: int | None = field(default=None, repr=False)
    public: bytes | None = None


def read_der_or_text(path: Path) -> bytes | str:
    """The bytes of a DER file, or the text of any other.

    A pipe can be read only once, so it is always taken as text.
    """
    if os.path.isfile(path) and _DER_START.match(raw := read_bytes(path, MAX_BYTES + 1)):
        return raw
    return read_text(path)


def is_openssl(text: str) -> bool:
    return bool(_MARK.search(text))


def check_whole(text: str) -> None:
    """Refuse a key's printout that ends before its curve: the last number may have lost bytes."""
    _check_size(text)
    if not text.strip():
        raise DesignError("it is empty")
    if "-Key: (" in text and not re.search("ASN1 OID:|Field Type:", text):
        raise DesignError(f"line {len(text.splitlines())}: the key is cut short before its curve")


def _check_size(contents: bytes | str) -> None:
    if len(contents) > MAX_BYTES:
        raise DesignError(f"it is larger than the limit of {MAX_BYTES:,} bytes for a key or curve")


def printed_x25519(text: str, *, assumed: bool = False) -> KeyFile | None:
    """The X25519 key that the text prints, if any. If that is `assumed`, it needs no heading."""
    if heading := _ALGORITHM.search(text):
        _check_algorithm(heading[1])
    elif not assumed or is_openssl(text):
        return None
    private, public = (
        notation.octets_under(label, text) if f"{label}:" in text.lower() else None
        for label in (notation.PRIVATE_LABEL, notation.PUBLIC_LABEL)
    )
    return None if private is None and public is None else _x25519_key(private, public)


def _x25519_key(private: bytes | None = None, public: bytes | None = None) -> KeyFile:
    scalar = None if private is None else x25519.decode_scalar(private)
    return KeyFile(Parameters(x25519.NAME), scalar, public)


def read_parameters(contents: bytes | str) -> Parameters:
    """The curve of a file of parameters, or of a key."""
    _check_size(contents)
    if isinstance(contents, str) and (found := printed_x25519(contents)):
        return found.parameters
    if isinstance(contents, str) and (parameters := _printed_parameters(contents)):
        return parameters
    return read_key(contents).parameters


def read_key(contents: bytes | str) -> KeyFile:
    """Read the one key in DER or PEM. A file without a key gives its curve alone."""
    _check_size(contents)
    found = _from_der(contents) if isinstance(contents, bytes) else list(_from_pem(contents))
    keys = [each for each in found if each.private is not None or each.public] or found
    if not keys:
        raise DesignError("it names no curve and has no parameters, so it may be cut short")
    if len(keys) > 1:
        raise DesignError(f"it holds {len(keys)} keys or curves. Give only one")
    return keys[0]


def _printed_parameters(text: str) -> Parameters | None:
    marks = list(_LABEL.finditer(text))
    values: dict[str, str] = {}
    lines: dict[str, int] = {}
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if (label := (mark[1] or "").lower()) in (*_LABELS, "asn1 oid", "field type", "basis type"):
            line = text.count("\n", 0, mark.start()) + 1
            if lines.setdefault(label, line) != line:
                raise DesignError(f"line {line}: {mark[1]} is given twice. Give only one curve")
            value = text[mark.end() : following and following.start()].strip()
            # What follows a value on its own line, or a blank line, is no part of it.
            values[label] = re.split(r"\n(?!\s*[0-9a-fA-F]{2}(?::|\s*(?:\n|$)))", value)[0]
    if "asn1 oid" in values:
        return Parameters(values["asn1 oid"].strip(), lines={"name": lines["asn1 oid"]})
    if values.get("basis type", "").lower().startswith(("onbasis", "gnbasis")):
        raise DesignError(f"line {lines['basis type']}: {normal_basis('the curve')}")
    if not values:
        return None
    over_a_prime = "prime" in values or "prime" in values.get("field type", "").lower()
    optional = ("cofactor", "polynomial" if over_a_prime else "prime")
    if missing := [label for label in _LABELS if label not in (*values, *optional)]:
        raise DesignError(
            f"line {len(text.splitlines())}: the text ends without {missing[0].capitalize()}."
            " Give all that `openssl ecparam -text` prints"
        )
    keys = {label: key for label, key in _LABELS.items() if label in values}
    return Parameters(
        table={key: values[label] for label, key in keys.items()},
        lines={key: lines[label] for label, key in keys.items()},
    )


def _from_pem(text: str) -> Iterator[KeyFile]:
    for begin in _BEGIN.finditer(text):
        label, line = begin[1], text.count("\n", 0, begin.start()) + 1
        body, end, _ = text[begin.end() :].partition(f"-----END {label}-----")
        try:
            if not end:
                raise DesignError(f"the {label} that begins here has no END line: it is cut short")
            if "ENCRYPTED" in label or "Proc-Type" in body:
                raise _encrypted()
            if not re.fullmatch(r"(EC |SM2 )?(PARAMETERS|PRIVATE KEY|PUBLIC KEY)", label):
                raise DesignError(
                    f"this is a {label}, not a key or parameters of an elliptic curve"
                )
            if stray := re.search(r"[^A-Za-z0-9+/=\s]", body):
                line += body.count("\n", 0, stray.start())
                raise DesignError(f"the {label} has a character that is not base64")
            try:
                der = base64.b64decode("".join(body.split()), validate=True)
            except ValueError:
                raise DesignError(f"the {label} has lost or gained base64 characters") from None
            yield from _from_der(der)
        except DesignError as error:
            raise DesignError(f"line {line}: {error}") from None


def _from_der(der: bytes) -> list[KeyFile]:
    """Read each value in DER. `openssl ecparam -genkey` writes two: the curve, and a key."""
    from asn1crypto import parser

    found = []
    try:
        while der:
            length = parser.peek(der)
            found.append(_from_value(der[:length]))
            der = der[length:]
    except DesignError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise DesignError(
            "the DER is cut short or damaged, or is no key or parameters of an elliptic curve"
        ) from None
    return found


def _from_value(der: bytes) -> KeyFile:
    """Read one DER value. The types of its first members tell which structure it is."""
    from asn1crypto import core, keys

    value = core.load(der)
    members = core.SequenceOf.load(der, spec=core.Any) if isinstance(value, core.Sequence) else []
    tags = tuple(member.parsed.tag for member, _ in zip(members, range(2), strict=False))
    if tags == (_SEQUENCE, _OCTETS):
        raise _encrypted()
    if tags == (_SEQUENCE, _SEQUENCE):  # what is signed, and how
        raise DesignError(
            "this is a certificate or a request for one, not a key or parameters of an elliptic"
            " curve"
        )
    if tags == (_INTEGER, _OCTETS):  # SEC 1
        key = keys.ECPrivateKey.load(der)
        return _private_key(key, key["parameters"])
    if tags == (_SEQUENCE, _BITS):  # SubjectPublicKeyInfo
        info = keys.PublicKeyInfo.load(der)
        if _is_x25519(algorithm := info["algorithm"]):
            return _x25519_key(public=info["public_key"].native)
        return KeyFile(_parameters(algorithm["parameters"]), public=info["public_key"].native)
    if tags == (_INTEGER, _SEQUENCE) and members[2].parsed.tag == _OCTETS:  # PKCS #8
        info = keys.PrivateKeyInfo.load(der)
        if _is_x25519(algorithm := info["private_key_algorithm"]):
            return _x25519_key(private=info["private_key"].parsed.native)
        return _private_key(info["private_key"].parsed, algorithm["parameters"])
    return KeyFile(_parameters(keys.ECDomainParameters.load(der)))


def _is_x25519(algorithm: Any) -> bool:
    """Whether a key in DER is for X25519, rather than for a curve that it gives."""
    _check_algorithm(kind := algorithm["algorithm"].native)
    return bool(kind != "ec")


def _check_algorithm(kind: str) -> None:
    if kind.upper() not in ("EC", x25519.NAME):
        raise DesignError(f"it is a key for {kind.upper()}. Accepted: EC and X25519 keys")


def _private_key(key: Any, domain: Any) -> KeyFile:
    return KeyFile(_parameters(domain), key["private_key"].native, key["public_key"].native)


def _parameters(domain: Any) -> Parameters:
    chosen = domain.chosen
    if domain.name == "named":
        return Parameters(name_of_oid(chosen.dotted) or chosen.native)
    table = _field_key(chosen["field_id"]) | {
        "a": int.from_bytes(chosen["curve"]["a"].native),
        "b": int.from_bytes(chosen["curve"]["b"].native),
        "base": "0x" + chosen["base"].native.hex(),
        "order": chosen["order"].native,
    }
    if cofactor := chosen["cofactor"].native:
        table["cofactor"] = cofactor
    return Parameters(table=table)


def _field_key(field_id: Any) -> dict[str, object]:
    """The key of a curve file that gives this field, with its value."""
    from asn1crypto import core, keys

    described = field_id["parameters"]
    if field_id["field_type"].native == "prime_field":
        return {"prime": described.native}
    basis = described["basis"].dotted
    if basis == _NORMAL_BASIS:
        raise DesignError(normal_basis("the curve"))
    kind = {_TRINOMIAL: core.Integer, _PENTANOMIAL: keys.Pentanomial}[basis]
    middle = kind.load(described["parameters"].dump()).native
    exponents = [middle] if basis == _TRINOMIAL else middle.values()
    return {"polynomial": [described["m"].native, *exponents, 0]}


def _encrypted() -> DesignError:
    return DesignError("the key is encrypted. `openssl pkey -in FILE` prints it without a password")
