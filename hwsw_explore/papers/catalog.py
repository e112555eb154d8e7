"""The papers, by name."""

from collections.abc import Iterable

from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.files.names import match_name
from hwsw_explore.papers import batina, fan, jiang, pontow, wollinger
from hwsw_explore.papers.paper import Paper

PAPERS = {each.PAPER.name: each.PAPER for each in (pontow, fan, wollinger, jiang, batina)}


def choose_papers(names: Iterable[object]) -> list[Paper]:
    """The named papers, or all if there are no names. The year may be left out."""
    spellings = {name: name for name in PAPERS} | {name[:-4]: name for name in PAPERS}
    chosen = set()
    for name in names:
        if (known := match_name(str(name), spellings)) is None:
            raise DesignError(unknown_name("paper", name, PAPERS))
        chosen.add(spellings[known])
    return [paper for name, paper in PAPERS.items() if name in chosen or not chosen]
