"""The files of a reproduction. Each carries a mark, so that nobody else's is ever replaced."""

import os
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path

from hwsw_explore.data.output import prepare_folder, write_whole
from hwsw_explore.errors import DesignError
from hwsw_explore.papers.compare import Reproduction, as_csv
from hwsw_explore.papers.page import SIGNATURE, page
from hwsw_explore.papers.paper import Paper
from hwsw_explore.papers.plots import PLOTS

TABLE = "reproduction.csv"
_SOFTWARE = "hwsw reproduce"
_MARKS = {".csv": as_csv([]).strip(), ".md": SIGNATURE, ".png": f"Software\0{_SOFTWARE}"}
_MARK_WITHIN_BYTES = 256
_DPI = 100


def claim_folder(folder: Path, papers: Iterable[Paper]) -> None:
    """Raises `DesignError` if the papers' files cannot go there."""
    prepare_folder(folder)
    names = [TABLE]
    for paper in papers:
        names += [_page_name(paper), *(plot.file for plot in PLOTS[paper.name])]
    for path in (folder / name for name in names):
        if os.path.lexists(path) and not _is_ours(path):
            raise DesignError(
                f"{path} is in the way, and hwsw reproduce did not write it."
                " Move it, or choose another folder"
            )


def _is_ours(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _MARKS[path.suffix].encode() in file.read(_MARK_WITHIN_BYTES)
    except OSError:
        return False


def _page_name(paper: Paper) -> str:
    return f"{paper.name}.md"


def write_reproduction(folder: Path, reproductions: Sequence[Reproduction]) -> None:
    """Nothing is written until everything has been worked out."""
    contents: dict[str, str | bytes] = {}
    for each in reproductions:
        plots = PLOTS[each.paper.name]
        contents[_page_name(each.paper)] = page(each, {plot.file: plot.caption for plot in plots})
        for plot in plots:
            png = BytesIO()
            plot.draw(each).savefig(png, format="png", dpi=_DPI, metadata={"Software": _SOFTWARE})
            contents[plot.file] = png.getvalue()
    contents[TABLE] = as_csv(row for each in reproductions for row in each.rows)
    claim_folder(folder, (each.paper for each in reproductions))
    for name, content in contents.items():
        write_whole(folder / name, content)
