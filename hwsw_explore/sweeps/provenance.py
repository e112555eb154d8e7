"""Provenance: the versions of this package's code and of the outside tools behind a row."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from hwsw_explore.cost import synthesis
from hwsw_explore.cost.target import Cells, Target
from hwsw_explore.design.resolve import Resolved
from hwsw_explore.evaluation.evaluate import Options
from hwsw_explore.tools import LLVMLITE, NEXTPNR, OPENSTA, ORTOOLS, PYRTL, YOSYS, Tool
from hwsw_explore.version import __version__

_PACKAGE = Path(__file__).parent.parent


def digest_of(value: object) -> str:
    """The SHA-256 hash of a value's JSON, whatever the order of its keys.

    >>> digest_of({"a": 1, "b": 2}) == digest_of({"b": 2, "a": 1})
    True
    """
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def code_version() -> str:
    """The package's version, with a hash of its source and data files and of Python's version."""
    files = {}
    for folder, folders, names in os.walk(_PACKAGE):
        folders[:] = filter(_is_ours, folders)
        for path in (Path(folder, name) for name in filter(_is_ours, names)):
            with suppress(FileNotFoundError):  # an editor's scratch file, already gone
                content = path.read_bytes().replace(b"\r\n", b"\n")
                files[path.relative_to(_PACKAGE).as_posix()] = sha256(content).hexdigest()
    python = sys.version_info[:2]  # 3.12, for one, rounds a sum of floats differently
    return f"{__version__}+{digest_of([files, python])[:16]}"


def _is_ours(name: str) -> bool:
    return not name.startswith(".") and not name.endswith(("__pycache__", "~"))


class Needs(NamedTuple):
    """The properties of a design that decide its tools. Without hardware, `target` is None."""

    exact: bool
    target: Target | None
    cpu: str | None


def needs_of(resolved: Resolved) -> Needs:
    design = resolved.design
    target = None if design.partition == "software" else resolved.target
    return Needs(design.scheduler == "exact", target, resolved.profile.cpu)


def tools_used(needs: Needs, options: Options, simulate: bool) -> dict[str, Tool]:
    """The tools that can change a row, by their names in a manifest.

    This is the one list behind the store's keys, the manifest and the check of a cluster.
    """
    tools = [PYRTL]
    if needs.exact:
        tools.append(ORTOOLS)
    if needs.target and simulate and options.simulator != "pyrtl":
        tools.append(LLVMLITE)
    if needs.target and options.synthesize:
        on_asic = isinstance(needs.target.technology, Cells)
        tools += [YOSYS, OPENSTA] if on_asic else [YOSYS]
    if needs.target and options.routes(needs.target):
        tools.append(NEXTPNR)
    if needs.cpu and simulate and options.firmware:
        from hwsw_explore.host.cpus.registry import CPUS  # slow, and seldom needed

        tools += CPUS[needs.cpu].needs
    return {"opensta" if tool is OPENSTA else tool.name: tool for tool in tools}


def tool_versions(designs: Iterable[Needs], options: Options) -> dict[str, str]:
    """The version on this machine of each tool that one of the designs uses.

    Raises `DesignError` if one is missing.
    """
    tools: dict[str, Tool] = {}
    for needs in designs:
        if needs.target and options.synthesize:
            synthesis.check_tools(needs.target, options.liberty)
        tools |= tools_used(needs, options, simulate=True)
    return {name: tool.version() for name, tool in tools.items()}
