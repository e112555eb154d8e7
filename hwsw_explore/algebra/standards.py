"""Other names of standard curves, and why some standard curves are not accepted."""

import re

_WTLS = "wap-wsg-idm-ecid-wtls"
_NIST_PRIME_BITS = (192, 224, 256, 384, 521)

# sect163r1 is a different curve from B-163.
ALIASES = {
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
    "c2pnb176v1": "c2pnb176w1",
    f"{_WTLS}3": "K-163",
    f"{_WTLS}4": "sect113r1",
    f"{_WTLS}5": "c2pnb163v1",
    f"{_WTLS}10": "K-233",
    f"{_WTLS}11": "B-233",
    "prime192v1": "P-192",
    "prime256v1": "P-256",
    **{f"secp{bits}r1": f"P-{bits}" for bits in _NIST_PRIME_BITS},
    **{f"nistp{bits}": f"P-{bits}" for bits in _NIST_PRIME_BITS},
    "X25519": "Curve25519",
    f"{_WTLS}6": "secp112r1",
    f"{_WTLS}7": "secp160r2",
    f"{_WTLS}12": "P-224",
}
_NORMAL = re.compile(r"c2onb\d{3}v\d", re.IGNORECASE)
_EDWARDS = re.compile(r"ed(?:wards)?-?(?:25519|448)", re.IGNORECASE)
_CURVE448 = re.compile(r"(?:curve|x)-?448", re.IGNORECASE)


def name_of_oid(oid: str) -> str | None:
    """OpenSSL's name for an object identifier that asn1crypto lacks, or names otherwise."""
    arc, _, number = oid.rpartition(".")
    if arc == "2.23.43.1.4":
        return f"{_WTLS}{number}"
    return {
        "1.2.156.10197.1.301": "SM2",
        "1.2.840.10045.3.1.1": "prime192v1",
        "1.2.840.10045.3.1.7": "prime256v1",
    }.get(oid)


def why_not_accepted(name: str) -> str | None:
    """The error message for a well-known curve that is not built in, if `name` is one."""
    if _NORMAL.fullmatch(name):
        return normal_basis(name)
    if _EDWARDS.fullmatch(name):
        return f"{name} is an Edwards curve. Accepted: the Weierstrass and Montgomery forms"
    if _CURVE448.fullmatch(name):
        return (
            f'{name} is not built in. Write a curve file with prime = "2^448 - 2^224 - 1",'
            ' form = "montgomery" and a = 156326'
        )
    return None


def normal_basis(curve: str) -> str:
    return f"{curve} is given in a normal basis. Accepted: GF(2^m) in a polynomial basis"
