"""The files of an export."""

from functools import partial
from pathlib import Path

from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.design.resolve import Resolved
from hwsw_explore.errors import CheckError, InfeasibleError
from hwsw_explore.evaluation.build import Build, build
from hwsw_explore.evaluation.clocks import at_clock
from hwsw_explore.evaluation.inputs import choose_scalar, default_base
from hwsw_explore.exporter.example import Example, verified_example
from hwsw_explore.exporter.listing import LISTING, listing
from hwsw_explore.exporter.portable import COPIES, DESIGN, design_toml, make_portable
from hwsw_explore.exporter.register_map import REGISTER_MAP, caution, register_map
from hwsw_explore.exporter.testbench import testbench
from hwsw_explore.files.mark import marked
from hwsw_explore.files.output import check_set, write_set
from hwsw_explore.host.firmware import C_FILES, c_sources

VERILOG, TESTBENCH = "coprocessor.v", "testbench.v"
_HARDWARE = (VERILOG, TESTBENCH, REGISTER_MAP, LISTING)


def write_export(folder: Path, resolved: Resolved, scalar: object, point: object) -> list[Path]:
    """Check the design, and replace the export in `folder`, if there is one."""
    built, portable = build(resolved), make_portable(resolved)
    hardware = _HARDWARE if built.coprocessor else ()
    check_set(folder, [*hardware, *_c_texts(built), DESIGN, *portable.copies])
    example = verified_example(built, scalar, point)
    if portable.copies:
        built = build(portable.resolved)
        if verified_example(built, example.scalar, example.point) != example:
            raise CheckError("the copies of the design's files do not give the same design")
    built = at_clock(built, example.clock_mhz)
    texts = _hardware_texts(built, example) | _c_texts(built)
    texts |= {DESIGN: design_toml(built.resolved, _options(built, example)), **portable.copies}
    contents = {name: marked(text, Path(name).suffix) for name, text in texts.items()}
    # The last design's Verilog beside this design's firmware would pass for a pair.
    write_set(folder, contents, obsolete={*_HARDWARE, *C_FILES, *COPIES} - texts.keys())
    return [folder / name for name in texts]


def _hardware_texts(built: Build, example: Example) -> dict[str, str]:
    if built.coprocessor is None:
        return {}
    header = (
        f"A coprocessor for the curve {built.resolved.curve.name}."
        f" See {REGISTER_MAP} for its use, and {DESIGN} for its knobs.\n{caution(built)}"
    )
    return {
        VERILOG: verilog_for(built.coprocessor, built.resolved.target, header),
        TESTBENCH: testbench(built, example),
        REGISTER_MAP: register_map(built),
        LISTING: listing(built),
    }


def _c_texts(built: Build) -> dict[str, str]:
    """The C files, for the host's CPU if it can drive the design's bus, and else portable."""
    sources = partial(c_sources, built.system, built.resolved.curve.field, built.constants)
    try:
        return sources(built.resolved.profile.cpu, built.resolved.profile.crossing)
    except InfeasibleError:
        return sources(None)


def _options(built: Build, example: Example) -> str:
    """The command-line options that repeat an export whose scalar or point is not the default.

    The scalar may be a key, so it stands only in the testbench, and here as `HEX`.
    """
    options = ""
    if example.scalar != choose_scalar(built, None, example.point):
        options += " --scalar HEX"
    if example.point != default_base(built):
        options += f" --point {','.join(f'{value:x}' for value in example.point)}"
    return options
