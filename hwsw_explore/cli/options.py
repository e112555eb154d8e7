"""Arguments, options and exit statuses that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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
Out = Annotated[Path, Option(metavar="FOLDER", help="Where the files go.")]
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
        help="x,y or u0,..,v0,.., an encoded point, or a key file. Default: the curve's base.",
    ),
]
Simulator = Annotated[str, Option(metavar="auto|pyrtl|jit", help="What simulates the netlist.")]
Firmware = Annotated[
    bool, Option("--firmware", help="Run compiled C on a simulated CPU, not the host's profile.")
]
Synthesize = Annotated[bool, Option("--synthesize", help="Take the area from Yosys.")]
Liberty = Annotated[
    Path | None, Option(metavar="FILE", help="The cell library for --synthesize on asic.")
]
Store = Annotated[
    Path | None,
    Option(metavar="FILE", help="Where finished rows are kept. Default: in the out folder."),
]
Jobs = Annotated[
    int | None, Option(metavar="N", help="Worker processes. Default: one for each core.")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run on.")]
TimeLimit = Annotated[
    float | None,
    Option(metavar="SECONDS", help="For one point. Default: 600; 3600 with slow options."),
]
Files = Annotated[
    list[Path], Argument(metavar="CSV...", help="results.csv files. Several are merged.")
]
Where = Annotated[
    str | None,
    Option(metavar="CONDITION", help="Only these rows, such as 'pareto and area <= 10000'."),
]
