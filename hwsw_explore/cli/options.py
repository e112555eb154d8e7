"""Arguments, options and exit statuses that several commands share."""

from dataclasses import Field
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from hwsw_explore.api.options import with_options

FAILED, BAD_INPUT, EXCEPTIONAL_INPUT, INTERRUPTED = 1, 2, 3, 130

_PAIRS = "[FILE] [KEY=VALUE]..."
DesignArguments = Annotated[
    list[str] | None,
    Argument(metavar=_PAIRS, help="A design file, knobs, or both. See: hwsw list knobs"),
]
SpaceArguments = Annotated[
    list[str] | None,
    Argument(
        metavar=_PAIRS, help="A space file, knobs such as digit=8,16 or digit=4..64:4, or both."
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Out = Annotated[Path, Option(metavar="FOLDER", help="Where the files go.")]
Name = Annotated[
    str,
    Option(
        "--name",
        metavar="NAME",
        help="The Verilog module's name, and the prefix of its submodules, files and C symbols.",
    ),
]
Scalar = Annotated[
    str | None,
    Option(
        metavar="HEX|FILE",
        help="The scalar, or a key file. Default: a seeded one of average weight.",
    ),
]
Point = Annotated[
    str | None,
    Option(
        metavar="HEX,HEX,..|FILE",
        help="x,y or u0,..,v0,.., an encoded point, a key file, or with output=x an x alone."
        " Default: the curve's base.",
    ),
]
Digest = Annotated[
    str | None,
    Option(metavar="HEX", help="The bytes of ECDSA's digest. Default: a seeded one."),
]
Nonce = Annotated[
    str | None,
    Option(metavar="HEX", help="The nonce for signing. Default: RFC 6979's, from key and digest."),
]
Signature = Annotated[
    str | None,
    Option(
        metavar="R,S|FILE",
        help="The signature to verify, in hex or in DER. Default: one by the seeded key.",
    ),
]
Files = Annotated[
    list[Path],
    Argument(metavar="CSV...", help="results.csv or reproduction.csv files. Several are merged."),
]
Where = Annotated[
    str | None,
    Option(metavar="CONDITION", help="Only these rows, such as 'pareto and area <= 10000'."),
]


def _as_option(option: Field[Any]) -> object:
    about, flag = option.metadata, f"--{option.name.replace('_', '-')}"
    described = Option(flag, metavar=about["value"], help=about["meaning"])
    kind = about["kind"]
    return kind and Annotated[kind, described]


#: A decorator that gives a command the options of a record.
shared = partial(with_options, annotate=_as_option)
