"""A block's dataflow graph as a picture."""

from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path

from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.result import Result
from hwsw_explore.files.markup import plot_text
from hwsw_explore.ir.graph import Atom, Block, ChainedProduct, Literal, Temp, Value, atoms
from hwsw_explore.report.plots.blocks import (
    chosen_blocks,
    operation_legend,
    squaring_runs,
    value_name,
)
from hwsw_explore.report.plots.captions import Note, cut
from hwsw_explore.report.plots.figure import INK, OPERATION_COLOURS, ink_on
from hwsw_explore.report.plots.labels import BoxLabels
from hwsw_explore.report.plots.layers import lay_out
from hwsw_explore.report.plots.page import Page, PageOptions
from hwsw_explore.report.plots.typeset import text_width

_MAX_NODES = 600
_NODE_WIDTH = 0.88
#: The share of a layer that its nodes take: usually, and where their labels need more.
_NODE_HEIGHT, _TIGHT_HEIGHT = 0.5, 0.66
#: The least room for a label, as a multiple of the size of its type: beside it, and in height.
_BESIDE, _HIGH = 0.3, 1.2
_CHOSEN = (0, (3, 2))
_EDGE: dict[str, Any] = {"color": "#666666", "linewidth": 0.6}
_INCHES_ACROSS, _INCHES_DOWN = 0.72, 0.36
_SIGNS = {"mul": "\N{MULTIPLICATION SIGN}", "add": "+", "sub": "\N{MINUS SIGN}"}


class _Node(NamedTuple):
    """A box in the picture. `texts` are its possible labels, the longest first."""

    texts: list[str]
    colour: str = "white"


class _Graph:
    """A block's dataflow graph, with its nodes in topological order.

    `edges` maps each edge to whether the scalar's digit selects it.
    """

    def __init__(self, block: Block) -> None:
        self.nodes: list[_Node] = []
        self.edges: dict[tuple[int, int], bool] = {}
        self._numbers: dict[Atom, int] = {}
        for run in squaring_runs(block):
            op = block.ops[run[-1]]
            sign = _SIGNS.get(str(op.kind), str(op.kind))
            if len(run) > 1:
                sign += f" \N{MULTIPLICATION SIGN}{len(run)}"
            texts = [f"{value_name(block, op)}: {sign}".removeprefix(": "), sign]
            if isinstance(op.kind, ChainedProduct):
                texts.append("chain")
            node = _Node(texts, OPERATION_COLOURS[op.kind.core])
            self._numbers[Temp(run[-1])] = self._add(node, block.ops[run[0]].operands)
        for name, value in block.outputs:
            self._add(_named(name), (value,))

    def _add(self, node: _Node, operands: tuple[Value, ...]) -> int:
        sources = {
            self._number(atom): len(atoms(operand)) > 1
            for operand in operands
            for atom in atoms(operand)
        }
        self.edges |= {(source, len(self.nodes)): chosen for source, chosen in sources.items()}
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _number(self, atom: Atom) -> int:
        if atom not in self._numbers:
            self._numbers[atom] = len(self.nodes)
            name = str(atom).removeprefix("$")
            is_long_constant = isinstance(atom, Literal) and len(name) > 8
            self.nodes.append(_named(f"{name[:6]}.." if is_long_constant else name))
        return self._numbers[atom]


def _named(name: str) -> _Node:
    return _Node([plot_text(cut(name, limit)) for limit in (16, 7)])


def draw_dataflow(options: PageOptions, result: Result, subject: str, name: str | None) -> Page:
    blocks = chosen_blocks(result.schedule, name) if result.schedule else []
    if not blocks:
        raise DesignError("this result has no program to draw")
    block = blocks[0].block
    graph = _Graph(block)
    if len(graph.nodes) > _MAX_NODES:
        raise DesignError(
            f"the block {block.name} has {len(graph.nodes)} nodes, and a drawing takes"
            f" {_MAX_NODES}. `hwsw show` lists it"
        )
    layout = lay_out(len(graph.nodes), list(graph.edges))
    across = [x for route in (layout.places, *layout.routes) for x, _ in route]
    left, right = min(across) - 0.5, max(across) + 0.5
    depth = max(layer for _, layer in layout.places) + 1
    page = Page(options, (max(5, 1 + _INCHES_ACROSS * (right - left)), 1.2 + _INCHES_DOWN * depth))
    axes, size = page.axes, page.type.small
    axes.set(xlim=(left, right), ylim=(depth - 0.5, -0.5), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    _describe(page, subject, block, graph)
    roomy = page.rows_that_fit(depth, _HIGH * size / _NODE_HEIGHT) == depth
    height = _NODE_HEIGHT if roomy else _TIGHT_HEIGHT
    widest = max(text_width(node.texts[-1], size) for node in graph.nodes) + _BESIDE * size
    page.least = ((right - left) * widest / _NODE_WIDTH, depth * _HIGH * size / height)
    page.advice = "another block"

    for route, selected in zip(layout.routes, graph.edges.values(), strict=True):
        edge = PathPatch(_curve(route, height), fill=False, linestyle=_CHOSEN if selected else "-")
        axes.add_artist(edge).set(**_EDGE)
    labels = BoxLabels(axes, size, upright=False)
    for node, (x, layer) in zip(graph.nodes, layout.places, strict=True):
        corner = (x - _NODE_WIDTH / 2, layer - height / 2)
        box = FancyBboxPatch(corner, _NODE_WIDTH, height, "round,pad=0,rounding_size=0.1")
        box.set(facecolor=node.colour, edgecolor=INK, linewidth=0.5, zorder=2)
        axes.add_artist(box)
        labels.add(corner[0], layer, _NODE_WIDTH, height, node.texts, ink_on(node.colour))
    return page


def _describe(page: Page, subject: str, block: Block, graph: _Graph) -> None:
    kinds = Counter(
        "chained mul" if isinstance(op.kind, ChainedProduct) else op.kind for op in block.ops
    )
    counts = ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items()))
    page.set_titles((", " if page.compact else "\n").join([subject, f"{block.name}: {counts}"]))
    entries = operation_legend([block])
    if any(graph.edges.values()):
        entries.append((Line2D([], [], linestyle=_CHOSEN, **_EDGE), "chosen by the scalar"))
    page.set_legend(entries)
    page.add_notes([Note("Values flow downwards.", "")])


def _curve(route: list[tuple[float, int]], height: float) -> Path:
    """The path of an edge. It bends only between layers, so that it meets no node."""
    half = height / 2
    points, codes = [(route[0][0], float(route[0][1]))], [Path.MOVETO]
    for (x, y), (to_x, to_y) in pairwise(route):
        points += [(x, y + half), (x, y + 0.5), (to_x, y + 0.5), (to_x, to_y - half)]
        codes += [Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4]
    return Path(points, codes)
