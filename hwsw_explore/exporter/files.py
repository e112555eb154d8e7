"""The files of an export."""

from collections.abc import Mapping
from pathlib import Path

from hwsw_explore.cost.estimate import estimate
from hwsw_explore.cost.scripts import constraint_files, script_names, synthesis_files
from hwsw_explore.cost.target_verilog import verilog_for
from hwsw_explore.design.resolve import Resolved
from hwsw_explore.errors import CheckError
from hwsw_explore.evaluation.build import Build, build
from hwsw_explore.evaluation.clocks import at_clock
from hwsw_explore.evaluation.inputs import choose_scalar, default_base
from hwsw_explore.exporter.c_library import c_example, c_library
from hwsw_explore.exporter.datasheet import datasheet
from hwsw_explore.exporter.example import Example, typical_result, verified_example
from hwsw_explore.exporter.fusesoc import core_file
from hwsw_explore.exporter.listing import LISTING, listing
from hwsw_explore.exporter.naming import (
    DATASHEET,
    TESTBENCH,
    check_name,
    earlier_names,
    name_option,
    named_files,
)
from hwsw_explore.exporter.portable import COPIES, DESIGN, design_toml, make_portable
from hwsw_explore.exporter.protection import cautions
from hwsw_explore.exporter.register_map import REGISTER_MAP, register_page
from hwsw_explore.exporter.system_rdl import system_rdl
from hwsw_explore.exporter.terms import LICENSE_TAG, TAGGED_SUFFIXES, TERMS, TERMS_TEXT
from hwsw_explore.exporter.testbench import testbench
from hwsw_explore.files.mark import commented, marked
from hwsw_explore.files.output import check_set, write_set
from hwsw_explore.host.firmware import C_FILES, EXAMPLE
from hwsw_explore.host.firmware.naming import DEFAULT_NAME
from hwsw_explore.host.firmware.registers import describe_registers

#: The files that may be in an export, and whose names do not depend on its own.
_UNNAMED = {DATASHEET, TESTBENCH, REGISTER_MAP, LISTING, TERMS, DESIGN, *COPIES, *C_FILES}
_UNNAMED -= set(named_files(DEFAULT_NAME))


def write_export(
    folder: Path, resolved: Resolved, name: object, given: Mapping[str, object]
) -> list[Path]:
    """Check the design, and replace the export in `folder`, if there is one.

    `given` has the user's inputs for the testbench, as for `choose_inputs`.
    """
    name = check_name(name, _UNNAMED)
    built, portable = build(resolved), make_portable(resolved)
    files = [*_hardware_files(built, name), *c_library(built, name), EXAMPLE]
    files += [DESIGN, *portable.copies, TERMS]
    check_set(folder, [DATASHEET, *files])
    example = verified_example(built, given)
    if portable.copies:
        built = build(portable.resolved)
        if verified_example(built, given) != example:
            raise CheckError("the copies of the design's files do not give the same design")
    built = at_clock(built, example.clock_mhz)
    texts = {
        DATASHEET: datasheet(built, typical_result(built), name, files),
        **_hardware_texts(built, name, example),
        **c_library(built, name),
        EXAMPLE: c_example(built, example.point, name),
        DESIGN: design_toml(built.resolved, name_option(name) + _options(built, example, given)),
        **portable.copies,
        TERMS: TERMS_TEXT,
    }
    # The last design's Verilog beside this design's firmware would pass for a pair.
    obsolete = _UNNAMED | {path.name for path in folder.glob("*.py")}
    for each in (name, *earlier_names(folder)):
        obsolete.update(named_files(each), script_names(each))
    contents = {file: _finished(file, text) for file, text in texts.items()}
    write_set(folder, contents, obsolete=obsolete - texts.keys())
    return [folder / file for file in texts]


def _hardware_files(built: Build, name: str) -> list[str]:
    """The names of those that `_hardware_texts` will give."""
    if built.coprocessor is None:
        return []
    target = built.resolved.target
    scripts = constraint_files(target, name, clock_mhz=1) | synthesis_files(target, name)
    return [f"{name}.v", TESTBENCH, REGISTER_MAP, LISTING, f"{name}.rdl", f"{name}.core", *scripts]


def _hardware_texts(built: Build, name: str, example: Example) -> dict[str, str]:
    if built.coprocessor is None:
        return {}
    target, registers = built.resolved.target, describe_registers(built.system, built.constants)
    summary = f"A coprocessor for the curve {built.resolved.curve.name}."
    guide = f"See {DATASHEET} and {REGISTER_MAP} for its use."
    # The tag goes in with the header, since the code below that must keep its line numbers.
    header = "\n".join([LICENSE_TAG, f"{summary} {guide}", *cautions(built)])
    return {
        f"{name}.v": verilog_for(built.coprocessor, target, header, name),
        TESTBENCH: testbench(built, example, name),
        REGISTER_MAP: register_page(built, registers, name),
        LISTING: listing(built),
        f"{name}.rdl": system_rdl(registers, name, summary),
        f"{name}.core": core_file(name, summary),
        **constraint_files(target, name, example.clock_mhz),
        **synthesis_files(target, name, dsps=bool(estimate(built.coprocessor, target).dsps)),
    }


def _finished(file: str, text: str) -> bytes:
    """A file's content with its mark, and if it is a source file with the licence's tag."""
    suffix = Path(file).suffix
    if suffix in TAGGED_SUFFIXES and not text.startswith(f"// {LICENSE_TAG}"):
        return marked(commented(text.encode(), suffix, LICENSE_TAG.encode()), suffix)
    return marked(text, suffix)


def _options(built: Build, example: Example, given: Mapping[str, object]) -> str:
    """The command-line options that repeat an export whose inputs are not the defaults.

    The scalar may be a key, so it stands only in the testbench, and here as `HEX`. So do a
    protocol's other inputs.
    """
    options = ""
    if example.scalar != choose_scalar(built, None, example.point):
        options += " --scalar HEX"
    if built.operation.may_turn_down:
        forms = {"point": "X,Y", "digest": "HEX", "nonce": "HEX", "signature": "R,S"}
        options += "".join(
            f" --{n} {form}" for n, form in forms.items() if given.get(n) is not None
        )
    elif example.point != default_base(built):
        options += f" --point {','.join(f'{value:x}' for value in example.point)}"
    return options
