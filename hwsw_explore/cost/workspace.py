"""The folder in which a synthesis tool works, and the netlists that it leaves there."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from hwsw_explore.cost.attribution import AttributedCell, attribute
from hwsw_explore.cost.liberty import LibraryCell
from hwsw_explore.cost.yosys_netlist import YosysNetlist
from hwsw_explore.netlist.verilog.origins import Origins


@contextmanager
def folder_with(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A temporary folder with these files.

    It is in /tmp if the usual place has spaces or quotes in its path, on which ABC fails.
    """
    usual = os.path.realpath(tempfile.gettempdir())
    awkward = re.search(r"[^\w./+-]", usual, re.ASCII) and os.access("/tmp", os.W_OK)
    with tempfile.TemporaryDirectory(prefix="hwsw-", dir="/tmp" if awkward else usual) as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        yield Path(folder)


def cells_by_component(
    folder: Path, origins: Origins, library: Mapping[str, LibraryCell]
) -> dict[str, list[AttributedCell]]:
    """Each component's cells, from the folder's `gates.json` and `mapped.json`."""
    gates = YosysNetlist(folder / "gates.json", library)
    mapped = YosysNetlist(folder / "mapped.json", library)
    components = defaultdict(list)
    for cell in sorted(attribute(gates, mapped, origins)):
        components[cell.component].append(cell)
    return components
