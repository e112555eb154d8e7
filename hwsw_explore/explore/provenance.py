"""What a figure depends on besides its design: this package's code, and outside tools."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from hwsw_explore.cost import synthesis
from hwsw_explore.cost.target import load_target
from hwsw_explore.explore.evaluate import Options
from hwsw_explore.tools import ARM_GCC, AVR_GCC, SDCC
from hwsw_explore.version import __version__

_PACKAGE = Path(__file__).parent.parent


def digest_of(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def code_version() -> str:
    """The version, and a hash of PyRTL's and of every source and data file of the package."""
    files = {}
    for folder, folders, names in os.walk(_PACKAGE):
        folders[:] = filter(_is_ours, folders)
        for path in (Path(folder, name) for name in filter(_is_ours, names)):
            with suppress(FileNotFoundError):  # an editor's scratch file, already gone
                content = path.read_bytes().replace(b"\r\n", b"\n")
                files[path.relative_to(_PACKAGE).as_posix()] = sha256(content).hexdigest()
    return f"{__version__}+{digest_of([files, metadata.version('pyrtl')])[:16]}"


def _is_ours(name: str) -> bool:
    return not name.startswith(".") and not name.endswith(("__pycache__", "~"))


def tool_versions(
    options: Options, targets: Iterable[str] = (), cpus: Iterable[str] = ()
) -> dict[str, str]:
    """The outside tools that these options may use on this machine.

    Raises `DesignError` if one is missing that the `targets` or the `cpus` need.
    """
    versions: dict[str, str] = {}
    if options.synthesize:
        for target in targets:
            synthesis.check_tools(load_target(target), options.liberty)
        versions |= synthesis.tool_versions()
    if options.firmware:
        from hwsw_explore.host.cpus import run  # slow, and seldom needed

        for cpu in cpus:
            for tool in run.CPUS[cpu].needs:
                tool.require()
        # All of them, so that adding a host to a space does not change the others' keys.
        versions |= {tool.name: tool.version() for tool in (ARM_GCC, AVR_GCC, SDCC) if tool.find()}
    return versions
