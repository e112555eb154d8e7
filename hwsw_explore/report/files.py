"""The files that a sweep or a search leaves behind."""

import json
import os
import platform
from collections.abc import Mapping
from contextlib import suppress
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.data.output import prepare_folder, write_whole
from hwsw_explore.errors import DesignError
from hwsw_explore.explore.design import shown
from hwsw_explore.explore.space import Space
from hwsw_explore.explore.sweep import Findings
from hwsw_explore.report.csv_file import results_csv
from hwsw_explore.version import __version__

RESULTS, PLOT, MANIFEST, STORE = "results.csv", "pareto.png", "manifest.json", "store.sqlite"
_TOOL = "hwsw_explore"


def claim_folder(folder: Path) -> dict[str, str]:
    """The hash of each result file that is there already.

    Raises `DesignError` unless the manifest shows that this tool wrote them, just as they are.
    """
    prepare_folder(folder)
    present = {name: _hash(folder / name) for name in (RESULTS, PLOT)}
    listed = _listed_hashes(folder / MANIFEST)
    for name, digest in present.items():
        if digest is not None and digest not in (hashes.get(name) for hashes in listed):
            raise _not_ours(folder / name)
    return {name: digest for name, digest in present.items() if digest}


def write_findings(
    folder: Path, findings: Findings, space: Space, settings: Mapping[str, Any]
) -> None:
    """Write the results, their plot, and a manifest that says how to get them again."""
    table = findings.table
    contents = {RESULTS: results_csv(table).encode(), PLOT: _picture(table, settings["objectives"])}
    manifest = {
        "tool": _TOOL,
        "version": __version__,
        "code": findings.code,
        "space": [
            {k: [shown(value) for value in v] for k, v in grid.items()} for grid in space.grids
        ],
        "settings": settings,
        "rows": {
            str(status): int(count)
            for status, count in sorted(table["status"].value_counts().items())
        },
        "python": platform.python_version(),
        "tools": {name: version(name) for name in ("pyrtl", "llvmlite")} | dict(findings.tools),
        "files": {name: sha256(content).hexdigest() for name, content in contents.items()},
    }
    # Until both files are in place, the manifest owns up to the old ones too. So a run that is
    # cut short here leaves nothing that the next would refuse.
    write_whole(folder / MANIFEST, _json(manifest | {"replaces": claim_folder(folder)}))
    for name, content in contents.items():
        write_whole(folder / name, content)
    write_whole(folder / MANIFEST, _json(manifest))


def _picture(table: pd.DataFrame, objectives: tuple[str, ...]) -> bytes:
    from hwsw_explore.report.plot import figure_bytes, plot  # matplotlib takes a while to import

    if len(objectives) == 1:
        objectives = ("area", "time_us") if "area" in objectives else ("area", *objectives)
    return figure_bytes(plot(table, objectives[0], objectives[1]), "png")


def _json(manifest: Mapping[str, Any]) -> str:
    return json.dumps(manifest, indent=2, default=str) + "\n"


def _hash(path: Path) -> str | None:
    if not os.path.lexists(path):
        return None
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
    raise _not_ours(path)


def _listed_hashes(path: Path) -> list[dict[str, str]]:
    if not os.path.lexists(path):
        return []
    with suppress(OSError, ValueError, TypeError, RecursionError):
        manifest = json.loads(path.read_bytes()) if path.is_file() else None
        if isinstance(manifest, dict) and manifest.get("tool") == _TOOL:
            return [dict(manifest.get(key, {})) for key in ("files", "replaces")]
    raise _not_ours(path)


def _not_ours(path: Path) -> DesignError:
    return DesignError(
        f"{path} was not written by hwsw, or has been changed since, so it is not replaced."
        " Move it away, or name another folder with --out"
    )
