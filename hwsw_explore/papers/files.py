"""The files of a reproduction."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path

from hwsw_explore.files.mark import marked
from hwsw_explore.files.output import check_set, write_set
from hwsw_explore.papers.catalog import PAPERS
from hwsw_explore.papers.compare import Reproduction, as_csv
from hwsw_explore.papers.page import page
from hwsw_explore.papers.paper import Paper
from hwsw_explore.papers.plots import PLOTS

TABLE = "reproduction.csv"
# The table may be from a run of other papers, so its checksum may be in any paper's page.
_PAGES = {name: f"{name}.md" for name in PAPERS}
_DPI = 100


def check_folder(folder: Path, papers: Iterable[Paper]) -> None:
    """Refuse, with `DesignError`, a folder that the papers' files cannot be written to."""
    names = [TABLE]
    for paper in papers:
        names += [_PAGES[paper.name], *(plot.file for plot in PLOTS[paper.name])]
    check_set(folder, names, _PAGES.values())


def write_reproduction(folder: Path, reproductions: Sequence[Reproduction]) -> None:
    csv = as_csv(row for each in reproductions for row in each.rows).encode()
    contents = {TABLE: csv}
    for each in reproductions:
        plots = PLOTS[each.paper.name]
        text = page(each, {plot.file: plot.caption for plot in plots})
        contents[_PAGES[each.paper.name]] = marked(text, ".md", csv)
        for plot in plots:
            png = BytesIO()
            plot.draw(each).savefig(png, format="png", dpi=_DPI, metadata={"Software": None})
            contents[plot.file] = marked(png.getvalue(), ".png")
    write_set(folder, contents, _PAGES.values())
